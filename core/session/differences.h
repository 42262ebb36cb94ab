/* How a scene would run a world otherwise than it last ran. */
#ifndef HEX_SESSION_DIFFERENCES_H
#define HEX_SESSION_DIFFERENCES_H

#include <jansson.h>

#include "scene/scene.h"

/* The first few, as one line to free; or null if there are none. `saved` is the config of those settings. What only
 * builds a world is left to hex_restart_notes. */
char *hex_describe_differences(const hex_scene *scene, const hex_document *saved, const json_t *settings);

#endif
