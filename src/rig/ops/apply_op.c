#include "rig/ops/ops.h"

#include "base/text.h"
#include "formats/document.h"
#include "rig/ops/tool.h"
#include "rig/puppet/capture.h"
#include "rig/puppet/show.h"
#include "takes/each_take.h"

#include <string.h>

enum { MOST_NAMES = 6, MILLIMETRES = 1000 };

typedef struct options {
    const char *rig, *namespace, *sets;
    sn_text_list settings, takes, fk, ik, left_out;
} options;

static const sn_option option_list[] = {
    {.name = "rig",
     .type = SN_OPTION_FILE,
     .offset = offsetof(options, rig),
     .unit = "RIG",
     .required = true,
     .help = "A rig for the clip's skeleton."},
    {.name = "ik",
     .type = SN_OPTION_TEXTS,
     .offset = offsetof(options, ik),
     .unit = "NAME",
     .help = "Start in IK the limbs with a control of this name, pattern or set."},
    {.name = "fk", .type = SN_OPTION_TEXTS, .offset = offsetof(options, fk), .unit = "NAME", .help = "Likewise in FK."},
    {.name = "skip",
     .type = SN_OPTION_TEXTS,
     .offset = offsetof(options, left_out),
     .unit = "NAME",
     .help = "Leave these controls at rest: with `twists`, the rig drives the twist joints and the clip does not."},
    {.name = "character",
     .type = SN_OPTION_TEXT,
     .offset = offsetof(options, namespace),
     .unit = "NAME",
     .help = "The character, if the file has several."},
    {.name = "take",
     .type = SN_OPTION_TEXTS,
     .offset = offsetof(options, takes),
     .unit = "NAME",
     .help = "Keep only the takes with this name or pattern."},
    SN_RIG_SET_OPTION(options, settings),
    SN_SETS_OPTION(options, sets),
};

static bool check_joints(sn_step *step, const sn_puppet *puppet, bool *adds_joints, sn_error *err) {
    sn_text_list missing = {0};
    int count = 0, matched = 0;
    for (int i = 0; i < puppet->rig->nodes.count; i++) {
        count += puppet->rig->nodes.items[i].kind == SN_RIG_JOINT;
        matched += puppet->rig->nodes.items[i].match != SN_NONE;
        if (puppet->parts[i].is_new) SN_PUSH(step->arena, missing, puppet->rig->nodes.items[i].name);
    }
    const char *names = sn_text_join(step->arena, missing.items, missing.count, MOST_NAMES);
    if (matched == 0)
        return sn_fail(err, SN_ERR_INPUT, "no control of %s has a `match`, so none can take on motion",
                       puppet->request.name);
    if (2 * missing.count > count)
        return sn_fail(err, SN_ERR_INPUT, "it lacks most joints of %s (%s); `sinew retarget` puts it on that skeleton",
                       puppet->request.name, names);
    if (missing.count > 0) sn_notes_add(step->notes, SN_NOTE_INFO, "added the rig's joints %s", names);
    *adds_joints = missing.count > 0;
    return true;
}

static bool set_switches(sn_step *step, const options *o, const sn_puppet *puppet, const sn_rig_state *state, int side,
                         sn_error *err) {
    sn_text_list names = side ? o->ik : o->fk;
    const bool *chosen = sn_mark_chosen(step, names, o->sets, err);
    bool has_any = names.count == 0;
    for (int i = 0; chosen && i < puppet->rig->attributes.count; i++) {
        const sn_rig_attribute *attribute = &puppet->rig->attributes.items[i];
        if (attribute->matches[0].count + attribute->matches[1].count == 0 ||
            !sn_switch_is_chosen(puppet, attribute, chosen))
            continue;
        sn_rig_set_attribute(state, i, side);
        has_any = true;
    }
    return chosen && (has_any || sn_fail(err, SN_ERR_INPUT, "--%s names no control of a limb", side ? "ik" : "fk"));
}

static bool apply_takes(sn_step *step, const sn_puppet *puppet, const sn_rig_state *state, const bool *left_out,
                        bool drives_more, sn_error *err) {
    sn_int_list takes;
    if (!sn_choose_takes_to_edit(step, (sn_text_list){0}, &takes, err)) return false;
    bool is_partial = memchr(left_out, true, (size_t)puppet->rig->nodes.count) != NULL;
    json_t *summaries = sn_json_own(step->arena, json_array());
    for (int i = 0; i < takes.count; i++) {
        sn_take *take = &puppet->scene->takes.items[takes.items[i]];
        double miss = 0;
        if (!step->host->progress(step->host->self, (double)i / takes.count, err) ||
            !sn_puppet_capture(puppet, state, left_out, take, &miss, err))
            return false;
        /* Joints that the controls reach exactly keep the clip's own curves. */
        if ((drives_more || miss > SN_POSE_KEPT) && !sn_puppet_show(puppet, take, SN_SHOW_JOINTS, step->notes, err))
            return false;
        if (miss > SN_POSE_KEPT)
            sn_notes_add(step->notes, is_partial ? SN_NOTE_INFO : SN_NOTE_WARNING,
                         "take \"%s\": the rig moves joints by up to %.3g mm from the clip", take->name,
                         miss * MILLIMETRES);
        json_array_append_new(summaries, json_pack("{so so}", "name", sn_json_text(take->name), "moved_mm",
                                                   sn_json_number(miss * MILLIMETRES)));
    }
    json_object_set(step->result, "takes", summaries);
    return true;
}

static bool run(sn_step *step, const void *given, sn_error *err) {
    const options *o = given;
    sn_scene *scene = step->document->scene;
    sn_rig_request request = {sn_rig_name_from_option(o->rig), o->settings};
    sn_int_list kept;
    if (!sn_choose_takes(step->arena, scene, o->takes, &kept, err)) return false;
    sn_keep_takes(scene, kept);
    const sn_rig *rig = sn_step_load_rig(step, &request, err);
    sn_puppet puppet;
    bool adds_joints = false;
    if (!rig ||
        !sn_puppet_bind(scene, rig, &request, sn_prefix_from_typed(step->arena, o->namespace), false, step->notes,
                        &puppet, err) ||
        !check_joints(step, &puppet, &adds_joints, err) || !sn_puppet_bind_controls(&puppet, SN_NONE, err))
        return false;
    sn_rig_state state = sn_rig_state_new(step->arena, rig);
    const bool *excepted = sn_mark_chosen(step, o->left_out, o->sets, err);
    if (!excepted || !set_switches(step, o, &puppet, &state, 0, err) || !set_switches(step, o, &puppet, &state, 1, err))
        return false;
    bool *left_out = SN_ARRAY(step->arena, bool, rig->nodes.count);
    for (int i = 0; i < rig->nodes.count; i++)
        left_out[i] = excepted[puppet.parts[i].node];
    return apply_takes(step, &puppet, &state, left_out, adds_joints || rig->morphs.count > 0, err);
}

const sn_op sn_rig_apply_op = {
    .name = "rig apply",
    .summary = "Move a clip's motion onto a rig's controls",
    .help =
        "Adds the controls to the clip's file as nodes with ordinary curves. IK and FK controls are both matched, so a "
        "switch moves nothing; a biped starts with its legs in IK and its arms in FK. `sinew rig bake` goes back.",
    .example = "sinew rig apply walk.fbx --rig hero.rig -o walk_controls.fbx\n"
               "sinew rig apply walk.fbx --rig hero.rig --ik arms --skip twists -o walk_controls.fbx",
    .revision = 1,
    .output = SN_OUTPUT_REQUIRED,
    .options = option_list,
    .option_count = SN_COUNT(option_list),
    .options_size = sizeof(options),
    .run = run,
};
