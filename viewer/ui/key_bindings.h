/* Which key does what. */
#ifndef HEX_VIEWER_UI_KEY_BINDINGS_H
#define HEX_VIEWER_UI_KEY_BINDINGS_H

#include "ui/actions.h"

void hex_ui_act_on_key(hex_ui *ui, const SDL_KeyboardEvent *key);

#endif
