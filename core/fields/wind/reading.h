/* What rules, agents and other fields can read of the wind. */
#ifndef HEX_FIELDS_WIND_READING_H
#define HEX_FIELDS_WIND_READING_H

#include "fields/field.h"

/* The level part of the wind, in the form of a current. Any thread may ask, and of any place, once the fields are
 * prepared. */
hex_current_ hex_wind_at(const hex_fields *fields, hex_point at);
/* The same, with the upward part above it as a signed byte. */
int32_t hex_whole_wind_at(const hex_fields *fields, hex_point at);
/* Differs whenever the wind at a cell within reach of the chunk does. */
uint64_t hex_wind_stamp(const hex_fields *fields, int32_t chunk);
/* No cell's wind is faster than this fraction of a cell a tick. It is 0 in a world with no wind. */
int32_t hex_fastest_wind(const hex_fields *fields);

#endif
