#include "rig/ops/ops.h"

#include "base/text.h"
#include "base/wildcard.h"
#include "formats/document.h"
#include "rig/puppet/show.h"
#include "rig/puppet/troupe.h"
#include "takes/each_take.h"
#include "takes/summary.h"

enum { MOST_NAMES = 12 };

typedef struct options {
    const char *from, *onto, *namespace, *mesh;
    sn_text_list takes, rigs, settings;
    double fps;
    bool keep_controls;
} options;

static const sn_option option_list[] = {
    {.name = "from",
     .type = SN_OPTION_FILE,
     .offset = offsetof(options, from),
     .unit = "CONTROLS",
     .help = "The file whose controls move the rig."},
    {.name = "take",
     .type = SN_OPTION_TEXTS,
     .offset = offsetof(options, takes),
     .unit = "NAME",
     .help = "The rig's own takes to play; or of a file with controls, the only takes to keep."},
    {.name = "onto",
     .type = SN_OPTION_FILE,
     .offset = offsetof(options, onto),
     .unit = "SCENE",
     .help = "Play the rig's own takes on the joints and meshes of this file, in place of its takes."},
    {.name = "namespace",
     .type = SN_OPTION_TEXT,
     .offset = offsetof(options, namespace),
     .unit = "NAME",
     .help = "With the rig's own takes, the namespace of its nodes."},
    {.name = "fps",
     .type = SN_OPTION_NUMBER,
     .offset = offsetof(options, fps),
     .unit = "rate",
     .least = 1,
     .most = 1000,
     .help = "Bake at this rate, in place of the file's own or 30."},
    {.name = "keep-controls",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(options, keep_controls),
     .help = "Leave the controls in the file, to go on animating."},
    SN_RIG_MESH_OPTION(options, mesh),
    SN_RIG_SET_OPTION(options, settings),
    SN_RIG_FILES_OPTION(options, rigs),
};

static bool take_over(sn_step *step, const char *path, sn_error *err) {
    const sn_document *document = step->host->open(step->host->self, path, err);
    if (document) step->document = sn_document_clone(step->arena, document);
    return document != NULL;
}

static bool add_own_takes(sn_step *step, const sn_puppet *puppet, sn_text_list wanted, sn_error *err) {
    const sn_rig *rig = puppet->rig;
    sn_text_list names = {0};
    bool *is_chosen = SN_ARRAY(step->arena, bool, rig->takes.count);
    for (int take = 0; take < rig->takes.count; take++)
        SN_PUSH(step->arena, names, rig->takes.items[take].name);
    for (int i = 0; i < wanted.count; i++) {
        bool is_found = false;
        for (int take = 0; take < names.count; take++)
            if (sn_wildcard_fits(wanted.items[i], names.items[take])) is_found = is_chosen[take] = true;
        if (!is_found)
            return sn_fail(err, SN_ERR_INPUT, "it has no take \"%s\"; it has %s", wanted.items[i],
                           names.count ? sn_text_join(step->arena, names.items, names.count, MOST_NAMES) : "none");
    }
    for (int take = 0; take < rig->takes.count; take++)
        if (is_chosen[take] && !sn_puppet_add_take(puppet, &rig->takes.items[take], err)) return false;
    return true;
}

static bool open_own_takes(sn_step *step, const options *o, sn_troupe *troupe, sn_error *err) {
    sn_rig_request request = {step->rig_input, o->settings};
    const sn_rig *rig = sn_step_load_rig(step, &request, err);
    if (!rig || !sn_step_choose_meshes(step, o->mesh, &request, err) || (o->onto && !take_over(step, o->onto, err)))
        return false;
    sn_scene *scene = step->document->scene;
    scene->takes.count = 0;
    if (!isnan(o->fps)) scene->rate = sn_rate_from_typed(o->fps);
    sn_puppet puppet;
    if (!sn_puppet_bind(scene, rig, &request, sn_prefix_from_typed(step->arena, o->namespace), false, step->notes,
                        &puppet, err) ||
        !sn_puppet_bind_controls(&puppet, SN_NONE, err))
        return false;
    SN_PUSH(step->arena, *troupe, puppet);
    return add_own_takes(step, &puppet, o->takes, err);
}

static bool open_controls(sn_step *step, const options *o, sn_troupe *troupe, sn_error *err) {
    sn_text_list files = {0};
    sn_int_list takes = {0};
    if (o->from && !take_over(step, o->from, err)) return false;
    if (step->rig_input) SN_PUSH(step->arena, files, step->rig_input);
    for (int i = 0; i < o->rigs.count; i++)
        SN_PUSH(step->arena, files, o->rigs.items[i]);
    sn_scene *scene = step->document->scene;
    if (!isnan(o->fps)) scene->rate = sn_rate_from_typed(o->fps);
    if (!sn_step_open_troupe(step, files, o->settings, troupe, err) ||
        (troupe->count == 0 && !sn_fail(err, SN_ERR_INPUT, "it holds no controls; `sinew rig apply` adds them")) ||
        (o->takes.count > 0 && !sn_choose_takes(step->arena, scene, o->takes, &takes, err)))
        return o->from ? sn_fail_in(err, "%s", o->from) : false;
    if (o->takes.count > 0) sn_keep_takes(scene, takes);
    return true;
}

static bool run(sn_step *step, const void *given, sn_error *err) {
    const options *o = given;
    bool plays_own_takes = step->rig_input && !o->from;
    if (!step->rig_input && o->from) return sn_fail(err, SN_ERR_USAGE, "with --from, the input must be a rig");
    if (!plays_own_takes && (o->onto || o->namespace || o->mesh))
        return sn_fail(err, SN_ERR_USAGE,
                       "--onto, --namespace and --mesh are for a rig's own takes, not for a file with controls");
    sn_troupe troupe = {0};
    if (!(plays_own_takes ? open_own_takes : open_controls)(step, o, &troupe, err)) return false;
    sn_scene *scene = step->document->scene;
    for (int take = 0; take < scene->takes.count; take++) {
        /* A rig's own take may hold no key and still move, with time. */
        if (!plays_own_takes && scene->takes.count > 1 && sn_take_is_empty(&scene->takes.items[take])) continue;
        if (!step->host->progress(step->host->self, (double)take / scene->takes.count, err) ||
            !sn_troupe_show(&troupe, &scene->takes.items[take], SN_SHOW_JOINTS | SN_SHOW_FRAMES, step->notes, err))
            return false;
    }
    if (!o->keep_controls) sn_troupe_remove_controls(&troupe, scene);
    sn_summarize_scene(step->result, scene);
    return true;
}

const sn_op sn_rig_bake_op = {
    .name = "rig bake",
    .summary = "Turn a rig's motion into plain joints",
    .help =
        "The input is a rig file, a stock rig's name, or a file with controls. Every joint and blend shape that a rig "
        "drives is keyed on each frame, and the controls are removed. Joints that the file lacks are added.\n"
        "A rig alone gives its rest pose, or with --take one of its own takes. A file with controls remembers its "
        "rigs, and all of them are baked.",
    .example = "sinew rig bake hero.rig --from controls.fbx -o walk.fbx\n"
               "sinew rig bake controls.fbx -o walk.fbx\n"
               "sinew rig bake tail.rig --take wag --param count=12 -o tail.glb",
    .revision = 1,
    .output = SN_OUTPUT_REQUIRED,
    .input_may_be_rig = true,
    .options = option_list,
    .option_count = SN_COUNT(option_list),
    .options_size = sizeof(options),
    .run = run,
};
