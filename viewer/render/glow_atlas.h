/* A texture with a tile for each point light in view, which tells where its light gets to. */
#ifndef HEX_VIEWER_RENDER_GLOW_ATLAS_H
#define HEX_VIEWER_RENDER_GLOW_ATLAS_H

#include "client/streamer.h"
#include "mesh/billboards.h"

enum { HEX_MOST_POINT_LIGHTS = 4096 };

typedef struct hex_glow_atlas hex_glow_atlas;

/* Needs a current GL context. The streamer lends it the cells. */
hex_glow_atlas *hex_glow_atlas_create(hex_streamer *streamer);
void hex_glow_atlas_destroy(hex_glow_atlas *atlas);
/* Call it for each update. */
void hex_glow_atlas_follow(hex_glow_atlas *atlas, const hex_world_update *update);
/* Brings the tiles of up to HEX_MOST_POINT_LIGHTS up to date. Each light's `immersed` and `cover` then say which tile
 * is its own, and its `grain` in which row of its cube it is. */
void hex_glow_atlas_place(hex_glow_atlas *atlas, hex_billboard *const *lights, size_t count);
/* A frame that need not be exact leaves some tiles as they were before a change, so that many lights do not hold it up.
 */
void hex_glow_atlas_begin_frame(hex_glow_atlas *atlas, bool is_exact);
/* Whether this frame has done so, and another should follow. */
bool hex_glow_atlas_is_behind(const hex_glow_atlas *atlas);

#endif
