/* Feeds a file to inih, a tidied line at a time.
 *
 * Left to itself, inih hides empty sections, takes an indented key for more of the last value, splits long lines and
 * cuts long titles. So the reader here opens the sections and keeps the whole line, and inih finds the keys. */
#include "config/ini_file.h"

#include <iconv.h>
#include <ini.h>
#include <stdio.h>

#include "base/file.h"

enum { MAX_CONFIG_BYTES = 4 << 20 };

typedef struct line_reader {
    hex_document *document;
    hex_section *section;
    char *rest, *line, *where;
    int number;
    bool failed;
    hex_error *error;
} line_reader;

static bool convert(hex_bytes *bytes, const char *encoding) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) return false;
    hex_bytes converted = {0};
    size_t in_left = bytes->count, room = 3 * bytes->count + 1, out_left = room;
    char *in = (char *)bytes->items, *out = (char *)HEX_RESERVE(converted, room);
    bool done = iconv(converter, &in, &in_left, &out, &out_left) != (size_t)-1;
    iconv_close(converter);
    converted.count = room - out_left;
    free(bytes->items);
    *bytes = converted;
    return done;
}

/* Text that is neither UTF-16 nor UTF-8 is taken for what Windows calls ANSI. */
static bool decode(hex_bytes *bytes, hex_error *error) {
    const unsigned char *start = bytes->items;
    bool little = bytes->count >= 2 && ((start[0] == 0xff && start[1] == 0xfe) || (start[0] && !start[1]));
    bool big = bytes->count >= 2 && ((start[0] == 0xfe && start[1] == 0xff) || (!start[0] && start[1]));
    const char *encoding = little ? "UTF-16LE" : big ? "UTF-16BE" : NULL;
    if (!encoding && !hex_is_utf8((const char *)start, bytes->count)) encoding = "WINDOWS-1252";
    if ((encoding && !convert(bytes, encoding)) || memchr(bytes->items, 0, bytes->count))
        return hex_fail(error, "is not a text file; save it as UTF-8");
    hex_bytes_add(bytes, "", 1);
    return true;
}

static bool next_line(line_reader *reader) {
    static const char byte_order_mark[] = "\xef\xbb\xbf", end_of_dos_file[] = "\x1a";
    char *line = reader->rest, *end = line + strcspn(line, "\r\n");
    if (!*line || strcmp(line, end_of_dos_file) == 0) return false;
    reader->rest = end + (end[0] == '\r' && end[1] == '\n' ? 2 : end[0] != '\0');
    *end = '\0';
    if (strncmp(line, byte_order_mark, 3) == 0) line += 3;
    reader->line = hex_trim(line);
    free(reader->where);
    reader->where = hex_format("%s:%d", reader->document->path, ++reader->number);
    return true;
}

static bool open_section(line_reader *reader) {
    char *end = strchr(reader->line, ']');
    if (!end) return hex_fail(reader->error, "the section's title lacks its ]");
    char *after = hex_trim(end + 1);
    if (*after && *after != ';' && *after != '#')
        return hex_fail(reader->error, "\"%.60s\" follows the section's title; give it a line of its own", after);
    *end = '\0';
    reader->section = hex_document_open(reader->document, reader->line + 1, reader->where, reader->error);
    return reader->section;
}

static char *feed_line(char *buffer, int size, void *context) {
    line_reader *reader = context;
    if (reader->failed || !next_line(reader)) return NULL;
    bool is_title = reader->line[0] == '[';
    reader->failed = is_title && !open_section(reader);
    snprintf(buffer, (size_t)size, "%s", is_title ? "" : reader->line);
    return buffer;
}

static int take_key(void *context, const char *section, const char *key, const char *cut_value) {
    line_reader *reader = context;
    (void)section, (void)cut_value;
    char *value = hex_clean_value(reader->line + strcspn(reader->line, "=:") + 1, true), *name = hex_copy_text(key);
    if (reader->section)
        reader->failed = !hex_section_put(reader->section, hex_trim(name), value, reader->where, false, reader->error);
    else
        reader->failed =
            !hex_fail(reader->error, "\"%s\" comes before any section; start with one such as [world]", key);
    free(name);
    return !reader->failed;
}

static bool parse(line_reader *reader) {
    int bad_line = ini_parse_stream(feed_line, reader, take_key, reader);
    if (bad_line != 0 && !(reader->failed && bad_line == reader->number))
        return hex_fail(reader->error, "%s:%d: this line is not KEY = VALUE, a [section] or a comment",
                        reader->document->path, bad_line);
    return !reader->failed || hex_fail_at(reader->error, "%s", reader->where);
}

hex_document *hex_read_ini(const char *path, hex_texts *sources, hex_error *error) {
    hex_texts_add(sources, hex_copy_text(path));
    hex_bytes bytes = {0};
    line_reader reader = {.document = hex_document_create(path), .error = error};
    bool done = (hex_read_file(path, MAX_CONFIG_BYTES, &bytes, NULL, error) && decode(&bytes, error)) ||
                hex_fail_at(error, "%s", path);
    reader.rest = (char *)bytes.items;
    done = done && parse(&reader);
    free(reader.where);
    free(bytes.items);
    if (done) return reader.document;
    hex_document_destroy(reader.document);
    return NULL;
}
