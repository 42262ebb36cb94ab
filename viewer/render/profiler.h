/* For --bench: times the frames of one orbit, and then their passes on a second orbit. */
#ifndef HEX_VIEWER_RENDER_PROFILER_H
#define HEX_VIEWER_RENDER_PROFILER_H

#include "camera/camera.h"

typedef struct hex_profiler hex_profiler;

hex_profiler *hex_profiler_create(int frames);
void hex_profiler_destroy(hex_profiler *profiler);

/* On the second orbit, waits for GL, and charges the time since the last lap to `pass`, a string that lives for ever.
 * `profiler` may be null. */
void hex_profiler_lap(hex_profiler *profiler, const char *pass);

/* Notes how many chunks with opaque faces are in view. `profiler` may be null. */
void hex_profiler_count(hex_profiler *profiler, size_t chunks);

/* Ends a frame, and turns the camera for the next. After the last it prints the figures, and returns false. */
bool hex_profiler_next(hex_profiler *profiler, hex_camera *camera);

#endif
