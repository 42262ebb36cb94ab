/* Moves what the wind carries.
 *
 * Plain air is all alike, so only a cell with a load need move, and only past air with less. One draw decides the steps
 * of all cells, so a line of them steps as one, and the air ahead of it takes the place of the last. That is why a
 * thick cloud is as fast as a puff, which no rule could bring about. */
#include "fields/wind/wind.h"
#include "grid/draws.h"

/* Air's load is less than the first. The second is of a cell that the wind neither moves nor moves aside. */
enum { CARRIED_LOAD = 1000, IN_THE_WAY };

typedef struct place {
    hex_point at;
    int32_t chunk; /* -1 outside the world */
    int index;
} place;

typedef struct advection {
    hex_wind_state *wind;
    int32_t draw; /* a cell takes the step whose rate covers it */
    bool is_probe;
} advection;

HEX_INLINE place place_of(const hex_wind_state *wind, hex_point at) {
    const hex_grid *grid = &wind->fields->world->grid;
    return (place){at, hex_grid_holds(grid, at) ? hex_grid_chunk_of(grid, at) : -1, hex_wrapped_index(at)};
}

HEX_INLINE place next_to(const hex_wind_state *wind, place from, int way) {
    return place_of(wind, hex_along_way(from.at, way, 1));
}

static const hex_chunk *chunk_of(const hex_wind_state *wind, place cell) {
    return hex_world_chunk(wind->fields->world, cell.chunk);
}

HEX_INLINE int load_of(const hex_wind_state *wind, uint64_t bits) {
    const hex_cell cell = hex_cell_from_bits(bits);
    if (cell.block != HEX_AIR) return wind->traits[cell.block] & IS_CARRIED ? CARRIED_LOAD : IN_THE_WAY;
    return abs(cell.heat - wind->plain_heat) + cell.ratio;
}

/* What is left of a cell that is blown out of the world. Blocks, and impurities that do not fade, are conserved. */
static uint64_t vented(const hex_wind_state *wind, uint64_t bits) {
    hex_cell cell = hex_cell_from_bits(bits);
    if (cell.block != HEX_AIR) return bits;
    cell.heat = (int8_t)wind->plain_heat;
    if (wind->fields->world->registry->impurities[cell.impurity].fade > 0) cell.impurity = cell.ratio = 0;
    return hex_cell_bits(cell);
}

static bool is_straight(const hex_wind_state *wind, place cell) {
    hex_brick_wind spare;
    const hex_brick_wind *brick = hex_wind_in(wind, hex_brick_at(wind, cell.at), &spare);
    return brick->is_straight && brick->parts[0] >> hex_brick_bit(cell.at) & 1;
}

/* A block that is held up by another slips past it, or a queue of one file would soon reach back to a window and stop
 * it up. It does so only where the wind is straight, and only downwind, so that this ends. `turn` is 1 or 5. */
static int way_past(const hex_wind_state *wind, place from, int way, int turn) {
    if (way >= HEX_SIDES || !is_straight(wind, from)) return NO_WAY;
    for (int tries = 0; tries < 2; tries++, turn = HEX_SIDES - turn) {
        const int aside = (way + turn) % HEX_SIDES;
        const place to = next_to(wind, from, aside);
        if (hex_chunk_block(chunk_of(wind, to), to.index) == HEX_AIR &&
            hex_wind_dot(hex_way_vector(aside), wind->heading) > WIND_ONE / 64 && is_straight(wind, to))
            return aside;
    }
    return NO_WAY;
}

static bool can_step(const hex_wind_state *wind, const hex_chunk *chunk, place from, int way) {
    const place to = next_to(wind, from, way);
    const uint64_t bits = hex_chunk_get(chunk, from.index);
    if (to.chunk < 0) return way < HEX_SIDES && vented(wind, bits) != bits;
    const int load = load_of(wind, bits);
    const int ahead = load_of(wind, hex_chunk_get(to.chunk == from.chunk ? chunk : chunk_of(wind, to), to.index));
    return ahead < load || (ahead == CARRIED_LOAD && load == CARRIED_LOAD && way_past(wind, from, way, 1) != NO_WAY);
}

static int second_way(hex_wind_velocity velocity) { return (velocity.side + 1) % HEX_SIDES; }
static int upright_way(hex_wind_velocity velocity) { return WAY_UP + (velocity.rise < 0); }

static bool can_ever_step(const hex_wind_state *wind, const hex_chunk *chunk, place from, hex_wind_velocity velocity) {
    return (velocity.first && can_step(wind, chunk, from, velocity.side)) ||
           (velocity.second && can_step(wind, chunk, from, second_way(velocity))) ||
           (velocity.rise && can_step(wind, chunk, from, upright_way(velocity)));
}

static int way_drawn(hex_wind_velocity velocity, int32_t draw) {
    if (draw < velocity.first) return velocity.side;
    if (draw < velocity.first + velocity.second) return second_way(velocity);
    return draw < velocity.first + velocity.second + abs(velocity.rise) ? upright_way(velocity) : NO_WAY;
}

static void add_mover(hex_wind_chunk *chunk, int index, int way) {
    if (!chunk->movers) {
        chunk->movers = hex_new_aligned(sizeof *chunk->movers);
        chunk->movers->cells = (hex_mask){0};
    }
    chunk->movers->cells.rows[index / CHUNK_X] |= 1U << index % CHUNK_X;
    chunk->movers->ways[index] = (uint8_t)way;
}

/* Finds the cells that step in this round, and whether any load can move in any. */
static void visit(const advection *round, int32_t number, hex_peek *peek) {
    const hex_wind_state *wind = round->wind;
    const hex_world *world = wind->fields->world;
    const hex_chunk *chunk = hex_world_peek(world, number, peek);
    const hex_mask *written = wind->fields->written[number];
    const hex_point origin = hex_grid_origin(&world->grid, number);
    const uint32_t due = round->is_probe ? 0 : hex_focus_due_cells(&world->focus, origin, world->tick, 1);
    hex_wind_chunk *found = &wind->chunks[number];
    hex_brick_wind spare;
    for (int row = 0; row < CHUNK_ROWS && (due || !found->can_move); row++) {
        const uint32_t loaded = hex_loaded_cells(wind, chunk, row);
        if (!loaded) continue;
        const uint32_t held =
            written ? hex_cells_with_trait(wind, chunk, row, loaded & written->rows[row], OUTRANKS_WIND) : 0;
        const hex_brick_wind *brick = NULL;
        int32_t next_brick = INT32_MIN;
        FOR_BITS (x, loaded) {
            const hex_point at = {origin.x + (int)x, origin.y + row / CHUNK_Z, origin.z + row % CHUNK_Z};
            const place cell = {at, number, row * CHUNK_X + (int)x};
            if (!brick || at.x >= next_brick) {
                brick = hex_wind_in(wind, hex_brick_at(wind, at), &spare);
                next_brick = hex_brick_origin(at).x + BRICK;
            }
            const hex_wind_velocity velocity = hex_velocity_in(brick, hex_brick_bit(at));
            if (!found->can_move && can_ever_step(wind, chunk, cell, velocity)) found->can_move = true;
            const int way = way_drawn(velocity, round->draw);
            if (way != NO_WAY && (due & ~held) >> x & 1) add_mover(found, cell.index, way);
        }
    }
}

static void visit_job(void *context, size_t item, int worker) {
    const advection *round = context;
    visit(round, round->wind->visited.items[item], &round->wind->peeks[worker]);
}

static void list_visit(hex_wind_state *wind, int32_t chunk) {
    *HEX_PUSH(wind->visited) = chunk;
    wind->chunks[chunk].is_visited = true;
}

/* A line may reach into a chunk that sleeps, which must be visited before it is written. */
HEX_INLINE hex_wind_movers *movers_of(const advection *round, int32_t chunk) {
    hex_wind_state *wind = round->wind;
    if (!wind->chunks[chunk].is_visited) {
        list_visit(wind, chunk);
        visit(round, chunk, wind->peeks);
    }
    return wind->chunks[chunk].movers;
}

HEX_INLINE bool steps(const advection *round, place cell, int way) {
    const hex_wind_movers *movers = cell.chunk < 0 ? NULL : movers_of(round, cell.chunk);
    return movers && hex_mask_has(&movers->cells, cell.index) && movers->ways[cell.index] == way;
}

HEX_INLINE void end_turn(const advection *round, place cell) {
    hex_wind_movers *movers = movers_of(round, cell.chunk);
    if (movers) movers->cells.rows[cell.index / CHUNK_X] &= ~(1U << cell.index % CHUNK_X);
}

static hex_wind_writes *writes_of(hex_wind_state *wind, int32_t chunk) {
    if (!wind->chunks[chunk].writes) {
        *HEX_PUSH(wind->writes) = (hex_wind_writes){.chunk = chunk};
        wind->chunks[chunk].writes = (uint32_t)wind->writes.count;
    }
    return &wind->writes.items[wind->chunks[chunk].writes - 1];
}

static void put(hex_wind_state *wind, place to, uint64_t bits) {
    const uint64_t changed = hex_chunk_set(hex_world_open_chunk(wind->fields->world, to.chunk), to.index, bits);
    if (!changed) return;
    hex_wind_writes *writes = writes_of(wind, to.chunk);
    writes->cells.rows[to.index / CHUNK_X] |= 1U << to.index % CHUNK_X;
    writes->bits |= changed;
}

/* Returns what is then in the cell's place. */
static uint64_t slip(const advection *round, place cell, int way, uint64_t bits) {
    hex_wind_state *wind = round->wind;
    const bool coin = hex_mix(hex_place_number(cell.at), (uint64_t)round->draw) & 1;
    const int aside = way_past(wind, cell, way, coin ? 1 : HEX_SIDES - 1);
    if (aside == NO_WAY) return bits;
    const place to = next_to(wind, cell, aside);
    const uint64_t air = hex_chunk_get(chunk_of(wind, to), to.index);
    end_turn(round, to);
    put(wind, to, bits);
    put(wind, cell, air);
    return air;
}

/* Steps the whole line that a cell is in, from its far end. The cell that is `passed` goes back until it meets one
 * that is no more loaded, which is then passed in its turn. */
static void step_line(const advection *round, place cell, int way) {
    hex_wind_state *wind = round->wind;
    const int back = hex_opposite_way(way);
    place gap = next_to(wind, cell, way);
    while (steps(round, gap, way)) {
        cell = gap;
        gap = next_to(wind, cell, way);
    }
    if (gap.chunk < 0 && way < HEX_SIDES) {
        end_turn(round, cell);
        put(wind, cell, vented(wind, hex_chunk_get(chunk_of(wind, cell), cell.index)));
        gap = cell;
        cell = next_to(wind, gap, back);
    }
    uint64_t passed = hex_chunk_get(chunk_of(wind, gap), gap.index);
    int passed_load = load_of(wind, passed);
    bool is_lifted = false;
    for (; steps(round, cell, way); gap = cell, cell = next_to(wind, gap, back)) {
        const uint64_t bits = hex_chunk_get(chunk_of(wind, cell), cell.index);
        const int load = load_of(wind, bits);
        end_turn(round, cell);
        if (load > passed_load) {
            if (!is_lifted) end_turn(round, gap);
            put(wind, gap, bits);
            is_lifted = true;
            continue;
        }
        if (is_lifted) put(wind, gap, passed);
        is_lifted = false;
        passed = load == CARRIED_LOAD && passed_load == CARRIED_LOAD ? slip(round, cell, way, bits) : bits;
        passed_load = load_of(wind, passed);
    }
    if (is_lifted) put(wind, gap, passed);
}

void hex_wake_loads(hex_wind_state *wind, int32_t chunk, uint32_t near) {
    if (!wind->carries) return;
    int32_t around[AROUND];
    hex_grid_around(&wind->fields->world->grid, chunk, around);
    FOR_BITS (which, near | 1U << AROUND_SELF) {
        if (around[which] < 0 || wind->chunks[around[which]].is_awake) continue;
        wind->chunks[around[which]].is_awake = true;
        *HEX_PUSH(wind->awake) = around[which];
    }
}

static bool is_bare(const hex_wind_state *wind, int32_t chunk) {
    const hex_world *world = wind->fields->world;
    const int32_t block = hex_world_only_block(world, chunk);
    if (block != HEX_AIR) return block >= 0 && !(wind->traits[block] & IS_CARRIED);
    return hex_world_only_byte(world, chunk, HEX_PLANE_HEAT) == wind->plain_heat &&
           !hex_world_only_byte(world, chunk, HEX_PLANE_IMPURITY);
}

static int by_number(const void *a, const void *b) { return *(const int32_t *)a - *(const int32_t *)b; }

/* Visits the chunks that are awake, in order, and leaves awake those in which a load can move. */
static void visit_all(advection *round) {
    hex_wind_state *wind = round->wind;
    qsort(HEX_RESERVE(wind->awake, 0), wind->awake.count, sizeof *wind->awake.items, by_number);
    for (size_t i = 0; i < wind->awake.count; i++) {
        const int32_t chunk = wind->awake.items[i];
        wind->chunks[chunk].is_awake = false;
        if (!is_bare(wind, chunk)) list_visit(wind, chunk);
    }
    wind->awake.count = 0;
    hex_pool_run(wind->fields->pool, wind->visited.count, visit_job, round);
    for (size_t i = 0; i < wind->visited.count; i++)
        if (wind->chunks[wind->visited.items[i]].can_move) hex_wake_loads(wind, wind->visited.items[i], 0);
}

static void end_visits(hex_wind_state *wind) {
    while (wind->visited.count) {
        hex_wind_chunk *chunk = &wind->chunks[wind->visited.items[--wind->visited.count]];
        free(chunk->movers);
        chunk->movers = NULL;
        chunk->is_visited = chunk->can_move = false;
    }
}

bool hex_can_advect(hex_wind_state *wind) {
    visit_all(&(advection){wind, .is_probe = true});
    end_visits(wind);
    return wind->awake.count != 0;
}

static void step_chunk(const advection *round, int32_t chunk) {
    const hex_wind_movers *movers = round->wind->chunks[chunk].movers;
    const hex_point origin = hex_grid_origin(&round->wind->fields->world->grid, chunk);
    for (int row = 0; movers && row < CHUNK_ROWS; row++)
        while (movers->cells.rows[row]) {
            const int x = __builtin_ctz(movers->cells.rows[row]), index = row * CHUNK_X + x;
            const hex_point at = {origin.x + x, origin.y + row / CHUNK_Z, origin.z + row % CHUNK_Z};
            step_line(round, (place){at, chunk, index}, movers->ways[index]);
        }
}

static void take_round(advection *round) {
    hex_wind_state *wind = round->wind;
    visit_all(round);
    for (size_t i = 0; i < wind->awake.count; i++) step_chunk(round, wind->awake.items[i]);
    end_visits(wind);
    for (hex_wind_writes *writes = wind->writes.items; writes < wind->writes.items + wind->writes.count; writes++) {
        writes->near = hex_mask_spill(&writes->cells, 1);
        if (writes->near) hex_wake_loads(wind, writes->chunk, writes->near);
    }
}

void hex_advect(hex_wind_state *wind, hex_chunk_changes *changes) {
    /* A cell's rates sum to at most 1.53 times its speed. */
    const uint32_t rounds = wind->speed * 153 > WIND_ONE * 100 ? 2 : 1;
    const hex_world *world = wind->fields->world;
    HEX_RESERVE(wind->writes, 0);
    wind->writes.count = 0;
    for (uint32_t round = 0; round < rounds && wind->awake.count; round++) {
        /* Multiples of the golden ratio lie evenly, so that the steps do. */
        const uint32_t turn =
            hex_stream_of(world->seed, 0, HEX_WIND_SALT).start + ((uint32_t)world->tick * rounds + round) * 0x9e3779b9U;
        take_round(&(advection){wind, .draw = (int32_t)((uint64_t)turn * rounds * WIND_ONE >> 32)});
    }
    for (hex_wind_writes *writes = wind->writes.items; writes < wind->writes.items + wind->writes.count; writes++) {
        wind->chunks[writes->chunk].writes = 0;
        uint32_t planes = 0;
        for (int plane = 0; plane < CELL_PLANES; plane++)
            planes |= (uint32_t)(hex_cell_byte(writes->bits, plane) != 0) << plane;
        if (planes) *HEX_PUSH(*changes) = (hex_chunk_change){writes->chunk, planes, writes->near, &writes->cells};
    }
}
