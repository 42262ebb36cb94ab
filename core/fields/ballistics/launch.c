/* Aims a throw, and gives a cell its motion record. */
#include "fields/ballistics/launch.h"

#include "fields/ballistics/vectors.h"

hex_velocity hex_aim(hex_offset toward, int32_t speed) {
    enum { FINER = 1024 }; /* so that the length of a short offset is not rounded much */
    hex_velocity velocity = {
        {hex_offset_q(toward) * FINER, hex_offset_r(toward) * FINER, hex_offset_up(toward) * FINER}};
    const int32_t steps = hex_rounded_quotient(speed, HEX_ONE / HEX_SPEED_STEPS);
    const int64_t length = hex_length_of(velocity.along);
    if (length) hex_scale(velocity.along, HEX_AXES, HEX_CLAMP(steps, 0, HEX_FLIGHT_LIMIT), length);
    return velocity;
}

void hex_launch(hex_chunk *chunk, int index, hex_velocity velocity) {
    hex_motion_record record = hex_read_motion(chunk, index);
    if (record.kind != HEX_THROWN) record = (hex_motion_record){.kind = HEX_THROWN};
    const int64_t speed = hex_length_of(velocity.along);
    if (speed > HEX_FLIGHT_LIMIT) hex_scale(velocity.along, HEX_AXES, HEX_FLIGHT_LIMIT, speed);
    memcpy(record.speeds, velocity.along, sizeof record.speeds);
    hex_write_motion(chunk, index, &record);
    hex_put_motion_byte(chunk, HEX_PLANE_DIRECTION, index, hex_flight_direction(record.speeds[HEX_Y]));
}
