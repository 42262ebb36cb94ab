/* A peg counts its steps and logs them, and faults while it is as hot as can be. */
#include <hexworld/plugin.h>

enum { HANGS, COUNTER };

static const hex_parameter params[] = {[HANGS] = {.name = "hangs", .type = HEX_BOOLEAN},
                                       [COUNTER] = {.name = "counter", .type = HEX_COUNTER, .text = "pegged"}};

static const hex_block blocks[] = {{.name = "peg"}};

static void execute(hex_site *site) {
    hex_cell cell = hex_get(site, HEX_HERE);
    for (volatile bool hangs = hex_param(site, HANGS); cell.heat == HEX_MAX_HEAT;)
        if (!hangs) __builtin_trap();
    if (hex_tick(site) == 1) hex_log(site, "pegging");
    cell.state++;
    hex_set(site, HEX_HERE, cell);
    hex_count(site, hex_param(site, COUNTER), 1);
}

HEX_PLUGIN(.block = "peg", .execute = execute, .params = HEX_LIST(params), .blocks = HEX_LIST(blocks));
