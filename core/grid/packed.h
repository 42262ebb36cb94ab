/* A chunk's cells in few bytes. It never changes, so the world, its history and the thread that saves can share one. */
#ifndef HEX_GRID_PACKED_H
#define HEX_GRID_PACKED_H

#include <stdatomic.h>

#include "grid/chunk.h"

typedef struct hex_packed {
    atomic_int references;
    uint32_t size;        /* of `codes` */
    hex_plane_set varied; /* those that have a code */
    uint8_t fill[CHUNK_FILLS];
    uint8_t codes[];
} hex_packed;

/* Room for a chunk that is only looked at. Its planes are not from hex_plane_new. */
typedef struct hex_peek {
    hex_chunk chunk;
    _Alignas(64) uint8_t planes[CHUNK_PLANES][CHUNK_CELLS];
} hex_peek;

/* Unless `tightly`, a noisy plane is copied as it is, which takes a tenth of the time. */
hex_packed *hex_pack(const hex_chunk *chunk, bool tightly);
hex_packed *hex_packed_share(hex_packed *packed);
/* Takes null too. */
void hex_packed_release(hex_packed *packed);

/* Of a plane that is in `varied`. */
void hex_packed_read_plane(const hex_packed *packed, int plane, uint8_t bytes[CHUNK_CELLS]);
const hex_chunk *hex_packed_peek(const hex_packed *packed, hex_peek *room);
/* Replaces all that `chunk` holds. */
void hex_packed_restore(const hex_packed *packed, hex_chunk *chunk);

#endif
