/* A plugin that is given as a source, as it was at one moment. It is built into the cache when it is wanted. */
#ifndef HEX_HOST_COMPILE_SOURCE_H
#define HEX_HOST_COMPILE_SOURCE_H

#include "host/compile/record.h"

typedef struct hex_toolchain {
    const hex_install_paths *install_paths;
    const atomic_bool *cancelled; /* may be null */
    bool prints_messages;         /* the compiler's, whole, on standard error */
    bool in_background;
} hex_toolchain;

/* It never changes, so any thread can build it. */
typedef struct hex_plugin_source {
    char *path;
    hex_build_record record;
    uint64_t stamp; /* as an image's: it changes whenever one of the files is saved, and is never 0 */
    bool is_listed; /* the record has all of its headers, so its key can be trusted */
} hex_plugin_source;

/* `library` is a built plugin of the same name, or null. If that is up to date, this returns null; if it is not, and
 * `hexworld build` made it of this source, the source gets the same flags and other inputs.
 * Unless it is null, `watched` gains the paths at which a change could matter. */
hex_plugin_source *hex_plugin_source_create(const char *path, const char *library, const hex_toolchain *tools,
                                            hex_texts *watched);
void hex_plugin_source_destroy(hex_plugin_source *source);

/* Whether a file has been saved since, so that a build may have failed for that alone. */
bool hex_plugin_source_changed(const hex_plugin_source *source);

/* Gives the plugin, with no kernels. The error is the compiler's first, with its file and line. */
bool hex_plugin_source_build(const hex_plugin_source *source, const hex_toolchain *tools, hex_image *image,
                             hex_error *error);

/* Both give a library of the kernels of exactly that text. The first looks only in the cache. */
bool hex_plugin_source_find_kernels(const hex_plugin_source *source, const hex_toolchain *tools, hex_image *image);
bool hex_plugin_source_build_kernels(const hex_plugin_source *source, const hex_toolchain *tools, hex_image *image,
                                     hex_error *error);

/* Records in the cache that its build loaded. */
void hex_plugin_source_mark_good(const hex_plugin_source *source);
/* The path of the last build that loaded, whatever the text is now; the caller frees it. Null if there is none, or
 * if `library`, which may be null, has been built since. */
char *hex_plugin_source_last_good(const hex_plugin_source *source, const char *library);

#endif
