/* Keeps the times of frames and passes. The passes have an orbit of their own, as waiting for each slows a frame. */
#include "render/profiler.h"

#include <epoxy/gl.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "base/clock.h"

enum { WARM_UP = 8 }; /* frames, in which the driver compiles its shaders */

typedef struct span {
    const char *name;
    double wall, cpu; /* seconds; `cpu` is of all the viewer's threads */
} span;

struct hex_profiler {
    int frames, frame; /* `frame` is negative while it warms up */
    size_t chunks;     /* in view, summed over the first orbit */
    span last, whole;
    HEX_ARRAY(span) passes;
};

hex_profiler *hex_profiler_create(int frames) {
    hex_profiler *profiler = hex_new(1, sizeof *profiler);
    *profiler = (hex_profiler){.frames = frames, .frame = -WARM_UP, .whole.name = "frame"};
    return profiler;
}

void hex_profiler_destroy(hex_profiler *profiler) {
    if (profiler) free(profiler->passes.items);
    free(profiler);
}

static void charge(hex_profiler *profiler, span *to) {
    glFinish();
    span now = {.wall = hex_seconds(), .cpu = (double)clock() / CLOCKS_PER_SEC};
    to->wall += now.wall - profiler->last.wall;
    to->cpu += now.cpu - profiler->last.cpu;
    profiler->last = now;
}

void hex_profiler_lap(hex_profiler *profiler, const char *pass) {
    if (!profiler || profiler->frame < profiler->frames) return;
    size_t i = 0;
    while (i < profiler->passes.count && strcmp(profiler->passes.items[i].name, pass) != 0) i++;
    if (i == profiler->passes.count) *HEX_PUSH(profiler->passes) = (span){.name = pass};
    charge(profiler, &profiler->passes.items[i]);
}

void hex_profiler_count(hex_profiler *profiler, size_t chunks) {
    if (profiler && profiler->frame >= 0 && profiler->frame < profiler->frames) profiler->chunks += chunks;
}

static void print(const hex_profiler *profiler, span times) {
    printf("%-12s %8.2f ms %8.2f ms of CPU\n", times.name, 1000 * times.wall / profiler->frames,
           1000 * times.cpu / profiler->frames);
}

bool hex_profiler_next(hex_profiler *profiler, hex_camera *camera) {
    if (profiler->frame < profiler->frames) charge(profiler, profiler->frame < 0 ? &(span){0} : &profiler->whole);
    hex_profiler_lap(profiler, "window");
    if (profiler->frame >= 0) camera->yaw += 2 * GLM_PIf / (float)profiler->frames;
    if (++profiler->frame < 2 * profiler->frames) return true;
    printf("%s, %s; %.0f chunks in view\n", glGetString(GL_RENDERER), glGetString(GL_VERSION),
           (double)profiler->chunks / profiler->frames);
    print(profiler, profiler->whole);
    for (size_t i = 0; i < profiler->passes.count; i++) print(profiler, profiler->passes.items[i]);
    return false;
}
