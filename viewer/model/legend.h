/* The colours of the view modes, and what they mean. */
#ifndef HEX_VIEWER_MODEL_LEGEND_H
#define HEX_VIEWER_MODEL_LEGEND_H

#include "model/replica.h"
#include "model/view_mode.h"

typedef struct hex_swatch {
    uint8_t color[3]; /* sRGB */
    char label[48];   /* on a ramp, some are empty */
} hex_swatch;

typedef struct hex_legend {
    const char *title;
    bool is_ramp; /* the swatches are evenly spaced stops of one bar, the least first; else each stands alone */
    int count;    /* 0 in the natural mode */
    hex_swatch swatches[17];
} hex_legend;

/* The replica names the impurities, and may be null. */
hex_legend hex_legend_of(hex_mode mode, const hex_replica *replica);

/* What a cell has to show in the chunks mode: a set of these. */
enum { HEX_CHUNK_AWAKE = 1, HEX_CHUNK_DIRTY = 2 };

/* The colour for each value of a mode: a stress, a heat, the byte of an impurity, a direction, a chunk's state, or
 * one of those below. */
typedef struct hex_palette {
    uint8_t colors[256][3];
} hex_palette;

void hex_palette_init(hex_palette *palette, hex_mode mode, const hex_replica *replica);
uint8_t hex_rate_value(uint32_t period);

/* The values of the open air in the pressure mode, and of every cell in the wind mode, where only arrows have a speed.
 */
enum { HEX_NO_PRESSURE = 62, HEX_NO_WIND = UINT8_MAX };

/* Of a pressure in cells of water, and of a speed in cells a tick. */
uint8_t hex_pressure_value(float head);
uint8_t hex_wind_value(float speed);

/* The motion mode's colour for a current along x and z. Returns how strong that is, from 0 for none to 1. */
float hex_current_color(uint8_t color[3], const float current[2]);

#endif
