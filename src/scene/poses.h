/* The pose buffer that motion tools work on: world space, metres, Y up. They sample it, change it and commit it. */
#pragma once

#include "scene/scene.h"

/* A node's rotation is that of its world matrix, times -1 if that is a reflection; its scales are then negative.
 * In a left-handed scene the reflection to canonical space is counted like any other. */
typedef struct sn_poses {
    sn_frames frames;
    int node_count;
    sn_trs *world; /* frame after frame */
} sn_poses;

static inline sn_trs *sn_poses_frame(const sn_poses *poses, int frame) {
    return poses->world + (size_t)frame * (size_t)poses->node_count;
}

/* With no take, every frame is the rest pose. `wanted` marks the nodes to work out, to which their ancestors are
 * added; the others are left unset. NULL means all. */
sn_poses sn_poses_sample(sn_arena *arena, const sn_scene *scene, const sn_take *take, sn_frames frames,
                         const bool *wanted);

enum { SN_COMMIT_ROTATION = 1, SN_COMMIT_TRANSLATION = 2, SN_COMMIT_SCALE = 4, SN_COMMIT_ALL = 7 };

/* The first layer, after putting a new one in front if there is none or it is muted. */
sn_layer *sn_take_heard_base(sn_arena *arena, sn_take *take);

/* Keys the channels that `channels` marks for each node, so that the take shows these poses. The buffer must hold
 * those nodes and their parents, and its times must outlive the scene. The tracks go to the first layer and leave
 * the others. This is the one place that takes out pivots and pre- and post-rotation. Rotations stay quaternions
 * until a writer needs angles, so the steps of a recipe make no trip through Euler keys.
 * A muted first layer stays as it is, behind a new one. Each node is keyed against its parent as the take then shows
 * it, so it reaches its pose even if the parent is not marked. */
void sn_poses_commit(sn_scene *scene, sn_take *take, const sn_poses *poses, const unsigned char *channels);

/* One pose of every node, with no take applied. */
sn_trs *sn_rest_pose(sn_arena *arena, const sn_scene *scene);

/* As sn_poses_commit, but it sets the nodes' own values. */
void sn_rest_pose_commit(sn_scene *scene, const sn_trs *pose, const unsigned char *channels);
