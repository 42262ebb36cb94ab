/* The user's copies of the plugins that have run in kept worlds, named by their content. No world's file holds code.
 * Both calls count as a use. Once the cache is large, the copies that have long lain unused make way for new ones. */
#ifndef HEX_STORE_CACHE_H
#define HEX_STORE_CACHE_H

#include "host/module.h"

/* Copies it, unless it is there already. */
bool hex_cache_put(const hex_module *module, hex_error *error);

/* The path of the plugin with this digest, which may be any text. Null if it is not there, whole. */
char *hex_cache_find(const char *digest, hex_error *error);

#endif
