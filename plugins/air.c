/* Air: rises where it is warmer than the air above, and takes what it carries downwind. */
#include <hexworld/plugin.h>

enum { WIND, WIND_TOWARD, CARRIED };

static const hex_parameter params[] = {
    [WIND] = {.name = "wind", .type = HEX_DECIMAL, .help = "The speed of a lone puff, in cells a tick."},
    [WIND_TOWARD] = {.name = "wind_toward", .min = -360, .max = 360, .help = "In degrees: 0 is +x, and 90 is +z."},
    [CARRIED] = {.name = "carried",
                 .type = HEX_TAG,
                 .text = "windborne",
                 .help = "The tag of the blocks that it blows along."},
};

static const hex_block blocks[] = {
    {.name = "air", .phase = HEX_GAS, .color = 0xffffff, .opacity = HEX_ZERO, .cooling = 0.08}};

/* A wind between two sides blows toward each by turns: `share` is the chance of the second. */
typedef struct wind {
    int32_t speed, share;
    int side;
} wind;

static wind wind_of(hex_site *site) {
    int degrees = (hex_param(site, WIND_TOWARD) + 360) % 360;
    return (wind){hex_param(site, WIND), degrees % 60 * HEX_ONE / 60, degrees / 60};
}

/* Plain air is all alike, so only air with a load need move, and only into air with less. So a wind can sleep. */
static int load_of(hex_cell cell) { return __builtin_abs(cell.heat - HEX_AMBIENT_HEAT) + cell.ratio; }

/* The neighbour with which a gust toward a side makes it trade, or HEX_HERE. */
static hex_offset gust(hex_site *site, int side) {
    if (hex_tag_of(site, hex_get(site, hex_side(side + 3)).block, hex_param(site, CARRIED))) return hex_side(side + 3);
    hex_cell downwind = hex_get(site, hex_side(side));
    return downwind.block == HEX_AIR && load_of(downwind) < load_of(hex_get(site, HEX_HERE)) ? hex_side(side)
                                                                                             : HEX_HERE;
}

static void blow(hex_site *site) {
    hex_cell here = hex_get(site, HEX_HERE), above = hex_get(site, HEX_UP);
    hex_offset with = above.block == HEX_AIR && above.heat < here.heat ? HEX_UP : HEX_HERE;
    wind blowing = wind_of(site);
    if (blowing.speed) {
        hex_offset first = gust(site, blowing.side), second = blowing.share ? gust(site, blowing.side + 1) : HEX_HERE;
        if ((first || second) && hex_draw(site) < (uint32_t)blowing.speed) {
            hex_offset aside = hex_chance(site, blowing.share) ? second : first;
            if (aside) with = aside;
        }
    }
    if (with != HEX_HERE) hex_trade_places(site, with);
}

HEX_PLUGIN(.block = "air", .execute = blow, .params = HEX_LIST(params), .blocks = HEX_LIST(blocks),
           .help = "Warm air rises, and a wind carries heat, steam and impurities.");
