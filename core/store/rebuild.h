/* Makes a world's file anew, as in the place of a damaged one. */
#ifndef HEX_STORE_REBUILD_H
#define HEX_STORE_REBUILD_H

#include "store/database.h"
#include "world/world.h"

/* Both write into a new database, within its transaction. The first writes a whole save, and takes `about`. */
void hex_write_world(hex_database *draft, const hex_world *world, json_t *about, const char *checkpoint);
void hex_copy_named_checkpoints(hex_database *from, hex_database *to);

/* The new file has the old one's sound checkpoints, and this world as its latest save, whose `about` it takes. It has
 * no history. `lost` gains the names of the other checkpoints. Returns the name of a copy of the old file; or null, and
 * then that is untouched. */
char *hex_rebuild_file(hex_database *database, const hex_world *world, json_t *about, hex_texts *lost,
                       hex_error *error);

#endif
