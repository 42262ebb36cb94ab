/* Feeds a file to inih, a tidied line at a time.
 *
 * Left to itself, inih hides empty sections, takes an indented key for more of the last value, splits long lines and
 * cuts long titles. So the reader here opens the sections and keeps the whole line, and inih finds the keys. */
#include "config/ini_file.h"

#include <iconv.h>
#include <ini.h>
#include <stdio.h>
#include <strings.h>

typedef struct line_reader {
    hex_document *document;
    hex_section *section;
    char *rest, *line, *where;
    hex_bytes recoded; /* holds a line that was not UTF-8 */
    int number;
    bool failed;
    hex_error *error;
} line_reader;

/* Changes nothing if it fails. */
static bool convert(hex_bytes *bytes, const char *encoding) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) return false;
    hex_bytes converted = {0};
    size_t in_left = bytes->count, room = 3 * bytes->count + 1, out_left = room;
    char *in = (char *)bytes->items, *out = (char *)HEX_RESERVE(converted, room);
    bool done = iconv(converter, &in, &in_left, &out, &out_left) != (size_t)-1;
    iconv_close(converter);
    converted.count = room - out_left;
    free(done ? bytes->items : converted.items);
    if (done) *bytes = converted;
    return done;
}

/* By the byte order mark, or else by the zeros in the first character. Null for an encoding of single bytes. */
static const char *wide_encoding(const unsigned char *start, size_t size) {
    if (size < 2) return NULL;
    bool little = (start[0] == 0xff && start[1] == 0xfe) || (start[0] && !start[1]);
    bool big = (start[0] == 0xfe && start[1] == 0xff) || (!start[0] && start[1]);
    if (size >= 4 && little && !start[2] && !start[3]) return "UTF-32LE";
    if (size >= 4 && !start[0] && !start[1] && start[3]) return "UTF-32BE";
    return little ? "UTF-16LE" : big ? "UTF-16BE" : NULL;
}

static bool decode(hex_bytes *bytes, hex_error *error) {
    const char *encoding = wide_encoding(bytes->items, bytes->count);
    if ((encoding && !convert(bytes, encoding)) || memchr(bytes->items, 0, bytes->count))
        return hex_fail(error, "is not a text file; save it as UTF-8");
    hex_bytes_add(bytes, "", 1);
    return true;
}

/* A line that is not UTF-8 is taken for what Windows calls ANSI. Each is judged alone, so that a comment pasted from
 * such a file does not garble the names in the rest. */
static char *as_utf8(char *line, hex_bytes *recoded) {
    if (hex_is_utf8(line, strlen(line))) return line;
    recoded->count = 0;
    hex_bytes_add(recoded, line, strlen(line) + 1);
    if (!convert(recoded, "WINDOWS-1252")) convert(recoded, "ISO-8859-1");
    return (char *)recoded->items;
}

static bool next_line(line_reader *reader) {
    static const char byte_order_mark[] = "\xef\xbb\xbf", end_of_dos_file[] = "\x1a";
    char *line = reader->rest, *end = line + strcspn(line, "\r\n");
    if (!*line || strcmp(line, end_of_dos_file) == 0) return false;
    if (strncmp(end, "\r\r\n", 3) == 0) *end++ = '\0'; /* CRLF that was converted twice */
    reader->rest = end + (end[0] == '\r' && end[1] == '\n' ? 2 : end[0] != '\0');
    *end = '\0';
    if (strncmp(line, byte_order_mark, 3) == 0) line += 3;
    reader->line = hex_trim(as_utf8(line, &reader->recoded));
    free(reader->where);
    reader->where = hex_format("%s:%d", reader->document->path, ++reader->number);
    return true;
}

static bool open_section(line_reader *reader) {
    char *end = strchr(reader->line, ']');
    if (!end) return hex_fail(reader->error, "the section's title lacks its ]");
    char *after = hex_trim(end + 1);
    if (*after && !hex_is_comment(after))
        return hex_fail(reader->error, "\"%.60s\" follows the section's title; give it a line of its own", after);
    *end = '\0';
    reader->section = hex_document_open(reader->document, reader->line + 1, reader->where, reader->error);
    return reader->section;
}

/* Inih's buffer is short, so it is spared the value and the spaces that line values up. */
static char *feed_line(char *buffer, int size, void *context) {
    line_reader *reader = context;
    if (reader->failed || !next_line(reader)) return NULL;
    buffer[0] = '\0';
    if (reader->line[0] == '[') {
        reader->failed = !open_section(reader);
    } else if (strncasecmp(reader->line, "include ", 8) == 0 && !strpbrk(reader->line, "=:")) {
        reader->failed = !hex_fail(reader->error, "write it as include = %.200s", reader->line + 8);
    } else if (!hex_is_comment(reader->line)) {
        size_t length = strcspn(reader->line, "=:");
        char *key = hex_format("%.*s", (int)length, reader->line);
        snprintf(buffer, (size_t)size, "%.100s%.1s", hex_trim(key), reader->line + length);
        free(key);
    }
    return buffer;
}

static bool put_key(line_reader *reader, const char *key, const char *value) {
    hex_section *section = reader->section;
    if (strcasecmp(key, "include") == 0 && (!section || section->kind == HEX_WORLD_SECTION)) {
        if (!value[0]) return hex_fail(reader->error, "include needs a file, as in include = base.ini");
        *HEX_PUSH(reader->document->includes) = (hex_include){hex_copy_text(value), hex_copy_text(reader->where)};
        return true;
    }
    if (section) return hex_section_put(section, key, value, reader->where, false, reader->error);
    hex_guess guess = {.typed = key};
    hex_guess_offer(&guess, "include");
    return hex_fail(reader->error, "\"%s\" comes before any section%s", key,
                    guess.advice[0] ? guess.advice : "; start with one such as [world]");
}

static int take_key(void *context, const char *section, const char *key, const char *no_value) {
    line_reader *reader = context;
    (void)section, (void)no_value;
    reader->failed = !put_key(reader, key, hex_clean_value(reader->line + strcspn(reader->line, "=:") + 1, true));
    return !reader->failed;
}

static bool parse(line_reader *reader) {
    int bad_line = ini_parse_stream(feed_line, reader, take_key, reader);
    if (bad_line != 0 && !(reader->failed && bad_line == reader->number))
        return hex_fail(reader->error, "%s:%d: this line is not KEY = VALUE, a [section] or a comment",
                        reader->document->path, bad_line);
    return !reader->failed || hex_fail_at(reader->error, "%s", reader->where);
}

bool hex_parse_ini(hex_document *document, hex_bytes *bytes, hex_error *error) {
    if (!decode(bytes, error)) return hex_fail_at(error, "%s", document->path);
    line_reader reader = {.document = document, .rest = (char *)bytes->items, .error = error};
    bool done = parse(&reader);
    free(reader.where);
    free(reader.recoded.items);
    return done;
}
