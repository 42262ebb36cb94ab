/* The folder in which `play` keeps a world for each scene. */
#ifndef HEX_CLI_KEPT_WORLDS_H
#define HEX_CLI_KEPT_WORLDS_H

#include "store/summary.h"

#define HEX_WORLD_EXTENSION ".hexworld"

typedef HEX_ARRAY(hex_summary) hex_kept_worlds;

/* It may not exist yet. Null after an error. */
char *hex_worlds_folder(hex_error *error);

/* The last saved come first. Finish it even if this fails. */
bool hex_kept_worlds_init(hex_kept_worlds *worlds, const char *folder, hex_error *error);
void hex_kept_worlds_finish(hex_kept_worlds *worlds);

#endif
