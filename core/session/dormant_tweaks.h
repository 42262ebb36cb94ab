/* Tweaks whose sections the config no longer has. Each waits for its section, and stands again if that comes back
 * with the value that it had. */
#ifndef HEX_SESSION_DORMANT_TWEAKS_H
#define HEX_SESSION_DORMANT_TWEAKS_H

#include "scene/scene.h"

/* All zero is none. */
typedef struct hex_dormant_tweaks {
    hex_tweaks tweaks;
    hex_document *config; /* their sections, with the file's own values for their keys; or null */
} hex_dormant_tweaks;

void hex_dormant_tweaks_finish(hex_dormant_tweaks *dormant);

/* Adds copies of those whose sections `before` has and `now` lacks. With a null `now`, it adds none. */
void hex_dormant_tweaks_add(hex_dormant_tweaks *dormant, const hex_tweaks *tweaks, const hex_document *before,
                            const hex_document *now);
/* Lets go of those whose sections the scene's config has, and puts in force those of them that still stand. */
void hex_dormant_tweaks_wake(hex_dormant_tweaks *dormant, hex_scene *scene);

#endif
