/* The view settings, and the data that a view mode needs beyond the replica. */
#ifndef HEX_VIEWER_MODEL_MODE_DATA_H
#define HEX_VIEWER_MODEL_MODE_DATA_H

#include "model/legend.h"

/* All zero shows the world as it is. */
typedef struct hex_mode_data {
    hex_view_settings settings;
    hex_palette palette;
    /* By chunk, what the daemon has worked out, or null if it is all plain or unknown: each cell's stress, light or
     * hex_pressure_value; or the wind's three signed speeds at every HEX_WIND_STEP cells along each axis. */
    uint8_t **fields;
    uint8_t *states;  /* by chunk: HEX_CHUNK_AWAKE and HEX_CHUNK_DIRTY */
    uint8_t *rates;   /* by tile: hex_rate_value of its period */
    uint8_t daylight; /* the light under the open sky */
    hex_point tiles;  /* along each axis */
} hex_mode_data;

enum { HEX_RATE_TILE = 16 }; /* a tile's side, in cells */
enum { HEX_WIND_STEP = 2 };

void hex_mode_data_init(hex_mode_data *mode_data, const hex_grid *grid);
void hex_mode_data_finish(hex_mode_data *mode_data, const hex_grid *grid);
void hex_mode_data_forget_field(hex_mode_data *mode_data, int32_t chunk);

/* An equivalent cut for a chunk and its padding: none if it misses both, and one at -1 if it leaves no cell. */
hex_cut hex_cut_for_chunk(const hex_cut *cut, hex_point origin);

/* Marks the chunks as dirty that look different with the new settings. False if those are the same. */
bool hex_mode_data_set_settings(hex_mode_data *mode_data, hex_replica *replica, const hex_view_settings *settings);
/* Of the tile that holds a cell. A new one makes its chunk dirty. */
void hex_mode_data_set_rate(hex_mode_data *mode_data, hex_replica *replica, hex_point at, uint8_t rate);
/* Returns whether that changes what the mode shows. */
bool hex_mode_data_set_daylight(hex_mode_data *mode_data, hex_replica *replica, uint8_t daylight);

/* The palette's index for a cell of a chunk. */
uint8_t hex_mode_data_value(const hex_mode_data *mode_data, const hex_replica *replica, int32_t chunk, int cell);

/* The plain value: that of an ordinary cell, such as the ambient heat; or -1 if the mode is not about each cell's own
 * field. Air with another value is drawn, and a see-through block with the plain one stays see-through. */
int hex_mode_data_plain_value(const hex_mode_data *mode_data);
/* Whether all cells of the chunk are sure to have that value, or there is none. */
bool hex_mode_data_is_plain(const hex_mode_data *mode_data, const hex_replica *replica, int32_t chunk);

#endif
