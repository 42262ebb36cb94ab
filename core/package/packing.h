/* Makes one file of a scene and its world, and a folder of such a file. */
#ifndef HEX_PACKAGE_PACKING_H
#define HEX_PACKAGE_PACKING_H

#include "package/stored_scene.h"
#include "session/session.h"

/* Writes the world as it is now, with no history. Returns an object of the `file`, the world's `tick`, and the names of
 * the packed `files`; or null, and then what was at `path` is as it was. `kept` is the world's own file, or null. */
json_t *hex_pack_scene(const hex_session *session, const char *kept, const char *path, hex_error *error);

/* Into a new or empty folder. Returns the path of the world's file there, or null. It runs none of the code. */
char *hex_unpack_scene(const hex_stored_scene *stored, const hex_scene_options *options, const char *folder,
                       hex_error *error);

#endif
