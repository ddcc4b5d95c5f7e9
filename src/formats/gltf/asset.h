/* A glTF file's own tree: its JSON and its data, with every index and offset checked. Jobs share it unchanged. */
#pragma once

#include "formats/format.h"
#include "formats/gltf/accessor.h"
#include "formats/gltf/glb.h"
#include "formats/gltf/path.h"

typedef struct sn_gltf_records {
    int count;
    json_t **items;
    bool *linked; /* whether another record refers to each */
} sn_gltf_records;

/* What the scene holds of a mesh record. */
typedef struct sn_gltf_mesh {
    const sn_mesh *mesh;
    int *primitive_slots; /* SN_NONE for points and lines */
    sn_int_list slot_materials;
    sn_int_list unnormalized_primitives;
    int joints_needed; /* one more than the highest joint with a weight */
} sn_gltf_mesh;

/* A zeroed asset is an empty file. */
typedef struct sn_gltf_asset {
    const json_t *root;
    bool is_glb;
    sn_glb glb;
    sn_gltf_records parts[SN_GLTF_PART_COUNT];
    sn_int_list foreign_numbers; /* see sn_gltf_foreign_numbers */
    sn_file_list neighbours;     /* the outside buffers and pictures, by relative path */
    sn_gltf_view *views;
    sn_gltf_accessor *accessors;
    sn_texture *images; /* without bytes if the picture is missing */

    /* What reading made of each record. By these a writer knows what is still as it was. */
    const sn_scene *merged; /* the scene before it got back the layers in extras */
    sn_gltf_mesh *meshes;
    sn_material *materials;
    sn_camera *cameras;
    sn_skin *skins;       /* their joints are indices of node records */
    sn_ticks *time_zeros; /* for each animation, the time on its take's clock that the file calls 0 */
    /* For each channel of each animation, what it was read as. An angle of view is that of its camera's first node. */
    sn_gltf_target **targets;
    bool has_unread_extras, has_unread_channels, has_points_or_lines;
} sn_gltf_asset;

/* Fills all but what reading makes of the records. */
bool sn_gltf_asset_open(const sn_reading *reading, sn_gltf_asset *asset, sn_error *err);

/* Loads the buffers and pictures of an asset whose links are checked, and lays out its views and accessors. */
bool sn_gltf_asset_load_data(const sn_reading *reading, sn_gltf_asset *asset, sn_error *err);

/* Whether a primitive of the mesh has its points in Draco's form alone. */
bool sn_gltf_mesh_needs_draco(const sn_gltf_asset *asset, int mesh);

/* The accessor that a field names. It must have finite elements of `width` numbers. */
const sn_gltf_accessor *sn_gltf_accessor_in(const sn_gltf_asset *asset, const json_t *object, const char *key,
                                            int width, sn_error *err);

/* A record's `origin` in the scene. */
static inline int sn_gltf_origin(int index) {
    return index + 1;
}

/* The record of `part` that an `origin` names, or SN_NONE. */
static inline int sn_gltf_record_of(const sn_gltf_asset *asset, sn_gltf_part part, int origin) {
    return origin >= 1 && origin <= asset->parts[part].count ? origin - 1 : SN_NONE;
}
