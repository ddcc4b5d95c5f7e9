/* What a rigged asset holds, in numbers. */
#pragma once

#include "setpiece/collision/bodies.h"

#define SN_IDLE_PREFIX "Idle_"
#define SN_ACTION_PREFIX "Action_"

typedef struct sn_asset_census {
    int bones, vertices, triangles;
    int soft_vertices; /* that follow more than one bone */
    SN_LIST(const sn_material *) materials;
    sn_bodies bodies;
    int shapes;
} sn_asset_census;

sn_asset_census sn_asset_census_of(sn_arena *arena, const sn_scene *scene);

/* Blender saves the action Idle_Sway as `Armature|Idle_Sway`, which counts too. */
bool sn_clip_has_prefix(const sn_take *take, const char *prefix);

/* An idle clip loops; any other is an action. */
bool sn_clip_is_idle(const sn_take *take);

/* Adds the numbers, and the names of the joints, materials and clips. */
void sn_asset_census_to_json(const sn_asset_census *census, const sn_scene *scene, json_t *out);

/* Each body with its bone and its shapes, in canonical metres. A new reference. */
json_t *sn_bodies_to_json(const sn_scene *scene, sn_bodies bodies);
