/* Step 4 for heat and impurities, a cell at a time. It shares only the draws with the fast one. */
#include "fields/convection/buoyancy.h"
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

static plain_envelope *envelope_at(const plain_world *plain, hex_point at) {
    return &plain->envelopes[plain_cell(plain, at) - plain->cells];
}

static hex_point beside(hex_point at, int direction) { return hex_point_plus(at, hex_toward(direction)); }

/* What a neighbour's envelope is worth here, where the level is `rise` lower. */
static int passed_on(int envelope, int rise) { return HEX_CLAMP(envelope + rise * ENVELOPE_UNIT - 1, 0, UINT8_MAX); }

static int inflow(const spreading *step, hex_point at, int direction, int gap) {
    if (!hex_focus_is_due(step->plain->focus, beside(at, direction), step->plain->tick)) return 0;
    const int half = abs(gap) == 1 ? (int)(hex_hop_coins(&step->draws, at, direction) & 1) : step->draws.half;
    const int amount = (abs(gap) + 2 * dither_of(step, at, direction) + half) / (2 * EDGE_COLOURS);
    return gap < 0 ? -amount : amount;
}

static int level_of(int heat) { return abs(heat - HEX_AMBIENT_HEAT); }

static int conduct(spreading *step, hex_point at) {
    const hex_cell own = plain_get(step->plain, at, HEX_HERE);
    int heat = (uint8_t)own.heat;
    for (int direction = HEX_TO_SIDE; direction <= HEX_TO_DOWN; direction++) {
        const hex_cell other = plain_get(step->plain, at, hex_toward(direction));
        const int32_t rate = HEX_MIN(block_of(step, own)->conductivity, block_of(step, other)->conductivity);
        const hex_point higher = level_of(other.heat) > level_of(own.heat) ? beside(at, direction) : at;
        const int gap = other.heat - own.heat;
        if (!rate || abs(gap) < (envelope_at(step->plain, higher)->heat ? 1 : 2)) continue;
        step->unsettled = true;
        if (is_open(step, at, direction, rate)) heat += inflow(step, at, direction, gap);
    }
    return heat;
}

static int32_t cooling_at(const spreading *step, hex_point at) {
    const hex_properties *block = block_of(step, plain_get(step->plain, at, HEX_HERE));
    const bool needs_sky = step->plain->registry->blocks[plain_get(step->plain, at, HEX_HERE).block].needs_sky;
    for (hex_point over = beside(at, HEX_TO_UP); block->cooling && needs_sky && over.y < step->plain->grid.size.y;
         over.y++)
        if (block_of(step, plain_get(step->plain, over, HEX_HERE))->phase != HEX_GAS) return 0;
    return block->cooling;
}

static hex_cell exchange_latent_heat(spreading *step, hex_cell cell) {
    if (!cell.spare && cell.heat == HEX_AMBIENT_HEAT) return cell;
    const hex_properties *block = block_of(step, cell);
    const int sum = cell.heat + HEX_CLAMP(cell.spare, -HEX_MAX_HEAT, HEX_MAX_HEAT);
    const int taken = HEX_CLAMP(sum - (block->hot_at - 1), 0, block->hot_latent),
              given = HEX_CLAMP(block->cold_at + 1 - sum, 0, block->cold_latent);
    const int heat = HEX_CLAMP(sum - taken + given, 0, HEX_MAX_HEAT);
    step->unsettled |= heat != cell.heat || sum - heat != cell.spare;
    cell.heat = (int8_t)heat;
    cell.spare = (int8_t)(sum - heat);
    return cell;
}

/* Sets the heat and the latent heat of `cell`. */
static hex_cell next_heat(spreading *step, hex_point at, hex_cell cell) {
    const hex_properties *block = block_of(step, cell);
    if (block->holds_heat) {
        step->unsettled |= cell.heat != hex_cell_from_bits(block->fresh_).heat || cell.spare;
        cell.heat = hex_cell_from_bits(block->fresh_).heat;
        cell.spare = 0;
        return cell;
    }
    const int heat = conduct(step, at);
    const int32_t cooling = heat != HEX_AMBIENT_HEAT || cell.heat != HEX_AMBIENT_HEAT ? cooling_at(step, at) : 0;
    step->unsettled |= cooling && cell.heat != HEX_AMBIENT_HEAT;
    hex_site site = site_for(step, at, COOLING_DRAW);
    bool cools = hex_random(&site, FULL_RATE) < hex_rate_of(cooling);
    int excess = heat - HEX_AMBIENT_HEAT, loss = excess && cools ? abs(excess) / 16 + 1 : 0;
    cell.heat = (int8_t)(heat + (excess < 0 ? loss : -loss));
    return exchange_latent_heat(step, cell);
}

static bool soaks(const spreading *step, hex_cell giver, hex_cell taker) {
    const int from = block_of(step, giver)->phase;
    return block_of(step, taker)->phase == (from == HEX_SOLID ? HEX_LIQUID : from);
}

static bool lasts(const spreading *step, int impurity) {
    const hex_impurity_record *own = &step->plain->registry->impurities[impurity];
    return impurity && own->spread && !own->fade;
}

static plain_envelope next_envelope(const spreading *step, hex_point at, hex_cell next) {
    const bool has_heat = level_of(next.heat) && !cooling_at(step, at);
    int heat = 0, ratio = 0;
    for (int direction = HEX_TO_SIDE; (has_heat || next.impurity) && direction <= HEX_TO_DOWN; direction++) {
        const hex_cell other = plain_get(step->plain, at, hex_toward(direction));
        const plain_envelope *its = envelope_at(step->plain, beside(at, direction));
        if (has_heat && block_of(step, next)->conductivity && block_of(step, other)->conductivity)
            heat = HEX_MAX(heat, passed_on(its->heat, level_of(other.heat) - level_of(next.heat)));
        if (lasts(step, next.impurity) && other.impurity == next.impurity && soaks(step, other, next))
            ratio = HEX_MAX(ratio, passed_on(its->ratio, other.ratio - next.ratio));
    }
    return (plain_envelope){(uint8_t)heat, (uint8_t)ratio};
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
        const bool hops = lasts(step, giver.impurity) &&
                          envelope_at(step->plain, other.ratio > own.ratio ? beside(at, direction) : at)->ratio;
        if (giver.ratio - taker.ratio < (hops ? 1 : 2) || (taker.impurity && taker.impurity != giver.impurity) ||
            !soaks(step, giver, taker) || !impurities[giver.impurity].spread)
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
    plain_envelope *envelopes = hex_copy(plain->envelopes, plain->count * sizeof *envelopes);
    FOR_CELLS (at, plain->grid.size) {
        const hex_cell cell = next_heat(&step, at, next_impurity(&step, at));
        const plain_envelope envelope = next_envelope(&step, at, cell);
        step.unsettled |= memcmp(&envelope, envelope_at(plain, at), sizeof envelope) != 0;
        if (!hex_focus_is_due(plain->focus, at, plain->tick)) continue;
        next[plain_cell(plain, at) - plain->cells] = hex_cell_bits(cell);
        envelopes[plain_cell(plain, at) - plain->cells] = envelope;
    }
    free(plain->cells);
    free(plain->envelopes);
    plain->cells = next;
    plain->envelopes = envelopes;
    return !step.unsettled;
}

static hex_cell carrying(hex_cell cell, hex_cell from) {
    cell.heat = from.heat;
    cell.spare = from.spare;
    cell.impurity = from.impurity;
    cell.ratio = from.ratio;
    return cell;
}

bool plain_convect(plain_world *plain) {
    const hex_stream stream = hex_stream_of(plain->seed, plain->tick, HEX_CONVECTION_SALT);
    bool stable = true;
    FOR_CELLS (at, plain->grid.size) {
        const hex_point up = beside(at, HEX_TO_UP);
        const hex_cell lower = plain_get(plain, at, HEX_HERE), upper = plain_get(plain, at, HEX_UP);
        const hex_properties *block = &plain->registry->blocks[lower.block].properties;
        if (upper.block != lower.block || block->phase != HEX_LIQUID || block->holds_heat || !block->fluidity ||
            lower.heat <= upper.heat ||
            (at.y > 0 && hex_is_nucleating(plain->registry, lower, plain_get(plain, at, HEX_DOWN))))
            continue;
        stable = false;
        if (hex_convecting_layers(plain->seed, plain->tick) >> at.y % 2 & 1 &&
            hex_is_buoyed(stream, at, block->fluidity, lower.heat - upper.heat) &&
            hex_focus_is_due(plain->focus, at, plain->tick) && hex_focus_is_due(plain->focus, up, plain->tick)) {
            *plain_cell(plain, at) = hex_cell_bits(carrying(lower, upper));
            *plain_cell(plain, up) = hex_cell_bits(carrying(upper, lower));
        }
    }
    return stable;
}
