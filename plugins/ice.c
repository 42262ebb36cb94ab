/* Ice: a rigid solid that floats, and melts when it is warm. The host does both. */
#include <hexworld/plugin.h>

static const hex_tag tags[] = {{"hardness", 2}, {"quenches", 1}};

static const hex_block blocks[] = {{.name = "ice",
                                    .density = 917,
                                    .color = 0xcfeaf7,
                                    .opacity = 0.75,
                                    .heat = HEX_ZERO,
                                    .conductivity = 0.06,
                                    .tags = HEX_LIST(tags),
                                    .hot_at = 12,
                                    .hot_into = "water",
                                    .latent_heat = 32,
                                    .help = "Floats, moves as one piece, and melts when warm.",
                                    .group = "ground"}};

static void stay(hex_site *site) { (void)site; }

HEX_PLUGIN(.block = "ice", .execute = stay, .blocks = HEX_LIST(blocks),
           .help = "Ice floats, and melts when it is warm.", .solid = HEX_RIGID);
