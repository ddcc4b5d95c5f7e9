#include "scene/weight_transfer.h"

#include "base/list.h"
#include "geom/nearest.h"

enum { MOST_INFLUENCES = 4 };

typedef struct donor_corner {
    const sn_weight_donor *donor;
    int point;
} donor_corner;

typedef struct surface {
    SN_LIST(sn_vec3) places; /* three for each triangle */
    SN_LIST(donor_corner) corners;
} surface;

typedef SN_LIST(sn_influence) influence_list;

static void add_donor(sn_arena *arena, const sn_weight_donor *donor, surface *out) {
    sn_triangle *triangles;
    int count = sn_mesh_triangulate(arena, donor->mesh, &triangles);
    for (int i = 0; i < 3 * count; i++) {
        int point = donor->mesh->corner_points[triangles[i / 3].corners[i % 3]];
        SN_PUSH(arena, out->places, sn_v3_load(donor->mesh->points + 3 * point));
        SN_PUSH(arena, out->corners, (donor_corner){donor, point});
    }
}

static void gather(sn_arena *arena, donor_corner corner, double share, influence_list *sums) {
    const sn_mesh *mesh = corner.donor->mesh;
    for (int i = mesh->influence_starts[corner.point]; i < mesh->influence_starts[corner.point + 1] && share > 0; i++) {
        int joint = corner.donor->joints[mesh->influences[i].joint], at = 0;
        while (at < sums->count && sums->items[at].joint != joint)
            at++;
        if (at == sums->count) SN_PUSH(arena, *sums, (sn_influence){joint, 0});
        sums->items[at].weight += (float)share * mesh->influences[i].weight;
    }
}

/* Returns how many it wrote. */
static int keep_largest(influence_list *sums, sn_influence *out) {
    int count = SN_MIN(sums->count, MOST_INFLUENCES);
    float total = 0;
    for (int i = 0; i < count; i++) {
        int largest = i;
        for (int k = i + 1; k < sums->count; k++)
            if (sums->items[k].weight > sums->items[largest].weight) largest = k;
        out[i] = sums->items[largest];
        sums->items[largest] = sums->items[i];
        total += out[i].weight;
    }
    for (int i = 0; i < count; i++)
        out[i].weight /= total;
    return total > 0 ? count : 0;
}

const sn_mesh *sn_mesh_weighted_like(sn_arena *arena, const sn_mesh *mesh, const sn_weight_donor *donors,
                                     int donor_count, double *furthest) {
    sn_arena *scratch = sn_arena_child(arena);
    surface all = {0};
    SN_RESERVE(scratch, all.corners, 3);
    for (int i = 0; i < donor_count; i++)
        add_donor(scratch, &donors[i], &all);
    const sn_triangle_tree *tree = sn_triangle_tree_new(scratch, all.places.items, all.places.count / 3);
    int *starts = SN_ARRAY(arena, int, mesh->point_count + 1);
    sn_influence *influences = SN_ARRAY(arena, sn_influence, (size_t)mesh->point_count * MOST_INFLUENCES);
    influence_list sums = {0};
    *furthest = 0;
    for (int point = 0; point < mesh->point_count; point++) {
        sn_nearest found = sn_triangle_tree_nearest(tree, sn_v3_load(mesh->points + 3 * point));
        *furthest = fmax(*furthest, found.distance);
        sums.count = 0;
        for (int corner = 0; corner < 3; corner++)
            gather(scratch, all.corners.items[3 * found.triangle + corner], found.shares.at[corner], &sums);
        starts[point + 1] = starts[point] + keep_largest(&sums, influences + starts[point]);
    }
    sn_arena_free(scratch);
    sn_mesh *copy = SN_COPY(arena, sn_mesh, mesh, 1);
    copy->influence_starts = starts;
    copy->influences = influences;
    return copy;
}
