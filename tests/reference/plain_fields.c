/* Step 4 for heat and impurities, a cell at a time. It shares only the draws with the fast one. */
#include "fields/diffusion/draws.h"
#include "plain_stepper.h"

typedef struct spreading {
    const plain_world *plain;
    hex_diffusion_draws draws;
    bool unsettled;
} spreading;

static const hex_properties *block_of(const spreading *step, hex_cell cell) {
    return &step->plain->registry->blocks[cell.block].properties;
}

static bool is_open(const spreading *step, hex_point at, int direction, int32_t rate) {
    return hex_rate_of(rate) > step->draws.thresholds[hex_edge_colour(at, direction)];
}

static hex_site site_for(const spreading *step, hex_point at, uint32_t draw) {
    return (hex_site){.draw_counter_ = hex_draw_counter(step->draws.losses, at) + draw * HEX_NEXT_DRAW_,
                      .draw_key_ = step->draws.losses.key,
                      .draw_shift_ = hex_draw_shift(at)};
}

static int dither_of(const spreading *step, hex_point at, int direction) {
    return step->draws.dithers[hex_edge_colour(at, direction)];
}

static int inflow(const spreading *step, hex_point at, int direction, int gap) {
    if (!hex_focus_is_due(step->plain->focus, hex_point_plus(at, hex_toward(direction)), step->plain->tick)) return 0;
    int amount = (abs(gap) / 2 + dither_of(step, at, direction)) / EDGE_COLOURS;
    return gap < 0 ? -amount : amount;
}

static int next_heat(spreading *step, hex_point at) {
    const hex_cell own = plain_get(step->plain, at, HEX_HERE);
    const hex_properties *block = block_of(step, own);
    if (block->holds_heat) {
        step->unsettled |= own.heat != hex_cell_from_bits(block->fresh_).heat;
        return hex_cell_from_bits(block->fresh_).heat;
    }
    int heat = (uint8_t)own.heat;
    for (int direction = HEX_TO_SIDE; direction <= HEX_TO_DOWN; direction++) {
        hex_cell other = plain_get(step->plain, at, hex_toward(direction));
        int32_t rate = HEX_MIN(block->conductivity, block_of(step, other)->conductivity);
        step->unsettled |= rate && abs(other.heat - own.heat) > 1;
        if (is_open(step, at, direction, rate)) heat += inflow(step, at, direction, other.heat - own.heat);
    }
    step->unsettled |= block->cooling && own.heat != HEX_AMBIENT_HEAT;
    hex_site site = site_for(step, at, COOLING_DRAW);
    bool cools = hex_random(&site, FULL_RATE) < hex_rate_of(block->cooling);
    int excess = heat - HEX_AMBIENT_HEAT, loss = excess && cools ? abs(excess) / 16 + 1 : 0;
    return heat + (excess < 0 ? loss : -loss);
}

static bool fades(spreading *step, hex_point at, int32_t chance) {
    hex_site site = site_for(step, at, FADING_DRAW);
    step->unsettled |= chance > 0;
    return hex_chance(&site, chance);
}

static hex_cell next_impurity(spreading *step, hex_point at) {
    const hex_impurity_record *impurities = step->plain->registry->impurities;
    hex_cell own = plain_get(step->plain, at, HEX_HERE), next = own;
    int ratio = own.ratio - fades(step, at, impurities[own.impurity].fade);
    for (int direction = HEX_TO_SIDE; direction <= HEX_TO_DOWN; direction++) {
        hex_cell other = plain_get(step->plain, at, hex_toward(direction));
        hex_cell giver = other.ratio > own.ratio ? other : own, taker = other.ratio > own.ratio ? own : other;
        int from = block_of(step, giver)->phase, into = block_of(step, taker)->phase;
        if (giver.ratio - taker.ratio < 2 || (taker.impurity && taker.impurity != giver.impurity) ||
            into != (from == HEX_SOLID ? HEX_LIQUID : from) || !impurities[giver.impurity].spread)
            continue;
        step->unsettled = true;
        if (!is_open(step, at, direction, impurities[giver.impurity].spread) ||
            (!taker.impurity && dither_of(step, at, direction) != 7))
            continue;
        int amount = inflow(step, at, direction, other.ratio - own.ratio);
        ratio += amount;
        if (amount) next.impurity = giver.impurity;
    }
    next.ratio = ratio & 15;
    if (!ratio) next.impurity = 0;
    return next;
}

bool plain_spread(plain_world *plain) {
    spreading step = {plain, hex_diffusion_draws_of(plain->seed, plain->tick), false};
    uint64_t *next = hex_copy(plain->cells, plain->count * sizeof *next);
    FOR_CELLS (at, plain->grid.size) {
        hex_cell cell = next_impurity(&step, at);
        cell.heat = (int8_t)next_heat(&step, at);
        if (hex_focus_is_due(plain->focus, at, plain->tick))
            next[plain_cell(plain, at) - plain->cells] = hex_cell_bits(cell);
    }
    free(plain->cells);
    plain->cells = next;
    return !step.unsettled;
}
