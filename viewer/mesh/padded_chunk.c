/* Gathers the blocks in and around a chunk, a row at a time. */
#include "grid/lanes.h"

#include "base/memory.h"
#include "mesh/padded_chunk.h"

/* What is read for each of the 27 chunks: a plane, or with a mask of 0 one row that stands for all. */
typedef struct source {
    const uint8_t *planes[2];
    int masks[2];
    uint8_t fills[2][CHUNK_X];
} source;

static const uint64_t WHOLE_ROW = (UINT64_C(1) << PAD_ROW) - 1;

static void open_source(source *from, const hex_replica *replica, int32_t chunk) {
    static const hex_chunk outside = {.fill = {HEX_OUTSIDE}};
    const hex_chunk *cells = chunk < 0 ? &outside : &replica->chunks[chunk];
    for (int plane = 0; plane < 2; plane++) {
        memset(from->fills[plane], cells->fill[plane], CHUNK_X);
        from->planes[plane] = cells->planes[plane] ? cells->planes[plane] : from->fills[plane];
        from->masks[plane] = cells->planes[plane] ? -1 : 0;
    }
}

HEX_INLINE uint16_t block_in(const source *from, int cell, bool wide) {
    const int high = wide ? from->planes[1][cell & from->masks[1]] << 8 : 0;
    return (from->planes[0][cell & from->masks[0]] | high) & HEX_NO_BLOCK;
}

/* A row holds few blocks, so each is looked up once, and found in all its cells by one comparison. */
HEX_INLINE void read_row(hex_padded_chunk *padded, int at, const source from[3], int first, bool wide) {
    const hex_appearance *looks = padded->replica->looks;
    const uint8_t *low = from[1].planes[0] + (first & from[1].masks[0]);
    const uint8_t *high = from[1].planes[1] + (first & from[1].masks[1]);
    uint16_t *restrict to = &padded->blocks[(size_t)at * PAD_ROW];
    for (int x = 0; x < CHUNK_X; x++) to[x + 1] = wide ? (low[x] | high[x] << 8) & HEX_NO_BLOCK : low[x];
    uint64_t by_visibility[HEX_OPAQUE + 1] = {0};
    by_visibility[looks[to[0] = block_in(&from[0], first + CHUNK_X - 1, wide)].visibility] = 1;
    by_visibility[looks[to[CHUNK_X + 1] = block_in(&from[2], first, wide)].visibility] |= UINT64_C(2) << CHUNK_X;
    for (uint32_t left = UINT32_MAX, alike = 0; left; left &= ~alike) {
        const int leader = __builtin_ctz(left);
        FOR_LANES (x) {
            hex_lanes same = load(low + x) == (signed char)low[leader];
            alike |= to_bits(wide ? same & (load(high + x) == (signed char)high[leader]) : same) << x;
        }
        const hex_appearance *look = &looks[wide ? to[leader + 1] : low[leader]];
        by_visibility[look->visibility] |= (uint64_t)(alike & left) << 1;
        padded->has_visible_gas |= look->gas & (look->color[3] != 0);
    }
    padded->opaque[at] = by_visibility[HEX_OPAQUE];
    padded->translucent[at] = by_visibility[HEX_SEE_THROUGH];
}

/* `wide` is whether any block's id may need its high byte. */
HEX_INLINE void read_layers(hex_padded_chunk *padded, const source sources[AROUND], bool wide) {
    for (int y = -1; y <= CHUNK_Y; y++) {
        const source *from = &sources[hex_around_of((hex_point){-1, y, 0})];
        const int at = hex_pad_row(y, 0), first = hex_wrapped_index((hex_point){0, y, 0});
        read_row(padded, at - 1, from - 3, first + CHUNK_LAYER - CHUNK_X, wide);
        for (int z = 0; z < CHUNK_Z; z++) read_row(padded, at + z, from, first + z * CHUNK_X, wide);
        read_row(padded, at + CHUNK_Z, from + 3, first, wide);
    }
}

static void read_rows(hex_padded_chunk *padded) {
    int32_t around[AROUND];
    source sources[AROUND];
    bool wide = false;
    hex_grid_around(&padded->replica->grid, padded->index, around);
    for (int which = 0; which < AROUND; which++) {
        open_source(&sources[which], padded->replica, around[which]);
        wide |= sources[which].masks[1] || sources[which].fills[1][0];
    }
    padded->has_visible_gas = false;
    if (wide)
        read_layers(padded, sources, true);
    else
        read_layers(padded, sources, false);
}

static uint64_t kept_in_row(const hex_cut *cut, hex_point first) {
    if (cut->axis != HEX_AXIS_X) return hex_is_cut_away(cut, first) ? 0 : WHOLE_ROW;
    uint64_t lower = (UINT64_C(1) << HEX_CLAMP(cut->at - first.x + !cut->keeps_high, 0, PAD_ROW)) - 1;
    return cut->keeps_high ? WHOLE_ROW & ~lower : lower;
}

/* What is cut away reads as the outside, so the cells beside it get faces as those at the world's edge do. */
static void cut_rows(hex_padded_chunk *padded) {
    const hex_point origin = padded->origin;
    for (int y = -1; y <= CHUNK_Y; y++)
        for (int z = -1; z <= CHUNK_Z; z++) {
            uint64_t kept =
                kept_in_row(&padded->mode_data->settings.cut, (hex_point){origin.x - 1, origin.y + y, origin.z + z});
            const int at = hex_pad_row(y, z);
            padded->opaque[at] &= kept;
            padded->translucent[at] &= kept;
            for (uint64_t gone = WHOLE_ROW & ~kept; gone; gone &= gone - 1)
                padded->blocks[at * PAD_ROW + __builtin_ctzll(gone)] = HEX_OUTSIDE;
        }
}

/* So that what a vessel holds can be seen through its walls. */
static void make_only_liquids_opaque(hex_padded_chunk *padded) {
    for (int at = 0; at < PAD_ROWS; at++) {
        const uint64_t all = padded->opaque[at] | padded->translucent[at];
        padded->opaque[at] = 0;
        for (uint64_t left = all; left; left &= left - 1)
            if (hex_block_look(padded, padded->blocks[at * PAD_ROW + __builtin_ctzll(left)])->liquid)
                padded->opaque[at] |= left & -left;
        padded->translucent[at] = all & ~padded->opaque[at];
    }
}

/* In a view mode a see-through cell is opaque unless it has the plain value. A cell of the padding has a known value
 * only if its block implies one; otherwise it stays see-through, which at worst leaves a face that the neighbour
 * hides. */
static void make_marked_cells_opaque(hex_padded_chunk *padded) {
    if (padded->mode_data->settings.mode == HEX_MODE_PRESSURE) {
        make_only_liquids_opaque(padded);
        return;
    }
    const int plain = hex_mode_data_plain_value(padded->mode_data);
    for (int at = 0; at < PAD_ROWS; at++) {
        if (plain < 0) padded->opaque[at] |= padded->translucent[at];
        for (uint64_t left = padded->translucent[at]; left && padded->mode_data->settings.mode == HEX_MODE_STRESS;
             left &= left - 1)
            if (hex_block_look(padded, padded->blocks[at * PAD_ROW + __builtin_ctzll(left)])->liquid)
                padded->opaque[at] |= left & -left;
    }
    for (int row = 0; !hex_mode_data_is_plain(padded->mode_data, padded->replica, padded->index) && row < CHUNK_ROWS;
         row++) {
        const int y = row / CHUNK_Z, z = row % CHUNK_Z, at = hex_pad_row(y, z);
        FOR_BITS (x, (uint32_t)((padded->translucent[at] & ~padded->opaque[at]) >> 1))
            padded->opaque[at] |= (uint64_t)(hex_mode_value_at(padded, (hex_point){(int)x, y, z}) != plain) << (x + 1);
    }
    for (int at = 0; at < PAD_ROWS; at++) padded->translucent[at] &= ~padded->opaque[at];
}

void hex_padded_chunk_init(hex_padded_chunk *padded, const hex_replica *replica, const hex_mode_data *mode_data,
                           int32_t chunk) {
    padded->replica = replica;
    padded->mode_data = mode_data;
    padded->index = chunk;
    padded->chunk = &replica->chunks[chunk];
    padded->origin = hex_grid_origin(&replica->grid, chunk);
    padded->has_displaced = false;
    read_rows(padded);
    if (mode_data->settings.cut.axis) cut_rows(padded);
    if (mode_data->settings.mode) make_marked_cells_opaque(padded);
    for (int odd = 0; odd < 2; odd++)
        for (int side = 0; side < HEX_SIDES; side++) {
            hex_point to = hex_point_plus((hex_point){.z = odd}, hex_side(side));
            padded->sides[odd][side] = hex_pad_index(to.x, 0, to.z) - hex_pad_index(0, 0, odd);
        }
}

bool hex_is_buried(const hex_padded_chunk *padded, hex_point at) {
    const hex_replica *replica = padded->replica;
    const uint16_t *block = hex_block_at(padded, at);
    const int *sides = padded->sides[at.z & 1];
    bool buried = hex_hides(replica, block[PAD_LAYER], *block) && hex_hides(replica, block[-PAD_LAYER], *block);
    for (int side = 0; buried && side < HEX_SIDES; side++)
        buried = hex_hides(replica, block[sides[side]], *block) && !hex_has_open_surface(padded, block + sides[side]);
    return buried;
}

uint32_t hex_moving_in_row(const hex_padded_chunk *padded, int y, int z) {
    const uint8_t *directions = padded->chunk->planes[HEX_PLANE_DIRECTION];
    if (!directions) return padded->chunk->fill[HEX_PLANE_DIRECTION] == HEX_STILL ? 0 : UINT32_MAX;
    uint32_t moving = 0;
    FOR_LANES (x) moving |= to_bits(load(directions + hex_cell_index(x, y, z)) != HEX_STILL) << x;
    return moving;
}

uint64_t hex_cells_of_block(const uint16_t row[PAD_ROW], uint16_t block) {
    uint8_t same[CHUNK_X];
    for (int x = 0; x < CHUNK_X; x++) same[x] = row[x] == block ? UINT8_MAX : 0;
    uint64_t cells = (uint64_t)(row[CHUNK_X] == block) << CHUNK_X | (uint64_t)(row[CHUNK_X + 1] == block)
                                                                        << (CHUNK_X + 1);
    FOR_LANES (x) cells |= (uint64_t)to_bits(load(same + x)) << x;
    return cells;
}
