/* Reads command lines, for both programs. */
#ifndef HEX_BASE_ARGUMENTS_H
#define HEX_BASE_ARGUMENTS_H

#include <getopt.h>

#include "base/error.h"

enum { HEX_EXIT_OK = 0, HEX_EXIT_FAILED = 1, HEX_EXIT_MISUSED = 2 };

/* What hex_next_option returns, besides the `val` of an option. */
enum { HEX_NO_MORE_OPTIONS = -1, HEX_BAD_OPTION = '?', HEX_HELP_OPTION = 'h', HEX_OUTPUT_OPTION = 'o' };

/* getopt_long, with errors of our own. `options` should have {"help", no_argument, NULL, HEX_HELP_OPTION}.
 * Only --help and --output have short forms. */
int hex_next_option(int count, char **arguments, const struct option *options, hex_error *error);

/* Each prints one line, and returns the exit status. `command` is such as "hexworld run". */
int hex_exit_misused(const char *command, const hex_error *error);
int hex_exit_failed(const char *program, const hex_error *error);

#endif
