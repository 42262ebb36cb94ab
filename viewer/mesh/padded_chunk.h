/* A chunk as it is meshed: its cells, padded with one cell of its neighbours' blocks. The daemon reports only a change
 * of block across a border, so what depends on more of the padding must mark its chunks dirty itself. */
#ifndef HEX_VIEWER_MESH_PADDED_CHUNK_H
#define HEX_VIEWER_MESH_PADDED_CHUNK_H

#include <string.h>

#include "base/mix.h"
#include "model/mode_data.h"

enum { PAD_ROW = CHUNK_X + 2, PAD_LAYER = PAD_ROW * (CHUNK_Z + 2), PAD_CELLS = PAD_LAYER * (CHUNK_Y + 2) };
enum { PAD_LAYER_ROWS = CHUNK_Z + 2, PAD_ROWS = PAD_LAYER_ROWS * (CHUNK_Y + 2) };

typedef struct hex_padded_chunk {
    const hex_replica *replica;
    const hex_mode_data *mode_data;
    const hex_chunk *chunk;
    int32_t index;
    hex_point origin;
    uint16_t blocks[PAD_CELLS]; /* what is cut away is HEX_OUTSIDE */
    /* Sets of cells, with a word for each row and a bit for each x from -1 up. */
    uint64_t opaque[PAD_ROWS], translucent[PAD_ROWS];
    /* Only with `has_displaced`: what mesh/displaced_cells.h has taken out of those two. */
    uint64_t displaced_solids[PAD_ROWS], displaced_opaque[PAD_ROWS];
    bool has_displaced;
    bool has_visible_gas;    /* there is a gas that can be seen */
    int sides[2][HEX_SIDES]; /* steps through `blocks`, from an even row and from an odd one */
} hex_padded_chunk;

void hex_padded_chunk_init(hex_padded_chunk *padded, const hex_replica *replica, const hex_mode_data *mode_data,
                           int32_t chunk);

/* Whether no face of the cell can be seen. */
bool hex_is_buried(const hex_padded_chunk *padded, hex_point at);
/* The cells of a row of the chunk itself that have a direction, with a bit for each x from 0 up. */
uint32_t hex_moving_in_row(const hex_padded_chunk *padded, int y, int z);
/* The cells of a row of `blocks` that have this one. */
uint64_t hex_cells_of_block(const uint16_t row[PAD_ROW], uint16_t block);

/* Bits that are the same for a cell every time, and unlike its neighbours'. */
static inline uint64_t hex_noise_at(const hex_padded_chunk *padded, hex_point at) {
    uint64_t place = (uint64_t)(padded->origin.y + at.y) << 32 | (uint64_t)(padded->origin.z + at.z) << 16;
    return hex_mix(place, (uint64_t)padded->origin.x + (uint64_t)at.x);
}

static inline int hex_pad_row(int y, int z) { return (y + 1) * PAD_LAYER_ROWS + z + 1; }
static inline int hex_pad_index(int x, int y, int z) { return (y + 1) * PAD_LAYER + (z + 1) * PAD_ROW + x + 1; }

static inline const uint16_t *hex_block_at(const hex_padded_chunk *padded, hex_point at) {
    return &padded->blocks[hex_pad_index(at.x, at.y, at.z)];
}

/* Only for a cell of the chunk itself. */
static inline uint8_t hex_plane_at(const hex_padded_chunk *padded, int plane, hex_point at) {
    return hex_chunk_byte(padded->chunk, plane, hex_cell_index(at.x, at.y, at.z));
}

/* Likewise, and only in a view mode. */
static inline uint8_t hex_mode_value_at(const hex_padded_chunk *padded, hex_point at) {
    return hex_mode_data_value(padded->mode_data, padded->replica, padded->index, hex_cell_index(at.x, at.y, at.z));
}

static inline const hex_appearance *hex_block_look(const hex_padded_chunk *padded, uint16_t block) {
    return &padded->replica->looks[block];
}

static inline bool hex_hides(const hex_replica *replica, uint16_t neighbour, uint16_t block) {
    const hex_appearance *looks = replica->looks;
    return neighbour == block || looks[neighbour].visibility == HEX_OPAQUE ||
           memcmp(&looks[neighbour], &looks[block], sizeof(hex_appearance)) == 0;
}

static inline bool hex_has_open_surface(const hex_padded_chunk *padded, const uint16_t *block) {
    const hex_appearance *look = hex_block_look(padded, *block);
    return look->liquid && look->visibility == HEX_SEE_THROUGH &&
           hex_block_look(padded, block[PAD_LAYER])->visibility == HEX_FACELESS;
}

#endif
