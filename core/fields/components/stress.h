/* What rules can read of the components: a liquid's stress, which is its depth under the top of its component. */
#ifndef HEX_FIELDS_COMPONENTS_STRESS_H
#define HEX_FIELDS_COMPONENTS_STRESS_H

#include "fields/field.h"

/* Once the fields are prepared any thread may ask, and of any place. */
int hex_stress_at(const hex_fields *fields, hex_point at);
/* Differs whenever a liquid's stress in or around the chunk does. */
uint64_t hex_stress_stamp(const hex_fields *fields, int32_t chunk);

#endif
