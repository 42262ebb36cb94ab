/* A sling throws the cell on top of it, on its first tick. A scatterer throws those around it any way, now and then. */
#include <hexworld/plugin.h>

enum { Q, R, UP, SPEED, UNTIL };

static const hex_parameter params[] = {[Q] = {.name = "q", .min = -500, .max = 500},
                                       [R] = {.name = "r", .min = -500, .max = 500},
                                       [UP] = {.name = "up", .min = -500, .max = 500},
                                       [SPEED] = {.name = "speed", .type = HEX_DECIMAL, .value = 1, .max = 100},
                                       [UNTIL] = {.name = "until", .value = 40, .max = 255}};

static const hex_block blocks[] = {{.name = "sling"}, {.name = "scatterer"}};

/* False once its state has counted that many ticks. */
static bool ages(hex_site *site, int until) {
    hex_cell here = hex_get(site, HEX_HERE);
    if (here.state++ >= until) return false;
    hex_set(site, HEX_HERE, here);
    return true;
}

static void sling(hex_site *site) {
    const hex_offset toward = HEX_OFFSET(hex_param(site, Q), hex_param(site, R), hex_param(site, UP));
    if (ages(site, 1)) hex_throw(site, HEX_UP, toward, hex_param(site, SPEED));
}

static void scatter(hex_site *site) {
    if (!ages(site, hex_param(site, UNTIL))) return;
    HEX_FOR_WITHIN (at, 2) {
        if (!hex_in_world(site, at) || hex_properties_at(site, at)->density > 5000 || !hex_chance(site, 0.1)) continue;
        const int q = hex_random(site, 9) - 4;
        const int r = hex_random(site, 9) - 4;
        const int up = hex_random(site, 9) - 4;
        hex_throw(site, at, HEX_OFFSET(q, r, up), hex_random(site, 128) * hex_gravity(site));
    }
}

static const hex_rule rules[] = {{.name = "scatter", .block = "scatterer", .execute = scatter, .reach = 2}};

HEX_PLUGIN(.block = "sling", .execute = sling, .params = HEX_LIST(params), .blocks = HEX_LIST(blocks),
           .rules = HEX_LIST(rules));
