/* Reads a save and the journal after it. Call these within a transaction, whose end gives any error. */
#ifndef HEX_STORE_READER_H
#define HEX_STORE_READER_H

#include "store/database.h"
#include "world/world.h"

/* All zero is none. */
typedef struct hex_save {
    int64_t id;
    int64_t entry; /* the last of the journal that it includes */
    json_t *about;
    hex_grid grid;
    uint64_t tick, seed, hash;
    json_t *inputs; /* the journal's entries that are to follow it, each with its `kind` and any `runs`; or null */
} hex_save;

void hex_save_finish(hex_save *save);

/* False if there is no such save, or after a failure. */
bool hex_read_save(hex_database *database, int64_t id, hex_save *save);
/* Reads the entries after the save, up to and with `last`, as far as they are sound and at or before the tick. */
void hex_read_inputs(hex_database *database, hex_save *save, int64_t last, uint64_t tick);
/* The save from which the world, as it last was, came to this tick; with its inputs. UINT64_MAX stands for the last
 * tick, and becomes it. False if the journal does not get that far, and then `tick` is how far it gets. */
bool hex_read_history(hex_database *database, uint64_t *tick, hex_save *save);

/* A world with the save's own registry. Null after a failure. */
hex_world *hex_read_cells(hex_database *database, const hex_save *save);

/* An array of each one's `name`, `tick` and, if it has one, `automatic`; oldest first. */
json_t *hex_read_checkpoints(hex_database *database);
/* Fails the transaction if there is none of that name. */
bool hex_read_checkpoint(hex_database *database, const char *name, hex_save *save);
/* An array of each save's `id`, and its `checkpoint` if it is one; newest first. */
json_t *hex_list_saves(hex_database *database);
/* Fails the transaction unless SQLite finds its tables sound. */
void hex_check_tables(hex_database *database);

#endif
