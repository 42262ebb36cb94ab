/* Finds the wind at a cell. */
#include "fields/wind/reading.h"

hex_current_ hex_wind_at(const hex_fields *fields, hex_point at) { return (void)fields, (void)at, 0; }
int32_t hex_whole_wind_at(const hex_fields *fields, hex_point at) { return (void)fields, (void)at, 0; }
uint64_t hex_wind_stamp(const hex_fields *fields, int32_t chunk) { return (void)fields, (void)chunk, 0; }
int32_t hex_fastest_wind(const hex_fields *fields) { return (void)fields, 0; }
