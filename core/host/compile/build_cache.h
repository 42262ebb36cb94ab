/* What has been built from sources, in $XDG_CACHE_HOME/hexworld/builds. Any number of processes can share it.
 * Nothing fails for want of it: what cannot be kept is built again. */
#ifndef HEX_HOST_COMPILE_BUILD_CACHE_H
#define HEX_HOST_COMPILE_BUILD_CACHE_H

#include <stdint.h>

#include "base/error.h"
#include "base/memory.h"

/* The path of an entry, which now counts as just used; or null if there is none. `kind` ends the file's name. */
char *hex_build_cache_find(uint64_t key, const char *kind);
/* Appends an entry to `bytes`. */
bool hex_build_cache_read(uint64_t key, const char *kind, hex_bytes *bytes);
/* Adds or replaces an entry in one step, and makes room by dropping those that have lain unused for longest. */
void hex_build_cache_put(uint64_t key, const char *kind, const void *bytes, size_t size);

/* As hex_scratch_create: in the cache, which clears away any that are left behind, or else among temporary files. */
char *hex_build_cache_scratch(hex_error *error);

#endif
