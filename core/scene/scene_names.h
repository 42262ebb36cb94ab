/* Advice for a scene's name that leads to no file. */
#ifndef HEX_SCENE_SCENE_NAMES_H
#define HEX_SCENE_SCENE_NAMES_H

#include "base/error.h"
#include "base/install_paths.h"

/* If there is nothing at `path`, which hex_find_scene gave, this adds to the error the shipped scene with the nearest
 * name. For a bare name that is near to none, it adds them all. */
void hex_suggest_scene(const hex_install_paths *install_paths, const char *path, hex_error *error);

#endif
