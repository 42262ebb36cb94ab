/* Shrinks a failing world to the few cells that matter. Each change is tried in a new child, and kept if the same
 * kind of flaw still shows. */
#include "check/harness.h"

enum { SECONDS = 5, MANY_REPEATS = 1024, SEEDS = 128 };

/* An attempt's time limit, in seconds. Both are short: an endless loop shows quickly, and a change that turns
 * another flaw into a hang is dropped anyway. */
static const double hang_limit = 0.03, other_limit = 0.5;

typedef struct shrinker {
    hex_harness *harness;
    hex_test_world *best; /* the simplest so far; each attempt changes the harness's copy of it */
    hex_finding finding;
    hex_point at;
    bool whole; /* the flaw needs the calls of other cells */
    int repeats;
    double deadline;
} shrinker;

static void try_again(void *context) {
    const shrinker *job = context;
    const hex_harness *harness = job->harness;
    harness->results->finding.rule = (int32_t)harness->rule;
    if (job->finding.flaw == HEX_FLAW_FILTER) {
        hex_test_hidden_call(harness, job->at);
        return;
    }
    if (job->finding.stage >= HEX_STAGE_KERNEL) {
        hex_test_kernel(harness, harness->rule);
        return;
    }
    const bool thorough = job->finding.flaw == HEX_FLAW_STATE || job->finding.stage == HEX_STAGE_THREADS;
    for (int i = 0; i < job->repeats; i++)
        if (!hex_inspect(harness, harness->rule, job->whole ? NULL : &job->at, thorough && i == 0)) return;
}

/* Makes the call at this cell. If the flaw still shows, the changed world is the new best; otherwise it is undone. */
static bool attempt(shrinker *job, hex_point at) {
    hex_harness *harness = job->harness;
    const hex_flaw flaw = job->finding.flaw;
    const hex_finding *found = &harness->results->finding;
    job->at = at;
    const bool kept =
        job->harness->own_heartbeat->seconds < job->deadline &&
        hex_harness_run(harness, try_again, job, flaw == HEX_FLAW_HANG ? hang_limit : other_limit) == flaw &&
        found->placed;
    if (kept) job->finding = *found;
    hex_test_world_copy(kept ? job->best : harness->test_world, kept ? harness->test_world : job->best);
    return kept;
}

static bool reproduce(shrinker *job) {
    for (int way = 0; way < 3; way++) {
        job->whole = way == 2;
        job->repeats = way == 1 ? MANY_REPEATS : 1;
        if (attempt(job, job->finding.at)) return true;
    }
    return false;
}

/* What to reset, besides one plane of a cell. */
enum { WHOLE_CELL = -1 };

/* Gives one plane of each of these cells its fresh value, which for the block is air. */
static bool reset(const shrinker *job, const hex_point *cells, size_t count, int plane) {
    hex_test_world *test_world = job->harness->test_world;
    const uint64_t mask = plane == WHOLE_CELL        ? UINT64_MAX
                          : plane == HEX_PLANE_BLOCK ? UINT16_MAX
                                                     : hex_byte_in_cell(UINT8_MAX, plane);
    bool changed = false;
    for (size_t i = 0; i < count; i++) {
        uint64_t *cell = &test_world->cells[hex_test_world_index(test_world, cells[i])];
        const uint64_t fresh =
            hex_fresh_bits(job->harness->subject, plane <= HEX_PLANE_BLOCK ? HEX_AIR : (uint16_t)*cell);
        changed |= ((*cell ^ fresh) & mask) != 0;
        *cell ^= (*cell ^ fresh) & mask;
    }
    return changed;
}

static void reset_by_halves(shrinker *job, const hex_point *cells, size_t count, int plane) {
    if (!reset(job, cells, count, plane) || attempt(job, job->finding.at) || count == 1) return;
    if (job->harness->own_heartbeat->seconds > job->deadline) return;
    reset_by_halves(job, cells, count / 2, plane);
    reset_by_halves(job, cells + count / 2, count - count / 2, plane);
}

static void simplify_cells(shrinker *job) {
    static const int planes[] = {WHOLE_CELL,         HEX_PLANE_BLOCK, HEX_PLANE_DIRECTION, HEX_PLANE_STRESS,
                                 HEX_PLANE_IMPURITY, HEX_PLANE_HEAT,  HEX_PLANE_STATE};
    const hex_point centre = job->finding.at;
    const int reach = job->harness->subject->rules[job->harness->rule].reach;
    hex_points far = {0}, near = {0};
    FOR_TEST_WORLD(at, job->best) {
        hex_points *list = hex_distance(hex_offset_between(centre, at)) > reach ? &far : &near;
        if (!hex_same_point(at, centre)) *HEX_PUSH(*list) = at;
    }
    for (size_t i = 0; i < HEX_COUNT(planes); i++) {
        reset_by_halves(job, far.items, far.count, planes[i]);
        reset_by_halves(job, near.items, near.count, planes[i]);
        reset_by_halves(job, &centre, 1, planes[i]);
    }
    free(far.items);
    free(near.items);
}

static void simplify_params(shrinker *job) {
    for (int i = 0; i < HEX_MAX_PARAMS; i++) {
        if (!job->best->varied[i]) continue;
        job->harness->test_world->varied[i] = false;
        attempt(job, job->finding.at);
    }
}

static bool holds(hex_point size, hex_point at) { return hex_grid_holds(&(hex_grid){.size = size}, at); }

/* Moves the cells round the call into a small world. That has air past the old edges, unless they are to be kept. */
static hex_point crop(const shrinker *job, bool keep_edges) {
    const hex_test_world *from = job->best;
    hex_test_world *to = job->harness->test_world;
    const hex_point old = job->finding.at;
    const int reach = job->harness->subject->rules[job->harness->rule].reach, any = keep_edges ? 0 : reach;
    hex_point centre = {HEX_CLAMP(old.x, any, reach), HEX_CLAMP(old.y, any, reach), HEX_CLAMP(old.z, any, reach)};
    if (keep_edges) centre.z += (old.z - centre.z) & 1;
    hex_test_world_clear(to, job->harness->subject,
                         (hex_point){centre.x + 1 + HEX_CLAMP(from->size.x - 1 - old.x, any, reach),
                                     centre.y + 1 + HEX_CLAMP(from->size.y - 1 - old.y, any, reach),
                                     centre.z + 1 + HEX_CLAMP(from->size.z - 1 - old.z, any, reach)});
    FOR_TEST_WORLD(at, to) {
        const hex_point source = hex_point_plus(old, hex_offset_between(centre, at));
        if (holds(from->size, source))
            to->cells[hex_test_world_index(to, at)] = from->cells[hex_test_world_index(from, source)];
    }
    return centre;
}

/* A config can make the call only at tick 0. The draws change with the tick and the place, so seeds are tried. */
static void simplify_setting(shrinker *job) {
    enum { OPEN, WITH_EDGES, UNCUT };
    for (uint64_t seed = 0; seed < SEEDS && job->harness->own_heartbeat->seconds < job->deadline; seed++)
        for (int cut = job->whole ? UNCUT : OPEN; cut <= UNCUT; cut++) {
            if (cut == UNCUT && !job->whole && seed < SEEDS / 2) continue;
            const hex_point at = cut == UNCUT ? job->finding.at : crop(job, cut == WITH_EDGES);
            job->harness->test_world->tick = 0;
            job->harness->test_world->seed = seed;
            if (attempt(job, at)) return;
        }
    if (!job->whole && !attempt(job, crop(job, false))) attempt(job, crop(job, true));
}

bool hex_shrink(hex_harness *harness) {
    hex_finding *finding = &harness->results->finding;
    if (!finding->placed || finding->flaw == HEX_FLAW_SLOW) return false;
    const int32_t world = finding->world;
    shrinker job = {harness, hex_new(1, sizeof(hex_test_world)), *finding,
                    .deadline = harness->own_heartbeat->seconds + SECONDS};
    harness->rule = (uint32_t)finding->rule;
    hex_test_world_copy(job.best, harness->test_world);
    const bool shows = reproduce(&job);
    if (shows) {
        simplify_cells(&job);
        simplify_params(&job);
        simplify_setting(&job);
        simplify_cells(&job);
    }
    *finding = job.finding;
    finding->world = world;
    free(job.best);
    return shows;
}
