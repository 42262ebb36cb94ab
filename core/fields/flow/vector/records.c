/* Ends a tick: turns the columns' state into surface records and writes them, a row at a time. The state is then
 * rounded to what the records hold, so that a world that is saved and opened goes on alike. */
#include "fields/flow/vector/passes.h"

enum {
    LEAST_FILM = FINE_CELL / 64,          /* a still one that is thinner, and has no cell, dries */
    LOOSEST = FINE_CELL + FINE_CELL / 16, /* at just a cell, one stray cell would stir a lake for very long */
    NUDGE_TICKS = 32
};

typedef struct records {
    ints marks, surface, speeds[2], owed[2];
} records;

/* The records of a row that are to be written, and the heights of those that they replace. */
typedef struct record_row {
    uint8_t planes[RECORD_PLANES][CHUNK_X];
    int32_t ys[CHUNK_X], old_ys[CHUNK_X];
    uint32_t written, cleared;
} record_row;

/* The cells are the truth. Where rules or blocked ways have left the fine surface more than a cell from them, it is
 * drawn back. */
HEX_INLINE ints nudged(ints surface) {
    const ints excess = most(magnitude(surface) - LOOSEST, (ints){0});
    return with_sign(least(magnitude(surface) - (excess + NUDGE_TICKS - 1) / NUDGE_TICKS, ints_of(MOST_FINE)), surface);
}

HEX_INLINE words draws_at(const hex_flow *flow, ints x, int32_t z, ints floor) {
    words bits = ((words)x * 0x9e3779b1U + (uint32_t)z * 0x85ebca77U + (words)(floor >> FINE_BITS) * 0xc2b2ae3dU) ^
                 (uint32_t)flow->key;
    bits = (bits ^ bits >> 15) * 0x2c1b3c6dU;
    bits = (bits ^ bits >> 12) * 0x297a2d39U;
    return bits ^ bits >> 15;
}

/* What is owed is rounded by a draw, since a film adds less than a unit to it in a tick. It is kept at rest, since a
 * creeping flow stops and starts. */
HEX_INLINE records next_records(const hex_flow *flow, hex_flow_column first, ints moved, ints liquid, bool mixed) {
    const ints cells = load_ints(&OF(first, counts)) * FINE_CELL, depth = load_ints(&OF(first, states[0].depths));
    const ints surface = nudged(depth - cells);
    const ints drains = (cells == 0) & has(load_ints(&OF(first, traits)), DRAINING);
    const ints is_kept =
        pick(moved, drains | ((cells | depth) != 0), (surface != 0) & ((cells != 0) | (depth >= LEAST_FILM)));
    const ints marks =
        OF_LIQUIDS(flow, mark, liquid, mixed) | (moved & (HEX_COLUMN_MOVES | (drains & HEX_COLUMN_DRAINS)));
    records found = {.marks = marks & is_kept, .surface = surface & is_kept};
    const hex_point origin = first.tile->origin;
    const words draws =
        draws_at(flow, lane_numbers() + origin.x + first.x, origin.z + first.z, load_ints(&OF(first, floors)));
    for (int i = 0; i < 2; i++) {
        const ints speed = load_ints(&OF(first, states[0].speeds[i]));
        const ints size = (magnitude(speed) * (3 * SOLVER_STEPS) + 32) >> (SPEED_BITS - FINE_BITS);
        const ints draw = (ints)(draws >> 16 * i) & ((1 << OWED_SHIFT) - 1);
        found.speeds[i] = with_sign(least(size, ints_of(MOST_FINE)), speed) & moved & is_kept;
        found.owed[i] = within((load_ints(&OF(first, owed[i])) + (draw & moved)) >> OWED_SHIFT, INT8_MAX) & is_kept;
    }
    return found;
}

HEX_INLINE void store_where(ints lanes, int32_t *to, ints values) {
    store_ints(to, pick(lanes, values, load_ints(to)));
}

/* As ../columns.c would on reading them. */
HEX_INLINE void apply_records(const hex_flow *flow, hex_flow_column first, ints lanes, const records *record,
                              ints liquid, bool mixed) {
    const ints count = load_ints(&OF(first, counts)), cells = count * FINE_CELL;
    const ints room = load_ints(&OF(first, ceilings)) - load_ints(&OF(first, floors));
    const ints drains = has(record->marks, HEX_COLUMN_DRAINS);
    const ints depth = least(most(cells + record->surface, (ints){0}), room) & ~drains;
    const ints unsettled = has(record->marks, HEX_COLUMN_MOVES) | (record->surface != depth - cells);
    const ints traits = (load_ints(&OF(first, traits)) & ~(DRAINING | FULL | HAS_CELLS | UNSETTLED)) |
                        (drains & DRAINING) | ((cells == room) & (depth > room - FINE_CELL / 2) & FULL) |
                        ((cells != 0) & HAS_CELLS) | (unsettled & UNSETTLED);
    store_where(lanes, &OF(first, traits), traits);
    store_where(lanes, &OF(first, stood), count);
    store_where(lanes, &OF(first, errors), depth - cells);
    for (int i = 0; i < 2; i++) {
        const ints speed = with_sign((magnitude(record->speeds[i]) * SPEED_RATIO + 2048) >> 12, record->speeds[i]);
        store_where(lanes, &OF(first, owed[i]), record->owed[i] * (1 << OWED_SHIFT));
        store_where(lanes, &OF(first, states[0].speeds[i]), speed & (depth != 0));
        store_ints(&OF(first, states[1].speeds[i]), load_ints(&OF(first, states[0].speeds[i])));
    }
    store_where(lanes, &OF(first, states[0].depths), depth);
    store_ints(&OF(first, states[1].depths), load_ints(&OF(first, states[0].depths)));
    if (!mixed) return;
    store_where(lanes, &OF(first, cell_liquids), liquid & (cells != 0));
    for (int lane = 0; lane < WORDS; lane++)
        if (!cells[lane]) liquid[lane] = flow->marked[record->marks[lane] & HEX_LIQUID_MARK];
    for (int i = 0; i < 2; i++) store_where(lanes, &OF(first, states[i].liquids), liquid);
}

HEX_INLINE void put_bytes(record_row *row, int plane, int x, ints values) {
    store_low_bytes(row->planes[plane - HEX_PLANE_LIQUID] + x, values);
}

HEX_INLINE void put_records(record_row *row, int x, const records *record) {
    put_bytes(row, HEX_PLANE_LIQUID, x, record->marks);
    put_bytes(row, HEX_PLANE_SURFACE, x, (record->surface + 128) >> 8);
    put_bytes(row, HEX_PLANE_SURFACE_LOW, x, record->surface);
    put_bytes(row, HEX_PLANE_FLOW_0, x, (record->speeds[0] + 128) >> 8);
    put_bytes(row, HEX_PLANE_FLOW_0_LOW, x, record->speeds[0]);
    put_bytes(row, HEX_PLANE_FLOW_1, x, (record->speeds[1] + 128) >> 8);
    put_bytes(row, HEX_PLANE_FLOW_1_LOW, x, record->speeds[1]);
    put_bytes(row, HEX_PLANE_OWED_0, x, record->owed[0]);
    put_bytes(row, HEX_PLANE_OWED_1, x, record->owed[1]);
}

/* Returns the lanes in which anything has changed, or would. */
HEX_INLINE uint32_t store_vector(const hex_flow *flow, hex_flow_column first, uint32_t places, record_row *row,
                                 bool mixed) {
    const ints ceiling = load_ints(&OF(first, ceilings)), traits = load_ints(&OF(first, traits));
    const ints present = mask_of(places, 1) & (ceiling != 0), put_off = present & has(traits, PUT_OFF);
    if (!lanes_in(present)) return 0;
    const ints count = load_ints(&OF(first, counts)), plain = load_ints(&OF(first, plain));
    const ints moved = mask_of(first.sheet->moved[first.z] >> first.x, 1), old_y = load_ints(&OF(first, record_ys));
    const ints liquid =
        mixed ? pick(count != 0, load_ints(&OF(first, cell_liquids)), load_ints(&OF(first, states[0].liquids)))
              : (ints){0};
    const records record = next_records(flow, first, moved, liquid, mixed);
    const ints top = least((load_ints(&OF(first, floors)) >> FINE_BITS) + count, (ceiling >> FINE_BITS) - 1);
    const ints y = pick(record.marks != 0, top, ints_of(NO_RECORD));
    const ints has_new_cells = present & ((count != load_ints(&OF(first, stood))) | (plain < 0));
    const ints changes = present & ~put_off &
                         (has_new_cells | moved | has(traits, UNSETTLED) | (y != old_y) |
                          (record.surface != load_ints(&OF(first, errors))));
    const uint32_t restless = lanes_in(changes | put_off);
    if (flow->probing || !restless) return restless;

    FOR_BITS (lane, lanes_in(has_new_cells)) /* a jet from above can come into one that is put off */
        hex_write_column(
            flow, (hex_flow_column){first.tile, first.sheet, first.x + (int)lane, first.z, first.index + (int)lane});
    /* The place's columns may now be cut otherwise. */
    first.tile->stale.rows[first.z] |=
        lanes_in(has_new_cells & ((count == load_ints(&OF(first, rooms))) | has(traits, HANGING | UNDER_LIQUID)))
        << first.x;
    put_records(row, first.x, &record);
    store_ints(row->ys + first.x, y);
    store_ints(row->old_ys + first.x, old_y);
    row->written |= lanes_in(changes & (y != NO_RECORD)) << first.x;
    row->cleared |= lanes_in(changes & (y != old_y) & (old_y != NO_RECORD)) << first.x;
    store_where(changes, &OF(first, record_ys), y);
    apply_records(flow, first, changes, &record, liquid, mixed);
    return restless;
}

HEX_INLINE uint32_t places_at(const int32_t ys[CHUNK_X], int32_t y) {
    uint32_t found = 0;
    UNROLLED for (int x = 0; x < CHUNK_X; x += WORDS) found |= lanes_in(load_ints(ys + x) == y) << x;
    return found;
}

static void write_row(const hex_flow *flow, hex_flow_tile *tile, int z, record_row *row) {
    while (row->written | row->cleared) {
        const int32_t y =
            row->written ? row->ys[__builtin_ctz(row->written)] : row->old_ys[__builtin_ctz(row->cleared)];
        const uint32_t written = row->written & places_at(row->ys, y),
                       cleared = row->cleared & places_at(row->old_ys, y);
        hex_chunk *chunk = hex_world_open_chunk(flow->fields->world, hex_tile_chunk(flow, tile, y));
        FOR_LANES (x) {
            const int index = hex_cell_index(x, y % CHUNK_Y, z);
            const hex_lanes takes = to_mask(written >> x), changes = to_mask((written | cleared) >> x);
            UNROLLED for (int plane = HEX_PLANE_LIQUID; plane < HEX_PLANE_LIQUID + RECORD_PLANES; plane++) {
                const hex_lanes bytes = load(row->planes[plane - HEX_PLANE_LIQUID] + x) & takes;
                if (!chunk->planes[plane] && !to_bits(changes & (bytes != hex_lanes_of(chunk->fill[plane])))) continue;
                uint8_t *stored = hex_chunk_open_plane(chunk, plane) + index;
                store(stored, (load(stored) & ~changes) | bytes);
            }
        }
        tile->writes[y / CHUNK_Y].has_records = true;
        row->written &= ~written;
        row->cleared &= ~cleared;
    }
}

SPECIALISED uint32_t store_row(const hex_flow *flow, hex_flow_tile *tile, int z, uint32_t places, record_row *row,
                               bool mixed) {
    uint32_t restless = 0;
    for (int sheet = 0; sheet < tile->used_sheets && places; sheet++, places &= tile->layered.rows[z]) {
        for (int x = 0; x < CHUNK_X; x += WORDS)
            if (places >> x & ALL_WORDS)
                restless |= store_vector(flow, hex_column_in(tile, sheet, x, z), places >> x, row, mixed) << x;
        write_row(flow, tile, z, row);
        tile->sheets.items[sheet]->moved[z] = 0;
    }
    return restless;
}

void ISA(hex_store_tile)(const hex_flow *flow, hex_flow_tile *tile) {
    record_row row = {0};
    for (int z = 0; z < CHUNK_Z; z++) {
        const uint32_t places = tile->moved.rows[z] | (tile->seeds.rows[z] & tile->wet.rows[z]);
        uint32_t restless = tile->strays.rows[z] & places;
        FOR_BITS (x, flow->probing ? 0 : restless) hex_clear_strays(flow, tile, (int)x, z);
        restless |= flow->is_mixed ? store_row(flow, tile, z, places, &row, true)
                                   : store_row(flow, tile, z, places, &row, false);
        /* Dry ground that an edit has opened must wait for its turn too. */
        tile->restless.rows[z] |= restless | (tile->has_put_off ? tile->seeds.rows[z] & tile->put_off.rows[z] : 0);
        tile->wet.rows[z] |= tile->moved.rows[z];
    }
    for (hex_flow_writes *writes = tile->writes; writes < tile->writes + flow->stack_height; writes++)
        if (writes->changed_bits) writes->near = hex_mask_spill(writes->cells, 1);
}
