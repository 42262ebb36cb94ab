/* A stamp as text: CSV, with a line for each run of equal cells, and blocks and impurities by name. */
#ifndef HEX_SCENE_STAMP_CSV_H
#define HEX_SCENE_STAMP_CSV_H

#include "shapes/cell_list.h"
#include "world/registry.h"

enum { HEX_MAX_STAMP_BYTES = 64 << 20 };

/* Both fill what is empty, which the caller frees in any case. The stamp's origin is 0 0 0. */
bool hex_stamp_read(const hex_bytes *text, const hex_registry *registry, hex_cell_list *cells, hex_error *error);
bool hex_stamp_write(const hex_cell_list *cells, const hex_registry *registry, hex_bytes *text, hex_error *error);

#endif
