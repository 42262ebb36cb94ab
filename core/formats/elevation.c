/* Tells an elevation file's format, and reads those that are bare numbers. */
#include <math.h>
#include <string.h>

#include "base/file.h"
#include "formats/elevation_parts.h"

static bool has_extension(const char *name, const char *extension) {
    const char *dot = strrchr(name, '.');
    return dot && strcasecmp(dot + 1, extension) == 0;
}

bool hex_is_elevation_name(const char *name) {
    static const char *const extensions[] = {"png", "tif", "tiff", "asc", "hgt", "r16"};
    for (size_t i = 0; i < HEX_COUNT(extensions); i++)
        if (has_extension(name, extensions[i])) return true;
    return false;
}

static bool allocate_square(hex_elevation *grid, const hex_elevation_file *file, hex_error *error) {
    const size_t side = (size_t)lrint(sqrt((double)file->size / 2));
    if (2 * side * side == file->size) return hex_elevation_allocate(grid, file, (uint32_t)side, (uint32_t)side, error);
    return hex_fail(error, "has %zu bytes, which is no square of 16-bit heights; it may be cut short", file->size);
}

static bool read_r16(hex_elevation *grid, const hex_elevation_file *file, hex_error *error) {
    if (!allocate_square(grid, file, error)) return false;
    for (size_t i = 0; i < file->size / 2; i++)
        grid->heights[i] = (float)(file->bytes[2 * i + 1] << 8 | file->bytes[2 * i]);
    return true;
}

/* Of the middle of a tile, from its south-west corner in its name, such as N46E007. */
static bool find_latitude(const char *name, double *latitude) {
    static const char digits[] = "0123456789";
    for (const char *at = name; (at = strpbrk(at, "NnSs")); at++) {
        if (strspn(at + 1, digits) != 2) continue;
        const char *rest = at + 3 + (at[3] == '_');
        if (!*rest || !strchr("EeWw", *rest) || strspn(rest + 1, digits) < 3) continue;
        *latitude = (strchr("Ss", *at) ? -1 : 1) * (10 * (at[1] - '0') + at[2] - '0') + 0.5;
        return true;
    }
    return false;
}

static bool read_hgt(hex_elevation *grid, const hex_elevation_file *file, hex_error *error) {
    const bool is_narrow = file->size == (size_t)2 * 1801 * 3601; /* as some tiles are, past 50° */
    if (!(is_narrow ? hex_elevation_allocate(grid, file, 1801, 3601, error) : allocate_square(grid, file, error)))
        return false;
    for (size_t i = 0; i < file->size / 2; i++)
        grid->heights[i] = hex_height_or_none((int16_t)(file->bytes[2 * i] << 8 | file->bytes[2 * i + 1]), NULL);
    double latitude = 0;
    if (grid->width > 1 && find_latitude(hex_file_name_of(file->name), &latitude))
        hex_elevation_set_degrees(grid, 1.0 / (grid->width - 1), 1.0 / (grid->height - 1), latitude);
    return true;
}

static bool starts_with(const hex_elevation_file *file, const char signature[4]) {
    return file->size >= 4 && memcmp(file->bytes, signature, 4) == 0;
}

static bool read_any(hex_elevation *grid, const hex_elevation_file *file, hex_error *error) {
    if (!file->size) return hex_fail(error, "is empty");
    /* Bare numbers can start as anything does, so their names go first. */
    if (has_extension(file->name, "r16")) return hex_check_colorless(file, error) && read_r16(grid, file, error);
    if (has_extension(file->name, "hgt")) return hex_check_colorless(file, error) && read_hgt(grid, file, error);
    if (starts_with(file, "\x89PNG")) return hex_read_png_elevation(grid, file, error);
    if (starts_with(file, "II*\0") || starts_with(file, "MM\0*") || starts_with(file, "II+\0") ||
        starts_with(file, "MM\0+"))
        return hex_read_tiff_elevation(grid, file, error);
    if (starts_with(file, "PK\3\4") || starts_with(file, "\x1f\x8b\x08\x08") || starts_with(file, "\x1f\x8b\x08\0"))
        return hex_fail(error, "is a zip or gzip archive; unpack it first");
    if (has_extension(file->name, "asc") || hex_starts_as_asc(file))
        return hex_check_colorless(file, error) && hex_read_asc_elevation(grid, file, error);
    return hex_fail(error, "is not a PNG file, a GeoTIFF or an ESRI ASCII grid, nor named .hgt or .r16");
}

bool hex_elevation_read(hex_elevation *grid, const hex_elevation_file *file, hex_error *error) {
    *grid = (hex_elevation){.aspect = 1, .lowest = INFINITY, .highest = -INFINITY};
    if (!read_any(grid, file, error)) return false;
    for (size_t i = 0; i < (size_t)grid->width * grid->height; i++) {
        if (grid->heights[i] < grid->lowest) grid->lowest = grid->heights[i];
        if (grid->heights[i] > grid->highest) grid->highest = grid->heights[i];
    }
    return grid->lowest <= grid->highest || hex_fail(error, "has no heights: every pixel is marked as having no data");
}

void hex_elevation_finish(hex_elevation *grid) {
    free(grid->heights);
    grid->heights = NULL;
}
