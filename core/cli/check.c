/* `hexworld check`: tests a plugin. */
#include "cli/cli.h"

static int check(const hex_command_line *line, hex_error *error) {
    hex_error_set(error, "%s: cannot be checked yet", line->words[0]);
    return HEX_EXIT_FAILED;
}

const hex_command hex_check_command = {.name = "check",
                                       .summary = "test a plugin",
                                       .help = "Usage: hexworld check PLUGIN.so\n",
                                       .options = "Crwsj",
                                       .fewest_words = 1,
                                       .most_words = 1,
                                       .words = "one plugin",
                                       .run = check};
