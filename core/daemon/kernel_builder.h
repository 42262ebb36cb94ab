/* Builds the kernels of running sources in the background. */
#ifndef HEX_DAEMON_KERNEL_BUILDER_H
#define HEX_DAEMON_KERNEL_BUILDER_H

#include <stdatomic.h>
#include <uv.h>

#include "daemon/daemon.h"

typedef struct hex_kernel_builder {
    uv_work_t work;
    hex_module *module; /* shared; whose kernels a worker thread is building, or null */
    hex_toolchain tools;
    char *note; /* the worker's result */
    atomic_bool cancelled;
} hex_kernel_builder;

/* Call when the running code may have changed, and as the daemon quits. */
void hex_kernel_builder_update(hex_daemon *daemon);

#endif
