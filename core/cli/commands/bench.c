/* `hexworld bench`: times a scene in several rounds, and reports the quickest. */
#include "base/parse.h"
#include "cli/bench/round.h"
#include "cli/shared_options.h"

typedef struct bench_arguments {
    hex_command_line line;
    int64_t ticks, warmup, rounds;
    hex_points observers;
} bench_arguments;

static double seconds_of(const json_t *figures, const char *key) {
    return json_real_value(json_object_get(figures, key));
}

static void keep_least(json_t *kept, const json_t *dropped, const char *key) {
    if (seconds_of(dropped, key) < seconds_of(kept, key)) json_object_set(kept, key, json_object_get(dropped, key));
}

/* Takes both. The memory is the first round's, since a later one's includes what the allocator has held back. */
static json_t *quicker_of(json_t *earlier, json_t *later) {
    json_object_set(later, "peak_memory_bytes", json_object_get(earlier, "peak_memory_bytes"));
    const bool has_improved = seconds_of(later, "seconds") < seconds_of(earlier, "seconds");
    json_t *kept = has_improved ? later : earlier, *dropped = has_improved ? earlier : later;
    keep_least(kept, dropped, "build_seconds");
    keep_least(kept, dropped, "resting_tick_seconds");
    json_decref(dropped);
    return kept;
}

static bool check_same_world(const json_t *earlier, const json_t *later, hex_error *error) {
    return json_equal(json_object_get(earlier, "hash"), json_object_get(later, "hash")) ||
           hex_fail(error,
                    "two rounds gave different worlds: a file changed meanwhile, or a rule goes by more than its "
                    "cells, which `hexworld check` can tell");
}

static void keep_quiet(void *context, hex_severity severity, const char *text) {
    (void)context, (void)severity, (void)text;
}

static json_t *best_round(hex_timing_job job, int64_t rounds, hex_error *error) {
    job.scene.policy.waits_for_kernels = true;
    json_t *best = hex_time_scene(&job, error);
    job.scene.report = keep_quiet; /* each round would say the same */
    for (int64_t round = 1; best && round < rounds; round++) {
        json_t *next = hex_time_scene(&job, error);
        if (!next || !check_same_world(best, next, error)) {
            json_decref(best);
            json_decref(next);
            return NULL;
        }
        best = quicker_of(best, next);
    }
    return best;
}

static int bench(const hex_command_line *line, hex_error *error) {
    const bench_arguments *arguments = (const bench_arguments *)line;
    if (arguments->ticks == 0) {
        hex_error_set(error, "--ticks: there must be at least 1 to time");
        return HEX_EXIT_MISUSED;
    }
    const hex_timing_job job = {.scene = line->scene,
                                .observers = arguments->observers,
                                .warmup = (uint64_t)arguments->warmup,
                                .ticks = (uint64_t)arguments->ticks};
    json_t *figures = best_round(job, arguments->rounds, error);
    if (!figures) return HEX_EXIT_FAILED;
    json_object_set_new(figures, "rounds", json_integer(arguments->rounds));
    if (line->json) {
        json_dumpf(figures, stdout, JSON_REAL_PRECISION(6));
        putchar('\n');
    } else {
        hex_print_timing(figures);
    }
    json_decref(figures);
    return HEX_EXIT_OK;
}

static bool parse_observer(void *values, const char *text, hex_error *error) {
    bench_arguments *arguments = values;
    int32_t at[3];
    if (!hex_parse_integers(text, 3, "x y z", at, error)) return false;
    *HEX_PUSH(arguments->observers) = (hex_point){at[0], at[1], at[2]};
    return true;
}

static void finish(hex_command_line *line) { free(((bench_arguments *)line)->observers.items); }

static const hex_option option_table[] = {
    {"ticks", "N", "time N ticks; default: 100", HEX_STORE_IN(bench_arguments, ticks), .max = HEX_MOST_TICKS_ARGUMENT},
    {"warmup", "N", "run N ticks before those; default: 0", HEX_STORE_IN(bench_arguments, warmup),
     .max = HEX_MOST_TICKS_ARGUMENT},
    {"rounds", "N", "do it all N times, and report the quickest; default: 3", HEX_STORE_IN(bench_arguments, rounds),
     .min = 1, .max = 1000},
    {"observer", "\"X Y Z\"", "an observer for [focus] at this cell; repeatable", .parse = parse_observer},
    HEX_SET_OPTION,
    HEX_JSON_OPTION("print the figures as one JSON object"),
    {0},
};

static const bench_arguments defaults = {.ticks = 100, .rounds = 3};

const hex_command hex_bench_command = {
    .syntax = {.name = "bench",
               .summary = "time a scene, by phase and by rule",
               .usage = "CONFIG [OPTION]...",
               .description =
                   "Builds a world and times its ticks, and prints its speed, its memory and the cost of each phase "
                   "and rule. If it comes to rest, the ticks until then are timed, and one at rest." HEX_SCENE_HELP,
               .options = option_table,
               .operands.files = HEX_SCENE_PATTERNS},
    .defaults = &defaults,
    .defaults_size = sizeof defaults,
    .fewest_operands = 1,
    .most_operands = 1,
    .expected = "one config file",
    .takes_scene = true,
    .run = bench,
    .finish = finish,
};
