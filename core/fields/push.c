/* Keeps an impurity from jumping ahead of the flow. A traded cell that carries one only goes to the front of its own
 * stretch of liquid, and the clean cell that it finds there makes the jump. */
#include "fields/levelling.h"

/* The search gives up after this many cells, and the carrier then jumps itself. */
enum { MOST_CELLS = 2048, SLOTS = 4 * MOST_CELLS };

typedef struct lead {
    uint64_t order; /* nearest to the goal first, ties by chance */
    hex_point at;
} lead;

typedef struct search {
    const hex_market *market;
    hex_point goal;
    lead heap[MOST_CELLS + HEX_TO_DOWN];
    size_t waiting, seen;
    uint64_t places[SLOTS]; /* a hash set: 1 + the number of each cell seen */
} search;

static int impurity_at(const hex_world *world, hex_point at) {
    const hex_chunk *chunk = &world->chunks[hex_grid_chunk_of(&world->grid, at)];
    return hex_chunk_byte(chunk, HEX_PLANE_IMPURITY, hex_wrapped_index(at)) & 15;
}

static void add_lead(search *job, hex_point at) {
    const uint64_t place = hex_place_number(at) + 1, draw = hex_mix(job->market->key, place);
    size_t slot = draw % SLOTS, hole = job->waiting;
    for (; job->places[slot]; slot = (slot + 1) % SLOTS)
        if (job->places[slot] == place) return;
    job->places[slot] = place;
    job->seen++;
    job->waiting++;
    lead added = {(uint64_t)hex_remoteness(at, job->goal) << 32 | draw >> 32, at};
    for (; hole > 0 && job->heap[(hole - 1) / 2].order > added.order; hole = (hole - 1) / 2)
        job->heap[hole] = job->heap[(hole - 1) / 2];
    job->heap[hole] = added;
}

static hex_point take_lead(search *job) {
    const hex_point best = job->heap[0].at;
    const lead last = job->heap[--job->waiting];
    size_t hole = 0;
    for (size_t child = 1; child < job->waiting; hole = child, child = 2 * hole + 1) {
        child += child + 1 < job->waiting && job->heap[child + 1].order < job->heap[child].order;
        if (last.order <= job->heap[child].order) break;
        job->heap[hole] = job->heap[child];
    }
    job->heap[hole] = last;
    return best;
}

static hex_point find_clean_cell(const hex_market *market, hex_point from, hex_point goal, int impurity) {
    const hex_fields *fields = market->fields;
    const uint16_t fluid = hex_fluid_at(fields->bodies, from);
    search job;
    job.market = market;
    job.goal = goal;
    job.waiting = job.seen = 0;
    memset(job.places, 0, sizeof job.places);
    add_lead(&job, from);
    while (job.waiting && job.seen < MOST_CELLS) {
        hex_point at = take_lead(&job);
        if (impurity_at(fields->world, at) != impurity && !hex_is_busy(fields, at)) return at;
        for (int direction = HEX_TO_SIDE; direction <= HEX_TO_DOWN; direction++) {
            hex_point next = hex_point_plus(at, hex_toward(direction));
            if (hex_fluid_at(fields->bodies, next) == fluid) add_lead(&job, next);
        }
    }
    return from;
}

hex_point hex_pushed_cell(const hex_market *market, hex_point from, hex_stop to) {
    const hex_world *world = market->fields->world;
    const int impurity = impurity_at(world, from);
    const hex_point taker = hex_point_plus(to.at, -hex_toward(to.direction));
    return !impurity || impurity_at(world, taker) == impurity ? from : find_clean_cell(market, from, taker, impurity);
}
