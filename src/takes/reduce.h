/* Removes keys of translation, rotation and scale, within an error that is measured in the world.
 *
 * Each curve is first thinned alone, to a share of the error that suits the size of what it moves. Then the whole take
 * is played against the original, and wherever a node strays too far, the curve most to blame gets a key back. */
#pragma once

#include "op/op.h"
#include "scene/scene.h"

typedef struct sn_reduce_settings {
    double error;  /* metres */
    double reach;  /* metres from each node, along its axes, to six more points that are held to the error */
    bool by_track; /* a track's curves keep one array of times */
} sn_reduce_settings;

typedef struct sn_reduce_worst {
    double error; /* metres */
    int node;     /* SN_NONE if nothing moved */
    sn_ticks time;
} sn_reduce_worst;

/* The error is checked on every frame and key, and three times between each two. The host is asked whether to go on. */
bool sn_take_reduce(sn_scene *scene, sn_take *take, sn_reduce_settings settings, const sn_host *host, double progress,
                    sn_reduce_worst *out, sn_error *err);
