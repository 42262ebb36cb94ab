/* Finds the pressure at a cell. */
#include "fields/pressure/reading.h"

int16_t hex_pressure_at(const hex_fields *fields, hex_point at) { return (void)fields, (void)at, 0; }
uint64_t hex_pressure_stamp(const hex_fields *fields) { return (void)fields, 0; }
