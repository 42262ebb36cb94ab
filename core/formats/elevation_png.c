/* Decodes a PNG into heights. A sample is the number that was stored: no gamma applies. */
#include <math.h>
#include <png.h>
#include <string.h>

#include "base/memory.h"
#include "formats/elevation_parts.h"

typedef struct decoder {
    const unsigned char *at;
    size_t left;
    png_structp png;
    png_infop info;
    unsigned char *row;
    hex_encoding encoding;
    hex_elevation *grid;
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

static bool is_grey(const unsigned char *pixel, size_t channels) {
    return channels < 3 || (sample(pixel, 0) == sample(pixel, 1) && sample(pixel, 1) == sample(pixel, 2));
}

static float height_of(const decoder *job, const unsigned char *pixel, size_t channels) {
    if (job->grid->white > 0) return (float)((double)level_of(pixel, channels) * job->grid->white / UINT16_MAX);
    if (channels == 4 && sample(pixel, 3) == 0) return NAN;
    return hex_height_of_color(job->encoding, pixel[0], pixel[2], pixel[4]);
}

/* A pass has every so many pixels of every so many rows. */
static bool read_pass(const decoder *job, uint32_t first_x, uint32_t step_x, uint32_t first_y, uint32_t step_y) {
    hex_elevation *grid = job->grid;
    const size_t channels = png_get_channels(job->png, job->info);
    for (size_t y = first_y; y < grid->height && first_x < grid->width; y += step_y) {
        png_read_row(job->png, job->row, NULL);
        const unsigned char *pixel = job->row;
        for (size_t x = first_x; x < grid->width; x += step_x, pixel += 2 * channels) {
            if (job->encoding == HEX_NO_ENCODING && !is_grey(pixel, channels)) return hex_refuse_color(job->error);
            grid->heights[y * grid->width + x] = height_of(job, pixel, channels);
        }
    }
    return true;
}

static bool decode(decoder *job, const hex_elevation_file *file) {
    png_set_read_fn(job->png, job, feed);
    png_set_user_limits(job->png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_keep_unknown_chunks(job->png, PNG_HANDLE_CHUNK_NEVER, NULL, -1); /* gamma, profiles and text too */
    png_read_info(job->png, job->info);
    const int type = png_get_color_type(job->png, job->info);
    const int bits = type == PNG_COLOR_TYPE_PALETTE ? 8 : png_get_bit_depth(job->png, job->info);
    job->grid->has_color = type & PNG_COLOR_MASK_COLOR;
    if ((!job->grid->has_color || bits != 8) && !hex_check_colorless(file, job->error)) return false;
    if (!hex_elevation_allocate(job->grid, file, png_get_image_width(job->png, job->info),
                                png_get_image_height(job->png, job->info), job->error))
        return false;
    if (job->encoding == HEX_GREY || job->encoding == HEX_NO_ENCODING) job->grid->white = (float)((1 << bits) - 1);
    png_set_expand_16(job->png);
    png_read_update_info(job->png, job->info);
    job->row = hex_new(png_get_rowbytes(job->png, job->info), 1);
    if (png_get_interlace_type(job->png, job->info) == PNG_INTERLACE_NONE) return read_pass(job, 0, 1, 0, 1);
    for (int pass = 0; pass < PNG_INTERLACE_ADAM7_PASSES; pass++)
        if (!read_pass(job, PNG_PASS_START_COL(pass), PNG_PASS_COL_OFFSET(pass), PNG_PASS_START_ROW(pass),
                       PNG_PASS_ROW_OFFSET(pass)))
            return false;
    return true;
}

/* Apart from its caller, whose variables the jump would leave undefined. */
static bool try_to_decode(decoder *job, const hex_elevation_file *file) {
    if (setjmp(png_jmpbuf(job->png))) return false;
    return decode(job, file);
}

bool hex_read_png_elevation(hex_elevation *grid, const hex_elevation_file *file, hex_error *error) {
    decoder job = {.at = file->bytes, .left = file->size, .encoding = file->encoding, .grid = grid, .error = error};
    job.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &job, give_up, ignore_warning);
    job.info = png_create_info_struct(job.png);
    const bool sound = job.info ? try_to_decode(&job, file) : hex_fail(error, "libpng did not start");
    png_destroy_read_struct(&job.png, &job.info, NULL);
    free(job.row);
    return sound;
}
