#include "animate/desk.h"

#include "base/text.h"
#include "formats/document.h"
#include "rig/puppet/show.h"
#include "takes/bare_skeleton.h"
#include "takes/each_take.h"

enum { MOST_NAMES_LISTED = 8 };

static void cast_puppet(const sn_desk *desk, const sn_puppet *puppet) {
    const sn_rig *rig = puppet->rig;
    desk->parts[puppet->group] = (sn_part_played){puppet, SN_NONE};
    for (int index = 0; index < rig->nodes.count; index++) {
        const sn_puppet_part *part = &puppet->parts[index];
        bool is_joint = rig->nodes.items[index].kind == SN_RIG_JOINT;
        desk->parts[part->node] = (sn_part_played){puppet, is_joint ? SN_NONE : index};
        if (!is_joint) desk->parts[part->frame] = (sn_part_played){puppet, SN_NONE};
    }
    for (int index = 0; index < rig->attributes.count; index++)
        SN_PUSH(desk->step->arena, desk->parts[puppet->parts[rig->attributes.items[index].node].node].attributes,
                index);
}

bool sn_desk_open(sn_step *step, sn_text_list rig_files, sn_desk *out, sn_error *err) {
    *out = (sn_desk){step, step->document->scene};
    if (!sn_step_open_troupe(step, rig_files, (sn_text_list){0}, &out->troupe, err)) return false;
    out->parts = SN_ARRAY(step->arena, sn_part_played, out->scene->nodes.count);
    out->labels = sn_scene_node_labels(step->arena, out->scene);
    for (int index = 0; index < out->troupe.count; index++)
        cast_puppet(out, &out->troupe.items[index]);
    return true;
}

static bool is_animatable(const sn_node *node) {
    for (int index = 0; index < node->properties.count; index++)
        if (node->properties.items[index].type != SN_PROPERTY_TEXT) return true;
    return node->kind == SN_NODE_JOINT || node->camera || (node->mesh && node->mesh->morph_count > 0);
}

static sn_int_list animatable_nodes(const sn_desk *desk) {
    const bool *is_keyed = sn_keyed_nodes(desk->scene);
    sn_int_list nodes = {0};
    for (int node = 0; node < desk->scene->nodes.count; node++)
        if (!sn_desk_is_driven(desk, node) &&
            (sn_desk_is_control(desk, node) || is_keyed[node] || is_animatable(&desk->scene->nodes.items[node])))
            SN_PUSH(desk->step->arena, nodes, node);
    return nodes;
}

bool sn_desk_choose(const sn_desk *desk, sn_text_list names, const char *sets_file, sn_int_list *out, sn_error *err) {
    sn_arena *arena = desk->step->arena;
    sn_int_list named;
    if (!sn_choose_nodes(desk->step, desk->scene, names, sets_file, &named, err)) return false;
    *out = names.count ? (sn_int_list){0} : animatable_nodes(desk);
    sn_text_list driven = {0}, controls = {0};
    for (int index = 0; index < named.count; index++) {
        if (sn_desk_is_driven(desk, named.items[index]))
            SN_PUSH(arena, driven, desk->labels[named.items[index]]);
        else
            SN_PUSH(arena, *out, named.items[index]);
    }
    const char *passed = sn_text_join(arena, driven.items, driven.count, MOST_NAMES_LISTED);
    if (out->count > 0 && driven.count > 0)
        sn_notes_add(desk->step->notes, SN_NOTE_INFO, "left to the rig that drives them: %s", passed);
    if (out->count > 0) return true;
    if (driven.count == 0)
        return sn_fail(err, SN_ERR_INPUT, "it has no controls or joints; name some nodes with --node");
    for (int node = 0; node < desk->scene->nodes.count; node++)
        if (sn_desk_is_control(desk, node)) SN_PUSH(arena, controls, desk->labels[node]);
    return sn_fail(err, SN_ERR_INPUT, "a rig drives %s; work on its controls (%s), or run `sinew rig bake` first",
                   passed, sn_text_join(arena, controls.items, controls.count, MOST_NAMES_LISTED));
}

static bool sit(sn_sitting *sitting, sn_sitting_work *work, void *context, sn_error *err) {
    const sn_desk *desk = sitting->desk;
    sitting->scratch = sn_arena_child(desk->step->arena);
    sitting->entry = json_pack("{so}", "name", sn_json_text(sitting->take->name));
    json_array_append_new(json_object_get(desk->step->result, "takes"), sitting->entry);
    bool worked = work(sitting, context, err);
    sn_arena_free(sitting->scratch);
    return worked && (!sitting->edited || sn_troupe_show(&desk->troupe, sitting->take, SN_SHOW_JOINTS | SN_SHOW_FRAMES,
                                                         desk->step->notes, err));
}

bool sn_desk_each_take(const sn_desk *desk, sn_text_list takes, const char *layer, sn_sitting_work *work, void *context,
                       sn_error *err) {
    sn_step *step = desk->step;
    sn_int_list chosen;
    if (!(layer ? sn_choose_takes(step->arena, desk->scene, takes, &chosen, err)
                : sn_choose_takes_to_edit(step, takes, &chosen, err)))
        return false;
    json_object_update_new(step->result,
                           json_pack("{so s[]}", "fps", sn_json_number(sn_rate_fps(desk->scene->rate)), "takes"));
    bool found = false;
    for (int index = 0; index < chosen.count; index++) {
        sn_take *take = &desk->scene->takes.items[chosen.items[index]];
        sn_sitting sitting = {desk, .take = take, .layer = sn_choose_layer(step->arena, take, layer, err)};
        if (sitting.layer == SN_NONE && takes.count > 0) return false;
        if (sitting.layer == SN_NONE) continue;
        if (take->layers.count == 0) sn_take_add_layer(desk->scene->arena, take, SN_BASE_LAYER_NAME);
        found = true;
        if (!step->host->progress(step->host->self, (double)index / chosen.count, err) ||
            !sit(&sitting, work, context, err))
            return false;
    }
    return found;
}

json_t *sn_desk_names(const sn_desk *desk, sn_int_list nodes) {
    json_t *names = json_array();
    for (int index = 0; index < nodes.count; index++)
        json_array_append_new(names, sn_json_text(desk->labels[nodes.items[index]]));
    return names;
}

const char *sn_result_text(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

double sn_result_number(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

const char *sn_names_in_words(sn_arena *arena, const json_t *names, int most) {
    sn_text_list list = {0};
    for (size_t index = 0; index < json_array_size(names); index++)
        SN_PUSH(arena, list, json_string_value(json_array_get(names, index)));
    return sn_text_join(arena, list.items, list.count, most);
}
