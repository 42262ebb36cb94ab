/* The keys of shapes that come from files, and those files. */
#ifndef HEX_SCENE_SHAPE_FILES_H
#define HEX_SCENE_SHAPE_FILES_H

#include "config/keys.h"
#include "shapes/shape.h"

/* Which block stands for which colour. */
typedef struct hex_color_mapping {
    uint32_t color;
    int32_t block;
} hex_color_mapping;
typedef HEX_ARRAY(hex_color_mapping) hex_swatches;

/* Reads `color.RRGGBB` and `colors`. */
void hex_read_swatches(hex_keys *keys, const hex_registry *registry, hex_swatches *swatches);

/* Reads the file of a shape whose keys are sound, if it has one. With no document, paths start at the working folder.
 */
bool hex_load_shape_file(const hex_document *document, const hex_section *section, const hex_world *world,
                         hex_shape *shape, hex_error *error);

#endif
