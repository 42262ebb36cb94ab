/* Decides, from what a dead daemon left behind, which plugins the next one is to keep off. */
#ifndef HEX_CLI_SUPERVISOR_QUARANTINE_H
#define HEX_CLI_SUPERVISOR_QUARANTINE_H

#include "base/crash_record.h"
#include "base/memory.h"

/* What is tried on a suspect, in this order. The first two are taken back if the daemon dies all the same. */
typedef enum hex_measure { HEX_FREE, HEX_STOPPED, HEX_UNLOADED, HEX_UNLOADED_WITH_OTHERS } hex_measure;

typedef struct hex_suspect {
    hex_noted_load load;
    double since; /* when its file was written, or for one that came late, when the daemon died of it or after it */
    bool shipped;
    bool present, has_rules, running, faulted; /* in the last daemon */
    hex_measure tried, in_force;
    bool proven;
    hex_error reason;
} hex_suspect;

/* Set `shipped_folder`, and leave the rest zero. */
typedef struct hex_blame {
    const char *shipped_folder;
    HEX_ARRAY(hex_suspect) suspects;
    int crashes; /* deaths by anything but SIGKILL */
    int streak;  /* deaths with no long life, and no new code, between them */
} hex_blame;

void hex_blame_finish(hex_blame *blame);

/* `status` is waitpid's, and `served` the seconds for which the daemon did. `verdict` is set to the words for the user.
 * False if it is time to give up. */
bool hex_blame_death(hex_blame *blame, const hex_crash_record *record, int status, double served, hex_error *verdict);
/* Takes back any guess that keeps a plugin from being loaded, since the config may need it. False if there is none. */
bool hex_blame_relent(hex_blame *blame);
void hex_blame_write_bans(const hex_blame *blame, hex_crash_record *record);

#endif
