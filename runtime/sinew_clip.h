/* sinew's runtime, first half: skeletons, compressed clips, poses and skinning.
 *
 * It needs only the C library, allocates nothing and keeps no global state. Lengths are metres, with Y up. Every
 * result is the same to the bit with any compiler and processor, given IEEE floats without fused multiply-add.
 * All data and memory that it is given must be aligned to SN_RT_ALIGNMENT, and outlive what is made of it. */
#ifndef SINEW_CLIP_H
#define SINEW_CLIP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SN_RT_ALIGNMENT 32
#define SN_RT_TICKS_PER_SECOND 705600000

typedef int64_t sn_rt_ticks;

/* Three rows of four, so that one is three texels of a vertex texture. Points are columns. */
typedef struct sn_rt_matrix {
    float rows[3][4];
} sn_rt_matrix;

/* Scales, then turns, then moves. */
typedef struct sn_rt_transform {
    float rotation[4]; /* x, y, z, w */
    float position[3], scale[3];
} sn_rt_transform;

typedef struct sn_rt_skeleton sn_rt_skeleton;
typedef struct sn_rt_clip sn_rt_clip;
typedef struct sn_rt_pose sn_rt_pose; /* each joint relative to its parent */

/* These check the data, and return it as it lies; or NULL if it is damaged or of a later version. */
const sn_rt_skeleton *sn_rt_skeleton_open(const void *data, size_t size);
const sn_rt_clip *sn_rt_clip_open(const void *data, size_t size);

/* What `sinew compress` writes. */
typedef struct sn_rt_clip_file {
    const sn_rt_clip *clip;
    const sn_rt_skeleton *skeleton; /* or NULL if it shares one */
    const char *skeleton_file;      /* then the name of the file that holds it, without a folder */
} sn_rt_clip_file;

bool sn_rt_clip_file_open(const void *data, size_t size, sn_rt_clip_file *out);

int sn_rt_joint_count(const sn_rt_skeleton *skeleton);
const char *sn_rt_joint_name(const sn_rt_skeleton *skeleton, int joint);
int sn_rt_joint_parent(const sn_rt_skeleton *skeleton, int joint); /* an earlier joint, or -1 */

/* Whether the joints have the same names and parents. The rest poses may differ. */
bool sn_rt_clip_fits(const sn_rt_clip *clip, const sn_rt_skeleton *skeleton);
sn_rt_ticks sn_rt_clip_duration(const sn_rt_clip *clip);
const char *sn_rt_clip_name(const sn_rt_clip *clip);

/* An event of the take, such as a footstep. They are in time order, and may lie outside the clip. */
typedef struct sn_rt_clip_event {
    const char *name;
    int joint; /* or -1 */
    sn_rt_ticks time, duration;
} sn_rt_clip_event;

int sn_rt_clip_event_count(const sn_rt_clip *clip);
sn_rt_clip_event sn_rt_clip_event_at(const sn_rt_clip *clip, int index);

/* A pose is that many bytes, which need no setting up. One for more joints serves any smaller skeleton too. */
size_t sn_rt_pose_size(int joint_count);

void sn_rt_rest_pose(const sn_rt_skeleton *skeleton, sn_rt_pose *out);

/* One joint of a pose, for IK and the like. */
sn_rt_transform sn_rt_pose_joint(const sn_rt_pose *pose, int joint);
void sn_rt_pose_set_joint(sn_rt_pose *pose, int joint, const sn_rt_transform *transform);

/* The clip must fit the skeleton. The time is held to the clip. It keeps no cursor, so a seek costs nothing. */
void sn_rt_sample(const sn_rt_skeleton *skeleton, const sn_rt_clip *clip, sn_rt_ticks time, sn_rt_pose *out);

/* From `a` at weight 0 to `b` at 1. `out` may be either. */
void sn_rt_blend(const sn_rt_skeleton *skeleton, const sn_rt_pose *a, const sn_rt_pose *b, float weight,
                 sn_rt_pose *out);

/* A matrix for each joint, under `root`, or in model space if that is NULL. */
void sn_rt_model_pose(const sn_rt_skeleton *skeleton, const sn_rt_pose *pose, const sn_rt_matrix *root,
                      sn_rt_matrix *out);

/* Each joint's matrix times its inverse bind matrix: what a vertex shader or CPU skinning wants. */
void sn_rt_palette(const sn_rt_matrix *joints, const sn_rt_matrix *inverse_binds, int count, sn_rt_matrix *out);

typedef struct sn_rt_vertex {
    float position[3], normal[3];
    float weights[4];   /* they sum to 1 */
    uint16_t joints[4]; /* in the palette, even where the weight is 0 */
} sn_rt_vertex;

typedef struct sn_rt_skinned_vertex {
    float position[3], normal[3];
} sn_rt_skinned_vertex;

/* Whether every vertex stays within a palette of that many joints. Ask once, when the mesh is loaded. */
bool sn_rt_vertices_fit(const sn_rt_vertex *vertices, size_t count, int joint_count);

/* The vertices must fit the palette. Normals go through the same matrix as positions, and are not made unit again. */
void sn_rt_skin(const sn_rt_matrix *palette, const sn_rt_vertex *vertices, size_t count, sn_rt_skinned_vertex *out);

#ifdef __cplusplus
}
#endif

#endif
