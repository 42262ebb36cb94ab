/* Finds the newest state that a world's file can give, after a kill or damage too. It changes no file. */
#ifndef HEX_SESSION_RECOVERY_H
#define HEX_SESSION_RECOVERY_H

#include "scene/scene.h"
#include "store/reader.h"

typedef struct hex_recovery {
    hex_world *world; /* with a registry of its own; null if the file has none yet */
    hex_save save;    /* that it came from, with the entries that were played after it */
    json_t *settings; /* as of the last of those */
    hex_error doubt;  /* why the ticks since that save may have run otherwise than they first did, or empty */
    hex_error damage; /* what is wrong with the file, or empty */
    bool is_open;     /* a daemon keeps the file, so entries after its save are no news */
} hex_recovery;

/* `own` is the user's prepared scene, or null. The options say where code is, and where reports go. Finish the recovery
 * even if this fails. */
bool hex_recovery_init(hex_recovery *recovery, hex_database *database, const hex_scene_options *options,
                       const hex_scene *own, hex_error *error);
void hex_recovery_finish(hex_recovery *recovery);

/* Says what it had to do, if anything. `original` is the name of a copy of the file, or null. */
void hex_recovery_report(const hex_recovery *recovery, const hex_scene_options *options, const char *path,
                         uint64_t tick, const char *original);

#endif
