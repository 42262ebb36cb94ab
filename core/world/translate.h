/* Moves a world from one registry to another, by name. */
#ifndef HEX_WORLD_TRANSLATE_H
#define HEX_WORLD_TRANSLATE_H

#include "world/world.h"

/* Whether each name of `from` has the same id in `to`. */
bool hex_keeps_ids(const hex_registry *from, const hex_registry *to);

/* Gives the world that registry, which it takes even if this fails. The registry gains, as missing, the names that
 * cells have; with `all_names`, also the others for which there is room. The world must have no sim. */
bool hex_world_translate(hex_world *world, hex_registry *registry, bool all_names, hex_error *error);

/* Sets each counter of `to` to the value that its name has in `from`, or to 0. The arrays may be the same. */
void hex_translate_counters(const hex_registry *from, const int64_t *values, const hex_registry *to, int64_t *results);

/* A copy of the world's registry without the names that nothing in the world has, which leaves room for others. */
hex_registry *hex_registry_in_use(const hex_world *world);

#endif
