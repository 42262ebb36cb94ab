/* `hexworld replay`: runs a kept world again, to any tick. */
#include <inttypes.h>

#include "base/clock.h"
#include "cli/output/files.h"
#include "cli/output/world_report.h"
#include "cli/shared_options.h"
#include "session/replay.h"

typedef struct replay_arguments {
    hex_command_line line;
    int64_t tick; /* -1 if not given */
} replay_arguments;

static int replay(const hex_command_line *line, hex_error *error) {
    const replay_arguments *arguments = (const replay_arguments *)line;
    if (!hex_check_output(line, line->cells, error)) return HEX_EXIT_FAILED;
    hex_replay job = {.tick = arguments->tick >= 0 ? (uint64_t)arguments->tick : UINT64_MAX};
    const double start = hex_seconds();
    hex_scene *scene = hex_replay_world(&line->scene, &job, error);
    if (scene && !line->json)
        printf("played %zu inputs from tick %" PRIu64 ", and matched %zu saved hashes on the way\n", job.inputs,
               job.first_tick, job.matches);
    const bool done = scene && hex_print_world(scene, line, hex_seconds() - start, error);
    hex_scene_destroy(scene);
    return done ? HEX_EXIT_OK : HEX_EXIT_FAILED;
}

static const hex_option option_table[] = {
    {"tick", "N", "stop at tick N, after its inputs; default: the last", HEX_STORE_IN(replay_arguments, tick),
     .max = HEX_MOST_TICKS_ARGUMENT},
    HEX_JSON_OPTION("print one JSON object, as `hexworld run` does"),
    HEX_CELLS_OPTION,
    HEX_SET_OPTION_AS("engine.KEY=VALUE", "replay with other threads or instructions; repeatable"),
    {0},
};

static const replay_arguments defaults = {.tick = -1};

const hex_command hex_replay_command = {
    .syntax = {.name = "replay",
               .summary = "run a kept world again, to any tick",
               .usage = "WORLD [OPTION]...",
               .description =
                   "Runs a world's file again from its journal, with the plugins that ran then, and prints its state "
                   "as `hexworld run` does. It fails if it does not get the hashes that were saved.",
               .options = option_table,
               .operands.files = HEX_ANY_FILE},
    .defaults = &defaults,
    .defaults_size = sizeof defaults,
    .fewest_operands = 1,
    .most_operands = 1,
    .expected = "one world's file",
    .run = replay,
};
