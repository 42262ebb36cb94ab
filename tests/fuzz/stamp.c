/* Fuzzes the stamp reader. What it takes must come back the same from the writer, and from six turns. */
#include "scene/stamp_csv.h"

#include "target.h"

/* A short line can stand for very many cells. */
enum { MOST_CHECKED = 1 << 12 };

static hex_registry *registry;

void fuzz_start(void) {
    hex_error error;
    int32_t id = 0;
    registry = hex_registry_create();
    FUZZ_REQUIRE(hex_registry_define_block(registry, &(hex_block){.name = "rock"}, &id, &error));
    FUZZ_REQUIRE(hex_registry_define_impurity(registry, &(hex_impurity){.name = "ink"}, &id, &error));
}

static void require_round_trip(const hex_cell_list *cells) {
    hex_error error;
    hex_bytes text = {0};
    hex_cell_list again = {0};
    FUZZ_REQUIRE(hex_stamp_write(cells, registry, &text, &error));
    FUZZ_REQUIRE(hex_stamp_read(&text, registry, &again, &error) && again.count == cells->count);
    for (int turn = 0; turn < HEX_SIDES; turn++)
        hex_place_cells(&again, (hex_point){0}, &(hex_placement){.turn = 1, .air = true});
    FUZZ_REQUIRE(!again.count || memcmp(again.items, cells->items, again.count * sizeof *again.items) == 0);
    free(again.items);
    free(text.items);
}

void fuzz_one(const uint8_t *data, size_t size) {
    hex_error error = {""};
    hex_cell_list cells = {0};
    if (!hex_stamp_read(&(hex_bytes){(unsigned char *)data, size, size}, registry, &cells, &error))
        FUZZ_REQUIRE(error.text[0]);
    else if (cells.count <= MOST_CHECKED)
        require_round_trip(&cells);
    FUZZ_REQUIRE(cells.count <= HEX_MAX_LISTED);
    free(cells.items);
}
