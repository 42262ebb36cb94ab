/* The reference that the fast tick is tested against. It shares only the plugin header and the draws with it. */
#include "plain_stepper.h"

#include "grid/draws.h"

typedef struct change {
    uint64_t rank;  /* names the call too */
    uint64_t *cell; /* or null, for a count */
    uint64_t value;
    int32_t counter;
} change;
typedef HEX_ARRAY(change) changes;

uint64_t *plain_cell(const plain_world *plain, hex_point at) {
    const int rim = HEX_MAX_REACH, q = at.x - (at.z >> 1) + plain->grid.size.z / 2 + 2 * rim;
    return &plain->cells[(at.y + rim) * plain->layer + (at.z + rim) * plain->row + q];
}

void plain_world_init(plain_world *plain, const hex_world *world) {
    hex_point size = world->grid.size;
    *plain = (plain_world){.registry = world->registry, .grid = world->grid, .seed = world->seed, .tick = world->tick};
    plain->row = size.x + size.z / 2 + 4 * HEX_MAX_REACH + 1;
    plain->layer = plain->row * (size.z + 2 * HEX_MAX_REACH);
    plain->count = (size_t)plain->layer * (size.y + 2 * HEX_MAX_REACH);
    plain->focus = &world->focus;
    plain->cells = hex_new(plain->count, sizeof *plain->cells);
    for (size_t i = 0; i < plain->count; i++) plain->cells[i] = world->registry->blocks[HEX_OUTSIDE].properties.fresh_;
    plain->envelopes = hex_new(plain->count, sizeof *plain->envelopes);
    FOR_CELLS (at, size) *plain_cell(plain, at) = hex_cell_bits(hex_world_get(world, at));
}

void plain_world_finish(plain_world *plain) {
    free(plain->cells);
    free(plain->envelopes);
    free(plain->lights);
}

hex_cell plain_get(const plain_world *plain, hex_point from, hex_offset by) {
    return hex_cell_from_bits(*plain_cell(plain, hex_point_plus(from, by)));
}

/* False if the write cancels its call. */
static bool ask(const plain_world *plain, changes *all, uint64_t rank, hex_point at, hex_cell cell) {
    cell.heat = (int8_t)HEX_CLAMP(cell.heat, 0, HEX_MAX_HEAT);
    cell.stress = (int8_t)HEX_CLAMP(cell.stress, 0, HEX_MAX_STRESS);
    if (cell.direction > HEX_TO_DOWN) cell.direction = HEX_STILL;
    bool known = !cell.impurity || plain->registry->impurities[cell.impurity].name.text[0];
    if (!cell.impurity || !cell.ratio) cell.impurity = cell.ratio = 0;
    *HEX_PUSH(*all) = (change){rank, plain_cell(plain, at), hex_cell_bits(cell), 0};
    return hex_grid_holds(&plain->grid, at) && cell.block != HEX_OUTSIDE &&
           hex_registry_has_block(plain->registry, cell.block) && known;
}

static uint8_t heading(hex_offset by) {
    hex_offset level = by - hex_offset_up(by) * HEX_UP;
    if (level == HEX_HERE) return by == HEX_HERE ? HEX_STILL : hex_offset_up(by) > 0 ? HEX_TO_UP : HEX_TO_DOWN;
    for (int side = 0; side < HEX_SIDES; side++)
        if (level == hex_distance(level) * hex_side(side)) return (uint8_t)(HEX_TO_SIDE + side);
    return HEX_STILL;
}

/* Adds the call's changes, and returns whether it writes. */
static bool expand(const plain_world *plain, const hex_site *site, uint64_t rank, changes *all) {
    hex_point at = site->position_;
    bool writes = false, sound = true;
    for (const hex_request_ *request = site->requests_; request < site->requests_ + site->request_count_; request++) {
        if (request->kind == HEX_ASK_COUNT_) {
            *HEX_PUSH(*all) = (change){rank, NULL, request->value, request->target};
            continue;
        }
        hex_cell cell = hex_cell_from_bits(request->value);
        if (request->kind != HEX_ASK_SET_) {
            hex_cell displaced = plain_get(plain, at, request->target);
            if (request->kind != HEX_ASK_TRADE_) displaced.direction = HEX_STILL;
            sound &= ask(plain, all, rank, at, displaced);
            if (request->kind != HEX_ASK_MOVE_) cell = plain_get(plain, at, HEX_HERE);
            if (request->kind != HEX_ASK_TRADE_) cell.direction = heading(request->target);
        }
        sound &= ask(plain, all, rank, hex_point_plus(at, request->target), cell);
        writes = true;
    }
    return writes && sound;
}

static bool applies(const plain_world *plain, const hex_bound_rule *rule, hex_point at) {
    bool governs = false, near = rule->near < 0;
    for (uint32_t i = 0; i < rule->block_count; i++) governs |= rule->blocks[i] == plain_get(plain, at, HEX_HERE).block;
    for (int direction = HEX_TO_SIDE; governs && !near && direction <= HEX_TO_DOWN; direction++)
        near = plain_get(plain, at, hex_toward(direction)).block == rule->near;
    return governs && near;
}

/* No liquid is levelled here. */
static int no_current(hex_site *site, hex_offset at) { return (void)site, (void)at, 0; }
static int stored_stress(hex_site *site, hex_offset at) { return hex_get(site, at).stress; }

static const plain_world *stepping;
static int light(hex_site *site, hex_offset at) { return plain_light(stepping, hex_point_plus(site->position_, at)); }

/* Step 2 for one cell. Returns whether it could sleep. */
static bool run_rules(const plain_world *plain, const hex_rules *rules, const hex_ranks *ranks, hex_point at,
                      changes *all) {
    hex_request_ asked[3];
    hex_site reacting = {.position_ = at, .requests_ = asked};
    int32_t priority = 0;
    bool could_sleep = !plain_react(plain, rules, &reacting, &priority);
    if (expand(plain, &reacting, hex_rank(ranks, priority, at), all)) return false;
    for (const hex_bound_rule *rule = rules->items; rule < rules->items + rules->count; rule++) {
        if (!applies(plain, rule, at)) continue;
        hex_request_ requests[64];
        hex_stream stream = hex_stream_of(plain->seed, plain->tick, rule->salt);
        hex_site site = {.here_ = plain_cell(plain, at),
                         .stride_q_ = 1,
                         .stride_r_ = plain->row,
                         .stride_up_ = plain->layer,
                         .reach_ = rule->reach,
                         .position_ = at,
                         .draw_key_ = stream.key,
                         .draw_shift_ = hex_draw_shift(at),
                         .draw_counter_ = hex_draw_counter(stream, at) - HEX_NEXT_DRAW_,
                         .request_capacity_ = HEX_COUNT(requests),
                         .requests_ = requests,
                         .params_ = rule->params,
                         .param_count_ = rule->param_count,
                         .properties_ = (const char *)&plain->registry->blocks[0].properties,
                         .tags_ = (const char *)plain->registry->blocks[0].tags,
                         .tag_count_ = HEX_MAX_TAGS,
                         .stress_ = stored_stress,
                         .current_ = no_current,
                         .pressure_ = no_current,
                         .wind_ = no_current,
                         .light_ = light,
                         .block_count_ = (uint32_t)plain->registry->block_count,
                         .block_stride_ = sizeof(hex_block_record),
                         .size_ = plain->grid.size,
                         .tick_ = plain->tick,
                         .gravity_ = plain->registry->physics.gravity};
        bool allowed = hex_draw(&site) < (uint32_t)rule->chance &&
                       plain->tick % (hex_focus_period(plain->focus, at) * (uint64_t)rule->every) == 0;
        site.flags_ = 0;
        rule->execute(&site);
        size_t before = all->count;
        bool writes = expand(plain, &site, hex_rank(ranks, rule->priority, at), all);
        could_sleep &= !writes && !site.flags_;
        if (writes && allowed) break;
        all->count = before;
    }
    return could_sleep;
}

bool plain_step(plain_world *plain, const hex_rules *rules) {
    const hex_ranks ranks = hex_ranks_of(plain->seed, plain->tick);
    changes all = {0};
    bool at_rest = !plain->registry->physics.day.ticks;
    stepping = plain;
    FOR_CELLS (at, plain->grid.size) at_rest &= run_rules(plain, rules, &ranks, at, &all);

    /* Step 3: a call commits only if it outranks every other on every cell that it writes. */
    uint64_t *best = hex_new(plain->count, sizeof *best);
    for (size_t i = 0; i < all.count; i++)
        if (all.items[i].cell)
            best[all.items[i].cell - plain->cells] = HEX_MAX(best[all.items[i].cell - plain->cells], all.items[i].rank);
    for (size_t first = 0, end = 0; first < all.count; first = end) {
        bool wins = true;
        for (end = first; end < all.count && all.items[end].rank == all.items[first].rank; end++)
            wins &= !all.items[end].cell || best[all.items[end].cell - plain->cells] == all.items[end].rank;
        plain->commits += wins;
        for (const change *each = all.items + first; wins && each < all.items + end; each++) {
            if (each->cell) *each->cell = each->value;
            if (!each->cell) plain->counters[each->counter] += (int64_t)each->value;
        }
    }
    free(best);
    free(all.items);
    at_rest &= plain_convect(plain);
    at_rest &= plain_spread(plain);
    plain->tick++;
    return at_rest;
}
