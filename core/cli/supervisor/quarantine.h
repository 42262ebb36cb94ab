/* Decides, from a dead daemon's crash record, which plugins the next daemon must not run. */
#ifndef HEX_CLI_SUPERVISOR_QUARANTINE_H
#define HEX_CLI_SUPERVISOR_QUARANTINE_H

#include "base/crash_record.h"
#include "base/memory.h"

/* The levels are tried on a suspect in this order. If the daemon dies again, the suspect is released, unless it is
 * proven or at the last level. */
typedef enum hex_quarantine_level {
    HEX_NOT_QUARANTINED,
    HEX_RULES_OFF,
    HEX_UNLOADED,
    HEX_UNLOADED_WITH_OTHERS
} hex_quarantine_level;

typedef struct hex_suspect {
    hex_noted_load load;
    double since; /* when its file was written, or for one that came late, when the daemon died of it or after it */
    bool shipped;
    bool present, has_rules, running, faulted; /* in the last daemon */
    hex_quarantine_level tried, in_force;
    bool proven;
    hex_error reason;
} hex_suspect;

/* Set `shipped_folder`, and leave the rest zero. */
typedef struct hex_quarantine {
    const char *shipped_folder;
    HEX_ARRAY(hex_suspect) suspects;
    int crashes; /* deaths by anything but SIGKILL */
    int streak;  /* deaths with no long life, and no new code, between them */
} hex_quarantine;

void hex_quarantine_finish(hex_quarantine *quarantine);

/* `status` is waitpid's, and `served` the seconds for which the daemon did. `verdict` is set to the words for the user.
 * False if it is time to give up. */
bool hex_quarantine_after_death(hex_quarantine *quarantine, const hex_crash_record *record, int status, double served,
                                hex_error *verdict);
/* Takes back any guess that keeps a plugin from being loaded, since the config may need it. False if there is none. */
bool hex_quarantine_lift_unproven(hex_quarantine *quarantine);
void hex_quarantine_write_bans(const hex_quarantine *quarantine, hex_crash_record *record);

#endif
