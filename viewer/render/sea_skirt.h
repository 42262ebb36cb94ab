/* The sea where the world ends, which is drawn as if it went on. */
#ifndef HEX_VIEWER_RENDER_SEA_SKIRT_H
#define HEX_VIEWER_RENDER_SEA_SKIRT_H

#include "model/replica.h"
#include "model/view_mode.h"

/* The usual depth in cells of the see-through liquid along the world's four sides, or 0. `replica` may be null. */
int hex_sea_skirt_depth(const hex_replica *replica, const hex_cut *cut);

#endif
