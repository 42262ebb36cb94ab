/* Calls a rule's `execute`, and turns the commonest requests, exchanges with a neighbour, into intents. */
#include "tick/dispatch.h"

static void init_site(hex_dispatch *dispatch) {
    const hex_visit *visit = dispatch->visit;
    const hex_bound_rule *rule = dispatch->rule;
    const hex_world *world = visit->sim->world;
    const hex_registry *registry = world->registry;
    dispatch->site = (hex_site){.stride_q_ = 1,
                                .stride_r_ = PADDED_ROW,
                                .stride_up_ = PADDED_LAYER,
                                .reach_ = rule->reach,
                                .draw_key_ = dispatch->stream.key,
                                .request_capacity_ = HEX_MAX_REQUESTS,
                                .param_count_ = rule->param_count,
                                .requests_ = visit->scratch->requests,
                                .params_ = rule->params,
                                .properties_ = (const char *)&registry->blocks[0].properties,
                                .tags_ = (const char *)registry->blocks[0].tags,
                                .block_count_ = (uint32_t)registry->block_count,
                                .block_stride_ = sizeof(hex_block_record),
                                .tag_count_ = HEX_MAX_TAGS,
                                .size_ = world->grid.size,
                                .tick_ = world->tick,
                                .gravity_ = registry->physics.gravity,
                                .stress_ = hex_read_stress,
                                .log_ = hex_keep_line,
                                .current_ = hex_read_current,
                                .pressure_ = hex_read_pressure,
                                .wind_ = hex_read_wind,
                                .light_ = hex_read_light,
                                .push_ = hex_take_push};
}

/* A perfect hash of the eight steps, since a branch on a random direction is mispredicted most of the time. */
#define STEP_SLOT(at) ((uint32_t)(at)*0x2265b1f5U >> 28)
#define STEP(direction, q, r, up) \
    [STEP_SLOT(HEX_OFFSET(q, r, up))] = {HEX_OFFSET(q, r, up), (q) + (r)*PADDED_ROW + (up)*PADDED_LAYER, direction}

static const struct step {
    hex_offset offset;
    int16_t distance; /* in a padded plane */
    uint8_t direction;
} steps[16] = {STEP(1, 1, 0, 0),  STEP(2, 0, 1, 0),  STEP(3, -1, 1, 0),        STEP(4, -1, 0, 0),
               STEP(5, 0, -1, 0), STEP(6, 1, -1, 0), STEP(HEX_TO_UP, 0, 0, 1), STEP(HEX_TO_DOWN, 0, 0, -1)};

/* The direction of a neighbour that is in the world, or 0. */
static inline uint8_t open_direction(const uint64_t *here, hex_offset to) {
    const struct step *step = &steps[STEP_SLOT(to)];
    return step->offset == to && (uint16_t)here[step->distance] != HEX_OUTSIDE ? step->direction : 0;
}

/* The direction in which two sets exchange the cell with a neighbour in the world, or 0. */
static uint8_t direction_of_sets(const uint64_t *here, const hex_request_ asked[2]) {
    const hex_request_ *far = &asked[asked[0].target == HEX_HERE], *own = &asked[far == asked];
    const bool mirrored = far->kind == HEX_ASK_SET_ && own->kind == HEX_ASK_SET_ && own->target == HEX_HERE &&
                          far->value == here[0] && own->value == here[steps[STEP_SLOT(far->target)].distance];
    return mirrored ? open_direction(here, far->target) : 0;
}

/* The intent of a call that does no more than exchange its cell with a neighbour in the world, or 0. */
static inline uint8_t exchange_intent(const uint64_t *here, const hex_request_ *asked, uint32_t count) {
    uint8_t kind = INTENT_TRADE, direction = 0;
    if (count == 1 && (asked->kind == HEX_ASK_TRADE_ || asked->kind == HEX_ASK_SWAP_)) {
        kind = asked->kind == HEX_ASK_SWAP_ ? INTENT_SWAP : INTENT_TRADE;
        direction = open_direction(here, asked->target);
    } else if (count == 2) {
        direction = direction_of_sets(here, asked);
    }
    return direction ? kind | direction : 0;
}

/* False after a fault. */
static bool execute_row(hex_dispatch *dispatch, const hex_visit *visit, uint32_t row) {
    hex_activity *self = visit->self;
    hex_site *site = &dispatch->site;
    const hex_bound_rule *rule = dispatch->rule;
    const uint64_t *cells = visit->scratch->cells + hex_padded_row(row);
    const hex_point first = site->position_ = hex_visit_point(visit, hex_cell_place((int)row * CHUNK_X));
    const uint32_t allowed = dispatch->allowed->rows[row], first_counter = hex_draw_counter(dispatch->stream, first);
    uint32_t restless = 0, exchanging = 0, asking = 0;
    uint8_t intents[CHUNK_X];
    volatile sig_atomic_t *place = &dispatch->guard->place;
    const int in_rule = rule->is_hosts ? HEX_IN_HOST : HEX_IN_RULE;

    FOR_BITS (x, dispatch->cells->rows[row]) {
        site->here_ = cells + x;
        site->position_.x = first.x + (int32_t)x;
        site->flags_ = site->request_count_ = 0;
        site->draw_counter_ = first_counter + hex_draw_counter((hex_stream){0}, (hex_point){.x = (int32_t)x});
        site->draw_shift_ = hex_draw_shift(site->position_);
        *place = in_rule;
        rule->execute(site);
        *place = HEX_IN_HOST;

        if (site->flags_ > HEX_RESTLESS_) {
            hex_dispatch_refuse(dispatch);
            return false;
        }
        restless |= site->flags_ << x;
        if (site->request_count_ == 0) continue;
        intents[x] = exchange_intent(cells + x, site->requests_, site->request_count_);
        if (intents[x])
            exchanging |= 1U << x;
        else if (hex_add_general_call(visit, (int)(row * CHUNK_X + x), rule->priority, site->requests_,
                                      site->request_count_, allowed >> x & 1))
            asking |= 1U << x;
    }

    dispatch->restless->rows[row] |= restless;
    exchanging &= hex_dispatch_note_writes(dispatch, row, asking | exchanging);
    if (!exchanging) return true;
    hex_begin_intents(self, rule->priority);
    self->claims.rows[row] |= exchanging;
    uint8_t *stored = self->intents + (size_t)row * CHUNK_X;
    FOR_BITS (x, exchanging) stored[x] = intents[x];
    if (self->has_priorities)
        FOR_BITS (x, exchanging) self->priorities[row * CHUNK_X + x] = (uint8_t)rule->priority;
    return true;
}

static void execute_rows(void *context) {
    hex_dispatch *dispatch = context;
    for (uint32_t y = 0; y < CHUNK_Y; y++)
        FOR_BITS (z, dispatch->rows[y])
            if (!execute_row(dispatch, dispatch->visit, y * CHUNK_Z + z)) return;
}

void hex_dispatch_execute(hex_dispatch *dispatch) {
    init_site(dispatch);
    dispatch->guard = hex_guard_of_thread();
    hex_dispatch_guard(dispatch, execute_rows, dispatch);
}
