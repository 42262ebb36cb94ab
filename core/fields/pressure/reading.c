/* Finds the pressure at a cell: that of its vessel, or of the vessel over it. */
#include "fields/pressure/reading.h"

#include "fields/pressure/pressure.h"

enum { DEEPEST = 64, LARGEST_BUBBLE = 2 };

int16_t hex_pressure_at(const hex_fields *fields, hex_point at) {
    const hex_pressure_state *pressure = hex_field_state(fields, &hex_pressure_field);
    if (!pressure || !pressure->vessels.count) return 0;
    for (int depth = 0, bubble = 0; depth <= DEEPEST && bubble <= LARGEST_BUBBLE; depth++, at.y++) {
        const int32_t phase = hex_properties_in(&pressure->map, at)->phase;
        const hex_vessel *vessel = phase == HEX_GAS ? hex_vessel_at(pressure, at) : NULL;
        if (vessel) return (int16_t)(hex_vessel_pressure(vessel, 0) / (HEAD_STEPS / HEX_PRESSURE_STEPS_));
        if (phase == HEX_SOLID) break;
        bubble = phase == HEX_GAS ? bubble + 1 : 0;
    }
    return 0;
}

uint64_t hex_pressure_stamp(const hex_fields *fields) {
    const hex_pressure_state *pressure = hex_field_state(fields, &hex_pressure_field);
    return pressure ? pressure->stamp : 0;
}
