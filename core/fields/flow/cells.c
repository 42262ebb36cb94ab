/* Moves cells between columns, and writes the outcome to the world.
 *
 * While a column has only fresh liquid and fresh air, as most have, a move is a change of its count. Otherwise its
 * cells are copied out and moved one by one, so that ink, heat and smoke are carried, and none is lost. */
#include "base/mix.h"
#include "fields/flow/flow.h"

/* From the floor up. */
typedef struct hex_column_cells {
    int16_t count, capacity;
    int16_t unchanged; /* the world has those under this */
    bool is_fresh;     /* all of its liquid is */
    uint64_t items[];
} hex_column_cells;

enum { SPARE_CELLS = 12 };

static inline uint64_t plain_cell(const hex_flow *flow, hex_flow_column column, int height, int count) {
    return height < count ? flow->liquids[OF(column, cell_liquids)].fresh : flow->air;
}

static uint64_t stored_cell(const hex_flow *flow, hex_flow_column column, int height) {
    const int32_t y = hex_floor_of(column) + height;
    return hex_chunk_get(hex_world_chunk(flow->fields->world, hex_tile_chunk(flow, column.tile, y)),
                         hex_cell_index(column.x, y % CHUNK_Y, column.z));
}

static uint64_t *load_cells(const hex_flow *flow, hex_flow_column column, int height) {
    hex_column_cells *cells = OF(column, cells);
    const int loaded = cells ? cells->count : 0;
    height = HEX_MAX(height, HEX_MAX(OF(column, counts), OF(column, stood)));
    if (!cells || height > cells->capacity) {
        const hex_column_cells head =
            cells ? *cells
                  : (hex_column_cells){.unchanged = (int16_t)HEX_MIN(OF(column, counts), OF(column, stood)),
                                       .is_fresh = OF(column, counts) <= OF(column, plain)};
        size_t had = 0;
        cells = OF(column, cells) = hex_grow(cells, &had, (size_t)height + 1 + SPARE_CELLS, sizeof *cells->items);
        *cells = head;
        cells->capacity = (int16_t)(height + SPARE_CELLS);
    }
    for (int at = loaded; at < height; at++)
        cells->items[at] =
            at < OF(column, plain) ? plain_cell(flow, column, at, OF(column, counts)) : stored_cell(flow, column, at);
    cells->count = (int16_t)height;
    OF(column, plain) = -1;
    return cells->items;
}

/* Its cells, up to a height at least. */
static inline uint64_t *cells_of(const hex_flow *flow, hex_flow_column column, int height) {
    hex_column_cells *cells = OF(column, cells);
    return cells && height <= cells->count ? cells->items : load_cells(flow, column, height);
}

static inline void note_change(hex_flow_column column, int height) {
    OF(column, cells)->unchanged = (int16_t)HEX_MIN(OF(column, cells)->unchanged, height);
}

/* Those above it sink, and `gas` takes the top one's place. */
static inline uint64_t take_cell(const hex_flow *flow, hex_flow_column column, int height, uint64_t gas) {
    uint64_t *cells = cells_of(flow, column, 0), taken = cells[height];
    const int top = --OF(column, counts);
    memmove(cells + height, cells + height + 1, (size_t)(top - height) * sizeof *cells);
    cells[top] = gas;
    note_change(column, height);
    return taken;
}

void hex_pass_cells(const hex_flow *flow, hex_flow_column from, hex_flow_column to, int32_t sill, int count) {
    OF(to, cell_liquids) = OF(from, cell_liquids);
    if (OF(from, counts) <= OF(from, plain) && OF(to, counts) + count <= OF(to, plain)) {
        OF(from, counts) -= count;
        OF(to, counts) += count;
        return;
    }
    uint64_t *cells = cells_of(flow, to, OF(to, counts) + count);
    uint64_t *given = cells_of(flow, from, 0);
    if (OF(from, cells)->is_fresh && OF(to, cells)->is_fresh) { /* then only the gases differ */
        note_change(to, OF(to, counts));
        for (; count; count--) {
            const uint64_t gas = cells[OF(to, counts)];
            cells[OF(to, counts)++] = given[--OF(from, counts)];
            given[OF(from, counts)] = gas;
        }
        note_change(from, OF(from, counts));
        return;
    }
    OF(to, cells)->is_fresh = false;
    uint64_t draw = hex_mix(hex_mix(flow->key, hex_column_number(from)), hex_column_number(to));
    for (; count; count--, draw = hex_mix(draw, 0)) {
        /* Every depth is as likely to go, so the whole column moves at the current's speed. */
        const uint64_t share = draw >> 48;
        const int top = OF(to, counts)++;
        const int lowest[2] = {sill - hex_floor_of(from), HEX_MIN(sill - hex_floor_of(to), top)};
        const int left = lowest[0] + (int)(share * (uint64_t)(OF(from, counts) - lowest[0]) >> 16);
        const int arrives = lowest[1] + (int)(share * (uint64_t)(top + 1 - lowest[1]) >> 16);
        const uint64_t cell = take_cell(flow, from, left, cells[top]);
        memmove(cells + arrives + 1, cells + arrives, (size_t)(top - arrives) * sizeof *cells);
        cells[arrives] = cell;
        note_change(to, arrives);
    }
}

bool hex_throw_cell(const hex_flow *flow, hex_flow_column from, int height, hex_flow_column to, int32_t y,
                    int direction, int32_t speed) {
    const int above = y - hex_floor_of(to);
    uint64_t *target = cells_of(flow, to, above + 1) + above;
    if (flow->kinds[hex_cell_from_bits(*target).block] != GAS_KIND) return false;
    hex_cell cell = hex_cell_from_bits(take_cell(flow, from, height, *target));
    cell.direction = (uint8_t)direction;
    cell.stress = (int8_t)HEX_MIN(speed * HEX_THROW_STEPS / FINE_CELL, HEX_HELD - 1);
    *target = hex_cell_bits(cell);
    OF(to, rooms) = HEX_MIN(OF(to, rooms), above);
    return true;
}

void hex_set_cell_count(const hex_flow *flow, hex_flow_column column, int liquid, int count) {
    const int had = OF(column, counts);
    OF(column, cell_liquids) = liquid;
    if (HEX_MAX(count, had) > OF(column, plain)) {
        uint64_t *cells = cells_of(flow, column, count);
        for (int at = HEX_MIN(count, had); at < HEX_MAX(count, had); at++)
            cells[at] = plain_cell(flow, column, at, count);
        note_change(column, HEX_MIN(count, had));
    }
    OF(column, counts) = count;
}

static inline void note_write(hex_flow_column column, int32_t y, uint64_t changed) {
    hex_flow_writes *writes = &column.tile->writes[y / CHUNK_Y];
    if (!writes->changed_bits) {
        if (!writes->cells) writes->cells = hex_new_aligned(sizeof *writes->cells);
        *writes->cells = (hex_mask){{0}};
    }
    writes->changed_bits |= changed;
    writes->cells->rows[y % CHUNK_Y * CHUNK_Z + column.z] |= 1U << column.x;
}

static inline hex_chunk *chunk_at(const hex_flow *flow, hex_flow_column column, int32_t y) {
    return hex_world_open_chunk(flow->fields->world, hex_tile_chunk(flow, column.tile, y));
}

/* Only the planes in which the liquid and the air differ are touched. */
static void write_plain(const hex_flow *flow, hex_flow_column column) {
    const int32_t floor = hex_floor_of(column), count = OF(column, counts), stood = OF(column, stood);
    const uint64_t liquid = flow->liquids[OF(column, cell_liquids)].fresh, cell = count > stood ? liquid : flow->air;
    for (int32_t y = floor + HEX_MIN(count, stood); y < floor + HEX_MAX(count, stood); y++) {
        hex_chunk *chunk = chunk_at(flow, column, y);
        for (uint64_t left = liquid ^ flow->air, plane = 0; left; left >>= 8, plane++)
            if (left & 255)
                hex_chunk_open_plane(chunk, (int)plane)[hex_cell_index(column.x, y % CHUNK_Y, column.z)] =
                    hex_cell_byte(cell, (int)plane);
        note_write(column, y, liquid ^ flow->air);
    }
}

void hex_write_column(const hex_flow *flow, hex_flow_column column) {
    hex_column_cells *cells = OF(column, cells);
    if (!cells) {
        write_plain(flow, column);
        return;
    }
    for (int32_t at = cells->unchanged, y = hex_floor_of(column) + at; at < cells->count; at++, y++) {
        const uint64_t changed =
            hex_chunk_set(chunk_at(flow, column, y), hex_cell_index(column.x, y % CHUNK_Y, column.z), cells->items[at]);
        if (changed) note_write(column, y, changed);
    }
    free(cells);
    OF(column, cells) = NULL;
    hex_add_place(&column.tile->stale, column.x, column.z);
}
