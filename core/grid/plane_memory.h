/* Memory for planes, which come and go in their thousands. Any thread may make one, and any other free it. */
#ifndef HEX_GRID_PLANE_MEMORY_H
#define HEX_GRID_PLANE_MEMORY_H

#include <stddef.h>
#include <stdint.h>

/* CHUNK_CELLS bytes: not zeroed, and aligned to a cache line. */
uint8_t *hex_plane_new(void) __attribute__((malloc, returns_nonnull, assume_aligned(64)));
/* Takes null too. */
void hex_plane_free(uint8_t *plane);

/* Gives the system the free parts of slabs that are mostly free. Empty slabs go back without this. */
void hex_planes_trim(void);

#endif
