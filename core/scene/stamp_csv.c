/* Reads and writes stamps. Names hold nothing that would need quotes, but a spreadsheet may add them. */
#include "scene/stamp_csv.h"

#include <stdio.h>

#include "base/parse.h"
#include "config/shape_keys.h"

enum { X, Y, Z, BLOCK, IMPURITY, RATIO, STRESS, HEAT, STATE, DIRECTION, LATENT, COUNT, COLUMNS };
enum { FARTHEST = 1000000, LONGEST_LINE = 1024 };

static const char *const titles[] = {"x",    "y",     "z",         "block",  "impurity", "ratio", "stress",
                                     "heat", "state", "direction", "latent", "count",    NULL};
static const struct {
    int32_t min, max;
} ranges[COLUMNS] = {[X] = {-FARTHEST, FARTHEST},  [Y] = {-FARTHEST, FARTHEST},    [Z] = {-FARTHEST, FARTHEST},
                     [RATIO] = {0, HEX_MAX_RATIO}, [STRESS] = {0, HEX_MAX_STRESS}, [HEAT] = {0, HEX_MAX_HEAT},
                     [STATE] = {0, UINT8_MAX},     [DIRECTION] = {0, HEX_TO_DOWN}, [LATENT] = {INT8_MIN, INT8_MAX},
                     [COUNT] = {1, HEX_MAX_LISTED}};

typedef struct stamp_reader {
    const hex_registry *registry;
    int32_t order[COLUMNS]; /* what each column of the file holds */
    int width;              /* 0 until the first line is read */
    int32_t last_block;
    hex_cell_list *cells;
} stamp_reader;

static bool read_titles(stamp_reader *reader, char *line, hex_error *error) {
    bool given[COLUMNS] = {0};
    for (char *word = NULL; (word = strsep(&line, ","));) {
        int32_t column = 0;
        if (!hex_parse_choice(hex_clean_value(word, false), titles, &column, error))
            return hex_fail_at(error, "a stamp is CSV that starts with the names of its columns");
        if (given[column]) return hex_fail(error, "there are two columns \"%s\"", titles[column]);
        given[column] = true;
        reader->order[reader->width++] = column;
    }
    for (int column = X; column <= BLOCK; column++)
        if (!given[column]) return hex_fail(error, "a stamp needs a column \"%s\"", titles[column]);
    return true;
}

/* A field that is empty stays null. */
static bool split(const stamp_reader *reader, char *line, const char *fields[COLUMNS], hex_error *error) {
    int count = 0;
    for (char *word = NULL; (word = strsep(&line, ",")); count++) {
        word = hex_clean_value(word, false);
        if (count < reader->width && word[0]) fields[reader->order[count]] = word;
    }
    if (count != reader->width) return hex_fail(error, "there are %d values for %d columns", count, reader->width);
    for (int column = X; column <= BLOCK; column++)
        if (!fields[column]) return hex_fail(error, "%s is empty", titles[column]);
    return true;
}

/* A name that is not known is seldom a typo here, so it gets no guess. */
static bool find_block(stamp_reader *reader, const char *text, hex_error *error) {
    const hex_registry *registry = reader->registry;
    hex_name name;
    if (strcmp(text, registry->blocks[reader->last_block].name.text) == 0) return true;
    if (!hex_name_init(&name, text, error)) return false;
    if (hex_registry_block(registry, name.text) == HEX_NO_BLOCK)
        return hex_fail(error, "this world has no block \"%s\"; add [rule.%s] or [block.%s] to its config", text, text,
                        text);
    return hex_find_block(registry, text, &reader->last_block, error);
}

static bool read_run(stamp_reader *reader, char *line, hex_error *error) {
    const hex_registry *registry = reader->registry;
    const char *fields[COLUMNS] = {0};
    if (!split(reader, line, fields, error)) return false;
    if (!find_block(reader, fields[BLOCK], error)) return false;
    hex_cell cell = hex_cell_from_bits(registry->blocks[reader->last_block].properties.fresh_);
    int32_t n[COLUMNS] = {[IMPURITY] = cell.impurity,
                          [RATIO] = fields[IMPURITY] ? HEX_MAX_RATIO : cell.ratio,
                          [STRESS] = (uint8_t)cell.stress,
                          [HEAT] = (uint8_t)cell.heat,
                          [STATE] = cell.state,
                          [COUNT] = 1};
    if (fields[IMPURITY] && !hex_find_impurity(registry, fields[IMPURITY], &n[IMPURITY], error)) return false;
    for (int column = 0; column < COLUMNS; column++)
        if (fields[column] && ranges[column].max &&
            !hex_parse_int32(fields[column], ranges[column].min, ranges[column].max, &n[column], error))
            return hex_fail_at(error, "%s", titles[column]);
    if (reader->cells->count + (size_t)n[COUNT] > HEX_MAX_LISTED)
        return hex_fail(error, "a stamp may have at most %d cells", HEX_MAX_LISTED);
    cell.impurity = n[RATIO] ? n[IMPURITY] & 15 : 0;
    cell.ratio = n[IMPURITY] ? n[RATIO] & 15 : 0;
    cell.stress = (int8_t)n[STRESS];
    cell.heat = (int8_t)n[HEAT];
    cell.state = (uint8_t)n[STATE];
    cell.direction = (uint8_t)n[DIRECTION];
    cell.spare = (int8_t)n[LATENT];
    for (int32_t i = 0; i < n[COUNT]; i++) *HEX_PUSH(*reader->cells) = (hex_cell_edit){{n[X] + i, n[Y], n[Z]}, cell};
    return true;
}

static bool read_line(stamp_reader *reader, const unsigned char *start, size_t length, hex_error *error) {
    char copy[LONGEST_LINE + 1];
    if (length > LONGEST_LINE || memchr(start, 0, length))
        return hex_fail(error, "a stamp is text, with lines of up to %d bytes", LONGEST_LINE);
    memcpy(copy, start, length);
    copy[length] = 0;
    char *line = hex_trim(copy);
    return !line[0] || (reader->width ? read_run(reader, line, error) : read_titles(reader, line, error));
}

bool hex_stamp_read(const hex_bytes *text, const hex_registry *registry, hex_cell_list *cells, hex_error *error) {
    stamp_reader reader = {.registry = registry, .last_block = HEX_AIR, .cells = cells};
    size_t at = text->count >= 3 && memcmp(text->items, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    for (size_t number = 1; at < text->count; number++) {
        const unsigned char *start = text->items + at, *end = memchr(start, '\n', text->count - at);
        const size_t length = end ? (size_t)(end - start) : text->count - at;
        if (length && !read_line(&reader, start, length, error)) return hex_fail_at(error, "line %zu", number);
        at += length + 1;
    }
    return reader.width || hex_fail(error, "it is empty");
}

bool hex_stamp_write(const hex_cell_list *cells, const hex_registry *registry, hex_bytes *text, hex_error *error) {
    for (int column = 0; column < COLUMNS; column++) {
        hex_bytes_add(text, titles[column], strlen(titles[column]));
        hex_bytes_add(text, column + 1 < COLUMNS ? "," : "\n", 1);
    }
    for (size_t i = 0, count = 0; i < cells->count; i += count) {
        const hex_point at = cells->items[i].at;
        const hex_cell cell = cells->items[i].cell;
        char line[LONGEST_LINE];
        count = hex_run_length(cells, i);
        const int length =
            snprintf(line, sizeof line, "%d,%d,%d,%s,%s,%d,%d,%d,%d,%d,%d,%zu\n", at.x, at.y, at.z,
                     registry->blocks[cell.block].name.text, registry->impurities[cell.impurity].name.text, cell.ratio,
                     cell.stress, cell.heat, cell.state, cell.direction, cell.spare, count);
        hex_bytes_add(text, line, (size_t)length);
        if (text->count > HEX_MAX_STAMP_BYTES)
            return hex_fail(error, "these cells would take more than %d MiB; choose fewer", HEX_MAX_STAMP_BYTES >> 20);
    }
    return true;
}
