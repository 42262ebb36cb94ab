/* Rules with no sense in them, which between them do all that a rule can. Their parameters decide what, so a test
 * gets a new rule from each set of values. */
#include <hexworld/plugin.h>

#include "chaos.h"

static uint32_t stir(uint32_t *state) {
    *state = (*state ^ *state >> 15) * 0x2c1b3c6dU + 0x9e3779b9U;
    return *state >> 8;
}

static hex_offset any_offset(uint32_t *state, int reach) {
    if (stir(state) % 3 == 0) return hex_toward((int)(stir(state) % 9));
    for (;;) {
        int parts[3];
        for (int i = 0; i < 3; i++) parts[i] = (int)(stir(state) % (uint32_t)(2 * reach + 1)) - reach;
        hex_offset at = HEX_OFFSET(parts[0], parts[1], parts[2]);
        if (hex_distance(at) <= reach) return at;
    }
}

static void write_somehow(hex_site *site, uint32_t *state, hex_offset at) {
    hex_cell here = hex_get(site, HEX_HERE), there = hex_get(site, at);
    switch (stir(state) % 9) {
    case 7: here.heat--, hex_move(site, at, here); break;
    case 0: hex_swap(site, at); break;
    case 1: hex_set(site, at, here), hex_set(site, HEX_HERE, there); break;
    case 2: hex_set(site, HEX_HERE, there), hex_set(site, at, here); break;
    case 3: hex_become(site, at, hex_param(site, CHAOS_BLOCK + (int)(stir(state) % 2))); break;
    case 4: hex_set(site, at, hex_fresh(site, HEX_AIR)), hex_count(site, (int)(stir(state) % 2), 3); break;
    case 5: here.state++, hex_set(site, HEX_HERE, here), hex_set(site, at, there); break;
    case 6: here.state ^= (uint8_t)stir(state), hex_set(site, HEX_HERE, here); break;
    default: /* some of these are out of range, or not loaded */
        there.heat = (int8_t)(stir(state) % 80 - 8);
        there.stress = (int8_t)(stir(state) % 80 - 8);
        there.direction = (uint8_t)(stir(state) % 11);
        there.impurity = stir(state) % 3;
        there.ratio = stir(state) % 16;
        hex_set(site, at, there);
    }
}

/* Reads the same few places each time, and what it finds there decides the rest. */
static void scatter(hex_site *site) {
    int reach = hex_param(site, CHAOS_REACH);
    uint32_t state = (uint32_t)hex_param(site, CHAOS_SEED), seen = (uint32_t)hex_position(site).x % 3;
    for (int i = 0; i < 4; i++) {
        uint64_t bits = hex_cell_bits(hex_get(site, i ? any_offset(&state, reach) : HEX_HERE));
        seen = seen * 31 + (uint32_t)((bits * 0x9e3779b97f4a7c15U) >> 40);
    }
    state += seen;
    if (stir(&state) % 100 >= (uint32_t)hex_param(site, CHAOS_PERCENT)) return;
    if (stir(&state) % 4 == 0) state += (uint32_t)hex_random(site, 3) + (uint32_t)hex_random(site, 1000);
    if (stir(&state) % 8 == 0 && hex_tick(site) % 2) return;
    for (uint32_t writes = stir(&state) % 2 ? 1 : stir(&state) % 5; writes > 0; writes--)
        write_somehow(site, &state, any_offset(&state, reach));
}

static hex_offset probe(hex_site *site) {
    uint32_t state = (uint32_t)hex_param(site, CHAOS_SEED);
    return any_offset(&state, hex_param(site, CHAOS_REACH));
}

static void shuffle(hex_site *site) {
    hex_cell here = hex_get(site, HEX_HERE), far = hex_get(site, probe(site));
    int mood = (here.state + far.heat + hex_position(site).x) & 15, direction = (here.state & 7) + 1;
    if (far.block == hex_param(site, CHAOS_BLOCK)) return;
    if (mood == 0 && hex_chance(site, 0.6)) hex_swap(site, hex_toward(hex_random(site, 8) + 1));
    if (mood == 1 || (mood == 2 && hex_tick(site) % 3 == 0)) {
        hex_set(site, HEX_HERE, hex_get(site, hex_toward(direction)));
        hex_set(site, hex_toward(direction), here);
    }
    if (mood == 3) hex_become(site, HEX_HERE, hex_param(site, CHAOS_BLOCK + 1));
    if (mood == 4) {
        here.state = (uint8_t)hex_random(site, far.state);
        here.heat += 9;
        hex_set(site, HEX_HERE, here);
    }
}

/* Goes by what blocks are like, moves with changed fields, and makes a number of draws that differs from cell to cell.
 */
static void wander(hex_site *site) {
    hex_cell here = hex_get(site, HEX_HERE);
    const hex_offset far = probe(site);
    const hex_properties *seen = hex_properties_at(site, far);
    if (hex_tag_of(site, hex_get(site, far).block, 0) < 0) return;
    if ((here.state & 7) == 7) {
        scatter(site);
    } else if (seen->density > hex_properties_at(site, HEX_HERE)->density) {
        hex_ooze(site, hex_param(site, CHAOS_REACH));
    } else if (seen->phase != HEX_GAS || hex_chance(site, 0.5)) {
        if (here.state & 1) here.state = (uint8_t)(hex_random(site, 5) + hex_stress(site, far));
        if (here.heat & 1) here.heat += 40;
        const hex_offset to = hex_pick_way(site, ~hex_ways_to_block(site, HEX_HERE, here.block) & HEX_ANY_WAY);
        if (to != HEX_HERE) hex_move(site, to, here);
    }
}

static const hex_parameter params[] = {
    [CHAOS_SEED] = {.name = "seed"},
    [CHAOS_REACH] = {.name = "reach", .value = 1, .min = 1, .max = HEX_MAX_REACH},
    [CHAOS_PERCENT] = {.name = "percent", .max = 100},
    [CHAOS_BLOCK] = {.name = "block", .type = HEX_BLOCK},
    [CHAOS_OTHER_BLOCK] = {.name = "other_block", .type = HEX_BLOCK},
};

/* A kernel is made for one reach. */
static const hex_rule rules[CHAOS_RULES] = {
    {.name = "scatter_1", .block = "air", .execute = scatter, .reach = 1},
    {.name = "scatter_4", .block = "air", .execute = scatter, .reach = 4},
    {.name = "shuffle_1", .block = "air", .execute = shuffle, .reach = 1},
    {.name = "shuffle_3", .block = "air", .execute = shuffle, .reach = 3},
    {.name = "wander_2", .block = "air", .execute = wander, .reach = 2},
    {.name = "wander_4", .block = "air", .execute = wander, .reach = 4},
};

HEX_PLUGIN(.params = HEX_LIST(params), .rules = HEX_LIST(rules));
