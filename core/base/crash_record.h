/* Memory that `hexworld play` shares with its daemon. The daemon notes there what it is doing, so that a crash can
 * be blamed on a plugin, and reads there which plugins are to stay off. A plugin is known by its file's stamp. */
#ifndef HEX_BASE_CRASH_RECORD_H
#define HEX_BASE_CRASH_RECORD_H

#include "base/text.h"

/* The variable that gives the daemon its descriptor. It is private to the two. */
#define HEX_CRASH_RECORD_VARIABLE "HEXWORLD_CRASH_RECORD"

enum { HEX_MOST_NOTED = 256 };

typedef struct hex_ban {
    uint64_t stamp;
    bool unloaded; /* it is not even to be loaded; otherwise only its rules are stopped */
    hex_error reason;
} hex_ban;

/* One worker's, on cache lines of its own. */
typedef struct hex_worker_note {
    _Alignas(64) hex_name rule; /* the section whose code it is in, or empty */
    uint8_t faulted;            /* and that code has just faulted */
} hex_worker_note;

typedef struct hex_noted_load {
    uint64_t stamp;
    uint8_t late; /* it came while the daemon was serving */
    char path[1024];
} hex_noted_load;

typedef struct hex_noted_rule {
    uint64_t stamp;
    hex_name name;
} hex_noted_rule;

/* A stray write can reach it, so `play` trusts no count and no string's terminator in it, and a flag may be any
 * byte. */
typedef struct hex_crash_record {
    hex_ban bans[HEX_MOST_NOTED]; /* each list ends at the first stamp of 0 */
    hex_error news;               /* for the first client that follows, or empty */

    hex_error next_scene; /* the path of what `play` is to start next, or empty */
    uint8_t wants_trust;  /* it is to start this world again, with the code that came with it */

    uint8_t serving, paused, quitting;
    uint8_t finished;  /* it is ending in good order */
    hex_error failure; /* and this is why, which it leaves to `play` to print; or empty */
    uint64_t loading;  /* the plugin whose constructors are running, or 0 */
    hex_noted_load loads[HEX_MOST_NOTED];
    hex_noted_rule rules[HEX_MOST_NOTED]; /* those that are on */
    hex_worker_note notes[HEX_MOST_NOTED];
} hex_crash_record;

/* Null unless this process is the daemon of a `play`. */
extern hex_crash_record *hex_own_crash_record;

/* Gives the memory, zeroed, and a descriptor for it that is closed on exec. Null after an error. */
hex_crash_record *hex_crash_record_create(int *file, hex_error *error);
void hex_crash_record_destroy(hex_crash_record *record, int file);
/* Sets hex_own_crash_record if the environment names one. Call it before there is a second thread. */
void hex_crash_record_join(void);

/* Without a crash record, these do nothing, or give null or false. */
void hex_note_loading(const char *path, uint64_t stamp);
void hex_note_loaded(void);
const hex_ban *hex_ban_on(uint64_t stamp);

/* Whether a config may name blocks that are not loaded, since plugins are kept out: by `play`, or by distrust of the
 * file that they came in. The second sets that for the process; call it before there is a second thread. */
bool hex_may_lack_names(void);
void hex_allow_missing_names(void);

#endif
