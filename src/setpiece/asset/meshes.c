#include "setpiece/asset/meshes.h"

#include "scene/normals.h"

#include <string.h>

typedef struct sn_uv_list {
    const char *name;
    SN_LIST(float) uvs;
} uv_list;

#define ADD_FLOATS(builder, list, from, width)                                                                         \
    (SN_RESERVE((builder)->arena, list, (list).count + (width)),                                                       \
     memcpy((list).items + (list).count, from, (width) * sizeof(float)), (list).count += (width))

static int slot_for(sn_mesh_builder *b, const sn_node *node, int slot) {
    const sn_material *material = slot >= 0 && slot < node->materials.count ? node->materials.items[slot] : NULL;
    const void *key = material ? (const void *)material : b;
    if (sn_map_get_pointer(&b->slots, key) == SN_NONE) {
        sn_map_put_pointer(b->arena, &b->slots, key, b->materials.count);
        SN_PUSH(b->arena, b->materials, material);
    }
    return sn_map_get_pointer(&b->slots, key);
}

static void add_corner(sn_mesh_builder *b, const sn_mesh *mesh, const float *normals, int corner) {
    static const float white[4] = {1, 1, 1, 1}, origin[2] = {0, 0};
    ADD_FLOATS(b, b->normals, normals + 3 * corner, 3);
    ADD_FLOATS(b, b->colors, mesh->colors ? mesh->colors + 4 * corner : white, 4);
    for (int set = 0; set < b->uv_sets.count; set++)
        ADD_FLOATS(b, b->uv_sets.items[set].uvs,
                   set < mesh->uv_set_count ? mesh->uv_sets[set].uvs + 2 * corner : origin, 2);
}

void sn_builder_add(sn_mesh_builder *b, const sn_node *node, const sn_mesh *mesh, const bool *kept) {
    sn_arena *scratch = sn_arena_child(b->arena);
    while (b->uv_sets.count < mesh->uv_set_count) {
        int count = 2 * b->corner_points.count;
        uv_list list = {mesh->uv_sets[b->uv_sets.count].name, {SN_ARRAY(b->arena, float, count), count, count}};
        SN_PUSH(b->arena, b->uv_sets, list);
    }
    const float *normals = mesh->normals;
    if (!normals) {
        float *smooth = SN_ARRAY_UNSET(scratch, float, 3 * mesh->corner_count);
        sn_smooth_normals(scratch, mesh, mesh->points, smooth);
        normals = smooth;
    }
    b->has_colors |= mesh->colors != NULL;
    int *places = SN_ARRAY(scratch, int, mesh->point_count); /* each plus 1 */
    for (int face = 0; face < mesh->face_count; face++) {
        if (kept && !kept[face]) continue;
        int slot = slot_for(b, node, mesh->face_slots ? mesh->face_slots[face] : 0);
        SN_PUSH(b->arena, b->face_starts, b->corner_points.count);
        SN_PUSH(b->arena, b->face_slots, slot);
        for (int corner = mesh->face_starts[face]; corner < mesh->face_starts[face + 1]; corner++) {
            int point = mesh->corner_points[corner];
            if (!places[point]) {
                ADD_FLOATS(b, b->points, mesh->points + 3 * point, 3);
                places[point] = b->points.count / 3;
            }
            SN_PUSH(b->arena, b->corner_points, places[point] - 1);
            add_corner(b, mesh, normals, corner);
        }
    }
    sn_arena_free(scratch);
}

sn_mesh *sn_builder_finish(sn_mesh_builder *b, const char *name, sn_node *node) {
    SN_PUSH(b->arena, b->face_starts, b->corner_points.count);
    sn_uv_set *sets = SN_ARRAY(b->arena, sn_uv_set, b->uv_sets.count);
    for (int i = 0; i < b->uv_sets.count; i++)
        sets[i] = (sn_uv_set){b->uv_sets.items[i].name, b->uv_sets.items[i].uvs.items};
    sn_mesh mesh = {name,
                    .point_count = b->points.count / 3,
                    .corner_count = b->corner_points.count,
                    .face_count = b->face_slots.count,
                    .points = b->points.items,
                    .corner_points = b->corner_points.items,
                    .face_starts = b->face_starts.items,
                    .face_slots = b->face_slots.items,
                    .normals = b->normals.items,
                    .colors = b->has_colors ? b->colors.items : NULL,
                    .uv_set_count = b->uv_sets.count,
                    .uv_sets = sets};
    sn_mesh *made = SN_COPY(b->arena, sn_mesh, &mesh, 1);
    node->mesh = made;
    node->morph_weights = NULL;
    node->materials.count = node->materials.capacity = 0;
    for (int i = 0; i < b->materials.count; i++)
        if (b->materials.items[i] || b->materials.count > 1) SN_PUSH(b->arena, node->materials, b->materials.items[i]);
    return made;
}

void sn_drop_curves_of_lost_morphs(sn_scene *scene) {
    for (sn_take *take = scene->takes.items; take && take < scene->takes.items + scene->takes.count; take++)
        for (sn_layer *layer = take->layers.items; layer && layer < take->layers.items + take->layers.count; layer++) {
            int kept = 0;
            for (int i = 0; i < layer->tracks.count; i++) {
                sn_track track = layer->tracks.items[i];
                const sn_mesh *mesh = scene->nodes.items[track.node].mesh;
                if (track.channel != SN_CHANNEL_MORPH || (mesh && track.index < mesh->morph_count))
                    layer->tracks.items[kept++] = track;
            }
            layer->tracks.count = kept;
        }
}
