/* What the readers of elevation files share: limits, a pixel's size, marks for no data, and encodings. */
#include "formats/elevation_parts.h"

#include <float.h>
#include <locale.h>
#include <math.h>
#include <pthread.h>

#include "base/memory.h"

#define METRES_PER_DEGREE 111195.0

bool hex_elevation_allocate(hex_elevation *grid, const hex_elevation_file *file, uint32_t width, uint32_t height,
                            hex_error *error) {
    const uint32_t most = file->most_pixels ? file->most_pixels : HEX_MAX_ELEVATION_PIXELS;
    if (!width || !height) return hex_fail(error, "has no pixels");
    if (HEX_MAX(width, height) > HEX_MAX_ELEVATION_SIDE || (uint64_t)width * height > most)
        return hex_fail(error, "has %u by %u pixels; scale it down to at most %d a side, and %u in all", width, height,
                        HEX_MAX_ELEVATION_SIDE, most);
    grid->width = width;
    grid->height = height;
    grid->heights = hex_new((size_t)width * height, sizeof *grid->heights);
    return true;
}

void hex_elevation_set_metres(hex_elevation *grid, double width, double depth) {
    if (!(depth > 1e-9 && depth < 1e9 && width > depth / 1000 && width < depth * 1000)) return;
    grid->aspect = width / depth;
    grid->pixel_metres = depth;
}

void hex_elevation_set_degrees(hex_elevation *grid, double width, double depth, double latitude) {
    if (!(fabs(latitude) < 90)) return;
    /* Rounded, so that the last bits of one library's cosine or another's do not reach the world. */
    const double shrink = rint(cos(latitude * M_PI / 180) * 65536) / 65536;
    hex_elevation_set_metres(grid, width * shrink * METRES_PER_DEGREE, depth * METRES_PER_DEGREE);
}

float hex_height_or_none(double value, const double *no_data) {
    if (!(fabs(value) < 1e30)) return NAN;
    if (!no_data) return value == -9999 || value == -32767 || value == -32768 ? NAN : (float)value;
    return fabs(*no_data) < FLT_MAX && (float)value == (float)*no_data ? NAN : (float)value;
}

float hex_height_of_color(hex_encoding encoding, unsigned red, unsigned green, unsigned blue) {
    const int32_t number = (int32_t)(red << 16 | green << 8 | blue);
    if (number == 0) return NAN;
    return encoding == HEX_TERRARIUM ? (float)(number - 32768 * 256) / 256 : (float)(number - 100000) / 10;
}

bool hex_refuse_color(hex_error *error) {
    return hex_fail(error, "is in colour, which can stand for heights in several ways; give the shape an encoding: "
                           "terrain-rgb (Mapbox, MapTiler), terrarium (Mapzen, AWS) or grey (brightness), as in "
                           "--set shape.ground.encoding=terrarium");
}

bool hex_check_colorless(const hex_elevation_file *file, hex_error *error) {
    return file->encoding == HEX_GREY || file->encoding == HEX_NO_ENCODING ||
           hex_fail(error, "has no red, green and blue of 8 bits each, which that encoding needs; leave it out");
}

static locale_t c_locale;
static void make_c_locale(void) { c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0); }

bool hex_read_plain_number(const char *text, double *value) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_c_locale);
    char *end = NULL;
    *value = strtod_l(text, &end, c_locale);
    return end != text && !*end;
}
