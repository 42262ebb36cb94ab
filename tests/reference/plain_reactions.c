/* The meaning of reactions, said plainly: each cell tries every reaction with every neighbour. */
#include "grid/draws.h"
#include "plain_stepper.h"

static bool is_within(int value, hex_int_range bounds) { return bounds.min <= value && value <= bounds.max; }

static bool is_selected(const plain_world *plain, hex_selector selector, hex_cell cell) {
    const hex_block_record *block = &plain->registry->blocks[cell.block];
    switch (selector.kind) {
    case HEX_BY_BLOCK: return cell.block == selector.id;
    case HEX_BY_TAG: return block->tags[selector.id] != 0;
    case HEX_BY_PHASE: return block->properties.phase == selector.id;
    default: return true;
    }
}

static bool meets(const plain_world *plain, const hex_reactant *wanted, hex_cell cell) {
    bool is_picked = is_selected(plain, wanted->blocks, cell);
    for (int i = 0; i < wanted->exception_count; i++) is_picked &= !is_selected(plain, wanted->exceptions[i], cell);
    const bool has_other = wanted->impurity != HEX_ANY_IMPURITY && cell.impurity && cell.impurity != wanted->impurity;
    return is_picked && cell.block != HEX_OUTSIDE && !has_other && is_within(cell.heat, wanted->heat) &&
           is_within(cell.state, wanted->state) && is_within(cell.ratio, wanted->ratio);
}

static int changed(int value, hex_effect effect, int fresh, int most) {
    switch (effect.kind) {
    case HEX_ADD_AMOUNT: return HEX_CLAMP(value + effect.amount, 0, most);
    case HEX_SET_AMOUNT: return effect.amount;
    default: return fresh;
    }
}

static uint64_t product(const plain_world *plain, const hex_reactant *wanted, hex_cell old) {
    const int block = wanted->into == HEX_SAME_BLOCK ? old.block : wanted->into;
    const hex_properties *properties = &plain->registry->blocks[block].properties;
    const hex_cell fresh = hex_cell_from_bits(properties->fresh_);
    hex_cell cell = block == old.block ? old : fresh;
    if (!properties->holds_heat) cell.heat = (int8_t)changed(old.heat, wanted->new_heat, fresh.heat, HEX_MAX_HEAT);
    if (!properties->holds_heat) cell.spare = (int8_t)(wanted->new_heat.kind == HEX_ADD_AMOUNT ? old.spare : 0);
    cell.state = (uint8_t)changed(cell.state, wanted->new_state, fresh.state, UINT8_MAX);
    cell.ratio = changed(old.ratio, wanted->new_ratio, 0, HEX_MAX_RATIO) & 15;
    cell.impurity = old.impurity;
    if (wanted->new_ratio.kind != HEX_ADD_AMOUNT || wanted->new_ratio.amount) cell.impurity = wanted->new_impurity & 15;
    if (!cell.ratio) cell.impurity = 0;
    return hex_cell_bits(cell);
}

static bool can_react(const plain_world *plain, const hex_reaction *reaction, hex_point first, hex_point second) {
    const int direction = second.y > first.y ? HEX_TO_UP : second.y < first.y ? HEX_TO_DOWN : HEX_TO_SIDE;
    if (reaction->reactant_count == 2 && !(reaction->directions >> direction & 1)) return false;
    bool changes = false;
    for (int which = 0; which < reaction->reactant_count; which++) {
        const hex_cell cell = plain_get(plain, which ? second : first, HEX_HERE);
        if (!meets(plain, &reaction->reactants[which], cell)) return false;
        if (plain->lights && !is_within(plain_light(plain, which ? second : first), reaction->reactants[which].light))
            return false;
        changes |= product(plain, &reaction->reactants[which], cell) != hex_cell_bits(cell);
    }
    return changes;
}

/* 0 unless the reaction comes up for this cell and direction. */
static uint64_t draw_lot(const plain_world *plain, const hex_reaction *reaction, hex_point at, int direction) {
    const hex_stream stream = hex_stream_of(plain->seed, plain->tick, reaction->salt);
    hex_site site = {.draw_key_ = stream.key,
                     .draw_shift_ = hex_draw_shift(at),
                     .draw_counter_ = hex_draw_counter(stream, at) + (uint32_t)direction * HEX_NEXT_DRAW_};
    if (!hex_chance(&site, reaction->chance) || plain->tick % hex_focus_period(plain->focus, at)) return 0;
    const hex_point other = hex_point_plus(at, hex_toward(direction));
    const uint64_t here = hex_place_number(at), there = hex_place_number(other), bits = hex_stream_bits(stream);
    const bool coin = hex_mix(hex_mix(~bits, HEX_MIN(here, there)), HEX_MAX(here, there)) & 1;
    if (direction && can_react(plain, reaction, other, at) && coin == (here < there)) return 0;
    return (hex_mix(hex_mix(bits, here), (uint64_t)direction) | 1) << 16;
}

static int32_t priority_over(const hex_rules *rules, int block) {
    int32_t priority = HEX_REACTION_PRIORITY;
    for (size_t i = 0; i < rules->count; i++)
        for (uint32_t k = 0; k < rules->items[i].block_count; k++)
            if (rules->items[i].blocks[k] == block) priority = HEX_MAX(priority, rules->items[i].priority + 1);
    return priority;
}

bool plain_react(const plain_world *plain, const hex_rules *rules, hex_site *site, int32_t *priority) {
    const hex_point at = site->position_;
    const hex_reaction *winner = NULL;
    hex_offset way = HEX_HERE;
    uint64_t best = 0;
    bool can = false;
    for (size_t i = 0; i < rules->reactions.count; i++) {
        const hex_reaction *reaction = &rules->reactions.items[i];
        if (!meets(plain, &reaction->reactants[0], plain_get(plain, at, HEX_HERE))) continue;
        const bool is_lone = reaction->reactant_count == 1;
        for (int direction = !is_lone; direction <= (is_lone ? HEX_STILL : HEX_TO_DOWN); direction++) {
            if (!can_react(plain, reaction, at, hex_point_plus(at, hex_toward(direction)))) continue;
            can = true;
            const uint64_t lot = draw_lot(plain, reaction, at, direction);
            if (lot > best) best = lot, winner = reaction, way = hex_toward(direction);
        }
    }
    for (int which = 0; winner && which < winner->reactant_count; which++) {
        const hex_offset to = which ? way : HEX_HERE;
        const hex_cell old = plain_get(plain, at, to);
        const uint64_t made = product(plain, &winner->reactants[which], old);
        *priority = HEX_MAX(*priority, priority_over(rules, old.block));
        if (to == HEX_HERE || made != hex_cell_bits(old))
            site->requests_[site->request_count_++] = (hex_request_){made, to, HEX_ASK_SET_};
    }
    if (winner && winner->counter >= 0)
        site->requests_[site->request_count_++] = (hex_request_){1, winner->counter, HEX_ASK_COUNT_};
    return can;
}
