/* The scene holds a LOD group as a plain node, so only the file can tell one. */
#pragma once

#include "formats/document.h"

/* For each node of an unedited document, its place among a LOD group's children, or else SN_NONE. */
int *sn_fbx_lod_levels(sn_arena *arena, const sn_document *document);
