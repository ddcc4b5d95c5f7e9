#include "motion/roles.h"

#include "base/text.h"
#include "character/joint_map.h"
#include "motion/cast.h"
#include "op/node_choice.h"

#include <string.h>

int sn_find_joint(sn_arena *arena, const sn_scene *scene, const sn_character *character, const char *name,
                  sn_error *err) {
    int node = sn_named_node(arena, scene, name, err);
    if (node != SN_NONE || !character) return node;
    if (sn_text_equal_folded(name, "chest")) return sn_joint_map_chest(&character->joints);
    const json_t *roles = sn_json_own(arena, sn_joint_map_to_json(arena, scene, &character->joints));
    const char *label = json_string_value(json_object_get(roles, sn_text_lower(arena, name)));
    return label ? sn_scene_find_node(arena, scene, label, err) : SN_NONE;
}

int sn_step_find_joint(sn_step *step, const char *name, sn_error *err) {
    const sn_scene *scene = step->document->scene;
    const sn_character *character;
    int node = sn_named_node(step->arena, scene, name, err);
    if (node != SN_NONE || !sn_step_find_character(step, NULL, &character, err)) return node;
    return sn_find_joint(step->arena, scene, character, name, err);
}

bool sn_add_named_joints(sn_arena *arena, const sn_scene *scene, const sn_character *character, const char *name,
                         sn_int_list *out, sn_error *err) {
    if (sn_add_named_nodes(arena, scene, name, out, err)) return true;
    SN_PUSH(arena, *out, sn_find_joint(arena, scene, character, name, err));
    return *SN_LAST(*out) != SN_NONE;
}

bool sn_find_joints(sn_arena *arena, const sn_scene *scene, const sn_character *character, const char *names,
                    sn_int_list *out, sn_error *err) {
    for (bool more = true; more;) {
        names += strspn(names, " ");
        size_t length = strcspn(names, ",");
        if (!sn_add_named_joints(arena, scene, character, sn_text_copy(arena, names, length), out, err)) return false;
        more = names[length] == ',';
        names += length + 1;
    }
    return true;
}
