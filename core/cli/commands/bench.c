/* `hexworld bench`: times a scene in several rounds, and reports the quickest. */
#include "cli/bench/round.h"
#include "cli/command.h"

enum { DEFAULT_TICKS = 100, DEFAULT_ROUNDS = 3 };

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
    if (line->ticks == 0) {
        hex_error_set(error, "--ticks: there must be at least 1 to time");
        return HEX_EXIT_MISUSED;
    }
    const hex_timing_job job = {.scene = line->scene,
                                .observers = line->observers,
                                .warmup = (uint64_t)line->warmup,
                                .ticks = line->ticks > 0 ? (uint64_t)line->ticks : DEFAULT_TICKS};
    const int64_t rounds = line->rounds ? line->rounds : DEFAULT_ROUNDS;
    json_t *figures = best_round(job, rounds, error);
    if (!figures) return HEX_EXIT_FAILED;
    json_object_set_new(figures, "rounds", json_integer(rounds));
    if (line->json) {
        json_dumpf(figures, stdout, JSON_REAL_PRECISION(6));
        putchar('\n');
    } else {
        hex_print_timing(figures);
    }
    json_decref(figures);
    return HEX_EXIT_OK;
}

const hex_command hex_bench_command = {
    .name = "bench",
    .summary = "time a scene, by phase and by rule",
    .help =
        "Usage: hexworld bench CONFIG [OPTION]...\n"
        "Builds a world and times its ticks, and prints its speed, its memory and the cost of each\n"
        "phase and rule. If it comes to rest, the ticks until then are timed, and one at rest.\n" HEX_SCENE_HELP "\n"
        "  --ticks N                time N ticks; default: 100\n"
        "  --warmup N               run N ticks before those; default: 0\n"
        "  --rounds N               do it all N times, and report the quickest; default: 3\n"
        "  --observer \"X Y Z\"       an observer for [focus] at this cell; repeatable\n" HEX_SET_HELP
        "  --json                   print the figures as one JSON object\n",
    .options = "tAROsj",
    .fewest_operands = 1,
    .most_operands = 1,
    .operands = "one config file",
    .takes_scene = true,
    .run = bench};
