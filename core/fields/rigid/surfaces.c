/* Raises or lowers the free surface round a piece by the volume that a step displaces.
 *
 * The volume is spread thinly, or the piece would be tossed by its own splash. Where the liquid flows, the true surface
 * of every column moves alike, and the whole cells go to those that are nearest to one more. */
#include "base/mix.h"
#include "fields/flow/flow.h"
#include "fields/rigid/rigid.h"

enum { COLUMNS_FOR_CELL = 8 };

static bool flows(const hex_rigid *rigid, uint16_t block) { return rigid->flowing && rigid->flowing->mark_of[block]; }

static void add_column(hex_rigid *rigid, hex_point top, bool rises) {
    const hex_point gas = hex_next_to(top, HEX_TO_UP);
    const hex_bounds place = {gas, gas}, near = hex_bounds_grown(rigid->wetting.shell, 1);
    if (hex_is_spoken_for(rigid, gas) ||
        (hex_is_spoken_for(rigid, top) && !(rises && rigid->step.direction == HEX_TO_UP)) ||
        (!hex_bounds_meet(&place, &near) && !hex_gas_gives_way(rigid, gas)))
        return;
    const int32_t fine = hex_fine_surface(rigid, gas);
    /* Where there is only the cells' level, the columns that the piece reads it from change last. */
    const int64_t spared = hex_bounds_meet(&place, &near) ? (rises ? -1 : 1) : 0;
    const int64_t need = flows(rigid, hex_block_in(&rigid->map, top)) ? fine : spared - (int64_t)gas.y * FINE_CELL;
    const int64_t draw = (int64_t)(hex_mix(rigid->map.fields->world->seed, hex_place_number(gas)) >> 34);
    *HEX_PUSH(rigid->step.surfaces) =
        (hex_surface_change){.at = gas, .fine = fine, .order = (rises ? -need : need) * (1 << 30) + draw};
}

static int by_order(const void *one, const void *other) {
    const hex_surface_change *a = one, *b = other;
    return (a->order > b->order) - (a->order < b->order);
}

/* Returns how many it has added. */
static size_t find_columns(hex_rigid *rigid, const hex_wet_region *region, size_t enough, bool rises) {
    hex_step *step = &rigid->step;
    const size_t first = step->surfaces.count;
    rigid->piece.reads_far = true;
    hex_search_from(&rigid->search, rigid->wetting.segments.items + region->first, region->count);
    do {
        FOR_EACH (const hex_segment, segment, rigid->search.layer)
            FOR_BITS (x, hex_surface_cells(rigid, *segment, &step->mask))
                add_column(rigid, hex_segment_cell(*segment, x), rises);
    } while (step->surfaces.count - first < enough && hex_next_layer(&rigid->search, &rigid->map, IS_LIQUID));
    const size_t count = step->surfaces.count - first;
    if (count) qsort(step->surfaces.items + first, count, sizeof(hex_surface_change), by_order);
    return count;
}

static bool raise_column(hex_rigid *rigid, hex_surface_change *column) {
    hex_step *step = &rigid->step;
    const hex_point at = {column->at.x, column->at.y + column->cells, column->at.z};
    if (!hex_is_of(&rigid->map, IS_GAS, at) || hex_is_spoken_for(rigid, at)) return false;
    *HEX_PUSH(step->writes) = (hex_parcel){at, step->liquids.items[--step->liquids.count].cell, NULL};
    *HEX_PUSH(step->gases) = (hex_parcel){at, hex_cell_in(&rigid->map, at), NULL};
    hex_sparse_add(&step->assigned, hex_segment_of(at));
    column->cells++;
    return true;
}

static bool lower_column(hex_rigid *rigid, hex_surface_change *column) {
    hex_step *step = &rigid->step;
    const hex_point at = {column->at.x, column->at.y + column->cells - 1, column->at.z};
    if (!hex_is_of(&rigid->map, IS_LIQUID, at) || hex_is_spoken_for(rigid, at)) return false;
    const hex_point place = step->wet_places.items[--step->wet_places.count].at;
    *HEX_PUSH(step->writes) = (hex_parcel){place, hex_cell_in(&rigid->map, at), NULL};
    *HEX_PUSH(step->dry_places) = (hex_parcel){at, {0}, hex_vessel_near_piece(rigid, column->at)};
    hex_sparse_add(&step->assigned, hex_segment_of(at));
    column->cells--;
    return true;
}

void hex_plan_surface(hex_rigid *rigid, const hex_wet_region *region, bool is_piston) {
    hex_step *step = &rigid->step;
    const bool rises = step->liquids.count > 0;
    const hex_parcels *left = rises ? &step->liquids : &step->wet_places;
    const size_t wanted = left->count, count = find_columns(rigid, region, wanted * COLUMNS_FOR_CELL, rises);
    if (!count) return;
    hex_surface_change *columns = step->surfaces.items + step->surfaces.count - count;
    for (size_t before = 0; left->count && left->count != before;) {
        before = left->count;
        for (size_t i = 0; i < count && left->count; i++)
            (void)(rises ? raise_column(rigid, &columns[i]) : lower_column(rigid, &columns[i]));
    }
    const int64_t moved = (int64_t)(wanted - left->count), rise = moved * FINE_CELL / (int64_t)count;
    for (size_t i = 0; i < count; i++) {
        columns[i].rise = (int32_t)(rises ? rise : -rise);
        hex_sparse_add(&step->assigned, hex_segment_of(columns[i].at));
    }
    /* In a narrow tank, the level that a step leaves would at once drive it back, unless that work is paid for. */
    const hex_point top = hex_next_to(columns[0].at, HEX_TO_DOWN);
    if (is_piston && count < wanted * COLUMNS_FOR_CELL)
        step->resistance +=
            hex_properties_in(&rigid->map, top)->density * moved * rise / (2 * FINE_CELL / HEX_SHIFT_STEPS);
}

static void put_record(hex_rigid *rigid, hex_point at, const uint8_t bytes[RECORD_PLANES]) {
    hex_chunk *chunk = hex_world_open_chunk(rigid->map.fields->world, hex_grid_chunk_of(&rigid->map.grid, at));
    bool changed = false;
    for (int i = 0; i < RECORD_PLANES; i++)
        changed |= hex_put_motion_byte(chunk, HEX_PLANE_LIQUID + i, hex_wrapped_index(at), bytes[i]);
    /* The flow reads a column again when a stress in it has changed. */
    if (changed) hex_note_written(&rigid->map, at, 1 << HEX_PLANE_STRESS | 1 << HEX_PLANE_SURFACE);
}

void hex_move_surface_records(hex_rigid *rigid) {
    FOR_EACH (const hex_surface_change, column, rigid->step.surfaces) {
        const uint16_t block = hex_block_in(&rigid->map, hex_next_to(column->at, HEX_TO_DOWN));
        const hex_point to = {column->at.x, column->at.y + column->cells, column->at.z};
        if (!flows(rigid, block) || (column->cells > 0 && !hex_is_of(&rigid->map, IS_GAS, to))) continue;
        const hex_chunk *chunk =
            hex_world_chunk(rigid->map.fields->world, hex_grid_chunk_of(&rigid->map.grid, column->at));
        uint8_t bytes[RECORD_PLANES] = {0};
        const uint8_t none[RECORD_PLANES] = {0};
        for (int i = 0; i < RECORD_PLANES; i++)
            bytes[i] = hex_chunk_byte(chunk, HEX_PLANE_LIQUID + i, hex_wrapped_index(column->at));
        const int32_t fine = HEX_CLAMP(column->fine + column->rise - column->cells * FINE_CELL, -FINE_CELL, FINE_CELL);
        bytes[0] = (uint8_t)((bytes[0] & HEX_COLUMN_MOVES) | rigid->flowing->mark_of[block]);
        bytes[HEX_PLANE_SURFACE - HEX_PLANE_LIQUID] = (uint8_t)((fine + 128) >> 8);
        bytes[HEX_PLANE_SURFACE_LOW - HEX_PLANE_LIQUID] = (uint8_t)fine;
        if (column->cells) put_record(rigid, column->at, none);
        put_record(rigid, to, bytes);
    }
}
