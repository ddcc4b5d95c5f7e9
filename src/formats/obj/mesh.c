/* Makes a mesh of some of a model's faces. */
#include "formats/obj/model.h"

#include "base/map.h"
#include "base/sort.h"

#include <string.h>

/* A mesh under way, with the model's own record of each of its corners. */
typedef struct meshing {
    sn_arena *arena, *scratch;
    const sn_obj_model *model;
    const sn_int_list *faces;
    sn_obj_corner *corners;
    sn_mesh *mesh;
} meshing;

static int *array_of_none(sn_arena *arena, int count) {
    int *items = SN_ARRAY_UNSET(arena, int, count);
    for (int i = 0; i < count; i++)
        items[i] = SN_NONE;
    return items;
}

/* The slots are shifted by one, to give faces without a material the first. */
sn_obj_mesher sn_obj_mesher_of(sn_arena *arena, sn_arena *scratch, const sn_obj_model *model,
                               const sn_material *materials) {
    return (sn_obj_mesher){arena,
                           scratch,
                           model,
                           materials,
                           array_of_none(scratch, model->elements[SN_OBJ_POINT].count / 3),
                           array_of_none(scratch, model->material_names.count + 1) + 1};
}

static const sn_obj_face *face_at(const meshing *self, int face) {
    return &self->model->faces.items[self->faces->items[face]];
}

static const float *element_at(const meshing *self, sn_obj_element element, int index) {
    return self->model->elements[element].items + 3 * (size_t)index;
}

static void gather_corners(meshing *self) {
    sn_mesh *mesh = self->mesh;
    int *starts = SN_ARRAY(self->arena, int, mesh->face_count + 1);
    for (int face = 0; face < mesh->face_count; face++)
        starts[face + 1] = starts[face] + face_at(self, face)->corner_count;
    mesh->face_starts = starts;
    mesh->corner_count = starts[mesh->face_count];
    self->corners = SN_ARRAY_UNSET(self->scratch, sn_obj_corner, mesh->corner_count);
    for (int face = 0; face < mesh->face_count; face++)
        memcpy(self->corners + starts[face], self->model->corners.items + face_at(self, face)->first_corner,
               (size_t)face_at(self, face)->corner_count * sizeof *self->corners);
}

static int compare_ints(const void *a, const void *b) {
    return *(const int *)a - *(const int *)b;
}

/* They keep the file's order, on which a sculpt that serves as a morph target relies. */
static void gather_points(const meshing *self, int *places) {
    sn_mesh *mesh = self->mesh;
    int *used = SN_ARRAY_UNSET(self->scratch, int, mesh->corner_count);
    for (int corner = 0; corner < mesh->corner_count; corner++) {
        int point = self->corners[corner].of[SN_OBJ_POINT];
        if (places[point] == SN_NONE) used[mesh->point_count++] = point;
        places[point] = 0;
    }
    sn_sort(used, (size_t)mesh->point_count, sizeof *used, compare_ints);
    float *points = SN_ARRAY_UNSET(self->arena, float, 3 * (size_t)mesh->point_count);
    for (int point = 0; point < mesh->point_count; point++) {
        places[used[point]] = point;
        memcpy(points + 3 * (size_t)point, element_at(self, SN_OBJ_POINT, used[point]), 3 * sizeof *points);
    }
    int *corner_points = SN_ARRAY_UNSET(self->arena, int, mesh->corner_count);
    for (int corner = 0; corner < mesh->corner_count; corner++)
        corner_points[corner] = places[self->corners[corner].of[SN_OBJ_POINT]];
    for (int point = 0; point < mesh->point_count; point++)
        places[used[point]] = SN_NONE;
    mesh->points = points;
    mesh->corner_points = corner_points;
}

static int corners_with(const meshing *self, sn_obj_element element) {
    int count = 0;
    for (int corner = 0; corner < self->mesh->corner_count; corner++)
        count += self->corners[corner].of[element] != SN_NONE;
    return count;
}

static void gather_uvs(const meshing *self) {
    if (corners_with(self, SN_OBJ_UV) == 0) return;
    float *uvs = SN_ARRAY(self->arena, float, 2 * (size_t)self->mesh->corner_count);
    for (int corner = 0; corner < self->mesh->corner_count; corner++) {
        int uv = self->corners[corner].of[SN_OBJ_UV];
        if (uv != SN_NONE) memcpy(uvs + 2 * (size_t)corner, element_at(self, SN_OBJ_UV, uv), 2 * sizeof *uvs);
    }
    self->mesh->uv_set_count = 1;
    self->mesh->uv_sets = SN_COPY(self->arena, sn_uv_set, &((sn_uv_set){"map1", uvs}), 1);
}

static void gather_colors(const meshing *self) {
    if (self->model->colors.count == 0) return;
    float *colors = SN_ARRAY_UNSET(self->arena, float, 4 * (size_t)self->mesh->corner_count);
    for (int corner = 0; corner < self->mesh->corner_count; corner++)
        memcpy(colors + 4 * (size_t)corner,
               self->model->colors.items + 4 * (size_t)self->corners[corner].of[SN_OBJ_POINT], 4 * sizeof *colors);
    self->mesh->colors = colors;
}

static sn_vec3 corner_position(const sn_mesh *mesh, int corner) {
    return sn_v3_load(mesh->points + 3 * (size_t)mesh->corner_points[corner]);
}

/* Its length is twice the face's area. */
static sn_vec3 face_normal(const sn_mesh *mesh, int face) {
    sn_vec3 first = corner_position(mesh, mesh->face_starts[face]), sum = {0};
    for (int corner = mesh->face_starts[face] + 2; corner < mesh->face_starts[face + 1]; corner++)
        sum = sn_v3_add(sum, sn_v3_cross(sn_v3_sub(corner_position(mesh, corner - 1), first),
                                         sn_v3_sub(corner_position(mesh, corner), first)));
    return sum;
}

/* Each corner's normal, as the sum over the faces at its point that share its smoothing group. */
static const sn_vec3 *smoothed_normals(const meshing *self) {
    const sn_mesh *mesh = self->mesh;
    sn_vec3 *sums = SN_ARRAY(self->scratch, sn_vec3, mesh->corner_count);
    int *leaders = SN_ARRAY_UNSET(self->scratch, int, mesh->corner_count);
    sn_map first_corners = {0};
    for (int face = 0; face < mesh->face_count; face++) {
        sn_vec3 normal = face_normal(mesh, face);
        uint32_t smoothing = (uint32_t)face_at(self, face)->smoothing;
        for (int corner = mesh->face_starts[face]; corner < mesh->face_starts[face + 1]; corner++) {
            int64_t key = (int64_t)mesh->corner_points[corner] << 32 | smoothing;
            int leader = sn_map_get(&first_corners, key);
            if (leader == SN_NONE) leader = corner;
            if (smoothing) sn_map_put(self->scratch, &first_corners, key, leader);
            leaders[corner] = leader;
            sums[leader] = sn_v3_add(sums[leader], normal);
        }
    }
    for (int corner = 0; corner < mesh->corner_count; corner++)
        sums[corner] = sums[leaders[corner]];
    return sums;
}

static void gather_normals(const meshing *self) {
    sn_mesh *mesh = self->mesh;
    int stated = corners_with(self, SN_OBJ_NORMAL);
    bool is_smooth = false;
    for (int face = 0; face < mesh->face_count; face++)
        is_smooth = is_smooth || face_at(self, face)->smoothing != 0;
    if (stated == 0 && !is_smooth) return;
    const sn_vec3 *smoothed = NULL;
    float *normals = SN_ARRAY_UNSET(self->arena, float, 3 * (size_t)mesh->corner_count);
    for (int corner = 0; corner < mesh->corner_count; corner++) {
        int index = self->corners[corner].of[SN_OBJ_NORMAL];
        sn_vec3 normal = index == SN_NONE ? sn_v3(0, 0, 0) : sn_v3_load(element_at(self, SN_OBJ_NORMAL, index));
        if (sn_v3_is_zero(normal)) {
            if (!smoothed) smoothed = smoothed_normals(self);
            normal = smoothed[corner];
        }
        sn_v3_store(normals + 3 * (size_t)corner, sn_v3_is_zero(normal) ? sn_v3(0, 1, 0) : sn_v3_unit(normal));
    }
    mesh->normals = normals;
}

static void gather_materials(const meshing *self, const sn_obj_mesher *mesher, sn_node *node) {
    int *slots = SN_ARRAY_UNSET(self->arena, int, self->mesh->face_count), *known = mesher->material_slots;
    for (int face = 0; face < self->mesh->face_count; face++) {
        int material = face_at(self, face)->material;
        if (known[material] == SN_NONE) {
            known[material] = node->materials.count;
            SN_PUSH(self->arena, node->materials, material == SN_NONE ? NULL : &mesher->materials[material]);
        }
        slots[face] = known[material];
    }
    for (int face = 0; face < self->mesh->face_count; face++)
        known[face_at(self, face)->material] = SN_NONE;
    if (node->materials.count > 1) self->mesh->face_slots = slots;
    if (node->materials.count == 1 && !node->materials.items[0]) node->materials.count = 0;
}

void sn_obj_attach_mesh(sn_obj_mesher *mesher, const sn_int_list *faces, sn_node *node) {
    meshing self = {mesher->arena, sn_arena_child(mesher->scratch), mesher->model, faces,
                    .mesh = SN_NEW(mesher->arena, sn_mesh)};
    *self.mesh = (sn_mesh){.name = node->name, .face_count = faces->count};
    gather_corners(&self);
    gather_points(&self, mesher->point_places);
    gather_uvs(&self);
    gather_colors(&self);
    gather_normals(&self);
    gather_materials(&self, mesher, node);
    node->mesh = self.mesh;
    sn_arena_free(self.scratch);
}
