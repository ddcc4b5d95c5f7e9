#include "scene/excerpt.h"

#include "base/map.h"
#include "base/sort.h"

typedef struct selection {
    sn_arena *arena;
    sn_int_list nodes;
    sn_map places; /* of each node in `nodes` */
} selection;

/* False if it was there already. */
static bool add_node(selection *chosen, int node) {
    if (sn_map_get(&chosen->places, node) != SN_NONE) return false;
    sn_map_put(chosen->arena, &chosen->places, node, chosen->nodes.count);
    SN_PUSH(chosen->arena, chosen->nodes, node);
    return true;
}

static void add_descendants(selection *chosen, const sn_hierarchy *tree) {
    for (int i = 0; i < chosen->nodes.count; i++)
        for (int child = tree->first_child[chosen->nodes.items[i]]; child != SN_NONE; child = tree->next_sibling[child])
            add_node(chosen, child);
}

static int compare_ints(const void *a, const void *b) {
    return *(const int *)a - *(const int *)b;
}

static selection select_nodes(sn_arena *arena, const sn_scene *scene, const sn_take *take, const sn_hierarchy *tree) {
    selection chosen = {arena};
    for (int l = 0; l < take->layers.count; l++)
        for (int i = 0; i < take->layers.items[l].tracks.count; i++)
            add_node(&chosen, take->layers.items[l].tracks.items[i].node);
    if (tree) add_descendants(&chosen, tree);
    for (int i = 0; i < chosen.nodes.count; i++) {
        int parent = scene->nodes.items[chosen.nodes.items[i]].parent;
        if (parent != SN_NONE) add_node(&chosen, parent);
    }
    sn_sort(chosen.nodes.items, (size_t)chosen.nodes.count, sizeof(int), compare_ints);
    for (int i = 0; i < chosen.nodes.count; i++)
        sn_map_put(arena, &chosen.places, chosen.nodes.items[i], i);
    return chosen;
}

sn_excerpt sn_excerpt_of(sn_arena *arena, const sn_scene *scene, const sn_take *take, const sn_hierarchy *tree) {
    selection chosen = select_nodes(arena, scene, take, tree);
    sn_excerpt excerpt = {.scene = {.arena = scene->arena, .space = scene->space, .rate = scene->rate},
                          .take = {.name = take->name, .start = take->start, .stop = take->stop},
                          .nodes = chosen.nodes.items};
    SN_RESERVE(arena, excerpt.scene.nodes, chosen.nodes.count);
    for (int i = 0; i < chosen.nodes.count; i++) {
        sn_node node = scene->nodes.items[chosen.nodes.items[i]];
        node.parent = sn_map_get(&chosen.places, node.parent);
        node.skin = NULL;
        SN_PUSH(arena, excerpt.scene.nodes, node);
    }
    for (int l = 0; l < take->layers.count; l++) {
        sn_layer layer = take->layers.items[l];
        SN_UNSHARE(arena, layer.tracks);
        for (int i = 0; i < layer.tracks.count; i++)
            layer.tracks.items[i].node = sn_map_get(&chosen.places, layer.tracks.items[i].node);
        SN_PUSH(arena, excerpt.take.layers, layer);
    }
    return excerpt;
}

void sn_excerpt_put_back(const sn_excerpt *excerpt, sn_take *take) {
    take->start = excerpt->take.start;
    take->stop = excerpt->take.stop;
    take->layers.count = 0;
    for (int l = 0; l < excerpt->take.layers.count; l++) {
        sn_layer layer = excerpt->take.layers.items[l];
        SN_UNSHARE(excerpt->scene.arena, layer.tracks);
        for (int i = 0; i < layer.tracks.count; i++)
            layer.tracks.items[i].node = excerpt->nodes[layer.tracks.items[i].node];
        SN_PUSH(excerpt->scene.arena, take->layers, layer);
    }
}
