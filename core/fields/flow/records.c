/* Reads and writes surface records, and turns them into a column's state and back. */
#include "base/mix.h"
#include "fields/flow/flow.h"

enum {
    LEAST_FILM = FINE_CELL / 64, /* a still one that is thinner, and has no cell, dries */
    MOST_FINE = 127 * 256,       /* so that a value's high byte can be rounded to the nearest */
    NUDGE_TICKS = 32
};

static int16_t read_pair(const hex_chunk *chunk, int index, int high, int low) {
    const int value = (int8_t)hex_chunk_byte(chunk, high, index) * 256 + (int8_t)hex_chunk_byte(chunk, low, index);
    return (int16_t)HEX_CLAMP(value, -MOST_FINE, MOST_FINE);
}

hex_surface_record hex_read_record(const hex_world *world, hex_point at) {
    const hex_chunk *chunk = hex_world_chunk(world, hex_grid_chunk_of(&world->grid, at));
    const int index = hex_wrapped_index(at);
    return (hex_surface_record){.surface = read_pair(chunk, index, HEX_PLANE_SURFACE, HEX_PLANE_SURFACE_LOW),
                                .speeds = {read_pair(chunk, index, HEX_PLANE_FLOW_0, HEX_PLANE_FLOW_0_LOW),
                                           read_pair(chunk, index, HEX_PLANE_FLOW_1, HEX_PLANE_FLOW_1_LOW)},
                                .owed = {(int8_t)hex_chunk_byte(chunk, HEX_PLANE_OWED_0, index),
                                         (int8_t)hex_chunk_byte(chunk, HEX_PLANE_OWED_1, index)},
                                .marks = hex_chunk_byte(chunk, HEX_PLANE_LIQUID, index)};
}

static inline void write_byte(hex_chunk *chunk, int plane, int index, int value) {
    if (chunk->planes[plane] || chunk->fill[plane] != (uint8_t)value)
        hex_chunk_open_plane(chunk, plane)[index] = (uint8_t)value;
}

static inline void write_pair(hex_chunk *chunk, int index, int high, int low, int value) {
    write_byte(chunk, high, index, (value + 128) >> 8);
    write_byte(chunk, low, index, value);
}

static inline void write_record(const hex_flow *flow, hex_flow_tile *tile, hex_point at, hex_surface_record record) {
    hex_chunk *chunk = hex_world_open_chunk(flow->fields->world, hex_tile_chunk(flow, tile, at.y));
    const int index = hex_cell_index(at.x, at.y % CHUNK_Y, at.z);
    write_byte(chunk, HEX_PLANE_LIQUID, index, record.marks);
    write_pair(chunk, index, HEX_PLANE_SURFACE, HEX_PLANE_SURFACE_LOW, record.surface);
    write_pair(chunk, index, HEX_PLANE_FLOW_0, HEX_PLANE_FLOW_0_LOW, record.speeds[0]);
    write_pair(chunk, index, HEX_PLANE_FLOW_1, HEX_PLANE_FLOW_1_LOW, record.speeds[1]);
    write_byte(chunk, HEX_PLANE_OWED_0, index, record.owed[0]);
    write_byte(chunk, HEX_PLANE_OWED_1, index, record.owed[1]);
    tile->writes[at.y / CHUNK_Y].has_records = true;
}

/* Rounded to the nearest, so that a speed that has not changed is stored as it was. */
static inline int32_t rescaled(int32_t value, int32_t times, int32_t over) {
    return (value * times + (value < 0 ? -over / 2 : over / 2)) / over;
}

enum { SOLVER_PARTS = (1 << SPEED_BITS) / FINE_CELL, RECORD_PARTS = 3 * SOLVER_STEPS };

static inline void apply_record(const hex_flow *flow, hex_column_ref ref) {
    hex_column *column = ref.column;
    const hex_surface_record record = column->record;
    const int liquid = column->count ? column->liquid : flow->marked[record.marks & HEX_LIQUID_MARK];
    const bool drains =
        !column->count && liquid && (record.marks & HEX_COLUMN_DRAINS || column->record_y > column->floor);
    const int32_t most = ref.sheet->ceilings[ref.index] - ref.sheet->floors[ref.index];
    const int32_t depth = drains || !liquid ? 0 : HEX_CLAMP(column->count * FINE_CELL + record.surface, 0, most);
    ref.sheet->traits[ref.index] = (ref.sheet->traits[ref.index] & ~(DRAINING | FULL | HAS_CELLS)) |
                                   (drains ? DRAINING : 0) | (column->count * FINE_CELL == most ? FULL : 0) |
                                   (column->count ? HAS_CELLS : 0);
    column->liquid = (uint8_t)(column->count ? liquid : 0);
    column->error = depth - column->count * FINE_CELL;
    for (int i = 0; i < 2; i++) {
        column->owed[i] = record.owed[i] * (1 << OWED_SHIFT);
        ref.sheet->states[0].speeds[i][ref.index] = ref.sheet->states[1].speeds[i][ref.index] =
            depth ? rescaled(record.speeds[i], SOLVER_PARTS, RECORD_PARTS) : 0;
    }
    ref.sheet->states[0].depths[ref.index] = ref.sheet->states[1].depths[ref.index] = depth;
    if (flow->liquid_count > 1)
        ref.sheet->states[0].liquids[ref.index] = ref.sheet->states[1].liquids[ref.index] = liquid;
}

void hex_apply_record(const hex_flow *flow, hex_column_ref ref) { apply_record(flow, ref); }

/* The cells are the truth. Where rules or blocked ways have left the fine surface more than a cell from them, it is
 * drawn back. */
static inline int32_t nudged(int32_t surface) {
    const int32_t excess = abs(surface) - FINE_CELL;
    if (excess <= 0) return surface;
    const int32_t size = HEX_MIN(FINE_CELL + excess - (excess + NUDGE_TICKS - 1) / NUDGE_TICKS, MOST_FINE);
    return surface < 0 ? -size : size;
}

static inline hex_surface_record next_record(const hex_flow *flow, hex_column_ref ref, bool moved) {
    const hex_column *column = ref.column;
    const hex_solver_state *state = &ref.sheet->states[0];
    const int liquid = column->count ? column->liquid : flow->liquid_count > 1 ? state->liquids[ref.index] : 1;
    const int32_t depth = state->depths[ref.index] + column->spilt * FINE_CELL;
    if (!liquid || (!moved && !column->count && depth < LEAST_FILM)) return (hex_surface_record){0};
    hex_surface_record record = {.surface = (int16_t)nudged(depth - column->count * FINE_CELL),
                                 .marks = flow->liquids[liquid].mark};
    if (!moved) {
        memcpy(record.owed, column->record.owed, sizeof record.owed); /* a creeping flow stops and starts */
        return record.surface ? record : (hex_surface_record){0};
    }
    record.marks |=
        HEX_COLUMN_MOVES | (!column->count && ref.sheet->traits[ref.index] & DRAINING ? HEX_COLUMN_DRAINS : 0);
    /* What is owed is rounded by a draw, since a film adds less than a unit to it in a tick. */
    const uint64_t draws = hex_mix(~flow->key, hex_place_number(hex_column_point(ref, 0)));
    for (int i = 0; i < 2; i++) {
        const int32_t speed = rescaled(state->speeds[i][ref.index], RECORD_PARTS, SOLVER_PARTS);
        const int32_t owed = (column->owed[i] + (int32_t)(draws >> 32 * i & ((1 << OWED_SHIFT) - 1))) >> OWED_SHIFT;
        record.speeds[i] = (int16_t)HEX_CLAMP(speed, -MOST_FINE, MOST_FINE);
        record.owed[i] = (int8_t)HEX_CLAMP(owed, -INT8_MAX, INT8_MAX);
    }
    return record;
}

/* True if anything has changed, or would. */
static inline bool store_column(const hex_flow *flow, hex_column_ref ref) {
    hex_column *column = ref.column;
    if (ref.sheet->traits[ref.index] & PUT_OFF) {
        if (column->cells) hex_write_column(flow, ref); /* a jet from above has come into it */
        return true;
    }
    const hex_surface_record record = next_record(flow, ref, ref.sheet->moved[ref.z] >> ref.x & 1);
    const int32_t y = record.marks
                          ? HEX_MIN(column->floor + column->count, ref.sheet->ceilings[ref.index] / FINE_CELL - 1)
                          : NO_RECORD;
    const bool differs = y != column->record_y || memcmp(&record, &column->record, sizeof record) != 0;
    if (flow->probing) return differs;
    const bool written = (column->cells || column->count != column->stood) && hex_write_column(flow, ref);
    if (column->record_y != y && column->record_y != NO_RECORD)
        write_record(flow, ref.tile, (hex_point){ref.x, column->record_y, ref.z}, (hex_surface_record){0});
    if (differs && y != NO_RECORD) write_record(flow, ref.tile, (hex_point){ref.x, y, ref.z}, record);
    column->record = record;
    column->record_y = (int16_t)y;
    column->spilt = 0;
    apply_record(flow, ref);
    return differs || written;
}

/* Clears a place's records that lie in a wall, or under another of the same column. */
static void clear_strays(const hex_flow *flow, hex_flow_tile *tile, int x, int z) {
    const hex_world *world = flow->fields->world;
    for (hex_point at = {tile->origin.x + x, 0, tile->origin.z + z}; at.y < world->grid.size.y; at.y++) {
        bool is_stray = hex_read_record(world, at).marks && hex_focus_is_due(&world->focus, at, world->tick);
        for (int sheet = 0; is_stray && sheet < tile->heights[z * CHUNK_X + x]; sheet++)
            is_stray = hex_column_in(tile, sheet, x, z).column->record_y != at.y;
        if (is_stray) write_record(flow, tile, (hex_point){x, at.y, z}, (hex_surface_record){0});
    }
    hex_add_place(&tile->stale, x, z);
}

void hex_store_tile(const hex_flow *flow, hex_flow_tile *tile) {
    for (int z = 0; z < CHUNK_Z; z++) {
        const uint32_t places = tile->moved.rows[z] | (tile->seeds.rows[z] & tile->wet.rows[z]);
        uint32_t restless = tile->strays.rows[z] & places;
        FOR_BITS (x, flow->probing ? 0 : restless) clear_strays(flow, tile, (int)x, z);
        FOR_BITS (x, places)
            for (int sheet = 0; sheet < tile->heights[z * CHUNK_X + (int)x]; sheet++)
                restless |= (uint32_t)store_column(flow, hex_column_in(tile, sheet, (int)x, z)) << x;
        /* Dry ground that an edit has opened must wait for its turn too. */
        tile->restless.rows[z] |= restless | (tile->has_put_off ? tile->seeds.rows[z] & tile->put_off.rows[z] : 0);
        tile->wet.rows[z] |= tile->moved.rows[z];
        for (int32_t sheet = 0; sheet < tile->used_sheets; sheet++) tile->sheets.items[sheet]->moved[z] = 0;
    }
    for (hex_flow_writes *writes = tile->writes; writes < tile->writes + flow->stack_height; writes++)
        if (writes->changed_bits) writes->near = hex_mask_spill(writes->cells, 1);
}
