/* The scene that an elevation file or a MagicaVoxel model opens as, when it is given in the place of a config. */
#ifndef HEX_CONFIG_FILE_SCENE_H
#define HEX_CONFIG_FILE_SCENE_H

#include "config/document.h"

#define HEX_FILE_SCENE_BASE "materials.ini"

/* By its name. */
bool hex_has_file_scene(const char *path);
/* Lays the scene for the document's path over the shipped HEX_FILE_SCENE_BASE, which the document holds. */
bool hex_add_file_scene(hex_document *document, hex_error *error);

#endif
