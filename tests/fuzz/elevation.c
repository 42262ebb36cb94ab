/* Fuzzes the readers of elevation files. The last byte picks the name, the encoding and the fit. */
#include "formats/elevation.h"

#include "shapes/heightmap.h"
#include "target.h"

enum { MOST_PIXELS = 1 << 14 };

void fuzz_start(void) {}

static void require_within_box(const hex_elevation *grid, hex_fit fit) {
    const hex_point low = {-2, 3, -1}, high = {6, 40, 5};
    hex_heightmap *map = hex_heightmap_create(grid, &(hex_heightmap_options){.fit = fit, .range = HEX_DEFAULT_RANGE});
    for (int32_t z = low.z; z <= high.z; z++)
        for (int32_t x = low.x; x <= high.x; x++) {
            const int32_t y = hex_heightmap_height(map, low, high, x, z);
            FUZZ_REQUIRE(y >= low.y - 1 && y <= high.y);
        }
    free(map);
}

void fuzz_one(const uint8_t *data, size_t size) {
    static const char *const names[] = {"a.tif", "a.asc", "N61E007.hgt", "a.r16"};
    if (!size) return;
    const unsigned choice = data[size - 1];
    const hex_elevation_file file = {names[choice % 4], data, size - 1, choice / 4 % 4, MOST_PIXELS};
    hex_elevation grid;
    hex_error error = {""};
    if (hex_elevation_read(&grid, &file, &error))
        require_within_box(&grid, choice / 16 % 4);
    else
        FUZZ_REQUIRE(error.text[0]);
    hex_elevation_finish(&grid);
}
