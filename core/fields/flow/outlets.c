/* Where cells leave a column, or come to it, by no edge: through a hole in its floor, and at the open sea. */
#include "base/mix.h"
#include "base/square_root.h"
#include "fields/flow/flow.h"

enum { DISCHARGE_COEFFICIENT = HEX_ONE * 6 / 10, JET_LENGTH = 3 };

/* Torricelli's law. The jet is laid from its far end, which leaves a gap under the hole. */
static void drain_through_hole(const hex_flow *flow, hex_flow_column column, hex_flow_column under) {
    int32_t *depth = &OF(column, states[0].depths);
    const int32_t floor = hex_floor_of(column), fluidity = flow->liquids[OF(column, cell_liquids)].fluidity;
    const int64_t speed = hex_square_root(2 * (int64_t)flow->physics.gravity * *depth * (HEX_ONE / FINE_CELL));
    const int64_t rate = speed * DISCHARGE_COEFFICIENT / HEX_ONE * fluidity / HEX_ONE;
    const uint64_t draw = hex_mix(flow->key, hex_column_number(column)) >> 48;
    int64_t count = (HEX_MAX(rate, HEX_ONE / 64) + (int64_t)draw) / HEX_ONE;
    for (int32_t y = HEX_MAX(floor - JET_LENGTH, hex_top_of(under)); y < floor && count && OF(column, counts); y++) {
        if (!hex_throw_cell(flow, column, 0, under, y, HEX_TO_DOWN, (int32_t)(speed * FINE_CELL / HEX_ONE))) continue;
        *depth = HEX_MAX(*depth - FINE_CELL, 0);
        count--;
    }
    column.sheet->moved[column.z] |= 1U << column.x;
}

static void follow_sea(const hex_flow *flow, hex_flow_column column) {
    const int liquid = flow->kinds[flow->physics.sea_block], had = OF(column, counts);
    const int32_t excess = OF(column, states[0].depths) - had * FINE_CELL;
    const int count =
        HEX_MIN(had + (excess + (excess < 0 ? -1 : 1) * (FINE_CELL / 2 - 1)) / FINE_CELL, OF(column, rooms));
    if (count != had && (!OF(column, cell_liquids) || OF(column, cell_liquids) == liquid))
        hex_set_cell_count(flow, column, liquid, count);
}

void hex_run_outlets(const hex_flow *flow, hex_flow_tile *tile) {
    for (int z = 0; z < CHUNK_Z; z++) {
        const uint32_t held = tile->held.rows[z] & tile->work.rows[z];
        FOR_BITS (x, held | (tile->on_sea.rows[z] & tile->moved.rows[z]))
            for (int sheet = 0; sheet < tile->heights[z * CHUNK_X + (int)x]; sheet++) {
                const hex_flow_column column = hex_column_in(tile, sheet, (int)x, z);
                const int32_t traits = OF(column, traits);
                /* One that is full to its ceiling is a conduit, and levelling's. */
                const bool drains = traits & HELD && OF(column, stood) < OF(column, rooms);
                if (drains) hex_add_place(&tile->restless, (int)x, z);
                if (flow->probing || traits & PUT_OFF) continue;
                if (drains) drain_through_hole(flow, column, hex_column_in(tile, sheet + 1, (int)x, z));
                if (traits >> SEA_SHIFT && !(traits & DRAINING) && column.sheet->moved[z] >> x & 1)
                    follow_sea(flow, column);
            }
    }
}
