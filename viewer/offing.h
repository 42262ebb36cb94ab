/* The sea where the world ends, which is drawn as if it went on. */
#ifndef HEX_VIEWER_OFFING_H
#define HEX_VIEWER_OFFING_H

#include "lens.h"
#include "replica.h"

/* The usual depth in cells of the see-through liquid along the world's four sides, or 0. `replica` may be null. */
int hex_offing_depth(const hex_replica *replica, const hex_cut *cut);

#endif
