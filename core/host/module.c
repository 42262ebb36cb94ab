/* Loads and unloads plugins.
 *
 * What is loaded is a copy in memory, since writing over a loaded file crashes the process, and a temporary folder
 * may forbid code. It is opened as /proc/PID/fd/N, which a debugger can follow, unlike /proc/self/fd/N. */
#include "host/module.h"

#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/file.h"
#include "host/trial.h"

typedef struct copy_name {
    char text[64];
} copy_name;

static copy_name name_of(int file) {
    copy_name name;
    char process[24] = "self"; /* not getpid: /proc may belong to another PID namespace */
    ssize_t size = readlink("/proc/self", process, sizeof process - 1);
    if (size > 0) process[size] = '\0';
    snprintf(name.text, sizeof name.text, "/proc/%s/fd/%d", process, file);
    return name;
}

hex_module *hex_module_copy(const char *path, const hex_image *image, hex_error *error) {
    hex_module *module = hex_new(1, sizeof *module);
    *module =
        (hex_module){.path = hex_copy_text(path), .stamp = image->stamp, .digest = image->digest, .references = 1};
    module->file = memfd_create("hexworld-plugin", MFD_CLOEXEC);
    if (module->file >= 0 && write(module->file, image->bytes.items, image->bytes.count) == (ssize_t)image->bytes.count)
        return module;
    hex_error_set(error, "cannot be copied into memory: %s", strerror(errno));
    hex_module_release(module);
    return NULL;
}

static bool open_library(hex_module *module, hex_error *error) {
    copy_name name = name_of(module->file);
    module->library = dlopen(name.text, RTLD_NOW | RTLD_LOCAL);
    if (module->library) return true;
    const char *cause = dlerror();
    size_t size = strlen(name.text);
    return hex_fail(error, "%s", strncmp(cause, name.text, size) == 0 ? cause + size + strlen(": ") : cause);
}

static const void *kernels_of(const hex_module *module) { return dlsym(module->library, "hexworld_kernels"); }

bool hex_module_open(hex_module *module, hex_error *error) {
    if (!open_library(module, error)) return false;
    const hex_plugin *exported = dlsym(module->library, "hexworld_plugin");
    if (!exported) return hex_fail(error, "is not a hexworld plugin; its source needs a HEX_PLUGIN(...) line");
    if (!hex_descriptor_init(&module->descriptor, exported, error)) return false;
    hex_descriptor_take_kernels(&module->descriptor, kernels_of(module));
    return true;
}

static bool survives(const hex_module *module, const char *program, hex_error *error) {
    hex_trial trial;
    return hex_trial_start(&trial, program, module->file, error) &&
           hex_trial_finish(&trial, HEX_TRIAL_SECONDS, NULL, error);
}

hex_module *hex_module_load(const char *path, const hex_image *image, const char *trial_program, hex_error *error) {
    hex_module *module = hex_module_copy(path, image, error);
    if (module && (!trial_program || survives(module, trial_program, error)) && hex_module_open(module, error))
        return module;
    hex_module_release(module);
    return NULL;
}

bool hex_module_exports_kernels(const hex_module *module) { return kernels_of(module); }

void hex_module_offer_kernels(hex_module *module, hex_module *kernels) {
    hex_module *none = NULL;
    if (!atomic_compare_exchange_strong(&module->later_kernels, &none, kernels)) hex_module_release(kernels);
}

/* They need no trial, since nothing in them runs as they load. */
bool hex_module_load_kernels(hex_module *module, const hex_image *kernels, hex_error *error) {
    hex_module *library = hex_module_copy(module->path, kernels, error);
    const bool loaded = library && open_library(library, error);
    if (loaded)
        hex_module_offer_kernels(module, library);
    else
        hex_module_release(library);
    return loaded;
}

bool hex_module_take_kernels(hex_module *module) {
    const hex_module *library = module->later_kernels;
    if (library && !module->has_later_kernels) {
        hex_descriptor_take_kernels(&module->descriptor, kernels_of(library));
        module->has_later_kernels = true;
    }
    return module->has_later_kernels;
}

hex_module *hex_module_share(hex_module *module) {
    if (module) module->references++;
    return module;
}

/* The loader knows a library by its name. If the code stays mapped, as C++ can make it, the descriptor stays open,
 * or the next plugin would get the same name and with it the old code. */
static void close_library(hex_module *module) {
    void *resident = NULL;
    if (module->library) {
        dlclose(module->library);
        resident = dlopen(name_of(module->file).text, RTLD_NOW | RTLD_NOLOAD);
    }
    if (resident)
        dlclose(resident);
    else if (module->file >= 0)
        close(module->file);
}

void hex_module_release(hex_module *module) {
    if (!module || --module->references > 0) return;
    hex_descriptor_finish(&module->descriptor);
    close_library(module);
    hex_module_release(module->later_kernels);
    hex_plugin_source_destroy(module->source);
    free(module->path);
    free(module);
}

void hex_module_try(void) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    prctl(PR_SET_PDEATHSIG, SIGKILL); /* or a hang would outlive the parent */
    signal(SIGSEGV, SIG_DFL);         /* a sanitizer's handler would turn the crash into an exit status */
    hex_module module = {.file = HEX_TRIAL_PLUGIN_FILE};
    hex_error error;
    hex_module_open(&module, &error);
    if (module.library) dlclose(module.library);
    _exit(write(HEX_TRIAL_VERDICT_FILE, "", 1) == 1 ? EXIT_SUCCESS : EXIT_FAILURE);
}
