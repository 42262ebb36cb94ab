/* Cuts the cells over one place into columns, and gives each its record. */
#include "base/square_root.h"
#include "fields/flow/flow.h"

/* It goes upward. */
typedef struct finder {
    const hex_flow *flow;
    hex_flow_tile *tile;
    hex_point at;
    hex_found_column *next, *open; /* the last is null between a ceiling and the next floor */
    bool is_over_layer;            /* the last run was one flowing liquid on another */
} finder;

static void note_liquid(const hex_flow *flow, hex_flow_tile *tile, int liquid) {
    if (!flow->is_mixed && liquid && liquid != flow->sole_liquid) tile->other_liquid = liquid;
}

static void open_column(finder *job, int16_t floor, int16_t top, int16_t plain_end, uint8_t liquid) {
    *(job->open = job->next++) =
        (hex_found_column){.floor = floor, .top = top, .plain_end = plain_end, .room_end = INT16_MAX, .liquid = liquid};
}

static void close_column(finder *job, int16_t ceiling, uint8_t traits) {
    if (!job->open) return;
    job->open->ceiling = ceiling;
    job->open->traits |= traits;
    job->open = NULL;
}

/* Liquid over a gas is in the air while it has a direction. From the first cell that has none, it is a column. */
static void add_run_over_gas(finder *job, int16_t start, int16_t end, uint8_t liquid) {
    job->open->room_end = HEX_MIN(job->open->room_end, start);
    for (int16_t y = start; y < end; y++) {
        const hex_cell cell = hex_world_get(job->flow->fields->world, (hex_point){job->at.x, y, job->at.z});
        if (cell.direction != HEX_STILL) continue;
        close_column(job, y, UNDER_LIQUID);
        open_column(job, y, end, y, liquid);
        job->open->traits = HANGING | (cell.stress == HEX_HELD ? HELD : 0);
        return;
    }
}

static void add_run(finder *job, const hex_block_run *run) {
    const int16_t start = run[0].start, end = run[1].start;
    if (run->kind == GAS_KIND) {
        if (!job->open) open_column(job, start, start, INT16_MAX, 0);
        job->open->traits |= job->is_over_layer ? OVER_LAYER : 0;
        job->is_over_layer = false;
        job->open->plain_end = HEX_MIN(job->open->plain_end, run->plain_end);
    } else if (run->kind > GAS_KIND) {
        close_column(job, start, run->kind == OTHER_LIQUID_KIND ? UNDER_LIQUID : 0);
        job->is_over_layer = false;
    } else if (job->open && job->open->top < start) {
        add_run_over_gas(job, start, end, run->kind);
    } else if (job->open || job->is_over_layer) {
        close_column(job, start, UNDER_LIQUID);
        job->is_over_layer = true;
        note_liquid(job->flow, job->tile, run->kind);
    } else {
        open_column(job, start, end, run->plain_end, run->kind);
    }
}

static void set_column(const hex_flow *flow, hex_flow_column column, const hex_found_column *found) {
    OF(column, floors) = found->floor * FINE_CELL;
    OF(column, ceilings) = found->ceiling * FINE_CELL;
    OF(column, traits) = found->traits;
    OF(column, counts) = OF(column, stood) = found->top - found->floor;
    OF(column, rooms) = HEX_MIN(found->room_end, found->ceiling) - found->floor;
    OF(column, plain) = HEX_MIN(found->plain_end - found->floor, OF(column, rooms));
    OF(column, record_ys) = NO_RECORD;
    OF(column, cell_liquids) = flow->is_mixed || found->liquid ? found->liquid : flow->sole_liquid;
}

static bool is_on_sea(const hex_flow *flow, hex_point at) {
    const hex_point size = flow->fields->world->grid.size;
    const uint32_t sides = (at.x == 0 ? HEX_LOW_X : 0) | (at.x == size.x - 1 ? HEX_HIGH_X : 0) |
                           (at.z == 0 ? HEX_LOW_Z : 0) | (at.z == size.z - 1 ? HEX_HIGH_Z : 0);
    return sides & flow->physics.sea_sides;
}

/* Its surface returns to the sea's level at the speed of a long wave, so that one which meets the side leaves. */
static int32_t sea_rate(const hex_flow *flow, hex_flow_column column) {
    const int64_t depth = HEX_MAX(flow->physics.sea_level + 1 - hex_floor_of(column), 1);
    return (int32_t)HEX_MIN(hex_square_root(flow->physics.gravity * depth * HEX_ONE) / SOLVER_STEPS, HEX_ONE / 2);
}

static void clear_column(hex_flow_column column) {
    OF(column, floors) = OF(column, ceilings) = OF(column, traits) = OF(column, counts) = OF(column, stood) = 0;
    for (hex_solver_state *state = column.sheet->states; state < column.sheet->states + 2; state++)
        state->depths[column.index] = state->speeds[0][column.index] = state->speeds[1][column.index] =
            state->liquids[column.index] = 0;
}

typedef struct surface_record {
    int32_t marks, surface, speeds[2], owed[2];
} surface_record;

static int32_t read_pair(const hex_chunk *chunk, int index, int high, int low) {
    return (int8_t)hex_chunk_byte(chunk, high, index) * 256 + (int8_t)hex_chunk_byte(chunk, low, index);
}

static surface_record read_record(const hex_flow *flow, hex_flow_column column) {
    const int32_t y = OF(column, record_ys);
    if (y == NO_RECORD) return (surface_record){0};
    const hex_chunk *chunk = hex_world_chunk(flow->fields->world, hex_tile_chunk(flow, column.tile, y));
    const int index = hex_cell_index(column.x, y % CHUNK_Y, column.z);
    return (surface_record){.marks = hex_chunk_byte(chunk, HEX_PLANE_LIQUID, index),
                            .surface = read_pair(chunk, index, HEX_PLANE_SURFACE, HEX_PLANE_SURFACE_LOW),
                            .speeds = {read_pair(chunk, index, HEX_PLANE_FLOW_0, HEX_PLANE_FLOW_0_LOW),
                                       read_pair(chunk, index, HEX_PLANE_FLOW_1, HEX_PLANE_FLOW_1_LOW)},
                            .owed = {(int8_t)hex_chunk_byte(chunk, HEX_PLANE_OWED_0, index),
                                     (int8_t)hex_chunk_byte(chunk, HEX_PLANE_OWED_1, index)}};
}

/* Sets its state from its record and its cells. vector/records.c leaves the same after writing them. */
static void apply_record(const hex_flow *flow, hex_flow_column column) {
    surface_record record = read_record(flow, column);
    const int32_t cells = OF(column, counts) * FINE_CELL, most = OF(column, ceilings) - OF(column, floors);
    const int liquid = cells ? OF(column, cell_liquids) : flow->marked[record.marks & HEX_LIQUID_MARK];
    if (cells && (record.marks & HEX_LIQUID_MARK) != flow->liquids[liquid].mark) /* another liquid has left it */
        record = (surface_record){.marks = record.marks};
    /* A cell that has come to a gap under the surface, or has gone from above it, leaves the surface as it was. */
    const int32_t gained = hex_top_of(column) - OF(column, record_ys);
    if (abs(gained) == 1 && gained * record.surface > FINE_CELL - FINE_CELL / 16) record.surface -= gained * FINE_CELL;
    const bool drains =
        !cells && liquid && (record.marks & HEX_COLUMN_DRAINS || OF(column, record_ys) > hex_floor_of(column));
    const int32_t depth = drains || !liquid ? 0 : HEX_CLAMP(cells + record.surface, 0, most);
    const bool unsettled =
        record.marks && (record.marks != flow->liquids[liquid].mark || record.surface != depth - cells);
    OF(column, traits) |= (drains ? DRAINING : 0) | (cells == most && depth > most - FINE_CELL / 2 ? FULL : 0) |
                          (cells ? HAS_CELLS : 0) | (unsettled ? UNSETTLED : 0);
    OF(column, errors) = depth - cells;
    for (int i = 0; i < 2; i++) {
        const int32_t speed = depth ? (abs(record.speeds[i]) * SPEED_RATIO + 2048) >> 12 : 0;
        OF(column, owed[i]) = record.owed[i] * (1 << OWED_SHIFT);
        OF(column, states[0].speeds[i]) = OF(column, states[1].speeds[i]) = record.speeds[i] < 0 ? -speed : speed;
    }
    OF(column, states[0].depths) = OF(column, states[1].depths) = depth;
    if (flow->is_mixed) OF(column, states[0].liquids) = OF(column, states[1].liquids) = liquid;
    note_liquid(flow, column.tile, liquid);
}

void hex_find_columns(const hex_flow *flow, hex_flow_tile *tile, int x, int z, const hex_block_run *runs,
                      const int16_t *records, int record_count, hex_found_column *room) {
    const hex_world *world = flow->fields->world;
    finder job = {.flow = flow, .tile = tile, .at = {tile->origin.x + x, 0, tile->origin.z + z}, .next = room};
    for (; runs->start < world->grid.size.y; runs++) add_run(&job, runs);
    close_column(&job, runs->start, 0);
    const int count = (int)(job.next - room);
    while (tile->sheets.count < (size_t)count) hex_add_sheet(tile);
    for (int sheet = count; sheet < tile->heights[z * CHUNK_X + x]; sheet++)
        clear_column(hex_column_in(tile, sheet, x, z));
    tile->heights[z * CHUNK_X + x] = (int16_t)count;

    const bool on_sea = flow->physics.sea_sides && is_on_sea(flow, job.at);
    bool wet = on_sea || record_count;
    int owned = 0;
    for (int i = 0, next = 0; i < count; i++) {
        const hex_flow_column column = hex_column_in(tile, count - 1 - i, x, z);
        set_column(flow, column, &room[i]);
        for (; next < record_count && records[next] < room[i].ceiling; next++)
            if (records[next] >= room[i].floor) OF(column, record_ys) = records[next];
        owned += OF(column, record_ys) != NO_RECORD;
        if (on_sea && !(room[i].traits & (HANGING | OVER_LAYER)))
            OF(column, traits) |= sea_rate(flow, column) << SEA_SHIFT;
        if (room[i].traits & HELD) hex_add_place(&tile->held, x, z);
        apply_record(flow, column);
        wet |= room[i].liquid != 0;
    }
    tile->wet.rows[z] |= (uint32_t)wet << x;
    tile->layered.rows[z] |= (uint32_t)(count > 1) << x;
    tile->on_sea.rows[z] |= (uint32_t)on_sea << x;
    tile->strays.rows[z] |= (uint32_t)(owned < record_count) << x;
}

void hex_end_plain(hex_flow_tile *tile, const hex_places *places, int32_t bottom, const hex_mask *cells) {
    for (int z = 0; z < CHUNK_Z; z++) {
        uint32_t left = places->rows[z] & ~tile->stale.rows[z];
        for (int y = 0; left; left &= ~cells->rows[y++ * CHUNK_Z + z])
            FOR_BITS (x, left & cells->rows[y * CHUNK_Z + z])
                for (int sheet = 0; sheet < tile->heights[z * CHUNK_X + (int)x]; sheet++) {
                    const hex_flow_column column = hex_column_in(tile, sheet, (int)x, z);
                    const int32_t height = bottom + y - hex_floor_of(column);
                    if (height > y - CHUNK_Y) OF(column, plain) = HEX_CLAMP(height, 0, OF(column, plain));
                    if (height >= 0) break;
                }
    }
}

void hex_clear_strays(const hex_flow *flow, hex_flow_tile *tile, int x, int z) {
    hex_world *world = flow->fields->world;
    for (hex_point at = {tile->origin.x + x, 0, tile->origin.z + z}; at.y < world->grid.size.y; at.y++) {
        const int32_t chunk = hex_tile_chunk(flow, tile, at.y);
        const int index = hex_wrapped_index(at);
        bool is_stray = hex_chunk_byte(hex_world_chunk(world, chunk), HEX_PLANE_LIQUID, index) &&
                        hex_focus_is_due(&world->focus, at, world->tick);
        for (int sheet = 0; is_stray && sheet < tile->heights[z * CHUNK_X + x]; sheet++)
            is_stray = OF(hex_column_in(tile, sheet, x, z), record_ys) != at.y;
        for (int plane = HEX_PLANE_LIQUID; is_stray && plane < HEX_PLANE_LIQUID + RECORD_PLANES; plane++)
            hex_chunk_open_plane(hex_world_open_chunk(world, chunk), plane)[index] = 0;
        tile->writes[at.y / CHUNK_Y].has_records |= is_stray;
    }
    hex_add_place(&tile->stale, x, z);
}
