/* Finds changes by heat that contradict each other. */
#ifndef HEX_SCENE_PHASE_CYCLES_H
#define HEX_SCENE_PHASE_CYCLES_H

#include "scene/binding.h"

/* Adds to the binding's warnings. `blocks` are those whose changes by heat are on. */
void hex_warn_of_phase_cycles(hex_binding *binding, const uint16_t *blocks, size_t count);

#endif
