/* The user's copies of every plugin that has run in a kept world, named by their content. No world's file holds code.
 */
#ifndef HEX_STORE_CACHE_H
#define HEX_STORE_CACHE_H

#include "host/module.h"

/* Does nothing if it is there already. */
bool hex_cache_put(const hex_module *module, hex_error *error);

/* The path of the plugin with this digest, which may be any text. Null if it is not there, whole. */
char *hex_cache_find(const char *digest, hex_error *error);

#endif
