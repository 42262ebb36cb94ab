/* Finds plugins' files in the folders. */
#ifndef HEX_SCENE_PLUGIN_SEARCH_H
#define HEX_SCENE_PLUGIN_SEARCH_H

#include "base/install_paths.h"
#include "config/settings.h"

typedef struct hex_plugin_search {
    const hex_document *document;
    const hex_texts *folders; /* the config's own */
    const char *shipped;      /* those that are searched last, separated by ':' */
    hex_texts *sources;       /* gains each path that is looked at; a file name such as "*.so" stands for any such */
    const hex_install_paths *install_paths; /* if it is null, only built plugins are looked for */
} hex_plugin_search;

/* What there is for one plugin. Any may be null, but not all. */
typedef struct hex_plugin_files {
    const char *library, *source; /* the user's own; the library stands only while it is up to date */
    const char *shipped;          /* stands if there is neither */
} hex_plugin_files;

/* Finds those of a rule section. The paths belong to `sources`. */
bool hex_find_plugin(const hex_plugin_search *search, const hex_section *section, hex_plugin_files *files,
                     hex_error *error);
/* Those in the config's own folders that have a file's name, but for its ending. All may be null. */
hex_plugin_files hex_files_named_as(const hex_plugin_search *search, const char *path);

/* The paths of the plugins in the config's own folders, in order: the libraries, and the sources that have none. */
hex_texts hex_list_plugins(const hex_plugin_search *search);

#endif
