/* Blends a byte into the rows of each plane, and leaves alone the planes that it would not change. */
#include "grid/lanes.h"
/* The width of vectors is now set. */
#include "grid/masked_fill.h"

static bool blend(uint8_t *plane, const hex_mask *cells, uint8_t paint, uint8_t kept, hex_mask *changed) {
    uint32_t any = 0;
    for (int row = 0; row < CHUNK_ROWS; row++) {
        if (!cells->rows[row]) continue;
        uint32_t differs = 0;
        FOR_LANES (x) {
            const hex_lanes old = load(plane + row * CHUNK_X + x);
            const hex_lanes flipped = (old ^ (int8_t)paint) & (int8_t)~kept & to_mask(cells->rows[row] >> x);
            store(plane + row * CHUNK_X + x, old ^ flipped);
            differs |= to_bits(flipped != 0) << x;
        }
        any |= differs;
        if (changed) changed->rows[row] |= differs;
    }
    return any;
}

bool hex_masked_fill(hex_chunk *chunk, const hex_mask *cells, uint64_t paint, uint64_t kept, hex_mask *new_blocks) {
    uint32_t everywhere = UINT32_MAX;
    for (int row = 0; row < CHUNK_ROWS; row++) everywhere &= cells->rows[row];
    bool changed = false;
    for (int plane = 0; plane < CELL_PLANES; plane++, paint >>= 8, kept >>= 8) {
        hex_mask *noted = plane <= HEX_PLANE_BLOCK_HIGH ? new_blocks : NULL;
        const uint8_t fill = (uint8_t)((chunk->fill[plane] & kept) | (paint & ~kept));
        if (!chunk->planes[plane] && fill == chunk->fill[plane]) continue;
        if (!chunk->planes[plane] && everywhere == UINT32_MAX) {
            chunk->fill[plane] = fill;
            changed = true;
            if (noted) *noted = *cells;
            continue;
        }
        changed |= blend(hex_chunk_open_plane(chunk, plane), cells, (uint8_t)paint, (uint8_t)kept, noted);
    }
    return changed;
}
