/* Reads [glaze] and [pour.NAME]. They are for viewers, and no cell depends on them. */
#ifndef HEX_CONFIG_GLAZE_KEYS_H
#define HEX_CONFIG_GLAZE_KEYS_H

#include "base/pour.h"
#include "config/document.h"
#include "grid/chunk.h"

/* All but the texture. Finish the recipe whether or not this succeeds. */
bool hex_read_glaze(const hex_document *document, const hex_grid *grid, hex_glaze_recipe *recipe, hex_error *error);
/* Of a section, or of a call. */
bool hex_read_pour(const hex_section *section, const hex_grid *grid, hex_pour *pour, hex_error *error);
/* Adds the texture's path and its bytes. If that is the `running` one's path, which may be null, a file that has gone
 * bad leaves the bytes as they were, so that it holds up no other change. */
bool hex_read_texture(const hex_document *document, hex_glaze_recipe *recipe, const hex_glaze_recipe *running,
                      hex_error *error);

#endif
