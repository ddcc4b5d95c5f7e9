/* The one evaluator of a take: layers, curves and the whole transform, in the scene's own units and axes. */
#pragma once

#include "scene/scene.h"

typedef struct sn_sampler sn_sampler;

/* With no take it gives the rest pose at any time. It is stale once the scene or the take is edited. */
sn_sampler *sn_sampler_new(sn_arena *arena, const sn_scene *scene, const sn_take *take);

/* One that works out the matrices of the `wanted` nodes and their ancestors, and leaves the others unset. */
sn_sampler *sn_sampler_of_some(sn_arena *arena, const sn_scene *scene, const sn_take *take, const bool *wanted);

/* Each node's world matrix, without its geometric transform. */
void sn_sampler_world(sn_sampler *sampler, sn_ticks time, sn_affine *world);

/* Each node as a plain child of its parent: pivots, pre- and post-rotation and the inherit mode are folded in.
 * Returns the largest shear that had to be dropped (see sn_affine_shear). The nodes below a sheared one make up for
 * the loss, so every node keeps its position in the world. */
double sn_sampler_local(sn_sampler *sampler, sn_ticks time, sn_trs *local);

/* One property with all layers applied: as many components as the channel has, and 0 for the others.
 * Either form of rotation gives Euler angles. */
sn_vec3 sn_sampler_value(sn_sampler *sampler, sn_ticks time, int node, sn_channel channel, int index);

/* A node's rotation property with all layers applied, before pre- and post-rotation. */
sn_quat sn_sampler_rotation(sn_sampler *sampler, sn_ticks time, int node);

/* The rest pose's world matrices. */
sn_affine *sn_scene_rest_world(sn_arena *arena, const sn_scene *scene);
