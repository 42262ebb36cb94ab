/* The reader of each format of elevation file, and what they share. */
#ifndef HEX_FORMATS_ELEVATION_PARTS_H
#define HEX_FORMATS_ELEVATION_PARTS_H

#include "formats/elevation.h"

bool hex_read_png_elevation(hex_elevation *grid, const hex_elevation_file *file, hex_error *error);
bool hex_read_tiff_elevation(hex_elevation *grid, const hex_elevation_file *file, hex_error *error);
bool hex_read_asc_elevation(hex_elevation *grid, const hex_elevation_file *file, hex_error *error);
bool hex_starts_as_asc(const hex_elevation_file *file);

/* Checks the size against the limits, and makes room for the heights. */
bool hex_elevation_allocate(hex_elevation *grid, const hex_elevation_file *file, uint32_t width, uint32_t height,
                            hex_error *error);
/* These ignore a size that no map has. */
void hex_elevation_set_metres(hex_elevation *grid, double width, double depth);
void hex_elevation_set_degrees(hex_elevation *grid, double width, double depth, double latitude);

/* NaN for `no_data`, and for what is too large to be a height. If that is null, the customary marks apply. */
float hex_height_or_none(double value, const double *no_data);
/* For Terrain-RGB and Terrarium, whose black is deeper than any sea, and so has no data. */
float hex_height_of_color(hex_encoding encoding, unsigned red, unsigned green, unsigned blue);
bool hex_refuse_color(hex_error *error);
/* Fails if the encoding needs colours, which the file lacks. */
bool hex_check_colorless(const hex_elevation_file *file, hex_error *error);

/* The whole text as a number with a decimal point, whatever the program's locale is. */
bool hex_read_plain_number(const char *text, double *value);

#endif
