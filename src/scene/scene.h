/* The scene: nodes and takes, in the file's own units and axes.
 *
 * Tools edit the lists here in place. What the lists point to as `const` is never edited, only replaced. So a clone
 * is cheap, and a writer finds what changed by comparing the scene with the one that was loaded: no edit has to
 * announce itself. `origin` is a reader's own number for the record that a thing came from, and 0 for a new thing. */
#pragma once

#include "scene/humanik.h"
#include "scene/mesh.h"
#include "scene/take.h"

typedef enum sn_inherit {
    SN_INHERIT_MATRIX,     /* the plain product of matrices */
    SN_INHERIT_SCALE_LAST, /* the parent's scale acts along the child's own axes */
    SN_INHERIT_NO_SCALE,   /* the parent's own scale is skipped: Maya's segment scale compensation */
} sn_inherit;

/* The whole FBX transform. Angles are degrees; pre- and post-rotation are always in XYZ order. */
typedef struct sn_transform {
    sn_vec3 translation, rotation, scale; /* the part that takes animate */
    sn_vec3 pre_rotation, post_rotation;
    sn_vec3 rotation_offset, rotation_pivot, scale_offset, scale_pivot;
    sn_euler_order order;
    sn_inherit inherit;
} sn_transform;

typedef enum sn_property_type {
    SN_PROPERTY_BOOL,
    SN_PROPERTY_INT,
    SN_PROPERTY_NUMBER,
    SN_PROPERTY_VECTOR,
    SN_PROPERTY_COLOR,
    SN_PROPERTY_TEXT
} sn_property_type;

/* A user's own attribute. */
typedef struct sn_property {
    const char *name;
    sn_property_type type;
    sn_vec3 value;    /* x alone for one number */
    const char *text; /* for SN_PROPERTY_TEXT */
} sn_property;

typedef struct sn_camera {
    int origin;
    sn_quat aim; /* from a view along -Z with +Y up to the node's axes, which each format fixes in its own way */
    double focal_length, film_width, film_height; /* millimetres */
    double near_plane, far_plane;                 /* scene units */
    double ortho_height;                          /* scene units; 0 for a perspective camera */
} sn_camera;

typedef enum sn_node_kind {
    SN_NODE_PLAIN,
    SN_NODE_JOINT,
    SN_NODE_TIP, /* only marks where its parent's bone ends: BVH's End Site */
} sn_node_kind;

/* What a node carries in its file that the scene does not hold, and that therefore cannot follow a change of its axes.
 */
typedef enum sn_unread {
    SN_UNREAD_NOTHING,
    SN_UNREAD_LIGHT, /* needs the node's axes */
    SN_UNREAD_SHAPE, /* such as NURBS: needs its units too */
} sn_unread;

typedef struct sn_node {
    const char *name; /* with its namespace; may be empty or repeated, never NULL */
    int origin;
    int parent; /* or SN_NONE; it may come later in the list */
    sn_node_kind kind;
    sn_transform transform;
    sn_trs geometric; /* moves the node's own mesh, never its children */
    bool hidden;
    sn_unread unread;
    const sn_mesh *mesh;
    const sn_skin *skin;
    const sn_camera *camera;
    const double *morph_weights;            /* one for each morph of the mesh; NULL for all 0 */
    SN_LIST(const sn_material *) materials; /* an entry may be NULL */
    SN_LIST(sn_property) properties;
} sn_node;

/* What the scene's numbers mean. The directions are signed coordinate axes. In canonical space, where the motion
 * tools work, a unit is a metre and they are X, Y and Z. */
typedef struct sn_space {
    double metres_per_unit;
    sn_vec3 right, up, front;
} sn_space;

typedef struct sn_scene {
    sn_arena *arena; /* holds the lists, and all that edits add */
    sn_space space;
    sn_rate rate;
    SN_LIST(sn_node) nodes; /* in the file's order */
    SN_LIST(sn_take) takes;
    SN_LIST(sn_humanik) characters;
    bool drops_constraints; /* those that its file holds, which would overrule the keys */
} sn_scene;

sn_space sn_space_y_up(double metres_per_unit);
sn_space sn_space_z_up(double metres_per_unit); /* front is -Y */

/* From the space's numbers to canonical ones. */
sn_affine sn_space_to_canonical(const sn_space *space);

/* Whether it has a pivot or an offset, so that turning or scaling moves the node. */
bool sn_transform_has_pivots(const sn_transform *transform);
bool sn_transform_has_pre_or_post(const sn_transform *transform);

/* What a property shows where no take animates it. Either form of rotation gives Euler angles. */
sn_vec3 sn_node_value(const sn_node *node, sn_channel channel, int index);

int sn_node_find_property(const sn_node *node, const char *name); /* or SN_NONE */

/* How many components of the track its property uses. */
int sn_track_width(const sn_scene *scene, const sn_track *track);

/* Whether its property is a switch or a whole number, which can only jump. */
bool sn_track_is_discrete(const sn_scene *scene, const sn_track *track);

/* Empty, in canonical space, at 30 fps. */
sn_scene *sn_scene_new(sn_arena *arena);

/* Copies the lists and shares the rest, so the original's arena must outlive the clone. */
sn_scene *sn_scene_clone(sn_arena *arena, const sn_scene *scene);

/* Gives a take that was copied by value lists of its own. */
void sn_take_unshare(sn_arena *arena, sn_take *take);

/* Adds a node with no transform, and returns its index. Names are borrowed. */
int sn_scene_add_node(sn_scene *scene, const char *name, int parent, sn_node_kind kind);

/* Adds a take with one empty layer. */
sn_take *sn_scene_add_take(sn_scene *scene, const char *name, sn_ticks start, sn_ticks stop);

/* Removes the marked nodes with their tracks and cuts, and renumbers what refers to the others. Nothing that stays may
 * be a child of a removed node or be skinned to one. */
void sn_scene_remove_nodes(sn_scene *scene, const bool *removed);

/* A name without its namespaces: `a:b:Hips` gives `Hips`. */
const char *sn_name_without_namespace(const char *name);

/* Finds a node by the name a user typed: exactly, else without namespaces, else in any letter case; a joint wins
 * over a mesh of the same name. `#12` is the node at that index, for skeletons without usable names. The error
 * suggests the nearest name, or lists those that fit equally well. Returns SN_NONE on failure. */
int sn_scene_find_node(sn_arena *arena, const sn_scene *scene, const char *name, sn_error *err);

/* For each node, a name that sn_scene_find_node takes back to it: its own, or else `#12`. */
const char **sn_scene_node_labels(sn_arena *arena, const sn_scene *scene);

/* As sn_scene_find_node, for a take. */
int sn_scene_find_take(sn_arena *arena, const sn_scene *scene, const char *name, sn_error *err);
