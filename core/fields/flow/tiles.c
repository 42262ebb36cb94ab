/* Which places are awake, and the life of the tiles round them. */
#include "fields/flow/flow.h"

void hex_wake_places(hex_flow *flow, int32_t stack, const hex_places *places) {
    hex_places **awake = &flow->stacks[stack].awake;
    if (!*awake) {
        *awake = hex_new(1, sizeof **awake);
        *HEX_PUSH(flow->awake) = stack;
    }
    for (int z = 0; z < CHUNK_Z; z++) (*awake)->rows[z] |= places->rows[z];
}

hex_sheet *hex_add_sheet(hex_flow_tile *tile) { return *HEX_PUSH(tile->sheets) = hex_new(1, sizeof(hex_sheet)); }

static int32_t stack_around(const hex_grid *grid, int32_t stack, int which) {
    return hex_grid_index(
        grid, (hex_point){stack % grid->chunks.x + which % 3 - 1, 0, stack / grid->chunks.x + which / 3 - 1});
}

static void need_tile(hex_flow *flow, int32_t stack) {
    const hex_grid *grid = &flow->fields->world->grid;
    hex_flow_tile *tile = flow->stacks[stack].tile;
    if (!tile) {
        tile = hex_new(1, sizeof *tile + (size_t)grid->chunks.y * sizeof *tile->writes);
        tile->stack = stack;
        tile->origin = hex_grid_origin(grid, stack);
        memset(&tile->stale, 0xff, sizeof tile->stale);
        flow->stacks[stack].tile = *HEX_PUSH(flow->tiles) = tile;
    }
    if (tile->round != flow->round) *HEX_PUSH(flow->needed) = tile;
    tile->round = flow->round;
}

static bool is_due(const hex_flow *flow, int32_t stack) {
    const hex_world *world = flow->fields->world;
    if (flow->probing || !world->focus.tiles.count) return true;
    for (hex_point at = hex_grid_origin(&world->grid, stack); at.y < world->grid.size.y; at.y += CHUNK_Y)
        if (hex_focus_due_cells(&world->focus, at, world->tick, 1)) return true;
    return false;
}

/* A column takes a step when the cell at its surface does. */
static void mark_put_off(const hex_flow *flow, hex_flow_tile *tile) {
    const hex_world *world = flow->fields->world;
    const bool had = tile->has_put_off;
    uint32_t due[HEX_MAX_SIDE / CHUNK_Y + 1];
    tile->has_put_off = false;
    if (!had && (flow->probing || !world->focus.tiles.count)) return;
    for (int32_t y = 0; y <= world->grid.size.y; y += CHUNK_Y) {
        const hex_point origin = {tile->origin.x, HEX_MIN(y, world->grid.size.y - 1), tile->origin.z};
        due[y / CHUNK_Y] = flow->probing ? UINT32_MAX : hex_focus_due_cells(&world->focus, origin, world->tick, 1);
        tile->has_put_off |= due[y / CHUNK_Y] != UINT32_MAX;
    }
    tile->put_off = (hex_places){{0}};
    for (int place = 0; (had || tile->has_put_off) && place < CHUNK_LAYER; place++)
        for (int sheet = 0; sheet < tile->heights[place]; sheet++) {
            const hex_flow_column column = hex_column_in(tile, sheet, place % CHUNK_X, place / CHUNK_X);
            const bool steps = due[hex_top_of(column) / CHUNK_Y] >> column.x & 1;
            OF(column, traits) = (OF(column, traits) & ~PUT_OFF) | (steps ? 0 : PUT_OFF);
            tile->put_off.rows[column.z] |= (uint32_t)!steps << column.x;
        }
}

static void scan_job(void *context, size_t item, int worker) {
    const hex_flow *flow = context;
    hex_flow_tile *tile = flow->needed.items[item];
    for (int which = 0; which < TILES_AROUND; which++) {
        const int32_t stack = stack_around(&flow->fields->world->grid, tile->stack, which);
        hex_flow_tile *other = stack < 0 ? NULL : flow->stacks[stack].tile;
        tile->around[which] = other && other->round == flow->round ? other : NULL;
    }
    if (hex_any_place(&tile->stale)) flow->code->scan(flow, tile, &flow->scratches[worker]);
    mark_put_off(flow, tile);
}

/* The places of the middle tile that a change in these sets, one for each tile around, can reach in a tick. */
static hex_places within_reach(const hex_places *const sets[TILES_AROUND]) {
    hex_places found = {{0}};
    for (int z = -SOLVER_STEPS; z < CHUNK_Z + SOLVER_STEPS; z++) {
        const hex_places *const *line = sets + (z < 0 ? 0 : z < CHUNK_Z ? 3 : 6);
        uint64_t row = 0; /* from half a tile before */
        if (line[0]) row |= line[0]->rows[z & (CHUNK_Z - 1)] >> CHUNK_X / 2;
        if (line[1]) row |= (uint64_t)line[1]->rows[z & (CHUNK_Z - 1)] << CHUNK_X / 2;
        if (line[2]) row |= (uint64_t)line[2]->rows[z & (CHUNK_Z - 1)] << 3 * CHUNK_X / 2;
        if (!row) continue;
        for (int step = 0; step < SOLVER_STEPS; step++) row |= row << 1 | row >> 1;
        for (int to = HEX_MAX(z - SOLVER_STEPS, 0); to <= HEX_MIN(z + SOLVER_STEPS, CHUNK_Z - 1); to++)
            found.rows[to] |= (uint32_t)(row >> CHUNK_X / 2);
    }
    return found;
}

bool hex_may_be_near_liquid(const hex_flow *flow, const hex_flow_tile *tile, const hex_places *places) {
    const hex_places *wet[TILES_AROUND] = {0};
    for (int z = 0; z < CHUNK_Z; z++)
        if (tile->wet.rows[z] & places->rows[z]) return true;
    for (int which = 0; which < TILES_AROUND; which++) {
        const int32_t stack = stack_around(&flow->fields->world->grid, tile->stack, which);
        if (stack >= 0 && !flow->stacks[stack].tile) return true;
        if (stack >= 0) wet[which] = &flow->stacks[stack].tile->wet;
    }
    hex_places near = within_reach(wet);
    for (int z = 0; z < CHUNK_Z; z++) near.rows[z] &= places->rows[z];
    return hex_any_place(&near);
}

static void plan_job(void *context, size_t item, int worker) {
    (void)worker;
    const hex_flow *flow = context;
    hex_flow_tile *tile = flow->needed.items[item];
    const hex_places *seeds[TILES_AROUND] = {0}, *wet[TILES_AROUND] = {0};
    int32_t sheets = 0;
    for (int which = 0; which < TILES_AROUND; which++) {
        const hex_flow_tile *other = tile->around[which];
        if (!other) continue;
        seeds[which] = &other->seeds;
        wet[which] = &other->wet;
        sheets = HEX_MAX(sheets, other->used_sheets);
    }
    const hex_places near_seeds = within_reach(seeds), near_liquid = within_reach(wet);
    for (int z = 0; z < CHUNK_Z; z++) tile->work.rows[z] = near_seeds.rows[z] & near_liquid.rows[z];
    tile->moved = tile->underflows = tile->restless = (hex_places){{0}};
    tile->seen_sheets = sheets;
    while (hex_any_place(&tile->work) && tile->sheets.count < (size_t)sheets) hex_add_sheet(tile);
}

/* True if the scan has met a liquid that it did not expect. Then all must be read again. */
static bool note_liquids(hex_flow *flow) {
    int other = 0;
    for (size_t i = 0; i < flow->needed.count; i++) other = HEX_MAX(other, flow->needed.items[i]->other_liquid);
    if (!other) return false;
    flow->is_mixed = flow->sole_liquid;
    flow->sole_liquid = other;
    for (size_t i = 0; i < flow->tiles.count; i++) {
        flow->tiles.items[i]->other_liquid = 0;
        memset(&flow->tiles.items[i]->stale, 0xff, sizeof(hex_places));
    }
    return true;
}

static int compare_tiles(const void *one, const void *other) {
    return (*(hex_flow_tile *const *)one)->stack - (*(hex_flow_tile *const *)other)->stack;
}

void hex_ready_tiles(hex_flow *flow, const int32_t *stacks, size_t count) {
    for (size_t i = 0; i < flow->needed.count; i++) flow->needed.items[i]->seeds = (hex_places){{0}};
    flow->round++;
    flow->needed.count = flow->worked.count = 0;
    for (size_t i = 0; i < count; i++) {
        if (!is_due(flow, stacks[i])) continue;
        for (int which = 0; which < TILES_AROUND; which++) {
            const int32_t stack = stack_around(&flow->fields->world->grid, stacks[i], which);
            if (stack >= 0) need_tile(flow, stack);
        }
        hex_flow_stack *own = &flow->stacks[stacks[i]];
        own->tile->seeds = *own->awake;
        *own->awake = (hex_places){{0}};
    }
    /* In the order of their places, a tile's neighbours are still in the cache. */
    if (flow->needed.count > TILES_AROUND)
        qsort(flow->needed.items, flow->needed.count, sizeof(hex_flow_tile *), compare_tiles);
    do hex_pool_run(flow->fields->pool, flow->needed.count, scan_job, flow);
    while (note_liquids(flow));
    hex_pool_run(flow->fields->pool, flow->needed.count, plan_job, flow);
    for (size_t i = 0; i < flow->needed.count; i++)
        if (hex_any_place(&flow->needed.items[i]->work)) *HEX_PUSH(flow->worked) = flow->needed.items[i];
}

void hex_drop_tiles(hex_flow *flow, uint64_t idle_rounds) {
    const int32_t chunks = flow->stack_height;
    size_t kept = 0;
    for (size_t i = 0; i < flow->needed.count; i++) flow->needed.items[i]->seeds = (hex_places){{0}};
    flow->needed.count = flow->worked.count = 0;
    for (size_t i = 0; i < flow->tiles.count; i++) {
        hex_flow_tile *tile = flow->tiles.items[i];
        if (flow->round - tile->round < idle_rounds) {
            flow->tiles.items[kept++] = tile;
            continue;
        }
        for (int32_t chunk = 0; chunk < chunks; chunk++) free(tile->writes[chunk].cells);
        for (size_t sheet = 0; sheet < tile->sheets.count; sheet++) free(tile->sheets.items[sheet]);
        free(tile->sheets.items);
        flow->stacks[tile->stack].tile = NULL;
        free(tile);
    }
    flow->tiles.count = kept;
}
