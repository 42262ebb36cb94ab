/* Finds plugins' files in the folders. */
#ifndef HEX_CONFIG_SEARCH_H
#define HEX_CONFIG_SEARCH_H

#include "config/settings.h"

typedef struct hex_search {
    const hex_document *document;
    const hex_texts *folders; /* the config's own */
    const char *shipped;      /* those that are searched last, apart by ':' */
    hex_texts *sources;       /* gains each path that is looked at; a file name of "*.so" stands for any such */
} hex_search;

/* The path of a rule section's plugin, which belongs to `sources`; or null. */
const char *hex_find_plugin(const hex_search *search, const hex_section *section, hex_error *error);

/* The paths of the plugins in the config's own folders, in order. */
hex_texts hex_list_plugins(const hex_search *search);

bool hex_is_same_file(const char *path, const char *other);

#endif
