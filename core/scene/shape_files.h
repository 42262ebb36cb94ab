/* Loads the heightmap, the model or the stamp that a shape names. */
#ifndef HEX_SCENE_SHAPE_FILES_H
#define HEX_SCENE_SHAPE_FILES_H

#include "config/document.h"
#include "shapes/shape.h"

/* For a shape whose keys have been read; it need have no file. With no document, paths start at the working folder. */
bool hex_load_shape_file(const hex_document *document, const hex_section *section, const hex_world *world,
                         hex_shape *shape, hex_error *error);

/* Lists the cells of the section's `stamp`, around 0 0 0. Free them in any case. */
bool hex_load_stamp(const hex_document *document, const hex_section *section, const hex_registry *registry,
                    hex_cell_list *cells, hex_error *error);

#endif
