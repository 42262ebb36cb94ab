/* Paints the shapes of a config, or of a call of `paint`, into a world. */
#ifndef HEX_SCENE_PAINTING_H
#define HEX_SCENE_PAINTING_H

#include "config/document.h"
#include "shapes/shape.h"

/* Reads the shape and its file, for this world. With no document, a path starts at the working folder. After a success,
 * finish the shape. */
bool hex_load_shape(const hex_document *document, const hex_section *section, const hex_world *world, hex_shape *shape,
                    hex_error *error);
/* Paints the section's shape, and finishes it. `salt` is mixed into its choice of cells. `painted` may be null. */
bool hex_paint_shape(hex_world *world, const hex_section *section, hex_shape *shape, uint64_t salt, int64_t *painted,
                     hex_error *error);
/* What the user should know of a loaded shape, to be freed; or null. */
char *hex_shape_warning(const hex_section *section, const hex_shape *shape);
/* Paints every shape of a config, in order. `warnings` may be null. */
bool hex_paint_document(hex_world *world, const hex_document *document, hex_texts *warnings, hex_error *error);

#endif
