/* Cameras that their file aims at a target, which overrules their own rotation. */
#pragma once

#include "formats/document.h"

bool sn_is_aimed_camera(const sn_document *document, const sn_node *node);

/* Keys the rotation of each on every frame of the take, so that it needs its target no more. */
bool sn_bake_aims(sn_document *document, sn_take *take, sn_notes *notes, sn_error *err);

/* The document if it has none, and otherwise a copy with all takes baked. NULL on failure. */
const sn_document *sn_with_baked_aims(sn_arena *arena, const sn_document *document, sn_notes *notes, sn_error *err);
