/* What the bonds of a chunk bear. They are taken as stiff springs, and the loads on the pieces are followed through
 * them to the anchors or, in a free chunk, to the inertia of the other pieces. */
#pragma once

#include "setpiece/simulate/chunks.h"

/* Makes each bond strong enough for the weight that it bears now, with room to spare. */
void sn_chunk_bear_weight(sn_wreck *wreck, sn_chunk *chunk);

/* Breaks the bonds that are most overloaded. Returns how many times its strength the worst one bore, or 0 if the loads
 * have changed too little to look. */
double sn_chunk_crack(sn_wreck *wreck, sn_chunk *chunk);
