/* Tells rules what the fields work out, remembers the cells that asked, and wakes them when the answer may have
 * changed. That can happen although no cell nearby changes. A cell that pushes is remembered too, and asked again in
 * each tick. */
#include "fields/components/stress.h"
#include "fields/light/reading.h"
#include "fields/pressure/reading.h"
#include "fields/wind/reading.h"
#include "tick/dispatch.h"

static void watch(const hex_visit *visit, hex_reading reading, int cell) {
    visit->worker->watched |= 1U << reading;
    visit->worker->watchers[reading].rows[cell / CHUNK_X] |= 1U << cell % CHUNK_X;
}

int hex_take_reading(const hex_visit *visit, hex_reading reading, int cell, hex_point at) {
    const hex_sim *sim = visit->sim;
    if (reading == READING_CURRENT && !sim->flowing) return 0;
    watch(visit, reading, cell);
    switch (reading) {
    case READING_STRESS: return hex_stress_at(sim->fields, at);
    case READING_PRESSURE: return hex_pressure_at(sim->fields, at);
    case READING_WIND: return hex_whole_wind_at(sim->fields, at);
    case READING_LIGHT: return hex_light_at(sim->fields, at);
    default: return hex_current_at(sim->flowing, sim->world, at);
    }
}

static int serve(hex_site *site, hex_reading reading, hex_offset at) {
    const hex_dispatch *dispatch = (const hex_dispatch *)site;
    dispatch->guard->place = HEX_IN_SERVICE;
    const int value = hex_take_reading(dispatch->visit, reading, hex_wrapped_index(site->position_),
                                       hex_point_plus(site->position_, at));
    dispatch->guard->place = HEX_IN_RULE;
    return value;
}

int hex_read_stress(hex_site *site, hex_offset at) { return serve(site, READING_STRESS, at); }
int hex_read_current(hex_site *site, hex_offset at) { return serve(site, READING_CURRENT, at); }
int hex_read_pressure(hex_site *site, hex_offset at) { return serve(site, READING_PRESSURE, at); }
int hex_read_wind(hex_site *site, hex_offset at) { return serve(site, READING_WIND, at); }
int hex_read_light(hex_site *site, hex_offset at) { return serve(site, READING_LIGHT, at); }

void hex_read_row_of_light(const hex_visit *visit, int row, uint32_t lanes, hex_point first, uint8_t *levels) {
    visit->worker->watched |= 1U << READING_LIGHT;
    visit->worker->watchers[READING_LIGHT].rows[row] |= lanes;
    hex_light_of_row(visit->sim->fields, first, lanes, levels);
}

void hex_take_push(hex_site *site, hex_offset at, int direction, int32_t force, int32_t speed) {
    const hex_dispatch *dispatch = (const hex_dispatch *)site;
    const int cell = hex_wrapped_index(site->position_);
    hex_pushes *pushes = &dispatch->visit->worker->pushes;
    if ((unsigned)direction > HEX_TO_DOWN) site->flags_ |= HEX_NO_SUCH_DIRECTION;
    if (direction < HEX_TO_SIDE || direction > HEX_TO_DOWN || force <= 0) return;
    /* A push counts as a request, so that a rule which loops cannot fill the memory. */
    hex_ask_(site, HEX_ASK_COUNT_, -1, 0);
    if (site->flags_ & HEX_TOO_MANY_) return;
    dispatch->guard->place = HEX_IN_SERVICE;
    watch(dispatch->visit, READING_PUSH, cell);
    if (dispatch->rule->chance < HEX_ONE || dispatch->rule->every > 1) site->flags_ |= HEX_RESTLESS_;
    if (hex_mask_has(dispatch->allowed, cell))
        *HEX_PUSH(*pushes) = (hex_piece_push){hex_point_plus(site->position_, at), direction, force, HEX_MAX(speed, 0)};
    dispatch->guard->place = HEX_IN_RULE;
}

void hex_keep_watchers(const hex_visit *visit) {
    hex_worker *worker = visit->worker;
    FOR_BITS (reading, worker->watched) {
        visit->self->watchers[reading] = hex_copy(&worker->watchers[reading], sizeof(hex_mask));
        worker->watchers[reading] = (hex_mask){0};
    }
    worker->watched = 0;
}

/* Adds one owned mask to another, which may be null, and gives up the first. */
static void hand_over(hex_mask **to, hex_mask *cells) {
    if (!*to) {
        *to = cells;
        return;
    }
    hex_mask_add(*to, cells);
    free(cells);
}

static uint64_t stamp_of(const hex_sim *sim, hex_reading reading, int32_t chunk) {
    switch (reading) {
    case READING_STRESS: return hex_stress_stamp(sim->fields, chunk);
    case READING_CURRENT: return hex_current_stamp(sim->world, chunk);
    case READING_PRESSURE: return hex_pressure_stamp(sim->fields);
    case READING_WIND: return hex_wind_stamp(sim->fields, chunk);
    case READING_LIGHT: return hex_light_stamp(sim->fields, chunk);
    default: return 0;
    }
}

static hex_watching_cells *watchers_of(hex_sim *sim, hex_reading reading, int32_t chunk) {
    hex_watch_list *list = &sim->watches[reading];
    if (!list->places) list->places = hex_new((size_t)sim->world->grid.count, sizeof *list->places);
    if (!list->places[chunk]) {
        *HEX_PUSH(list->all) = (hex_watching_cells){.chunk = chunk};
        list->places[chunk] = (uint32_t)list->all.count;
    }
    return &list->all.items[list->places[chunk] - 1];
}

static void collect(hex_sim *sim, hex_reading reading, hex_activity *activity) {
    hex_watching_cells *watchers = watchers_of(sim, reading, activity->index);
    uint32_t restless = 0;
    for (int row = 0; row < CHUNK_ROWS; row++)
        restless |= activity->watchers[reading]->rows[row] & activity->restless.rows[row];
    hand_over(&watchers->cells, activity->watchers[reading]);
    activity->watchers[reading] = NULL;
    watchers->restless |= restless != 0 || reading == READING_PUSH;
    if (!watchers->restless) watchers->stamp = stamp_of(sim, reading, activity->index);
    if (reading != READING_CURRENT) return;
    const int32_t chunks = sim->world->grid.count;
    if (!sim->world->watched.reasons) hex_dirty_init(&sim->world->watched, chunks);
    if (!sim->doubtful.reasons) hex_dirty_init(&sim->doubtful, chunks);
    if (restless) hex_dirty_mark(&sim->doubtful, activity->index, HEX_DIRTY_CELLS);
}

static void collect_pushes(hex_sim *sim) {
    hex_pushes *all = &sim->fields->pushes;
    all->count = 0;
    for (hex_worker *worker = sim->workers; worker < sim->workers + hex_pool_size(sim->pool); worker++)
        while (worker->pushes.count) *HEX_PUSH(*all) = worker->pushes.items[--worker->pushes.count];
}

void hex_collect_watchers(hex_sim *sim) {
    collect_pushes(sim);
    for (size_t i = 0; i < sim->active.count; i++) {
        hex_activity *activity = sim->activities[sim->active.items[i]];
        for (hex_reading reading = 0; reading < READINGS; reading++)
            if (activity->watchers[reading]) collect(sim, reading, activity);
    }
}

/* The last of the list then takes their place. */
static void wake_if_stale(hex_sim *sim, hex_reading reading, size_t place) {
    hex_watch_list *list = &sim->watches[reading];
    const hex_watching_cells watchers = list->all.items[place];
    if (!watchers.restless && watchers.stamp == stamp_of(sim, reading, watchers.chunk)) return;
    hand_over(&hex_activate(sim, watchers.chunk)->overdue, watchers.cells);
    list->all.items[place] = list->all.items[--list->all.count];
    list->places[list->all.items[place].chunk] = (uint32_t)place + 1;
    list->places[watchers.chunk] = 0;
}

/* A current changes only with a chunk above or nearby. The others can change at any distance, so all are looked at. */
void hex_wake_watchers(hex_sim *sim) {
    for (hex_reading reading = 0; reading < READINGS; reading++)
        for (size_t i = sim->watches[reading].all.count; reading != READING_CURRENT && i-- > 0;)
            wake_if_stale(sim, reading, i);
    const uint32_t *places = sim->watches[READING_CURRENT].places;
    int32_t chunk = 0;
    unsigned reasons = 0;
    while (places && hex_dirty_take(&sim->world->watched, &chunk, &reasons))
        hex_mark_current_readers(&sim->world->grid, chunk, places, &sim->doubtful);
    while (places && hex_dirty_take(&sim->doubtful, &chunk, &reasons))
        if (places[chunk]) wake_if_stale(sim, READING_CURRENT, places[chunk] - 1);
}

void hex_drop_watchers(hex_sim *sim) {
    for (hex_watch_list *list = sim->watches; list < sim->watches + READINGS; list++)
        while (list->all.count) {
            const hex_watching_cells *last = &list->all.items[--list->all.count];
            list->places[last->chunk] = 0;
            free(last->cells);
        }
}
