/* Finds a file that another names by a path from the artist's machine. */
#pragma once

#include "formats/format.h"

/* Looks at the stated path, from `folder` (which is relative to the file being read, or ""), and then for the bare
 * name in that folder. Returns the path at which it was found, or NULL. */
const char *sn_neighbour_find(sn_arena *arena, const sn_neighbours *neighbours, const char *folder, const char *stated,
                              sn_bytes *out);
