/* Finds the line of a plugin's source for an instruction, by asking addr2line, which comes with the compiler. */
#include <dlfcn.h>
#include <inttypes.h>
#include <link.h>
#include <stdio.h>

#include "base/child.h"
#include "base/file.h"
#include "host/module.h"

enum { PLUGIN_FILE = 3, LIMIT_SECONDS = 1 };

/* The lines run from the innermost inlined function outward. The first that is the author's own is wanted. */
static char *pick_line(char *lines) {
    char *rest = NULL;
    for (char *line = strtok_r(lines, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        char *colon = strrchr(line, ':');
        const long number = colon ? strtol(colon + 1, NULL, 10) : 0;
        if (number <= 0 || strstr(line, "/include/") || line[0] == '?') continue;
        *colon = '\0';
        return hex_format("%s:%ld", hex_file_name_of(line), number);
    }
    return NULL;
}

char *hex_module_source_line(const hex_module *module, uintptr_t code) {
    struct link_map *own = NULL, *holder = NULL;
    Dl_info info;
    if (dlinfo(module->library, RTLD_DI_LINKMAP, &own) != 0 ||
        !dladdr1((void *)code, &info, (void **)&holder, RTLD_DL_LINKMAP) || /* NOLINT(performance-no-int-to-ptr) */
        holder != own)
        return NULL;
    char file[32], offset[32];
    snprintf(file, sizeof file, "--exe=/proc/self/fd/%d", PLUGIN_FILE);
    snprintf(offset, sizeof offset, "%" PRIxPTR, code - own->l_addr);
    const hex_child_options options = {.program = "addr2line",
                                       .arguments = (char *[]){"addr2line", "--inlines", file, offset, NULL},
                                       .redirects = {{module->file, PLUGIN_FILE}},
                                       .captures_output = true};
    hex_child child;
    if (hex_child_start(&child, &options) || !hex_child_wait(&child, LIMIT_SECONDS, NULL) || child.status != 0)
        return NULL;
    return pick_line(child.output);
}
