#include "setpiece/fracture/piece_mesh.h"

#include "base/sort.h"

typedef struct dressing {
    const sn_piece_look *look;
    float *normals, *colors, **uvs;
    int uv_set_count;
} dressing;

typedef struct rounded_point {
    float at[3];
    int index;
} rounded_point;

static int compare_places(const float *a, const float *b) {
    for (int axis = 0; axis < 3; axis++)
        if (a[axis] != b[axis]) return a[axis] < b[axis] ? -1 : 1;
    return 0;
}

static int by_place(const void *left, const void *right) {
    const rounded_point *a = left, *b = right;
    int order = compare_places(a->at, b->at);
    return order ? order : a->index - b->index;
}

static sn_vec3 stored_place(const sn_piece_look *look, sn_vec3 place, sn_vec3 origin) {
    return sn_affine_vector(&look->source->to_node, sn_v3_sub(place, origin));
}

/* Points that round to one place become one, so that the file holds no triangle with two corners alike. */
static sn_solid rounded(sn_arena *arena, const sn_solid *piece, sn_vec3 origin, const sn_piece_look *look) {
    sn_solid solid = *piece;
    SN_UNSHARE(arena, solid.triangles);
    rounded_point *sorted = SN_ARRAY_UNSET(arena, rounded_point, solid.points.count);
    int *new_index = SN_ARRAY_UNSET(arena, int, solid.points.count);
    for (int i = 0; i < solid.points.count; i++) {
        sn_v3_store(sorted[i].at, stored_place(look, solid.points.items[i], origin));
        sorted[i].index = i;
    }
    sn_sort(sorted, (size_t)solid.points.count, sizeof *sorted, by_place);
    for (int i = 0, first = 0; i < solid.points.count; i++) {
        if (compare_places(sorted[first].at, sorted[i].at) != 0) first = i;
        new_index[sorted[i].index] = sorted[first].index;
    }
    sn_solid_merge_points(&solid, new_index);
    return sn_solid_subset(arena, &solid, NULL, solid.triangles.count);
}

/* Seen from outside, upright and not mirrored. */
static void project_uvs(const dressing *work, int corner, sn_vec3 place, sn_vec3 normal) {
    sn_vec3 u = sn_v3_unit(sn_v3_cross(fabs(normal.y) < 0.9 ? sn_v3(0, 1, 0) : sn_v3(0, 0, -1), normal));
    for (int set = 0; set < work->uv_set_count; set++) {
        work->uvs[set][2 * corner] = (float)(sn_v3_dot(place, u) / work->look->uv_size);
        work->uvs[set][2 * corner + 1] = (float)(sn_v3_dot(place, sn_v3_cross(normal, u)) / work->look->uv_size);
    }
}

static void store_normal(const dressing *work, int corner, const sn_affine *change, sn_vec3 normal) {
    sn_v3_store(work->normals + 3 * corner, sn_affine_normal(change, normal));
}

static void dress_inner(const dressing *work, int corner, const sn_solid_triangle *triangle, sn_vec3 place) {
    sn_vec3 flat = triangle->normal, normal = flat;
    if (triangle->source <= SN_ROUGH_FACE) {
        const sn_blade *blade = &work->look->blades[SN_ROUGH_FACE - triangle->source];
        double side = sn_v3_dot(flat, blade->normal) < 0 ? -1 : 1;
        flat = sn_v3_scale(blade->normal, side);
        normal = sn_v3_scale(sn_blade_normal(blade, place), side);
    }
    store_normal(work, corner, &work->look->source->to_node, normal);
    project_uvs(work, corner, place, flat);
    for (int i = 0; work->colors && i < 4; i++)
        work->colors[4 * corner + i] = 1;
}

/* How much each corner of the source's triangle counts at the place, in the order of the mesh's corners. */
static sn_vec3 shares_at(const sn_fracture_source *source, int triangle, sn_vec3 place, sn_vec3 *area) {
    sn_vec3 to[3], shares;
    for (int k = 0; k < 3; k++)
        to[k] = sn_v3_sub(sn_shell_corner(&source->shell, triangle, source->mirrored ? 2 - k : k), place);
    *area = sn_v3_cross(sn_v3_sub(to[1], to[0]), sn_v3_sub(to[2], to[0]));
    for (int k = 0; k < 3; k++) /* the back of a thickened sheet lies beside its source too */
        shares.at[k] = fmax(0, sn_v3_dot(sn_v3_cross(to[(k + 1) % 3], to[(k + 2) % 3]), *area));
    double sum = shares.x + shares.y + shares.z;
    if (source->mirrored) *area = sn_v3_scale(*area, -1);
    return sum > 0 ? sn_v3(shares.x / sum, shares.y / sum, shares.z / sum) : sn_v3(1, 0, 0);
}

static void blend(float *out, const float *values, int width, const int corners[3], sn_vec3 shares) {
    for (int i = 0; i < width; i++) {
        double sum = 0;
        for (int k = 0; k < 3; k++)
            sum += shares.at[k] * values[width * corners[k] + i];
        out[i] = (float)sum;
    }
}

static void dress_outer(const dressing *work, int corner, const sn_solid_triangle *triangle, sn_vec3 place) {
    const sn_fracture_source *source = work->look->source;
    const sn_mesh *mesh = source->mesh;
    const int *corners = source->triangles[triangle->source].corners;
    sn_vec3 area, shares = shares_at(source, triangle->source, place, &area);
    if (mesh->uv_set_count == 0) project_uvs(work, corner, place, triangle->normal);
    for (int set = 0; set < mesh->uv_set_count; set++)
        blend(work->uvs[set] + 2 * corner, mesh->uv_sets[set].uvs, 2, corners, shares);
    if (mesh->colors) blend(work->colors + 4 * corner, mesh->colors, 4, corners, shares);
    float *stored = work->normals + 3 * corner, given[3] = {0};
    if (mesh->normals) blend(given, mesh->normals, 3, corners, shares);
    if (sn_v3_is_zero(sn_v3_load(given))) {
        store_normal(work, corner, &source->to_node, triangle->normal);
        return;
    }
    store_normal(work, corner, &source->mesh_to_node, sn_v3_load(given));
    /* A face that was turned may have had its normals the right way already. */
    if (sn_v3_dot(area, triangle->normal) < 0 &&
        sn_v3_dot(sn_v3_load(stored), sn_affine_normal(&source->to_node, triangle->normal)) < 0)
        sn_v3_store(stored, sn_v3_scale(sn_v3_load(stored), -1));
}

const sn_mesh *sn_piece_mesh(sn_arena *arena, const char *name, const sn_solid *piece, sn_vec3 origin,
                             const sn_piece_look *look) {
    sn_arena *scratch = sn_arena_child(arena);
    const sn_mesh *whole = look->source->mesh;
    sn_solid solid = rounded(scratch, piece, origin, look);
    int count = solid.triangles.count, sets = SN_MAX(whole->uv_set_count, 1);
    dressing work = {look, SN_ARRAY_UNSET(arena, float, 9 * count),
                     whole->colors ? SN_ARRAY_UNSET(arena, float, 12 * count) : NULL, SN_ARRAY(scratch, float *, sets),
                     sets};
    sn_uv_set *uv_sets = SN_ARRAY(arena, sn_uv_set, sets);
    for (int set = 0; set < sets; set++) {
        work.uvs[set] = SN_ARRAY_UNSET(arena, float, 6 * count);
        uv_sets[set] = (sn_uv_set){whole->uv_set_count ? whole->uv_sets[set].name : "map1", work.uvs[set]};
    }
    float *points = SN_ARRAY_UNSET(arena, float, 3 * solid.points.count);
    for (int i = 0; i < solid.points.count; i++)
        sn_v3_store(points + 3 * i, stored_place(look, solid.points.items[i], origin));
    int *corner_points = SN_ARRAY_UNSET(arena, int, 3 * count), *starts = SN_ARRAY(arena, int, count + 1);
    int *slots = SN_ARRAY(arena, int, count);
    bool mirrored = sn_affine_determinant(&look->source->to_node) < 0;
    for (int i = 0; i < count; i++) {
        const sn_solid_triangle *triangle = &solid.triangles.items[i];
        starts[i + 1] = 3 * (i + 1);
        if (triangle->source < 0)
            slots[i] = look->inner_slot;
        else if (whole->face_slots)
            slots[i] = whole->face_slots[look->source->triangles[triangle->source].face];
        for (int k = 0; k < 3; k++) {
            int point = corner_points[3 * i + k] = triangle->corners[mirrored ? (3 - k) % 3 : k];
            (triangle->source < 0 ? dress_inner : dress_outer)(&work, 3 * i + k, triangle, solid.points.items[point]);
        }
    }
    sn_mesh mesh = {
        name,        0,    solid.points.count, 3 * count, count, points, corner_points, starts, slots, work.normals,
        work.colors, sets, .uv_sets = uv_sets};
    sn_arena_free(scratch);
    return SN_COPY(arena, sn_mesh, &mesh, 1);
}
