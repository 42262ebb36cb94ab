/* Typing into a field of text. */
#ifndef HEX_VIEWER_UI_TYPING_H
#define HEX_VIEWER_UI_TYPING_H

#include "ui/ui.h"

/* True if the event went to the field that is being typed in. */
bool hex_take_typing(hex_ui *ui, const SDL_Event *event);

#endif
