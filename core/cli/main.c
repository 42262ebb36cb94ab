/* Finds the command that is asked for, parses its arguments, and runs it. */
#include <errno.h>
#include <signal.h>

#include "base/file.h"
#include "cli/command.h"
#include "cli/stored_world.h"
#include "daemon/report.h"
#include "host/trial.h"
#include "scene/scene_names.h"

static const hex_syntax *const commands[] = {
    &hex_play_command.syntax,   &hex_run_command.syntax,    &hex_serve_command.syntax,
    &hex_ctl_command.syntax,    &hex_new_command.syntax,    &hex_build_command.syntax,
    &hex_check_command.syntax,  &hex_rules_command.syntax,  &hex_bench_command.syntax,
    &hex_worlds_command.syntax, &hex_pack_command.syntax,   &hex_unpack_command.syntax,
    &hex_replay_command.syntax, &hex_export_command.syntax, NULL};

static const hex_syntax program = {
    .name = "hexworld",
    .usage = "COMMAND [ARGUMENT]...",
    .description = "A world of hexagonal prisms, whose rules are plugins.",
    .commands = commands,
    .epilogue = "`hexworld COMMAND --help` says more, and `hexworld --version` gives the version.",
};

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
    if (command->takes_flags) count = cut_off_flags(line, count, arguments);
    int first_operand = 0;
    const hex_options_result result =
        hex_parse_options(command->syntax.options, count, arguments, line, &first_operand, error);
    if (result == HEX_HELP_WANTED) {
        hex_print_help(&program, &command->syntax, stdout);
        return HEX_EXIT_OK;
    }
    if (result == HEX_OPTIONS_REFUSED) {
        const hex_error cause = *error;
        if (command->takes_flags && strstr(cause.text, "no option") && !strstr(cause.text, "did you mean"))
            hex_error_set(error, "%s; the compiler's flags go after --", cause.text);
        return HEX_EXIT_MISUSED;
    }
    line->operands = arguments + first_operand;
    line->operand_count = count - first_operand;
    line->scene.path = scene_of(command, line);
    if (line->operand_count < command->fewest_operands)
        hex_error_set(error, "needs %s", command->expected);
    else if (line->operand_count > command->most_operands)
        hex_error_set(error, "takes %s, but \"%.60s\" follows it", command->expected,
                      line->operands[command->most_operands]);
    else if (command->takes_world && !hex_open_stored_world(line, command != &hex_pack_command, error))
        return HEX_EXIT_FAILED;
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
    char *folder = hex_program_folder(), *title = hex_format("hexworld %s", command->syntax.name);
    hex_command_line *line =
        command->defaults ? hex_copy(command->defaults, command->defaults_size) : hex_new(1, sizeof *line);
    line->scene = (hex_scene_options){.trial_program = trial_program(), .report = hex_print_report};
    hex_install_paths_init(&line->install_paths, folder, HEX_FROM_PROGRAM);
    line->scene.shipped_plugins = line->install_paths.all_plugins;
    line->scene.policy = (hex_source_policy){.install_paths = &line->install_paths, .prints_messages = true};
    int status = parse_and_run(command, line, count, arguments, &error);
    if (status == HEX_EXIT_OK && (fflush(stdout) != 0 || ferror(stdout))) {
        hex_error_set(&error, "standard output: %s", strerror(errno));
        status = HEX_EXIT_FAILED;
    }
    if (status == HEX_EXIT_FAILED && line->found_scene && strstr(error.text, line->found_scene) == error.text)
        hex_suggest_scene(&line->install_paths, line->found_scene, &error);
    if (status == HEX_EXIT_MISUSED) hex_exit_misused(title, &error);
    if (status == HEX_EXIT_FAILED && error.text[0]) hex_exit_failed("hexworld", &error);
    hex_texts_finish(&line->scene.overrides);
    hex_install_paths_finish(&line->install_paths);
    if (command->finish) command->finish(line);
    hex_close_stored_world(line);
    free(line->found_scene);
    free(line);
    free(folder);
    free(title);
    return status;
}

int main(int count, char **arguments) {
    if (count < 2) {
        hex_print_help(NULL, &program, stderr);
        return HEX_EXIT_MISUSED;
    }
    const char *name = arguments[1];
    if (strcmp(name, HEX_TRIAL_COMMAND) == 0) hex_module_try();
    if (hex_run_hidden_command(&program, count, arguments)) return HEX_EXIT_OK;
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0) {
        hex_print_help(NULL, &program, stdout);
        return HEX_EXIT_OK;
    }
    if (strcmp(name, "--version") == 0) {
        puts("hexworld " HEX_VERSION);
        return HEX_EXIT_OK;
    }
    signal(SIGCHLD, SIG_DFL); /* if the parent ignored it, no child's status could be read */
    hex_guess guess = {.typed = name};
    for (size_t i = 0; commands[i]; i++) {
        if (strcmp(commands[i]->name, name) == 0)
            return run_command((const hex_command *)commands[i], count - 1, arguments + 1);
        hex_guess_offer(&guess, commands[i]->name);
    }
    hex_error error;
    hex_error_set(&error, "there is no command \"%.60s\"%s", name, guess.advice);
    return hex_exit_misused("hexworld", &error);
}
