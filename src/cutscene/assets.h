/* The characters, props and cameras of a scene, each as a set of nodes. */
#pragma once

#include "cutscene/tag.h"
#include "scene/scene.h"

typedef struct sn_asset {
    sn_tag tag;        /* in the scene that holds it */
    sn_tag own;        /* in its shot's own file */
    sn_int_list nodes; /* parents first */
} sn_asset;

typedef SN_LIST(sn_asset) sn_asset_list;

/* Not so one of MotionBuilder's own views, which it saves as cameras. */
bool sn_is_shot_camera(const sn_node *node);

/* One asset for each tag, without nodes if the scene lacks it, and then one for each camera. A node that no tag names
 * goes with its parent, or with the joints that it is skinned to. */
sn_asset_list sn_find_assets(sn_arena *arena, const sn_scene *scene, sn_tag_list tags);

/* For each node, the index of its asset, or SN_NONE. */
int *sn_asset_owners(sn_arena *arena, const sn_scene *scene, sn_asset_list assets);

/* Frees each asset from parents outside it, such as a weapon from a hand, and keys it so that it moves as before. */
bool sn_detach_assets(sn_scene *scene, sn_take *take, sn_asset_list assets, sn_error *err);

/* Turns the asset by degrees about the upright through its middle at `time`, then moves it by canonical metres. Its
 * top nodes are keyed on every frame. */
bool sn_move_asset(sn_scene *scene, sn_take *take, const sn_asset *asset, sn_ticks time, double turn, sn_vec3 by,
                   sn_error *err);

/* The mean place of its joints, or of its nodes if it has none, on the floor and in canonical metres. */
sn_vec3 sn_asset_middle(const sn_scene *scene, const sn_take *take, const sn_asset *asset, sn_ticks time);

/* The index of the asset, or SN_NONE. A camera's role is its name. */
int sn_find_role(sn_asset_list assets, bool is_camera, const char *role);
