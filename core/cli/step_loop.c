/* The loop of `run`, `export` and `bench`. */
#include "cli/step_loop.h"

#include <inttypes.h>
#include <unistd.h>

#include "base/clock.h"
#include "session/keeper.h"
#include "world/census.h"

/* A line of progress on a terminal, which makes way for the scene's reports. */
typedef struct progress_line {
    hex_scene_options inner;
    uint64_t first;
    double start, next;
    int width; /* of what is showing */
} progress_line;

static void clear_progress(progress_line *line) {
    if (line->width) fprintf(stderr, "\r%*s\r", line->width, "");
    line->width = 0;
}

static void report(void *context, hex_severity severity, const char *text) {
    progress_line *line = context;
    clear_progress(line);
    line->inner.report(line->inner.context, severity, text);
}

static void show(progress_line *line, const hex_step_loop *job, double now) {
    const uint64_t done = job->session->scene->world->tick - line->first;
    const double rate = (double)done / HEX_MAX(now - line->start, 1e-6), left = (double)(job->ticks - done) / rate;
    char text[80];
    snprintf(text, sizeof text, "tick %" PRIu64 " of %" PRIu64 " (%d%%), %.0f a second, %s%.0f %s left",
             line->first + done, line->first + job->ticks, (int)(done * 100 / job->ticks), rate,
             job->until_rest ? "at most " : "", left < 120 ? left : left / 60, left < 120 ? "s" : "min");
    line->width = fprintf(stderr, "\r%-*s", line->width, text) - 1;
    line->next = now + 0.2;
}

/* Names hold nothing that would need quotes, and no dot. */
static void log_header(const hex_registry *registry, FILE *file) {
    fputs("tick", file);
    for (int32_t id = 0; id < registry->block_count; id++)
        if (id != HEX_OUTSIDE && hex_registry_has_block(registry, (uint32_t)id))
            fprintf(file, strcmp(registry->blocks[id].name.text, "tick") ? ",%s" : ",block.%s",
                    registry->blocks[id].name.text);
    for (int32_t id = 0; id < registry->counter_count; id++) fprintf(file, ",counter.%s", registry->counters[id].text);
    fputc('\n', file);
}

static void log_counts(hex_world *world, FILE *file) {
    const hex_registry *registry = world->registry;
    hex_census census;
    hex_take_census(world, &census);
    fprintf(file, "%" PRIu64, world->tick);
    for (int32_t id = 0; id < registry->block_count; id++)
        if (id != HEX_OUTSIDE && hex_registry_has_block(registry, (uint32_t)id))
            fprintf(file, ",%" PRId64, census.counts[id]);
    for (int32_t id = 0; id < registry->counter_count; id++) fprintf(file, ",%" PRId64, world->counters[id]);
    fputc('\n', file);
}

static bool must_stop(const hex_step_loop *job) {
    return (job->stop && *job->stop) || (job->counts && ferror(job->counts));
}

/* To build kernels takes seconds, so a run starts without them, and stops for them once it looks like a long one. */
static bool is_long(const hex_step_loop *job, uint64_t done) {
    static const double SAMPLE_SECONDS = 0.05, LONG_SECONDS = 0.5;
    return job->seconds > SAMPLE_SECONDS && job->seconds * (double)(job->ticks - done) > LONG_SECONDS * (double)done;
}

static hex_outcome step_all(hex_step_loop *job, progress_line *line, hex_error *error) {
    hex_scene *scene = job->session->scene;
    hex_world *world = scene->world;
    const uint64_t end = world->tick + job->ticks;
    const double interval = (double)scene->settings.save_interval / HEX_ONE;
    const bool on_terminal = isatty(STDERR_FILENO);
    hex_outcome outcome = HEX_STEPPED;
    for (double saved = line->start; world->tick < end && !must_stop(job);) {
        const double before = hex_seconds();
        const uint64_t rest_until = job->until_rest ? 0 : job->counts ? world->tick + 1 : end;
        outcome = hex_session_step(job->session, rest_until, HEX_FAIL_ON_FAULT, error);
        const double now = hex_seconds();
        job->seconds += now - before;
        job->slowest = HEX_MAX(job->slowest, now - before);
        if (outcome == HEX_FAULTED || (outcome == HEX_RESTED && job->until_rest)) break;
        if (job->counts) log_counts(world, job->counts);
        if (is_long(job, world->tick - line->first)) hex_scene_await_kernels(scene, job->stop);
        if (on_terminal && now >= line->next) show(line, job, now);
        if (!job->keeper || now < saved + interval) continue;
        hex_keeper_wait(job->keeper);
        hex_keeper_save(job->keeper);
        saved = hex_seconds();
    }
    return outcome;
}

bool hex_step_scene(hex_step_loop *job, hex_error *error) {
    hex_scene *scene = job->session->scene;
    if (job->counts) {
        log_header(scene->world->registry, job->counts);
        log_counts(scene->world, job->counts);
    }
    progress_line line = {.inner = scene->options, .first = scene->world->tick, .start = hex_seconds()};
    scene->options.report = report;
    scene->options.context = &line;
    const hex_outcome outcome = step_all(job, &line, error);
    scene->options = line.inner;
    clear_progress(&line);
    return outcome != HEX_FAULTED;
}
