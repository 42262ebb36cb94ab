/* Moves cells between columns, and writes the outcome to the world.
 *
 * While a column has only fresh liquid and fresh air, as most have, a move is a change of its count. Otherwise its
 * cells are copied out and moved one by one, so that ink, heat and smoke are carried, and none is lost. */
#include "base/mix.h"
#include "fields/flow/flow.h"

static uint64_t plain_cell(const hex_flow *flow, const hex_column *column, int height, int count) {
    return height < count ? flow->liquids[column->liquid].fresh : flow->air;
}

static uint64_t stored_cell(const hex_flow *flow, hex_column_ref ref, int height) {
    const int32_t y = ref.column->floor + height;
    return hex_chunk_get(hex_world_chunk(flow->fields->world, hex_tile_chunk(flow, ref.tile, y)),
                         hex_cell_index(ref.x, y % CHUNK_Y, ref.z));
}

static inline bool is_plain(const hex_flow *flow, hex_column_ref ref, int height) {
    hex_column *column = ref.column;
    if (column->cells) return false;
    for (; column->plain < height; column->plain++)
        if (stored_cell(flow, ref, column->plain) != plain_cell(flow, column, column->plain, column->stood))
            return false;
    return true;
}

/* Its cells, up to a height at least. */
static uint64_t *cells_of(const hex_flow *flow, hex_column_ref ref, int height) {
    hex_column *column = ref.column;
    height = HEX_MAX(height, HEX_MAX(column->count, column->stood));
    if (column->loaded >= height) return column->cells;
    size_t capacity = (size_t)column->loaded;
    column->cells = hex_grow(column->cells, &capacity, (size_t)height, sizeof *column->cells);
    for (int at = column->loaded; at < height; at++)
        column->cells[at] =
            at < column->plain ? plain_cell(flow, column, at, column->count) : stored_cell(flow, ref, at);
    column->loaded = (int16_t)height;
    return column->cells;
}

/* Those above it sink, and `gas` takes the top one's place. */
static uint64_t take_cell(const hex_flow *flow, hex_column_ref ref, int height, uint64_t gas) {
    uint64_t *cells = cells_of(flow, ref, 0), taken = cells[height];
    const int top = --ref.column->count;
    memmove(cells + height, cells + height + 1, (size_t)(top - height) * sizeof *cells);
    cells[top] = gas;
    return taken;
}

void hex_pass_cells(const hex_flow *flow, hex_column_ref from, hex_column_ref to, int32_t sill, int count) {
    hex_column *giver = from.column, *taker = to.column;
    taker->liquid = giver->liquid;
    if (is_plain(flow, from, giver->count) && is_plain(flow, to, taker->count + count)) {
        giver->count = (int16_t)(giver->count - count);
        taker->count = (int16_t)(taker->count + count);
        return;
    }
    uint64_t *cells = cells_of(flow, to, taker->count + count);
    uint64_t draw = hex_mix(hex_mix(flow->key, hex_place_number(hex_column_point(from, 0))),
                            hex_place_number(hex_column_point(to, 0)));
    for (; count; count--, draw = hex_mix(draw, 0)) {
        /* Every depth is as likely to go, so the whole column moves at the current's speed. */
        const uint64_t share = draw >> 48;
        const int lowest[2] = {sill - giver->floor, HEX_MIN(sill - taker->floor, taker->count)};
        const int left = lowest[0] + (int)(share * (uint64_t)(giver->count - lowest[0]) >> 16);
        const int arrives = lowest[1] + (int)(share * (uint64_t)(taker->count + 1 - lowest[1]) >> 16);
        const uint64_t cell = take_cell(flow, from, left, cells[taker->count]);
        memmove(cells + arrives + 1, cells + arrives, (size_t)(taker->count++ - arrives) * sizeof *cells);
        cells[arrives] = cell;
    }
}

bool hex_throw_cell(const hex_flow *flow, hex_column_ref from, int height, hex_column_ref to, int32_t y, int direction,
                    int32_t speed) {
    const int above = y - to.column->floor;
    uint64_t *target = cells_of(flow, to, above + 1) + above;
    if (flow->kinds[hex_cell_from_bits(*target).block] != GAS_KIND) return false;
    hex_cell cell = hex_cell_from_bits(take_cell(flow, from, height, *target));
    cell.direction = (uint8_t)direction;
    cell.stress = (int8_t)HEX_MIN(speed * HEX_THROW_STEPS / FINE_CELL, HEX_HELD - 1);
    *target = hex_cell_bits(cell);
    to.column->room = (int16_t)HEX_MIN(to.column->room, above);
    return true;
}

void hex_set_cell_count(const hex_flow *flow, hex_column_ref ref, int liquid, int count) {
    hex_column *column = ref.column;
    column->liquid = (uint8_t)liquid;
    if (!is_plain(flow, ref, HEX_MAX(count, column->count))) {
        uint64_t *cells = cells_of(flow, ref, count);
        for (int at = HEX_MIN(count, column->count); at < HEX_MAX(count, column->count); at++)
            cells[at] = plain_cell(flow, column, at, count);
    }
    column->count = (int16_t)count;
}

static bool write_cell(const hex_flow *flow, hex_column_ref ref, int height, uint64_t cell) {
    const int32_t y = ref.column->floor + height;
    const int index = hex_cell_index(ref.x, y % CHUNK_Y, ref.z);
    const uint64_t changed =
        hex_chunk_set(hex_world_open_chunk(flow->fields->world, hex_tile_chunk(flow, ref.tile, y)), index, cell);
    if (!changed) return false;
    hex_flow_writes *writes = &ref.tile->writes[y / CHUNK_Y];
    if (!writes->cells) writes->cells = hex_new_aligned(sizeof *writes->cells);
    if (!writes->changed_bits) *writes->cells = (hex_mask){{0}};
    writes->changed_bits |= changed;
    writes->cells->rows[index / CHUNK_X] |= 1U << ref.x;
    return true;
}

bool hex_write_column(const hex_flow *flow, hex_column_ref ref) {
    hex_column *column = ref.column;
    const int low = column->cells ? 0 : HEX_MIN(column->count, column->stood);
    const int high = column->cells ? column->loaded : HEX_MAX(column->count, column->stood);
    bool written = false;
    for (int at = low; at < high; at++)
        written |=
            write_cell(flow, ref, at, column->cells ? column->cells[at] : plain_cell(flow, column, at, column->count));
    /* The place's columns may now be cut otherwise. */
    if (column->cells || column->count == column->room || ref.sheet->traits[ref.index] & (HANGING | UNDER_LIQUID))
        hex_add_place(&ref.tile->stale, ref.x, ref.z);
    free(column->cells);
    column->cells = NULL;
    column->loaded = 0;
    column->stood = column->count;
    return written;
}
