/* Makes creatures of agents' cells. The cell is meshed as any other, and this adds eyes, a snout, feet and a load. */
#ifndef HEX_VIEWER_FIGURES_H
#define HEX_VIEWER_FIGURES_H

#include "passes.h"

/* A vertex array must be bound. */
void hex_draw_figures(hex_passes *passes);

#endif
