/* The keys of a curve: one list of numbers and letters in FBX 6100, and five arrays in FBX 7. */
#pragma once

#include "formats/fbx/record_edit.h"

/* Fills the record of an AnimationCurve from a channel that has keys. */
bool sn_fbx_upgrade_keys(sn_arena *arena, const sn_fbx_record *channel, sn_fbx_record *curve, sn_error *err);

/* The reverse, for a curve that the writer made: it states every slope. */
void sn_fbx_downgrade_keys(sn_arena *arena, const sn_fbx_record *curve, sn_fbx_record *channel);
