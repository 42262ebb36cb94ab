/* Finds a piece's cells, the cargo that lies on it, and the fluids that it encloses. */
#include "fields/rigid/rigid.h"

static int motion_at(const hex_rigid *rigid, hex_point at) {
    const hex_world *world = rigid->map.fields->world;
    if (!hex_grid_holds(&world->grid, at)) return HEX_UNMOVED;
    return hex_chunk_byte(hex_world_chunk(world, hex_grid_chunk_of(&world->grid, at)), HEX_PLANE_MOTION,
                          hex_wrapped_index(at));
}

int32_t hex_solid_at(const hex_rigid *rigid, hex_point at) {
    return motion_at(rigid, at) == HEX_THROWN ? HEX_LOOSE : rigid->requests[hex_block_in(&rigid->map, at)].solid;
}

/* The foot of a trunk at least two cells high, which has never moved, and stands on what its block takes root in. */
static bool has_root(hex_rigid *rigid, hex_segment segment) {
    const hex_registry *registry = rigid->map.fields->world->registry;
    segment.cells &= ~hex_facing(hex_of_kinds(rigid, IS_FLUID | IS_SUBJECT), segment, HEX_TO_DOWN);
    FOR_BITS (x, segment.cells) {
        const hex_point at = hex_segment_cell(segment, x);
        const uint16_t block = hex_block_in(&rigid->map, at);
        const int32_t tag = rigid->requests[block].root_tag - 1;
        if (tag >= 0 && registry->blocks[hex_block_in(&rigid->map, hex_next_to(at, HEX_TO_DOWN))].tags[tag] &&
            hex_block_in(&rigid->map, hex_next_to(at, HEX_TO_UP)) == block && motion_at(rigid, at) == HEX_UNMOVED)
            return true;
    }
    return false;
}

static void empty(hex_piece *piece) {
    hex_sparse_clear(&piece->mask);
    piece->cells.count = piece->outer.count = 0;
    piece->read = HEX_NO_BOUNDS;
    piece->reads_far = false;
}

static uint32_t outer_cells(const hex_sparse_mask *mask, hex_segment segment) {
    hex_segment inner = segment;
    for (int direction = HEX_TO_DOWN; direction >= HEX_TO_SIDE && inner.cells; direction--)
        inner.cells = hex_facing(hex_in_mask(mask), inner, direction);
    return segment.cells & ~inner.cells;
}

bool hex_find_piece(hex_rigid *rigid, hex_point seed) {
    hex_piece *piece = &rigid->piece;
    const hex_region_fill fill = {&rigid->map, IS_SUBJECT, HEX_ALL_BOUNDS, HEX_TO_DOWN, &piece->mask, &rigid->stack};
    empty(piece);
    hex_fill_from(&fill, seed);
    for (hex_segment segment; hex_fill_next(&fill, &segment);) {
        *HEX_PUSH(piece->cells) = segment;
        if (rigid->has_roots && (hex_selected(hex_in_mask(&rigid->rooted), segment) || has_root(rigid, segment)))
            return false;
    }
    hex_sort_segments(&piece->cells, 0);
    FOR_EACH (const hex_segment, segment, piece->cells)
        hex_add_segment(&piece->outer, hex_segment_with(*segment, outer_cells(&piece->mask, *segment)));
    piece->rigid_end = piece->cargo_end = piece->outer.count;
    return true;
}

void hex_set_piece(hex_rigid *rigid, const hex_segment *cells, size_t count, size_t outer_count) {
    hex_piece *piece = &rigid->piece;
    empty(piece);
    hex_append_segments(&piece->cells, cells, count);
    hex_append_segments(&piece->outer, cells + count, outer_count);
    FOR_EACH (const hex_segment, segment, piece->cells) hex_sparse_add(&piece->mask, *segment);
    piece->rigid_end = piece->cargo_end = outer_count;
}

static void add(hex_piece *piece, hex_segment segment) {
    hex_add_segment(&piece->outer, segment);
    hex_sparse_add(&piece->mask, segment);
}

/* Adds the stacks of cells that are at least so loose. */
static void add_stacks(hex_rigid *rigid, int32_t loosest) {
    hex_piece *piece = &rigid->piece;
    const hex_selection free_or_own = {&rigid->map, IS_FLUID | IS_SUBJECT, &piece->mask};
    for (size_t i = 0; i < piece->outer.count; i++) {
        hex_segment stack = piece->outer.items[i];
        stack.cells &= ~hex_facing(free_or_own, stack, HEX_TO_UP);
        stack.y++;
        FOR_BITS (x, stack.cells) {
            const hex_point at = hex_segment_cell(stack, x);
            if (hex_solid_at(rigid, at) < loosest || motion_at(rigid, at) == HEX_THROWN) stack.cells &= ~(1U << x);
        }
        add(piece, stack);
    }
}

static bool hangs_on(hex_rigid *rigid, hex_segment cargo) {
    const hex_selection free_or_own = {&rigid->map, IS_FLUID | IS_SUBJECT, &rigid->piece.mask};
    for (int direction = HEX_TO_SIDE; direction <= HEX_TO_UP; direction++)
        FOR_BITS (x, cargo.cells & ~hex_facing(free_or_own, cargo, direction)) {
            const hex_point at = hex_segment_cell(cargo, x), next = hex_next_to(at, direction);
            if (hex_solid_at(rigid, at) == HEX_COHESIVE && hex_solid_at(rigid, next) != HEX_LOOSE &&
                hex_grid_holds(&rigid->map.grid, next))
                return true;
        }
    return false;
}

void hex_drop_survey(hex_rigid *rigid) {
    hex_piece *piece = &rigid->piece;
    while (piece->outer.count > piece->rigid_end)
        hex_sparse_remove(&piece->mask, piece->outer.items[--piece->outer.count]);
}

/* A clod of earth is cargo, but the roof of a cave is not. */
void hex_add_cargo(hex_rigid *rigid) {
    hex_piece *piece = &rigid->piece;
    add_stacks(rigid, HEX_COHESIVE);
    bool is_held = false;
    for (size_t i = piece->rigid_end; i < piece->outer.count; i++) {
        hex_bounds_add(&piece->read, piece->outer.items[i]);
        is_held = is_held || hangs_on(rigid, piece->outer.items[i]);
    }
    if (is_held) {
        piece->read = hex_bounds_grown(piece->read, 1);
        hex_drop_survey(rigid);
        add_stacks(rigid, HEX_LOOSE);
    }
    hex_sort_segments(&piece->outer, piece->rigid_end);
    piece->cargo_end = piece->outer.count;
}

static bool leaks(hex_rigid *rigid, hex_segment gas) {
    FOR_DIRECTIONS (direction)
        if (hex_facing(hex_of_kinds(rigid, IS_GAS), gas, direction) &
            ~hex_facing(hex_in_mask(&rigid->visited), gas, direction))
            return true;
    return false;
}

static void add_pocket(hex_rigid *rigid, const hex_region_fill *fill, hex_point seed) {
    hex_piece *piece = &rigid->piece;
    const size_t first = piece->outer.count;
    hex_fill_from(fill, seed);
    for (hex_segment segment; hex_fill_next(fill, &segment);) *HEX_PUSH(piece->outer) = segment;
    /* Gas that is only under its lowest layer can get out at the sides. */
    bool is_pocket = hex_bounds_of(piece->outer.items + first, piece->outer.count - first).high.y > fill->bounds.low.y;
    for (size_t i = first; i < piece->outer.count && is_pocket; i++) is_pocket = !leaks(rigid, piece->outer.items[i]);
    if (is_pocket && hex_vessel_near_piece(rigid, seed)) is_pocket = false, piece->reads_far = true;
    if (!is_pocket) piece->outer.count = first;
    for (size_t i = first; i < piece->outer.count; i++) hex_sparse_add(&piece->mask, piece->outer.items[i]);
}

/* Gas that is trapped under it, as in a closed box or an upturned boat. */
static void add_pockets(hex_rigid *rigid) {
    hex_piece *piece = &rigid->piece;
    hex_region_fill fill = {&rigid->map, IS_GAS, piece->bounds, HEX_TO_DOWN, &rigid->visited, &rigid->stack};
    fill.bounds.low.y--;
    hex_sparse_clear(&rigid->visited);
    for (size_t i = 0; i < piece->rigid_end; i++) {
        hex_segment under = piece->outer.items[i];
        under.y--;
        under.cells = hex_selected(hex_of_kinds(rigid, IS_GAS), under);
        while (under.cells && (under.cells &= ~hex_sparse_row(&rigid->visited, under)))
            add_pocket(rigid, &fill, hex_first_cell(under));
    }
}

static bool is_aboard(hex_rigid *rigid, const hex_wet_region *region) {
    const hex_bounds *inner = &rigid->piece.bounds, *bounds = &region->bounds;
    if (bounds->low.x < inner->low.x || bounds->low.y <= inner->low.y || bounds->low.z < inner->low.z ||
        bounds->high.x > inner->high.x || bounds->high.y > inner->high.y || bounds->high.z > inner->high.z)
        return false;
    const hex_selection borne = {&rigid->map, IS_FLUID, &rigid->piece.mask};
    for (size_t i = 0; i < region->count; i++) {
        const hex_segment segment = rigid->wetting.segments.items[region->first + i];
        if (hex_facing(borne, segment, HEX_TO_DOWN) != segment.cells) return false;
    }
    return true;
}

/* Liquid that lies in it, as bilge water does. */
static void add_liquids_aboard(hex_rigid *rigid) {
    hex_wetting *wetting = &rigid->wetting;
    size_t kept = 0;
    FOR_EACH (const hex_wet_region, region, wetting->regions) {
        const bool aboard = is_aboard(rigid, region);
        for (size_t i = 0; aboard && i < region->count; i++)
            add(&rigid->piece, wetting->segments.items[region->first + i]);
        if (!aboard) wetting->regions.items[kept++] = *region;
    }
    wetting->regions.count = kept;
}

/* Adds the columns that stand on some top faces and end in gas under a height. */
static void add_low_columns(hex_rigid *rigid, hex_segment faces, int64_t limit) {
    for (hex_segment top = faces; top.cells && (int64_t)(top.y + 1) * HEX_SHIFT_STEPS < limit; top.y++) {
        const uint32_t ends = hex_surface_cells(rigid, top, &rigid->piece.mask);
        for (int32_t y = faces.y; ends && y <= top.y; y++) add(&rigid->piece, (hex_segment){top.x, y, top.z, ends});
        top.cells = top.y < rigid->piece.bounds.high.y ? hex_facing(hex_of_kinds(rigid, IS_LIQUID), top, HEX_TO_UP) : 0;
    }
}

/* The water in a holed hull is of one region with the lake. While it is well under the lake's level it is aboard too,
 * so that no step takes any through the hole. Returns whether there is some. */
static bool add_bilge(hex_rigid *rigid) {
    enum { LEAST_DROP = 3 * HEX_SHIFT_STEPS / 2 };
    hex_piece *piece = &rigid->piece;
    const size_t before = piece->outer.count;
    FOR_EACH (const hex_wet_region, region, rigid->wetting.regions) {
        int64_t level = -1;
        for (size_t i = 0; i < region->count; i++) {
            hex_segment faces = rigid->wetting.segments.items[region->first + i];
            if (faces.y <= piece->bounds.low.y || faces.y > piece->bounds.high.y) continue;
            faces.cells =
                hex_facing(hex_in_mask(&piece->mask), faces, HEX_TO_DOWN) & ~hex_sparse_row(&piece->mask, faces);
            if (faces.cells && level < 0) level = hex_level_around(rigid, region);
            add_low_columns(rigid, faces, level - LEAST_DROP);
        }
    }
    return piece->outer.count > before;
}

void hex_survey_piece(hex_rigid *rigid) {
    hex_piece *piece = &rigid->piece;
    hex_add_cargo(rigid);
    piece->bounds = hex_bounds_of(piece->outer.items, piece->outer.count);
    add_pockets(rigid);
    for (size_t i = piece->cargo_end; i < piece->outer.count; i++)
        hex_bounds_add(&piece->bounds, piece->outer.items[i]);
    hex_find_wetting(rigid, &piece->outer);
    add_liquids_aboard(rigid);
    if (add_bilge(rigid)) hex_find_wetting(rigid, &piece->outer);
}
