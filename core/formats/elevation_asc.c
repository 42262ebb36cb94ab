/* Reads an ESRI ASCII grid: keys with their values, and then the heights, with any white space between them. */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "formats/elevation_parts.h"

enum { COLUMNS, ROWS, X_CORNER, X_CENTRE, Y_CORNER, Y_CENTRE, CELL_SIZE, DX, DY, NO_DATA, KEYS };

static const char *const key_names[KEYS] = {"ncols",     "nrows",    "xllcorner", "xllcenter", "yllcorner",
                                            "yllcenter", "cellsize", "dx",        "dy",        "nodata_value"};

typedef struct scanner {
    const unsigned char *at, *end;
    size_t line;
    char word[400];         /* empty at the end. There is room for the least double, written in full */
    bool is_whole;          /* the word fitted, and has only printable ASCII */
    size_t doubtful_line;   /* the first with a height such as 1,234 */
    bool has_decimal_comma; /* a number such as 12,5 settles what those mean */
} scanner;

typedef struct asc_header {
    double values[KEYS];
    bool given[KEYS];
} asc_header;

/* The last is the end-of-file mark of DOS. */
static bool is_space(unsigned char byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r') || byte == 0x1a; }

static void advance(scanner *text) {
    for (; text->at < text->end && is_space(*text->at); text->at++)
        text->line += *text->at == '\n' || (*text->at == '\r' && (text->at + 1 == text->end || text->at[1] != '\n'));
    size_t length = 0;
    text->is_whole = true;
    for (; text->at < text->end && !is_space(*text->at) && length + 1 < sizeof text->word; text->at++) {
        const bool is_printable = *text->at > ' ' && *text->at < 0x7f;
        text->word[length++] = (char)(is_printable ? *text->at : '?');
        text->is_whole &= is_printable && length + 1 < sizeof text->word;
    }
    text->word[length] = '\0';
}

static void start_scanning(scanner *text, const hex_elevation_file *file) {
    const bool has_mark = file->size >= 3 && memcmp(file->bytes, "\xef\xbb\xbf", 3) == 0;
    *text = (scanner){.at = file->bytes + (has_mark ? 3 : 0), .end = file->bytes + file->size, .line = 1};
    advance(text);
}

static int find_key(const char *word) {
    int key = 0;
    while (key < KEYS && strcasecmp(word, key_names[key]) != 0) key++;
    return key;
}

bool hex_starts_as_asc(const hex_elevation_file *file) {
    scanner text;
    start_scanning(&text, file);
    return find_key(text.word) < KEYS;
}

/* ArcGIS writes a decimal comma where Windows has one. */
static bool read_number(scanner *text, double *value, hex_error *error) {
    if (!text->word[0]) return hex_fail(error, "is cut short in its header");
    char *comma = strchr(text->word, ',');
    if (comma) *comma = '.';
    const bool sound = text->is_whole && hex_read_plain_number(text->word, value);
    if (comma) *comma = ',';
    if (!sound) return hex_fail(error, "line %zu: \"%.40s\" is not a number", text->line, text->word);
    const bool may_be_thousands = comma && strlen(comma) == 4 && fabs(*value) >= 1 && fabs(*value) < 1000;
    if (may_be_thousands && !text->doubtful_line) text->doubtful_line = text->line;
    text->has_decimal_comma |= comma && !may_be_thousands;
    advance(text);
    return true;
}

static bool read_header(scanner *text, asc_header *header, hex_error *error) {
    for (int key = 0; (key = find_key(text->word)) < KEYS;) {
        if (header->given[key]) return hex_fail(error, "line %zu: %s is given twice", text->line, key_names[key]);
        header->given[key] = true;
        advance(text);
        if (!read_number(text, &header->values[key], error)) return false;
    }
    for (int key = COLUMNS; key <= ROWS; key++) {
        const double count = header->values[key];
        if (!header->given[key])
            return hex_fail(error, "line %zu: found \"%.40s\" where an ESRI ASCII grid has %s", text->line, text->word,
                            key_names[key]);
        if (!(count >= 1 && count <= UINT32_MAX && count == floor(count)))
            return hex_fail(error, "%s is %g; it must be a whole number from 1 to %d", key_names[key], count,
                            HEX_MAX_ELEVATION_SIDE);
    }
    return true;
}

/* The format names no unit. Tiny cells that lie on the globe, other than at a made-up origin, are in degrees. */
static void place(hex_elevation *grid, const asc_header *header) {
    const double *values = header->values;
    const double width = values[header->given[DX] ? DX : CELL_SIZE], depth = values[header->given[DY] ? DY : CELL_SIZE];
    const double west = values[header->given[X_CORNER] ? X_CORNER : X_CENTRE];
    const double south = values[header->given[Y_CORNER] ? Y_CORNER : Y_CENTRE], span = depth * grid->height;
    if (depth <= 0.1 && fabs(west) <= 360 && south > -91 && south + span < 91 && (west != 0 || south != 0))
        hex_elevation_set_degrees(grid, width, depth, south + span / 2);
    else
        hex_elevation_set_metres(grid, width, depth);
}

bool hex_read_asc_elevation(hex_elevation *grid, const hex_elevation_file *file, hex_error *error) {
    if (memchr(file->bytes, 0, HEX_MIN(file->size, 16))) return hex_fail(error, "is not plain text; save it as UTF-8");
    scanner text;
    asc_header header = {0};
    start_scanning(&text, file);
    if (!read_header(&text, &header, error) ||
        !hex_elevation_allocate(grid, file, (uint32_t)header.values[COLUMNS], (uint32_t)header.values[ROWS], error))
        return false;
    const size_t count = (size_t)grid->width * grid->height;
    for (size_t i = 0; i < count; i++) {
        double value = 0;
        if (!text.word[0])
            return hex_fail(error, "is cut short: it has %zu heights, and ncols times nrows is %zu", i, count);
        if (!read_number(&text, &value, error)) return false;
        grid->heights[i] = hex_height_or_none(value, header.given[NO_DATA] ? &header.values[NO_DATA] : NULL);
    }
    if (text.word[0])
        return hex_fail(error, "line %zu: there are more heights than ncols times nrows, %zu", text.line, count);
    if (text.doubtful_line && !text.has_decimal_comma)
        return hex_fail(error, "line %zu: a comma could mark decimals or thousands; write 1.234 or 1234",
                        text.doubtful_line);
    place(grid, &header);
    return true;
}
