/* Earth: a solid that holds together. Its stress is how far it hangs from support, and past its span it falls. */
#include <hexworld/plugin.h>

enum { SPAN, LOOSE };

static const hex_parameter params[] = {
    [SPAN] = {.name = "span",
              .value = 6,
              .min = 0,
              .max = HEX_MAX_STRESS - 1,
              .help = "How many cells it can hang from its support."},
    [LOOSE] = {.name = "loose",
               .type = HEX_TAG,
               .text = "loose",
               .help = "The tag of the solids that it cannot hang from."},
};

static const hex_tag tags[] = {{"hardness", 2}, {"soil", 1}};

static const hex_block blocks[] = {
    {.name = "earth",
     .id = 1,
     .density = 1800,
     .color = 0x96704c,
     .tags = HEX_LIST(tags),
     .help = "Holds together, and falls when it hangs too far from support.",
     .group = "ground"},
};

enum { UNSUPPORTED = HEX_MAX_STRESS };

/* Of the outside only the floor is support. A solid with no rule has no stress, so it is support too. */
static int stress_of(hex_site *site, hex_cell here) {
    int stress = hex_gives_way(site, HEX_DOWN) ? UNSUPPORTED : hex_get(site, HEX_DOWN).stress;
    if (here.direction == HEX_TO_DOWN && stress == UNSUPPORTED) return stress; /* what falls clings to nothing */
    for (int direction = HEX_TO_SIDE; direction <= HEX_TO_UP && stress > 0; direction++) {
        hex_cell other = hex_get(site, hex_toward(direction));
        if (other.stress + 1 < stress && other.block != HEX_OUTSIDE &&
            hex_properties_of(site, other.block)->phase == HEX_SOLID &&
            !hex_tag_of(site, other.block, hex_param(site, LOOSE)))
            stress = other.stress + 1;
    }
    return stress > hex_param(site, SPAN) ? UNSUPPORTED : stress;
}

static void hold_or_fall(hex_site *site) {
    const hex_cell was = hex_get(site, HEX_HERE);
    hex_cell here = was;
    here.stress = (int8_t)stress_of(site, was);
    if (here.stress == UNSUPPORTED && hex_fall(site, 1)) return;
    if (here.stress == UNSUPPORTED && was.stress != UNSUPPORTED && hex_get(site, HEX_DOWN).direction == HEX_TO_DOWN) {
        hex_throw(site, HEX_HERE, HEX_HERE, 0); /* it does not wait for a gap behind the cell that has just let go */
        return;
    }
    if (here.stress == UNSUPPORTED && hex_gives_way(site, HEX_DOWN)) {
        hex_move(site, HEX_DOWN, here);
        return;
    }
    if (here.stress != UNSUPPORTED) here.direction = HEX_STILL;
    if (hex_cell_bits(here) != hex_cell_bits(was)) hex_set(site, HEX_HERE, here);
}

HEX_PLUGIN(.block = "earth", .execute = hold_or_fall, .params = HEX_LIST(params), .blocks = HEX_LIST(blocks),
           .help = "Earth holds a short ledge or a roof, and falls past that.", .solid = HEX_COHESIVE);
