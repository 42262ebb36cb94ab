/* The keys of a shape, in a [shape.NAME] section or a call of `paint`. */
#ifndef HEX_CONFIG_SHAPE_KEYS_H
#define HEX_CONFIG_SHAPE_KEYS_H

#include "config/document.h"
#include "world/shape.h"

bool hex_read_shape(const hex_section *section, const hex_registry *registry, hex_shape *shape, hex_error *error);

/* Reads the shape and paints it. `salt` is mixed into its choice of cells. `painted` may be null. */
bool hex_paint_section(hex_world *world, const hex_section *section, uint64_t salt, int64_t *painted, hex_error *error);

#endif
