/* Finds a place for the fluid that a step displaces.
 *
 * Liquid goes from before the piece to behind it, within its own region. What is over goes on that region's surface,
 * and what is short comes from there. Gas fills all else, so air slips past a piston, and no liquid does. */
#include "base/mix.h"
#include "fields/rigid/rigid.h"

static void add_parcels(hex_rigid *rigid, hex_parcels *parcels, hex_segments *cells) {
    hex_sort_segments(cells, 0);
    FOR_EACH (const hex_segment, segment, *cells) {
        FOR_BITS (x, segment->cells) {
            const hex_point at = hex_segment_cell(*segment, x);
            *HEX_PUSH(*parcels) = (hex_parcel){at, hex_cell_in(&rigid->map, at), NULL};
        }
        hex_sparse_add(&rigid->step.assigned, *segment);
    }
}

static void find_ends(hex_step *step) {
    const hex_selection moving = hex_in_mask(&step->mask);
    step->entered.count = step->vacated.count = 0;
    FOR_EACH (const hex_segment, segment, step->moving) {
        const uint32_t front = segment->cells & ~hex_facing(moving, *segment, step->direction);
        const uint32_t back = segment->cells & ~hex_facing(moving, *segment, hex_opposite(step->direction));
        hex_add_shifted(&step->entered, hex_segment_with(*segment, front), step->direction);
        hex_add_segment(&step->vacated, hex_segment_with(*segment, back));
    }
}

static bool is_under_level(const hex_wet_region *region, int32_t y) {
    const int64_t head = hex_vessel_pressure(region->vessel, 0);
    return !region->has_level || region->level + head > (int64_t)y * HEX_SHIFT_STEPS + HEX_SHIFT_STEPS / 2;
}

/* A piece that rises out of a pit leaves liquid in it, and one that sinks into it squeezes that out. */
static const hex_wet_region *supply_of(const hex_rigid *rigid, const hex_wet_region *region) {
    return region->is_nook && rigid->step.direction >= HEX_TO_UP ? rigid->wetting.main : region;
}

/* Runs the statement that follows for each segment of a region, and of the nooks that it supplies. */
#define FOR_SUPPLIED(segment, rigid, region)                                                                \
    FOR_EACH (const hex_wet_region, segment##_region, (rigid)->wetting.regions)                             \
        for (size_t segment##_next = 0;                                                                     \
             supply_of(rigid, segment##_region) == (region) && segment##_next < segment##_region->count &&  \
             ((segment) = (rigid)->wetting.segments.items[segment##_region->first + segment##_next], true); \
             segment##_next++)

/* The places that a region follows the piece into. Those with a solid behind them are the main region's. */
static void find_wet_places(hex_rigid *rigid, const hex_wet_region *region) {
    hex_step *step = &rigid->step;
    const hex_selection moving = hex_in_mask(&step->mask);
    step->part.count = step->wet_places.count = 0;
    hex_segment behind;
    FOR_SUPPLIED (behind, rigid, region) {
        behind.cells = hex_facing(moving, behind, step->direction);
        if (step->direction != HEX_TO_UP || is_under_level(region, behind.y + 1))
            hex_add_shifted(&step->part, behind, step->direction);
    }
    FOR_EACH (const hex_segment, place, step->vacated) {
        if (region != rigid->wetting.main || !is_under_level(region, place->y)) continue;
        const uint32_t open = hex_facing(hex_of_kinds(rigid, IS_FLUID), *place, hex_opposite(step->direction));
        hex_add_segment(&step->part, hex_segment_with(*place, place->cells & ~open));
    }
    add_parcels(rigid, &step->wet_places, &step->part);
}

static void find_liquids(hex_rigid *rigid, const hex_wet_region *region) {
    hex_step *step = &rigid->step;
    step->part.count = step->liquids.count = 0;
    hex_segment ahead;
    FOR_SUPPLIED (ahead, rigid, region) {
        ahead.cells = hex_facing(hex_in_mask(&step->mask), ahead, hex_opposite(step->direction));
        hex_add_segment(&step->part, ahead);
    }
    add_parcels(rigid, &step->liquids, &step->part);
}

/* The lowest go to the lowest, so layers stay in order, and it is the highest that are left. */
static void pour(hex_step *step, hex_parcels *liquids, hex_parcels *places) {
    const size_t count = HEX_MIN(liquids->count, places->count);
    for (size_t i = 0; i < count; i++)
        *HEX_PUSH(step->writes) = (hex_parcel){places->items[i].at, liquids->items[i].cell, NULL};
    if (!count) return;
    memmove(liquids->items, liquids->items + count, (liquids->count -= count) * sizeof(hex_parcel));
    memmove(places->items, places->items + count, (places->count -= count) * sizeof(hex_parcel));
}

/* Liquid that has come into the layer of another changes places with some of that, at the boundary between the two. */
static void restore_layers(hex_rigid *rigid, const hex_wet_region *region, size_t first_write) {
    hex_step *step = &rigid->step;
    const hex_block_record *blocks = rigid->map.fields->world->registry->blocks;
    hex_segments *sorted = &step->part;
    sorted->count = 0;
    size_t passed[2] = {0, 0}; /* from below, and from above */
    for (size_t i = first_write, end = step->writes.count; i < end; i++) {
        const hex_parcel write = step->writes.items[i];
        const uint16_t layer = hex_block_in(&rigid->map, hex_next_to(write.at, hex_opposite(step->direction)));
        if (layer == write.cell.block || blocks[layer].properties.phase != HEX_LIQUID) continue;
        if (!sorted->count) {
            hex_append_segments(sorted, rigid->wetting.segments.items + region->first, region->count);
            hex_sort_segments(sorted, 0);
        }
        const bool is_lighter = blocks[write.cell.block].properties.density < blocks[layer].properties.density;
        for (size_t *next = &passed[is_lighter]; *next < sorted->count; ++*next) {
            hex_segment row = sorted->items[is_lighter ? sorted->count - 1 - *next : *next];
            row.cells &= ~hex_sparse_row(&step->assigned, row);
            while (row.cells && hex_block_in(&rigid->map, hex_first_cell(row)) != layer) row.cells &= row.cells - 1;
            if (!row.cells) continue;
            step->writes.items[i].cell = hex_cell_in(&rigid->map, hex_first_cell(row));
            *HEX_PUSH(step->writes) = (hex_parcel){hex_first_cell(row), write.cell, NULL};
            hex_sparse_add(&step->assigned, hex_segment_of(hex_first_cell(row)));
            break;
        }
    }
}

static int64_t volume_of(const hex_rigid *rigid, const hex_wet_region *region) {
    int64_t volume = 0;
    for (size_t i = 0; i < region->count; i++)
        volume += hex_cell_count(rigid->wetting.segments.items[region->first + i].cells);
    return volume;
}

/* Whether liquid that has no surface to rise at may go to another region's side of the piece. It may if it is the last
 * of a nook, or if the search for a surface has come to that side. */
static bool can_pass(const hex_rigid *rigid, const hex_wet_region *region, size_t displaced) {
    if ((int64_t)displaced == volume_of(rigid, region)) return true;
    FOR_EACH (const hex_wet_region, other, rigid->wetting.regions)
        if (other != region &&
            hex_sparse_has(&rigid->search.visited, hex_first_cell(rigid->wetting.segments.items[other->first])))
            return true;
    return false;
}

/* The first pass is for the regions that lose room, and the second for those that gain it. */
static bool balance(hex_rigid *rigid, const hex_wet_region *region, bool is_first_pass) {
    hex_step *step = &rigid->step;
    find_liquids(rigid, region);
    find_wet_places(rigid, region);
    const size_t displaced = step->liquids.count, wanted = step->wet_places.count;
    if ((displaced > wanted) != is_first_pass) return true;
    const size_t first_write = step->writes.count;
    pour(step, &step->liquids, &step->wet_places);
    restore_layers(rigid, region, first_write);
    pour(step, &step->spare, &step->wet_places);
    if (step->liquids.count || step->wet_places.count)
        hex_plan_surface(rigid, region, 2 * (step->liquids.count + step->wet_places.count) >= displaced + wanted);
    if (step->liquids.count && !can_pass(rigid, region, displaced)) return false;
    FOR_EACH (const hex_parcel, liquid, step->liquids) *HEX_PUSH(step->spare) = *liquid;
    FOR_EACH (const hex_parcel, place, step->wet_places) *HEX_PUSH(step->dry_places) = *place;
    return true;
}

/* Whether it fits as a piston does: no fluid is beside its front, or over that if it moves on the level. */
static bool is_tight(hex_rigid *rigid) {
    const hex_step *step = &rigid->step;
    FOR_EACH (const hex_segment, segment, step->moving)
        FOR_DIRECTIONS (direction) {
            if ((direction < HEX_TO_UP) == (step->direction < HEX_TO_UP) || direction == HEX_TO_DOWN) continue;
            const hex_segment ahead = hex_segment_with(
                *segment, segment->cells & ~hex_facing(hex_in_mask(&step->mask), *segment, step->direction));
            if (hex_facing(hex_of_kinds(rigid, IS_FLUID), ahead, direction)) return false;
        }
    return true;
}

static bool can_take_drop(hex_rigid *rigid, hex_point at) {
    return hex_is_of(&rigid->map, IS_GAS, at) && !hex_is_spoken_for(rigid, at);
}

/* A drop in the air is nudged into some gas next to it, and that gas is displaced in its stead. */
static bool nudge_drop(hex_rigid *rigid, hex_point at) {
    hex_step *step = &rigid->step;
    const int first = (int)(hex_mix(rigid->map.fields->world->seed, hex_place_number(at)) % HEX_TO_DOWN);
    hex_point to = hex_next_to(at, step->direction);
    rigid->piece.reads_far = true;
    if (!hex_is_of(&rigid->map, IS_FLUID, to)) return false;
    for (int turn = 0; !can_take_drop(rigid, to); turn++) {
        if (turn == HEX_TO_DOWN) return false;
        to = hex_next_to(hex_next_to(at, step->direction), HEX_TO_SIDE + (first + turn) % HEX_TO_DOWN);
    }
    *HEX_PUSH(step->writes) = (hex_parcel){to, hex_cell_in(&rigid->map, at), NULL};
    *HEX_PUSH(step->gases) = (hex_parcel){to, hex_cell_in(&rigid->map, to), NULL};
    hex_sparse_add(&step->assigned, hex_segment_of(at));
    hex_sparse_add(&step->assigned, hex_segment_of(to));
    return true;
}

/* One that has no room goes round the piece as gas does; but a piston waits until it has landed. */
static bool nudge_drops(hex_rigid *rigid) {
    FOR_EACH (const hex_segment, segment, rigid->step.entered)
        FOR_BITS (x, hex_selected(hex_of_kinds(rigid, IS_SPRAY), *segment))
            if (!nudge_drop(rigid, hex_segment_cell(*segment, x)) && is_tight(rigid)) return false;
    return true;
}

static void add_unassigned(hex_rigid *rigid, hex_parcels *parcels, const hex_segments *cells) {
    hex_step *step = &rigid->step;
    step->part.count = 0;
    FOR_EACH (const hex_segment, segment, *cells)
        hex_add_segment(&step->part,
                        hex_segment_with(*segment, segment->cells & ~hex_sparse_row(&step->assigned, *segment)));
    add_parcels(rigid, parcels, &step->part);
}

bool hex_plan_displacement(hex_rigid *rigid) {
    hex_step *step = &rigid->step;
    step->spare.count = step->gases.count = step->dry_places.count = step->writes.count = step->surfaces.count = 0;
    hex_sparse_clear(&step->assigned);
    find_ends(step);
    hex_find_wetting(rigid, &step->moving);
    hex_measure_wetting(rigid, &step->moving, &step->mask);
    for (int pass = 0; pass < 2; pass++)
        FOR_EACH (const hex_wet_region, region, rigid->wetting.regions)
            if (!balance(rigid, region, pass == 0)) return false;
    if (step->spare.count || !nudge_drops(rigid)) return false;
    add_unassigned(rigid, &step->gases, &step->entered);
    add_unassigned(rigid, &step->dry_places, &step->vacated);
    return hex_plan_gases(rigid);
}
