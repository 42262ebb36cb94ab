/* Culls hidden faces with bit masks. A face shows where a block meets a gas, the outside, or a see-through block that
 * looks different. */
#include "mesh/face_culling.h"

/* These take a pointer to one row in an array of row masks. A result has a bit for each x of the chunk itself. */
static inline uint32_t own(const uint64_t *row) { return (uint32_t)(*row >> 1); }

static inline uint32_t with_all_sides_in(const uint64_t *row, int odd) {
    uint64_t across = (row[1] & row[-1]) >> odd;
    return (uint32_t)(*row & *row >> 2 & across & across >> 1);
}

static inline uint32_t with_any_side_in(const uint64_t *row, int odd) {
    uint64_t across = (row[1] | row[-1]) >> odd;
    return (uint32_t)(*row | *row >> 2 | across | across >> 1);
}

static inline uint32_t enclosed_by(const uint64_t *row, int odd) {
    return with_all_sides_in(row, odd) & own(row + PAD_LAYER_ROWS) & own(row - PAD_LAYER_ROWS);
}

/* A bit for each side of a cell whose neighbour is in the set. */
static inline uint8_t ring_of(const uint64_t *row, int odd, uint32_t x) {
    /* By the cell's own row from side 3 to side 0, and by the next row from side 2 to side 1. */
    static const uint8_t beside[8] = {0, 8, 0, 8, 1, 9, 1, 9}, front[4] = {0, 4, 2, 6};
    return (uint8_t)(beside[*row >> x & 7] | front[row[1] >> odd >> x & 3] | (row[-1] >> odd >> x & 3) << 4);
}

static inline uint8_t faces_not_in(const uint64_t *row, uint8_t ring, uint32_t x) {
    return (uint8_t) ~(ring | (own(row + PAD_LAYER_ROWS) >> x & 1) << HEX_TOP_FACE |
                       (own(row - PAD_LAYER_ROWS) >> x & 1) << HEX_BOTTOM_FACE);
}

static hex_visible_cell *add_opaque(hex_visible_cell *next, const hex_padded_chunk *padded) {
    for (int y = 0; y < CHUNK_Y; y++)
        for (int z = 0; z < CHUNK_Z; z++) {
            const uint64_t *row = &padded->opaque[hex_pad_row(y, z)];
            const int odd = z & 1;
            FOR_BITS (x, own(row) & ~enclosed_by(row, odd)) {
                hex_occluders occluders = {ring_of(row - PAD_LAYER_ROWS, odd, x), ring_of(row, odd, x),
                                           ring_of(row + PAD_LAYER_ROWS, odd, x)};
                *next++ = (hex_visible_cell){
                    (int8_t)x, (int8_t)y, (int8_t)z, faces_not_in(row, occluders.beside, x), {occluders}};
            }
        }
    return next;
}

static hex_visible_cell *add_floor(hex_visible_cell *next, const hex_padded_chunk *padded) {
    for (int z = 0; z < CHUNK_Z; z++) {
        const uint64_t *row = &padded->opaque[hex_pad_row(0, z)];
        FOR_BITS (x, ~own(row))
            if (*hex_block_at(padded, (hex_point){(int)x, 0, z}) != HEX_OUTSIDE)
                *next++ = (hex_visible_cell){
                    (int8_t)x, -1, (int8_t)z, 1 << HEX_TOP_FACE, {{.above = ring_of(row, z & 1, x)}}};
    }
    return next;
}

/* Moves the cells that look like this block from `left` to `kind`. */
static void take_kind(const hex_padded_chunk *padded, uint16_t block, uint64_t left[PAD_ROWS],
                      uint64_t kind[PAD_ROWS]) {
    for (int at = 0; at < PAD_ROWS; at++) {
        const uint16_t *blocks = &padded->blocks[(size_t)at * PAD_ROW];
        kind[at] = left[at];
        if (!left[at]) continue;
        for (uint64_t others = left[at] & ~hex_cells_of_block(blocks, block); others; others &= others - 1)
            if (!hex_hides(padded->replica, blocks[__builtin_ctzll(others)], block)) kind[at] &= ~(others & -others);
        left[at] &= ~kind[at];
    }
}

static hex_visible_cell *add_kind(hex_visible_cell *next, const hex_padded_chunk *padded, const uint64_t kind[PAD_ROWS],
                                  bool wet) {
    uint64_t hiding[PAD_ROWS], open[PAD_ROWS];
    for (int at = 0; at < PAD_ROWS; at++) hiding[at] = padded->opaque[at] | kind[at];
    for (int at = 0, over = PAD_LAYER_ROWS; over < PAD_ROWS; at++, over++)
        open[at] = wet ? kind[at] & ~(padded->opaque[over] | padded->translucent[over]) : 0;
    /* A liquid is stretched to meet a displaced solid, so that still hides it and covers it. */
    for (int at = 0; wet && padded->has_displaced && at < PAD_ROWS; at++) {
        hiding[at] |= padded->displaced_solids[at] & padded->displaced_opaque[at];
        if (at >= PAD_LAYER_ROWS) open[at - PAD_LAYER_ROWS] &= ~padded->displaced_solids[at];
    }
    for (int y = 0; y < CHUNK_Y; y++)
        for (int z = 0; z < CHUNK_Z; z++) {
            const int at = hex_pad_row(y, z), odd = z & 1;
            FOR_BITS (x, own(&kind[at]) & (~enclosed_by(&hiding[at], odd) | with_any_side_in(&open[at], odd))) {
                bool is_open = own(&open[at]) >> x & 1;
                uint8_t lips = is_open ? 0 : ring_of(&open[at], odd, x);
                uint8_t faces = faces_not_in(&hiding[at], ring_of(&hiding[at], odd, x), x) | lips;
                *next++ = (hex_visible_cell){(int8_t)x, (int8_t)y, (int8_t)z, faces, {.lips = lips, .open = is_open}};
            }
        }
    return next;
}

void hex_cull_hidden_faces(hex_visible_cells *visible, const hex_padded_chunk *padded, bool with_floor) {
    hex_visible_cell *next = add_opaque(visible->cells, padded);
    if (with_floor) next = add_floor(next, padded);
    visible->opaque = (size_t)(next - visible->cells);

    uint64_t left[PAD_ROWS], kind[PAD_ROWS];
    memcpy(left, padded->translucent, sizeof left);
    for (int at = hex_pad_row(0, 0); at <= hex_pad_row(CHUNK_Y - 1, CHUNK_Z - 1); at++)
        while (own(&left[at])) {
            const uint16_t block = padded->blocks[at * PAD_ROW + 1 + __builtin_ctz(own(&left[at]))];
            take_kind(padded, block, left, kind);
            next = add_kind(next, padded, kind,
                            hex_block_look(padded, block)->liquid && !padded->mode_data->settings.mode);
        }
    visible->count = (size_t)(next - visible->cells);
}
