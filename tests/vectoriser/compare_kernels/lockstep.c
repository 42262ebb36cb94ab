/* Steps copies of one world in several ways, and says where they first differ. */
#include "lockstep.h"

#include <inttypes.h>

#include "tick/state.h"

enum { TICKS = 3 };

typedef struct run {
    hex_world *world;
    hex_sim *sim;
    hex_outcome outcome;
    hex_fault fault;
    hex_error log; /* as much as fits of the first tick's; what later ticks show depends on the clock */
    bool logging;
} run;

static void keep_line(void *context, const char *line) {
    run *self = context;
    const hex_error before = self->log;
    if (self->logging) hex_error_set(&self->log, "%s%s; ", before.text, line);
}

static hex_world *copy_world(const hex_world *from) {
    hex_world *world = hex_world_create_blank(&from->grid, from->seed, hex_registry_share(from->registry));
    for (int32_t chunk = 0; chunk < from->grid.count; chunk++) {
        hex_world_clear_chunk(world, chunk);
        hex_chunk_copy(hex_world_open_chunk(world, chunk), hex_world_chunk(from, chunk));
        hex_world_note_edit(world, chunk, 0);
    }
    world->tick = from->tick;
    world->focus = from->focus;
    world->focus.tiles = (hex_points){0};
    for (size_t i = 0; i < from->focus.tiles.count; i++) *HEX_PUSH(world->focus.tiles) = from->focus.tiles.items[i];
    return world;
}

static void run_init(run *self, const hex_world *start, const hex_engine *engine, hex_rules rules) {
    *self = (run){.world = copy_world(start), .logging = true};
    self->sim = hex_sim_create(self->world, engine);
    hex_sim_set_timed(self->sim, false);
    hex_sim_set_logger(self->sim, keep_line, self);
    hex_sim_set_rules(self->sim, &rules);
}

static void step(run *self) {
    self->outcome = hex_sim_step(self->sim, &self->fault);
    self->world->tick += self->outcome == HEX_RESTED;
    self->logging = false;
}

static hex_error cell_text(uint64_t bits) {
    const hex_cell cell = hex_cell_from_bits(bits);
    hex_error text;
    hex_error_set(&text, "{block %d, impurity %d, ratio %d, stress %d, heat %d, direction %d, state %d}", cell.block,
                  cell.impurity, cell.ratio, cell.stress, cell.heat, cell.direction, cell.state);
    return text;
}

static hex_point place_of(const hex_world *world, int32_t chunk, int cell) {
    const hex_point origin = hex_grid_origin(&world->grid, chunk), at = hex_cell_place(cell);
    return (hex_point){origin.x + at.x, origin.y + at.y, origin.z + at.z};
}

/* The first cell that differs in a plane, or CHUNK_CELLS. */
static int compare_planes(const hex_chunk *a, const hex_chunk *b, int plane) {
    if (a->planes[plane] && b->planes[plane] && memcmp(a->planes[plane], b->planes[plane], CHUNK_CELLS) == 0)
        return CHUNK_CELLS;
    if (!a->planes[plane] && !b->planes[plane] && a->fill[plane] == b->fill[plane]) return CHUNK_CELLS;
    int cell = 0;
    while (cell < CHUNK_CELLS && hex_chunk_byte(a, plane, cell) == hex_chunk_byte(b, plane, cell)) cell++;
    return cell;
}

static bool same_cells(const run *expected, const run *found, int32_t chunk, hex_error *difference) {
    const hex_chunk *a = hex_world_chunk(expected->world, chunk), *b = hex_world_chunk(found->world, chunk);
    int cell = CHUNK_CELLS;
    for (int plane = 0; plane < CHUNK_PLANES; plane++) {
        const int first = compare_planes(a, b, plane);
        cell = HEX_MIN(cell, first);
    }
    if (cell == CHUNK_CELLS) return true;
    const hex_point at = place_of(expected->world, chunk, cell);
    return hex_fail(difference, "cell (%d, %d, %d): execute leaves %s, the kernel %s", at.x, at.y, at.z,
                    cell_text(hex_chunk_get(a, cell)).text, cell_text(hex_chunk_get(b, cell)).text);
}

static const hex_mask *restless_cells(const run *self, int32_t chunk) {
    static const hex_mask none;
    const hex_activity *activity = self->sim->activities[chunk];
    return activity && activity->has_restless ? &activity->restless : &none;
}

static bool same_sleep(const run *expected, const run *found, int32_t chunk, hex_error *difference) {
    const hex_mask *a = restless_cells(expected, chunk), *b = restless_cells(found, chunk);
    for (int row = 0; row < CHUNK_ROWS; row++) {
        if (a->rows[row] == b->rows[row]) continue;
        const int cell = row * CHUNK_X + __builtin_ctz(a->rows[row] ^ b->rows[row]);
        const hex_point at = place_of(expected->world, chunk, cell);
        return hex_fail(difference, "sleep of (%d, %d, %d): with execute it %s, with the kernel it %s", at.x, at.y,
                        at.z, hex_mask_has(a, cell) ? "stays awake" : "may sleep",
                        hex_mask_has(b, cell) ? "stays awake" : "may sleep");
    }
    return true;
}

static bool same_number(const char *what, uint64_t expected, uint64_t found, hex_error *difference) {
    return expected == found || hex_fail(difference, "%s: execute gives %" PRId64 ", the kernel %" PRId64, what,
                                         (int64_t)expected, (int64_t)found);
}

static bool same_text(const char *what, const char *expected, const char *found, hex_error *difference) {
    return strcmp(expected, found) == 0 ||
           hex_fail(difference, "%s: execute gives \"%.400s\", the kernel \"%.400s\"", what, expected, found);
}

/* What is told first is what names a cell. */
static bool agree(const run *expected, const run *found, hex_error *difference) {
    if (!same_text("fault", expected->fault.error.text, found->fault.error.text, difference)) return false;
    for (int32_t chunk = 0; chunk < expected->world->grid.count; chunk++)
        if (!same_cells(expected, found, chunk, difference)) return false;
    for (int32_t chunk = 0; expected->outcome != HEX_FAULTED && chunk < expected->world->grid.count; chunk++)
        if (!same_sleep(expected, found, chunk, difference)) return false;
    for (int i = 0; i < TRIAL_COUNTERS; i++)
        if (!same_number("a counter", (uint64_t)expected->world->counters[i], (uint64_t)found->world->counters[i],
                         difference))
            return false;
    return same_number("commits", hex_sim_commits(expected->sim), hex_sim_commits(found->sim), difference) &&
           same_number("outcome", expected->outcome, found->outcome, difference) &&
           same_text("log", expected->log.text, found->log.text, difference) &&
           (expected->outcome == HEX_FAULTED ||
            same_number("calls that write", hex_sim_cost(expected->sim, NULL).writes,
                        hex_sim_cost(found->sim, NULL).writes, difference));
}

static void run_finish(run *self, tally *totals) {
    const hex_cost cost = hex_sim_cost(self->sim, NULL);
    totals->calls += cost.calls;
    totals->vector_calls += cost.vector_calls;
    totals->writes += cost.writes;
    totals->faults += self->outcome == HEX_FAULTED;
    hex_sim_destroy(self->sim);
    hex_world_destroy(self->world);
}

static bool step_all(run *reference, run *candidates, int count, hex_error *difference) {
    for (int tick = 0; tick < TICKS && reference->outcome != HEX_FAULTED; tick++) {
        step(reference);
        for (run *found = candidates; found < candidates + count; found++) {
            step(found);
            if (agree(reference, found, difference)) continue;
            const hex_engine *engine = &found->sim->engine;
            const hex_point size = found->world->grid.size;
            return hex_fail_at(difference, "size %d %d %d, %s%s, step %d", size.x, size.y, size.z,
                               hex_simd_names[engine->simd], engine->all_in_vectors ? ", all in vectors" : "", tick);
        }
    }
    return true;
}

static bool has_kernels_for(const hex_descriptor *plugin, hex_simd simd) {
    for (uint32_t i = 0; i < plugin->rule_count; i++)
        if (plugin->kernels[i] && hex_kernel_runs_on(plugin->kernels[i], simd)) return true;
    return false;
}

bool run_in_lockstep(trial *setup, const hex_descriptor *reference, const hex_descriptor *candidate, tally *totals,
                     hex_error *difference) {
    hex_world *start = trial_world(setup);
    int count = 0;
    run plain, runs[HEX_SIMD_AUTO] = {0};
    hex_engine engine = {.threads = 1, .simd = HEX_SIMD_AUTO, .sleep = true};
    run_init(&plain, start, &engine, trial_rules(setup, reference));
    engine.row_kernels = true;
    for (engine.simd = HEX_SIMD_SCALAR; engine.simd <= hex_simd_available(HEX_SIMD_AUTO); engine.simd++) {
        if (!has_kernels_for(candidate, engine.simd) && engine.simd != hex_simd_available(HEX_SIMD_AUTO)) continue;
        engine.all_in_vectors = setup->seed >> engine.simd & 1;
        run_init(&runs[count++], start, &engine, trial_rules(setup, candidate));
    }
    const bool same = step_all(&plain, runs, count, difference);
    run_finish(&plain, &(tally){0});
    for (int i = 0; i < count; i++) run_finish(&runs[i], totals);
    hex_world_destroy(start);
    return same;
}
