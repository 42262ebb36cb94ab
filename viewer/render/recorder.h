/* Saves frames under names that are not yet taken: one screenshot, or a run of numbered ones. */
#ifndef HEX_VIEWER_RENDER_RECORDER_H
#define HEX_VIEWER_RENDER_RECORDER_H

#include "base/error.h"

typedef enum hex_shot { HEX_NO_SHOT, HEX_CLEAN_SHOT, HEX_FULL_SHOT } hex_shot; /* a full one has the interface */

/* All zero is idle. */
typedef struct hex_recorder {
    hex_shot shot;      /* wanted of the next frame */
    hex_shot recording; /* wanted of every frame */
    char *folder;       /* null unless it is recording */
    int frames, next;
} hex_recorder;

/* Makes the folder if need be, and numbers on after the frames in it. Null is a new folder in the current one. */
bool hex_recorder_start(hex_recorder *recorder, const char *folder, bool with_interface, hex_error *error);
void hex_recorder_stop(hex_recorder *recorder);

/* Both read the framebuffer that is bound for reading. The first stops recording if it fails. The second returns the
 * file's whole path for the caller to free, or null. */
bool hex_recorder_add(hex_recorder *recorder, int width, int height, hex_error *error);
char *hex_save_new_screenshot(int width, int height, hex_error *error);

#endif
