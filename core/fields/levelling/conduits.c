/* Decides which conduits may carry on this tick, and for which gas.
 *
 * A conduit serves one gas: the highest of those that have an uneven link with its liquid, or a spout over a drop.
 * Trapped gas keeps its volume, so a lower one is as good as a roof, and the conduit goes on under it.
 * Such a chain is given up if it comes to a gas that is no lower, or each bubble in a froth would search it all.
 * A conduit that is level sleeps until a cell changes in a stack of chunks next to it. */
#include "fields/levelling/conduits.h"

/* The bits of `states`. A liquid's key is its address, and a link's is made of those of its ends. */
enum { UNEVEN = 1, CARRIED = 2, STILL = 4, MOVING = 8 };

static uint64_t link_key(const hex_component *liquid, const void *gas) {
    return hex_mix((uintptr_t)liquid, (uintptr_t)gas);
}

#define CHUNK_LISTS(conduits) \
    { &(conduits)->stale, &(conduits)->held, &(conduits)->changed, &(conduits)->roofed }

hex_conduits *hex_conduits_create(const hex_components *components) {
    const hex_world *world = components->world;
    bool any = false;
    for (int32_t block = 0; block < world->registry->block_count; block++) any |= components->flows[block];
    if (!any) return NULL;
    hex_conduits *conduits = hex_new(1, sizeof *conduits);
    conduits->components = components;
    conduits->by_chunk = hex_new((size_t)world->grid.count, sizeof(hex_chunk_roofs *));
    hex_listed_chunks *sets[] = CHUNK_LISTS(conduits);
    for (size_t i = 0; i < HEX_COUNT(sets); i++) sets[i]->has = hex_new((size_t)world->grid.count + 1, sizeof(bool));
    conduits->stale.has[world->grid.count] = true; /* so the outside is never listed */
    return conduits;
}

void hex_conduits_destroy(hex_conduits *conduits) {
    if (!conduits) return;
    for (int32_t chunk = 0; chunk < conduits->components->world->grid.count; chunk++) free(conduits->by_chunk[chunk]);
    free(conduits->by_chunk);
    hex_listed_chunks *sets[] = CHUNK_LISTS(conduits);
    for (size_t i = 0; i < HEX_COUNT(sets); i++) {
        free(sets[i]->chunks.items);
        free(sets[i]->has);
    }
    free(conduits->states.slots);
    free(conduits->visited.slots);
    free(conduits->drained.slots);
    free(conduits->claimed.slots);
    free(conduits->crest_numbers.slots);
    free(conduits->crests.items);
    free(conduits->held_runs.items);
    free(conduits->chains.items);
    free(conduits->conduit.runs.items);
    free(conduits->conduit.mouths.items);
    free(conduits->conduit.mouth_numbers.slots);
    hex_section_search_destroy(conduits->search);
    free(conduits);
}

void hex_note_conduits(hex_conduits *conduits, int32_t chunk, uint32_t planes) {
    if (!(planes & (HEX_BLOCK_PLANES | 1 << HEX_PLANE_STRESS | 1 << HEX_PLANE_DIRECTION))) return;
    const hex_grid *grid = &conduits->components->world->grid;
    hex_listed_chunks_add(&conduits->changed, chunk % (grid->chunks.x * grid->chunks.z));
    int32_t around[AROUND];
    hex_grid_around(grid, chunk, around);
    for (int which = 0; which < AROUND; which++)
        if (around[which] >= 0 && conduits->by_chunk[around[which]])
            hex_listed_chunks_add(&conduits->stale, around[which]);
    hex_listed_chunks_add(&conduits->stale, chunk);
    if (!(planes & (HEX_BLOCK_PLANES | 1 << HEX_PLANE_DIRECTION))) return;
    hex_listed_chunks_add(&conduits->stale, conduits->components->by_chunk[chunk].near[ABOVE]);
    hex_listed_chunks_add(&conduits->stale, conduits->components->by_chunk[chunk].near[BELOW]);
}

/* Whether liquid that leaves by a mouth falls away, so that there may be no uneven link to show for it. */
static bool is_over_a_drop(const hex_conduits *conduits, const hex_mouth *mouth) {
    const hex_point under = hex_point_plus(mouth->opening.top, HEX_DOWN);
    return mouth->directions >> HEX_TO_DOWN ||
           (mouth->directions && hex_is_open(hex_content_at(conduits->components, conduits->conduit.fluid, under)));
}

/* Of two gases that are as high, that with the later mouth. It has no id if there is none to serve. */
static hex_gas choose_gas(const hex_conduits *conduits, const hex_component *liquid) {
    const hex_conduit *conduit = &conduits->conduit;
    hex_gas chosen = {0};
    uint64_t best = 0;
    for (const hex_mouth *mouth = conduit->mouths.items; mouth < conduit->mouths.items + conduit->mouths.count;
         mouth++) {
        const uint64_t rank = ((uint64_t)mouth->gas.top << 48 | hex_place_number(mouth->opening.top)) << 1 |
                              mouth->directions >> HEX_TO_DOWN;
        if (rank < best ||
            !(is_over_a_drop(conduits, mouth) || hex_hash_get(&conduits->states, link_key(liquid, mouth->gas.id))))
            continue;
        /* The lines of one spout may lead to two gases, and then to neither. */
        chosen = rank == best ? (hex_gas){0} : mouth->gas;
        best = rank;
    }
    return chosen;
}

static bool discharge(hex_leveller *leveller, hex_point top) {
    if (!hex_discharge(leveller)) return false;
    *hex_hash_at(&leveller->conduits->states, (uintptr_t)hex_liquid_at(leveller->components, top)) |= CARRIED;
    return true;
}

static void mark_runs(hex_conduits *conduits, uint32_t mark) {
    for (size_t i = 0; i < conduits->conduit.runs.count; i++)
        *hex_hash_at(&conduits->visited, hex_place_number(conduits->conduit.runs.items[i].top)) = mark;
}

/* Lists the runs that spout from their sides, which glug unless a source drives them. Returns whether it spouts. */
static bool list_spouting_runs(hex_conduits *conduits) {
    const hex_conduit *conduit = &conduits->conduit;
    bool spouts = false;
    for (size_t i = 0; i < conduit->mouths.count; i++)
        HEX_FOR_WAYS (way, conduit->mouths.items[i].directions & HEX_ANY_SIDE) {
            const hex_point inside = hex_point_plus(conduit->mouths.items[i].opening.top, -hex_toward(way));
            hex_vertical_run run = {inside, inside.y};
            hex_climb(conduits->components, conduit->fluid, &run.top);
            spouts = true;
            /* A step of one may be no more than the rounding of a level surface to cells. */
            if (run.top.y > inside.y + 1) *HEX_PUSH(conduits->held_runs) = run;
        }
    return spouts;
}

static void note_crest(hex_conduits *conduits) {
    const hex_vertical_run *runs = conduits->conduit.runs.items;
    hex_point *crest = HEX_PUSH(conduits->crests);
    *crest = runs->top;
    for (const hex_vertical_run *run = runs; run < runs + conduits->conduit.runs.count; run++) {
        if (hex_place_number(run->top) > hex_place_number(*crest)) *crest = run->top;
        *hex_hash_at(&conduits->crest_numbers, hex_place_number(run->top)) = (uint32_t)conduits->crests.count;
    }
}

/* One that goes on under trapped gas is put off until the others have been found. */
static bool serve(hex_leveller *leveller, hex_point top) {
    hex_conduits *conduits = leveller->conduits;
    hex_conduit *conduit = &conduits->conduit;
    if (hex_hash_get(&conduits->visited, hex_place_number(top))) return false;
    if (hex_cover_of(conduits->components, top)) {
        *hex_hash_at(&conduits->visited, hex_place_number(top)) = LEVEL;
        return false;
    }
    hex_find_conduit(conduits, top, (hex_gas){0});
    const bool spouts = list_spouting_runs(conduits);
    if (spouts) note_crest(conduits);
    if (conduit->highest < conduit->lowest + 2) {
        if (!spouts) mark_runs(conduits, LEVEL);
        return false;
    }
    const hex_gas gas = choose_gas(conduits, hex_liquid_at(conduits->components, top));
    if (!gas.id) return false;
    size_t kept = 0;
    int32_t highest_other = -1; /* the top of any other gas on a column */
    for (const hex_mouth *mouth = conduit->mouths.items; mouth < conduit->mouths.items + conduit->mouths.count;
         mouth++) {
        if (mouth->gas.id == gas.id)
            conduit->mouths.items[kept++] = *mouth;
        else if (!mouth->directions)
            highest_other = HEX_MAX(highest_other, mouth->gas.top);
    }
    conduit->mouths.count = kept;
    if (highest_other < 0 || highest_other >= gas.top) return discharge(leveller, top);
    *HEX_PUSH(conduits->chains) = (hex_conduit_seed){top, gas};
    return false;
}

static int compare_gases(const void *one, const void *other) {
    const uintptr_t a = (uintptr_t)((const hex_conduit_seed *)one)->gas.id,
                    b = (uintptr_t)((const hex_conduit_seed *)other)->gas.id;
    return (a > b) - (a < b);
}

static bool serve_chains(hex_leveller *leveller) {
    hex_conduits *conduits = leveller->conduits;
    hex_conduit_seed *seeds = conduits->chains.items;
    if (conduits->chains.count) qsort(seeds, conduits->chains.count, sizeof *seeds, compare_gases);
    bool can_carry = false;
    for (size_t i = 0; i < conduits->chains.count; i++) {
        if (!i || seeds[i].gas.id != seeds[i - 1].gas.id) hex_hash_clear(&conduits->visited);
        if (hex_hash_get(&conduits->visited, hex_place_number(seeds[i].top))) continue;
        hex_find_conduit(conduits, seeds[i].top, seeds[i].gas);
        if (conduits->conduit.given_up)
            mark_runs(conduits, GIVEN_UP);
        else
            can_carry |= discharge(leveller, seeds[i].top);
    }
    conduits->chains.count = 0;
    return can_carry;
}

static bool serve_held(hex_leveller *leveller, hex_point at) {
    hex_conduits *conduits = leveller->conduits;
    const hex_components *components = conduits->components;
    const uint16_t liquid = hex_fluid_at(components, at);
    hex_vertical_run run = {at, at.y};
    if (components->world->registry->blocks[liquid].properties.fluidity <= 0 ||
        hex_content_at(components, liquid, at) != liquid || hex_is_open(hex_climb(components, liquid, &run.top)))
        return false;
    *HEX_PUSH(conduits->held_runs) = run;
    return serve(leveller, run.top);
}

/* Lets go of the chunks that have no held cell. */
static bool serve_all_held(hex_leveller *leveller) {
    hex_conduits *conduits = leveller->conduits;
    bool can_carry = false;
    for (size_t i = conduits->held.chunks.count; i-- > 0;) {
        const int32_t chunk = conduits->held.chunks.items[i];
        const hex_chunk_roofs *roofs = conduits->by_chunk[chunk];
        bool any = false;
        for (int row = 0; roofs && row < CHUNK_ROWS; row++)
            FOR_BITS (x, roofs->held.rows[row]) {
                can_carry |= serve_held(leveller, hex_place_in(&conduits->components->by_chunk[chunk], row, x));
                any = true;
            }
        if (!any) hex_listed_chunks_remove(&conduits->held, i);
    }
    return can_carry;
}

static bool is_uneven(const hex_conduits *conduits, const hex_component *liquid) {
    return hex_hash_get(&conduits->states, (uintptr_t)liquid) & UNEVEN;
}

/* Returns whether all the chunk's conduits are known to be level. */
static bool serve_roofed(hex_leveller *leveller, int32_t chunk, bool *can_carry) {
    const hex_conduits *conduits = leveller->conduits;
    const hex_components *components = conduits->components;
    const hex_chunk_labels *labels = &components->by_chunk[chunk];
    if (!conduits->by_chunk[chunk]) return true;
    if (!labels->maps[LIQUID].minors && !is_uneven(conduits, labels->maps[LIQUID].main.component)) return false;
    bool is_level = true;
    for (int row = 0; row < CHUNK_ROWS; row++)
        FOR_BITS (x, conduits->by_chunk[chunk]->roofed.rows[row]) {
            const hex_point top = hex_place_in(labels, row, x);
            const hex_component *liquid = hex_liquid_at(components, top);
            if (is_uneven(conduits, liquid) && hex_content_at(components, liquid->fluid, top) != AIRBORNE)
                *can_carry |= serve(leveller, top);
            is_level &= hex_hash_get(&conduits->visited, hex_place_number(top)) == LEVEL;
        }
    return is_level;
}

bool hex_trade_conduits(hex_leveller *leveller, const hex_component_links *uneven) {
    hex_conduits *conduits = leveller->conduits;
    hex_update_roofs(conduits);
    hex_hash_clear(&conduits->states);
    hex_hash_clear(&conduits->visited);
    hex_hash_clear(&conduits->drained);
    hex_hash_clear(&conduits->crest_numbers);
    conduits->crests.count = 0;
    if (uneven->count) hex_wake_roofs(conduits);
    for (size_t i = 0; i < uneven->count; i++) {
        hex_component *const *ends = uneven->items[i]->ends;
        *hex_hash_at(&conduits->states, (uintptr_t)ends[HEAVY]) = UNEVEN;
        *hex_hash_at(&conduits->states, link_key(ends[HEAVY], ends[LIGHT])) = UNEVEN;
    }
    bool can_carry = serve_all_held(leveller);
    for (size_t i = uneven->count ? conduits->roofed.chunks.count : 0; i-- > 0;)
        if (serve_roofed(leveller, conduits->roofed.chunks.items[i], &can_carry))
            hex_listed_chunks_remove(&conduits->roofed, i);
    can_carry |= serve_chains(leveller);
    while (conduits->held_runs.count)
        can_carry |= hex_glug(leveller, conduits->held_runs.items[--conduits->held_runs.count]);
    return can_carry;
}

bool hex_is_settled(hex_conduits *conduits, const hex_component *liquid) {
    uint32_t *state = hex_hash_at(&conduits->states, (uintptr_t)liquid);
    if (!(*state & (CARRIED | STILL | MOVING))) *state |= hex_is_still(conduits, liquid) ? STILL : MOVING;
    return *state & STILL;
}
