/* Reads the glaze's keys, and its texture's file. */
#include "config/glaze_keys.h"

#include "base/file.h"
#include "base/parse.h"
#include "config/keys.h"

static void read_number(hex_keys *keys, const char *key, double min, double max, double *value) {
    int32_t fraction = 0;
    if (hex_key_decimal(keys, key, HEX_FRACTION(min), HEX_FRACTION(max), &fraction))
        *value = (double)fraction / HEX_ONE;
}

static int count_words(const char *text) {
    char *copy = hex_copy_text(text), *rest = copy;
    int count = 0;
    while (hex_next_word(&rest)) count++;
    free(copy);
    return count;
}

static bool add_stop(hex_pour *pour, int32_t x, int32_t z, const hex_grid *grid, hex_error *error) {
    pour->stops[pour->stop_count++] = (hex_column){x, z};
    return hex_grid_holds(grid, (hex_point){x, 0, z}) ||
           hex_fail(error, "%d %d is outside the world, where x is 0 to %d and z is 0 to %d", x, z, grid->size.x - 1,
                    grid->size.z - 1);
}

/* Glaze falls from above, so a cell stands for its column. */
static bool parse_place(const char *text, const hex_grid *grid, hex_pour *pour, hex_error *error) {
    int32_t numbers[3];
    const int count = count_words(text) == 3 ? 3 : 2;
    return hex_parse_integers(text, count, count == 3 ? "x y z" : "x z", numbers, error) &&
           add_stop(pour, numbers[0], numbers[count - 1], grid, error);
}

static bool parse_path(const char *text, const hex_grid *grid, hex_pour *pour, hex_error *error) {
    int32_t numbers[2 * HEX_MAX_STOPS];
    const int count = count_words(text);
    if (count == 0 || count % 2 || count / 2 >= HEX_MAX_STOPS)
        return hex_fail(error, "has %d numbers; give x and z of 1 to %d places", count, HEX_MAX_STOPS - 1);
    bool sound = hex_parse_integers(text, count, "x z of each place", numbers, error);
    for (int i = 0; sound && i < count; i += 2) sound = add_stop(pour, numbers[i], numbers[i + 1], grid, error);
    return sound;
}

bool hex_read_pour(const hex_section *section, const hex_grid *grid, hex_pour *pour, hex_error *error) {
    hex_keys keys = {.section = section, .error = error};
    *pour = (hex_pour){.seconds = 1, .rate = 60, .radius = 1.5};
    int32_t color = 0xc8143c;
    const char *text = hex_key_text(&keys, "at");
    const bool placed = text && hex_keys_check(&keys, parse_place(text, grid, pour, error));
    if ((text = hex_key_text(&keys, "path"))) hex_keys_check(&keys, parse_path(text, grid, pour, error));
    hex_key_color(&keys, &color);
    pour->color = color == HEX_ZERO ? 0 : (uint32_t)color;
    read_number(&keys, "start", 0, HEX_MAX_POUR_SECONDS, &pour->start);
    read_number(&keys, "seconds", 0.01, HEX_MAX_POUR_SECONDS, &pour->seconds);
    read_number(&keys, "rate", 1, HEX_MAX_POUR_RATE, &pour->rate);
    read_number(&keys, "radius", 0.5, HEX_MAX_POUR_RADIUS, &pour->radius);
    hex_keys_require(&keys, placed, "a place, such as at = 32 32");
    return hex_keys_finish(&keys);
}

static uint32_t big_endian(const unsigned char *bytes) {
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

/* Checks only the file's structure, since the viewer decodes it. A PNG chunk is a length, a type, data and a
 * checksum. */
static bool check_png(const hex_bytes *file, hex_error *error) {
    static const char start[] = "\x89PNG\r\n\x1a\n\0\0\0\rIHDR";
    if (file->count < 24 || memcmp(file->items, start, sizeof start - 1) != 0)
        return hex_fail(error, "is not a PNG file");
    const uint32_t width = big_endian(file->items + 16), height = big_endian(file->items + 20);
    if (width > HEX_MAX_TEXTURE_SIDE || height > HEX_MAX_TEXTURE_SIDE)
        return hex_fail(error, "has %u by %u pixels; scale it down to at most %d a side", width, height,
                        HEX_MAX_TEXTURE_SIDE);
    for (uint64_t at = 8; at + 12 <= file->count; at += UINT64_C(12) + big_endian(file->items + at))
        if (memcmp(file->items + at + 4, "IEND", 4) == 0) return true;
    return hex_fail(error, "is cut short or damaged");
}

static hex_keys glaze_keys(const hex_document *document, hex_error *error) {
    return (hex_keys){.section = hex_document_find(document, HEX_GLAZE_SECTION, ""), .error = error};
}

bool hex_read_texture(const hex_document *document, hex_glaze_recipe *recipe, const hex_glaze_recipe *running,
                      hex_error *error) {
    hex_keys keys = glaze_keys(document, error);
    const char *text = hex_key_text(&keys, "texture");
    if (!text || !text[0]) return true;
    const char *path = recipe->texture_name = hex_path_from(document, keys.entry, text);
    if (hex_read_file(path, HEX_MAX_TEXTURE_BYTES, &recipe->texture, NULL, error) && check_png(&recipe->texture, error))
        return true;
    if (!running || !running->texture_name || strcmp(running->texture_name, path) != 0)
        return hex_keys_check(&keys, hex_fail_at(error, "%s", path));
    recipe->texture.count = 0;
    hex_bytes_add(&recipe->texture, running->texture.items, running->texture.count);
    return true;
}

bool hex_read_glaze(const hex_document *document, const hex_grid *grid, hex_glaze_recipe *recipe, hex_error *error) {
    static const char *const styles[] = HEX_GLAZE_STYLES;
    hex_keys keys = glaze_keys(document, error);
    int32_t style = HEX_GLAZE_FLOW;
    *recipe = HEX_DEFAULT_RECIPE;
    hex_key_choice(&keys, "style", styles, &style);
    recipe->style = (hex_glaze_style)style;
    hex_key_text(&keys, "texture");
    read_number(&keys, "scale", 2, 1000, &recipe->scale);
    read_number(&keys, "speed", 0.1, 4, &recipe->speed);
    read_number(&keys, "sheen", 0, 600, &recipe->sheen);
    bool sound = hex_keys_finish(&keys);
    for (size_t i = 0; sound && i < document->sections.count; i++) {
        const hex_section *section = &document->sections.items[i];
        if (section->kind != HEX_POUR_SECTION) continue;
        sound = recipe->pours.count < HEX_MAX_SCRIPTED_POURS
                    ? hex_read_pour(section, grid, HEX_PUSH(recipe->pours), error)
                    : hex_fail(error, "%s: a config may have at most %d pours", section->where, HEX_MAX_SCRIPTED_POURS);
    }
    recipe->configured = keys.section || recipe->pours.count;
    return sound;
}
