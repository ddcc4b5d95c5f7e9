/* A puppet is a rig bound to a scene.
 *
 * Its joints are the scene's nodes of the same names. Its controls are nodes under a group, each below a frame node.
 * Only the controls' own channels and properties are ever read: frames and joints are keyed so that the file shows the
 * result. A control's axes are those of the rig turned into the scene's, so converting the scene changes no pose. */
#pragma once

#include "base/map.h"
#include "rig/puppet/request.h"
#include "rig/state.h"
#include "scene/scene.h"

#define SN_RIG_PROPERTY "control_rig"   /* on the group: its sn_rig_request */
#define SN_ATTACHED_PROPERTY "attached" /* on a socket that has an anchor: 1 while it follows that */

/* What stands for one of the rig's nodes. Indices are the scene's, or SN_NONE. */
typedef struct sn_puppet_part {
    int node;
    /* For a joint or an anchor. Its matrix in the rig is to_rig * its world matrix in the scene * fit. */
    sn_affine fit;
    bool is_new; /* the scene lacked it */
    /* For a control or socket. */
    int frame;
    int holder;   /* the rig's control under which its frame hangs */
    int anchor;   /* a node under a character's joint, for a socket to follow */
    int marker;   /* under the anchor, whose axes it shows */
    int attached; /* among the node's properties */
} sn_puppet_part;

typedef struct sn_puppet {
    sn_scene *scene;
    const sn_rig *rig;
    sn_rig_request request;
    const char *prefix; /* its namespace with the colon, or "" */
    sn_affine to_rig, to_scene;
    int group;             /* SN_NONE while it has no controls in the scene */
    sn_puppet_part *parts; /* for each of the rig's nodes */
    int *properties;       /* for each attribute, among its control's properties */
} sn_puppet;

/* Finds the rig's joints, and adds those that the scene lacks, with their meshes. With no `prefix` it takes the
 * namespace that has most of them. A rig that `keeps_apart` never takes a node from outside its namespace. */
bool sn_puppet_bind(sn_scene *scene, const sn_rig *rig, const sn_rig_request *request, const char *prefix,
                    bool keeps_apart, sn_notes *notes, sn_puppet *out, sn_error *err);

/* Adds a skinned node for each of the rig's meshes whose joints are all new, or else for each of the request's. */
bool sn_puppet_add_meshes(const sn_puppet *puppet, sn_notes *notes, sn_error *err);

/* Works out each joint's `fit`, given that the scene's rest pose is much like that of `state`. Binding does so with the
 * rig's own rest pose. */
void sn_puppet_fit(sn_puppet *puppet, const sn_rig_state *state, sn_notes *notes);

/* Finds the controls under `group`, and adds those that it lacks. With SN_NONE it finds or makes the group. */
bool sn_puppet_bind_controls(sn_puppet *puppet, int group, sn_error *err);

/* Gives a socket an anchor under `joint`, which lies at the socket's rest when the joint has `pose`, as in a pose
 * buffer. The socket starts out attached. */
void sn_puppet_add_anchor(sn_puppet *puppet, int socket, int joint, const sn_trs *pose);

/* Marks the group, the frames, the controls and the anchors. */
void sn_puppet_mark_controls(const sn_puppet *puppet, bool *marks);

/* Each node's name as a rig states it: the second of one name is `name#2`. Joints count first. */
const char **sn_binding_names(sn_arena *arena, const sn_scene *scene);

/* "a:b:" for a:b:Hips, and "" for Hips. */
const char *sn_name_prefix(sn_arena *arena, const char *name);

/* NULL if the node has none of that name. */
const sn_property *sn_node_property(const sn_node *node, const char *name);

/* The matrix in the rig of a joint or an anchor that has this one in the scene. */
sn_affine sn_puppet_to_rig(const sn_puppet *puppet, int node, const sn_affine *world);

/* A control's channels, between the scene's units and axes and the rig's. */
sn_vec3 sn_angles_converted(const sn_affine *change, sn_vec3 angles);
sn_trs sn_channels_converted(const sn_affine *change, const sn_trs *channels);
