/* Reads a GeoTIFF's first image through libtiff, which is loaded only now, as it brings eight more libraries. */
#include <dlfcn.h>
#include <math.h>
#include <pthread.h>
#include <string.h>
#include <tiffio.h>

#include "base/memory.h"
#include "formats/elevation_parts.h"

#define LIBRARY "libtiff.so.6"

enum { MOST_BLOCKS = 1 << 20, MOST_BYTES_A_PIXEL = 8, SPARE_BYTES = 1 << 22 };
enum { PIXEL_SCALE_TAG = 33550, TIE_POINT_TAG = 33922, MATRIX_TAG = 34264, GEO_KEYS_TAG = 34735, NO_DATA_TAG = 42113 };
enum { MODEL_TYPE_KEY = 1024, GEOGRAPHIC_MODEL = 2 };

/* clang-format off */
#define FUNCTIONS(F) \
    F(ClientOpenExt) F(Close) F(ComputeStrip) F(ComputeTile) F(FieldPassCount) F(FieldReadCount) F(FindField) \
    F(GetField) F(GetFieldDefaulted) F(GetStrileByteCountWithErr) F(IsTiled) F(OpenOptionsAlloc) F(OpenOptionsFree) \
    F(OpenOptionsSetErrorHandlerExtR) F(OpenOptionsSetMaxSingleMemAlloc) F(OpenOptionsSetWarningHandlerExtR) \
    F(ReadEncodedStrip) F(ReadEncodedTile)
#define DECLARE(name) __typeof__(TIFF##name) *name; /* NOLINT(bugprone-macro-parentheses): a member */
#define LIST(name) {"TIFF" #name, (void *)&libtiff.name},
static struct { FUNCTIONS(DECLARE) } libtiff;
static const struct { const char *name; void *pointer; } symbols[] = {FUNCTIONS(LIST)};
/* clang-format on */
static bool is_loaded;

static void load_library(void) {
    void *library = dlopen(LIBRARY, RTLD_NOW | RTLD_LOCAL);
    for (size_t i = 0; i < HEX_COUNT(symbols); i++) {
        void *function = library ? dlsym(library, symbols[i].name) : NULL;
        if (!function) return;
        memcpy(symbols[i].pointer, (const void *)&function, sizeof function);
    }
    is_loaded = true;
}

typedef struct tiff_reader {
    const hex_elevation_file *file;
    uint64_t offset;
    TIFF *tiff;
    char cause[200]; /* libtiff's first error */
    uint16_t bits, format, bands;
    bool is_tiled, is_color, lacks_blocks;
    uint32_t block_width, block_height; /* of a tile or a strip */
    size_t pixel_bytes;
    bool has_no_data;
    double no_data;
} tiff_reader;

static tmsize_t read_bytes(thandle_t handle, void *to, tmsize_t wanted) {
    tiff_reader *job = handle;
    if (job->offset >= job->file->size || wanted <= 0) return 0;
    const size_t size = HEX_MIN((size_t)wanted, job->file->size - job->offset);
    memcpy(to, job->file->bytes + job->offset, size);
    job->offset += size;
    return (tmsize_t)size;
}

static toff_t size_of(thandle_t handle) { return ((const tiff_reader *)handle)->file->size; }

static toff_t seek(thandle_t handle, toff_t offset, int from) {
    tiff_reader *job = handle;
    return job->offset = offset + (from == SEEK_CUR ? job->offset : from == SEEK_END ? job->file->size : 0);
}

static tmsize_t write_nothing(thandle_t handle, void *from, tmsize_t size) {
    (void)handle, (void)from, (void)size;
    return -1;
}

static int close_nothing(thandle_t handle) {
    (void)handle;
    return 0;
}

__attribute__((format(printf, 4, 0))) static int note(TIFF *tiff, void *reader, const char *module, const char *format,
                                                      va_list arguments) {
    (void)tiff, (void)module;
    tiff_reader *job = reader;
    if (!job->cause[0]) vsnprintf(job->cause, sizeof job->cause, format, arguments);
    return 1;
}

/* libtiff pads a list of blocks that is too short, after which they would pass for blocks with no data. */
static int heed(TIFF *tiff, void *reader, const char *module, const char *format, va_list arguments) {
    (void)tiff, (void)format, (void)arguments;
    ((tiff_reader *)reader)->lacks_blocks |= module && strcmp(module, "TIFFFetchStripThing") == 0;
    return 1;
}

static bool refuse_damage(const tiff_reader *job, hex_error *error) {
    return hex_fail(error, "is a damaged TIFF file (%s)", job->cause[0] ? job->cause : "it is cut short");
}

/* The count of a tag's values, or 0. How libtiff gives it depends on whether the program has taught it the tag. */
static uint32_t get_array(const tiff_reader *job, uint32_t tag, TIFFDataType type, const void **values) {
    const TIFFField *field = libtiff.FindField(job->tiff, tag, type);
    uint32_t count = 0;
    uint16_t short_count = 0;
    if (!field) return 0;
    if (!libtiff.FieldPassCount(field))
        return type == TIFF_ASCII && libtiff.GetField(job->tiff, tag, values) ? (uint32_t)strlen(*values) : 0;
    if (libtiff.FieldReadCount(field) == TIFF_VARIABLE2)
        return libtiff.GetField(job->tiff, tag, &count, values) && *values ? count : 0;
    return libtiff.GetField(job->tiff, tag, &short_count, values) && *values ? short_count : 0;
}

static void read_no_data(tiff_reader *job) {
    const void *text = NULL;
    char word[400] = "";
    const uint32_t length = get_array(job, NO_DATA_TAG, TIFF_ASCII, &text);
    if (length) memcpy(word, text, HEX_MIN(length, sizeof word - 1));
    for (size_t end = strlen(word); end && word[end - 1] == ' '; end--) word[end - 1] = '\0';
    job->has_no_data = hex_read_plain_number(word, &job->no_data);
}

static bool is_in_degrees(const tiff_reader *job) {
    const void *values = NULL;
    const uint32_t count = get_array(job, GEO_KEYS_TAG, TIFF_SHORT, &values);
    const uint16_t *keys = values;
    for (uint32_t i = 4; i + 4 <= count; i += 4)
        if (keys[i] == MODEL_TYPE_KEY && keys[i + 1] == 0) return keys[i + 3] == GEOGRAPHIC_MODEL;
    return false;
}

static void flip_rows(hex_elevation *grid) {
    for (size_t top = 0, bottom = grid->height - 1; top < bottom; top++, bottom--)
        for (size_t x = 0; x < grid->width; x++) {
            const float height = grid->heights[top * grid->width + x];
            grid->heights[top * grid->width + x] = grid->heights[bottom * grid->width + x];
            grid->heights[bottom * grid->width + x] = height;
        }
}

static void place(const tiff_reader *job, hex_elevation *grid) {
    const void *values = NULL;
    double width = 0, depth = 0, middle = 0;
    if (get_array(job, PIXEL_SCALE_TAG, TIFF_DOUBLE, &values) >= 2) {
        width = fabs(((const double *)values)[0]);
        depth = fabs(((const double *)values)[1]);
        const double *tie = get_array(job, TIE_POINT_TAG, TIFF_DOUBLE, &values) >= 6 ? values : NULL;
        if (tie) middle = tie[4] - (grid->height / 2.0 - tie[1]) * depth;
    } else if (get_array(job, MATRIX_TAG, TIFF_DOUBLE, &values) >= 16) {
        const double *matrix = values;
        width = hypot(matrix[0], matrix[4]);
        depth = hypot(matrix[1], matrix[5]);
        middle = matrix[7] + (matrix[4] * grid->width + matrix[5] * grid->height) / 2;
        if (matrix[0] > 0 && matrix[5] > 0) flip_rows(grid); /* its first row is the southernmost */
    }
    if (is_in_degrees(job))
        hex_elevation_set_degrees(grid, width, depth, middle);
    else
        hex_elevation_set_metres(grid, width, depth);
}

static bool read_layout(tiff_reader *job, hex_error *error) {
    uint16_t planes = PLANARCONFIG_CONTIG, colors = PHOTOMETRIC_MINISBLACK;
    libtiff.GetFieldDefaulted(job->tiff, TIFFTAG_BITSPERSAMPLE, &job->bits);
    libtiff.GetFieldDefaulted(job->tiff, TIFFTAG_SAMPLEFORMAT, &job->format);
    libtiff.GetFieldDefaulted(job->tiff, TIFFTAG_SAMPLESPERPIXEL, &job->bands);
    libtiff.GetField(job->tiff, TIFFTAG_PLANARCONFIG, &planes);
    libtiff.GetField(job->tiff, TIFFTAG_PHOTOMETRIC, &colors);
    job->is_color = colors == PHOTOMETRIC_RGB && job->bands >= 3 && job->bits == 8 && planes == PLANARCONFIG_CONTIG;
    if (!job->is_color && colors != PHOTOMETRIC_MINISBLACK && colors != PHOTOMETRIC_MINISWHITE)
        return hex_fail(error, "is a picture in colour, and not a band of heights; if its colours are an encoding of "
                               "heights, save it as a PNG");
    const bool is_integer = job->format == SAMPLEFORMAT_UINT || job->format == SAMPLEFORMAT_INT;
    if (!(is_integer && (job->bits == 8 || job->bits == 16 || job->bits == 32)) &&
        !(job->format == SAMPLEFORMAT_IEEEFP && (job->bits == 32 || job->bits == 64)))
        return hex_fail(error,
                        "has samples of %u bits in format %u; use integers of 8, 16 or 32 bits, or floats of 32 "
                        "or 64",
                        job->bits, job->format);
    if (planes != PLANARCONFIG_CONTIG) job->bands = 1;
    job->pixel_bytes = (size_t)job->bands * job->bits / 8;
    return job->is_color || hex_check_colorless(job->file, error);
}

/* Tiles reach past the image's edge, so a small image could ask for any amount of work. */
static bool read_block_size(tiff_reader *job, const hex_elevation *grid, uint64_t most_bytes, hex_error *error) {
    job->is_tiled = libtiff.IsTiled(job->tiff);
    job->block_width = grid->width;
    if (job->is_tiled) libtiff.GetField(job->tiff, TIFFTAG_TILEWIDTH, &job->block_width);
    libtiff.GetFieldDefaulted(job->tiff, job->is_tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, &job->block_height);
    if (!job->is_tiled) job->block_height = HEX_MIN(job->block_height, grid->height);
    if (!job->block_width || !job->block_height) return refuse_damage(job, error);
    const double count = ceil((double)grid->width / job->block_width) * ceil((double)grid->height / job->block_height);
    const double bytes = count * job->block_width * job->block_height * (double)job->pixel_bytes;
    if (count > MOST_BLOCKS) return hex_fail(error, "has %.0f tiles; at most %d are read", count, MOST_BLOCKS);
    return bytes <= (double)most_bytes || hex_fail(error, "would unpack to %.0f MiB; at most %.0f are read",
                                                   bytes / 0x1p20, (double)most_bytes / 0x1p20);
}

static double number_at(const tiff_reader *job, const void *pixel) {
    const bool is_signed = job->format == SAMPLEFORMAT_INT;
    if (job->format == SAMPLEFORMAT_IEEEFP) return job->bits == 32 ? *(const float *)pixel : *(const double *)pixel;
    if (job->bits == 8) return is_signed ? (double)*(const int8_t *)pixel : *(const uint8_t *)pixel;
    if (job->bits == 16) return is_signed ? (double)*(const int16_t *)pixel : *(const uint16_t *)pixel;
    return is_signed ? (double)*(const int32_t *)pixel : *(const uint32_t *)pixel;
}

/* False for a colour whose meaning is not given. */
static bool read_pixel(const tiff_reader *job, const unsigned char *pixel, float *height) {
    const hex_encoding encoding = job->file->encoding;
    if (!job->is_color)
        *height = hex_height_or_none(number_at(job, pixel), job->has_no_data ? &job->no_data : NULL);
    else if (job->bands > 3 && pixel[3] == 0)
        *height = NAN;
    else if (encoding == HEX_TERRAIN_RGB || encoding == HEX_TERRARIUM)
        *height = hex_height_of_color(encoding, pixel[0], pixel[1], pixel[2]);
    else {
        *height = (float)(2126 * pixel[0] + 7152 * pixel[1] + 722 * pixel[2]) / 10000;
        return encoding == HEX_GREY || (pixel[0] == pixel[1] && pixel[1] == pixel[2]);
    }
    return true;
}

static bool read_block(tiff_reader *job, hex_elevation *grid, uint32_t left, uint32_t top, unsigned char *block,
                       hex_error *error) {
    const size_t columns = HEX_MIN(job->block_width, grid->width - left);
    const size_t rows = HEX_MIN(job->block_height, grid->height - top), row_bytes = job->block_width * job->pixel_bytes;
    const tmsize_t size = (tmsize_t)(row_bytes * (job->is_tiled ? job->block_height : rows));
    const uint32_t index =
        job->is_tiled ? libtiff.ComputeTile(job->tiff, left, top, 0, 0) : libtiff.ComputeStrip(job->tiff, top, 0);
    int failed = 0;
    /* GDAL may leave out a block that has no data. */
    const bool is_absent = libtiff.GetStrileByteCountWithErr(job->tiff, index, &failed) == 0 && !failed;
    if (!is_absent &&
        (job->is_tiled ? libtiff.ReadEncodedTile : libtiff.ReadEncodedStrip)(job->tiff, index, block, size) != size)
        return refuse_damage(job, error);
    for (size_t y = 0; y < rows; y++)
        for (size_t x = 0; x < columns; x++) {
            float *height = &grid->heights[(top + y) * grid->width + left + x];
            *height = NAN;
            if (!is_absent && !read_pixel(job, block + y * row_bytes + x * job->pixel_bytes, height))
                return hex_refuse_color(error);
        }
    return true;
}

static bool read_image(tiff_reader *job, hex_elevation *grid, uint64_t most_bytes, hex_error *error) {
    uint32_t width = 0, height = 0;
    job->cause[0] = '\0';
    libtiff.GetField(job->tiff, TIFFTAG_IMAGEWIDTH, &width);
    libtiff.GetField(job->tiff, TIFFTAG_IMAGELENGTH, &height);
    if (!read_layout(job, error) || !hex_elevation_allocate(grid, job->file, width, height, error) ||
        !read_block_size(job, grid, most_bytes, error))
        return false;
    if (job->lacks_blocks) return hex_fail(error, "is a damaged TIFF file (it lists too few strips or tiles)");
    grid->has_color = job->is_color;
    read_no_data(job);
    unsigned char *block = hex_new((size_t)job->block_width * job->block_height, job->pixel_bytes);
    bool sound = true;
    for (uint32_t top = 0; sound && top < height; top += job->block_height)
        for (uint32_t left = 0; sound && left < width; left += job->block_width)
            sound = read_block(job, grid, left, top, block, error);
    free(block);
    if (sound) place(job, grid);
    return sound;
}

bool hex_read_tiff_elevation(hex_elevation *grid, const hex_elevation_file *file, hex_error *error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_library);
    if (!is_loaded) return hex_fail(error, "is a TIFF file, which takes " LIBRARY "; install it (Debian: libtiff6)");
    const uint64_t most_pixels = file->most_pixels ? file->most_pixels : HEX_MAX_ELEVATION_PIXELS;
    const uint64_t most_bytes = most_pixels * MOST_BYTES_A_PIXEL + SPARE_BYTES;
    tiff_reader job = {.file = file};
    TIFFOpenOptions *options = libtiff.OpenOptionsAlloc();
    if (!options) hex_out_of_memory();
    libtiff.OpenOptionsSetMaxSingleMemAlloc(options, (tmsize_t)most_bytes);
    libtiff.OpenOptionsSetErrorHandlerExtR(options, note, &job);
    libtiff.OpenOptionsSetWarningHandlerExtR(options, heed, &job);
    job.tiff = libtiff.ClientOpenExt("TIFF", "rm", &job, read_bytes, write_nothing, seek, close_nothing, size_of, NULL,
                                     NULL, options);
    libtiff.OpenOptionsFree(options);
    if (!job.tiff) return refuse_damage(&job, error);
    const bool sound = read_image(&job, grid, most_bytes, error);
    libtiff.Close(job.tiff);
    return sound;
}
