/* `hexworld replay`: runs a kept world again, to any tick. */
#include <inttypes.h>

#include "base/clock.h"
#include "cli/command.h"
#include "session/replay.h"

static int replay(const hex_command_line *line, hex_error *error) {
    if (!hex_check_output(line, line->cells, error)) return HEX_EXIT_FAILED;
    hex_replay job = {.tick = line->ticks >= 0 ? (uint64_t)line->ticks : UINT64_MAX};
    const double start = hex_seconds();
    hex_scene *scene = hex_replay_world(&line->scene, &job, error);
    if (scene && !line->json)
        printf("played %zu inputs from tick %" PRIu64 ", and matched %zu saved hashes on the way\n", job.inputs,
               job.first_tick, job.matches);
    const bool done = scene && hex_print_world(scene, line, hex_seconds() - start, error);
    hex_scene_destroy(scene);
    return done ? HEX_EXIT_OK : HEX_EXIT_FAILED;
}

const hex_command hex_replay_command = {
    .name = "replay",
    .summary = "run a kept world again, to any tick",
    .help = "Usage: hexworld replay WORLD [OPTION]...\n"
            "Runs a world's file again from its journal, with the plugins that ran then, and prints\n"
            "its state as `hexworld run` does. It fails if it does not get the hashes that were saved.\n\n"
            "  --tick N                 stop at tick N, after its inputs; default: the last\n"
            "  --json                   print one JSON object, as `hexworld run` does\n"
            "  --cells FILE             write every cell but pure air as CSV\n"
            "  --set engine.KEY=VALUE   replay with other threads or instructions; repeatable\n",
    .options = "Tjcs",
    .fewest_operands = 1,
    .most_operands = 1,
    .operands = "one world's file",
    .run = replay};
