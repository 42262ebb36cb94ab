/* Refuses a world that the memory cannot hold, before any of it is made. */
#ifndef HEX_SCENE_MEMORY_CHECK_H
#define HEX_SCENE_MEMORY_CHECK_H

#include "config/settings.h"
#include "scene/binding.h"
#include "shapes/shape.h"

/* Call it after hex_binding_init has succeeded, while the binding still has its registry and rules. */
bool hex_check_memory(const hex_binding *binding, const hex_settings *settings, hex_error *error);
/* The same for an edit of a running world. It counts only the cells, and not what their rules will need. */
bool hex_check_paint(const hex_world *world, const hex_shape *shape, hex_error *error);

#endif
