#include "rig/puppet/wearer.h"

#include "base/text.h"
#include "character/joint_map.h"
#include "motion/cast.h"
#include "rig/puppet/puppet.h"

static sn_map prop_prefixes(sn_arena *arena, const sn_scene *scene) {
    sn_map prefixes = {0};
    for (int node = 0; node < scene->nodes.count; node++) {
        const sn_property *record = sn_node_property(&scene->nodes.items[node], SN_RIG_PROPERTY);
        sn_rig_request request;
        sn_error ignored;
        if (record && record->text && sn_rig_request_from_text(arena, record->text, &request, &ignored) &&
            request.fittings.count > 0)
            sn_map_put_text(arena, &prefixes, sn_name_prefix(arena, scene->nodes.items[node].name), node);
    }
    return prefixes;
}

static bool *mark_others(sn_arena *arena, const sn_scene *scene, const char *prefix) {
    sn_hierarchy tree = sn_hierarchy_of(arena, scene);
    sn_map props = prop_prefixes(arena, scene);
    bool *removed = SN_ARRAY(arena, bool, tree.count), *is_rigging = SN_ARRAY(arena, bool, tree.count);
    for (int place = 0; place < tree.count; place++) {
        int index = tree.order[place];
        const sn_node *node = &scene->nodes.items[index];
        const char *own = sn_name_prefix(arena, node->name);
        is_rigging[index] = (node->parent != SN_NONE && is_rigging[node->parent]) ||
                            sn_node_property(node, SN_RIG_PROPERTY) || sn_map_get_text(&props, own) != SN_NONE;
        removed[index] = is_rigging[index] || (prefix && !(*prefix ? sn_text_starts_with(own, prefix) : !*own));
    }
    for (int place = tree.count - 1; place >= 0; place--)
        if (!removed[tree.order[place]] && tree.parent[tree.order[place]] != SN_NONE)
            removed[tree.parent[tree.order[place]]] = false;
    return removed;
}

bool sn_step_find_wearer(sn_step *step, const char *prefix, const char *map_path, sn_wearer *out, sn_error *err) {
    sn_document *alone = sn_document_clone(step->arena, step->document);
    sn_scene *scene = alone->scene;
    const bool *removed = mark_others(step->arena, scene, prefix);
    *out = (sn_wearer){scene};
    for (int index = 0; index < scene->nodes.count; index++) {
        sn_node *node = &scene->nodes.items[index];
        if (!removed[index]) SN_PUSH(step->arena, out->nodes, index);
        for (int joint = 0; node->skin && joint < node->skin->joint_count; joint++)
            if (removed[node->skin->joints[joint].node]) node->skin = NULL;
    }
    if (prefix && out->nodes.count == 0)
        return sn_fail(err, SN_ERR_INPUT, "no node lies in the namespace \"%s\"", prefix);
    sn_scene_remove_nodes(scene, removed);
    return sn_step_characterize(step, alone, map_path, &out->character, err);
}

int sn_wearer_joint(sn_arena *arena, const sn_wearer *wearer, const char *role, sn_error *err) {
    const sn_joint_map *map = &wearer->character.joints;
    if (sn_text_equal(role, "chest")) return sn_joint_map_chest(map);
    const json_t *named = json_object_get(sn_json_own(arena, sn_joint_map_to_json(arena, wearer->scene, map)), role);
    const char *name = json_string_value(json_is_array(named) ? json_array_get(named, 0) : named);
    if (named && !name) {
        sn_error_set(err, SN_ERR_INPUT,
                     "the character has no joint for the role %s; `sinew characterize` shows its roles", role);
        return SN_NONE;
    }
    int node = sn_scene_find_node(arena, wearer->scene, name ? name : role, err);
    if (node == SN_NONE) sn_error_locate(err, "%s is no role of a character file", role);
    return node;
}
