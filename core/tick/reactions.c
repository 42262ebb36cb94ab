/* Indexes the reactions by block, and does what is left for single cells once vector/react.c has found them. */
#include "tick/reactions.h"

#include <xxhash.h>

const hex_reactant hex_plain_reactant = {.impurity = HEX_ANY_IMPURITY,
                                         .heat = {0, HEX_MAX_HEAT},
                                         .state = {0, UINT8_MAX},
                                         .ratio = {0, HEX_MAX_RATIO},
                                         .light = {0, HEX_MAX_LIGHT},
                                         .pressure = {INT16_MIN, INT16_MAX},
                                         .into = HEX_SAME_BLOCK};

static bool selects(hex_selector selector, const hex_registry *registry, int32_t block) {
    if (selector.kind == HEX_BY_BLOCK) return block == selector.id;
    if (block == HEX_OUTSIDE || !hex_registry_has_block(registry, (uint32_t)block)) return false;
    const hex_block_record *record = &registry->blocks[block];
    if (record->missing) return false;
    if (selector.kind == HEX_BY_TAG) return record->tags[selector.id] != 0;
    return selector.kind == HEX_BY_ANY || record->properties.phase == selector.id;
}

bool hex_reactant_picks(const hex_reactant *reactant, const hex_registry *registry, int32_t block) {
    for (int32_t i = 0; i < reactant->exception_count; i++)
        if (selects(reactant->exceptions[i], registry, block)) return false;
    return selects(reactant->blocks, registry, block);
}

static bool has_effect(hex_effect effect) { return effect.kind != HEX_ADD_AMOUNT || effect.amount; }

bool hex_is_catalyst(const hex_reactant *reactant) {
    return reactant->into == HEX_SAME_BLOCK && !has_effect(reactant->new_heat) && !has_effect(reactant->new_state) &&
           !has_effect(reactant->new_ratio);
}

/* An impurity that is added has room, by the conditions. */
static bool always_changes(const hex_reactant *reactant, const hex_registry *registry) {
    return (reactant->into != HEX_SAME_BLOCK && !hex_reactant_picks(reactant, registry, reactant->into)) ||
           (reactant->new_ratio.kind == HEX_ADD_AMOUNT && reactant->new_ratio.amount);
}

static void add_to_set(uint64_t *set, size_t reaction) { set[reaction / 64] |= UINT64_C(1) << reaction % 64; }

static void index_reactant(hex_sim *sim, hex_reaction_index *index, size_t number, int which) {
    const hex_reaction *reaction = &sim->rules.reactions.items[number];
    const hex_reactant *reactant = &reaction->reactants[which];
    const uint64_t digest = XXH3_64bits(reaction, sizeof *reaction);
    const bool is_named = reactant->blocks.kind == HEX_BY_BLOCK;
    const int32_t end = is_named ? reactant->blocks.id + 1 : sim->chain_count;
    for (int32_t block = is_named ? reactant->blocks.id : 0; block < end; block++) {
        if (!hex_reactant_picks(reactant, sim->world->registry, block)) continue;
        add_to_set((uint64_t *)hex_reactions_picking(index, block, which), number);
        if (which) continue;
        sim->chains[block].reacts = true;
        sim->chains[block].digest = hex_mix(sim->chains[block].digest, digest);
    }
    if (always_changes(reactant, sim->world->registry)) add_to_set(index->certain, number);
}

hex_reaction_index *hex_index_reactions(hex_sim *sim) {
    const hex_reactions *reactions = &sim->rules.reactions;
    if (!reactions->count) return NULL;
    hex_reaction_index *index = hex_new(1, sizeof *index);
    index->words = (reactions->count + 63) / 64;
    index->sets = hex_new((size_t)sim->chain_count * 2 * index->words, sizeof *index->sets);
    index->lone = hex_new(index->words, sizeof *index->lone);
    index->certain = hex_new(index->words, sizeof *index->certain);
    for (size_t number = 0; number < reactions->count; number++) {
        if (reactions->items[number].reactant_count == 1) add_to_set(index->lone, number);
        for (int which = 0; which < reactions->items[number].reactant_count; which++)
            index_reactant(sim, index, number, which);
    }
    return index;
}

void hex_reaction_index_destroy(hex_reaction_index *index) {
    if (!index) return;
    free(index->sets);
    free(index->lone);
    free(index->certain);
    free(index);
}

static bool is_within(int32_t value, hex_int_range bounds) { return value >= bounds.min && value <= bounds.max; }

static bool is_narrower(hex_int_range bounds, hex_int_range whole) {
    return bounds.min > whole.min || bounds.max < whole.max;
}

static bool reads_pressure(const hex_reactant *reactant) {
    return is_narrower(reactant->pressure, hex_plain_reactant.pressure);
}

bool hex_reads_light(const hex_reactant *reactant) { return is_narrower(reactant->light, hex_plain_reactant.light); }

bool hex_needs_confirming(const hex_sim *sim, uint32_t number) {
    const hex_reaction *reaction = &sim->rules.reactions.items[number];
    bool needs = !hex_has_reaction(sim->reaction_index->certain, number);
    for (int which = 0; which < reaction->reactant_count; which++) needs |= reads_pressure(&reaction->reactants[which]);
    return needs;
}

static int32_t affected(int32_t value, hex_effect effect, int32_t fresh, int32_t most) {
    if (effect.kind == HEX_ADD_AMOUNT) return HEX_CLAMP(value + effect.amount, 0, most);
    return effect.kind == HEX_SET_FRESH ? fresh : effect.amount;
}

static hex_cell product_of(const hex_reactant *reactant, const hex_registry *registry, hex_cell cell) {
    const int32_t block = reactant->into == HEX_SAME_BLOCK ? cell.block : reactant->into;
    const hex_properties *properties = &registry->blocks[block].properties;
    const hex_cell fresh = hex_cell_from_bits(properties->fresh_);
    hex_cell product = block == cell.block ? cell : fresh;
    if (!properties->holds_heat) {
        product.heat = (int8_t)affected(cell.heat, reactant->new_heat, fresh.heat, HEX_MAX_HEAT);
        product.spare = (int8_t)(reactant->new_heat.kind == HEX_ADD_AMOUNT ? cell.spare : 0);
    }
    product.state = (uint8_t)affected(product.state, reactant->new_state, fresh.state, UINT8_MAX);
    const int32_t ratio = affected(cell.ratio, reactant->new_ratio, 0, HEX_MAX_RATIO);
    const int32_t impurity = has_effect(reactant->new_ratio) ? reactant->new_impurity : cell.impurity;
    product.ratio = ratio & HEX_MAX_RATIO;
    product.impurity = (ratio ? impurity : 0) & HEX_MAX_IMPURITIES;
    return product;
}

/* A cell in or next to the visit's chunk. */
typedef struct placed_cell {
    hex_cell cell;
    hex_point at;
} placed_cell;

static placed_cell cell_toward(const hex_visit *visit, int cell, int direction) {
    const hex_point local = hex_point_plus(hex_cell_place(cell), hex_toward(direction));
    const uint64_t bits = hex_chunk_get(visit->chunks[hex_around_of(local)], hex_wrapped_index(local));
    return (placed_cell){hex_cell_from_bits(bits), hex_visit_point(visit, local)};
}

static bool fits(const hex_reactant *reactant, const hex_registry *registry, hex_cell cell) {
    return hex_reactant_picks(reactant, registry, cell.block) && is_within(cell.heat, reactant->heat) &&
           is_within(cell.state, reactant->state) && is_within(cell.ratio, reactant->ratio) &&
           (reactant->impurity == HEX_ANY_IMPURITY || !cell.ratio || cell.impurity == reactant->impurity);
}

/* The fields are read last, so that only a cell which they hold back has to watch them. */
static bool can_react(const hex_visit *visit, int watcher, const hex_reaction *reaction, const placed_cell cells[2]) {
    const hex_registry *registry = visit->sim->world->registry;
    bool changes = false;
    for (int which = 0; which < reaction->reactant_count; which++) {
        const hex_cell cell = cells[which].cell;
        if (!fits(&reaction->reactants[which], registry, cell)) return false;
        changes |= hex_cell_bits(product_of(&reaction->reactants[which], registry, cell)) != hex_cell_bits(cell);
    }
    if (!changes) return false;
    for (int which = 0; which < reaction->reactant_count; which++) {
        const hex_reactant *reactant = &reaction->reactants[which];
        if (hex_reads_light(reactant) &&
            !is_within(hex_take_reading(visit, READING_LIGHT, watcher, cells[which].at), reactant->light))
            return false;
        if (reads_pressure(reactant) &&
            !is_within(hex_take_reading(visit, READING_PRESSURE, watcher, cells[which].at), reactant->pressure))
            return false;
    }
    return true;
}

bool hex_can_react(const hex_visit *visit, hex_encounter encounter) {
    const placed_cell cells[2] = {cell_toward(visit, encounter.cell, HEX_STILL),
                                  cell_toward(visit, encounter.cell, encounter.direction)};
    return can_react(visit, encounter.cell, &visit->sim->rules.reactions.items[encounter.reaction], cells);
}

/* A lot's low bits name its encounter. */
enum { DIRECTION_BITS = 4, ENCOUNTER_BITS = 16 };
_Static_assert(HEX_MAX_REACTIONS <= 1 << (ENCOUNTER_BITS - DIRECTION_BITS), "a lot must hold a reaction's number");

/* Each pair is to have the reaction's chance once, so a coin for the pair says which of its cells tries. */
static bool is_neighbours_turn(const hex_visit *visit, hex_stream stream, hex_encounter encounter) {
    const hex_reaction *reaction = &visit->sim->rules.reactions.items[encounter.reaction];
    if (!(hex_reversed_directions(reaction->directions) >> encounter.direction & 1)) return false;
    const int32_t own = hex_chunk_block(visit->chunks[AROUND_SELF], encounter.cell);
    if (!hex_has_reaction(hex_reactions_picking(visit->sim->reaction_index, own, 1), encounter.reaction)) return false;
    const placed_cell reversed[2] = {cell_toward(visit, encounter.cell, encounter.direction),
                                     cell_toward(visit, encounter.cell, HEX_STILL)};
    const uint64_t there = hex_place_number(reversed[0].at), here = hex_place_number(reversed[1].at);
    const bool coin = hex_mix(hex_mix(~hex_stream_bits(stream), HEX_MIN(here, there)), HEX_MAX(here, there)) & 1;
    return coin == (here < there) && can_react(visit, encounter.cell, reaction, reversed);
}

uint64_t hex_draw_lot(const hex_visit *visit, hex_stream stream, hex_encounter encounter) {
    if (is_neighbours_turn(visit, stream, encounter)) return 0;
    const uint64_t place = hex_place_number(hex_visit_point(visit, hex_cell_place(encounter.cell)));
    const uint64_t draw = hex_mix(hex_mix(hex_stream_bits(stream), place), (uint64_t)encounter.direction) | 1;
    return draw << ENCOUNTER_BITS | encounter.reaction << DIRECTION_BITS | (uint32_t)encounter.direction;
}

void hex_ask_to_react(const hex_visit *visit, int cell, uint64_t lot) {
    const hex_sim *sim = visit->sim;
    const hex_reaction *reaction = &sim->rules.reactions.items[(uint16_t)lot >> DIRECTION_BITS];
    hex_request_ requests[3];
    uint32_t count = 0;
    int32_t priority = HEX_REACTION_PRIORITY;
    for (int which = 0; which < reaction->reactant_count; which++) {
        const int direction = which ? (int)(lot % (1 << DIRECTION_BITS)) : HEX_STILL;
        const hex_cell before = cell_toward(visit, cell, direction).cell;
        const uint64_t after = hex_cell_bits(product_of(&reaction->reactants[which], sim->world->registry, before));
        priority = HEX_MAX(priority, sim->chains[before.block].priority + 1);
        if (!which || after != hex_cell_bits(before))
            requests[count++] = (hex_request_){after, hex_toward(direction), HEX_ASK_SET_};
    }
    if (reaction->counter >= 0) requests[count++] = (hex_request_){1, reaction->counter, HEX_ASK_COUNT_};
    hex_add_general_call(visit, cell, priority, requests, count, true);
}
