/* One round of `hexworld bench`, and its figures as docs/performance.md lists them. */
#ifndef HEX_CLI_BENCH_ROUND_H
#define HEX_CLI_BENCH_ROUND_H

#include <jansson.h>

#include "scene/scene.h"

typedef struct hex_timing_job {
    hex_scene_options scene;
    hex_points observers;
    uint64_t warmup, ticks;
} hex_timing_job;

/* round.c: builds the scene, times it and destroys it. Null after an error. */
json_t *hex_time_scene(const hex_timing_job *job, hex_error *error);

/* table.c */
void hex_print_timing(const json_t *figures);

#endif
