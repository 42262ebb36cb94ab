/* `hexworld run`: steps a world with no daemon or window. */
#include <inttypes.h>

#include "base/exit_signals.h"
#include "cli/command.h"
#include "cli/step_loop.h"
#include "daemon/report.h"
#include "session/keeper.h"

enum { DEFAULT_TICKS = 100, DEFAULT_TICKS_UNTIL_REST = 100000 };

static atomic_int exit_signal; /* the signal that asked for it, or 0 */
static atomic_bool must_exit;

static void print_numbers(const json_t *report, const char *group) {
    const char *name = NULL;
    json_t *number = NULL;
    json_object_foreach (json_object_get(report, group), name, number) {
        printf("%12lld  %s%s\n", json_integer_value(number), name, strcmp(group, "counters") ? "" : " (counter)");
    }
}

static void print_agents(const hex_agents *agents) {
    for (size_t i = 0; i < agents->count; i++) {
        const hex_agent *agent = &agents->items[i];
        printf("agent %s at %d %d %d, health %d, breath %d\n", agent->name.text, agent->at.x, agent->at.y, agent->at.z,
               agent->health, agent->breath);
    }
}

static void print_report(hex_scene *scene, double seconds, bool as_json) {
    json_t *report = hex_report_world(scene);
    json_object_set_new(report, "seconds", json_real(seconds));
    json_object_set_new(report, "commits", json_integer((json_int_t)hex_sim_commits(scene->sim)));
    if (as_json) {
        json_dumpf(report, stdout, JSON_REAL_PRECISION(6));
        putchar('\n');
    } else {
        printf("tick %lld after %.3f s, %s, hash %s\n", json_integer_value(json_object_get(report, "tick")), seconds,
               json_is_true(json_object_get(report, "at_rest")) ? "at rest" : "still moving",
               json_string_value(json_object_get(report, "hash")));
        print_numbers(report, "counts");
        print_numbers(report, "counters");
        print_agents(&scene->world->agents);
    }
    json_decref(report);
}

bool hex_print_world(hex_scene *scene, const hex_command_line *line, double seconds, hex_error *error) {
    if (line->cells && !hex_save_cells(scene, line->cells, error)) return false;
    print_report(scene, seconds, line->json);
    return true;
}

static bool check_outputs(const hex_command_line *line, hex_error *error) {
    return hex_check_output(line, line->cells, error) && hex_check_output(line, line->counts, error);
}

static void note_exit_signal(int number) {
    exit_signal = number;
    must_exit = true;
}

static bool run_ticks(hex_session *session, hex_keeper *keeper, const hex_command_line *line, double *seconds,
                      hex_error *error) {
    const int64_t ticks = line->ticks >= 0 ? line->ticks : line->until_rest ? DEFAULT_TICKS_UNTIL_REST : DEFAULT_TICKS;
    hex_step_loop job = {.session = session,
                         .ticks = (uint64_t)ticks,
                         .until_rest = line->until_rest,
                         .keeper = line->world ? keeper : NULL,
                         .stop = &must_exit};
    /* Again, now that a new world has its file. */
    if (!check_outputs(line, error)) return false;
    hex_counts_file counts;
    if (!hex_counts_open(&counts, line->counts, error)) return false;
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
    if (!check_outputs(line, error)) return HEX_EXIT_FAILED;
    if (line->world && line->ticks != 0 && !hex_check_writable(line->world, error)) return HEX_EXIT_FAILED;
    hex_scene *scene = hex_scene_prepare(&line->scene, NULL, error);
    if (line->world || line->counts) hex_catch_exit_signals(note_exit_signal);
    hex_session session = {.scene = scene};
    hex_keeper *keeper = scene ? hex_keeper_create(&session, line->world, NULL, NULL, error) : NULL;
    double seconds = 0;
    bool done = keeper && run_ticks(&session, keeper, line, &seconds, error);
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

const hex_command hex_run_command = {
    .name = "run",
    .summary = "step a world with no daemon or window",
    .help = "Usage: hexworld run CONFIG [OPTION]...\n"
            "Steps a world with no daemon or window, and prints its state.\n" HEX_SCENE_HELP "\n"
            "  --ticks N                run N ticks; default: 100, or 100000 with --until-rest\n"
            "  --until-rest             stop sooner, once nothing can change any more\n" HEX_WORLD_HELP HEX_SET_HELP
            "  --json                   print one JSON object: tick, hash, at_rest, seconds, counts,\n"
            "                           counters and commits\n"
            "  --cells FILE             write every cell but pure air as CSV\n"
            "  --counts FILE            write the count of each block at each tick as CSV\n",
    .options = "tusjcnF",
    .fewest_operands = 1,
    .most_operands = 1,
    .operands = "one config file",
    .takes_scene = true,
    .run = run};
