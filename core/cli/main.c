/* Reads the command line, and runs one of the commands. */
#include <errno.h>
#include <signal.h>

#include "base/file.h"
#include "base/parse.h"
#include "cli/command.h"
#include "daemon/report.h"
#include "host/trial.h"
#include "scene/scene_names.h"

enum { MOST_ROUNDS = 1000 };

static const hex_command *const commands[] = {&hex_play_command,   &hex_run_command,    &hex_serve_command,
                                              &hex_ctl_command,    &hex_new_command,    &hex_build_command,
                                              &hex_check_command,  &hex_rules_command,  &hex_bench_command,
                                              &hex_worlds_command, &hex_replay_command, &hex_export_command};

static const struct option all_options[] = {{"ticks", required_argument, NULL, 't'},
                                            {"tick", required_argument, NULL, 'T'},
                                            {"warmup", required_argument, NULL, 'A'},
                                            {"rounds", required_argument, NULL, 'R'},
                                            {"observer", required_argument, NULL, 'O'},
                                            {"world", required_argument, NULL, 'F'},
                                            {"until-rest", no_argument, NULL, 'u'},
                                            {"set", required_argument, NULL, 's'},
                                            {"json", no_argument, NULL, 'j'},
                                            {"cells", required_argument, NULL, 'c'},
                                            {"counts", required_argument, NULL, 'n'},
                                            {"field", required_argument, NULL, 'f'},
                                            {"checkpoint", required_argument, NULL, 'k'},
                                            {"socket", required_argument, NULL, 'S'},
                                            {"paused", no_argument, NULL, 'p'},
                                            {"unsaved", no_argument, NULL, 'U'},
                                            {"config", required_argument, NULL, 'C'},
                                            {"seed", required_argument, NULL, 'r'},
                                            {"worlds", required_argument, NULL, 'w'},
                                            {"output", required_argument, NULL, HEX_OUTPUT_OPTION},
                                            {"watch", no_argument, NULL, 'W'},
                                            {"explain", no_argument, NULL, 'E'},
                                            {"help", no_argument, NULL, HEX_HELP_OPTION}};

static void print_usage(FILE *stream) {
    fputs("Usage: hexworld COMMAND [ARGUMENT]...\n"
          "A world of hexagonal prisms, whose rules are plugins.\n\n",
          stream);
    for (size_t i = 0; i < HEX_COUNT(commands); i++)
        fprintf(stream, "  %-6s  %s\n", commands[i]->name, commands[i]->summary);
    fputs("\n`hexworld COMMAND --help` says more, and `hexworld --version` gives the version.\n", stream);
}

static bool take_observer(hex_points *observers, const char *text, hex_error *error) {
    int32_t at[3];
    if (!hex_parse_integers(text, 3, "x y z", at, error)) return hex_fail_at(error, "--observer");
    *HEX_PUSH(*observers) = (hex_point){at[0], at[1], at[2]};
    return true;
}

static bool take_option(hex_command_line *line, int option, hex_error *error) {
    const int64_t most_ticks = (int64_t)1 << 53; /* as far as every reader of JSON counts exactly */
    switch (option) {
    case 't': return hex_parse_integer(optarg, 0, most_ticks, &line->ticks, error) || hex_fail_at(error, "--ticks");
    case 'T': return hex_parse_integer(optarg, 0, most_ticks, &line->ticks, error) || hex_fail_at(error, "--tick");
    case 'A': return hex_parse_integer(optarg, 0, most_ticks, &line->warmup, error) || hex_fail_at(error, "--warmup");
    case 'R': return hex_parse_integer(optarg, 1, MOST_ROUNDS, &line->rounds, error) || hex_fail_at(error, "--rounds");
    case 'O': return take_observer(&line->observers, optarg, error);
    case 'F':
        line->world = optarg;
        line->scene.is_kept = true;
        return optarg[0] || hex_fail(error, "--world needs the name of a file");
    case 'u': line->until_rest = true; return true;
    case 'j': line->json = true; return true;
    case 'p': line->paused = true; return true;
    case 'U': line->unsaved = true; return true;
    case 'W': line->watch = true; return true;
    case 'E': line->explain = true; return true;
    case HEX_OUTPUT_OPTION: line->output = optarg; return true;
    case 'c': line->cells = optarg; return true;
    case 'n': line->counts = optarg; return true;
    case 'f': line->field = optarg; return true;
    case 'k': line->checkpoint = optarg; return true;
    case 'C': line->config = optarg; return true;
    case 'r': line->seed = optarg; return true;
    case 'w': line->worlds = optarg; return true;
    case 'S': line->socket = optarg; return true;
    case 's':
        hex_texts_add(&line->scene.overrides, hex_copy_text(optarg));
        return (strchr(optarg, '=') && strcspn(optarg, ".") < strcspn(optarg, "=")) ||
               hex_fail(error, "--set %.60s: write it as SECTION.KEY=VALUE, such as world.seed=2", optarg);
    default: return false;
    }
}

/* Returns how many arguments come before them. */
static int cut_off_flags(hex_command_line *line, int count, char **arguments) {
    int before = 0;
    while (before < count && strcmp(arguments[before], "--") != 0) before++;
    line->flags = arguments + HEX_MIN(before + 1, count);
    line->flag_count = (int)(arguments + count - line->flags);
    return before;
}

static const char *scene_of(const hex_command *command, hex_command_line *line) {
    if (!command->takes_scene) return line->operand_count ? line->operands[0] : NULL;
    line->found_scene = line->operand_count ? hex_find_scene(&line->install_paths, line->operands[0])
                                            : hex_format("%s/island.ini", line->install_paths.scenes);
    return line->found_scene;
}

static int parse_and_run(const hex_command *command, hex_command_line *line, int count, char **arguments,
                         hex_error *error) {
    struct option options[HEX_COUNT(all_options) + 1] = {{0}};
    for (size_t i = 0, taken = 0; i < HEX_COUNT(all_options); i++)
        if (all_options[i].val == HEX_HELP_OPTION || strchr(command->options, all_options[i].val))
            options[taken++] = all_options[i];
    if (command->takes_flags) count = cut_off_flags(line, count, arguments);
    for (int option = 0; (option = hex_next_option(count, arguments, options, error)) != HEX_NO_MORE_OPTIONS;) {
        if (option == HEX_HELP_OPTION) {
            fputs(command->help, stdout);
            return HEX_EXIT_OK;
        }
        if (take_option(line, option, error)) continue;
        const hex_error cause = *error;
        if (command->takes_flags && strstr(cause.text, "no option") && !strstr(cause.text, "did you mean"))
            hex_error_set(error, "%s; the compiler's flags go after --", cause.text);
        return HEX_EXIT_MISUSED;
    }
    line->operands = arguments + optind;
    line->operand_count = count - optind;
    line->scene.path = scene_of(command, line);
    if (line->operand_count < command->fewest_operands)
        hex_error_set(error, "needs %s", command->operands);
    else if (line->operand_count > command->most_operands)
        hex_error_set(error, "takes %s, but \"%.60s\" follows it", command->operands,
                      line->operands[command->most_operands]);
    else
        return command->run(line, error);
    return HEX_EXIT_MISUSED;
}

/* Under qemu-user the program cannot start itself, unless the kernel hands such programs to qemu. */
static const char *trial_program(void) {
    const char *no_trial = getenv("HEXWORLD_NO_TRIAL");
    return no_trial && strcmp(no_trial, "1") == 0 ? NULL : "/proc/self/exe";
}

static int run_command(const hex_command *command, int count, char **arguments) {
    hex_error error = {""};
    char *folder = hex_program_folder(), *title = hex_format("hexworld %s", command->name);
    hex_command_line line = {.ticks = -1, .scene = {.trial_program = trial_program(), .report = hex_print_report}};
    hex_install_paths_init(&line.install_paths, folder, HEX_FROM_PROGRAM);
    line.scene.shipped_plugins = line.install_paths.all_plugins;
    line.scene.policy = (hex_source_policy){.install_paths = &line.install_paths, .prints_messages = true};
    int status = parse_and_run(command, &line, count, arguments, &error);
    if (status == HEX_EXIT_OK && (fflush(stdout) != 0 || ferror(stdout))) {
        hex_error_set(&error, "standard output: %s", strerror(errno));
        status = HEX_EXIT_FAILED;
    }
    if (status == HEX_EXIT_FAILED && line.found_scene && strstr(error.text, line.found_scene) == error.text)
        hex_suggest_scene(&line.install_paths, line.found_scene, &error);
    if (status == HEX_EXIT_MISUSED) hex_exit_misused(title, &error);
    if (status == HEX_EXIT_FAILED && error.text[0]) hex_exit_failed("hexworld", &error);
    hex_texts_finish(&line.scene.overrides);
    hex_install_paths_finish(&line.install_paths);
    free(line.observers.items);
    free(line.found_scene);
    free(folder);
    free(title);
    return status;
}

int main(int count, char **arguments) {
    if (count < 2) {
        print_usage(stderr);
        return HEX_EXIT_MISUSED;
    }
    const char *name = arguments[1];
    if (strcmp(name, HEX_TRIAL_COMMAND) == 0) hex_module_try();
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0) {
        print_usage(stdout);
        return HEX_EXIT_OK;
    }
    if (strcmp(name, "--version") == 0) {
        puts("hexworld " HEX_VERSION);
        return HEX_EXIT_OK;
    }
    signal(SIGCHLD, SIG_DFL); /* if the parent ignored it, no child's status could be read */
    hex_guess guess = {.typed = name};
    for (size_t i = 0; i < HEX_COUNT(commands); i++) {
        if (strcmp(commands[i]->name, name) == 0) return run_command(commands[i], count - 1, arguments + 1);
        hex_guess_offer(&guess, commands[i]->name);
    }
    hex_error error;
    hex_error_set(&error, "there is no command \"%.60s\"%s", name, guess.advice);
    return hex_exit_misused("hexworld", &error);
}
