/* `hexworld run`: steps a world with no daemon or window. */
#include <inttypes.h>

#include "base/exit_signals.h"
#include "cli/output/files.h"
#include "cli/output/world_report.h"
#include "cli/shared_options.h"
#include "cli/step_loop.h"
#include "session/keeper.h"

enum { DEFAULT_TICKS = 100, DEFAULT_TICKS_UNTIL_REST = 100000 };

typedef struct run_arguments {
    hex_command_line line;
    const char *counts;
    int64_t ticks; /* -1 if not given */
    bool until_rest;
} run_arguments;

static atomic_int exit_signal; /* the signal that asked for it, or 0 */
static atomic_bool must_exit;

static bool check_outputs(const run_arguments *arguments, hex_error *error) {
    const hex_command_line *line = &arguments->line;
    return hex_check_output(line, line->cells, error) && hex_check_output(line, arguments->counts, error);
}

static void note_exit_signal(int number) {
    exit_signal = number;
    must_exit = true;
}

static bool run_ticks(hex_session *session, hex_keeper *keeper, const run_arguments *arguments, double *seconds,
                      hex_error *error) {
    const int64_t usual = arguments->until_rest ? DEFAULT_TICKS_UNTIL_REST : DEFAULT_TICKS;
    const int64_t ticks = arguments->ticks >= 0 ? arguments->ticks : usual;
    hex_step_loop job = {.session = session,
                         .ticks = (uint64_t)ticks,
                         .until_rest = arguments->until_rest,
                         .keeper = arguments->line.world ? keeper : NULL,
                         .stop = &must_exit};
    /* Again, now that a new world has its file. */
    if (!check_outputs(arguments, error)) return false;
    hex_counts_file counts;
    if (!hex_counts_open(&counts, arguments->counts, error)) return false;
    job.counts = counts.draft.file;
    const bool stepped = hex_step_scene(&job, error);
    *seconds = job.seconds;
    return hex_counts_close(&counts, stepped, error);
}

/* It ends by the signal, so that a shell's loop stops too. */
static void end_early(const hex_command_line *line, uint64_t tick) {
    fprintf(stderr, "hexworld: stopped at tick %" PRIu64 "%s%s\n", tick, line->world ? ", and saved to " : "",
            line->world ? line->world : "");
    raise(exit_signal);
}

static int run(const hex_command_line *line, hex_error *error) {
    const run_arguments *arguments = (const run_arguments *)line;
    if (!check_outputs(arguments, error)) return HEX_EXIT_FAILED;
    if (line->world && arguments->ticks != 0 && !hex_check_writable(line->world, error)) return HEX_EXIT_FAILED;
    hex_scene *scene = hex_scene_prepare(&line->scene, NULL, error);
    hex_session session = {.scene = scene};
    hex_keeper *keeper = scene ? hex_keeper_create(&session, line->world, NULL, NULL, error) : NULL;
    if (line->world || arguments->counts)
        hex_catch_exit_signals(note_exit_signal); /* only now, since a recovery can be long */
    double seconds = 0;
    bool done = keeper && run_ticks(&session, keeper, arguments, &seconds, error);
    hex_progress progress = {0};
    if (keeper) hex_keeper_wait(keeper), hex_keeper_progress(keeper, &progress);
    if (progress.warning.text[0])
        fprintf(stderr, "hexworld: warning: %s; replay will lack that plugin\n", progress.warning.text);
    done = hex_keeper_destroy(keeper, error) && done;
    if (done && exit_signal) end_early(line, scene->world->tick);
    done = done && hex_print_world(scene, line, seconds, error);
    hex_scene_destroy(scene);
    return done ? HEX_EXIT_OK : HEX_EXIT_FAILED;
}

static const hex_option option_table[] = {
    {"ticks", "N", "run N ticks; default: 100, or 100000 with --until-rest", HEX_STORE_IN(run_arguments, ticks),
     .max = HEX_MOST_TICKS_ARGUMENT},
    {"until-rest", NULL, "stop sooner, once nothing can change any more", HEX_STORE_IN(run_arguments, until_rest)},
    HEX_WORLD_OPTION,
    HEX_SET_OPTION,
    HEX_TRUST_OPTION,
    HEX_JSON_OPTION("print one JSON object: tick, hash, at_rest, seconds, counts, counters and commits"),
    HEX_CELLS_OPTION,
    {"counts", "FILE", "write the count of each block at each tick as CSV", HEX_STORE_IN(run_arguments, counts),
     .completion.files = HEX_ANY_FILE},
    {0},
};

static const run_arguments defaults = {.ticks = -1};

const hex_command hex_run_command = {
    .syntax = {.name = "run",
               .summary = "step a world with no daemon or window",
               .usage = "CONFIG [OPTION]...",
               .description =
                   "Steps a world with no daemon or window, and prints its state." HEX_SCENE_HELP HEX_STORED_HELP,
               .options = option_table,
               .operands.files = HEX_SCENE_PATTERNS " *.hexworld"},
    .defaults = &defaults,
    .defaults_size = sizeof defaults,
    .fewest_operands = 1,
    .most_operands = 1,
    .expected = "one config file",
    .takes_scene = true,
    .takes_world = true,
    .run = run,
};
