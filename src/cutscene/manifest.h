/* The JSON files that say which shots a scene has, and who is in each. docs/cutscenes.md gives their form. */
#pragma once

#include "base/map.h"
#include "cutscene/cut_list.h"
#include "cutscene/tag.h"
#include "op/op.h"

#define SN_MANIFEST_FOLDER "scene_data"
#define SN_SHOT_PREFIX "shot_" /* of its files */

enum { SN_LAST_FRAME = 100000000 }; /* no frame's number lies farther from 0 */

typedef struct sn_shot_manifest {
    const char *name;
    const char *file; /* the shot's own, which need not exist */
    sn_frame_range frames;
    sn_tag_list tags;
    const json_t *stated; /* NULL for a new one; keys that sinew does not know are written back from here */
    const char *path;     /* that it was read from, or NULL */
} sn_shot_manifest;

typedef struct sn_manifest {
    const char *campaign, *scene;
    sn_tag_list roles; /* those that the scene's own manifest lists; they have no names but a prop's */
    SN_LIST(sn_shot_manifest) shots;
    sn_map shot_places;
    const char *path; /* NULL for a new one, as is the next */
    const json_t *stated;
} sn_manifest;

/* Reads a scene's manifest and those of its shots, and opens no other file. Errors name the shot, but not the scene. */
bool sn_manifest_read(sn_step *step, const char *path, sn_manifest *out, sn_error *err);

/* The manifest of a file named shot_<number>. If it has none, the result has no name and no tags. */
bool sn_manifest_of_shot_file(sn_step *step, const char *file, sn_shot_manifest *out, sn_error *err);

/* `Shot_1010.fbx` gives 1010. NULL for a name without that start. */
const char *sn_shot_of_file_name(sn_arena *arena, const char *name);

/* Where a scene's folder keeps the shot. */
const char *sn_shot_file_in(sn_arena *arena, const char *folder, const char *shot);

/* Fails if a role is of one kind in one shot, and of another in the next. */
bool sn_manifest_check_kinds(sn_arena *arena, const sn_manifest *manifest, sn_error *err);

/* NULL if it has none of that name. */
const sn_shot_manifest *sn_manifest_shot(const sn_manifest *manifest, const char *name);

/* The tag that each role first has, in the order of the shots. */
sn_tag_list sn_manifest_cast(sn_arena *arena, const sn_manifest *manifest);

const sn_tag *sn_shot_manifest_tag(const sn_shot_manifest *shot, const char *role); /* or NULL */

/* Whether the shot holds any of the roles. With none, every shot does. */
bool sn_shot_manifest_holds(const sn_shot_manifest *shot, sn_text_list roles);

/* Fails for a role that is not in the cast. */
bool sn_check_roles(sn_arena *arena, sn_tag_list cast, sn_text_list roles, sn_error *err);

/* Adds the scene's manifest and its shots' to the step's parts, for a delivery in `folder`. */
void sn_manifest_save(sn_step *step, const sn_manifest *manifest, const char *folder, bool may_replace_input);
