/* Pose instances: a character as it stands at one moment, as one plain mesh in one colour. It has no skeleton, so it
 * moves with no take and no tool mistakes it for a second character. */
#pragma once

#include "op/op.h"
#include "scene/sampler.h"

#define SN_POSE_PROPERTY "PoseInstance" /* marks the node of one */

typedef struct sn_pose_look {
    sn_vec3 color; /* linear */
    double opacity;
} sn_pose_look;

/* An operation's list holds SN_POSE_LOOK_OPTIONS for a field of this type. */
typedef struct sn_pose_look_options {
    sn_text_list colors;
    bool ghost;
    double opacity;
} sn_pose_look_options;

/* clang-format off */
#define SN_POSE_LOOK_OPTIONS(options_type, field) \
    {.name = "color", .type = SN_OPTION_TEXTS, .unit = "COLOR", \
     .offset = offsetof(options_type, field) + offsetof(sn_pose_look_options, colors), \
     .help = "A name such as red, or #ff8800. Poses take the colours in turn; without any, each gets another."}, \
    {.name = "ghost", .type = SN_OPTION_FLAG, \
     .offset = offsetof(options_type, field) + offsetof(sn_pose_look_options, ghost), \
     .help = "Make the poses see-through."}, \
    {.name = "opacity", .type = SN_OPTION_NUMBER, .least = 0.01, .most = 1, \
     .offset = offsetof(options_type, field) + offsetof(sn_pose_look_options, opacity), \
     .help = "How solid the poses are, in place of 1, or 0.4 for a ghost."}
/* clang-format on */

/* The look of the pose with that index. It fails if any of the colours is wrong. */
bool sn_pose_look_of(sn_arena *arena, const sn_pose_look_options *options, int index, sn_pose_look *out, sn_error *err);

/* A scene at one moment. */
typedef struct sn_moment {
    const sn_scene *scene;
    const sn_affine *world; /* each node's matrix */
    sn_sampler *sampler;    /* for blend shapes and visibility */
    sn_ticks time;
} sn_moment;

/* The visible meshes that joints carry, or else the bones as shapes, in the scene's space. With a node as `within`,
 * only what lies or is skinned under it. */
const sn_mesh *sn_freeze(sn_arena *arena, const sn_moment *moment, int within, sn_error *err);

/* Returns the new node. The name must be new too. */
int sn_add_pose_instance(sn_scene *scene, const char *name, const sn_mesh *mesh, sn_pose_look look);

bool sn_is_pose_instance(const sn_node *node);

extern const sn_op sn_freeze_op;
