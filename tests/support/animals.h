/* Skeletons that are no humanoids. Each stands on y = 0 and faces +Z, with all rotations at zero. */
#pragma once

#include "scene/scene.h"

/* Hips, Spine, Chest, Neck, Head, Jaw, Tail1..3; LeftThigh, LeftShin, LeftHock, LeftPaw, LeftToe; LeftScapula,
 * LeftArm, LeftForearm, LeftWrist, LeftFinger. */
sn_scene *make_dog(sn_arena *arena);

/* Body, Head, Abdomen; from the front, LeftCoxa1, LeftFemur1, LeftTibia1, LeftTarsus1, LeftClaw1 and so on. */
sn_scene *make_bug(sn_arena *arena, int pairs);

/* Hips, Spine, Chest, Neck, Head, Tail1..2; LeftWing1..3; LeftThigh, LeftShin, LeftHock, LeftPaw, LeftToe. */
sn_scene *make_bird(sn_arena *arena);

/* Adds a joint at a place in the world, under a parent that is named, or NULL. No joint may be turned yet. */
int add_joint_at(sn_scene *scene, const char *name, const char *parent, sn_vec3 place);

typedef struct placed_joint {
    const char *name, *parent; /* a `*` in either stands for the side's word */
    double x, y, z;
} placed_joint;

/* A joint with a `*` is added on the left, and mirrored on the right. */
void add_joints(sn_scene *scene, const placed_joint *joints, int count, const char *left, const char *right);

enum { STEPPING_FRAMES = 121 };

/* Keys a walk of four seconds at 30 fps, with a stride each second, by moving the paws themselves. Paw i lands at
 * (i + 1) / (count + 1) of each second, and stays for 0.6 s. */
void key_stepping(sn_scene *scene, const char *const *paws, int count, double stride);
