/* Gives nodes their meshes. A glTF mesh holds its materials, so nodes that share geometry but not materials get a
 * record each, over the same accessors. */
#include "formats/gltf/write.h"

#include "formats/gltf/geometry.h"
#include "formats/gltf/repair.h"

#include <string.h>

typedef struct mesh_cache {
    sn_map mesh_numbers; /* by pointer */
    sn_map geometry_places;
    sn_gltf_geometry *geometries; /* at most one for each node */
    int geometry_count;
    sn_map dressed_records; /* by the geometry's record and the materials */
} mesh_cache;

static sn_gltf_geometry geometry_of(sn_gltf_writer *writer, mesh_cache *cache, const sn_node *node) {
    int original = sn_gltf_record_of(writer->asset, SN_GLTF_MESHES, node->mesh->origin);
    if (original != SN_NONE && writer->asset->meshes[original].mesh == node->mesh) {
        sn_gltf_repair_weights(&writer->draft, original, writer->notes);
        return (sn_gltf_geometry){original, writer->asset->meshes[original].primitive_slots};
    }

    if (sn_map_get_pointer(&cache->mesh_numbers, node->mesh) == SN_NONE)
        sn_map_put_pointer(writer->arena, &cache->mesh_numbers, node->mesh, cache->geometry_count);
    int own_joint = node->skin ? node->skin->joint_count : SN_NONE;
    int64_t key = (int64_t)sn_map_get_pointer(&cache->mesh_numbers, node->mesh) << 32 | (uint32_t)own_joint;
    int place = sn_map_get(&cache->geometry_places, key);
    if (place != SN_NONE) return cache->geometries[place];
    sn_gltf_geometry geometry = sn_gltf_write_geometry(writer, node->mesh, own_joint);
    sn_map_put(writer->arena, &cache->geometry_places, key, cache->geometry_count);
    cache->geometries[cache->geometry_count++] = geometry;
    return geometry;
}

/* glTF bars a material with textures from a primitive that has no place to look them up. */
static const sn_material *fitting_material(sn_gltf_writer *writer, const sn_node *node, int slot) {
    const sn_material *material = slot < node->materials.count ? node->materials.items[slot] : NULL;
    if (!material || node->mesh->uv_set_count > 0 || node->mesh->sealed_by) return material;
    bool has_picture = false;
    for (int i = 0; i < SN_TEXTURE_SLOT_COUNT; i++)
        has_picture |= material->textures[i] && material->textures[i]->image.size > 0;
    if (!has_picture) return material;
    sn_material *plain = SN_COPY(writer->arena, sn_material, material, 1);
    memset(plain->textures, 0, sizeof plain->textures);
    sn_notes_add(writer->notes, SN_NOTE_DROPPED, "the textures on meshes without UVs");
    return plain;
}

static int dressed_record(sn_gltf_writer *writer, mesh_cache *cache, const sn_node *node, sn_gltf_geometry geometry) {
    const json_t *before =
        json_object_get(sn_gltf_record(&writer->draft, SN_GLTF_MESHES, geometry.record), "primitives");
    int count = (int)json_array_size(before), *materials = SN_ARRAY_UNSET(writer->arena, int, count);
    sn_buffer key = {.arena = writer->arena};
    sn_buffer_format(&key, "%d", geometry.record);
    bool same = true;
    for (int i = 0; i < count; i++) {
        int slot = geometry.primitive_slots[i], worn = sn_gltf_int(json_array_get(before, i), "material", SN_NONE);
        materials[i] = slot < 0 ? worn : sn_gltf_write_material(writer, fitting_material(writer, node, slot));
        same &= materials[i] == worn;
        sn_buffer_format(&key, " %d", materials[i]);
    }
    int index = same ? geometry.record : sn_map_get_text(&cache->dressed_records, sn_buffer_text(&key));
    if (index != SN_NONE) return index;

    index = sn_gltf_add_copy(&writer->draft, SN_GLTF_MESHES, geometry.record);
    sn_map_put_text(writer->arena, &cache->dressed_records, sn_buffer_text(&key), index);
    json_t *primitives = json_object_get(sn_gltf_edit(&writer->draft, SN_GLTF_MESHES, index), "primitives");
    for (int i = 0; i < count; i++)
        sn_gltf_set_int(json_array_get(primitives, i), "material", materials[i]);
    return index;
}

static void set_morph_weights(sn_gltf_writer *writer, json_t *record, const sn_node *node, int mesh) {
    int count = mesh == SN_NONE ? 0 : node->mesh->morph_count;
    sn_gltf_set(record, "weights", NULL);
    if (count == 0) return;
    const double *zeros = SN_ARRAY(writer->arena, double, count);
    bool mesh_has_weights = json_object_get(sn_gltf_record(&writer->draft, SN_GLTF_MESHES, mesh), "weights") != NULL;
    double *weights = SN_ARRAY(writer->arena, double, count);
    for (int i = 0; node->morph_weights && i < count; i++)
        weights[i] = sn_clamp(node->morph_weights[i], -FLT_MAX, FLT_MAX);
    sn_gltf_set_numbers(record, "weights", weights, mesh_has_weights ? NULL : zeros, count);
}

bool *sn_gltf_write_meshes(sn_gltf_writer *writer) {
    mesh_cache cache = {.geometries = SN_ARRAY_UNSET(writer->arena, sn_gltf_geometry, writer->scene->nodes.count)};
    bool *needs_own_joint = SN_ARRAY(writer->arena, bool, writer->scene->nodes.count);
    for (int i = 0; i < writer->scene->nodes.count; i++) {
        const sn_node *node = &writer->scene->nodes.items[i], *before = sn_gltf_node_before(writer, i);
        sn_gltf_geometry geometry = node->mesh ? geometry_of(writer, &cache, node) : (sn_gltf_geometry){SN_NONE};
        int mesh = geometry.record == SN_NONE ? SN_NONE : dressed_record(writer, &cache, node, geometry);
        json_t *record = sn_gltf_node_record(writer, i);
        if (!before || node->mesh != before->mesh || node->morph_weights != before->morph_weights)
            set_morph_weights(writer, record, node, mesh);
        sn_gltf_set_int(record, "mesh", mesh);
        needs_own_joint[i] = geometry.uses_own_joint;
    }
    return needs_own_joint;
}
