/* A chunk as it is meshed: its cells, and the blocks in a rim of one cell. The daemon reports only a change of block
 * across a border, so nothing that is drawn may depend on another field of the rim. */
#ifndef HEX_VIEWER_SURROUND_H
#define HEX_VIEWER_SURROUND_H

#include <string.h>

#include "replica.h"

enum { PAD_ROW = CHUNK_X + 2, PAD_LAYER = PAD_ROW * (CHUNK_Z + 2), PAD_CELLS = PAD_LAYER * (CHUNK_Y + 2) };

typedef struct hex_surround {
    const hex_replica *replica;
    const hex_chunk *chunk;
    hex_point origin;
    uint16_t blocks[PAD_CELLS];
    int sides[2][HEX_SIDES]; /* steps through `blocks`, from an even row and from an odd one */
} hex_surround;

void hex_surround_init(hex_surround *near, const hex_replica *replica, int32_t chunk);

/* Whether no face of the cell can be seen. */
bool hex_is_buried(const hex_surround *near, hex_point at);
/* Bits that are the same for a cell every time, and unlike its neighbours'. */
uint64_t hex_grain_at(const hex_surround *near, hex_point at);

static inline int hex_pad_index(int x, int y, int z) { return (y + 1) * PAD_LAYER + (z + 1) * PAD_ROW + x + 1; }

static inline const uint16_t *hex_block_at(const hex_surround *near, hex_point at) {
    return &near->blocks[hex_pad_index(at.x, at.y, at.z)];
}

/* Only for a cell of the chunk itself. */
static inline uint8_t hex_field_at(const hex_surround *near, int plane, hex_point at) {
    return hex_chunk_byte(near->chunk, plane, hex_cell_index(at.x, at.y, at.z));
}

static inline const hex_look *hex_look_of(const hex_surround *near, uint16_t block) {
    return &near->replica->looks[block];
}

static inline bool hex_hides(const hex_replica *replica, uint16_t neighbour, uint16_t block) {
    const hex_look *looks = replica->looks;
    return neighbour == block || looks[neighbour].sight == HEX_OPAQUE ||
           memcmp(&looks[neighbour], &looks[block], sizeof(hex_look)) == 0;
}

static inline bool hex_has_open_surface(const hex_surround *near, const uint16_t *block) {
    const hex_look *look = hex_look_of(near, *block);
    return look->liquid && look->sight == HEX_SEE_THROUGH && hex_look_of(near, block[PAD_LAYER])->sight == HEX_FACELESS;
}

#endif
