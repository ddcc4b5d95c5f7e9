/* FBX files for tests: making, saving and comparing them. */
#pragma once

#include "formats/fbx/file.h"
#include "formats/format.h"

/* An ASCII 7.4 file. `head` holds any sections that come before the objects. */
sn_bytes fbx_text(sn_arena *arena, const char *head, const char *objects, const char *connections);

/* What an artist's tool would save: a skinned, morphing mesh on two joints, a camera, a light, a constraint, and the
 * takes Walk and Idle. */
sn_bytes fbx_rig_text(sn_arena *arena);
enum { RIG_HIPS, RIG_KNEE, RIG_BODY, RIG_CAMERA, RIG_LAMP };

/* Much the same in FBX 6100, with the same first nodes. Twin is an instance of the mesh, and Idle has two layers. */
sn_bytes fbx_legacy_text(sn_arena *arena);
enum { LEGACY_TWIN = RIG_LAMP + 1, LEGACY_SWITCHER };

sn_source fbx_open(sn_arena *arena, sn_bytes bytes);

/* The error's message, or NULL if the bytes are read. */
const char *fbx_refusal(sn_arena *arena, sn_bytes bytes);

sn_bytes fbx_save(sn_arena *arena, const sn_scene *scene, const sn_source *source, sn_write_options options,
                  sn_notes *notes);

/* Saves, opens again, and requires a sound file that shows the same scene. `source` may be NULL. */
sn_source fbx_round_trip(sn_arena *arena, const sn_scene *scene, const sn_source *source, sn_encoding encoding);

/* Requires the same nodes, and in each take the same poses, meshes and values. `got` may have further nodes. */
void assert_same_show(sn_arena *arena, const sn_scene *got, const sn_scene *want);

const sn_fbx_file *fbx_file(const sn_source *source);
const sn_fbx_tree *fbx_stored_tree(const sn_source *source); /* before any upgrade */
int fbx_count(const sn_source *source, sn_fbx_kind kind);

/* The ids of the objects that differ in the second file or are gone from it, as "10 12". */
const char *fbx_changed_ids(sn_arena *arena, const sn_source *before, const sn_source *after);

bool fbx_noted(const sn_notes *notes, sn_note_kind kind, const char *part);
