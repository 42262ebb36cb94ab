/* Decodes a PNG into levels, and stretches them over a box. A level is the number that was stored: no gamma applies. */
#include "shapes/heightmap.h"

#include <png.h>

#include "base/memory.h"

enum { SIGNATURE = 8 };

typedef struct decoder {
    const unsigned char *at;
    size_t left;
    png_structp png;
    png_infop info;
    unsigned char *row;
    hex_heightmap *map;
    hex_error *error;
} decoder;

static void give_up(png_structp png, const char *cause) {
    const decoder *job = png_get_error_ptr(png);
    hex_error_set(job->error, "is a damaged PNG file (%s)", cause);
    png_longjmp(png, 1);
}

static void ignore_warning(png_structp png, const char *text) { (void)png, (void)text; }

static void feed(png_structp png, png_bytep to, size_t size) {
    decoder *job = png_get_io_ptr(png);
    if (size > job->left) png_error(png, "it is cut short");
    memcpy(to, job->at, size);
    job->at += size;
    job->left -= size;
}

static uint32_t sample(const unsigned char *pixel, size_t channel) {
    return (uint32_t)pixel[2 * channel] << 8 | pixel[2 * channel + 1];
}

/* The weights are those of Rec. 709. They sum to one, so a grey keeps its value. */
static uint16_t level_of(const unsigned char *pixel, size_t channels) {
    if (channels < 3) return (uint16_t)sample(pixel, 0);
    return (uint16_t)((2126 * sample(pixel, 0) + 7152 * sample(pixel, 1) + 722 * sample(pixel, 2) + 5000) / 10000);
}

/* A pass has every so many pixels of every so many rows. */
static void read_pass(const decoder *job, uint32_t first_x, uint32_t step_x, uint32_t first_y, uint32_t step_y) {
    hex_heightmap *map = job->map;
    const size_t channels = png_get_channels(job->png, job->info);
    for (size_t y = first_y; y < map->height && first_x < map->width; y += step_y) {
        png_read_row(job->png, job->row, NULL);
        const unsigned char *pixel = job->row;
        for (size_t x = first_x; x < map->width; x += step_x, pixel += 2 * channels)
            map->levels[y * map->width + x] = level_of(pixel, channels);
    }
}

static bool decode(decoder *job) {
    png_set_read_fn(job->png, job, feed);
    png_set_user_limits(job->png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_keep_unknown_chunks(job->png, PNG_HANDLE_CHUNK_NEVER, NULL, -1); /* gamma, profiles and text too */
    png_read_info(job->png, job->info);
    const uint32_t width = png_get_image_width(job->png, job->info), height = png_get_image_height(job->png, job->info);
    if (HEX_MAX(width, height) > HEX_MAX_HEIGHTMAP_SIDE || (uint64_t)width * height > HEX_MAX_HEIGHTMAP_PIXELS)
        return hex_fail(job->error, "has %u by %u pixels; scale it down to at most %d a side, and %d in all", width,
                        height, HEX_MAX_HEIGHTMAP_SIDE, HEX_MAX_HEIGHTMAP_PIXELS);
    png_set_expand_16(job->png);
    png_read_update_info(job->png, job->info);
    job->row = hex_new(png_get_rowbytes(job->png, job->info), 1);
    job->map = hex_new(1, sizeof *job->map + (size_t)width * height * sizeof *job->map->levels);
    job->map->width = width;
    job->map->height = height;
    const bool interlaced = png_get_interlace_type(job->png, job->info) != PNG_INTERLACE_NONE;
    if (!interlaced) read_pass(job, 0, 1, 0, 1);
    for (int pass = 0; interlaced && pass < PNG_INTERLACE_ADAM7_PASSES; pass++)
        read_pass(job, PNG_PASS_START_COL(pass), PNG_PASS_COL_OFFSET(pass), PNG_PASS_START_ROW(pass),
                  PNG_PASS_ROW_OFFSET(pass));
    return true;
}

/* Apart from its caller, whose variables the jump would leave undefined. */
static bool try_to_decode(decoder *job) {
    if (setjmp(png_jmpbuf(job->png))) return false;
    return decode(job);
}

hex_heightmap *hex_heightmap_read(const unsigned char *bytes, size_t size, hex_error *error) {
    decoder job = {.at = bytes, .left = size, .error = error};
    if (size < SIGNATURE || png_sig_cmp(bytes, 0, SIGNATURE) != 0) {
        hex_error_set(error, "is not a PNG file");
        return NULL;
    }
    job.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &job, give_up, ignore_warning);
    job.info = png_create_info_struct(job.png);
    const bool sound = job.info ? try_to_decode(&job) : hex_fail(error, "libpng did not start");
    png_destroy_read_struct(&job.png, &job.info, NULL);
    free(job.row);
    if (sound) return job.map;
    free(job.map);
    return NULL;
}

/* In 65536ths of a pixel. The first and last cells lie on the first and last pixels. */
static uint64_t place_in(uint32_t pixels, int32_t low, int32_t high, int32_t at) {
    const uint64_t length = (uint64_t)(pixels - 1) << 16;
    return high > low ? length * (uint64_t)(at - low) / (uint64_t)(high - low) : length / 2;
}

static uint64_t blend(uint64_t first, uint64_t second, uint64_t place) {
    return first * (65536 - place % 65536) + second * (place % 65536);
}

int32_t hex_heightmap_height(const hex_heightmap *map, hex_point low, hex_point high, int32_t x, int32_t z) {
    const uint64_t across = place_in(map->width, low.x, high.x, x), down = place_in(map->height, low.z, high.z, z);
    const size_t left = across >> 16, right = HEX_MIN(left + 1, map->width - 1);
    const uint16_t *upper = &map->levels[(down >> 16) * map->width];
    const uint16_t *lower = &map->levels[HEX_MIN((down >> 16) + 1, map->height - 1) * map->width];
    const uint64_t white = (uint64_t)UINT16_MAX << 16;
    const uint64_t level =
        blend(blend(upper[left], upper[right], across), blend(lower[left], lower[right], across), down) >> 16;
    return low.y + (int32_t)((level * (uint64_t)(high.y - low.y) + white / 2) / white);
}
