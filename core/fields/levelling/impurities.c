/* Keeps ink, smoke and steam from jumping ahead of the flow. A traded cell with such a load moves only to the nearest
 * plain cell on its way, found by a best-first search, and that cell makes the jump as its substitute. */
#include "fields/levelling/levelling.h"

/* The search gives up after the most cells, and the loaded cell then jumps itself. Few are nearly always enough. */
enum { FEW_CELLS = 64, MOST_CELLS = 2048, SLOTS_FOR_CELL = 2 };

typedef struct heap_entry {
    uint64_t order; /* nearest to the goal first, ties by chance */
    hex_point at;
} heap_entry;

typedef struct search {
    const hex_level_scratch *scratch;
    hex_point goal;
    heap_entry heap[MOST_CELLS + HEX_TO_DOWN];
    size_t waiting, seen, slots;
    uint64_t places[SLOTS_FOR_CELL * MOST_CELLS]; /* a hash set: 1 + the number of each cell seen */
} search;

static bool is_busy(const hex_level_scratch *scratch, hex_point at) {
    return hex_is_busy(scratch->fields, at) ||
           (scratch->claimed && hex_hash_get(scratch->claimed, hex_place_number(at)));
}

int hex_load_at(const hex_components *components, hex_point at) {
    const hex_chunk *chunk = hex_world_chunk(components->world, hex_grid_chunk_of(&components->world->grid, at));
    const int block = hex_chunk_block(chunk, hex_wrapped_index(at));
    return (block - components->fluids[block]) << 4 |
           (hex_chunk_byte(chunk, HEX_PLANE_IMPURITY, hex_wrapped_index(at)) & 15);
}

static void heap_push(search *job, hex_point at) {
    const uint64_t place = hex_place_number(at) + 1, draw = hex_mix(job->scratch->key, place);
    size_t slot = draw & (job->slots - 1), hole = job->waiting;
    for (; job->places[slot]; slot = (slot + 1) & (job->slots - 1))
        if (job->places[slot] == place) return;
    job->places[slot] = place;
    job->seen++;
    job->waiting++;
    heap_entry added = {(uint64_t)hex_squared_distance(at, job->goal) << 32 | draw >> 32, at};
    for (; hole > 0 && job->heap[(hole - 1) / 2].order > added.order; hole = (hole - 1) / 2)
        job->heap[hole] = job->heap[(hole - 1) / 2];
    job->heap[hole] = added;
}

static hex_point heap_pop(search *job) {
    const hex_point best = job->heap[0].at;
    const heap_entry last = job->heap[--job->waiting];
    size_t hole = 0;
    for (size_t child = 1; child < job->waiting; hole = child, child = 2 * hole + 1) {
        child += child + 1 < job->waiting && job->heap[child + 1].order < job->heap[child].order;
        if (last.order <= job->heap[child].order) break;
        job->heap[hole] = job->heap[child];
    }
    job->heap[hole] = last;
    return best;
}

/* Returns false if it ran out of room. `found` is left alone if there is no such cell on the way. */
static bool find_plain_cell(search *job, hex_point from, size_t most_cells, hex_point *found) {
    const hex_components *components = job->scratch->components;
    const uint16_t fluid = hex_fluid_at(components, from);
    job->waiting = job->seen = 0;
    job->slots = SLOTS_FOR_CELL * most_cells;
    memset(job->places, 0, job->slots * sizeof *job->places);
    for (heap_push(job, from); job->waiting && job->seen < most_cells;) {
        hex_point at = heap_pop(job);
        bool plain = !hex_load_at(components, at) && !is_busy(job->scratch, at);
        if (plain) *found = at;
        if (plain || hex_squared_distance(at, job->goal) == 0) return true;
        HEX_FOR_WAYS (way, HEX_ANY_WAY) {
            hex_point next = hex_point_plus(at, hex_toward(way));
            if (hex_fluid_at(components, next) == fluid) heap_push(job, next);
        }
    }
    return !job->waiting;
}

void hex_add_substitute(hex_level_scratch *scratch, hex_point from, hex_point taker) {
    const int load = hex_load_at(scratch->components, scratch->waypoints.items[scratch->waypoints.count - 1].at);
    if (!load || hex_load_at(scratch->components, taker) == load) return;
    search job;
    job.scratch = scratch;
    job.goal = taker;
    hex_point found = from;
    if (!find_plain_cell(&job, from, FEW_CELLS, &found)) find_plain_cell(&job, from, MOST_CELLS, &found);
    if (hex_squared_distance(found, from)) *HEX_PUSH(scratch->waypoints) = (hex_waypoint){.at = found};
}

void hex_add_waypoints(hex_level_scratch *scratch, hex_waypoint from, hex_point taker) {
    *HEX_PUSH(scratch->waypoints) = from;
    hex_add_substitute(scratch, from.at, taker);
}
