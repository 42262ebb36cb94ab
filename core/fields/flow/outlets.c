/* Where cells leave a column, or come to it, by no edge: through a hole in its floor, and at the open sea. */
#include "base/mix.h"
#include "fields/flow/flow.h"
#include "shapes/terrain.h"

enum { DISCHARGE_COEFFICIENT = HEX_ONE * 6 / 10, JET_LENGTH = 3 };

/* Torricelli's law. The jet is laid from its far end, which leaves a gap under the hole. */
static void drain_through_hole(const hex_flow *flow, hex_column_ref ref, hex_column_ref under) {
    hex_column *column = ref.column;
    int32_t *depth = &ref.sheet->states[0].depths[ref.index];
    const int64_t speed = hex_square_root(2 * (int64_t)flow->physics.gravity * *depth * (HEX_ONE / FINE_CELL));
    const int64_t rate = speed * DISCHARGE_COEFFICIENT / HEX_ONE * flow->liquids[column->liquid].fluidity / HEX_ONE;
    const uint64_t draw = hex_mix(flow->key, hex_place_number(hex_column_point(ref, 0))) >> 48;
    int64_t count = (HEX_MAX(rate, HEX_ONE / 64) + (int64_t)draw) / HEX_ONE;
    const int32_t lowest = HEX_MAX(column->floor - JET_LENGTH, under.column->floor + under.column->count);
    for (int32_t y = lowest; y < column->floor && count && column->count; y++) {
        if (!hex_throw_cell(flow, ref, 0, under, y, HEX_TO_DOWN, (int32_t)(speed * FINE_CELL / HEX_ONE))) continue;
        *depth = HEX_MAX(*depth - FINE_CELL, 0);
        count--;
    }
    ref.sheet->moved[ref.z] |= 1U << ref.x;
}

static void follow_sea(const hex_flow *flow, hex_column_ref ref) {
    const hex_column *column = ref.column;
    const int liquid = flow->kinds[flow->physics.sea_block];
    const int32_t excess = ref.sheet->states[0].depths[ref.index] - column->count * FINE_CELL;
    const int count =
        HEX_MIN(column->count + (excess + (excess < 0 ? -1 : 1) * (FINE_CELL / 2 - 1)) / FINE_CELL, column->room);
    if (count != column->count && (!column->liquid || column->liquid == liquid))
        hex_set_cell_count(flow, ref, liquid, count);
}

void hex_run_outlets(const hex_flow *flow, hex_flow_tile *tile) {
    for (int z = 0; z < CHUNK_Z; z++) {
        const uint32_t held = tile->held.rows[z] & tile->work.rows[z];
        FOR_BITS (x, held | (tile->on_sea.rows[z] & tile->moved.rows[z]))
            for (int sheet = 0; sheet < tile->heights[z * CHUNK_X + (int)x]; sheet++) {
                const hex_column_ref ref = hex_column_in(tile, sheet, (int)x, z);
                const int32_t traits = ref.sheet->traits[ref.index];
                /* One that is full to its ceiling is a conduit, and levelling's. */
                const bool drains = ref.column->held && ref.column->stood < ref.column->room;
                if (drains) hex_add_place(&tile->restless, (int)x, z);
                if (flow->probing || traits & PUT_OFF) continue;
                if (drains) drain_through_hole(flow, ref, hex_column_in(tile, sheet - 1, (int)x, z));
                if (traits >> SEA_SHIFT && !(traits & DRAINING) && ref.sheet->moved[z] >> x & 1) follow_sea(flow, ref);
            }
    }
}
