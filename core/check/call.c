/* Builds a rule's site, and works out the effect of its requests as the tick would. */
#include "check/call.h"

#include <stdarg.h>
#include <stdio.h>

enum { POISON_BYTES = 1536, CUBE_MIDDLE = HEX_CUBE / 2 };

static int cube_step(int q, int r, int up) { return q + (r + up * HEX_CUBE_SIDE) * HEX_CUBE_SIDE; }

static const hex_caller *caller_of(const hex_site *site) {
    return (const hex_caller *)(const void *)((const char *)site - offsetof(hex_caller, site));
}

/* Nothing levels in a test world, so a liquid's stress is stored, and as random as a solid's. */
static int stored_stress(hex_site *site, hex_offset at) {
    return hex_test_world_get(caller_of(site)->test_world, hex_point_plus(site->position_, at)).stress;
}

static int made_up_current(hex_site *site, hex_offset at) {
    const hex_caller *caller = caller_of(site);
    return hex_test_current(caller->subject,
                            hex_test_world_get(caller->test_world, hex_point_plus(site->position_, at)));
}

static int made_up_wind(hex_site *site, hex_offset at) {
    const int level = made_up_current(site, at);
    return level | (level & UINT8_MAX) << 16;
}

/* From a partial vacuum to more than a boiler holds. */
static int made_up_pressure(hex_site *site, hex_offset at) {
    return (uint16_t)((stored_stress(site, at) - 8) * 2 * HEX_PRESSURE_STEPS_);
}

static int made_up_light(hex_site *site, hex_offset at) { return stored_stress(site, at) % (HEX_MAX_LIGHT + 1); }

/* It stands as a count, so that two calls which push otherwise are seen to differ. */
static void keep_push(hex_site *site, hex_offset at, int direction, int32_t force, int32_t speed) {
    if ((unsigned)direction > HEX_TO_DOWN) site->flags_ |= HEX_NO_SUCH_DIRECTION;
    const uint64_t push = hex_mix(hex_mix((uint64_t)at, (uint64_t)direction), (uint64_t)force << 32 | (uint32_t)speed);
    hex_ask_(site, HEX_ASK_COUNT_, -1, push);
}

/* The line is made and dropped, since a bad format is a crash like any other. */
static void drop_line(hex_site *site, const char *format, ...) {
    (void)site;
    char line[8];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
}

hex_caller *hex_caller_create(const hex_subject *subject, const hex_test_world *test_world, uint32_t rule) {
    const hex_registry *registry = subject->registry;
    hex_caller *caller = hex_new(1, sizeof *caller);
    caller->subject = subject;
    caller->test_world = test_world;
    caller->rule = &subject->rules[rule];
    caller->execute = caller->rule->execute;
    caller->reach = caller->rule->reach;
    caller->stream = hex_stream_of(test_world->seed, test_world->tick, caller->rule->salt);
    hex_test_world_params(test_world, caller->rule, caller->params);
    for (int i = 0; i < HEX_CUBE; i++) caller->copy[i] = hex_fresh_bits(subject, HEX_OUTSIDE);
    hex_site *site = &caller->site;
    *site = (hex_site){
        .stride_q_ = 1, .size_ = test_world->size, .tick_ = test_world->tick, .draw_key_ = caller->stream.key};
    site->requests_ = caller->requests;
    site->request_capacity_ = HEX_MAX_REQUESTS;
    site->params_ = caller->params;
    site->param_count_ = caller->rule->param_count;
    site->properties_ = (const char *)&registry->blocks[0].properties;
    site->tags_ = (const char *)registry->blocks[0].tags;
    site->block_count_ = (uint32_t)registry->block_count;
    site->block_stride_ = sizeof(hex_block_record);
    site->tag_count_ = HEX_MAX_TAGS;
    site->stress_ = stored_stress;
    site->current_ = made_up_current;
    site->wind_ = made_up_wind;
    site->pressure_ = made_up_pressure;
    site->light_ = made_up_light;
    site->push_ = keep_push;
    site->gravity_ = registry->physics.gravity;
    site->log_ = drop_line;
    return caller;
}

bool hex_rule_governs(const hex_bound_rule *rule, const hex_test_world *test_world, hex_point at) {
    const uint16_t block = hex_test_world_get(test_world, at).block;
    for (uint32_t i = 0; i < rule->block_count; i++)
        if (rule->blocks[i] == block) return true;
    return false;
}

bool hex_rule_is_near(const hex_bound_rule *rule, const hex_test_world *test_world, hex_point at) {
    for (int way = HEX_TO_SIDE; rule->near >= 0 && way <= HEX_TO_DOWN; way++)
        if (hex_test_world_get(test_world, hex_point_plus(at, hex_toward(way))).block == rule->near) return true;
    return rule->near < 0;
}

static uint8_t heading_of(hex_offset by) {
    const hex_offset level = by - hex_offset_up(by) * HEX_UP;
    const hex_offset line = level == HEX_HERE ? by : level;
    for (int way = HEX_TO_SIDE; line != HEX_HERE && way <= HEX_TO_DOWN; way++)
        if (line == hex_distance(line) * hex_toward(way)) return (uint8_t)way;
    return HEX_STILL;
}

typedef struct evaluation {
    hex_caller *caller;
    const uint64_t *here;
    uint64_t taken[HEX_CUBE / 64 + 1];
    bool cancelled;
} evaluation;

/* Requests are visited in reverse, so the first write seen to a cell is the one that counts. */
static void add_write(evaluation *job, hex_offset at, hex_cell cell) {
    const hex_registry *registry = job->caller->subject->registry;
    hex_call_result *result = &job->caller->result;
    job->cancelled |= (uint16_t)job->here[hex_test_world_step(job->caller->test_world, at)] == HEX_OUTSIDE ||
                      cell.block == HEX_OUTSIDE || !hex_registry_has_block(registry, cell.block) ||
                      (cell.impurity && !registry->impurities[cell.impurity].name.text[0]);
    const int place = CUBE_MIDDLE + cube_step(hex_offset_q(at), hex_offset_r(at), hex_offset_up(at));
    if (job->taken[place / 64] >> place % 64 & 1) return;
    job->taken[place / 64] |= (uint64_t)1 << place % 64;
    cell.heat = (int8_t)HEX_CLAMP(cell.heat, 0, HEX_MAX_HEAT);
    cell.stress = (int8_t)HEX_CLAMP(cell.stress, 0, HEX_MAX_STRESS);
    cell.direction = cell.direction > HEX_TO_DOWN ? HEX_STILL : cell.direction;
    if (!cell.ratio || !cell.impurity) cell.ratio = cell.impurity = 0;
    result->writes[result->write_count++] = (hex_call_write){at, hex_cell_bits(cell)};
    result->digest += hex_mix(hex_cell_bits(cell), (uint64_t)place);
}

static void add_request(evaluation *job, const hex_request_ *request) {
    hex_call_result *result = &job->caller->result;
    if (request->kind == HEX_ASK_COUNT_) {
        if ((uint32_t)request->target >= (uint32_t)job->caller->subject->registry->counter_count) return;
        result->digest += hex_mix(UINT64_MAX, (uint64_t)request->target) * request->value;
        result->counts |= request->value != 0;
    } else if (hex_distance(request->target) > job->caller->reach) {
        result->faults |= HEX_PAST_REACH_;
    } else if (request->kind == HEX_ASK_THROW_) {
        result->digest += hex_mix(~request->value, (uint64_t)request->target);
    } else if (request->kind == HEX_ASK_SET_) {
        add_write(job, request->target, hex_cell_from_bits(request->value));
    } else {
        hex_cell mover = hex_cell_from_bits(request->kind == HEX_ASK_MOVE_ ? request->value : *job->here);
        hex_cell other = hex_cell_from_bits(job->here[hex_test_world_step(job->caller->test_world, request->target)]);
        if (request->kind != HEX_ASK_TRADE_) {
            mover.direction = heading_of(request->target);
            other.direction = HEX_STILL;
        }
        add_write(job, request->target, mover);
        add_write(job, HEX_HERE, other);
    }
}

/* A throw is a write too: of the cell as it is, unless the call gives it another value. */
static void claim_thrown(evaluation *job, const hex_request_ *request) {
    if (request->kind != HEX_ASK_THROW_ || hex_distance(request->target) > job->caller->reach) return;
    add_write(job, request->target,
              hex_cell_from_bits(job->here[hex_test_world_step(job->caller->test_world, request->target)]));
}

uint64_t hex_caller_evaluate(hex_caller *caller, hex_point at) {
    hex_call_result *result = &caller->result;
    const hex_site *site = &caller->site;
    result->digest = result->write_count = 0;
    result->counts = false;
    result->faults = site->flags_ & ~(uint32_t)HEX_RESTLESS_;
    uint64_t pushes = 0;
    for (uint32_t i = 0; i < site->request_count_; i++)
        if (caller->requests[i].kind == HEX_ASK_COUNT_ && caller->requests[i].target == -1)
            pushes += caller->requests[i].value;
    if (site->request_count_) {
        evaluation job = {.caller = caller,
                          .here = &caller->test_world->cells[hex_test_world_index(caller->test_world, at)]};
        for (uint32_t i = site->request_count_; i-- > 0;) add_request(&job, &caller->requests[i]);
        for (uint32_t i = 0; i < site->request_count_; i++) claim_thrown(&job, &caller->requests[i]);
        if (job.cancelled || !result->write_count) result->digest = result->write_count = 0;
    }
    result->pushes = pushes != 0;
    result->restless = result->write_count || site->flags_ & HEX_RESTLESS_;
    return result->digest += pushes + result->restless + 2 * result->faults;
}

static void copy_window(hex_caller *caller, const uint64_t *here) {
    const bool minimal = caller->window == HEX_IN_MINIMAL_COPY;
    const int reach = minimal ? caller->reach : HEX_MAX_REACH;
    for (int up = -reach; up <= reach; up++)
        for (int r = -reach; r <= reach; r++) {
            const uint64_t *from = here + r * caller->test_world->row + up * caller->test_world->layer;
            uint64_t *to = caller->copy + CUBE_MIDDLE + cube_step(0, r, up);
            for (int q = HEX_MAX(-reach, -reach - r); q <= HEX_MIN(reach, reach - r); q++) to[q] = from[q];
        }
}

/* Poisoning the stack exposes a rule's uninitialised variables. These two are called one after the other, and the
 * second's padding puts the rule's frame inside what the first filled. */
__attribute__((noinline, no_sanitize("address", "thread"))) static void poison_stack(uint8_t poison) {
    char frame[POISON_BYTES];
    memset(frame, poison, sizeof frame);
    __asm__ volatile("" : : "r"(frame) : "memory");
}

__attribute__((noinline, no_sanitize("address", "thread"))) static void enter_rule(hex_caller *caller) {
    char padding[96];
    caller->execute(&caller->site);
    __asm__ volatile("" : : "r"(padding) : "memory");
}

uint64_t hex_caller_call(hex_caller *caller, hex_point at) {
    hex_site *site = &caller->site;
    const uint64_t *here = &caller->test_world->cells[hex_test_world_index(caller->test_world, at)];
    const bool in_place = caller->window == HEX_IN_PLACE;
    if (!in_place) copy_window(caller, here);
    site->here_ = in_place ? here : caller->copy + CUBE_MIDDLE;
    site->stride_r_ = in_place ? caller->test_world->row : cube_step(0, 1, 0);
    site->stride_up_ = in_place ? caller->test_world->layer : cube_step(0, 0, 1);
    site->reach_ = caller->reach;
    site->position_ = at;
    site->flags_ = site->request_count_ = 0;
    site->draw_counter_ = hex_draw_counter(caller->stream, at);
    site->draw_shift_ = hex_draw_shift(at);
    poison_stack(caller->poison);
    enter_rule(caller);
    return hex_caller_evaluate(caller, at);
}
