/* What every FBX file has, whatever its scene. */
#pragma once

#include "formats/fbx/record_edit.h"
#include "formats/format.h"

/* A file with no objects: version 7400, centimetres, Y up, 30 fps. */
bool sn_fbx_open_blank(sn_arena *arena, sn_source *out, sn_error *err);

/* Gives the tree a root whose header fits the tree's version and encoding. */
void sn_fbx_stamp_header(sn_arena *arena, sn_fbx_record *root, sn_fbx_tree *tree);
