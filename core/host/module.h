/* A loaded plugin. Modules can be made, shared and released on any thread. */
#ifndef HEX_HOST_MODULE_H
#define HEX_HOST_MODULE_H

#include <stdatomic.h>

#include "host/descriptor.h"
#include "host/image.h"

typedef struct hex_module {
    char *path;
    uint64_t stamp; /* of its image */
    hex_digest digest;
    hex_descriptor descriptor;
    void *library;
    int file; /* the private copy that was loaded */
    atomic_int references;
} hex_module;

/* `trial_program`, unless it is null, tries the plugin first: see host/trial.h. */
hex_module *hex_module_load(const char *path, const hex_image *image, const char *trial_program, hex_error *error);

/* The same in two steps, between which `file` can be tried. Release the module even if it does not open. */
hex_module *hex_module_copy(const char *path, const hex_image *image, hex_error *error);
bool hex_module_open(hex_module *module, hex_error *error);

/* Both accept null. */
hex_module *hex_module_share(hex_module *module);
void hex_module_release(hex_module *module);

/* The whole of the trial's child process. */
_Noreturn void hex_module_try(void);

/* The line, as "moss.c:12", to which an instruction of the module belongs. Null if that cannot be told. */
char *hex_module_source_line(const hex_module *module, uintptr_t code);

#endif
