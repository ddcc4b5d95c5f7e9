#include "samples/blocks.h"

#include "base/map.h"
#include "base/sort.h"

enum { SIDES = 20 };

typedef struct builder {
    sn_scene *scene;
    int node;
    SN_LIST(float) points;
    sn_int_list corners, starts, slots;
} builder;

static builder start_mesh(sn_scene *scene, const char *name, int parent) {
    builder b = {scene, sn_scene_add_node(scene, name, parent, SN_NODE_PLAIN)};
    SN_PUSH(scene->arena, b.starts, 0);
    return b;
}

static int add_point(builder *b, sn_vec3 point) {
    for (int axis = 0; axis < 3; axis++)
        SN_PUSH(b->scene->arena, b->points, (float)point.at[axis]);
    return b->points.count / 3 - 1;
}

static void end_face(builder *b, const sn_material *material) {
    sn_node *node = &b->scene->nodes.items[b->node];
    int slot = 0;
    while (slot < node->materials.count && node->materials.items[slot] != material)
        slot++;
    if (slot == node->materials.count) SN_PUSH(b->scene->arena, node->materials, material);
    SN_PUSH(b->scene->arena, b->slots, slot);
    SN_PUSH(b->scene->arena, b->starts, b->corners.count);
}

static int end_mesh(const builder *b) {
    sn_node *node = &b->scene->nodes.items[b->node];
    float *normals = SN_ARRAY(b->scene->arena, float, 3 * b->corners.count);
    for (int face = 0; face < b->slots.count; face++) {
        sn_vec3 at[3];
        for (int i = 0; i < 3; i++)
            at[i] = sn_v3_load(b->points.items + 3 * b->corners.items[b->starts.items[face] + i]);
        for (int corner = b->starts.items[face]; corner < b->starts.items[face + 1]; corner++)
            sn_v3_store(normals + 3 * corner,
                        sn_v3_unit(sn_v3_cross(sn_v3_sub(at[1], at[0]), sn_v3_sub(at[2], at[0]))));
    }
    sn_mesh mesh = {node->name,          0,
                    b->points.count / 3, b->corners.count,
                    b->slots.count,      b->points.items,
                    b->corners.items,    b->starts.items,
                    b->slots.items,      normals};
    node->mesh = SN_COPY(b->scene->arena, sn_mesh, &mesh, 1);
    return b->node;
}

/* Every side of a block is a plane of this grid, so each cell has one material. */
typedef struct grid {
    double *planes[3];
    int counts[3];
    sample_blocks blocks;
    sn_map points;
} grid;

static int by_size(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static grid grid_of(sn_arena *arena, sample_blocks blocks) {
    grid g = {.blocks = blocks};
    for (int axis = 0; axis < 3; axis++) {
        double *planes = g.planes[axis] = SN_ARRAY(arena, double, 2 * blocks.count);
        for (int i = 0; i < 2 * blocks.count; i++)
            planes[i] = (i % 2 ? blocks.items[i / 2].box.high : blocks.items[i / 2].box.low).at[axis];
        sn_sort(planes, 2 * (size_t)blocks.count, sizeof *planes, by_size);
        for (int i = 0; i < 2 * blocks.count; i++)
            if (i == 0 || planes[i] > planes[g.counts[axis] - 1] + 1e-6) planes[g.counts[axis]++] = planes[i];
    }
    return g;
}

static const sn_material *material_in(const grid *g, const int cell[3]) {
    for (int i = g->blocks.count - 1; i >= 0; i--) {
        const sn_box3 *box = &g->blocks.items[i].box;
        bool is_inside = true;
        for (int axis = 0; axis < 3 && is_inside; axis++) {
            if (cell[axis] < 0 || cell[axis] + 1 >= g->counts[axis]) return NULL;
            double middle = (g->planes[axis][cell[axis]] + g->planes[axis][cell[axis] + 1]) / 2;
            is_inside = middle > box->low.at[axis] && middle < box->high.at[axis];
        }
        if (is_inside) return g->blocks.items[i].material;
    }
    return NULL;
}

static void add_side(builder *b, grid *g, const int cell[3], int axis, bool is_high) {
    for (int i = 0; i < 4; i++) {
        int turn = is_high ? i : 3 - i, at[3] = {cell[0], cell[1], cell[2]};
        at[axis] += is_high;
        at[(axis + 1) % 3] += turn == 1 || turn == 2;
        at[(axis + 2) % 3] += turn >= 2;
        int key = (at[0] * g->counts[1] + at[1]) * g->counts[2] + at[2];
        if (sn_map_get(&g->points, key) == SN_NONE)
            sn_map_put(b->scene->arena, &g->points, key,
                       add_point(b, sn_v3(g->planes[0][at[0]], g->planes[1][at[1]], g->planes[2][at[2]])));
        SN_PUSH(b->scene->arena, b->corners, sn_map_get(&g->points, key));
    }
}

int sample_add_blocks(sn_scene *scene, const char *name, int parent, sample_blocks blocks) {
    builder b = start_mesh(scene, name, parent);
    grid g = grid_of(scene->arena, blocks);
    for (int i = 0; i < g.counts[0] * g.counts[1] * g.counts[2]; i++) {
        int cell[3] = {i % g.counts[0], i / g.counts[0] % g.counts[1], i / g.counts[0] / g.counts[1]};
        const sn_material *material = material_in(&g, cell);
        for (int side = 0; material && side < 6; side++) {
            int next[3] = {cell[0], cell[1], cell[2]};
            next[side / 2] += side % 2 ? 1 : -1;
            if (material_in(&g, next)) continue;
            add_side(&b, &g, cell, side / 2, side % 2);
            end_face(&b, material);
        }
    }
    return end_mesh(&b);
}

int sample_add_turning(sn_scene *scene, const char *name, int parent, const sample_turning *turning) {
    builder b = start_mesh(scene, name, parent);
    scene->nodes.items[b.node].transform.translation = turning->origin;
    sn_vec3 axis = sn_v3_unit(turning->axis), across = sn_v3_perpendicular(axis);
    int last = turning->count - 1;
    for (int ring = 0; ring <= last; ring++)
        for (int side = 0; side < (ring % last ? SIDES : 1); side++) {
            sn_vec3 out = sn_q_rotate(sn_q_axis_angle(axis, 2 * SN_PI * side / SIDES), across);
            add_point(&b,
                      sn_v3_add_scaled(sn_v3_scale(out, turning->outline[ring][0]), axis, turning->outline[ring][1]));
        }
    for (int ring = 0; ring < last; ring++)
        for (int side = 0; side < SIDES; side++) {
            int lower = 1 + (ring - 1) * SIDES, upper = lower + SIDES, next = (side + 1) % SIDES;
            if (ring > 0) SN_PUSH(scene->arena, b.corners, lower + side);
            SN_PUSH(scene->arena, b.corners, ring > 0 ? lower + next : 0);
            if (ring + 1 < last) SN_PUSH(scene->arena, b.corners, upper + next);
            SN_PUSH(scene->arena, b.corners, ring + 1 < last ? upper + side : upper);
            end_face(&b, turning->materials[ring]);
        }
    return end_mesh(&b);
}
