/* Scenes in memory: run jobs on them, and read and write their nodes, takes, poses and curves.
 *
 * A scene belongs to one thread at a time, and to no session: any may be given, and receives the error. A call that
 * fails changes nothing. Text and arrays that a call returns last until the next call with that scene. A scene keeps
 * the memory of all its edits until it is freed.
 *
 * Nodes, takes and layers are numbered from 0. Times are seconds on the take's own clock, which need not start at 0. */
#ifndef SINEW_SCENE_H
#define SINEW_SCENE_H

#include "sinew.h"

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct sinew_scene sinew_scene;

enum { SINEW_REST = -1 }; /* in place of a take: the rest pose */

/* An empty one, in metres with Y up. */
sinew_status sinew_scene_new(sinew_session *session, double fps, sinew_scene **scene);

/* Runs a job as sinew_run does, and keeps the scene as its steps leave it. */
sinew_status sinew_scene_open(sinew_session *session, const char *job, sinew_progress progress, void *context,
                              sinew_scene **scene);

void sinew_scene_free(sinew_scene *scene); /* takes NULL too */

/* Runs a job that has no "input". With an "output" it saves the result there, and the scene stays as it was. Without
 * one it edits the scene. */
sinew_status sinew_scene_run(sinew_session *session, sinew_scene *scene, const char *job, sinew_progress progress,
                             void *context);

/* Describes the scene for {}, or one part of it for {"node": N}, {"take": N} or {"take": N, "layer": N}. A node or a
 * take may also be given by its name. docs/library.md lists the keys; with "key": name, the answer has that alone. */
sinew_status sinew_scene_get(sinew_session *session, sinew_scene *scene, const char *query, const char **answer);

/* Changes what is given beside "node" or "take", as in {"node": 3, "name": "Hips"}. With null there, it adds one at
 * the end. */
sinew_status sinew_scene_set(sinew_session *session, sinew_scene *scene, const char *change);

/* Every node in the world, in metres with Y up: frame after frame, and within each, node after node. */
typedef struct sinew_poses {
    size_t size; /* sizeof(sinew_poses) */
    int frame_count, node_count;
    const double *times;     /* rising */
    const double *positions; /* x, y, z */
    const double *rotations; /* x, y, z, w */
    const double *scales;    /* x, y, z */
} sinew_poses;

/* At those times; or, if `times` is NULL, at every frame of the take. */
sinew_status sinew_poses_read(sinew_session *session, sinew_scene *scene, int take, const double *times, int count,
                              sinew_poses *poses);

/* Keys a layer so that the take shows these poses. Channels that show them already keep their keys, and so does the
 * rest of the take. If `nodes` is not NULL, only those are keyed, and the others follow them. */
sinew_status sinew_poses_write(sinew_session *session, sinew_scene *scene, int take, int layer,
                               const sinew_poses *poses, const int *nodes, int node_count);

typedef enum sinew_interpolation {
    SINEW_LINEAR = 0,
    SINEW_HOLD = 1,      /* this key's value until the next key */
    SINEW_HOLD_NEXT = 2, /* the next key's value from just after this key */
    SINEW_CUBIC = 3
} sinew_interpolation;

/* The keys of one number on one layer, in the file's own units and axes. Angles are degrees. */
typedef struct sinew_curve {
    size_t size; /* sizeof(sinew_curve) */
    int key_count;
    const double *times; /* never falling */
    const double *values;
    /* These tell the way from each key to the next. To write, each may be NULL: linear, flat, and a third. */
    const int *interpolations;
    const double *slopes;  /* per second, where it starts and where it ends */
    const double *weights; /* likewise, the share of its time that each Bezier handle takes */
} sinew_curve;

/* A channel is one of a node's "channels": "translate.x", "rotate.y", "visibility", "lens", a property or a blend
 * shape. One that has no keys gives a count of 0, and writing such a curve takes its keys away. */
sinew_status sinew_curve_read(sinew_session *session, sinew_scene *scene, int take, int layer, int node,
                              const char *channel, sinew_curve *curve);
sinew_status sinew_curve_write(sinew_session *session, sinew_scene *scene, int take, int layer, int node,
                               const char *channel, const sinew_curve *curve);

/* What a channel shows at those times, with all layers applied. */
sinew_status sinew_curve_sample(sinew_session *session, sinew_scene *scene, int take, int node, const char *channel,
                                const double *times, int count, double *values);

/* In the world, in metres with Y up, with its skin and blend shapes applied. */
typedef struct sinew_mesh {
    size_t size; /* sizeof(sinew_mesh) */
    int point_count, triangle_count;
    const float *points;  /* x, y, z */
    const int *triangles; /* three points each */
} sinew_mesh;

sinew_status sinew_mesh_read(sinew_session *session, sinew_scene *scene, int take, double time, int node,
                             sinew_mesh *mesh);

#ifdef __cplusplus
}
#endif

#endif
