/* Sand: falls, sinks, slides off any slope that is steeper than its angle of repose, and rolls with a fast current. */
#include <hexworld/plugin.h>

enum { SINKING, THRESHOLD, ANGLE };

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
    [ANGLE] = {.name = "angle", .value = 33, .min = 22, .max = 75, .help = "The slope of a heap, in degrees."},
};

static const hex_tag tags[] = {{"hardness", 1}, {"loose", 1}};

static const hex_block blocks[] = {{.name = "sand",
                                    .density = 1600,
                                    .color = 0xe2cd98,
                                    .tags = HEX_LIST(tags),
                                    .help = "Falls, sinks and heaps up. A fast current carries it.",
                                    .group = "powders"}};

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

/* How far a heap widens for each layer, in 256ths of a cell: the cotangent of its angle, by Bhaskara's sine. */
static int run_per_layer(hex_site *site) {
    const int angle = hex_param(site, ANGLE), sine = angle * (180 - angle), cosine = (90 - angle) * (90 + angle);
    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): the parameter has a minimum */
    return 256 * cosine / sine * (40500 - sine) / (40500 - cosine);
}

static int share_between(int run, int least, int most) {
    return run <= least ? 0 : run >= most ? 256 : 256 * (run - least) / (most - least);
}

/* The square of the distance from which a grain in this layer rolls to a drop: 0, 1, 3, 4 or 7.
 *
 * A layer of a heap is the one above, widened by that layer's sight. Sights of 1 and 4 widen it by a hexagon, and 3 by
 * one that is turned by 30 degrees, so the right mix of layers gives twelve equal sides; 7 has twelve of its own. The
 * golden ratio deals the sights out evenly. */
static int sight_of_layer(hex_site *site) {
    const int run = run_per_layer(site), draw = hex_position(site).y * 40503 >> 8 & 255;
    const int steep = share_between(run, 0, 310), middling = share_between(run, 310, 454);
    const int gentle = share_between(run, 454, 660);
    if (draw < gentle) return 7;
    if (draw < (119 * middling + 137 * gentle) / 256) return 4;
    return draw < (94 * steep + 162 * middling) / 256 ? 3 : draw < steep;
}

static bool is_drop(hex_site *site, hex_offset at) {
    return hex_gives_way(site, at) && hex_gives_way(site, at + HEX_DOWN);
}

/* Those of the open sides that lead to the nearest drop in sight, of the drops that are not next to it. */
static unsigned ways_to_far_drop(hex_site *site, unsigned open, int sight) {
    unsigned at_3 = 0, at_4 = 0, at_7 = 0;
    for (int side = 0; side < HEX_SIDES; side++) {
        const unsigned way = open & 1U << (HEX_TO_SIDE + side);
        if (!way) continue;
        const hex_offset ahead = hex_side(side), left = ahead + hex_side(side - 1), right = ahead + hex_side(side + 1);
        if (is_drop(site, left) || is_drop(site, right)) at_3 |= way;
        if (sight >= 4 && is_drop(site, 2 * ahead)) at_4 |= way;
        if (sight >= 7 && hex_gives_way(site, 2 * ahead) &&
            (is_drop(site, ahead + left) || is_drop(site, ahead + right)))
            at_7 |= way;
    }
    return at_3 ? at_3 : at_4 ? at_4 : at_7;
}

/* Only a grain with no more on it rolls along level ground. */
static unsigned ways_downhill(hex_site *site) {
    const unsigned open = hex_open_ways(site, HEX_ANY_SIDE, 1, HEX_HERE);
    if (!open) return 0;
    const int sight = sight_of_layer(site);
    const unsigned drops = sight ? hex_open_ways(site, open, 1, HEX_DOWN) : 0;
    if (drops || sight < 3 || hex_is(site, HEX_UP, hex_get(site, HEX_HERE).block)) return drops;
    return ways_to_far_drop(site, open, sight);
}

static void slide(hex_site *site) {
    if (hex_fall(site, 2)) return; /* down a single step it just tumbles */
    const hex_cell was = hex_get(site, HEX_HERE);
    const bool falls = hex_gives_way(site, HEX_DOWN);
    const hex_offset to = falls ? HEX_DOWN : hex_pick_way(site, ways_downhill(site));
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

HEX_PLUGIN(.block = "sand", .execute = slide, .reach = 3, .params = HEX_LIST(params), .blocks = HEX_LIST(blocks),
           .help = "Sand heaps up, sinks through liquids, and is carried by currents.", .solid = HEX_LOOSE);
