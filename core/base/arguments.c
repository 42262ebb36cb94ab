/* Options, and the lines that a program ends with. */
#include "base/arguments.h"

#include <stdio.h>

#include "base/text.h"

int hex_next_option(int count, char **arguments, const struct option *options, hex_error *error) {
    const char *letters = ":h";
    for (const struct option *each = options; each->name; each++)
        if (each->val == HEX_OUTPUT_OPTION && strcmp(each->name, "output") == 0) letters = ":ho:";
    int option = getopt_long(count, arguments, letters, options, NULL);
    if (option != ':' && option != '?') return option;
    char typed[64];
    snprintf(typed, sizeof typed, "%.*s", (int)strcspn(arguments[optind - 1], "="), arguments[optind - 1]);
    hex_guess guess = {.typed = typed};
    for (; options->name; options++) {
        char spelled[HEX_MAX_NAME];
        snprintf(spelled, sizeof spelled, "--%s", options->name);
        hex_guess_offer(&guess, spelled);
    }
    if (option == ':')
        hex_error_set(error, "%s needs a value", typed);
    else if (strncmp(typed, "--", 2) != 0 && optopt)
        hex_error_set(error, "there is no option -%c", optopt);
    else if (optopt)
        hex_error_set(error, "%s takes no value", typed);
    else
        hex_error_set(error, "there is no option %s%s", typed, guess.advice);
    return HEX_BAD_OPTION;
}

int hex_exit_misused(const char *command, const hex_error *error) {
    fprintf(stderr, "%s: %s (see `%s --help`)\n", command, error->text, command);
    return HEX_EXIT_MISUSED;
}

int hex_exit_failed(const char *program, const hex_error *error) {
    fprintf(stderr, "%s: %s\n", program, error->text);
    return HEX_EXIT_FAILED;
}
