/* Water with no inertia: it falls, runs to a drop that it can see, and levels. That costs far less than waves do. */
#include <hexworld/plugin.h>

static void run(hex_site *site) { hex_ooze(site, 2); }

HEX_PLUGIN(.block = "water", .execute = run, .reach = 2, .levels = true,
           .help = "Water falls, runs to a drop and levels, with no waves.");
