/* Labels one chunk: sorts its cells into a mask for each phase, and cuts the masks that have changed into local
 * components. */
#include "fields/components/vector/passes.h"

/* The cells of one phase. */
typedef struct sorted {
    hex_mask cells;
    hex_mask starts, commonest; /* only if MIXED: the first cell of each run, and the liquid with the most cells */
    uint16_t fluid, commonest_fluid;
} sorted;

HEX_INLINE void match(const uint8_t *plane, uint8_t byte, int first_row, hex_mask *found) {
    const hex_lanes wanted = hex_lanes_of(byte);
#pragma GCC unroll 16
    for (int row = first_row; row < CHUNK_ROWS; row++) {
        uint32_t cells = 0;
        FOR_LANES (x) cells |= to_bits(load(plane + (size_t)row * CHUNK_X + x) == wanted) << x;
        found->rows[row] = cells;
    }
}

/* It has no cell before the row. */
static void find_block(const hex_chunk *chunk, uint16_t block, int first_row, hex_mask *found) {
    const uint8_t *low = chunk->planes[HEX_PLANE_BLOCK], *high = chunk->planes[HEX_PLANE_BLOCK_HIGH];
    memset(found->rows, 0, (size_t)first_row * sizeof *found->rows);
    match(low ? low : high, (uint8_t)(low ? block : block >> 8), first_row, found);
    if (!low || !high) return;
    hex_mask also;
    match(high, (uint8_t)(block >> 8), first_row, &also);
    for (int row = first_row; row < CHUNK_ROWS; row++) found->rows[row] &= also.rows[row];
}

static void add_fluid(sorted *phase, uint16_t fluid, const hex_mask *cells) {
    if (phase->fluid == WALL) {
        phase->fluid = phase->commonest_fluid = fluid;
        phase->cells = *cells;
        return;
    }
    if (phase->fluid != fluid && phase->fluid != MIXED) {
        phase->fluid = MIXED;
        phase->commonest = phase->cells;
        for (int row = 0; row < CHUNK_ROWS; row++)
            phase->starts.rows[row] = phase->cells.rows[row] & ~(phase->cells.rows[row] << 1);
    }
    hex_mask_add(&phase->cells, cells);
    if (phase->fluid != MIXED) return;
    for (int row = 0; row < CHUNK_ROWS; row++) phase->starts.rows[row] |= cells->rows[row] & ~(cells->rows[row] << 1);
    if (count_cells(cells) <= count_cells(&phase->commonest)) return;
    phase->commonest = *cells;
    phase->commonest_fluid = fluid;
}

/* Looks for each block that the phases have, if those are fewer than a chunk is likely to. */
static bool sort_by_known_blocks(const hex_components *components, const hex_chunk *chunk, uint32_t wanted,
                                 sorted phases[PHASES]) {
    if (chunk->planes[HEX_PLANE_BLOCK_HIGH] || !chunk->planes[HEX_PLANE_BLOCK]) return false;
    int32_t count = 0;
    FOR_BITS (phase, wanted) count += components->phase_blocks[phase].count;
    if (count > FEW_BLOCKS) return false;
    FOR_BITS (phase, wanted)
        for (int32_t i = 0; i < components->phase_blocks[phase].count; i++) {
            const uint16_t block = components->phase_blocks[phase].blocks[i];
            if (block >> 8 != chunk->fill[HEX_PLANE_BLOCK_HIGH]) continue;
            hex_mask found;
            match(chunk->planes[HEX_PLANE_BLOCK], (uint8_t)block, 0, &found);
            if (!is_empty(&found)) add_fluid(&phases[phase], components->fluids[block], &found);
        }
    return true;
}

/* A chunk seldom has more than three or four blocks, so each gets a pass of its own. */
static void sort_cells(const hex_components *components, const hex_chunk *chunk, uint32_t wanted,
                       sorted phases[PHASES]) {
    phases[GAS].fluid = phases[LIQUID].fluid = WALL;
    if (sort_by_known_blocks(components, chunk, wanted, phases)) return;
    hex_mask seen = {{0}}, found;
    FOR_MASK (at)
        for (uint32_t rows = 0; (rows = filled(~load_words(seen.rows + at)));) {
            const int row = at + __builtin_ctz(rows);
            const uint16_t block = hex_chunk_block(chunk, row * CHUNK_X + __builtin_ctz(~seen.rows[row]));
            const uint16_t fluid = components->fluids[block];
            const int phase = fluid == HEX_AIR ? GAS : LIQUID;
            find_block(chunk, block, row, &found);
            hex_mask_add(&seen, &found);
            if (fluid != WALL && wanted >> phase & 1) add_fluid(&phases[phase], fluid, &found);
        }
}

/* Fills in all that follows from the rows, which are empty but for a set of layers. */
static void outline(hex_cell_set *cells, uint32_t within) {
    uint32_t layers = 0, ways = 0;
    memset(cells->faces, 0, sizeof cells->faces);
    FOR_BITS (y, within) {
        const uint32_t *layer = cells->rows + (size_t)y * CHUNK_Z;
        uint32_t right = 0, left = 0;
        words any = {0};
        FOR_WORDS (z) {
            const words rows = load_words(layer + z);
            right |= top_bits(rows) << z;
            left |= top_bits(rows << 31) << z;
            any |= rows;
        }
        cells->faces[RIGHT][y] = right;
        cells->faces[LEFT][y] = left;
        cells->faces[AFTER][y] = layer[CHUNK_Z - 1];
        cells->faces[BEFORE][y] = layer[0];
        layers |= (uint32_t)(filled(any) != 0) << y;
    }
    for (int way = 0; way < ABOVE; way++) ways |= (uint32_t)(filled_rows(cells->faces[way]) != 0) << way;
    ways |= (layers >> (CHUNK_Y - 1)) << ABOVE | (layers & 1) << BELOW;
    ways |= (ways >> RIGHT & ways >> AFTER & 1) << AFTER_RIGHT | (ways >> LEFT & ways >> BEFORE & 1) << BEFORE_LEFT;
    cells->layers = (uint16_t)layers;
    cells->ways = (uint8_t)ways;
}

static uint32_t faces_that_differ(const hex_cell_set *one, const hex_cell_set *other) {
    uint32_t ways = 0;
    for (int way = 0; way < AFTER_RIGHT; way++) {
        words differ = {0};
        FOR_WORDS (z) differ |= load_words(hex_face(one, way) + z) ^ load_words(hex_face(other, way) + z);
        ways |= (uint32_t)(filled(differ) != 0) << way;
    }
    return ways | (ways >> RIGHT & ways >> AFTER & 1) << AFTER_RIGHT |
           (ways >> LEFT & ways >> BEFORE & 1) << BEFORE_LEFT;
}

static void keep_cells(hex_components *components, hex_label_map *map, const hex_cell_set *cells) {
    const bool owned = map->cells != &components->no_cells && map->cells != &components->all_cells;
    const bool full =
        cells->layers == UINT16_MAX && memcmp(cells->rows, components->all_cells.rows, sizeof cells->rows) == 0;
    if (cells->layers && !full) {
        if (!owned) map->cells = hex_new_aligned(sizeof *cells);
        *map->cells = *cells;
    } else {
        if (owned) free(map->cells);
        map->cells = full ? &components->all_cells : &components->no_cells;
    }
    if (!cells->layers) return;
    const int layer = (31 - __builtin_clz(cells->layers)) * CHUNK_Z;
    const int row = layer + 31 - __builtin_clz(filled_rows(cells->rows + layer));
    map->main.last_cell = (uint16_t)(row * CHUNK_X + 31 - __builtin_clz(cells->rows[row]));
}

/* Replaces what the map holds, and lists what that means for the components and for the chunks around. */
static void renew(hex_components *components, hex_label_map *map, const hex_cell_set *cells, uint16_t main_fluid,
                  hex_minors *minors, hex_label_scratch *scratch) {
    const int32_t chunk = map->main.chunk;
    uint32_t ways =
        main_fluid == map->main.fluid ? faces_that_differ(map->cells, cells) : map->cells->ways | cells->ways;
    ways |= hex_cells_of_minors(components, map)->ways | (minors ? minors->cells.ways : 0);
    *HEX_PUSH(scratch->changes) =
        (hex_label_change){chunk, (uint8_t)(map - components->by_chunk[chunk].maps), (uint8_t)ways};
    for (uint32_t i = 0; map->minors && i < map->minors->count; i++)
        if (map->minors->locals[i].component) *HEX_PUSH(scratch->leaving) = &map->minors->locals[i];
    if (!minors) free(map->old_minors);
    map->old_minors = map->minors;
    map->minors = minors;
    map->main.fluid = main_fluid;
    map->changed = true;
    map->version++;
    keep_cells(components, map, cells);
}

/* WALL empties it. */
static void fill_map(hex_components *components, hex_label_map *map, uint16_t fluid, hex_label_scratch *scratch) {
    const hex_cell_set *cells = fluid == WALL ? &components->no_cells : &components->all_cells;
    if (map->fluid == fluid && map->cells == cells) return;
    map->fluid = fluid;
    map->has_flats = false;
    renew(components, map, cells, fluid, NULL, scratch);
}

static bool is_as_before(const hex_components *components, const hex_label_map *map, const sorted *phase) {
    if (phase->fluid != map->fluid || phase->fluid == MIXED || (map->has_flats && components->with_flats)) return false;
    return memcmp(hex_map_rows(map), phase->cells.rows, sizeof phase->cells) == 0;
}

/* The set of ways that lead to a chunk. */
static uint32_t open_ways(const hex_components *components, int32_t chunk) {
    uint32_t ways = 0;
    for (int way = 0; way < AFTER_RIGHT; way++)
        ways |= (uint32_t)(components->by_chunk[chunk].near[way] < components->world->grid.count) << way;
    return ways;
}

HEX_INLINE void fetch_locals(const hex_label_map *map) {
    if (map->old_minors) fetch(map->old_minors, offsetof(hex_minors, merged));
    if (map->minors) fetch(map->minors->locals, HEX_MIN(map->minors->count, 32) * sizeof(hex_local_component));
}

static void label_phase(hex_components *components, hex_label_map *map, sorted *phase, const hex_chunk *blocks,
                        hex_label_scratch *scratch) {
    const bool mixed = phase->fluid == MIXED;
    hex_cell_set largest, rest;
    if (outgrows_cache(components)) fetch_locals(map);
    outline(&largest, ISA(hex_flood_fill)((mixed ? &phase->commonest : &phase->cells)->rows, UINT16_MAX, largest.rows));
    uint32_t layers = 0;
    for (int y = 0; y < CHUNK_Y; y++) {
        words any = {0};
        FOR_WORDS (z) {
            const int at = y * CHUNK_Z + z;
            const words left = load_words(phase->cells.rows + at) & ~load_words(largest.rows + at);
            store_words(rest.rows + at, left);
            any |= left;
        }
        layers |= (uint32_t)(filled(any) != 0) << y;
    }
    hex_minors *minors = NULL;
    map->has_flats = layers && !mixed && !components->with_flats &&
                     ISA(hex_drop_flats)(rest.rows, layers, open_ways(components, map->main.chunk));
    if (layers) {
        FOR_MASK (at) {
            const words left = load_words(rest.rows + at);
            store_words(phase->starts.rows + at, left & (mixed ? load_words(phase->starts.rows + at) : ~(left << 1)));
        }
        outline(&rest, layers);
        const hex_minor_cells from = {&rest, &phase->starts, mixed ? blocks : NULL, map->main.chunk, phase->fluid};
        minors = ISA(hex_label_minors)(components, from, map->old_minors, scratch);
        minors->all = phase->cells;
    }
    map->fluid = phase->fluid;
    renew(components, map, &largest, phase->commonest_fluid, minors, scratch);
}

void ISA(hex_label_chunk)(hex_components *components, int32_t chunk, uint32_t phases, hex_label_scratch *scratch) {
    hex_label_map *maps = components->by_chunk[chunk].maps;
    const int32_t only = hex_world_only_block(components->world, chunk);
    if (only >= 0) {
        const uint16_t fluid = components->fluids[only];
        FOR_BITS (phase, phases)
            fill_map(components, &maps[phase], (fluid == HEX_AIR) == (phase == GAS) ? fluid : WALL, scratch);
        return;
    }
    FOR_BITS (phase, outgrows_cache(components) ? phases : 0) {
        fetch(maps[phase].cells, sizeof(hex_cell_set));
        if (maps[phase].minors) fetch(maps[phase].minors, sizeof(hex_cell_set));
        if (maps[phase].old_minors) __builtin_prefetch(&maps[phase].old_minors->size);
    }
    hex_peek room;
    const hex_chunk *blocks = hex_world_peek(components->world, chunk, &room);
    if (outgrows_cache(components) && blocks->planes[HEX_PLANE_BLOCK])
        fetch(blocks->planes[HEX_PLANE_BLOCK], CHUNK_CELLS);
    sorted found[PHASES];
    sort_cells(components, blocks, phases, found);
    FOR_BITS (phase, phases) {
        if (found[phase].fluid == WALL)
            fill_map(components, &maps[phase], WALL, scratch);
        else if (!is_as_before(components, &maps[phase], &found[phase]))
            label_phase(components, &maps[phase], &found[phase], blocks, scratch);
    }
}
