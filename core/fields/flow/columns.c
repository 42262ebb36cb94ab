/* Cuts the cells over one place into columns, and gives each its record. */
#include "fields/flow/flow.h"
#include "shapes/terrain.h"

typedef struct finder {
    const hex_flow *flow;
    hex_flow_tile *tile;
    int x, z, count;
    hex_column_ref open; /* its column is null between a ceiling and the next floor */
} finder;

static void open_column(finder *job, int32_t floor, int32_t top, int liquid, int32_t traits) {
    if ((size_t)job->count == job->tile->sheets.count) hex_add_sheet(job->tile);
    job->open = hex_column_in(job->tile, job->count++, job->x, job->z);
    const int16_t count = (int16_t)(top - floor);
    *job->open.column = (hex_column){.floor = (int16_t)floor,
                                     .record_y = NO_RECORD,
                                     .count = count,
                                     .stood = count,
                                     .room = INT16_MAX,
                                     .liquid = (uint8_t)liquid};
    job->open.sheet->floors[job->open.index] = floor * FINE_CELL;
    job->open.sheet->traits[job->open.index] = traits;
}

static void limit_room(hex_column *column, int32_t y) {
    column->room = (int16_t)HEX_MIN(column->room, y - column->floor);
}

static void close_column(finder *job, int32_t ceiling, int32_t traits) {
    if (!job->open.column) return;
    limit_room(job->open.column, ceiling);
    job->open.sheet->ceilings[job->open.index] = ceiling * FINE_CELL;
    job->open.sheet->traits[job->open.index] |= traits;
    job->open.column = NULL;
}

/* Liquid over a gas is in the air while it has a direction. From the first cell that has none, it is a column. */
static void add_run_over_gas(finder *job, int32_t start, int32_t end, int liquid) {
    limit_room(job->open.column, start);
    for (hex_point at = {job->tile->origin.x + job->x, start, job->tile->origin.z + job->z}; at.y < end; at.y++) {
        const hex_cell cell = hex_world_get(job->flow->fields->world, at);
        if (cell.direction != HEX_STILL) continue;
        close_column(job, at.y, UNDER_LIQUID);
        open_column(job, at.y, end, liquid, HANGING);
        job->open.column->held = cell.stress == HEX_HELD;
        job->tile->held.rows[job->z] |= (uint32_t)job->open.column->held << job->x;
        return;
    }
}

static void add_run(finder *job, const hex_block_run *run) {
    const int32_t start = run[0].start, end = run[1].start;
    if (run->kind == GAS_KIND) {
        if (!job->open.column) open_column(job, start, start, 0, 0);
    } else if (run->kind > GAS_KIND) {
        close_column(job, start, run->kind == OTHER_LIQUID_KIND ? UNDER_LIQUID : 0);
    } else if (job->open.column && job->open.column->floor + job->open.column->count < start) {
        add_run_over_gas(job, start, end, run->kind);
    } else {
        close_column(job, start, UNDER_LIQUID);
        open_column(job, start, end, run->kind, 0);
    }
}

static bool is_on_sea(const hex_flow *flow, hex_point at) {
    const hex_point size = flow->fields->world->grid.size;
    const uint32_t sides = (at.x == 0 ? HEX_LOW_X : 0) | (at.x == size.x - 1 ? HEX_HIGH_X : 0) |
                           (at.z == 0 ? HEX_LOW_Z : 0) | (at.z == size.z - 1 ? HEX_HIGH_Z : 0);
    return sides & flow->physics.sea_sides;
}

/* Its surface returns to the sea's level at the speed of a long wave, so that one which meets the side leaves. */
static int32_t sea_rate(const hex_flow *flow, const hex_column *column) {
    const int64_t depth = HEX_MAX(flow->physics.sea_level + 1 - column->floor, 1);
    return (int32_t)HEX_MIN(hex_square_root(flow->physics.gravity * depth * HEX_ONE) / SOLVER_STEPS, HEX_ONE / 2);
}

static void clear_column(hex_column_ref ref) {
    ref.sheet->floors[ref.index] = ref.sheet->ceilings[ref.index] = ref.sheet->traits[ref.index] = 0;
    for (hex_solver_state *state = ref.sheet->states; state < ref.sheet->states + 2; state++)
        state->depths[ref.index] = state->speeds[0][ref.index] = state->speeds[1][ref.index] =
            state->liquids[ref.index] = 0;
}

void hex_find_columns(const hex_flow *flow, hex_flow_tile *tile, int x, int z, const hex_block_run *runs,
                      const int16_t *records, int record_count) {
    const hex_world *world = flow->fields->world;
    finder job = {.flow = flow, .tile = tile, .x = x, .z = z};
    for (; runs->start < world->grid.size.y; runs++) add_run(&job, runs);
    close_column(&job, world->grid.size.y, 0);
    for (int sheet = job.count; sheet < tile->heights[z * CHUNK_X + x]; sheet++)
        clear_column(hex_column_in(tile, sheet, x, z));
    tile->heights[z * CHUNK_X + x] = (int16_t)job.count;
    tile->used_sheets = HEX_MAX(tile->used_sheets, job.count);

    hex_point at = {tile->origin.x + x, 0, tile->origin.z + z};
    const bool on_sea = flow->physics.sea_sides && is_on_sea(flow, at);
    bool wet = on_sea || record_count;
    int owned = 0;
    for (int sheet = 0, next = 0; sheet < job.count; sheet++) {
        const hex_column_ref ref = hex_column_in(tile, sheet, x, z);
        hex_column *column = ref.column;
        for (; next < record_count && records[next] * FINE_CELL < ref.sheet->ceilings[ref.index]; next++)
            if (records[next] >= column->floor) column->record_y = records[next];
        at.y = column->record_y;
        if (at.y != NO_RECORD) column->record = hex_read_record(world, at);
        owned += at.y != NO_RECORD;
        if (on_sea && !(ref.sheet->traits[ref.index] & HANGING))
            ref.sheet->traits[ref.index] |= sea_rate(flow, column) << SEA_SHIFT;
        hex_apply_record(flow, ref);
        wet |= column->count > 0;
    }
    tile->wet.rows[z] |= (uint32_t)wet << x;
    tile->on_sea.rows[z] |= (uint32_t)on_sea << x;
    tile->strays.rows[z] |= (uint32_t)(owned < record_count) << x;
}
