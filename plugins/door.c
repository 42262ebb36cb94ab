/* A door: a rigid piece that a live wire at its side winds up, and a dead one down. */
#include <hexworld/plugin.h>

enum { DOOR, RESISTANCE, FORCE, SPEED };

static const hex_parameter params[] = {
    [DOOR] = {.name = "door", .type = HEX_TAG, .text = "door", .help = "The tag of a door."},
    [RESISTANCE] = {.name = "resistance", .type = HEX_TAG, .text = "resistance", .help = "The tag of what conducts."},
    [FORCE] = {.name = "force",
               .value = 4000000,
               .min = 0,
               .max = INT32_MAX,
               .help = "The kilograms that each cell by a live wire can lift."},
    [SPEED] = {.name = "speed", .type = HEX_DECIMAL, .value = 0.2, .help = "In cells a tick."},
};

/* LEAST_LIVE is a state: see electricity.c. The door stops with its foot LIFT cells above the wire. */
enum { LEAST_LIVE = 3, LIFT = 3 };

static bool is_wire(hex_site *site, hex_cell cell) {
    return hex_tag_of(site, cell.block, hex_param(site, RESISTANCE)) > 0 &&
           hex_properties_of(site, cell.block)->phase == HEX_SOLID &&
           hex_properties_of(site, cell.block)->solid != HEX_RIGID; /* or it would lift itself by its own metal */
}

static void wind(hex_site *site) {
    bool is_wired = false, is_held = false, rises = false;
    for (int depth = 0; depth <= LIFT; depth++)
        for (int side = 0; side < HEX_SIDES; side++) {
            const hex_cell cell = hex_get(site, hex_side(side) + depth * HEX_DOWN);
            if (!is_wire(site, cell)) continue;
            is_wired = true;
            is_held |= cell.state >= LEAST_LIVE;
            rises |= cell.state >= LEAST_LIVE && depth < LIFT;
        }
    if (!is_wired) return;
    const int32_t force = hex_param(site, FORCE), speed = hex_param(site, SPEED);
    /* It shuts with less force, so that of two wires the live one wins. The brakes keep water from pushing it aside. */
    hex_push(site, HEX_HERE, is_held ? HEX_TO_UP : HEX_TO_DOWN, is_held ? force : force / 32,
             is_held && !rises ? 0 : speed);
    for (int side = 0; side < HEX_SIDES / 2; side++) hex_push(site, HEX_HERE, HEX_TO_SIDE + side, force, 0);
}

HEX_PLUGIN(.execute = wind, .applies_to = "door", .reach = LIFT, .solid = HEX_RIGID, .params = HEX_LIST(params),
           .help = "A door slides up while a wire at its side is live.");
