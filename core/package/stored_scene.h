/* The scene that a world's file holds, whether it was packed or merely kept. */
#ifndef HEX_PACKAGE_STORED_SCENE_H
#define HEX_PACKAGE_STORED_SCENE_H

#include "scene/scene.h"
#include "store/package.h"

/* It owns all that it points to. */
typedef struct hex_stored_scene {
    char *file;
    hex_package package;
    bool was_packed;
    char *folder, *config; /* where its files are now */
    char *scene;           /* the config that it says it last ran with, or null */
    uint64_t digest;       /* of its files and its world */
    json_t *plugins;       /* those of its settings */
    hex_texts notes;       /* what it lacks */
} hex_stored_scene;

/* By its name, or else by its first bytes. */
bool hex_is_world_file(const char *path);

/* Checks it, and puts its files in the cache. It changes no world. Finish it even if this fails. */
bool hex_stored_scene_init(hex_stored_scene *stored, const char *path, hex_error *error);
void hex_stored_scene_finish(hex_stored_scene *stored);
/* Makes the options open it. It must outlive them. */
void hex_stored_scene_apply(const hex_stored_scene *stored, bool trusts, hex_scene_options *options);

/* The names of the sources, as in "moss.c, ant.c"; or null if there are none. The caller frees it. */
char *hex_list_sources(const hex_package *package);
/* A name for files that are made of a config or a world: its own, with no ending and no odd character. */
char *hex_plain_stem(const char *path);

#endif
