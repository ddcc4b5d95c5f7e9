#include "formats/gltf/weld.h"

#include "base/map.h"
#include "base/sort.h"

#include <string.h>
#include <xxhash.h>

static sn_gltf_layout layout_of(const sn_mesh *mesh) {
    sn_gltf_layout layout = {SN_NONE, SN_NONE};
    if (mesh->normals) {
        layout.normal = layout.width;
        layout.width += 3;
    }
    if (mesh->colors) {
        layout.color = layout.width;
        layout.width += 4;
    }
    layout.uv_sets = layout.width;
    layout.width += 2 * mesh->uv_set_count;
    return layout;
}

/* A normal of no length gives way to the triangle's, and that to any direction. */
static sn_vec3 unit_normal(const sn_mesh *mesh, const sn_triangle *triangle, int corner) {
    sn_vec3 normal = sn_v3_load(mesh->normals + 3 * corner);
    if (sn_v3_is_zero(normal)) {
        sn_vec3 at[3];
        for (int i = 0; i < 3; i++)
            at[i] = sn_v3_load(mesh->points + 3 * mesh->corner_points[triangle->corners[i]]);
        normal = sn_v3_cross(sn_v3_sub(at[1], at[0]), sn_v3_sub(at[2], at[0]));
    }
    return sn_v3_length(normal) > 0 ? sn_v3_unit(normal) : sn_v3(0, 1, 0);
}

static void fill_row(const sn_mesh *mesh, sn_gltf_layout layout, const sn_triangle *triangle, int corner, float *row) {
    if (mesh->normals) sn_v3_store(row + layout.normal, unit_normal(mesh, triangle, corner));
    for (int i = 0; mesh->colors && i < 4; i++)
        row[layout.color + i] = (float)sn_clamp(mesh->colors[4 * corner + i], 0, 1);
    for (int set = 0; set < mesh->uv_set_count; set++) {
        row[layout.uv_sets + 2 * set] = mesh->uv_sets[set].uvs[2 * corner];
        row[layout.uv_sets + 2 * set + 1] = 1 - mesh->uv_sets[set].uvs[2 * corner + 1];
    }
}

static bool is_vertex(const sn_gltf_surface *surface, int vertex, int point, sn_bytes row) {
    if (vertex == SN_NONE || surface->points.items[vertex] != point) return false;
    return row.size == 0 || memcmp(surface->rows.data + vertex * row.size, row.data, row.size) == 0;
}

/* Two vertices with one hash are told apart, and at worst leave a later corner unwelded. */
static void add_corner(sn_arena *arena, sn_gltf_surface *surface, sn_map *vertices, int point, sn_bytes row) {
    int64_t hash = (int64_t)(XXH3_64bits_withSeed(row.data, row.size, (uint64_t)point) >> 1);
    int vertex = sn_map_get(vertices, hash);
    if (!is_vertex(surface, vertex, point, row)) {
        vertex = surface->points.count;
        sn_map_put(arena, vertices, hash, vertex);
        SN_PUSH(arena, surface->points, point);
        sn_buffer_add(&surface->rows, row.data, row.size);
    }
    SN_PUSH(arena, surface->indices, vertex);
}

static int by_slot(const void *a, const void *b) {
    return ((const sn_gltf_surface *)a)->slot - ((const sn_gltf_surface *)b)->slot;
}

sn_gltf_surfaces sn_gltf_weld(sn_arena *arena, const sn_mesh *mesh) {
    sn_gltf_surfaces surfaces = {layout_of(mesh)};
    sn_map surface_of_slot = {0};
    SN_LIST(sn_map) vertices = {0};
    SN_RESERVE(arena, surfaces.list, 1);
    SN_RESERVE(arena, vertices, 1);
    float *row = SN_ARRAY(arena, float, surfaces.layout.width);
    sn_bytes row_bytes = {(const uint8_t *)row, surfaces.layout.width * sizeof *row};
    sn_triangle *triangles = NULL;
    int count = sn_mesh_triangulate(arena, mesh, &triangles);
    for (const sn_triangle *triangle = triangles; count > 0; triangle++, count--) {
        int slot = mesh->face_slots ? mesh->face_slots[triangle->face] : 0;
        int index = sn_map_get(&surface_of_slot, slot);
        if (index == SN_NONE) {
            index = surfaces.list.count;
            sn_map_put(arena, &surface_of_slot, slot, index);
            SN_PUSH(arena, surfaces.list, (sn_gltf_surface){slot, .rows.arena = arena});
            SN_PUSH(arena, vertices, (sn_map){0});
        }
        for (int i = 0; i < 3; i++) {
            int corner = triangle->corners[i];
            fill_row(mesh, surfaces.layout, triangle, corner, row);
            add_corner(arena, &surfaces.list.items[index], &vertices.items[index], mesh->corner_points[corner],
                       row_bytes);
        }
    }
    sn_sort(surfaces.list.items, surfaces.list.count, sizeof(sn_gltf_surface), by_slot);
    return surfaces;
}
