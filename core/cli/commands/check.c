/* `hexworld check`: tests a plugin, and prints the report. */
#include "check/check.h"

#include "base/parse.h"
#include "cli/shared_options.h"

typedef struct check_arguments {
    hex_command_line line;
    const char *config;
    uint64_t seed;
    int32_t worlds; /* 0 if not given */
} check_arguments;

static const char *text_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static long long number_at(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

static void print_point(const json_t *object, const char *key, const char *format) {
    const json_t *point = json_object_get(object, key);
    printf(format, json_integer_value(json_array_get(point, 0)), json_integer_value(json_array_get(point, 1)),
           json_integer_value(json_array_get(point, 2)));
}

/* Prints nothing for an empty list. */
static void print_list(const json_t *object, const char *key, const char *before, const char *between) {
    const json_t *list = json_object_get(object, key);
    for (size_t i = 0; i < json_array_size(list); i++)
        printf("%s%s%s", i ? between : before, json_string_value(json_array_get(list, i)),
               i + 1 == json_array_size(list) ? "\n" : "");
}

static void print_neighbourhood(const json_t *failure) {
    const bool shrunk = json_is_true(json_object_get(failure, "shrunk"));
    const json_t *cells = json_object_get(failure, "cells");
    print_point(failure, "position", "\nAt (%lld, %lld, %lld)");
    printf(", tick %lld, in a world of ", number_at(failure, "tick"));
    print_point(failure, "size", "%lld %lld %lld");
    printf(" with seed %lld", number_at(failure, "seed"));
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (json_object_get(failure, "params"), name, value)
        printf(", %s = %s", name, json_string_value(value));
    puts(":");
    for (size_t i = 0; i < json_array_size(cells); i++)
        printf("  %-22s %s\n", text_at(json_array_get(cells, i), "way"), text_at(json_array_get(cells, i), "cell"));
    if (number_at(failure, "more_cells")) printf("  and %lld more\n", number_at(failure, "more_cells"));
    printf("  %-22s air\n", shrunk ? "elsewhere" : "elsewhere in reach");
    if (!shrunk) puts("These cells alone do not show it again, so it may depend on earlier calls.");
    if (text_at(failure, "config")[0])
        printf("\nThe first tick of this config makes that call:\n\n%s", text_at(failure, "config"));
}

static void print_report(const json_t *report) {
    const json_t *failure = json_object_get(report, "failure");
    const char *rule = text_at(failure, "rule");
    if (json_is_object(failure)) {
        printf("%s: not sound: %s %s\n", text_at(report, "plugin"), rule[0] ? rule : "it", text_at(failure, "message"));
        print_list(failure, "details", "  ", "\n  ");
    } else {
        printf("%s: sound in %lld calls on %lld worlds\n", text_at(report, "plugin"), number_at(report, "calls"),
               number_at(report, "worlds"));
        print_list(report, "kernels", "  row kernels agree: ", ", ");
        print_list(report, "makes", "  makes: ", ", ");
        print_list(report, "destroys", "  destroys: ", ", ");
        if (!json_array_size(json_object_get(report, "makes"))) puts("  makes and destroys no block");
    }
    print_list(report, "notes", "  note: ", "\n  note: ");
    if (rule[0]) print_neighbourhood(failure);
}

static int check(const hex_command_line *line, hex_error *error) {
    const check_arguments *arguments = (const check_arguments *)line;
    hex_check_options options = {.plugin = line->operands[0],
                                 .seed = arguments->seed,
                                 .worlds = arguments->worlds,
                                 .overrides = &line->scene.overrides,
                                 .shipped_plugins = line->scene.shipped_plugins,
                                 .trial_program = line->scene.trial_program,
                                 .install_paths = &line->install_paths};
    char *config = arguments->config ? hex_find_scene(&line->install_paths, arguments->config) : NULL;
    options.config = config;
    json_t *report = hex_check_plugin(&options);
    free(config);
    const json_t *failure = json_object_get(report, "failure");
    const bool sound = json_is_true(json_object_get(report, "sound"));
    if (line->json) {
        json_dumpf(report, stdout, 0);
        putchar('\n');
    } else if (strcmp(text_at(failure, "kind"), "load") == 0) {
        hex_error_set(error, "%s", text_at(failure, "message"));
    } else {
        print_report(report);
    }
    json_decref(report);
    return sound ? HEX_EXIT_OK : HEX_EXIT_FAILED;
}

static bool parse_seed(void *values, const char *text, hex_error *error) {
    return hex_parse_seed(text, &((check_arguments *)values)->seed, error);
}

static const hex_option option_table[] = {
    {"config", "CONFIG", "use the blocks and parameters of this file, or shipped scene",
     HEX_STORE_IN(check_arguments, config), .completion.files = HEX_ANY_FILE},
    HEX_SET_OPTION,
    {"worlds", "N", "try N worlds; default: 512, or 256 for a reach over 2", HEX_STORE_IN(check_arguments, worlds),
     .min = 1, .max = 1000000},
    {"seed", "N", "try other worlds; default: 0", .parse = parse_seed},
    HEX_JSON_OPTION("print the report as one JSON object"),
    {0},
};

static const check_arguments defaults = {0};

const hex_command hex_check_command = {
    .syntax = {.name = "check",
               .summary = "test a plugin on random worlds",
               .usage = "PLUGIN.so [OPTION]...",
               .description = "Tests a plugin on random worlds, in another process, and exits 0 only if it is sound. "
                              "It finds crashes, hangs, calls past the reach, hidden state, and row kernels or filters "
                              "that disagree with execute. A failure is shrunk to the few cells that show it.",
               .options = option_table,
               .operands.files = "*.so"},
    .defaults = &defaults,
    .defaults_size = sizeof defaults,
    .fewest_operands = 1,
    .most_operands = 1,
    .expected = "one plugin",
    .run = check,
};
