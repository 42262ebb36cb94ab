/* Finds the main local component of a mask by flooding it, a layer at a time. Most of a layer is reached at once from
 * the one above or below, so it takes few steps. */
#include "fields/components/vector/passes.h"

static int fullest_row(const uint32_t *mask, uint32_t layers) {
    int best = 0, most = 0;
    for (; layers && most < CHUNK_LAYER; layers &= layers - 1) {
        const int layer = __builtin_ctz(layers) * CHUNK_Z;
        if (!filled_rows(mask + layer)) continue;
        const int count = count_layer(mask + layer);
        best = count > most ? layer : best;
        most = HEX_MAX(most, count);
    }
    if (most == CHUNK_LAYER) return best + CHUNK_Z - 1;
    int ranked = 0;
    for (int z = 0; z < CHUNK_Z; z++) ranked = HEX_MAX(ranked, __builtin_popcount(mask[best + z]) * CHUNK_Z + z);
    return best + ranked % CHUNK_Z;
}

/* The rest of the runs that have a flooded cell. */
HEX_INLINE words along_x(words flooded, words open) {
    flooded |= ((open + flooded) ^ open) & open;
#pragma GCC unroll 5
    for (int step = 1; step < CHUNK_X; step *= 2) {
        flooded |= flooded >> step & open;
        open &= open >> step;
    }
    return flooded;
}

/* The longest run of the fullest row, and what a straight way along z from it reaches. Returns the layer. */
static int plant_seed(const uint32_t *mask, uint32_t layers, uint32_t *local) {
    const int row = fullest_row(mask, layers), layer = row / CHUNK_Z * CHUNK_Z;
    uint32_t cells = mask[row];
    for (uint32_t longer = cells; cells != UINT32_MAX && (longer &= longer >> 1);) cells = longer;
    local[row] = cells == UINT32_MAX ? cells : hex_run_from(mask[row], 0, __builtin_ctz(cells));
    for (int at = row + 1; at < layer + CHUNK_Z; at++) local[at] = local[at - 1] & mask[at];
    for (int at = row - 1; at >= layer; at--) local[at] = local[at + 1] & mask[at];
    return row / CHUNK_Z;
}

HEX_INLINE void flood_layer(words flooded[LAYER_VECTORS], const uint32_t *mask) {
    for (bool first = true;; first = false) {
        words reach[LAYER_VECTORS], dry = {0}, gained = {0};
        FOR_WORDS (z) {
            const words own = flooded[z / WORDS];
            dry |= load_words(mask + z) & ~own;
            reach[z / WORDS] = own | by_parity(own >> 1, own << 1);
        }
        if (!filled(dry)) return;
        FOR_WORDS (z) {
            const int i = z / WORDS;
            const words own = flooded[i], none = {0};
            const words found =
                load_words(mask + z) & (own << 1 | own >> 1 | previous_rows(i ? reach[i - 1] : none, reach[i]) |
                                        next_rows(reach[i], i + 1 < LAYER_VECTORS ? reach[i + 1] : none));
            gained |= found & ~own;
            flooded[i] |= found;
        }
        if (!filled(gained)) return;
        if (first) continue;
        FOR_WORDS (z) flooded[z / WORDS] = along_x(flooded[z / WORDS], load_words(mask + z));
    }
}

uint32_t ISA(hex_flood_fill)(const uint32_t mask[CHUNK_ROWS], uint32_t layers, uint32_t local[CHUNK_ROWS]) {
    memset(local, 0, CHUNK_ROWS * sizeof *local);

    uint32_t waiting = 1U << plant_seed(mask, layers, local), reached_layers = 0;
    while (waiting) {
        const int y = __builtin_ctz(waiting), at = y * CHUNK_Z;
        const int above = y < CHUNK_Y - 1 ? at + CHUNK_Z : at, below = y > 0 ? at - CHUNK_Z : at;
        waiting &= waiting - 1;
        reached_layers |= 1U << y;
        words flooded[LAYER_VECTORS], up = {0}, down = {0};
        FOR_WORDS (z) {
            const words reached = load_words(local + above + z) | load_words(local + below + z);
            flooded[z / WORDS] = load_words(local + at + z) | reached;
            flooded[z / WORDS] &= load_words(mask + at + z);
        }
        flood_layer(flooded, mask + at);
        FOR_WORDS (z) {
            store_words(local + at + z, flooded[z / WORDS]);
            up |= flooded[z / WORDS] & load_words(mask + above + z) & ~load_words(local + above + z);
            down |= flooded[z / WORDS] & load_words(mask + below + z) & ~load_words(local + below + z);
        }
        waiting |= (uint32_t)(filled(up) != 0) << y << 1 | (uint32_t)(filled(down) != 0) << y >> 1;
    }
    return reached_layers;
}

/* The cells of a layer that lie on the upright faces of a set. */
static void find_border(uint32_t border[CHUNK_Z], uint32_t ways) {
    for (int z = 0; z < CHUNK_Z; z++) border[z] = (ways >> LEFT & 1) | (ways >> RIGHT & 1) << (CHUNK_X - 1);
    if (ways >> BEFORE & 1) border[0] = UINT32_MAX;
    if (ways >> AFTER & 1) border[CHUNK_Z - 1] = UINT32_MAX;
}

/* What is kept of one layer is all that the next can touch, so it is done in place. */
bool ISA(hex_drop_flats)(uint32_t cells[CHUNK_ROWS], uint32_t layers, uint32_t ways) {
    uint32_t border[CHUNK_Z];
    find_border(border, ways);
    words dropped = {0};
    FOR_BITS (y, layers & ~((ways >> BELOW & 1) | (ways >> ABOVE & 1) << (CHUNK_Y - 1))) {
        uint32_t *layer = cells + (size_t)y * CHUNK_Z;
        const uint32_t *above = y < CHUNK_Y - 1 ? layer + CHUNK_Z : border, *below = y > 0 ? layer - CHUNK_Z : border;
        words kept[LAYER_VECTORS];
        FOR_WORDS (z)
            kept[z / WORDS] =
                load_words(layer + z) & (load_words(above + z) | load_words(below + z) | load_words(border + z));
        flood_layer(kept, layer);
        FOR_WORDS (z) {
            dropped |= load_words(layer + z) & ~kept[z / WORDS];
            store_words(layer + z, kept[z / WORDS]);
        }
    }
    return filled(dropped) != 0;
}
