/* Before FBX 7.2 a mesh holds its shapes itself, and a property named after each is its weight. */
#pragma once

#include "formats/fbx/record_edit.h"

/* Returns a root in which such shapes are deformers, with their curves. */
sn_fbx_record *sn_fbx_lift_shapes(sn_arena *arena, sn_fbx_record *root, sn_error *err);
