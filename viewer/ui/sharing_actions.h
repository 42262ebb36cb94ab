/* What the keys and the buttons for sharing and for other scenes do. */
#ifndef HEX_VIEWER_UI_SHARING_ACTIONS_H
#define HEX_VIEWER_UI_SHARING_ACTIONS_H

#include "ui/ui.h"

void hex_pack_world(hex_ui *ui);
/* Opens the panel of scenes and worlds, with its lists asked for anew; or closes it. */
void hex_toggle_scenes(hex_ui *ui);
/* `choice` is one of those that the daemon lists. */
void hex_open_choice(hex_ui *ui, const json_t *choice);

#endif
