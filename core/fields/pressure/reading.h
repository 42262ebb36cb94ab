/* What rules, agents and other fields can read of the gas pressure. */
#ifndef HEX_FIELDS_PRESSURE_READING_H
#define HEX_FIELDS_PRESSURE_READING_H

#include "fields/field.h"

/* As hex_pressure, in 1/HEX_PRESSURE_STEPS_. Any thread may ask, and of any place, once the fields are prepared. */
int16_t hex_pressure_at(const hex_fields *fields, hex_point at);
/* Differs whenever any cell's pressure does. */
uint64_t hex_pressure_stamp(const hex_fields *fields);

#endif
