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

struct hex_bench {
    int frames, frame; /* `frame` is negative while it warms up */
    size_t chunks;     /* in view, summed over the first orbit */
    span last, whole;
    HEX_ARRAY(span) passes;
};

hex_bench *hex_bench_create(int frames) {
    hex_bench *bench = hex_new(1, sizeof *bench);
    *bench = (hex_bench){.frames = frames, .frame = -WARM_UP, .whole.name = "frame"};
    return bench;
}

void hex_bench_destroy(hex_bench *bench) {
    if (bench) free(bench->passes.items);
    free(bench);
}

static void charge(hex_bench *bench, span *to) {
    glFinish();
    span now = {.wall = hex_seconds(), .cpu = (double)clock() / CLOCKS_PER_SEC};
    to->wall += now.wall - bench->last.wall;
    to->cpu += now.cpu - bench->last.cpu;
    bench->last = now;
}

void hex_bench_lap(hex_bench *bench, const char *pass) {
    if (!bench || bench->frame < bench->frames) return;
    size_t i = 0;
    while (i < bench->passes.count && strcmp(bench->passes.items[i].name, pass) != 0) i++;
    if (i == bench->passes.count) *HEX_PUSH(bench->passes) = (span){.name = pass};
    charge(bench, &bench->passes.items[i]);
}

void hex_bench_count(hex_bench *bench, size_t chunks) {
    if (bench && bench->frame >= 0 && bench->frame < bench->frames) bench->chunks += chunks;
}

static void print(const hex_bench *bench, span times) {
    printf("%-12s %8.2f ms %8.2f ms of CPU\n", times.name, 1000 * times.wall / bench->frames,
           1000 * times.cpu / bench->frames);
}

bool hex_bench_next(hex_bench *bench, hex_camera *camera) {
    if (bench->frame < bench->frames) charge(bench, bench->frame < 0 ? &(span){0} : &bench->whole);
    hex_bench_lap(bench, "window");
    if (bench->frame >= 0) camera->yaw += 2 * GLM_PIf / (float)bench->frames;
    if (++bench->frame < 2 * bench->frames) return true;
    printf("%s, %s; %.0f chunks in view\n", glGetString(GL_RENDERER), glGetString(GL_VERSION),
           (double)bench->chunks / bench->frames);
    print(bench, bench->whole);
    for (size_t i = 0; i < bench->passes.count; i++) print(bench, bench->passes.items[i]);
    return false;
}
