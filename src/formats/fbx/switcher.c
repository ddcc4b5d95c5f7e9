#include "formats/fbx/switcher.h"

#include "base/sort.h"
#include "base/text.h"

typedef struct ranked_node {
    int node;
    int64_t rank;
} ranked_node;

/* The views of MotionBuilder's own windows. */
static bool is_producer_camera(const char *name) {
    static const char *const views[] = {"Perspective", "Top", "Bottom", "Front", "Back", "Right", "Left"};
    static const char prefix[] = "Producer ";
    for (int i = 0; sn_text_starts_with(name, prefix) && i < SN_COUNT(views); i++)
        if (sn_text_equal(name + strlen(prefix), views[i])) return true;
    return false;
}

static int64_t rank_of(const sn_fbx_graph *graph, const sn_scene *scene, const int *models, int node) {
    int parent = scene->nodes.items[node].parent, target = parent == SN_NONE ? SN_FBX_ROOT : models[parent];
    const sn_int_list *outputs =
        models[node] < graph->objects.count ? &graph->objects.items[models[node]].outputs : NULL;
    for (int i = 0; outputs && i < outputs->count; i++) {
        const sn_fbx_link *link = &graph->links.items[outputs->items[i]];
        if (link->target == target && !link->property) return outputs->items[i];
    }
    return (int64_t)graph->links.count + node;
}

static int by_rank(const void *left, const void *right) {
    int64_t a = ((const ranked_node *)left)->rank, b = ((const ranked_node *)right)->rank;
    return (a > b) - (a < b);
}

sn_int_list sn_fbx_switched_cameras(sn_arena *arena, const sn_fbx_graph *graph, const sn_scene *scene,
                                    const int *models) {
    int count = scene->nodes.count;
    ranked_node *ranked = SN_ARRAY_UNSET(arena, ranked_node, count);
    for (int node = 0; node < count; node++)
        ranked[node] = (ranked_node){node, rank_of(graph, scene, models, node)};
    sn_sort(ranked, (size_t)count, sizeof *ranked, by_rank);
    /* Each list has the last child first, so the first one ends up on top of the stack. */
    sn_int_list *children = SN_ARRAY(arena, sn_int_list, count), stack = {0}, cameras = {0};
    for (int i = count - 1; i >= 0; i--) {
        int parent = scene->nodes.items[ranked[i].node].parent;
        sn_int_list *siblings = parent == SN_NONE ? &stack : &children[parent];
        SN_PUSH(arena, *siblings, ranked[i].node);
    }
    while (stack.count > 0) {
        int node = stack.items[--stack.count];
        if (scene->nodes.items[node].camera && !is_producer_camera(scene->nodes.items[node].name))
            SN_PUSH(arena, cameras, node);
        for (int i = 0; i < children[node].count; i++)
            SN_PUSH(arena, stack, children[node].items[i]);
    }
    return cameras;
}
