/* Convection: where a liquid is warmer than the same liquid above it, the two cells trade what they carry. The blocks
 * stay, so the flow and the levelling see nothing move. Pairs of layers take turns, so no cell is in two trades. */
#include "grid/lanes.h"

#include "fields/convection/buoyancy.h"
#include "fields/field.h"

enum { CARRIED_PLANES = 1 << HEX_PLANE_HEAT | 1 << HEX_PLANE_LATENT | 1 << HEX_PLANE_IMPURITY };

typedef struct traded_chunk {
    int32_t chunk;
    uint32_t planes;
    hex_mask cells;
} traded_chunk;

/* The upper cell of a pair may lie in the chunk above. */
typedef struct hex_convection {
    const hex_fields *fields;
    int32_t fluidity[HEX_NO_BLOCK]; /* 0 for a block that does not convect */
    uint16_t *layers;               /* by chunk: those that may hold the lower cell of an unstable pair */
    int32_t *slots;                 /* by chunk: 1 + its place in `traded`, or 0 */
    HEX_ARRAY(int32_t) awake;       /* the chunks that have such layers */
    HEX_ARRAY(traded_chunk) traded;
} hex_convection;

typedef struct layer_pair {
    int32_t chunks[2]; /* of the lower layer, and of the upper */
    int layers[2];
} layer_pair;

static void *create(const hex_fields *fields) {
    const hex_registry *registry = fields->world->registry;
    hex_convection *all = hex_new(1, sizeof *all);
    bool any = false;
    for (int32_t id = 0; id < registry->block_count; id++) {
        const hex_properties *block = &registry->blocks[id].properties;
        if (block->phase == HEX_LIQUID && !block->holds_heat) any |= (all->fluidity[id] = block->fluidity) > 0;
    }
    if (!any) {
        free(all);
        return NULL;
    }
    all->fields = fields;
    all->layers = hex_new((size_t)fields->world->grid.count, sizeof *all->layers);
    all->slots = hex_new((size_t)fields->world->grid.count, sizeof *all->slots);
    return all;
}

static void destroy(void *state) {
    hex_convection *all = state;
    free(all->layers);
    free(all->slots);
    free(all->awake.items);
    free(all->traded.items);
    free(all);
}

static int32_t chunk_over(const hex_convection *all, int32_t chunk, int rise) {
    const hex_grid *grid = &all->fields->world->grid;
    const hex_point at = hex_grid_place(grid, chunk);
    return hex_grid_index(grid, (hex_point){at.x, at.y + rise, at.z});
}

static void wake(hex_convection *all, int32_t chunk, uint32_t layers) {
    if (chunk < 0 || !layers) return;
    if (!all->layers[chunk]) *HEX_PUSH(all->awake) = chunk;
    all->layers[chunk] |= (uint16_t)layers;
}

/* Most chunks have one heat throughout, and so have those over and under them. */
static bool is_even(const hex_convection *all, int32_t chunk) {
    const hex_world *world = all->fields->world;
    const int heat = hex_world_only_byte(world, chunk, HEX_PLANE_HEAT);
    return heat >= 0 && hex_world_only_byte(world, chunk_over(all, chunk, 1), HEX_PLANE_HEAT) == heat &&
           hex_world_only_byte(world, chunk_over(all, chunk, -1), HEX_PLANE_HEAT) == heat;
}

/* The pairs that have a cell in these layers. */
static void wake_pairs(hex_convection *all, int32_t chunk, uint32_t layers) {
    wake(all, chunk, layers | layers >> 1);
    if (layers & 1) wake(all, chunk_over(all, chunk, -1), 1U << (CHUNK_Y - 1));
}

static void note_chunk(void *state, int32_t chunk, uint32_t near) {
    (void)near;
    if (!is_even(state, chunk)) wake_pairs(state, chunk, UINT16_MAX);
}

static void note_cell(void *state, const hex_cell_change *change) {
    wake_pairs(state, change->chunk, 1U << change->at.y % CHUNK_Y);
}

static void note_writes(void *state, const hex_chunk_change *changes, size_t count) {
    for (const hex_chunk_change *change = changes; change < changes + count; change++)
        if (change->planes & (HEX_BLOCK_PLANES | 1 << HEX_PLANE_HEAT) && !is_even(state, change->chunk))
            wake_pairs(state, change->chunk, hex_mask_layers(change->cells));
}

HEX_INLINE hex_lanes lanes_at(const hex_chunk *chunk, int plane, int first) {
    return chunk->planes[plane] ? load(chunk->planes[plane] + first) : hex_lanes_of(chunk->fill[plane]);
}

/* The places of a row whose cell convects, and is warmer than one of its block above. `first` is each row's first. */
static uint32_t unstable_places(const hex_convection *all, const hex_chunk *const chunks[2], const int first[2]) {
    uint32_t places = 0;
    FOR_LANES (x) {
        const hex_lanes warmer =
            lanes_at(chunks[0], HEX_PLANE_HEAT, first[0] + x) > lanes_at(chunks[1], HEX_PLANE_HEAT, first[1] + x);
        if (!to_bits(warmer)) continue;
        const hex_lanes low = lanes_at(chunks[0], HEX_PLANE_BLOCK, first[0] + x),
                        high = lanes_at(chunks[0], HEX_PLANE_BLOCK_HIGH, first[0] + x);
        uint32_t left = to_bits(warmer & (low == lanes_at(chunks[1], HEX_PLANE_BLOCK, first[1] + x)) &
                                (high == lanes_at(chunks[1], HEX_PLANE_BLOCK_HIGH, first[1] + x)));
        while (left) {
            const int lane = __builtin_ctz(left);
            const uint32_t same = left & to_bits((low == low[lane]) & (high == high[lane]));
            if (all->fluidity[(uint8_t)low[lane] | (uint8_t)high[lane] << 8]) places |= same << x;
            left &= ~same;
        }
    }
    return places;
}

static void note_trade(hex_convection *all, int32_t chunk, int cell, uint32_t planes) {
    if (!all->slots[chunk]) {
        *HEX_PUSH(all->traded) = (traded_chunk){.chunk = chunk};
        all->slots[chunk] = (int32_t)all->traded.count;
    }
    traded_chunk *own = &all->traded.items[all->slots[chunk] - 1];
    own->planes |= planes;
    own->cells.rows[cell / CHUNK_X] |= 1U << cell % CHUNK_X;
}

static void trade(hex_convection *all, const layer_pair *pair, const int cells[2]) {
    hex_chunk *lower = hex_world_open_chunk(all->fields->world, pair->chunks[0]),
              *upper = hex_world_open_chunk(all->fields->world, pair->chunks[1]);
    uint32_t planes = 0;
    FOR_BITS (plane, CARRIED_PLANES) {
        const uint8_t rising = hex_chunk_byte(lower, (int)plane, cells[0]),
                      sinking = hex_chunk_byte(upper, (int)plane, cells[1]);
        if (rising == sinking) continue;
        hex_chunk_open_plane(lower, (int)plane)[cells[0]] = sinking;
        hex_chunk_open_plane(upper, (int)plane)[cells[1]] = rising;
        planes |= 1U << plane;
    }
    for (int i = 0; i < 2; i++) note_trade(all, pair->chunks[i], cells[i], planes);
}

static bool is_nucleating(const hex_world *world, hex_point at) {
    return at.y > 0 && hex_is_nucleating(world->registry, hex_world_get(world, at),
                                         hex_world_get(world, (hex_point){at.x, at.y - 1, at.z}));
}

/* With `trades`, makes those whose turn it is, and says whether the layer has an unstable pair. Without, says whether
 * it has one that is free to trade. */
static bool convect_layer(hex_convection *all, int32_t chunk, int y, bool trades) {
    const hex_world *world = all->fields->world;
    const layer_pair pair = {{chunk, y == CHUNK_Y - 1 ? chunk_over(all, chunk, 1) : chunk}, {y, (y + 1) % CHUNK_Y}};
    const int32_t only = hex_world_only_block(world, chunk);
    if (pair.chunks[1] < 0 || (only >= 0 && !all->fluidity[only])) return false;
    const hex_chunk *const chunks[2] = {hex_world_chunk(world, chunk), hex_world_chunk(world, pair.chunks[1])};
    const hex_point origin = hex_grid_origin(&world->grid, chunk);
    const hex_stream stream = hex_stream_of(world->seed, world->tick, HEX_CONVECTION_SALT);
    bool unstable = false;
    for (int z = 0; z < CHUNK_Z; z++) {
        const int first[2] = {hex_cell_index(0, y, z), hex_cell_index(0, pair.layers[1], z)};
        const uint32_t places = unstable_places(all, chunks, first);
        unstable |= places != 0;
        FOR_BITS (x, places) {
            const int cells[2] = {first[0] + (int)x, first[1] + (int)x};
            const int excess = hex_chunk_byte(chunks[0], HEX_PLANE_HEAT, cells[0]) -
                               hex_chunk_byte(chunks[1], HEX_PLANE_HEAT, cells[1]);
            const hex_point at = {origin.x + (int)x, origin.y + y, origin.z + z};
            if (!trades && !is_nucleating(world, at)) return true;
            if (trades && hex_is_buoyed(stream, at, all->fluidity[hex_chunk_block(chunks[0], cells[0])], excess) &&
                hex_focus_is_due(&world->focus, at, world->tick) &&
                hex_focus_is_due(&world->focus, (hex_point){at.x, at.y + 1, at.z}, world->tick) &&
                !is_nucleating(world, at))
                trade(all, &pair, cells);
        }
    }
    return trades && unstable;
}

static bool can_move(void *state) {
    hex_convection *all = state;
    for (size_t i = 0; i < all->awake.count; i++)
        FOR_BITS (y, all->layers[all->awake.items[i]])
            if (convect_layer(all, all->awake.items[i], (int)y, false)) return true;
    return false;
}

static void advance(void *state, hex_chunk_changes *changes) {
    hex_convection *all = state;
    const uint32_t turn = hex_convecting_layers(all->fields->world->seed, all->fields->world->tick);
    size_t kept = 0;
    all->traded.count = 0;
    for (size_t i = 0; i < all->awake.count; i++) {
        const int32_t chunk = all->awake.items[i];
        FOR_BITS (y, all->layers[chunk] & turn)
            if (!convect_layer(all, chunk, (int)y, true)) all->layers[chunk] &= (uint16_t) ~(1U << y);
        if (all->layers[chunk]) all->awake.items[kept++] = chunk;
    }
    all->awake.count = kept;
    for (const traded_chunk *own = all->traded.items; own < all->traded.items + all->traded.count; own++) {
        all->slots[own->chunk] = 0;
        wake_pairs(all, own->chunk, hex_mask_layers(&own->cells));
        *HEX_PUSH(*changes) = (hex_chunk_change){own->chunk, own->planes, hex_mask_spill(&own->cells, 1), &own->cells};
    }
}

const hex_field_type hex_convection_field = {.phase = "convection",
                                             .create = create,
                                             .destroy = destroy,
                                             .note_chunk = note_chunk,
                                             .note_cell = note_cell,
                                             .note_writes = note_writes,
                                             .can_move = can_move,
                                             .advance = advance};
