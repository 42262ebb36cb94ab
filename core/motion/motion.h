/* The physics of agents' bodies, which docs/bodies.md describes.
 *
 * Like a rule's call, each agent reads the world as it stood, and asks for writes that happen together or not at all.
 */
#ifndef HEX_MOTION_MOTION_H
#define HEX_MOTION_MOTION_H

#include "fields/flow/current.h"

typedef void hex_cell_writer(void *context, hex_point at, hex_cell cell);

/* It keeps nothing from one tick to the next. */
typedef struct hex_motion hex_motion;

/* Every cell that it changes goes through `write`. */
hex_motion *hex_motion_create(hex_cell_writer *write, void *context);
void hex_motion_destroy(hex_motion *motion);
/* The liquids whose currents carry bodies. It may be null, and must last until it is replaced. */
void hex_motion_set_flowing(hex_motion *motion, const hex_flowing *flowing);

/* The agents' part of the world's current tick. False if they are at rest. */
bool hex_move_agents(hex_motion *motion, hex_world *world);
/* Takes that back. No cell may have changed since. */
void hex_unmove_agents(hex_motion *motion, hex_world *world);
/* What hex_move_agents would return. */
bool hex_agents_can_move(hex_motion *motion, const hex_world *world);

/* Finds the bodies whose cells something else has moved. An agent whose cell is gone dies. */
void hex_follow_bodies(hex_motion *motion, hex_world *world);

#endif
