/* The small files of a shot: one for each asset, without meshes, from frame 0. */
#pragma once

#include "cutscene/shot.h"

#define SN_RIG_FOLDER "rigs"
#define SN_SPARE_CAMERAS_KEY "spare_cameras" /* in a part's shot manifest: those that the shot is not seen through */

/* The asset under that tag. Blend shapes' curves become properties of the mesh's node. NULL on failure. */
sn_scene *sn_part_of(sn_step *step, const sn_shot *shot, const sn_asset *asset, sn_tag tag, sn_error *err);

/* <folder>/characters/<name>_<shot><extension>, and likewise for the other kinds. */
const char *sn_part_path(sn_arena *arena, const char *folder, sn_asset_kind kind, const char *name, const char *shot,
                         const char *extension);

/* The name in a tag's path: its namespace, with its node's name if another of the tags shares that. */
const char *sn_part_name(sn_arena *arena, sn_tag_list tags, const sn_tag *tag);

/* All of a scene but its cameras as one asset, or for a camera's tag that camera, to play what `like` stands for. */
sn_asset sn_whole_asset(sn_arena *arena, const sn_scene *scene, const sn_tag *like);

/* The scene's main take, as a shot with that one asset. */
bool sn_shot_of_part(sn_step *step, sn_document *document, const char *shot, const sn_tag *like, const sn_space *space,
                     sn_shot *out, sn_error *err);
