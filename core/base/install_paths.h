/* Where the files that come with hexworld are: in a build tree, or installed under a prefix that may have moved. */
#ifndef HEX_BASE_INSTALL_PATHS_H
#define HEX_BASE_INSTALL_PATHS_H

#include <stdbool.h>

/* Owns its paths, which are absolute. */
typedef struct hex_install_paths {
    char *program, *viewer, *vectoriser;
    char *plugins;     /* the folder of the shipped plugins */
    char *examples;    /* the folder of the examples' plugins */
    char *all_plugins; /* the two, separated by ':' */
    char *scenes, *example_scenes;
    char *headers;   /* the folder that holds hexworld/plugin.h */
    char *originals; /* holds plugins/ and examples/, with the sources that those were built from */
    bool is_installed;
} hex_install_paths;

typedef enum hex_anchor { HEX_FROM_PROGRAM, HEX_FROM_LIBRARY } hex_anchor;

/* `folder` holds the running program or the loaded library, as an absolute path with no links in it. */
void hex_install_paths_init(hex_install_paths *install_paths, const char *folder, hex_anchor anchor);
void hex_install_paths_finish(hex_install_paths *install_paths);

/* Whether a shipped plugin or example of a source's name has been built from the very same text. */
bool hex_is_shipped_source(const hex_install_paths *install_paths, const char *path);

/* The config that a user means: the file, or for a bare name such as "dam" or "tasks/fire", its .ini here or among the
 * shipped scenes. The caller frees it. */
char *hex_find_scene(const hex_install_paths *install_paths, const char *typed);

#endif
