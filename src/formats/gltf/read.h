/* Makes a scene of an asset. Until reading ends, the scene's nodes have the indices of their records. */
#pragma once

#include "base/map.h"
#include "formats/events_json.h"
#include "formats/gltf/asset.h"

typedef struct sn_gltf_reader {
    sn_arena *arena;
    sn_arena *scratch;
    const char *file_name;
    sn_notes *notes;
    sn_gltf_asset *asset;
    sn_scene *scene;
    sn_event_joints event_joints;
    sn_int_list *camera_nodes; /* for each camera record */
    sn_map property_places;    /* by sn_gltf_property_key */
} sn_gltf_reader;

bool sn_gltf_read(const sn_reading *reading, sn_scene **scene, const void **tree, sn_error *err);

const char *sn_gltf_property_key(sn_arena *arena, int node, const char *name);

/* Each reads one record, and needs those above it to be read. */
bool sn_gltf_read_material(sn_gltf_reader *reader, int index, sn_error *err);
bool sn_gltf_read_camera(sn_gltf_reader *reader, int index, sn_error *err);
bool sn_gltf_read_mesh(sn_gltf_reader *reader, int index, sn_error *err);
bool sn_gltf_read_node(sn_gltf_reader *reader, int index, sn_error *err);

/* These need the whole tree of nodes. */
bool sn_gltf_read_skins(sn_gltf_reader *reader, sn_error *err);
bool sn_gltf_read_takes(sn_gltf_reader *reader, sn_error *err);
