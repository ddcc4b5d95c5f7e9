/* Patches a draft of the source wherever the scene differs from what was read. A new file has an empty source. */
#pragma once

#include "base/map.h"
#include "formats/events_json.h"
#include "formats/gltf/draft_data.h"

typedef struct sn_gltf_writer {
    sn_arena *arena;
    sn_notes *notes;
    const sn_scene *scene;  /* flattened, in metres with Y up */
    const sn_scene *before; /* as it was read */
    const sn_gltf_asset *asset;
    sn_gltf_draft draft;
    int *node_records;            /* for each node of the scene */
    const sn_node **nodes_before; /* for each node record of the source; NULL for a placeholder */
    sn_int_list parent_records;   /* for each node record of the draft */
    int *camera_of_node;          /* for each node of the scene: its camera record, or SN_NONE */
    sn_map extra_numbers;         /* tells the names of animated custom properties apart */
    sn_map material_records, texture_records, camera_records; /* by pointer */
    sn_event_joints event_joints;
} sn_gltf_writer;

bool sn_gltf_write(const sn_writing *writing, sn_file_list *files, sn_error *err);

/* The steps, in their order. */
void sn_gltf_write_nodes(sn_gltf_writer *writer);
/* Marks the nodes whose meshes give their unweighted points to one more joint than their skins have. */
bool *sn_gltf_write_meshes(sn_gltf_writer *writer);
bool sn_gltf_write_skins(sn_gltf_writer *writer, const bool *needs_own_joint, sn_error *err);
bool sn_gltf_write_takes(sn_gltf_writer *writer, sn_error *err);
void sn_gltf_write_tree(sn_gltf_writer *writer);

/* The record of one of the scene's nodes. */
static inline json_t *sn_gltf_node_record(sn_gltf_writer *writer, int node) {
    return sn_gltf_edit(&writer->draft, SN_GLTF_NODES, writer->node_records[node]);
}

/* One of the scene's nodes as it was read, or NULL if it is new. */
static inline const sn_node *sn_gltf_node_before(const sn_gltf_writer *writer, int node) {
    int record = writer->node_records[node];
    return record < writer->asset->parts[SN_GLTF_NODES].count ? writer->nodes_before[record] : NULL;
}

/* Adds a node record that glTF needs and the scene lacks. `parent` is a record, or SN_NONE. */
int sn_gltf_add_helper_node(sn_gltf_writer *writer, const char *name, int parent, const sn_trs *trs);

/* Gives a node that has a matrix its translation, rotation and scale instead, as one that is animated must have. */
void sn_gltf_unfold_matrix(sn_gltf_writer *writer, int node);

/* Makes sure that the node's record states whether it is visible. */
void sn_gltf_write_visibility(sn_gltf_writer *writer, int node);

/* These return a record, and write it only the first time. A NULL material gives SN_NONE. */
int sn_gltf_write_material(sn_gltf_writer *writer, const sn_material *material);
int sn_gltf_write_camera(sn_gltf_writer *writer, const sn_camera *camera);
