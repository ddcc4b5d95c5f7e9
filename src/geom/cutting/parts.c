#include "geom/cutting/parts.h"

static int root_of(int *parents, int at) {
    while (parents[at] != at)
        at = parents[at] = parents[parents[at]];
    return at;
}

static void join(int *parents, int a, int b) {
    a = root_of(parents, a);
    b = root_of(parents, b);
    parents[SN_MAX(a, b)] = SN_MIN(a, b);
}

/* `balances` is all 0 before and after. */
static void join_open_sides(int *parents, int *balances, sn_edge_use *uses, int count) {
    for (int i = 0; i < count; i++) {
        uses[i].triangle = root_of(parents, uses[i].triangle);
        balances[uses[i].triangle] += uses[i].direction;
    }
    for (int i = 0, first = SN_NONE; i < count; i++) {
        int root = uses[i].triangle;
        if (balances[root] == 0) continue;
        balances[root] = 0;
        if (first == SN_NONE) first = root;
        join(parents, first, root);
    }
}

sn_patches sn_solid_patches(sn_arena *arena, const sn_solid *solid) {
    int count = solid->triangles.count;
    sn_arena *scratch = sn_arena_child(arena);
    sn_edge_use *uses = sn_solid_edge_uses(scratch, solid);
    int *parents = SN_ARRAY_UNSET(scratch, int, count), *balances = SN_ARRAY(scratch, int, count);
    for (int i = 0; i < count; i++)
        parents[i] = i;
    for (int pass = 0; pass < 2; pass++)
        for (int first = 0, end; first < 3 * count; first = end) {
            end = sn_edge_uses_end(uses, 3 * count, first);
            if (pass == 0 && end - first == 2) join(parents, uses[first].triangle, uses[first + 1].triangle);
            if (pass == 1 && end - first > 2) join_open_sides(parents, balances, uses + first, end - first);
        }
    int *numbers = SN_ARRAY_UNSET(scratch, int, count), patch_count = 0;
    for (int i = 0; i < count; i++)
        numbers[i] = parents[i] == i ? patch_count++ : numbers[parents[i]];
    int *starts = SN_ARRAY(arena, int, patch_count + 2), *triangles = SN_ARRAY_UNSET(arena, int, count);
    for (int i = 0; i < count; i++)
        starts[numbers[i] + 2]++;
    for (int i = 0; i < patch_count; i++)
        starts[i + 2] += starts[i + 1];
    for (int i = 0; i < count; i++)
        triangles[starts[numbers[i] + 1]++] = i;
    sn_arena_free(scratch);
    return (sn_patches){patch_count, starts, triangles};
}

sn_solid sn_solid_patch(sn_arena *arena, const sn_solid *solid, const sn_patches *patches, int patch) {
    int first = patches->starts[patch];
    return sn_solid_subset(arena, solid, patches->triangles + first, patches->starts[patch + 1] - first);
}

typedef struct surface {
    sn_solid solid;
    sn_box3 box;
    double volume;         /* 0 if it has no thickness */
    sn_int_list triangles; /* with those of its cavities */
} surface;

/* By the sum of solid angles. */
static bool encloses(const surface *outer, sn_vec3 point) {
    for (int axis = 0; axis < 3; axis++)
        if (point.at[axis] < outer->box.low.at[axis] || point.at[axis] > outer->box.high.at[axis]) return false;
    double sum = 0;
    for (int i = 0; i < outer->solid.triangles.count; i++) {
        sn_vec3 a = sn_v3_direction(point, sn_solid_corner(&outer->solid, i, 0));
        sn_vec3 b = sn_v3_direction(point, sn_solid_corner(&outer->solid, i, 1));
        sn_vec3 c = sn_v3_direction(point, sn_solid_corner(&outer->solid, i, 2));
        sum += sn_atan2(sn_v3_dot(a, sn_v3_cross(b, c)), 1 + sn_v3_dot(a, b) + sn_v3_dot(b, c) + sn_v3_dot(c, a));
    }
    return sum > SN_PI;
}

/* The smallest body around the cavity. Failing that, the largest takes it, so that volumes still add up. */
static surface *owner_of(surface *surfaces, const sn_int_list *bodies, const surface *cavity) {
    const sn_solid *solid = &cavity->solid;
    sn_vec3 point = sn_v3_lerp(sn_v3_lerp(sn_solid_corner(solid, 0, 0), sn_solid_corner(solid, 0, 1), 0.5),
                               sn_solid_corner(solid, 0, 2), 1.0 / 3);
    surface *owner = NULL, *largest = NULL;
    for (int i = 0; i < bodies->count; i++) {
        surface *at = &surfaces[bodies->items[i]];
        if (at->volume <= -cavity->volume) continue;
        if (!largest || at->volume > largest->volume) largest = at;
        if (bodies->count > 1 && (!owner || at->volume < owner->volume) && encloses(at, point)) owner = at;
    }
    return owner ? owner : largest;
}

void sn_solid_add_bodies(sn_arena *arena, const sn_solid *solid, sn_solids *bodies) {
    sn_arena *scratch = sn_arena_child(arena);
    sn_patches patches = sn_solid_patches(scratch, solid);
    surface *surfaces = SN_ARRAY(scratch, surface, patches.count);
    sn_int_list outer = {0};
    double thinnest = 100 * sn_points_precision(&solid->points);
    for (int i = 0; i < patches.count; i++) {
        surface *at = &surfaces[i];
        at->solid = sn_solid_patch(scratch, solid, &patches, i);
        at->box = sn_points_bounds(&at->solid.points);
        at->volume = sn_solid_volume(&at->solid, NULL);
        double area = 0;
        for (int k = 0; k < at->solid.triangles.count; k++)
            area += sn_v3_length(sn_solid_area(&at->solid, k));
        if (fabs(at->volume) <= thinnest * area) at->volume = 0;
        if (at->volume > 0) SN_PUSH(scratch, outer, i);
    }
    for (int i = 0; i < patches.count; i++) {
        surface *owner = surfaces[i].volume < 0 ? owner_of(surfaces, &outer, &surfaces[i]) : &surfaces[i];
        for (int k = patches.starts[i]; owner && k < patches.starts[i + 1]; k++)
            SN_PUSH(scratch, owner->triangles, patches.triangles[k]);
    }
    for (int i = 0; i < outer.count; i++) {
        const sn_int_list *triangles = &surfaces[outer.items[i]].triangles;
        SN_PUSH(arena, *bodies, sn_solid_subset(arena, solid, triangles->items, triangles->count));
    }
    sn_arena_free(scratch);
}
