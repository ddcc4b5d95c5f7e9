#include "scene/namesakes.h"

#include "base/map.h"
#include "base/text.h"

static const char *loose_name(sn_arena *arena, const sn_node *node) {
    return sn_text_lower(arena, sn_name_without_namespace(node->name));
}

static void offer(sn_arena *arena, sn_map *map, const char *key, const sn_scene *scene, int node) {
    int rival = sn_map_get_text(map, key);
    bool wins = rival == SN_NONE ||
                (scene->nodes.items[node].kind == SN_NODE_JOINT && scene->nodes.items[rival].kind != SN_NODE_JOINT);
    if (*key && wins) sn_map_put_text(arena, map, key, node);
}

int *sn_find_namesakes(sn_arena *arena, const sn_scene *scene, const sn_scene *other, const bool *eligible) {
    int *namesakes = SN_ARRAY_UNSET(arena, int, scene->nodes.count);
    sn_arena *scratch = sn_arena_child(arena);
    sn_map exact = {0}, loose = {0};
    for (int node = 0; node < other->nodes.count; node++) {
        if (eligible && !eligible[node]) continue;
        offer(scratch, &exact, other->nodes.items[node].name, other, node);
        offer(scratch, &loose, loose_name(scratch, &other->nodes.items[node]), other, node);
    }
    for (int node = 0; node < scene->nodes.count; node++) {
        int found = sn_map_get_text(&exact, scene->nodes.items[node].name);
        if (found == SN_NONE || other->nodes.items[found].mesh)
            found = sn_map_get_text(&loose, loose_name(scratch, &scene->nodes.items[node]));
        namesakes[node] = found;
    }
    sn_arena_free(scratch);
    return namesakes;
}
