/* A cyclic automaton in `state`: a cell moves on to the next colour when enough of its neighbours have that. */
#include <hexworld/plugin.h>

enum { COLOURS, THRESHOLD };

static const hex_parameter params[] = {
    [COLOURS] = {.name = "colours", .value = 6, .min = 2, .max = 255},
    [THRESHOLD] = {.name = "threshold", .value = 1, .min = 1, .max = 8},
};

static const hex_block blocks[] = {{.name = "medium", .color = 0x8a6fd0}};

static void cycle(hex_site *site) {
    hex_cell cell = hex_get(site, HEX_HERE);
    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): the parameter is at least 2 */
    int next = (cell.state + 1) % hex_param(site, COLOURS), ahead = 0;
    for (int direction = HEX_TO_SIDE; direction <= HEX_TO_DOWN; direction++) {
        hex_cell neighbour = hex_get(site, hex_toward(direction));
        if (neighbour.block == cell.block && neighbour.state == next) ahead++;
    }
    if (ahead < hex_param(site, THRESHOLD)) return;
    cell.state = (uint8_t)next;
    hex_set(site, HEX_HERE, cell);
}

HEX_PLUGIN(.block = "medium", .execute = cycle, .params = HEX_LIST(params), .blocks = HEX_LIST(blocks));
