/* The keys of a shape, in a [shape.NAME] section or a call of `paint`. */
#ifndef HEX_CONFIG_SHAPE_KEYS_H
#define HEX_CONFIG_SHAPE_KEYS_H

#include "config/document.h"
#include "shapes/shape.h"

bool hex_find_block(const hex_registry *registry, const char *name, int32_t *block, hex_error *error);
bool hex_find_impurity(const hex_registry *registry, const char *name, int32_t *impurity, hex_error *error);

/* Opens no file: a reload stays quick, and a kept world does without those that it was built from. */
bool hex_check_shape(const hex_section *section, const hex_registry *registry, hex_error *error);
/* Reads the shape and its file, for this world. With no document, a path starts at the working folder. After a success,
 * finish the shape. */
bool hex_read_shape(const hex_document *document, const hex_section *section, const hex_world *world, hex_shape *shape,
                    hex_error *error);
/* Paints the section's shape, and finishes it. `salt` is mixed into its choice of cells. `painted` may be null. */
bool hex_paint_shape(hex_world *world, const hex_section *section, hex_shape *shape, uint64_t salt, int64_t *painted,
                     hex_error *error);
/* Paints every shape of a config, in order. */
bool hex_paint_document(hex_world *world, const hex_document *document, hex_error *error);

#endif
