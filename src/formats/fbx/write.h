/* From a scene to an FBX file. The writer compares the scene with the one that was read, and patches what differs
 * into a draft of that file. A new file is a patch of a blank one. */
#pragma once

#include "formats/events_json.h"
#include "formats/fbx/file.h"
#include "formats/fbx/property_edit.h"
#include "formats/format.h"

bool sn_fbx_write(const sn_writing *writing, sn_file_list *files, sn_error *err);

/* The rest is for the writer's own files. */

/* Where a node is in the draft. */
typedef struct sn_fbx_place {
    const sn_node *old; /* the node as it was read, or NULL for a new one */
    int geometry, camera;
    const int *morphs;
    const char *lens_property;
} sn_fbx_place;

typedef struct sn_fbx_writer {
    sn_arena *arena;
    sn_notes *notes;
    sn_scene *scene;
    const sn_scene *old;
    const sn_fbx_file *file;
    sn_fbx_draft *draft;
    bool *is_claimed;      /* for each object of the source: whether it stands for something in the scene */
    sn_fbx_place *places;  /* for each node */
    int *models, *stacks;  /* for each node, and for each take */
    sn_int_list rebound;   /* the nodes whose skins were written */
    const sn_affine *rest; /* the world matrix of each node, once a skin is written */
    sn_event_joints event_joints, old_event_joints;
    struct {
        const sn_ticks *times;
        int count;
        const sn_fbx_record *record;
    } last_times; /* baked curves share one KeyTime record */
    struct {
        int node; /* SN_NONE if no take has cuts, and then the rest is not set */
        int attribute, camera_count;
        int *indices; /* for each node: its number among the cameras, or 0 */
    } switcher;
} sn_fbx_writer;

/* Whether an `origin` names an object of that kind that the reader read. */
bool sn_fbx_is_origin(const sn_fbx_writer *writer, int origin, sn_fbx_kind kind);

/* Likewise, but true only once for each object: of the things that share an origin, the others are new copies. */
bool sn_fbx_claim(sn_fbx_writer *writer, int origin, sn_fbx_kind kind);

/* Reshapes the writer's own copy of the scene where FBX cannot hold it as it is. */
void sn_fbx_adapt_scene(sn_fbx_writer *writer);

/* In this order. */
void sn_fbx_write_settings(sn_fbx_writer *writer);
void sn_fbx_write_nodes(sn_fbx_writer *writer);
void sn_fbx_write_meshes(sn_fbx_writer *writer);
void sn_fbx_write_materials(sn_fbx_writer *writer);
void sn_fbx_write_cameras(sn_fbx_writer *writer);
void sn_fbx_write_constraints(sn_fbx_writer *writer);
void sn_fbx_write_poses(sn_fbx_writer *writer);
void sn_fbx_write_characters(sn_fbx_writer *writer);
void sn_fbx_write_takes(sn_fbx_writer *writer);

/* In those below, `old` is what the object holds so far, or NULL if it is new. */

void sn_fbx_write_user_properties(sn_fbx_writer *writer, int index);

/* `old` has the same polygons. */
void sn_fbx_write_surface(sn_arena *arena, sn_fbx_record *geometry, const sn_mesh *mesh, const sn_mesh *old);

/* Whether two skins bind the same objects in the same way. The second is one that was read. */
bool sn_fbx_skin_is_kept(const sn_fbx_writer *writer, const sn_skin *skin, const sn_skin *old);

void sn_fbx_write_skin(sn_fbx_writer *writer, int index, const sn_fbx_meaning *old);
void sn_fbx_write_morphs(sn_fbx_writer *writer, int index, const sn_fbx_meaning *old);
double sn_fbx_morph_weight(const sn_node *node, int morph);

/* The matrix that a cluster holds as Transform: from the mesh's node, as it was bound, to the joint. */
sn_affine sn_fbx_cluster_transform(const sn_node *node, int joint);
void sn_fbx_set_matrix(sn_arena *arena, sn_fbx_record *parent, const char *name, const sn_affine *matrix);

void sn_fbx_write_layer_weight(sn_fbx_writer *writer, int object, const sn_layer *layer);
void sn_fbx_write_tracks(sn_fbx_writer *writer, int object, const sn_layer *layer, const sn_layer *old);

/* Animates one number of any object. */
void sn_fbx_drive_number(sn_fbx_writer *writer, int layer, int object, const char *property, const sn_curve *curve,
                         bool is_percentage);

/* The first finds or adds the switcher's node, before nodes are written; the second makes its model a switcher. */
void sn_fbx_find_switcher(sn_fbx_writer *writer);
void sn_fbx_write_switcher(sn_fbx_writer *writer);
void sn_fbx_write_cuts(sn_fbx_writer *writer, int layer, const sn_take *take, const sn_take *old);

/* The SDK clamps a node to its limits, which the scene does not know. This turns off those that a track passes. */
void sn_fbx_lift_limits(sn_fbx_writer *writer, const sn_track *track);

/* The Takes section, and which take is active. */
void sn_fbx_write_take_list(sn_fbx_writer *writer, const sn_take *const *old_takes);

/* Returns a new object. */
int sn_fbx_write_curve(sn_fbx_writer *writer, const sn_curve *curve, bool is_percentage);

/* Gives new keys to those that have moved. The layer is one of the source's. */
void sn_fbx_write_foreign_curves(sn_fbx_writer *writer, const sn_layer *layer);
