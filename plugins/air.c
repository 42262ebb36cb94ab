/* Air: rises where it is warmer than the air above, and asks for the wind. Any other gas that is given this rule
 * spreads, and lies in a layer by its density. */
#include <hexworld/plugin.h>

enum { WIND, WIND_TOWARD, CARRIED };

static const hex_parameter params[] = {
    [WIND] = {.name = "wind", .type = HEX_DECIMAL, .help = "Its speed in the open, in cells a tick."},
    [WIND_TOWARD] = {.name = "wind_toward", .min = -360, .max = 360, .help = "In degrees: 0 is +x, and 90 is +z."},
    [CARRIED] = {.name = "carried",
                 .type = HEX_TAG,
                 .text = "windborne",
                 .help = "The tag of the blocks that it blows along."},
};

static const hex_block blocks[] = {
    {.name = "air",
     .phase = HEX_GAS,
     .color = 0xffffff,
     .opacity = HEX_ZERO,
     .conductivity = 0.06,
     .cooling = 0.08,
     .needs_sky = true,
     .help = "Empty space. It rises when warm, and the wind blows it. Paint it to erase.",
     .group = "gases"}};

/* The low bits of a gas's stress count how far it has wandered since it last sank or rose. It stops at SPENT, so that
 * it can rest. The high bit is the host's, for a gas that has expanded. */
enum { WANDERED = 31, SPENT = 24 };

/* Above 0 if the call's cell is the denser of two gases, and below 0 if it is the lighter. */
static int excess_over(hex_site *site, hex_offset at) {
    const hex_properties *other = hex_properties_at(site, at);
    const int density = hex_properties_at(site, HEX_HERE)->density;
    return other->phase != HEX_GAS ? 0 : (density > other->density) - (density < other->density);
}

static bool is_other_gas(hex_site *site, hex_offset at) {
    return hex_properties_at(site, at)->phase == HEX_GAS && !hex_is(site, at, hex_get(site, HEX_HERE).block);
}

/* Within a layer it keeps its heading for a while, and so runs out flat. */
static void wander(hex_site *site, hex_cell here, unsigned ways, bool is_layered) {
    if (!ways || (here.stress & WANDERED) >= SPENT) {
        hex_halt(site);
        return;
    }
    if (hex_chance(site, 0.5)) return;
    const bool runs_on = is_layered && ways >> here.direction & 1 && hex_chance(site, 0.9);
    const hex_offset to = runs_on ? hex_toward(here.direction) : hex_pick_way(site, ways);
    here.stress = (int8_t)(here.stress + hex_chance(site, 0.125));
    hex_move(site, to, here);
}

static void spread(hex_site *site, hex_cell here) {
    unsigned ways = 0, edges = 0;
    bool is_layered = false;
    HEX_FOR_WAYS (way, HEX_ANY_SIDE) {
        const hex_offset side = hex_toward(way);
        if (!is_other_gas(site, side)) continue;
        const int excess = excess_over(site, side);
        ways |= 1U << way;
        is_layered |= excess != 0;
        if ((excess > 0 && excess_over(site, side + HEX_DOWN) > 0) ||
            (excess < 0 && excess_over(site, side + HEX_UP) < 0))
            edges |= 1U << way;
    }
    const bool sinks = excess_over(site, HEX_DOWN) > 0, rises = excess_over(site, HEX_UP) < 0;
    if (sinks || rises) {
        here.stress &= ~WANDERED;
        if (hex_chance(site, 0.5))
            hex_move(site, sinks ? HEX_DOWN : HEX_UP, here);
        else if (ways && hex_chance(site, 0.25))
            hex_move(site, hex_pick_way(site, ways), here);
    } else if (edges) {
        /* Not always, or two gases side by side in a narrow shaft would swap on every layer at once, for ever. */
        if (hex_chance(site, 0.875)) hex_swap(site, hex_pick_way(site, edges));
    } else {
        HEX_FOR_WAYS (way, HEX_ANY_WAY & ~HEX_ANY_SIDE)
            if (is_other_gas(site, hex_toward(way)) && !excess_over(site, hex_toward(way))) ways |= 1U << way;
        wander(site, here, ways, is_layered);
    }
}

static void drift(hex_site *site) {
    const hex_cell here = hex_get(site, HEX_HERE), above = hex_get(site, HEX_UP);
    if (above.block == here.block && above.heat < here.heat)
        hex_trade_places(site, HEX_UP);
    else if (here.block != HEX_AIR)
        spread(site, here);
}

HEX_PLUGIN(.block = "air", .execute = drift, .params = HEX_LIST(params), .blocks = HEX_LIST(blocks),
           .help = "Warm air rises, gases layer by density, and a wind carries heat, steam and impurities.",
           .wind = "wind", .wind_toward = "wind_toward", .carried = "carried");
