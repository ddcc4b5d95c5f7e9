/* The text of a take's events, in user properties of its stack. */
#pragma once

#include "formats/fbx/record.h"

/* NULL if there is none. */
const char *sn_fbx_get_events(sn_arena *arena, const sn_fbx_record *stack);

/* NULL removes them. */
void sn_fbx_set_events(sn_arena *arena, sn_fbx_record *stack, const char *text);
