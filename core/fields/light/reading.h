/* The light at a cell, for rules and senses. Any thread may ask, between the fields' `prepare` and the next write. */
#ifndef HEX_FIELDS_LIGHT_READING_H
#define HEX_FIELDS_LIGHT_READING_H

#include "fields/field.h"

/* As hex_light gives it. */
int hex_light_at(const hex_fields *fields, hex_point at);
/* The same for the set `lanes` of the CHUNK_X cells from `first` along x. */
void hex_light_of_row(const hex_fields *fields, hex_point first, uint32_t lanes, uint8_t *levels);

/* It changes whenever the light within a rule's reach of the chunk may have, if that has been read. */
uint64_t hex_light_stamp(const hex_fields *fields, int32_t chunk);

#endif
