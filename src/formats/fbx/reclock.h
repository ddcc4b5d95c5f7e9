/* Puts a file's times in the terms that every version knows. */
#pragma once

#include "formats/fbx/record_edit.h"

/* From the coarse clock to the usual one. */
bool sn_fbx_reclock(sn_arena *arena, sn_fbx_record *root, sn_error *err);

/* Takes out what came with FBX 2019: the header's choice of clock, and the time mode for 119.88 fps. */
void sn_fbx_predate_2019(sn_arena *arena, sn_fbx_record *root);
