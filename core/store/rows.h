/* Writes entries and saves. Call these within a transaction, whose end gives any error. */
#ifndef HEX_STORE_ROWS_H
#define HEX_STORE_ROWS_H

#include "store/database.h"
#include "world/world.h"

enum { HEX_AFTER_THE_LAST = 0, HEX_AFTER_NOTHING = -1 };

/* A save that is yet to be written. It owns all that it points to, and shares no JSON with another thread. */
typedef struct hex_new_save {
    json_t *about;
    int32_t chunk_count;                /* of the world */
    HEX_ARRAY(hex_placed_chunk) chunks; /* those that changed since the last */
    bool starts;                        /* the journal does not lead here, so replays begin here */
    int64_t after;                      /* with `starts`: the entry that leads up to its tick, or one of the above */
    char *checkpoint;                   /* or null */
    bool clears_spoilt_cells;           /* rather than fail its check, as there will be no other save of this world */
} hex_new_save;

void hex_new_save_finish(hex_new_save *save);
static inline bool hex_is_whole(const hex_new_save *save) { return save->chunks.count == (size_t)save->chunk_count; }

/* Checks it as opening would, and gives its `about` the hash. `hashes` has each chunk's share of that, as of the last
 * save, and is brought up to date. It needs no transaction. */
bool hex_check_save(const hex_new_save *save, uint64_t *hashes, hex_error *error);
void hex_write_save(hex_database *database, const hex_new_save *save);

/* A member `runs` is kept apart, until the next save. */
void hex_write_entry(hex_database *database, json_t *entry);
void hex_forget_checkpoint(hex_database *database, const char *name);

#endif
