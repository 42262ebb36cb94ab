/* Rigid: touching cells of the blocks that it is applied to are one piece, which the host moves. A rule of your own can
 * ask for the same, and drive the piece with hex_push. */
#include <hexworld/plugin.h>

static void stay(hex_site *site) { (void)site; }

HEX_PLUGIN(.block = "ice", .execute = stay, .help = "Touching cells fall, float and slide as one piece.",
           .solid = HEX_RIGID);
