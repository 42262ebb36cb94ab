/* A loaded plugin. Modules can be made, shared and released on any thread. */
#ifndef HEX_HOST_MODULE_H
#define HEX_HOST_MODULE_H

#include <stdatomic.h>

#include "host/compile/source.h"
#include "host/descriptor.h"

typedef struct hex_module {
    char *path;
    uint64_t stamp; /* of its image */
    hex_digest digest;
    hex_descriptor descriptor;
    void *library;
    int file; /* the private copy that was loaded */
    atomic_int references;

    uint64_t build_key;        /* see hex_build_key; or 0 if it is not known */
    hex_plugin_source *source; /* owned; what its kernels can be built from, until that has been tried; or null */
    _Atomic(struct hex_module *) later_kernels; /* shared; a library with kernels for the same text; or null */
    bool has_later_kernels;                     /* the descriptor has taken those */
} hex_module;

/* `trial_program`, unless it is null, tries the plugin first: see host/trial.h. */
hex_module *hex_module_load(const char *path, const hex_image *image, const char *trial_program, hex_error *error);

/* The same in two steps, between which `file` can be tried. Release the module even if it does not open. */
hex_module *hex_module_copy(const char *path, const hex_image *image, hex_error *error);
bool hex_module_open(hex_module *module, hex_error *error);

/* Whether its own file has kernels. */
bool hex_module_exports_kernels(const hex_module *module);
/* These give it kernels that were built after it, unless it already has such. The first takes ownership of
 * `kernels`. */
void hex_module_offer_kernels(hex_module *module, hex_module *kernels);
bool hex_module_load_kernels(hex_module *module, const hex_image *kernels, hex_error *error);
/* Puts those in its descriptor, so only for the thread that binds its rules. Returns `has_later_kernels`. */
bool hex_module_take_kernels(hex_module *module);

/* Both accept null. */
hex_module *hex_module_share(hex_module *module);
void hex_module_release(hex_module *module);

/* The whole of the trial's child process. */
_Noreturn void hex_module_try(void);

/* The line, as "moss.c:12", to which an instruction of the module belongs. Null if that cannot be told. */
char *hex_module_source_line(const hex_module *module, uintptr_t code);

#endif
