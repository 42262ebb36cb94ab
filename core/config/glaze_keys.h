/* Reads [glaze] and [pour.NAME]. They are for viewers, and no cell depends on them. */
#ifndef HEX_CONFIG_GLAZE_KEYS_H
#define HEX_CONFIG_GLAZE_KEYS_H

#include "base/chunk.h"
#include "base/pour.h"
#include "config/document.h"

/* Finish the recipe whether or not this succeeds. */
bool hex_read_glaze(const hex_document *document, const hex_grid *grid, hex_glaze_recipe *recipe, hex_error *error);
/* Of a section, or of a call. */
bool hex_read_pour(const hex_section *section, const hex_grid *grid, hex_pour *pour, hex_error *error);
/* The caller frees it. Null if there is no texture. */
char *hex_texture_path(const hex_document *document);

#endif
