/* The keys of a shape, in a [shape.NAME] section or a call of `paint`. */
#ifndef HEX_CONFIG_SHAPE_KEYS_H
#define HEX_CONFIG_SHAPE_KEYS_H

#include "config/document.h"
#include "world/shape.h"

bool hex_read_shape(const hex_section *section, const hex_registry *registry, hex_shape *shape, hex_error *error);

#endif
