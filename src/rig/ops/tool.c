#include "rig/ops/tool.h"

#include "base/number.h"
#include "base/text.h"
#include "formats/document.h"
#include "rig/puppet/show.h"
#include "takes/each_take.h"

enum { MOST_NAMES = 8, MILLIMETRES = 1000 };

static bool start_job(sn_step *step, const sn_tool_options *options, sn_take *take, sn_rekeying *job, sn_error *err) {
    if (options->at.text && options->range.text) return sn_fail(err, SN_ERR_USAGE, "give --at or --range, not both");
    sn_range range = options->at.text ? (sn_range){options->at.text, options->at, options->at} : options->range;
    *job = (sn_rekeying){take, sn_choose_layer(step->arena, take, options->layer, err)};
    return job->layer != SN_NONE && sn_range_resolve(&range, take, step->document->scene->rate, false, &job->span, err);
}

static json_t *describe_take(sn_step *step, const sn_take *take, const sn_rekeyed *done) {
    const sn_scene *scene = step->document->scene;
    bool *is_listed = SN_ARRAY(step->arena, bool, scene->nodes.count);
    json_t *controls = json_array();
    for (int i = 0; i < done->nodes.count; i++) {
        int node = done->nodes.items[i];
        if (!is_listed[node]) json_array_append_new(controls, sn_json_text(scene->nodes.items[node].name));
        is_listed[node] = true;
    }
    return json_pack("{so si so so}", "name", sn_json_text(take->name), "frames", done->frame_count, "keyed", controls,
                     "moved_mm", sn_json_number(done->miss * MILLIMETRES));
}

bool sn_run_tool(sn_step *step, const sn_tool_options *options, const sn_troupe *troupe, sn_tool *tool, void *self,
                 bool keeps_pose, sn_error *err) {
    sn_int_list takes;
    if (!sn_choose_takes_to_edit(step, options->takes, &takes, err)) return false;
    json_t *summaries = sn_json_own(step->arena, json_array());
    for (int i = 0; i < takes.count; i++) {
        sn_take *take = &step->document->scene->takes.items[takes.items[i]];
        sn_rekeying job;
        sn_rekeyed done = {0};
        if (!step->host->progress(step->host->self, (double)i / takes.count, err) ||
            !start_job(step, options, take, &job, err) || !tool(self, &job, &done, err))
            return false;
        bool has_moved = !keeps_pose || done.miss > SN_POSE_KEPT;
        if (has_moved && !sn_troupe_show(troupe, take, SN_SHOW_FRAMES | SN_SHOW_JOINTS, step->notes, err)) return false;
        if (keeps_pose && done.miss > SN_POSE_KEPT)
            sn_notes_add(step->notes, SN_NOTE_WARNING,
                         "take \"%s\": the controls cannot keep the pose, which moves by up to %.3g mm", take->name,
                         done.miss * MILLIMETRES);
        json_array_append_new(summaries, describe_take(step, take, &done));
    }
    json_object_set(step->result, "takes", summaries);
    return true;
}

void sn_describe_tool(const json_t *result, sn_buffer *out) {
    const json_t *takes = json_object_get(result, "takes");
    for (size_t i = 0; i < json_array_size(takes); i++) {
        const json_t *take = json_array_get(takes, i), *keyed = json_object_get(take, "keyed");
        sn_text_list names = {0};
        for (size_t k = 0; k < json_array_size(keyed); k++)
            SN_PUSH(out->arena, names, json_string_value(json_array_get(keyed, k)));
        const char *line = sn_text_format(out->arena, "%s: %s%s", json_string_value(json_object_get(take, "name")),
                                          names.count ? "keyed " : "no control needed keys",
                                          sn_text_join(out->arena, names.items, names.count, MOST_NAMES));
        sn_buffer_format(out, "%s\n", sn_text_printable(out->arena, line));
    }
}

const bool *sn_mark_chosen(sn_step *step, sn_text_list names, const char *sets_file, sn_error *err) {
    const sn_scene *scene = step->document->scene;
    sn_int_list nodes;
    if (!sn_choose_nodes(step, scene, names, sets_file, &nodes, err)) return NULL;
    bool *chosen = SN_ARRAY(step->arena, bool, scene->nodes.count);
    for (int i = 0; i < nodes.count; i++)
        chosen[nodes.items[i]] = true;
    return chosen;
}

bool sn_switch_is_chosen(const sn_puppet *puppet, const sn_rig_attribute *attribute, const bool *chosen) {
    for (int side = 0; side < 2; side++)
        for (int i = 0; i < attribute->matches[side].count; i++)
            if (chosen[puppet->parts[attribute->matches[side].items[i]].node]) return true;
    return chosen[puppet->parts[attribute->node].node];
}

const sn_puppet *sn_choose_prop(sn_arena *arena, const sn_troupe *troupe, const char *name, sn_error *err) {
    const sn_puppet *found = NULL;
    sn_text_list names = {0};
    for (int i = 0; i < troupe->count; i++) {
        const sn_puppet *puppet = &troupe->items[i];
        if (puppet->request.fittings.count == 0) continue;
        SN_PUSH(arena, names, puppet->prefix);
        if (!name || sn_text_equal(puppet->prefix, sn_prefix_from_typed(arena, name))) found = puppet;
    }
    if (found && (name || names.count == 1)) return found;
    if (names.count == 0)
        sn_error_set(err, SN_ERR_INPUT, "it holds no prop; `sinew rig attach` adds one");
    else
        sn_error_set(err, SN_ERR_INPUT, "--prop must name the namespace of one of its props, which are %s",
                     sn_text_join(arena, names.items, names.count, MOST_NAMES));
    return NULL;
}
