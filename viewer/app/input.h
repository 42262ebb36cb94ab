/* Drives the interface: gives it the window's input and the world's updates, and keeps its canvas current. */
#ifndef HEX_VIEWER_APP_INPUT_H
#define HEX_VIEWER_APP_INPUT_H

#include "ui/ui.h"

void hex_ui_take_event(hex_ui *ui, const SDL_Event *event);
/* Call it after the world view has taken its own. */
void hex_ui_take_update(hex_ui *ui);
/* Brings the canvas up to date, and sets `wake_at`. */
void hex_ui_update(hex_ui *ui);

#endif
