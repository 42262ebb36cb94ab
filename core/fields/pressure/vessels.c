/* Finds the vessels, from the cells that want more or less room than one. */
#include "fields/pressure/pressure.h"

/* A smaller region with no solid over it is a bubble, which rises before it can press on anything. */
enum { LEAST_UNROOFED = 64 };

static int64_t amount_in(const hex_pressure_state *pressure, hex_segment subjects) {
    int64_t amount = 0;
    FOR_BITS (x, subjects.cells) {
        const hex_point at = hex_segment_cell(subjects, x);
        amount += hex_block_in(&pressure->map, at) == HEX_AIR ? 0 : hex_properties_in(&pressure->map, at)->expansion;
    }
    return amount;
}

static void add_vessel(hex_pressure_state *pressure, const hex_segments *region) {
    hex_phase_map *map = &pressure->map;
    hex_vessel vessel = {.first = pressure->segments.count, .bounds = HEX_NO_BOUNDS};
    bool has_roof = false;
    FOR_EACH (const hex_segment, segment, *region) {
        const uint32_t subjects = hex_selected((hex_selection){map, IS_SUBJECT, NULL}, *segment);
        vessel.volume += hex_cell_count(segment->cells);
        const int64_t amount = amount_in(pressure, hex_segment_with(*segment, subjects));
        vessel.has_dense_gas |= amount > 0;
        vessel.amount += (int64_t)hex_cell_count(segment->cells & ~subjects) * HEX_ONE + amount;
        has_roof = has_roof || hex_facing((hex_selection){map, IS_FLUID, NULL}, *segment, HEX_TO_UP) != segment->cells;
        hex_bounds_add(&vessel.bounds, *segment);
    }
    if (!has_roof && vessel.volume < LEAST_UNROOFED) return;
    hex_append_segments(&pressure->segments, region->items, region->count);
    hex_sort_segments(&pressure->segments, vessel.first);
    vessel.count = pressure->segments.count - vessel.first;
    *HEX_PUSH(pressure->vessels) = vessel;
}

/* False if the chunk has no subject. */
static bool search_chunk(hex_pressure_state *pressure, int32_t chunk) {
    hex_gas_regions *regions = &pressure->regions;
    const hex_point origin = hex_grid_origin(&pressure->map.grid, chunk);
    bool has_any = false;
    for (int row = CHUNK_ROWS; row-- > 0;) {
        hex_segment subjects = hex_row_segment(origin, row, 0);
        subjects.cells = hex_row_of(&pressure->map, IS_SUBJECT, subjects);
        has_any |= subjects.cells != 0;
        for (hex_segment left = subjects; left.cells;) {
            const hex_enclosure enclosure = hex_enclosure_of(regions, &pressure->map, hex_first_cell(left));
            if (regions->found.count) add_vessel(pressure, &regions->found);
            left.cells &= ~hex_sparse_row(&regions->known[enclosure], left);
        }
        subjects.cells = hex_selected((hex_selection){.mask = &regions->known[HEX_IN_OPEN]}, subjects);
        hex_add_segment(&pressure->escaped, subjects);
    }
    return has_any;
}

static uint64_t row_number(hex_segment row) { return hex_place_number((hex_point){row.x, row.y, row.z}); }

static int by_row(const void *one, const void *other) {
    const uint64_t a = row_number(((const hex_vessel_row *)one)->segment);
    const uint64_t b = row_number(((const hex_vessel_row *)other)->segment);
    return (a > b) - (a < b);
}

static int by_first_cell(const void *one, const void *other, void *segments) {
    const hex_segment *all = segments;
    const uint64_t a = hex_place_number(hex_first_cell(all[((const hex_vessel *)one)->first]));
    const uint64_t b = hex_place_number(hex_first_cell(all[((const hex_vessel *)other)->first]));
    return (a > b) - (a < b);
}

static void put_in_order(hex_pressure_state *pressure) {
    qsort_r(pressure->vessels.items, pressure->vessels.count, sizeof(hex_vessel), by_first_cell,
            pressure->segments.items);
    FOR_EACH (hex_vessel, vessel, pressure->vessels)
        for (size_t i = 0; i < vessel->count; i++)
            *HEX_PUSH(pressure->rows) = (hex_vessel_row){pressure->segments.items[vessel->first + i], vessel};
    qsort(pressure->rows.items, pressure->rows.count, sizeof(hex_vessel_row), by_row);
}

void hex_find_vessels(hex_pressure_state *pressure) {
    if (!pressure->is_stale) return;
    pressure->is_stale = false;
    pressure->stamp += pressure->vessels.count > 0;
    pressure->vessels.count = pressure->segments.count = pressure->rows.count = pressure->escaped.count = 0;
    hex_phase_map_next_round(&pressure->map);
    hex_forget_gas_regions(&pressure->regions);
    size_t kept = 0;
    FOR_EACH (const int32_t, chunk, pressure->holders) {
        pressure->map.has_subject[*chunk] = pressure->is_holder[*chunk] = search_chunk(pressure, *chunk);
        if (pressure->is_holder[*chunk]) pressure->holders.items[kept++] = *chunk;
    }
    pressure->holders.count = kept;
    if (!pressure->vessels.count) return;
    pressure->stamp++;
    put_in_order(pressure);
}

const hex_vessel_row *hex_vessel_rows(const hex_pressure_state *pressure, hex_segment row, size_t *count) {
    const hex_vessel_row *rows = pressure->rows.items;
    const uint64_t number = row_number(row);
    size_t first = 0;
    for (size_t end = pressure->rows.count; first < end;) {
        const size_t middle = (first + end) / 2;
        if (row_number(rows[middle].segment) < number)
            first = middle + 1;
        else
            end = middle;
    }
    *count = 0;
    while (first + *count < pressure->rows.count && row_number(rows[first + *count].segment) == number) ++*count;
    return *count ? rows + first : NULL;
}

hex_vessel *hex_vessel_at(const hex_pressure_state *pressure, hex_point at) {
    const hex_segment cell = hex_segment_of(at);
    size_t count = 0;
    const hex_vessel_row *rows = hex_vessel_rows(pressure, cell, &count);
    for (size_t i = 0; i < count; i++)
        if (rows[i].segment.cells & cell.cells) return rows[i].vessel;
    return NULL;
}
