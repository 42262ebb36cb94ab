/* Loads the heightmap or the model that a shape names. */
#ifndef HEX_SCENE_SHAPE_FILES_H
#define HEX_SCENE_SHAPE_FILES_H

#include "config/document.h"
#include "shapes/shape.h"

/* For a shape whose keys have been read; it need have no file. With no document, paths start at the working folder. */
bool hex_load_shape_file(const hex_document *document, const hex_section *section, const hex_world *world,
                         hex_shape *shape, hex_error *error);

#endif
