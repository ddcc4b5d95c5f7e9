#include "render/collision.h"

#include "base/map.h"
#include "setpiece/collision/nodes.h"

#include <xxhash.h>

/* Of the figure's size. The lift keeps a shape from flickering through the mesh that it lies on. */
static const double WIRE_RADIUS = 0.0018, LIFT = 0.001;
static const double OPACITY = 0.5, FLAT_COSINE = 0.9998;

static sn_vec3 normal_of(const sn_mesh *mesh, const sn_triangle *triangle) {
    sn_vec3 corners[3];
    for (int i = 0; i < 3; i++)
        corners[i] = sn_v3_load(mesh->points + 3 * (size_t)mesh->corner_points[triangle->corners[i]]);
    return sn_v3_unit(sn_v3_cross(sn_v3_sub(corners[1], corners[0]), sn_v3_sub(corners[2], corners[0])));
}

/* By place, since glTF parts the points of faces whose normals differ. It is the same either way along the edge. */
static int64_t edge_key(const sn_mesh *mesh, const sn_triangle *triangle, int corner) {
    uint64_t sum = 0;
    for (int end = 0; end < 2; end++) {
        const float *point = mesh->points + 3 * (size_t)mesh->corner_points[triangle->corners[(corner + end) % 3]];
        sum += XXH3_64bits((float[]){point[0] + 0.0F, point[1] + 0.0F, point[2] + 0.0F}, 3 * sizeof(float));
    }
    return (int64_t)(sum >> 1);
}

static sn_int_list creases_of(sn_arena *arena, const sn_mesh *mesh, const sn_triangle *triangles, int count) {
    sn_arena *scratch = sn_arena_child(arena);
    sn_map firsts = {0};
    bool *is_left_out = SN_ARRAY(scratch, bool, 3 * count);
    for (int edge = 0; edge < 3 * count; edge++) {
        int64_t key = edge_key(mesh, &triangles[edge / 3], edge % 3);
        int first = sn_map_get(&firsts, key);
        is_left_out[edge] = first != SN_NONE;
        if (first == SN_NONE)
            sn_map_put(scratch, &firsts, key, edge);
        else
            is_left_out[first] =
                sn_v3_dot(normal_of(mesh, &triangles[first / 3]), normal_of(mesh, &triangles[edge / 3])) > FLAT_COSINE;
    }
    sn_int_list creases = {0};
    for (int edge = 0; edge < 3 * count; edge++)
        if (!is_left_out[edge]) SN_PUSH(arena, creases, edge);
    sn_arena_free(scratch);
    return creases;
}

sn_drawn_shapes sn_drawn_shapes_of(sn_arena *arena, const sn_figure *figure) {
    static const sn_rgb TINTS[] = {0x3DDC84, 0xFFC93C, 0x45B4FF, 0xFF6FA8, 0xB28DFF, 0xFF8A3C, 0x3FE0D8};
    sn_drawn_shapes shapes = {0};
    for (int index = 0; index < figure->scene->nodes.count; index++) {
        const sn_node *node = &figure->scene->nodes.items[index];
        if (!sn_is_collision_node(node)) continue;
        sn_triangle *triangles;
        int count = sn_mesh_triangulate(arena, node->mesh, &triangles), slots = node->materials.count + 1;
        sn_vec3 tint = sn_color_to_linear(sn_rgb_to_color(TINTS[shapes.count % SN_COUNT(TINTS)]));
        sn_finish *finishes = SN_ARRAY(arena, sn_finish, slots + 1);
        for (int slot = 0; slot < slots; slot++)
            finishes[slot] = (sn_finish){sn_v3_scale(tint, 0.7), sn_v3_scale(tint, 0.08), .is_scenery = true};
        finishes[slots] = (sn_finish){sn_v3_scale(tint, 0.3), sn_v3_scale(tint, 0.9), .is_scenery = true};
        sn_surface surface = {index, .opacity = 1, .triangle_count = count, .triangles = triangles,
                              .finishes = finishes};
        SN_PUSH(arena, shapes,
                (sn_drawn_shape){surface, creases_of(arena, node->mesh, triangles, count), &finishes[slots]});
    }
    return shapes;
}

/* Each shape by a little more than the one before, since shapes overlap in shared planes too. */
static void lift(sn_facet *facet, double height) {
    sn_vec3 corners[3];
    sn_facet_corners(facet, corners);
    sn_vec3 normal = sn_v3_unit(sn_v3_cross(sn_v3_sub(corners[1], corners[0]), sn_v3_sub(corners[2], corners[0])));
    for (int i = 0; i < 3; i++)
        sn_v3_store(facet->points[i], sn_v3_add_scaled(corners[i], normal, height));
}

void sn_drawn_shapes_add_to_stage(sn_arena *arena, const sn_drawn_shapes *shapes, const sn_figure *figure, double size,
                                  bool solid, sn_stage *stage) {
    enum { LIFT_STEPS = 16 };
    sn_facets glass = {0}, *faces = solid ? &stage->solids : &glass;
    for (int index = 0; index < shapes->count; index++) {
        const sn_drawn_shape *shape = &shapes->items[index];
        if (!sn_drawn_shape_is_present(shape, figure)) continue;
        int first = faces->count;
        sn_surface_add_facets(arena, &shape->surface, figure, faces);
        int end = faces->count;
        for (int i = 0; i < shape->creases.count && first < end; i++) {
            int edge = shape->creases.items[i];
            const sn_facet *facet = &faces->items[first + edge / 3];
            sn_add_wire(arena, sn_v3_load(facet->points[edge % 3]), sn_v3_load(facet->points[(edge + 1) % 3]),
                        WIRE_RADIUS * size, shape->wire, &stage->solids);
        }
        for (int i = first; i < end; i++)
            lift(&faces->items[i], LIFT * size * (1 + index % LIFT_STEPS) / LIFT_STEPS);
    }
    if (glass.count) SN_PUSH(arena, stage->ghosts, (sn_ghost){glass, OPACITY});
}
