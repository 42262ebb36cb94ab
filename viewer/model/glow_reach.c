/* Flood-fills from the glowing cells, with a bit for each cell. */
#include "model/glow_reach.h"

#include "model/cell_color.h"

enum { SIDE = HEX_GLOW_BRICK };

/* By y and z, each with an empty rim. */
typedef uint32_t brick[SIDE + 2][SIDE + 2];

static const hex_mask *clear_cells_of(const hex_replica *replica, hex_clear_cells *clear, int32_t index) {
    if (clear[index]) return clear[index];
    hex_mask *mask = clear[index] = hex_new(1, sizeof *mask);
    const hex_chunk *chunk = &replica->chunks[index];
    const int32_t height = replica->grid.size.y - hex_grid_origin(&replica->grid, index).y;
    const bool is_uniform = hex_chunk_has_one_block(chunk);
    for (int row = 0; row < CHUNK_ROWS; row++) {
        uint32_t bits = 0;
        for (int x = 0; x < (is_uniform ? 1 : CHUNK_X); x++) {
            const uint16_t block = hex_chunk_block(chunk, row * CHUNK_X + x) & HEX_NO_BLOCK;
            bits |= (uint32_t)(replica->looks[block].visibility != HEX_OPAQUE && block != HEX_OUTSIDE) << x;
        }
        mask->rows[row] = row / CHUNK_Z >= height ? UINT32_MAX : is_uniform ? -bits : bits;
    }
    return mask;
}

/* From a multiple of CHUNK_X. Over the world all is clear, and beside and under it nothing. */
static uint32_t clear_row(const hex_replica *replica, hex_clear_cells *clear, hex_point at) {
    if (!hex_grid_holds(&replica->grid, at)) return at.y >= replica->grid.size.y ? UINT32_MAX : 0;
    return clear_cells_of(replica, clear, hex_grid_chunk_of(&replica->grid, at))->rows[hex_wrapped_index(at) / CHUNK_X];
}

/* A face may count toward the cube beside its cell's, so the cells that touch the cube are taken too. */
static void seed(brick lit, const hex_replica *replica, hex_point cube) {
    for (int y = -1; y <= HEX_GLOW_CUBE; y++)
        for (int z = -1; z <= HEX_GLOW_CUBE; z++)
            for (int x = -1; x <= HEX_GLOW_CUBE; x++) {
                const hex_point at = {cube.x + x, cube.y + y, cube.z + z};
                if (!hex_grid_holds(&replica->grid, at)) continue;
                const hex_chunk *chunk = &replica->chunks[hex_grid_chunk_of(&replica->grid, at)];
                const int cell = hex_wrapped_index(at);
                const hex_appearance *look = hex_look_in_state(replica, hex_chunk_block(chunk, cell) & HEX_NO_BLOCK,
                                                               hex_chunk_byte(chunk, HEX_PLANE_STATE, cell));
                if (hex_shines(look, hex_chunk_byte(chunk, HEX_PLANE_HEAT, cell)))
                    lit[1 + HEX_GLOW_MARGIN + y][1 + HEX_GLOW_MARGIN + z] |= 1U << (HEX_GLOW_MARGIN + x);
            }
}

/* Within the layers from `low` to `high`. The brick's first row is an even one of the world. */
static void spread(brick lit, brick clear, int low, int high) {
    brick level;
    memset(level[low - 1], 0, sizeof level[0]);
    memset(level[high + 1], 0, sizeof level[0]);
    for (int y = low; y <= high; y++)
        for (int z = 1; z <= SIDE; z++) {
            const uint32_t own = lit[y][z], beside = lit[y][z - 1] | lit[y][z + 1], even = -(uint32_t)(z & 1);
            level[y][z] = own | (((own | (beside & even)) << 1 | (own | (beside & ~even)) >> 1 | beside) & clear[y][z]);
        }
    for (int y = low; y <= high; y++)
        for (int z = 1; z <= SIDE; z++) lit[y][z] = level[y][z] | ((level[y - 1][z] | level[y + 1][z]) & clear[y][z]);
}

void hex_find_glow_reach(hex_glow_reach *reach, const hex_replica *replica, hex_clear_cells *clear, hex_point cube,
                         int steps) {
    const hex_point first = {cube.x - HEX_GLOW_MARGIN, cube.y - HEX_GLOW_MARGIN, cube.z - HEX_GLOW_MARGIN};
    const int shift = first.x & (CHUNK_X - 1);
    brick open, lit = {{0}}, planes[4] = {{{0}}};
    for (int y = 0; y < SIDE; y++)
        for (int z = 0; z < SIDE; z++) {
            const hex_point at = {first.x - shift, first.y + y, first.z + z};
            const uint64_t next = clear_row(replica, clear, (hex_point){at.x + CHUNK_X, at.y, at.z});
            open[y + 1][z + 1] = (uint32_t)((next << CHUNK_X | clear_row(replica, clear, at)) >> shift);
        }
    seed(lit, replica, cube);
    /* What is lit stays so. Flipping the bits in which each number differs from the next leaves a cell its first. */
    for (int step = 0; step <= steps; step++) {
        const int low = HEX_MAX(HEX_GLOW_MARGIN - step, 1);
        const int high = HEX_MIN(HEX_GLOW_MARGIN + HEX_GLOW_CUBE + 1 + step, SIDE);
        if (step) spread(lit, open, low, high);
        FOR_BITS (plane, (uint32_t)((15 - step) ^ (step < steps ? 14 - step : 0)))
            for (int y = low; y <= high; y++)
                for (int z = 1; z <= SIDE; z++) planes[plane][y][z] ^= lit[y][z];
    }
    for (int y = 0; y < SIDE; y++)
        for (int z = 0; z < SIDE; z++)
            for (int plane = 0; plane < 4; plane++) reach->bits[y][z][plane] = planes[plane][y + 1][z + 1];
}
