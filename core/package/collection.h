/* Collects the files that a scene is made of. */
#ifndef HEX_PACKAGE_COLLECTION_H
#define HEX_PACKAGE_COLLECTION_H

#include "scene/scene.h"
#include "store/package.h"

/* Its config and includes, the files that they name, and the sources and headers of its own rules. The configs' paths
 * are changed to lead to those copies. Finish the package even if this fails. */
bool hex_collect_scene(const hex_scene *scene, hex_package *package, hex_error *error);

#endif
