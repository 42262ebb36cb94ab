/* Makes a config round an elevation file or a model: land of its proportions in a sea, under clouds that rain. */
#include "config/file_scene.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/file.h"
#include "formats/vox_read.h"
#include "shapes/heightmap.h"

/* In cells. */
enum { COLUMNS = 24000, LONGEST_SIDE = 384, LEAST_RELIEF = 14, MOST_RELIEF = 36, SHORE = 6, SEA = 2, SKY = 22 };
enum { MOST_COLOR_KEYS = HEX_MAX_KEYS - 16, STRETCH = 2 };
#define MEAN_SLOPE 1.0

typedef struct scene_writer {
    hex_document *own;
    const char *section; /* the title of the one that keys go into */
    hex_point size;
    hex_error *error;
    bool failed;
} scene_writer;

static bool is_vox_name(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, ".vox") == 0;
}

bool hex_has_file_scene(const char *path) { return is_vox_name(path) || hex_is_elevation_name(path); }

/* With no key, it only opens the section. */
static void put_text(scene_writer *job, const char *key, const char *value) {
    hex_section *section = job->failed ? NULL : hex_document_open(job->own, job->section, job->own->path, job->error);
    job->failed = !section || (key && !hex_section_put(section, key, value, job->own->path, false, job->error));
}

__attribute__((format(printf, 3, 4))) static void put(scene_writer *job, const char *key, const char *format, ...) {
    char value[200];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(value, sizeof value, format, arguments);
    va_end(arguments);
    put_text(job, key, value);
}

static void add_block(scene_writer *job, const char *section, const char *color, const char *help) {
    job->section = section;
    put_text(job, "group", "land");
    put_text(job, "color", color);
    put_text(job, "help", help);
    put_text(job, "tag.corrodes", "1");
}

static void add_world(scene_writer *job, hex_point size) {
    job->size = size;
    job->section = "world";
    put(job, "size", "%d %d %d", size.x, size.y, size.z);
    add_block(job, "block.rock", "#8f8c88", "The land's bedrock.");
    add_block(job, "block.beach", "#e2cd98", "Packed sand, which stays where it is.");
    add_block(job, "block.grass", "#74a548", "Turf, which stays where it is.");
    job->section = "rule.rain";
    put_text(job, "rate", "0.004");
    job->section = "block.cloud";
    put_text(job, "group", "sources");
    put_text(job, "help", "Rains in showers.");
    put_text(job, "color", "#f2f5f8");
}

/* Paints the air between two heights, or only that which lies on a block. */
static void add_layer(scene_writer *job, const char *section, const char *block, int low, int high, const char *on) {
    job->section = section;
    put_text(job, "block", block);
    put(job, "box", "0 %d 0 %d %d %d", low, job->size.x - 1, high, job->size.z - 1);
    put_text(job, "replace", "air");
    if (on) put_text(job, "on", on);
}

static void add_water(scene_writer *job, int level) {
    add_layer(job, "shape.seabed", "beach", 0, 0, NULL);
    add_layer(job, "shape.sea", "water", 0, level, NULL);
    job->section = "sea";
    put(job, "level", "%d", level);
    const hex_point size = job->size;
    const int radius = HEX_CLAMP(HEX_MIN(size.x, size.z) / 12, 3, 16);
    static const char *const clouds[] = {"shape.cloud", "shape.other_cloud"};
    for (int i = 0; i < 2; i++) {
        job->section = clouds[i];
        put_text(job, "block", "cloud");
        put(job, "prism", "%d %d %d %d 2", size.x * (7 + 7 * i) / 20, size.y - 6, size.z * (6 + 3 * i) / 20, radius);
        put(job, "density", "1/%d", 3 * radius);
        put_text(job, "lump", radius > 6 ? "3" : "2");
    }
}

/* The mean rise from one cell to the next, as a share of the whole relief. */
static double mean_rise(const hex_elevation *grid, double cells_a_pixel) {
    const size_t step = (size_t)HEX_MAX(lrint(1 / cells_a_pixel), 1), width = grid->width;
    double sum = 0, count = 0;
    for (size_t z = 0; z + step < grid->height; z += step)
        for (size_t x = 0; x + step < width; x += step) {
            const float *at = &grid->heights[z * width + x];
            const float rise = HEX_MAX(fabsf(at[step] - *at), fabsf(at[step * width] - *at));
            if (rise > 0) sum += rise, count++; /* which leaves out the sea, and what has no data */
        }
    return count > 0 ? sum / count / (grid->highest - grid->lowest) / ((double)step * cells_a_pixel) : 1;
}

/* Hills at their true height look flat from above, so relief maps stretch them; but steep ones then look like spikes.
 */
static int relief_of(const hex_elevation *grid, double cells_a_pixel) {
    double cells = MEAN_SLOPE / mean_rise(grid, cells_a_pixel);
    if (grid->pixel_metres > 0)
        cells = HEX_MIN(cells, (grid->highest - grid->lowest) / grid->pixel_metres * cells_a_pixel * STRETCH);
    return (int)lrint(HEX_CLAMP(cells, LEAST_RELIEF, MOST_RELIEF));
}

static void add_terrain(scene_writer *job, const hex_elevation *grid) {
    const double wide = grid->width * grid->aspect, deep = grid->height / HEX_ROW_SPACING;
    const double scale = HEX_MIN(sqrt(COLUMNS / (wide * deep)), LONGEST_SIDE / HEX_MAX(wide, deep));
    const int width = (int)HEX_MAX(lrint(wide * scale), 1), depth = (int)HEX_MAX(lrint(deep * scale), 1);
    const int relief = relief_of(grid, scale), top = 1 + relief;
    /* Heights of 0 m and less lie under the sea, and so does the layer that covers them. */
    const bool has_coast = grid->white == 0 && grid->lowest <= 0 && grid->highest > 0;
    const int sea =
        1 + (has_coast ? 2 + (int)lrintf(-grid->lowest / (grid->highest - grid->lowest) * (float)relief) : 0);
    add_world(job, (hex_point){width + 2 * SHORE, top + SKY, depth + 2 * SHORE});
    add_block(job, "block.forest", "#4c8442", "Wooded ground, which stays where it is.");
    add_block(job, "block.heath", "#9a9a62", "High pasture, which stays where it is.");
    add_block(job, "block.snowfield", "#f4f8fb", "Old snow, which never melts.");
    job->section = "shape.ground";
    put_text(job, "block", "rock");
    put_text(job, "heightmap", hex_file_name_of(job->own->path));
    put(job, "box", "%d 1 %d %d %d %d", SHORE, SHORE, SHORE + width - 1, top, SHORE + depth - 1);
    put_text(job, "fit", "cover");
    put_text(job, "range", "auto");
    const int land = top + 1 - sea, last = job->size.y - 1;
    add_layer(job, "shape.shore", "beach", 0, sea + has_coast, "rock");
    add_layer(job, "shape.meadows", "grass", 0, sea + land * 25 / 100, "rock");
    add_layer(job, "shape.woods", "forest", 0, sea + land * 50 / 100, "rock");
    const bool is_alpine = grid->white > 0 || grid->highest - grid->lowest > 800;
    add_layer(job, "shape.heaths", "heath", 0, is_alpine ? sea + land * 64 / 100 : last, "rock");
    if (is_alpine) add_layer(job, "shape.peaks", "snowfield", sea + land * 78 / 100, last, "rock");
    add_water(job, sea);
}

static bool open_terrain(scene_writer *job, const hex_bytes *bytes) {
    /* The shape's encoding comes later, by --set, so the layout goes by the first that gives heights on Earth. */
    static const hex_encoding encodings[] = {HEX_NO_ENCODING, HEX_TERRARIUM, HEX_TERRAIN_RGB, HEX_GREY};
    hex_elevation_file file = {.name = job->own->path, .bytes = bytes->items, .size = bytes->count};
    hex_elevation grid = {0};
    bool sound = false;
    for (size_t i = 0; !sound && i < HEX_COUNT(encodings) && (i == 0 || grid.has_color); i++) {
        hex_elevation_finish(&grid);
        file.encoding = encodings[i];
        sound = hex_elevation_read(&grid, &file, job->error) &&
                (file.encoding == HEX_NO_ENCODING || file.encoding == HEX_GREY ||
                 (grid.lowest > -12000 && grid.highest < 9000));
    }
    if (sound) add_terrain(job, &grid);
    hex_elevation_finish(&grid);
    return sound;
}

static bool is_in_library(const hex_document *library, const char *name) {
    return name[0] &&
           (hex_document_find(library, HEX_BLOCK_SECTION, name) || hex_document_find(library, HEX_RULE_SECTION, name));
}

/* A colour that was exported from one of the library's blocks is that block again. Each other gets a block. */
static void add_colors(scene_writer *job, const hex_vox *vox, const hex_document *library) {
    bool is_used[HEX_VOX_COLORS] = {false};
    for (size_t i = 0; i < vox->parts.count; i++)
        for (size_t k = 0; k < vox->parts.items[i].count; k++) is_used[vox->parts.items[i].voxels[4 * k + 3]] = true;
    char names[HEX_VOX_COLORS * sizeof " color_rrggbb"] = "rock", title[32], *end = names;
    for (int i = 1, keys = 0; i < HEX_VOX_COLORS; i++) {
        if (!is_used[i]) continue;
        const uint32_t color = vox->colors[i];
        for (int k = i + 1; k < HEX_VOX_COLORS; k++) is_used[k] &= vox->colors[k] != color;
        if (is_in_library(library, vox->blocks[i].text) && keys++ < MOST_COLOR_KEYS) {
            snprintf(title, sizeof title, HEX_COLOR_KEY "%06x", color);
            job->section = "shape.model";
            put_text(job, title, vox->blocks[i].text);
            continue;
        }
        snprintf(title, sizeof title, "block.color_%06x", color);
        job->section = title;
        put(job, "color", "#%06x", color);
        put_text(job, "group", "model");
        end += sprintf(end, "%scolor_%06x", end == names ? "" : " ", color);
    }
    job->section = "shape.model";
    put_text(job, "colors", names);
}

static void add_model(scene_writer *job, const hex_vox *vox, const hex_document *library) {
    enum { LAWN = 6, MARGIN = SHORE + LAWN }; /* which is even, so that the model's rows keep their offsets */
    const hex_point size = {vox->size.x + 2 * MARGIN, vox->size.y + SEA + SKY, vox->size.z + 2 * MARGIN};
    add_world(job, size);
    job->section = "shape.shore";
    put_text(job, "block", "beach");
    put(job, "box", "%d 0 %d %d %d %d", SHORE - 2, SHORE - 2, size.x - SHORE + 1, SEA, size.z - SHORE + 1);
    job->section = "shape.lawn";
    put_text(job, "block", "grass");
    put(job, "box", "%d %d %d %d %d %d", SHORE, SEA + 1, SHORE, size.x - SHORE - 1, SEA + 1, size.z - SHORE - 1);
    job->section = "shape.model";
    put_text(job, "vox", hex_file_name_of(job->own->path));
    put(job, "at", "%d %d %d", MARGIN, SEA + 2, MARGIN);
    add_colors(job, vox, library);
    add_water(job, SEA);
}

static bool open_model(scene_writer *job, const hex_bytes *bytes, const hex_document *library) {
    hex_vox vox;
    const bool sound = hex_vox_read(&vox, bytes->items, bytes->count, job->error);
    if (sound) add_model(job, &vox, library);
    hex_vox_finish(&vox);
    return sound;
}

bool hex_add_file_scene(hex_document *document, hex_error *error) {
    const char *path = document->path;
    const bool is_vox = is_vox_name(path);
    scene_writer job = {.own = hex_document_create(path), .error = error};
    hex_bytes bytes = {0};
    const bool is_read =
        hex_read_plain_file(path, is_vox ? HEX_MAX_VOX_BYTES : HEX_MAX_ELEVATION_BYTES, &bytes, error) &&
        (is_vox ? open_model(&job, &bytes, document) : open_terrain(&job, &bytes));
    const bool sound =
        is_read ? !job.failed && hex_document_overlay(document, job.own, error) : hex_fail_at(error, "%s", path);
    free(bytes.items);
    hex_document_destroy(job.own);
    return sound;
}
