/* Times the frames of one orbit, and then their passes on a second orbit. */
#ifndef HEX_VIEWER_RENDER_PROFILER_H
#define HEX_VIEWER_RENDER_PROFILER_H

#include "camera/camera.h"

typedef struct hex_bench hex_bench;

hex_bench *hex_bench_create(int frames);
void hex_bench_destroy(hex_bench *bench);

/* On the second orbit, waits for GL, and charges the time since the last lap to `pass`, a string that lives for ever.
 * `bench` may be null. */
void hex_bench_lap(hex_bench *bench, const char *pass);

/* Notes how many chunks with opaque faces are in view. `bench` may be null. */
void hex_bench_count(hex_bench *bench, size_t chunks);

/* Ends a frame, and turns the camera for the next. After the last it prints the figures, and returns false. */
bool hex_bench_next(hex_bench *bench, hex_camera *camera);

#endif
