/* Draws the sea past a world's open sides. It is too deep to see into, so it goes with the opaque faces. */
#ifndef HEX_VIEWER_RENDER_OPEN_SEA_PASS_H
#define HEX_VIEWER_RENDER_OPEN_SEA_PASS_H

#include "render/pass_programs.h"

/* Needs a vertex array with no attributes. */
void hex_draw_open_sea(hex_pass_programs *passes);

#endif
