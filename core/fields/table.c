/* The table of fields, in the order in which they advance. */
#include "fields/field.h"

extern const hex_field_type hex_wind_field, hex_flow_field, hex_components_field, hex_levelling_field,
    hex_pressure_field, hex_rigid_field, hex_ballistics_field, hex_convection_field, hex_diffusion_field,
    hex_light_field;

const hex_field_type *const hex_field_table[] = {
    &hex_wind_field,     &hex_flow_field,       &hex_components_field, &hex_levelling_field, &hex_rigid_field,
    &hex_pressure_field, &hex_ballistics_field, &hex_convection_field, &hex_diffusion_field, &hex_light_field,
};
const int hex_field_count = HEX_COUNT(hex_field_table);

_Static_assert(HEX_COUNT(hex_field_table) <= HEX_MAX_FIELDS, "raise HEX_MAX_FIELDS");
