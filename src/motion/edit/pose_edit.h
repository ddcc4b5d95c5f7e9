/* One take on its way through a tool that edits poses. Only the channels that end up different are keyed. */
#pragma once

#include "character/character.h"
#include "scene/hierarchy.h"
#include "scene/poses.h"
#include "scene/track_edit.h"
#include "scene/values.h"

typedef struct sn_pose_edit {
    sn_arena *arena; /* freed when the edit ends */
    sn_scene *scene;
    sn_take *take;
    const sn_character *character; /* or NULL */
    sn_hierarchy tree;
    sn_frames frames;
    double step; /* seconds between frames */
    /* All three are upright. `after` starts as a copy of `before`, and is the one to change. */
    const sn_trs *rest;
    sn_poses before, after;
    unsigned char *channels; /* as for sn_poses_commit: those to key even if they have not changed */
} sn_pose_edit;

bool sn_pose_edit_begin(sn_pose_edit *edit, sn_scene *scene, sn_take *take, const sn_character *character,
                        sn_error *err);

/* Keys them at once, and brings the scales of `after` up to date. */
void sn_pose_edit_set_values(sn_pose_edit *edit, sn_value_key_list values);

/* Returns the number of nodes that were keyed. */
int sn_pose_edit_commit(sn_pose_edit *edit);
void sn_pose_edit_discard(sn_pose_edit *edit);

/* For each node, SN_MOVES_POSITION and SN_MOVES_ROTATION where `poses` show it away from its rest in its parent. */
unsigned char *sn_pose_edit_moves(const sn_pose_edit *edit, const sn_poses *poses);

/* Marks the nodes that take part in the travel of `body`: itself, and whatever moves and does not hang from it. */
bool *sn_pose_edit_travellers(const sn_pose_edit *edit, const unsigned char *moves, int body);

/* A node as its parent sees it. The position is in the parent's own lengths, so it stays as the parent is scaled. */
typedef struct sn_local {
    sn_vec3 position;
    sn_quat rotation;
} sn_local;

/* `parent` may be SN_NONE, for the world. Attaching leaves the node's scale as it is. */
sn_local sn_pose_local(const sn_trs *pose, int parent, int node);
void sn_pose_attach(sn_trs *pose, int parent, int node, sn_local local);

/* Turns a node about itself and puts it somewhere else, with all that hangs from it. */
void sn_pose_carry(const sn_hierarchy *tree, sn_trs *pose, int node, sn_quat turn, sn_vec3 position);

/* A turn about the origin, and then a shift. */
typedef struct sn_move {
    sn_quat turn;
    sn_vec3 shift;
} sn_move;

static inline sn_vec3 sn_move_point(sn_move move, sn_vec3 point) {
    return sn_v3_add(sn_q_rotate(move.turn, point), move.shift);
}

/* `from` with the travellers moved in the world, and the other nodes where their parents take them. */
void sn_pose_move(const sn_hierarchy *tree, const bool *travellers, sn_move move, const sn_trs *from, sn_trs *to);

/* Slerps, but keeps to one way round while the two rotations pass opposite each other. `way` starts as the identity. */
sn_quat sn_blend_rotation(sn_quat from, sn_quat to, double share, sn_quat *way);
