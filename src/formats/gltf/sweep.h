/* Clears a draft of what only removed things used.
 *
 * An extension that sinew does not know may hold indices, which cannot be renumbered. So each record that one of its
 * numbers could name keeps its index, and small placeholders fill the gaps before it. */
#pragma once

#include "formats/gltf/draft.h"

/* Settles every fate: afterwards a record stays exactly if it is SN_GLTF_KEEP. */
void sn_gltf_sweep(sn_gltf_draft *draft);

/* Cuts the data of removed accessors out of the views that they shared with others. */
void sn_gltf_trim_views(sn_gltf_draft *draft);

/* Moves the records that stay into the draft's root, and renumbers their links. Buffers are left to the caller. */
void sn_gltf_close_up(sn_gltf_draft *draft);
