/* Reads gravity, the day, and which of the world's sides are open sea. */
#include "config/physics_keys.h"

#include <strings.h>

enum { ALL_SIDES = HEX_LOW_X | HEX_HIGH_X | HEX_LOW_Z | HEX_HIGH_Z };

/* None if the word names no side. */
static uint32_t sides_named(const char *word) {
    static const struct {
        const char *word;
        uint32_t sides;
    } names[] = {{"-x", HEX_LOW_X}, {"+x", HEX_HIGH_X}, {"-z", HEX_LOW_Z}, {"+z", HEX_HIGH_Z}, {"all", ALL_SIDES},
                 {"−x", HEX_LOW_X}, {"−z", HEX_LOW_Z},  {"–x", HEX_LOW_X}, {"–z", HEX_LOW_Z}};
    for (size_t i = 0; i < HEX_COUNT(names); i++)
        if (strcasecmp(word, names[i].word) == 0) return names[i].sides;
    return 0;
}

static bool parse_sides(const char *text, uint32_t *sides, hex_error *error) {
    static const char advice[] = "use any of -x, +x, -z and +z, or all";
    char *copy = hex_copy_text(text), *rest = NULL, *word = strtok_r(copy, " \t,", &rest);
    for (*sides = 0; word && sides_named(word); word = strtok_r(NULL, " \t,", &rest)) *sides |= sides_named(word);
    const bool sound = word ? hex_fail(error, "\"%.60s\" is no side of the world; %s", word, advice)
                            : *sides || hex_fail(error, "names no side; %s", advice);
    free(copy);
    return sound;
}

static bool read_sea(hex_keys *keys, int32_t height, hex_physics *physics, hex_name *block) {
    physics->sea_sides = ALL_SIDES;
    *block = (hex_name){"water"};
    const char *text = hex_key_text(keys, "sides");
    if (text) hex_keys_check(keys, parse_sides(text, &physics->sea_sides, keys->error));
    const bool has_level = hex_key_integer(keys, "level", 0, height - 1, &physics->sea_level);
    text = hex_key_text(keys, "block");
    if (text) hex_keys_check(keys, hex_name_init(block, text, keys->error));
    hex_keys_require(keys, has_level, "a level, which is the y of its top cells, such as level = 8");
    return hex_keys_finish(keys);
}

bool hex_is_day_key(hex_section_kind kind, const char *key) {
    return kind == HEX_WORLD_SECTION && (strcmp(key, "day") == 0 || strcmp(key, "hour") == 0);
}

void hex_read_day(hex_keys *keys, hex_day *day) {
    *day = (hex_day){.first_hour = HEX_NOON};
    hex_key_integer(keys, "day", 0, HEX_LONGEST_DAY, &day->ticks);
    hex_key_decimal(keys, "hour", 0, HEX_HOURS * HEX_ONE, &day->first_hour);
}

bool hex_read_physics(const hex_document *document, int32_t height, hex_physics *physics, hex_name *sea_block,
                      hex_error *error) {
    *physics = (hex_physics){.gravity = HEX_DEFAULT_GRAVITY};
    *sea_block = (hex_name){0};
    hex_keys keys = {.section = hex_document_find(document, HEX_WORLD_SECTION, ""), .error = error};
    hex_read_day(&keys, &physics->day);
    if (keys.failed) return false;
    keys = (hex_keys){.section = hex_document_find(document, HEX_PHYSICS_SECTION, ""), .error = error};
    hex_key_decimal(&keys, "gravity", HEX_LEAST_GRAVITY, HEX_MOST_GRAVITY, &physics->gravity);
    if (!hex_keys_finish(&keys)) return false;
    keys = (hex_keys){.section = hex_document_find(document, HEX_SEA_SECTION, ""), .error = error};
    return !keys.section || read_sea(&keys, height, physics, sea_block);
}
