/* Describes a command line by a table of options, from which come its parsing, help, man page and completion. */
#ifndef HEX_BASE_ARGUMENTS_H
#define HEX_BASE_ARGUMENTS_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include "base/error.h"

enum { HEX_EXIT_OK = 0, HEX_EXIT_FAILED = 1, HEX_EXIT_MISUSED = 2 };

/* What the shell offers for an option's value, or for an operand. All zero is nothing. */
typedef struct hex_completion {
    const char *files;          /* patterns, as in "*.c *.cpp"; folders are then offered too */
    const char *const *choices; /* null-terminated */
} hex_completion;

#define HEX_ANY_FILE "*"
#define HEX_ONLY_FOLDERS "/" /* no file's name matches it */

typedef enum hex_option_type {
    HEX_FLAG_OPTION,
    HEX_TEXT_OPTION,
    HEX_INT32_OPTION,
    HEX_INT64_OPTION,
} hex_option_type;

/* A row of the table. Give either HEX_STORE_IN or `parse`. */
typedef struct hex_option {
    const char *name;  /* without its dashes */
    const char *value; /* the name of its value, as in "FILE"; null if it takes none */
    const char *help;
    char letter; /* its short form, or 0 */
    hex_option_type type;
    size_t offset;
    int64_t min, max; /* of an integer */
    /* Gets the whole struct of values. The option's name is put before an error that does not start with it. */
    bool (*parse)(void *values, const char *text, hex_error *error);
    hex_completion completion;
} hex_option;

/* The value goes into this member of the struct of values, and is read as the member's type says. */
/* clang-format off */
#define HEX_STORE_IN(values, member)                                                                              \
    .offset = offsetof(values, member),                                                                           \
    .type = _Generic(((values *)0)->member, /* NOLINT(bugprone-macro-parentheses): a type */                      \
                     bool: HEX_FLAG_OPTION, const char *: HEX_TEXT_OPTION, int32_t: HEX_INT32_OPTION,             \
                     int64_t: HEX_INT64_OPTION)
/* clang-format on */

/* An operand that is one of a fixed set, as a method of `hexworld ctl` is. */
typedef struct hex_keyword {
    const char *name;
    const char *arguments, *help; /* either may be null */
} hex_keyword;

/* A program or a command. Texts are wrapped as they are printed, and "\n" forces a line break.
 * Each list may be null, and ends with an entry that is all zero. --help is always added to the options. */
typedef struct hex_syntax {
    const char *name;
    const char *summary; /* for the list of commands */
    const char *usage;   /* what follows the name, as in "CONFIG [OPTION]..." */
    const char *description;
    const hex_option *options;
    hex_completion operands;
    const char *keywords_title;
    const hex_keyword *keywords;
    const struct hex_syntax *const *commands;
    const char *epilogue; /* may be null */
} hex_syntax;

typedef enum hex_options_result { HEX_OPTIONS_READ, HEX_HELP_WANTED, HEX_OPTIONS_REFUSED } hex_options_result;

/* Stores the options in `values`, and moves the operands to the end, from `*first_operand` on. As with getopt_long,
 * which it uses, a name may be cut short, and a process calls it once. */
hex_options_result hex_parse_options(const hex_option *options, int count, char **arguments, void *values,
                                     int *first_operand, hex_error *error);

/* `parent` is the program that has this command, or null. */
void hex_print_help(const hex_syntax *parent, const hex_syntax *syntax, FILE *stream);

/* Answers the two commands that are not for people, and is false for any other arguments:
 *   __man               prints the sections of the man page that docs/man/ leaves to the program
 *   __complete WORD...  prints what the last word could be, as lines "word WORD" and "files PATTERNS" */
bool hex_run_hidden_command(const hex_syntax *program, int count, char **arguments);

/* Each prints one line, and returns the exit status. `command` is such as "hexworld run". */
int hex_exit_misused(const char *command, const hex_error *error);
int hex_exit_failed(const char *program, const hex_error *error);

#endif
