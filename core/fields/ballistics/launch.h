/* Throwing a cell, for the tick and for other fields. The ballistics field flies it from its next step on. */
#ifndef HEX_FIELDS_BALLISTICS_LAUNCH_H
#define HEX_FIELDS_BALLISTICS_LAUNCH_H

#include "grid/motion_record.h"

enum {
    HEX_FLIGHT_LIMIT = HEX_SPEED_LIMIT / HEX_ONE * HEX_SPEED_STEPS,
    HEX_LAUNCH_PLANES = HEX_MOTION_PLANES | 1 << HEX_PLANE_DIRECTION /* those that a launch can change */
};

/* In HEX_SPEED_STEPS, along the axes of a motion record. */
typedef struct hex_velocity {
    int32_t along[HEX_AXES];
} hex_velocity;

/* The velocity toward an offset, of any length, at a speed that is a fraction of a cell a tick. A speed below 0 counts
 * as 0, and one past the limit as the limit. */
hex_velocity hex_aim(hex_offset toward, int32_t speed);

/* Throws a chunk's cell, as it is now, and takes the place of any velocity that it had. One past the limit is scaled
 * down. A field that calls this reports the cell as changed, in HEX_LAUNCH_PLANES. */
void hex_launch(hex_chunk *chunk, int index, hex_velocity velocity);

/* The direction that a cell in flight has. A record over a cell with another has lost its own. */
static inline uint8_t hex_flight_direction(int32_t speed_up) { return speed_up > 0 ? HEX_TO_UP : HEX_TO_DOWN; }

#endif
