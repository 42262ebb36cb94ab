/* Finds the file of a scene's world among those that `play` keeps, even if the scene has moved. */
#ifndef HEX_CLI_WORLD_SEARCH_H
#define HEX_CLI_WORLD_SEARCH_H

#include "scene/scene.h"

/* The file in `folder` to go on from, or else to make. `notice` gets any line that the user should read. */
char *hex_find_world(const char *folder, const hex_scene_options *scene, hex_error *notice);

#endif
