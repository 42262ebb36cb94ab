/* The flow as a field: its life, the changes that wake it, and the order of its passes. */
#include "fields/flow/flow.h"
#include "grid/draws.h"

enum {
    IDLE_ROUNDS = 64, /* after which a tile is freed. It is as long as the slowest ring's usual period */
    TILES_KEPT_AT_REST = 36,
    STACKS_AT_ONCE = 256 /* of those that are only looked at, which bounds the memory after a large world is loaded */
};

static void add_liquid(hex_flow *flow, int32_t id) {
    const hex_block_record *blocks = flow->fields->world->registry->blocks, *block = &blocks[id];
    int at = ++flow->liquid_count; /* in the order of their names' hashes, so that ids decide nothing */
    for (; at > 1 && blocks[(uint16_t)flow->liquids[at - 1].fresh].name_hash > block->name_hash; at--)
        flow->liquids[at] = flow->liquids[at - 1];
    const int64_t gravity = (int64_t)flow->physics.gravity * block->properties.fluidity * SOLVER_SPEED / HEX_ONE;
    flow->liquids[at] = (hex_flowing_liquid){.fresh = block->properties.fresh_,
                                             .fluidity = block->properties.fluidity,
                                             .drag = flow->fields->requests[id].drag,
                                             .mark = hex_liquid_mark(block->name_hash),
                                             .gravity = (int32_t)HEX_MAX(gravity / (3 * SOLVER_STEPS * FINE_CELL), 1),
                                             .diffusion = (int32_t)(gravity * 2 / (SOLVER_STEPS * FINE_CELL))};
}

static void read_blocks(hex_flow *flow) {
    const hex_registry *registry = flow->fields->world->registry;
    flow->physics = registry->physics;
    flow->deepest = (int32_t)HEX_MIN(2 * (int64_t)HEX_ONE * FINE_CELL / flow->physics.gravity, MOST_DEPTH);
    flow->kinds = memset(hex_new(HEX_NO_BLOCK + 1, 1), SOLID_KIND, HEX_NO_BLOCK + 1);
    for (int32_t id = 0; id < registry->block_count; id++) {
        const hex_properties *block = &registry->blocks[id].properties;
        if (block->phase != HEX_SOLID) flow->kinds[id] = block->phase == HEX_GAS ? GAS_KIND : OTHER_LIQUID_KIND;
        if (block->phase == HEX_LIQUID && id != HEX_AIR && flow->fields->requests[id].flows && block->fluidity > 0 &&
            flow->liquid_count < MOST_FLOWING)
            add_liquid(flow, id);
    }
    for (int liquid = 1; liquid <= flow->liquid_count; liquid++) {
        flow->kinds[(uint16_t)flow->liquids[liquid].fresh] = (uint8_t)liquid;
        flow->marked[flow->liquids[liquid].mark] = (uint8_t)liquid;
    }
    flow->air = registry->blocks[HEX_AIR].properties.fresh_;
    if (flow->kinds[flow->physics.sea_block] >= GAS_KIND) flow->physics.sea_sides = 0;
    flow->sole_liquid = flow->physics.sea_sides ? flow->kinds[flow->physics.sea_block] : flow->liquid_count == 1;
}

static void free_scratches(hex_flow *flow) {
    for (hex_flow_scratch *scratch = flow->scratches; scratch < flow->scratches + flow->scratch_count; scratch++) {
        free(scratch->runs);
        free(scratch->records);
        free(scratch->columns);
        free(scratch->wet_rows.items);
    }
    free(flow->scratches);
}

static void destroy(void *state) {
    hex_flow *flow = state;
    hex_drop_tiles(flow, 0);
    for (size_t i = 0; i < flow->awake.count; i++) free(flow->stacks[flow->awake.items[i]].awake);
    if (flow->scratches) free_scratches(flow);
    free(flow->awake.items);
    free(flow->tiles.items);
    free(flow->needed.items);
    free(flow->worked.items);
    free(flow->stacks);
    free(flow->kinds);
    free(flow);
}

static void *create(const hex_fields *fields) {
    if (!fields->requests) return NULL;
    const hex_grid *grid = &fields->world->grid;
    hex_flow *flow = hex_new(1, sizeof *flow);
    flow->fields = fields;
    read_blocks(flow);
    if (!flow->liquid_count) {
        destroy(flow);
        return NULL;
    }
    flow->stack_count = grid->chunks.x * grid->chunks.z;
    flow->stack_height = grid->chunks.y;
    flow->stacks = hex_new((size_t)flow->stack_count, sizeof *flow->stacks);
    return flow;
}

static void set_engine(void *state) {
    hex_flow *flow = state;
    const size_t room = CHUNK_X * ((size_t)flow->fields->world->grid.size.y + 1);
    if (flow->scratches) free_scratches(flow);
    flow->code = HEX_VARIANT(hex_flow_code, flow->fields->simd);
    flow->scratch_count = hex_pool_size(flow->fields->pool);
    flow->scratches = hex_new_aligned((size_t)flow->scratch_count * sizeof *flow->scratches);
    for (int i = 0; i < flow->scratch_count; i++)
        flow->scratches[i] = (hex_flow_scratch){.runs = hex_new(room, sizeof(hex_block_run)),
                                                .records = hex_new(room, sizeof(int16_t)),
                                                .columns = hex_new(room / CHUNK_X, sizeof(hex_found_column))};
}

static void note_places(hex_flow *flow, int32_t chunk, const hex_places *places, bool wakes) {
    const int32_t stack = chunk % flow->stack_count;
    hex_flow_tile *tile = flow->stacks[stack].tile;
    for (int z = 0; tile && z < CHUNK_Z; z++) tile->stale.rows[z] |= places->rows[z];
    if (wakes) hex_wake_places(flow, stack, places);
}

static void note_chunk(void *state, int32_t chunk, uint32_t near) {
    (void)near;
    hex_flow *flow = state;
    hex_places all;
    flow->is_stirred = false;
    note_places(flow, chunk, memset(&all, 0xff, sizeof all), true);
}

static void note_cell(void *state, const hex_cell_change *change) {
    hex_places place = {{0}};
    hex_add_place(&place, change->at.x % CHUNK_X, change->at.z % CHUNK_Z);
    note_places(state, change->chunk, &place, true);
}

/* Heat and impurities move nothing, nor does anything within one gas. They only make a column no longer plain. */
static bool reshapes(const hex_flow *flow, const hex_chunk_change *change) {
    if (change->planes & HEX_BLOCK_PLANES) return true;
    if (!(change->planes & (1 << HEX_PLANE_DIRECTION | 1 << HEX_PLANE_STRESS))) return false;
    const hex_chunk *chunk = hex_world_chunk(flow->fields->world, change->chunk);
    return !hex_chunk_has_one_block(chunk) || flow->kinds[hex_chunk_block(chunk, 0)] != GAS_KIND;
}

static bool has_liquid(const hex_flow *flow, const hex_chunk_change *change) {
    const hex_chunk *chunk = hex_world_chunk(flow->fields->world, change->chunk);
    for (int row = 0; row < CHUNK_ROWS; row++)
        FOR_BITS (x, change->cells->rows[row])
            if (flow->kinds[hex_chunk_block(chunk, row * CHUNK_X + (int)x)] < GAS_KIND) return true;
    return false;
}

/* A fire on dry land wakes nothing. */
static void note_writes(void *state, const hex_chunk_change *changes, size_t count) {
    hex_flow *flow = state;
    for (const hex_chunk_change *change = changes; change < changes + count; change++) {
        hex_flow_tile *tile = flow->stacks[change->chunk % flow->stack_count].tile;
        const bool is_reshaped = reshapes(flow, change);
        if (!is_reshaped && !tile) continue;
        hex_places places = {{0}};
        for (int y = 0; y < CHUNK_Y; y++)
            for (int z = 0; z < CHUNK_Z; z++) places.rows[z] |= change->cells->rows[y * CHUNK_Z + z];
        if (is_reshaped)
            note_places(flow, change->chunk, &places,
                        !tile || hex_may_be_near_liquid(flow, tile, &places) || has_liquid(flow, change));
        else
            hex_end_plain(tile, &places, change->chunk / flow->stack_count * CHUNK_Y, change->cells);
    }
}

static void solve_job(void *context, size_t item, int worker) {
    const hex_flow *flow = context;
    flow->code->solve(flow, flow->worked.items[item], &flow->scratches[worker]);
}

static void transfer_job(void *context, size_t item, int worker) {
    (void)worker;
    const hex_flow *flow = context;
    flow->code->transfer(flow, flow->worked.items[item]);
}

static void store_job(void *context, size_t item, int worker) {
    (void)worker;
    const hex_flow *flow = context;
    hex_run_outlets(flow, flow->worked.items[item]);
    flow->code->store(flow, flow->worked.items[item]);
}

static void run_pass(hex_flow *flow, hex_job *job) { hex_pool_run(flow->fields->pool, flow->worked.count, job, flow); }

static void keep_restless_awake(hex_flow *flow) {
    for (size_t i = 0; i < flow->worked.count; i++) {
        const hex_flow_tile *tile = flow->worked.items[i];
        if (hex_any_place(&tile->restless)) hex_wake_places(flow, tile->stack, &tile->restless);
    }
}

static void drop_sleepers(hex_flow *flow) {
    size_t kept = 0;
    for (size_t i = 0; i < flow->awake.count; i++) {
        hex_flow_stack *stack = &flow->stacks[flow->awake.items[i]];
        if (hex_any_place(stack->awake)) {
            flow->awake.items[kept++] = flow->awake.items[i];
            continue;
        }
        free(stack->awake);
        stack->awake = NULL;
    }
    flow->awake.count = kept;
}

/* Leaves awake only the places at which something would change. */
static void probe(hex_flow *flow) {
    const size_t count = flow->awake.count;
    flow->probing = true;
    flow->step = 0;
    for (size_t first = 0; first < count; first += STACKS_AT_ONCE) {
        hex_ready_tiles(flow, flow->awake.items + first, HEX_MIN(count - first, STACKS_AT_ONCE));
        run_pass(flow, solve_job);
        run_pass(flow, store_job);
        keep_restless_awake(flow);
        if (count > STACKS_AT_ONCE) hex_drop_tiles(flow, 1);
    }
    flow->probing = false;
    drop_sleepers(flow);
}

static bool can_move(void *state) {
    hex_flow *flow = state;
    if (!flow->is_stirred) probe(flow);
    if (!flow->awake.count && flow->tiles.count > TILES_KEPT_AT_REST) hex_drop_tiles(flow, 0);
    return flow->awake.count > 0;
}

/* The order of the six passes is drawn, so that no side is favoured. */
static void transfer_cells(hex_flow *flow) {
    const uint64_t order = hex_mix(flow->key, 0);
    const int first = (int)(order % 3), turn = 1 + (int)(order >> 32 & 1);
    for (int pass = 0; pass < HEX_SIDES; pass++) {
        flow->side = (first + pass / 2 * turn) % 3;
        flow->parity = (int)(order >> (40 + pass / 2) ^ (uint64_t)pass) & 1;
        run_pass(flow, transfer_job);
    }
}

static uint32_t planes_of(uint64_t bits) {
    uint32_t planes = 0;
    for (int plane = 0; plane < CELL_PLANES; plane++) planes |= (uint32_t)(hex_cell_byte(bits, plane) != 0) << plane;
    return planes;
}

/* A new record wakes no rule and no field, so only the world is told of it. */
static void report_writes(hex_flow *flow, hex_flow_tile *tile, hex_chunk_changes *changes) {
    for (int32_t height = 0; height < flow->stack_height; height++) {
        hex_flow_writes *writes = &tile->writes[height];
        const int32_t chunk = hex_tile_chunk(flow, tile, height * CHUNK_Y);
        if (writes->changed_bits)
            *HEX_PUSH(*changes) =
                (hex_chunk_change){chunk, planes_of(writes->changed_bits), writes->near, writes->cells};
        else if (writes->has_records)
            hex_world_note_change(flow->fields->world, chunk, 0);
        writes->changed_bits = 0;
        writes->has_records = false;
    }
}

static void advance(void *state, hex_chunk_changes *changes) {
    hex_flow *flow = state;
    const hex_world *world = flow->fields->world;
    if (flow->round % IDLE_ROUNDS == 0) hex_drop_tiles(flow, IDLE_ROUNDS + 1);
    size_t unseen = 0;
    for (size_t i = 0; i < flow->awake.count; i++) unseen += !flow->stacks[flow->awake.items[i]].tile;
    if (unseen > STACKS_AT_ONCE) probe(flow);
    flow->key = hex_stream_bits(hex_stream_of(world->seed, world->tick, HEX_FLOW_SALT));
    hex_ready_tiles(flow, flow->awake.items, flow->awake.count);
    for (flow->step = 0; flow->step < SOLVER_STEPS; flow->step++) run_pass(flow, solve_job);
    transfer_cells(flow);
    run_pass(flow, store_job);
    flow->is_stirred = false;
    for (size_t i = 0; i < flow->worked.count; i++) {
        report_writes(flow, flow->worked.items[i], changes);
        flow->is_stirred |= hex_any_place(&flow->worked.items[i]->moved);
    }
    keep_restless_awake(flow);
    drop_sleepers(flow);
}

const hex_field_type hex_flow_field = {.phase = "flow",
                                       .create = create,
                                       .destroy = destroy,
                                       .set_engine = set_engine,
                                       .note_chunk = note_chunk,
                                       .note_cell = note_cell,
                                       .note_writes = note_writes,
                                       .can_move = can_move,
                                       .advance = advance};
