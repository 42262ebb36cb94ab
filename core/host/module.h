/* A loaded plugin. Modules are made and released on one thread, between ticks. */
#ifndef HEX_HOST_MODULE_H
#define HEX_HOST_MODULE_H

#include "host/descriptor.h"
#include "host/image.h"

typedef struct hex_module {
    char *path;
    uint64_t stamp; /* of its image */
    hex_descriptor descriptor;
    void *library;
    int file; /* the private copy that was loaded */
    int references;
} hex_module;

/* `trial_program`, unless it is null, tries the plugin first: see host/trial.h. */
hex_module *hex_module_load(const char *path, const hex_image *image, const char *trial_program, hex_error *error);
/* Both accept null. */
hex_module *hex_module_share(hex_module *module);
void hex_module_release(hex_module *module);

/* The whole of the trial's child process. */
_Noreturn void hex_module_try(void);

#endif
