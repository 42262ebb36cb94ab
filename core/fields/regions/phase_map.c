/* Sorts cells into kinds, keeps track of the chunks that hold a field's subjects, and gathers its writes. */
#include "fields/regions/phase_map.h"

enum {
    FLOWS = 1 << CELL_KINDS, /* in a block's kinds */
    MOST_IDLE_CHUNKS = 512,
    CELLS_FOR_SEARCH = 32 /* that take as long to look at as a chunk does to search for one block */
};

bool hex_phase_map_init(hex_phase_map *map, const hex_fields *fields,
                        bool (*is_subject)(const hex_fields *fields, int32_t block), bool has_rarefied) {
    static const uint8_t of_phases[] = {[HEX_LIQUID] = IS_LIQUID, [HEX_GAS] = IS_GAS};
    const hex_registry *registry = fields->world->registry;
    *map = (hex_phase_map){.fields = fields, .grid = fields->world->grid, .has_rarefied = has_rarefied, .round = 1};
    if (!fields->requests) return false;
    for (int32_t id = 0; id < registry->block_count; id++)
        if (is_subject(fields, id)) *HEX_PUSH(map->subjects) = (uint16_t)id;
    if (!map->subjects.count) return false;
    map->kinds = hex_new(HEX_NO_BLOCK + 1, 1);
    for (int32_t id = 0; id < registry->block_count; id++)
        map->kinds[id] = of_phases[registry->blocks[id].properties.phase] | (fields->requests[id].flows ? FLOWS : 0);
    FOR_EACH (const uint16_t, id, map->subjects) map->kinds[*id] |= IS_SUBJECT;
    map->has_subject = hex_new((size_t)map->grid.count, 1);
    map->chunks = hex_new((size_t)map->grid.count, sizeof(hex_phase_chunk *));
    hex_sparse_init(&map->written, &map->grid);
    return true;
}

void hex_phase_map_finish(hex_phase_map *map) {
    FOR_EACH (const int32_t, chunk, map->loaded) free(map->chunks[*chunk]);
    hex_sparse_finish(&map->written);
    free(map->written_chunks.items);
    free(map->loaded.items);
    free(map->chunks);
    free(map->has_subject);
    free(map->kinds);
    free(map->subjects.items);
}

static inline unsigned kinds_of(const hex_phase_map *map, const hex_chunk *chunk, int index) {
    const uint16_t block = hex_chunk_block(chunk, index);
    unsigned kinds = map->kinds[block];
    if (block == HEX_AIR && map->has_rarefied && hex_chunk_byte(chunk, HEX_PLANE_STRESS, index) == HEX_RAREFIED)
        return kinds | IS_SUBJECT;
    if (!(kinds & (IS_LIQUID | IS_SUBJECT))) return kinds;
    if (kinds & IS_GAS) return hex_chunk_byte(chunk, HEX_PLANE_STRESS, index) & HEX_EXPANDED ? IS_GAS : kinds;
    const bool is_thrown = hex_chunk_byte(chunk, HEX_PLANE_MOTION, index) == HEX_THROWN;
    if (!(kinds & IS_LIQUID)) return is_thrown ? 0 : kinds;
    /* A liquid that does not flow has a direction as it runs along the ground too. */
    const int direction = hex_chunk_byte(chunk, HEX_PLANE_DIRECTION, index);
    return is_thrown || direction == HEX_TO_DOWN || (direction && kinds & FLOWS) ? IS_SPRAY : IS_LIQUID;
}

static void make_stale(hex_phase_chunk *chunk) {
    for (int row = 0; row < CHUNK_ROWS; row++) chunk->rows[row].stale = UINT32_MAX;
}

static hex_phase_chunk *load(hex_phase_map *map, int32_t chunk) {
    if (!map->chunks[chunk]) {
        make_stale(map->chunks[chunk] = hex_new(1, sizeof(hex_phase_chunk)));
        *HEX_PUSH(map->loaded) = chunk;
    }
    map->chunks[chunk]->round = map->round;
    return map->chunks[chunk];
}

const hex_phase_row *hex_sort_row(hex_phase_map *map, int32_t chunk, int row) {
    static const hex_plane_set sorted_by =
        HEX_BLOCK_PLANES | 1 << HEX_PLANE_STRESS | 1 << HEX_PLANE_DIRECTION | 1 << HEX_PLANE_MOTION;
    hex_phase_row *sorted = &load(map, chunk)->rows[row];
    if (!sorted->stale) return sorted;
    const hex_chunk *cells = hex_world_chunk(map->fields->world, chunk);
    bool is_uniform = true;
    FOR_BITS (plane, sorted_by) is_uniform &= !cells->planes[plane];
    uint32_t by_kinds[FLOWS] = {0};
    if (is_uniform)
        by_kinds[kinds_of(map, cells, 0) % FLOWS] = sorted->stale;
    else
        FOR_BITS (x, sorted->stale) by_kinds[kinds_of(map, cells, row * CHUNK_X + (int)x) % FLOWS] |= 1U << x;
    const uint32_t found[CELL_KINDS] = {by_kinds[IS_GAS] | by_kinds[IS_GAS | IS_SUBJECT], by_kinds[IS_LIQUID],
                                        by_kinds[IS_SPRAY], by_kinds[IS_SUBJECT] | by_kinds[IS_GAS | IS_SUBJECT]};
    for (int kind = 0; kind < CELL_KINDS; kind++)
        sorted->kinds[kind] = (sorted->kinds[kind] & ~sorted->stale) | found[kind];
    sorted->stale = 0;
    return sorted;
}

static bool holds_rarefied(const hex_world *world, int32_t chunk) {
    const int only = hex_world_only_byte(world, chunk, HEX_PLANE_STRESS);
    if (only >= 0) return only == HEX_RAREFIED;
    hex_peek room;
    const hex_chunk *cells = hex_world_peek(world, chunk, &room);
    const uint8_t *stress = cells->planes[HEX_PLANE_STRESS], *end = stress + CHUNK_CELLS;
    for (const uint8_t *at = stress; (at = memchr(at, HEX_RAREFIED, (size_t)(end - at))); at++)
        if (hex_chunk_block(cells, (int)(at - stress)) == HEX_AIR) return true;
    return false;
}

static bool may_hold_subject(const hex_phase_map *map, int32_t chunk) {
    FOR_EACH (const uint16_t, block, map->subjects)
        if (hex_world_may_hold(map->fields->world, chunk, *block)) return true;
    return map->has_rarefied && holds_rarefied(map->fields->world, chunk);
}

static inline bool is_subject(const hex_phase_map *map, const hex_chunk *chunk, int index) {
    const uint16_t block = hex_chunk_block(chunk, index);
    if (block != HEX_AIR) return map->kinds[block] & IS_SUBJECT;
    return map->has_rarefied && hex_chunk_byte(chunk, HEX_PLANE_STRESS, index) == HEX_RAREFIED;
}

static inline bool has_any(const uint32_t layer[CHUNK_Z]) {
    uint32_t any = 0;
    for (int z = 0; z < CHUNK_Z; z++) any |= layer[z];
    return any;
}

static bool has_new_subject(const hex_phase_map *map, int32_t chunk, const hex_mask *changed) {
    const hex_chunk *cells = hex_world_chunk(map->fields->world, chunk);
    size_t left = CELLS_FOR_SEARCH * map->subjects.count;
    for (int first = 0; first < CHUNK_ROWS; first += CHUNK_Z) {
        if (!has_any(changed->rows + first)) continue;
        for (int row = first; row < first + CHUNK_Z; row++)
            FOR_BITS (x, changed->rows[row]) {
                if (is_subject(map, cells, row * CHUNK_X + (int)x)) return true;
                if (!--left) return may_hold_subject(map, chunk);
            }
    }
    return false;
}

void hex_phase_map_note_chunk(hex_phase_map *map, int32_t chunk) {
    if (map->chunks[chunk]) make_stale(map->chunks[chunk]);
    map->has_subject[chunk] = may_hold_subject(map, chunk);
}

void hex_phase_map_note_cells(hex_phase_map *map, int32_t chunk, const hex_mask *cells) {
    for (int row = 0; map->chunks[chunk] && row < CHUNK_ROWS; row++)
        map->chunks[chunk]->rows[row].stale |= cells->rows[row];
    if (!map->has_subject[chunk]) map->has_subject[chunk] = has_new_subject(map, chunk, cells);
}

void hex_phase_map_note_cell(hex_phase_map *map, hex_point at) {
    const int32_t chunk = hex_grid_chunk_of(&map->grid, at);
    const hex_segment cell = hex_segment_of(at);
    if (map->chunks[chunk]) map->chunks[chunk]->rows[hex_segment_row(cell)].stale |= cell.cells;
    if (!map->has_subject[chunk])
        map->has_subject[chunk] = is_subject(map, hex_world_chunk(map->fields->world, chunk), hex_wrapped_index(at));
}

void hex_phase_map_next_round(hex_phase_map *map) {
    if (map->loaded.count > MOST_IDLE_CHUNKS) {
        size_t kept = 0;
        FOR_EACH (const int32_t, chunk, map->loaded) {
            if (hex_was_read(map, *chunk)) {
                map->loaded.items[kept++] = *chunk;
                continue;
            }
            free(map->chunks[*chunk]);
            map->chunks[*chunk] = NULL;
        }
        map->loaded.count = kept;
    }
    map->round++;
}

void hex_begin_writes(hex_phase_map *map) { hex_sparse_clear(&map->written); }

static hex_phase_chunk *written_chunk(hex_phase_map *map, int32_t chunk) {
    hex_phase_chunk *written = load(map, chunk);
    if (!written->new_planes && !written->has_new_records) *HEX_PUSH(map->written_chunks) = chunk;
    return written;
}

void hex_note_written(hex_phase_map *map, hex_point at, uint32_t planes) {
    written_chunk(map, hex_grid_chunk_of(&map->grid, at))->new_planes |= planes;
    hex_sparse_add(&map->written, hex_segment_of(at));
    hex_phase_map_note_cell(map, at);
}

void hex_note_record_written(hex_phase_map *map, int32_t chunk) { written_chunk(map, chunk)->has_new_records = true; }

void hex_write_cell(hex_phase_map *map, hex_point at, hex_cell cell) {
    hex_chunk *chunk = hex_world_open_chunk(map->fields->world, hex_grid_chunk_of(&map->grid, at));
    const uint64_t changed = hex_chunk_set(chunk, hex_wrapped_index(at), hex_cell_bits(cell));
    uint32_t planes = 0;
    for (int plane = 0; plane < CELL_PLANES; plane++) planes |= (uint32_t)(hex_cell_byte(changed, plane) != 0) << plane;
    if (planes) hex_note_written(map, at, planes);
}

size_t hex_report_writes(hex_phase_map *map, hex_chunk_changes *changes) {
    const size_t before = changes->count;
    FOR_EACH (const int32_t, chunk, map->written_chunks) {
        hex_phase_chunk *written = map->chunks[*chunk];
        const hex_mask *cells = map->written.chunks[*chunk];
        if (written->new_planes)
            *HEX_PUSH(*changes) = (hex_chunk_change){*chunk, written->new_planes, hex_mask_spill(cells, 1), cells};
        else
            hex_world_note_change(map->fields->world, *chunk, 0);
        written->new_planes = 0;
        written->has_new_records = false;
    }
    map->written_chunks.count = 0;
    return changes->count - before;
}
