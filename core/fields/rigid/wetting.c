/* Finds the liquid round a piece, with its level and its current. */
#include "fields/flow/flow.h"
#include "fields/rigid/rigid.h"

enum {
    HIGHEST_RECORD = 68, /* over a cell whose current it gives */
    TALLEST_WAVE = 2     /* a surface that is further under the top of its region may be a bubble's */
};

static void add_region(hex_wetting *wetting, const hex_region_fill *fill, hex_point seed) {
    hex_wet_region region = {.first = wetting->segments.count};
    hex_fill_from(fill, seed);
    for (hex_segment segment; hex_fill_next(fill, &segment);) *HEX_PUSH(wetting->segments) = segment;
    region.count = wetting->segments.count - region.first;
    region.bounds = hex_bounds_of(wetting->segments.items + region.first, region.count);
    *HEX_PUSH(wetting->regions) = region;
}

void hex_find_wetting(hex_rigid *rigid, const hex_segments *cells) {
    hex_wetting *wetting = &rigid->wetting;
    wetting->regions.count = wetting->segments.count = 0;
    wetting->shell = hex_bounds_grown(hex_bounds_of(cells->items, cells->count), 1);
    const hex_region_fill fill = {&rigid->map, IS_LIQUID, wetting->shell, HEX_TO_DOWN, &rigid->visited, &rigid->stack};
    hex_sparse_clear(&rigid->visited);
    for (size_t i = rigid->piece.cargo_end; i < cells->count; i++) hex_sparse_add(&rigid->visited, cells->items[i]);
    FOR_EACH (const hex_segment, segment, *cells) {
        hex_segment near[HEX_MOST_NEIGHBOURS + 1] = {hex_row_neighbours(*segment)};
        const int count = 1 + hex_neighbours_of(*segment, HEX_TO_UP, near + 1);
        for (hex_segment *part = near; part < near + count; part++) {
            part->cells = hex_selected(hex_of_kinds(rigid, IS_LIQUID), *part);
            while (part->cells && (part->cells &= ~hex_sparse_row(&rigid->visited, *part)))
                add_region(wetting, &fill, hex_first_cell(*part));
        }
    }
}

uint32_t hex_surface_cells(hex_rigid *rigid, hex_segment liquid, const hex_sparse_mask *mask) {
    liquid.cells = hex_facing(hex_of_kinds(rigid, IS_GAS), liquid, HEX_TO_UP);
    return liquid.cells & ~hex_facing(hex_in_mask(mask), liquid, HEX_TO_UP);
}

bool hex_gas_gives_way(hex_rigid *rigid, hex_point at) {
    rigid->piece.reads_far = true;
    return hex_vessel_near_piece(rigid, at) || hex_enclosure_of(&rigid->regions, &rigid->map, at) != HEX_IN_POCKET;
}

/* The chunk that has the record of the surface under a cell of gas, or null. */
static const hex_chunk *record_over(const hex_rigid *rigid, hex_point gas) {
    const hex_chunk *chunk = hex_world_chunk(rigid->map.fields->world, hex_grid_chunk_of(&rigid->map.grid, gas));
    const int mark = hex_chunk_byte(chunk, HEX_PLANE_LIQUID, hex_wrapped_index(gas)) & HEX_LIQUID_MARK;
    return mark && rigid->flowing && rigid->flowing->marks >> mark & 1 ? chunk : NULL;
}

static int32_t signed_byte(const hex_chunk *chunk, int plane, hex_point at) {
    return chunk ? (int8_t)hex_chunk_byte(chunk, plane, hex_wrapped_index(at)) : 0;
}

int32_t hex_fine_surface(const hex_rigid *rigid, hex_point gas) {
    const hex_chunk *chunk = record_over(rigid, gas);
    return signed_byte(chunk, HEX_PLANE_SURFACE, gas) * 256 + signed_byte(chunk, HEX_PLANE_SURFACE_LOW, gas);
}

/* Sums over some free surfaces. The piece holds back the current next to it, so the faster parts of that count more. */
typedef struct survey {
    int64_t count, height;
    int64_t weight, speeds[2];
    hex_vessel *vessel;
} survey;

static void add_current(survey *sums, int32_t first, int32_t second) {
    const int64_t weight = abs(first) + abs(second) + abs(second - first);
    sums->weight += weight;
    sums->speeds[0] += weight * first;
    sums->speeds[1] += weight * second;
}

static void add_surface(hex_rigid *rigid, survey *sums, hex_point gas) {
    const hex_chunk *chunk = record_over(rigid, gas);
    hex_vessel *vessel = hex_vessel_near_piece(rigid, gas);
    sums->count++;
    sums->height += (int64_t)gas.y * FINE_CELL + hex_fine_surface(rigid, gas);
    add_current(sums, signed_byte(chunk, HEX_PLANE_FLOW_0, gas), signed_byte(chunk, HEX_PLANE_FLOW_1, gas));
    if (vessel && (!sums->vessel || vessel < sums->vessel)) sums->vessel = vessel, rigid->piece.reads_far = true;
}

/* Those under `sure_from` must have a gas that gives way. */
static void add_surfaces(hex_rigid *rigid, survey *sums, hex_segment liquid, int32_t sure_from) {
    liquid.y++;
    FOR_BITS (x, liquid.cells)
        if (liquid.y > sure_from || hex_gas_gives_way(rigid, hex_segment_cell(liquid, x)))
            add_surface(rigid, sums, hex_segment_cell(liquid, x));
}

/* The surface round the piece, if there is one; and not that of the water in a holed hull. */
static survey survey_shell(hex_rigid *rigid, const hex_wet_region *region, const hex_sparse_mask *mask) {
    const hex_bounds inner = hex_bounds_grown(rigid->wetting.shell, -1);
    survey outside = {0}, inside = {0};
    for (size_t i = 0; i < region->count; i++) {
        hex_segment segment = rigid->wetting.segments.items[region->first + i];
        if (!(segment.cells = hex_surface_cells(rigid, segment, mask))) continue;
        const uint32_t within = hex_row_within(&inner, (hex_segment){segment.x, inner.low.y, segment.z, 0});
        const int32_t sure_from = region->bounds.high.y - TALLEST_WAVE;
        add_surfaces(rigid, &outside, hex_segment_with(segment, segment.cells & ~within), sure_from);
        add_surfaces(rigid, &inside, hex_segment_with(segment, segment.cells & within), sure_from);
    }
    return outside.count ? outside : inside;
}

static int64_t level_of(const survey *sums) {
    return sums->count ? sums->height / sums->count / (FINE_CELL / HEX_SHIFT_STEPS) : 0;
}

int64_t hex_level_around(hex_rigid *rigid, const hex_wet_region *region) {
    const survey sums = survey_shell(rigid, region, &rigid->piece.mask);
    return level_of(&sums);
}

/* The nearest surface, wherever it is. It gives no current. */
static survey survey_afar(hex_rigid *rigid, const hex_wet_region *region, const hex_sparse_mask *mask) {
    survey sums = {0};
    rigid->piece.reads_far = true;
    hex_search_from(&rigid->search, rigid->wetting.segments.items + region->first, region->count);
    for (int past = 0; past <= TALLEST_WAVE && hex_next_layer(&rigid->search, &rigid->map, IS_LIQUID);
         past += sums.count > 0)
        FOR_EACH (const hex_segment, segment, rigid->search.layer)
            add_surfaces(rigid, &sums, hex_segment_with(*segment, hex_surface_cells(rigid, *segment, mask)), INT32_MAX);
    sums.weight = sums.speeds[0] = sums.speeds[1] = 0;
    return sums;
}

/* From the cells at the upper corners of the region's bounds. */
static void add_deep_current(hex_rigid *rigid, survey *sums, const hex_bounds *bounds) {
    if (!rigid->flowing) return;
    for (int corner = 0; corner < 4; corner++) {
        const hex_point at = {corner & 1 ? bounds->high.x : bounds->low.x, bounds->high.y,
                              corner & 2 ? bounds->high.z : bounds->low.z};
        const hex_current_ current = hex_current_at(rigid->flowing, rigid->map.fields->world, at);
        add_current(sums, (int8_t)current, (int8_t)(current >> 8));
    }
    hex_bounds column = hex_bounds_grown(*bounds, TALLEST_WAVE);
    column.high.y += HIGHEST_RECORD;
    hex_bounds_join(&rigid->piece.read, &column);
}

static bool touches_gas(hex_rigid *rigid, const hex_segments *cells, const hex_sparse_mask *mask) {
    FOR_EACH (const hex_segment, segment, *cells)
        FOR_DIRECTIONS (direction) {
            const hex_segment dry =
                hex_segment_with(*segment, hex_facing(hex_of_kinds(rigid, IS_GAS), *segment, direction));
            if (dry.cells & ~hex_facing(hex_in_mask(mask), dry, direction)) return true;
        }
    return false;
}

static void measure(hex_rigid *rigid, hex_wet_region *region, const hex_segments *cells, const hex_sparse_mask *mask) {
    survey sums = survey_shell(rigid, region, mask);
    if (!sums.count) {
        /* With the same liquid all round it, the depth makes no difference. */
        if (rigid->wetting.regions.count == 1 && !touches_gas(rigid, cells, mask))
            sums = (survey){.count = 1, .height = (int64_t)(rigid->wetting.shell.high.y + 1) * FINE_CELL};
        else
            sums = survey_afar(rigid, region, mask);
        add_deep_current(rigid, &sums, &region->bounds);
    }
    region->has_level = sums.count > 0;
    region->is_nook = false;
    region->level = level_of(&sums);
    region->vessel = sums.vessel;
    region->current = hex_vector_of_speeds(sums.speeds[0], sums.speeds[1], HEX_MAX(sums.weight, 1));
}

static bool is_at_side(const hex_bounds *bounds, const hex_bounds *shell) {
    return bounds->low.x == shell->low.x || bounds->high.x == shell->high.x || bounds->low.z == shell->low.z ||
           bounds->high.z == shell->high.z;
}

void hex_measure_wetting(hex_rigid *rigid, const hex_segments *cells, const hex_sparse_mask *mask) {
    hex_wetting *wetting = &rigid->wetting;
    int64_t most = 0;
    wetting->main = NULL;
    FOR_EACH (hex_wet_region, region, wetting->regions) {
        measure(rigid, region, cells, mask);
        /* Liquid that is only over it or under it, as at a piston, does not seep past it. */
        int64_t volume = 0;
        for (size_t i = 0; is_at_side(&region->bounds, &wetting->shell) && i < region->count; i++) {
            const hex_segment segment = wetting->segments.items[region->first + i];
            if (segment.y > wetting->shell.low.y && segment.y < wetting->shell.high.y)
                volume += hex_cell_count(segment.cells);
        }
        if (volume > most) most = volume, wetting->main = region;
    }
    /* It seeps to the liquid that the piece has shut into a nook, too. */
    FOR_EACH (hex_wet_region, region, wetting->regions) {
        if (region->has_level || !wetting->main || region == wetting->main) continue;
        region->is_nook = true;
        region->has_level = wetting->main->has_level;
        region->level = wetting->main->level;
        region->vessel = wetting->main->vessel;
    }
}
