/* Parses options by their table, and prints that table as help, as a man page and for the shell's completion. */
#include "base/arguments.h"

#include <getopt.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/parse.h"

/* getopt_long returns a short option as its letter, and a long one as its index in the table plus this. */
enum { FIRST_LONG_CODE = UCHAR_MAX + 1 };

/* In columns. A label that is wider than WIDEST_LABEL gets a line of its own. */
enum { HELP_WIDTH = 80, MARGIN = 2, WIDEST_LABEL = 24 };

static const hex_option help_option = {.name = "help", .letter = 'h'};

static int count_options(const hex_option *options) {
    int count = 0;
    while (options && options[count].name) count++;
    return count;
}

/* --help comes after the table's own. */
static const hex_option *option_at(const hex_option *options, int index) {
    return index < count_options(options) ? &options[index] : &help_option;
}

/* Parsing */

static bool store(const hex_option *option, void *values, const char *text, hex_error *error) {
    if (option->parse) return option->parse(values, text, error);
    void *member = (char *)values + option->offset;
    switch (option->type) {
    case HEX_FLAG_OPTION: *(bool *)member = true; break;
    case HEX_TEXT_OPTION: *(const char **)member = text; break;
    case HEX_INT32_OPTION: return hex_parse_int32(text, (int32_t)option->min, (int32_t)option->max, member, error);
    case HEX_INT64_OPTION: return hex_parse_integer(text, option->min, option->max, member, error);
    }
    return true;
}

/* `code` is getopt_long's, for the argument before `optind`. */
static void explain_refusal(const hex_option *options, int code, char **arguments, hex_error *error) {
    char typed[64];
    snprintf(typed, sizeof typed, "%.*s", (int)strcspn(arguments[optind - 1], "="), arguments[optind - 1]);
    hex_guess guess = {.typed = typed};
    for (int i = 0; i <= count_options(options); i++) {
        char spelled[HEX_MAX_NAME];
        snprintf(spelled, sizeof spelled, "--%s", option_at(options, i)->name);
        hex_guess_offer(&guess, spelled);
    }
    if (code == ':')
        hex_error_set(error, "%s needs a value", typed);
    else if (optopt >= FIRST_LONG_CODE)
        hex_error_set(error, "%s takes no value", typed);
    else if (optopt)
        hex_error_set(error, "there is no option -%c", optopt);
    else
        hex_error_set(error, "there is no option %s%s", typed, guess.advice);
}

static hex_options_result take_option(const hex_option *options, int code, char **arguments, void *values,
                                      hex_error *error) {
    for (int i = 0; i <= count_options(options); i++) {
        const hex_option *option = option_at(options, i);
        if (code != FIRST_LONG_CODE + i && code != option->letter) continue;
        if (option == &help_option) return HEX_HELP_WANTED;
        if (store(option, values, optarg, error)) return HEX_OPTIONS_READ;
        if (strncmp(error->text, "--", 2) != 0 || strncmp(error->text + 2, option->name, strlen(option->name)) != 0)
            hex_error_locate(error, "--%s", option->name);
        return HEX_OPTIONS_REFUSED;
    }
    explain_refusal(options, code, arguments, error);
    return HEX_OPTIONS_REFUSED;
}

hex_options_result hex_parse_options(const hex_option *options, int count, char **arguments, void *values,
                                     int *first_operand, hex_error *error) {
    const int rows = count_options(options) + 1;
    struct option *names = hex_new(rows + 1, sizeof *names);
    char *letters = hex_new(2 * rows + 2, 1), *next = letters;
    *next++ = ':'; /* so that getopt_long prints no errors of its own */
    for (int i = 0; i < rows; i++) {
        const hex_option *option = option_at(options, i);
        names[i] =
            (struct option){option->name, option->value ? required_argument : no_argument, NULL, FIRST_LONG_CODE + i};
        if (option->letter) *next++ = option->letter;
        if (option->letter && option->value) *next++ = ':';
    }
    hex_options_result result = HEX_OPTIONS_READ;
    for (int code = 0; result == HEX_OPTIONS_READ && (code = getopt_long(count, arguments, letters, names, NULL)) >= 0;)
        result = take_option(options, code, arguments, values, error);
    *first_operand = optind;
    free(names);
    free(letters);
    return result;
}

/* The lists that the help and the man page both show */

typedef struct entry {
    char label[64];
    const char *help;
} entry;

typedef HEX_ARRAY(entry) entries;

static void add_entry(entries *list, const char *prefix, const char *name, const char *value, const char *help) {
    entry *added = HEX_PUSH(*list);
    snprintf(added->label, sizeof added->label, "%s%s%s%s", prefix, name, value ? " " : "", value ? value : "");
    added->help = help ? help : "";
}

static entries options_of(const hex_syntax *syntax) {
    entries list = {0};
    for (const hex_option *option = syntax->options; option && option->name; option++) {
        char dashes[sizeof "-o, --"] = "--";
        if (option->letter) snprintf(dashes, sizeof dashes, "-%c, --", option->letter);
        add_entry(&list, dashes, option->name, option->value, option->help);
    }
    return list;
}

static entries keywords_of(const hex_syntax *syntax) {
    entries list = {0};
    for (const hex_keyword *keyword = syntax->keywords; keyword && keyword->name; keyword++)
        add_entry(&list, "", keyword->name, keyword->arguments, keyword->help);
    return list;
}

static entries commands_of(const hex_syntax *syntax) {
    entries list = {0};
    for (const hex_syntax *const *command = syntax->commands; command && *command; command++)
        add_entry(&list, "", (*command)->name, NULL, (*command)->summary);
    return list;
}

static char *synopsis_of(const hex_syntax *parent, const hex_syntax *syntax) {
    return hex_format("%s%s%s %s", parent ? parent->name : "", parent ? " " : "", syntax->name, syntax->usage);
}

/* Help */

/* The cursor is at `indent`, and each further line starts there too. */
static void print_wrapped(const char *text, int indent, FILE *stream) {
    for (int column = indent; *text;) {
        const int length = (int)strcspn(text, " \n");
        if (column > indent && (text[-1] == '\n' || column + 1 + length > HELP_WIDTH))
            column = fprintf(stream, "\n%*s", indent, "") - 1;
        column += fprintf(stream, "%s%.*s", column > indent ? " " : "", length, text);
        text += length + (text[length] != '\0');
    }
    fputc('\n', stream);
}

/* Frees the list. */
static void print_list(const char *title, entries list, FILE *stream) {
    int widest = 0;
    for (size_t i = 0; i < list.count; i++) widest = HEX_MAX(widest, (int)strlen(list.items[i].label));
    const int indent = MARGIN + HEX_MIN(widest, WIDEST_LABEL) + MARGIN;
    if (list.count) fputc('\n', stream);
    if (title) fprintf(stream, "%s:\n", title);
    for (size_t i = 0; i < list.count; i++) {
        int column = fprintf(stream, "%*s%s", MARGIN, "", list.items[i].label);
        if (column + MARGIN > indent) fputc('\n', stream), column = 0;
        if (list.items[i].help[0]) fprintf(stream, "%*s", indent - column, "");
        print_wrapped(list.items[i].help, indent, stream);
    }
    free(list.items);
}

void hex_print_help(const hex_syntax *parent, const hex_syntax *syntax, FILE *stream) {
    char *synopsis = synopsis_of(parent, syntax);
    fprintf(stream, "Usage: %s\n", synopsis);
    free(synopsis);
    print_wrapped(syntax->description, 0, stream);
    print_list(NULL, options_of(syntax), stream);
    print_list(syntax->keywords_title, keywords_of(syntax), stream);
    print_list(NULL, commands_of(syntax), stream);
    if (syntax->epilogue) fputc('\n', stream), print_wrapped(syntax->epilogue, 0, stream);
}

/* The man page */

/* Prints a line of requests, and then the text, escaped. What lies between backquotes is bold. */
static void print_roff(const char *requests, const char *text) {
    printf("%s\\&", requests);
    for (bool is_bold = false; *text; text++) {
        switch (*text) {
        case '`': is_bold = !is_bold, fputs(is_bold ? "\\fB" : "\\fR", stdout); break;
        case '\n': fputs("\n.br\n\\&", stdout); break;
        case '\\': fputs("\\e", stdout); break;
        case '-': fputs("\\-", stdout); break;
        case '"': fputs("\\(dq", stdout); break;
        case '\'': fputs("\\(aq", stdout); break;
        default: putchar(*text);
        }
    }
    putchar('\n');
}

/* Frees the list. */
static void print_roff_list(const char *title, entries list) {
    if (title) print_roff(".PP\n", title);
    for (size_t i = 0; i < list.count; i++) {
        print_roff(".TP\n.B ", list.items[i].label);
        print_roff("", list.items[i].help);
    }
    free(list.items);
}

static void print_man_page(const hex_syntax *parent, const hex_syntax *syntax) {
    char *synopsis = synopsis_of(parent, syntax);
    if (parent) printf(".SS %s\n", syntax->name);
    print_roff(parent ? ".B " : ".SH SYNOPSIS\n.B ", synopsis);
    free(synopsis);
    print_roff(parent ? ".PP\n" : ".SH DESCRIPTION\n", syntax->description);
    print_roff_list(NULL, options_of(syntax));
    print_roff_list(syntax->keywords_title, keywords_of(syntax));
    print_roff_list(NULL, commands_of(syntax));
    if (syntax->epilogue) print_roff(".PP\n", syntax->epilogue);
    if (syntax->commands) puts(".SH COMMANDS");
    for (const hex_syntax *const *command = syntax->commands; command && *command; command++)
        print_man_page(syntax, *command);
}

/* Completion */

static void offer(hex_completion completion) {
    if (completion.files) printf("files %s\n", completion.files);
    for (const char *const *choice = completion.choices; choice && *choice; choice++) printf("word %s\n", *choice);
}

static bool is_spelled(const hex_option *option, const char *word) {
    if (strncmp(word, "--", 2) == 0) return strcmp(word + 2, option->name) == 0;
    return option->letter && strcmp(word, (char[]){'-', option->letter, '\0'}) == 0;
}

/* `words` are those after the program's or the command's name, and the cursor is in the last. The shell keeps those
 * offers that start with it. */
static void complete(const hex_syntax *syntax, int count, char **words) {
    if (syntax->commands && count > 1) {
        for (const hex_syntax *const *command = syntax->commands; *command; command++)
            if (strcmp((*command)->name, words[0]) == 0) complete(*command, count - 1, words + 1);
        return;
    }
    /* Bash makes three words of --name=value. */
    const int before = count > 2 && strcmp(words[count - 2], "=") == 0 ? count - 3 : count - 2;
    for (const hex_option *option = syntax->options; before >= 0 && option && option->name; option++) {
        if (!option->value || !is_spelled(option, words[before])) continue;
        offer(option->completion);
        return;
    }
    const bool offers_operands = syntax->commands || syntax->keywords || syntax->operands.files;
    if (words[count - 1][0] == '-' || !offers_operands) {
        for (int i = 0; i <= count_options(syntax->options); i++)
            printf("word --%s\n", option_at(syntax->options, i)->name);
        if (syntax->commands) puts("word --version");
    }
    if (words[count - 1][0] == '-') return;
    offer(syntax->operands);
    for (const hex_keyword *keyword = syntax->keywords; keyword && keyword->name; keyword++)
        printf("word %s\n", keyword->name);
    for (const hex_syntax *const *command = syntax->commands; command && *command; command++)
        printf("word %s\n", (*command)->name);
}

bool hex_run_hidden_command(const hex_syntax *program, int count, char **arguments) {
    if (count == 2 && strcmp(arguments[1], "__man") == 0)
        print_man_page(NULL, program);
    else if (count > 2 && strcmp(arguments[1], "__complete") == 0)
        complete(program, count - 2, arguments + 2);
    else
        return false;
    return true;
}

int hex_exit_misused(const char *command, const hex_error *error) {
    fprintf(stderr, "%s: %s (see `%s --help`)\n", command, error->text, command);
    return HEX_EXIT_MISUSED;
}

int hex_exit_failed(const char *program, const hex_error *error) {
    fprintf(stderr, "%s: %s\n", program, error->text);
    return HEX_EXIT_FAILED;
}
