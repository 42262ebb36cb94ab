/* Makes, names and rewinds to checkpoints, for the keys and for the panel. */
#ifndef HEX_VIEWER_UI_CHECKPOINT_ACTIONS_H
#define HEX_VIEWER_UI_CHECKPOINT_ACTIONS_H

#include "ui/ui.h"

/* The daemon's list, or null. The automatic ones come first. */
const json_t *hex_checkpoints_of(const hex_daemon_model *daemon);
bool hex_is_automatic_checkpoint(const json_t *checkpoint);

/* Ends any stroke first. `name` may be null. */
void hex_call_on_checkpoint(hex_ui *ui, const char *method, const char *name);
void hex_make_checkpoint(hex_ui *ui);
void hex_rewind_to_newest(hex_ui *ui);

#endif
