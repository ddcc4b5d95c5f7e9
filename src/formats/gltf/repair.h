/* Mends two faults that older exporters left in many files, so that what sinew writes from them is valid. */
#pragma once

#include "formats/gltf/draft.h"

/* Makes the weights of each vertex add up to 1, in a mesh of the source. */
void sn_gltf_repair_weights(sn_gltf_draft *draft, int mesh, sn_notes *notes);

/* Moves keys and bind matrices out of views with a stride, which only vertices may use. */
void sn_gltf_repair_strides(sn_gltf_draft *draft);
