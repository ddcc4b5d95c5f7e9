#include "scene/node_sets.h"

#include "base/map.h"
#include "base/text.h"

#include <string.h>

bool sn_check_set_name(const char *name, sn_error *err) {
    size_t length = strlen(name);
    bool is_plain =
        length > 0 && !strpbrk(name, ",:@*?\"") && name[0] != '#' && name[0] != ' ' && name[length - 1] != ' ';
    for (size_t at = 0; at < length; at++)
        is_plain &= (unsigned char)name[at] >= ' ';
    return is_plain || sn_fail(err, SN_ERR_USAGE,
                               "\"%s\" cannot name a set: a name has none of , : @ * ? \", no # first, and no space at "
                               "either end",
                               name);
}

const char *sn_node_text(const sn_node *node, const char *property) {
    int index = sn_node_find_property(node, property);
    return index != SN_NONE && node->properties.items[index].type == SN_PROPERTY_TEXT &&
                   node->properties.items[index].text
               ? node->properties.items[index].text
               : "";
}

static void renumber_properties(sn_layer *layer, int node, int removed) {
    int kept = 0;
    for (int at = 0; at < layer->tracks.count; at++) {
        sn_track track = layer->tracks.items[at];
        bool is_property = track.node == node && track.channel == SN_CHANNEL_PROPERTY;
        if (is_property && track.index == removed) continue;
        track.index -= is_property && track.index > removed;
        layer->tracks.items[kept++] = track;
    }
    layer->tracks.count = kept;
}

static void remove_property(sn_scene *scene, int node, int index) {
    sn_node *owner = &scene->nodes.items[node];
    int later = --owner->properties.count - index;
    memmove(owner->properties.items + index, owner->properties.items + index + 1, (size_t)later * sizeof(sn_property));
    for (int take = 0; later > 0 && take < scene->takes.count; take++)
        for (int layer = 0; layer < scene->takes.items[take].layers.count; layer++)
            renumber_properties(&scene->takes.items[take].layers.items[layer], node, index);
}

void sn_node_set_text(sn_scene *scene, int node, const char *property, const char *text) {
    sn_node *owner = &scene->nodes.items[node];
    int index = sn_node_find_property(owner, property);
    sn_property value = {property, SN_PROPERTY_TEXT, .text = text};
    if (index == SN_NONE && *text)
        SN_PUSH(scene->arena, owner->properties, value);
    else if (*text)
        owner->properties.items[index] = value;
    else if (index != SN_NONE)
        remove_property(scene, node, index);
}

sn_text_list sn_node_sets(sn_arena *arena, const sn_node *node) {
    sn_text_list names = {0};
    for (const char *at = sn_node_text(node, SN_SETS_PROPERTY); *(at += strspn(at, ", "));) {
        size_t length = strcspn(at, ","), used = length;
        while (at[used - 1] == ' ')
            used--;
        SN_PUSH(arena, names, sn_text_copy(arena, at, used));
        at += length;
    }
    return names;
}

static int place_of(sn_text_list names, const char *name) {
    for (int index = 0; index < names.count; index++)
        if (sn_text_equal_folded(names.items[index], name)) return index;
    return SN_NONE;
}

bool sn_node_put_in_set(sn_scene *scene, int node, const char *set, bool is_member) {
    sn_text_list names = sn_node_sets(scene->arena, &scene->nodes.items[node]);
    if ((place_of(names, set) != SN_NONE) == is_member) return false;
    sn_buffer text = {.arena = scene->arena};
    for (int index = 0; index < names.count; index++)
        if (!sn_text_equal_folded(names.items[index], set))
            sn_buffer_format(&text, "%s%s", text.size ? ", " : "", names.items[index]);
    if (is_member) sn_buffer_format(&text, "%s%s", text.size ? ", " : "", set);
    sn_node_set_text(scene, node, SN_SETS_PROPERTY, sn_buffer_text(&text));
    return true;
}

sn_text_list sn_scene_sets(sn_arena *arena, const sn_scene *scene) {
    sn_text_list all = {0};
    sn_map seen = {0};
    for (int node = 0; node < scene->nodes.count; node++) {
        sn_text_list names = sn_node_sets(arena, &scene->nodes.items[node]);
        for (int index = 0; index < names.count; index++) {
            const char *folded = sn_text_lower(arena, names.items[index]);
            if (sn_map_get_text(&seen, folded) != SN_NONE) continue;
            sn_map_put_text(arena, &seen, folded, 0);
            SN_PUSH(arena, all, names.items[index]);
        }
    }
    return all;
}

sn_int_list sn_set_members(sn_arena *arena, const sn_scene *scene, const char *set) {
    sn_int_list members = {0};
    for (int node = 0; node < scene->nodes.count; node++)
        if (place_of(sn_node_sets(arena, &scene->nodes.items[node]), set) != SN_NONE) SN_PUSH(arena, members, node);
    return members;
}
