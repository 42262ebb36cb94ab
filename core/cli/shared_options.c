/* Parses those shared options that are more than a plain value. */
#include "cli/shared_options.h"

bool hex_parse_set_option(void *values, const char *text, hex_error *error) {
    hex_command_line *line = values;
    hex_texts_add(&line->scene.overrides, hex_copy_text(text));
    return (strchr(text, '=') && strcspn(text, ".") < strcspn(text, "=")) ||
           hex_fail(error, "--set %.60s: write it as SECTION.KEY=VALUE, such as world.seed=2", text);
}

bool hex_parse_world_option(void *values, const char *text, hex_error *error) {
    hex_command_line *line = values;
    line->world = text;
    line->scene.is_kept = true;
    return text[0] || hex_fail(error, "--world needs the name of a file");
}
