/* Steam: billows up through the air while it is hot, hangs as a cloud once it has cooled, and rains. Shut in, it
 * presses. */
#include <hexworld/plugin.h>

enum { RISE, BILLOW, CLOUD_AT, RAIN };

/* A cell's state counts its steps since it last rose. It stops at this, so that steam under a roof can rest. */
enum { SPENT = 200 };

static const hex_parameter params[] = {
    [RISE] = {.name = "rise", .type = HEX_DECIMAL, .value = 0.6, .help = "Its speed upward, in cells a tick."},
    [BILLOW] = {.name = "billow", .type = HEX_DECIMAL, .value = 0.3, .help = "Its speed sideways, at random."},
    [CLOUD_AT] = {.name = "cloud_at",
                  .value = 38,
                  .min = 0,
                  .max = HEX_MAX_HEAT,
                  .help = "The heat at which it stops rising, and is a cloud."},
    [RAIN] = {.name = "rain",
              .type = HEX_DECIMAL,
              .value = 0.02,
              .help = "The chance, each tick, that a cell of cloud condenses before it is cold."},
};

static const hex_tag tags[] = {{"windborne", 1}};

static const hex_block blocks[] = {{.name = "steam",
                                    .phase = HEX_GAS,
                                    .density = HEX_ZERO,
                                    .color = 0xf2f6fa,
                                    .opacity = 0.35,
                                    .heat = 55,
                                    .tags = HEX_LIST(tags),
                                    .conductivity = 0.008,
                                    .cooling = 0.04,
                                    .needs_sky = true,
                                    .cold_at = 26,
                                    .cold_into = "water",
                                    .expansion = 16,
                                    .help = "Rises, clouds and rains. Shut in, it presses.",
                                    .group = "gases"}};

/* The latent heat goes to the air beside the drop, as far as that can take it. */
static void condense(hex_site *site, hex_cell here, const hex_properties *own, unsigned open) {
    hex_cell drop = hex_as_block(site, here, own->cold_into);
    int latent = here.spare + own->cold_latent;
    if (open && latent > 0) {
        const hex_offset at = hex_pick_way(site, open);
        hex_cell air = hex_get(site, at);
        const int given = latent < HEX_MAX_HEAT - air.heat ? latent : HEX_MAX_HEAT - air.heat;
        air.heat = (int8_t)(air.heat + given);
        latent -= given;
        hex_set(site, at, air);
    }
    drop.spare = (int8_t)latent;
    hex_set(site, HEX_HERE, drop);
}

static void billow(hex_site *site) {
    hex_cell here = hex_get(site, HEX_HERE);
    const bool cloud = here.heat <= hex_param(site, CLOUD_AT);
    const hex_properties *own = hex_properties_of(site, here.block);
    const unsigned open = hex_ways_to_block(site, HEX_HERE, HEX_AIR);
    if (cloud && own->cold_into != HEX_NO_BLOCK && hex_chance(site, hex_param(site, RAIN))) {
        condense(site, here, own, open);
        return;
    }
    hex_offset to = HEX_HERE;
    if (!cloud && open >> HEX_TO_UP & 1 && hex_chance(site, hex_param(site, RISE)))
        to = HEX_UP;
    else if (open & HEX_ANY_SIDE && here.state < SPENT && here.heat > HEX_AMBIENT_HEAT &&
             hex_chance(site, hex_param(site, BILLOW)))
        to = hex_pick_way(site, open & HEX_ANY_SIDE);
    if (to == HEX_HERE) return;
    here.state = (uint8_t)(to == HEX_UP ? 0 : here.state + 1);
    hex_set(site, HEX_HERE, hex_get(site, to));
    hex_set(site, to, here);
}

HEX_PLUGIN(.block = "steam", .execute = billow, .params = HEX_LIST(params), .blocks = HEX_LIST(blocks),
           .help = "Steam rises, cools and rains.");
