/* Grids of heights, read from memory: PNG, GeoTIFF, ESRI ASCII, SRTM and raw 16-bit files. */
#ifndef HEX_FORMATS_ELEVATION_H
#define HEX_FORMATS_ELEVATION_H

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

enum { HEX_MAX_ELEVATION_BYTES = 1 << 28, HEX_MAX_ELEVATION_SIDE = 32768, HEX_MAX_ELEVATION_PIXELS = 100000000 };

/* How a colour stands for a height. */
typedef enum hex_encoding { HEX_GREY, HEX_TERRAIN_RGB, HEX_TERRARIUM, HEX_NO_ENCODING } hex_encoding;

typedef struct hex_elevation_file {
    const char *name; /* tells the formats that have no header, and an SRTM tile's latitude */
    const unsigned char *bytes;
    size_t size;
    hex_encoding encoding;
    uint32_t most_pixels; /* default: HEX_MAX_ELEVATION_PIXELS */
} hex_elevation_file;

typedef struct hex_elevation {
    uint32_t width, height;
    float *heights;        /* row by row from the north; NaN where there is no data */
    float lowest, highest; /* of those */
    float white;           /* for a PNG of greys, the most that it can store; else 0 */
    double aspect;         /* a pixel's width over its depth, on the ground */
    double pixel_metres;   /* its depth, or 0 if the file does not say */
    bool has_color;        /* it has red, green and blue; this is known even after an error in its pixels */
} hex_elevation;

/* The error gives the cause without the path. Finish the grid whether or not this succeeds. */
bool hex_elevation_read(hex_elevation *grid, const hex_elevation_file *file, hex_error *error);
void hex_elevation_finish(hex_elevation *grid);

bool hex_is_elevation_name(const char *name);

#endif
