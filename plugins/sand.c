/* Sand: falls, sinks, slides off any slope that is steeper than one in one, and rolls with a fast current. */
#include <hexworld/plugin.h>

enum { SINKING, THRESHOLD };

static const hex_parameter params[] = {
    [SINKING] = {.name = "sinking",
                 .type = HEX_DECIMAL,
                 .value = 0.4,
                 .min = 0.01,
                 .max = 1,
                 .help = "Its speed in a liquid, in cells a tick."},
    [THRESHOLD] = {.name = "threshold",
                   .type = HEX_DECIMAL,
                   .value = 0.2,
                   .max = 4,
                   .help = "The speed of the slowest current that moves it, in cells a tick."},
};

static const hex_tag tags[] = {{"hardness", 1}, {"loose", 1}};

static const hex_block blocks[] = {{.name = "sand", .density = 1600, .color = 0xe2cd98, .tags = HEX_LIST(tags)}};

/* Under more sand it seldom slips, so that a column crumbles from the top and does not burst. */
static bool goes(hex_site *site, hex_offset to) {
    if (to != HEX_DOWN && hex_get(site, HEX_UP).block == hex_get(site, HEX_HERE).block && !hex_chance(site, 0.1))
        return false;
    return hex_properties_at(site, to)->phase == HEX_GAS || hex_chance(site, hex_param(site, SINKING));
}

static bool is_liquid(hex_site *site, hex_offset at) { return hex_properties_at(site, at)->phase == HEX_LIQUID; }

/* The ways to a current that can move it: the one over it, or at the waterline those beside it. */
static unsigned ways_to_current(hex_site *site) {
    const int32_t above = hex_properties_at(site, HEX_UP)->phase;
    unsigned ways = above == HEX_LIQUID ? 1 << HEX_TO_UP : above == HEX_GAS ? HEX_ANY_SIDE : 0;
    HEX_FOR_WAYS (way, ways)
        if (!is_liquid(site, hex_toward(way)) || hex_flow_speed(site, hex_toward(way)) <= hex_param(site, THRESHOLD))
            ways &= ~(1U << way);
    return ways;
}

/* It goes as fast as the current passes the threshold. At a step it hops up, half as often, and then goes on at once.
 */
static hex_offset carried(hex_site *site, bool has_hopped) {
    const unsigned ways = ways_to_current(site);
    if (!ways) return HEX_HERE;
    const hex_offset current = hex_pick_way(site, ways);
    if (!has_hopped && !hex_chance(site, hex_flow_speed(site, current) - hex_param(site, THRESHOLD))) return HEX_HERE;
    const hex_offset to = hex_downstream(site, current);
    if (hex_gives_way(site, to)) return to;
    const bool has_room = current == HEX_UP && hex_gives_way(site, HEX_UP) && is_liquid(site, to + HEX_UP);
    return has_room && !has_hopped && hex_chance(site, 0.5) ? HEX_UP : HEX_HERE;
}

static void slide(hex_site *site) {
    const hex_cell was = hex_get(site, HEX_HERE);
    const bool falls = hex_gives_way(site, HEX_DOWN);
    const hex_offset to = falls ? HEX_DOWN : hex_pick_way(site, hex_ways_to_drop(site, HEX_ANY_SIDE, 1));
    hex_cell here = was;
    /* It passes stress on, so that earth on top knows whether it is held up. */
    here.stress = (int8_t)(falls ? HEX_MAX_STRESS : hex_get(site, HEX_DOWN).stress);
    const bool may_be_carried = to == HEX_HERE || (falls && is_liquid(site, HEX_DOWN));
    const hex_offset downstream = may_be_carried ? carried(site, was.direction == HEX_TO_UP) : HEX_HERE;
    if (downstream != HEX_HERE) {
        hex_move(site, downstream, here);
    } else if (to == HEX_HERE) {
        here.direction = HEX_STILL;
        if (hex_cell_bits(here) != hex_cell_bits(was)) hex_set(site, HEX_HERE, here);
    } else if (goes(site, to)) {
        if (here.stress == was.stress)
            hex_swap(site, to);
        else
            hex_move(site, to, here);
    }
}

HEX_PLUGIN(.block = "sand", .execute = slide, .params = HEX_LIST(params), .blocks = HEX_LIST(blocks),
           .help = "Sand heaps up, sinks through liquids, and is carried by currents.");
