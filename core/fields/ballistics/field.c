/* The ballistics field: its life, what wakes it, and its step. */
#include "fields/ballistics/ballistics.h"

#define FOR_CHUNKS_OF(chunk, stack, all)                                                   \
    for (int32_t chunk = (stack)->bottom; /* NOLINT(bugprone-macro-parentheses): a name */ \
         (chunk) < (all)->fields->world->grid.count; (chunk) += hex_stack_count(all))

static void *create(const hex_fields *fields) {
    hex_ballistics *all = hex_new(1, sizeof *all);
    const size_t blocks = (size_t)fields->world->registry->block_count;
    all->fields = fields;
    all->body = hex_registry_block(fields->world->registry, HEX_BODY_NAME);
    all->requests = hex_new(blocks, sizeof *all->requests);
    if (fields->requests) memcpy(all->requests, fields->requests, blocks * sizeof *all->requests);
    return all;
}

/* Drops the last step's changes, and the stacks in which nothing flies. */
static void tidy(hex_ballistics *all, bool keeps_flights) {
    size_t kept = 0;
    for (size_t i = 0; i < all->stacks.count; i++) {
        const hex_flight_stack stack = all->stacks.items[i];
        bool may_hold = false;
        FOR_CHUNKS_OF(chunk, &stack, all) {
            free(all->chunks[chunk].changed);
            all->chunks[chunk] = (hex_flight_chunk){.may_hold = keeps_flights && all->chunks[chunk].may_hold};
            may_hold |= all->chunks[chunk].may_hold;
        }
        all->is_listed[stack.bottom] = may_hold;
        if (may_hold)
            all->stacks.items[kept++] = stack;
        else
            free(stack.found.items);
    }
    all->stacks.count = kept;
}

static void destroy(void *state) {
    hex_ballistics *all = state;
    tidy(all, false);
    free(all->stacks.items);
    free(all->projectiles.items);
    free(all->is_listed);
    free(all->chunks);
    free(all->requests);
    free(all);
}

static bool holds_flight(const hex_world *world, int32_t chunk) {
    const int only = hex_world_only_byte(world, chunk, HEX_PLANE_MOTION);
    if (only >= 0) return only == HEX_THROWN;
    return memchr(hex_world_chunk(world, chunk)->planes[HEX_PLANE_MOTION], HEX_THROWN, CHUNK_CELLS);
}

static void note_chunk(void *state, int32_t chunk, uint32_t near) {
    hex_ballistics *all = state;
    (void)near;
    if (hex_world_only_byte(all->fields->world, chunk, HEX_PLANE_MOTION) != HEX_UNMOVED) hex_watch_flights(all, chunk);
}

static void note_writes(void *state, const hex_chunk_change *changes, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (changes[i].planes >> HEX_PLANE_MOTION & 1) hex_watch_flights(state, changes[i].chunk);
}

static bool can_move(void *state) {
    hex_ballistics *all = state;
    bool any = false;
    for (size_t i = 0; i < all->stacks.count && !any; i++) FOR_CHUNKS_OF(chunk, &all->stacks.items[i], all) {
            bool *may_hold = &all->chunks[chunk].may_hold;
            any |= *may_hold = *may_hold && holds_flight(all->fields->world, chunk);
        }
    return any;
}

/* From the floor up, so that each cell that drops finds the one under it gone already, and a column falls whole. */
static void sweep_stack(void *context, size_t item, int worker) {
    hex_ballistics *all = context;
    hex_flight_stack *stack = &all->stacks.items[item];
    const hex_ballistics_code *code = HEX_VARIANT(hex_ballistics_code, all->fields->simd);
    (void)worker;
    stack->found.count = 0;
    FOR_CHUNKS_OF(chunk, stack, all) {
        bool *may_hold = &all->chunks[chunk].may_hold;
        *may_hold = *may_hold && hex_world_only_byte(all->fields->world, chunk, HEX_PLANE_MOTION) != HEX_UNMOVED &&
                    code->sweep_chunk(all, stack, chunk);
    }
}

static void advance(void *state, hex_chunk_changes *changes) {
    enum { FRACTIONS_IN_STEP = HEX_ONE / HEX_SPEED_STEPS };
    hex_ballistics *all = state;
    const hex_world *world = all->fields->world;
    tidy(all, true);
    if (!all->stacks.count) return;
    all->stream = hex_stream_of(world->seed, world->tick, HEX_THROW_SALT);
    /* Gravity is finer than a speed, so it is rounded by a draw, which all cells share. */
    all->gravity =
        (world->registry->physics.gravity + (int32_t)(all->stream.key % FRACTIONS_IN_STEP)) / FRACTIONS_IN_STEP;
    hex_pool_run(all->fields->pool, all->stacks.count, sweep_stack, all);
    hex_fly_projectiles(all);
    for (size_t i = 0; i < all->stacks.count; i++) FOR_CHUNKS_OF(chunk, &all->stacks.items[i], all) {
            const hex_flight_chunk *own = &all->chunks[chunk];
            if (own->changed)
                *HEX_PUSH(*changes) =
                    (hex_chunk_change){chunk, own->planes, hex_mask_spill(own->changed, 1), own->changed};
        }
}

const hex_field_type hex_ballistics_field = {.phase = "ballistics",
                                             .create = create,
                                             .destroy = destroy,
                                             .note_chunk = note_chunk,
                                             .note_writes = note_writes,
                                             .can_move = can_move,
                                             .advance = advance};
