/* What the keeper's files share. Calls run one way: opening.c, journal.c, checkpoints.c, keeper.c. */
#ifndef HEX_SESSION_KEEPER_PARTS_H
#define HEX_SESSION_KEEPER_PARTS_H

#include "session/keeper.h"

/* Each kind of automatic checkpoint has a quota of its own, so that none crowds out another. */
typedef enum hex_checkpoint_kind {
    HEX_NAMED,
    HEX_REPLACED_UNEDITED, /* by a reset or a rewind, with no edit since it was built or came from a checkpoint */
    HEX_REPLACED_EDITED,
    HEX_BEFORE_UNDO,
    HEX_BEFORE_CONFIG,
    HEX_CHECKPOINT_KINDS
} hex_checkpoint_kind;

typedef struct hex_checkpoint {
    char *name;
    uint64_t tick;
    hex_checkpoint_kind kind;
    /* An automatic one is held in memory until the file has it, since the world that it was has gone. */
    hex_snapshot *state;
    json_t *about;
    uint64_t job;
} hex_checkpoint;

struct hex_keeper {
    hex_journal journal; /* first, so that a pointer to it can be cast to this struct */
    hex_session *session;
    hex_database database;
    hex_writer *writer;
    json_t *scene_path;                    /* a save's `scene` */
    HEX_ARRAY(hex_checkpoint) checkpoints; /* oldest first */
    hex_dormant_tweaks dormant;            /* the session's */

    json_t *settings; /* as the journal has them */
    uint64_t config;  /* the digest of theirs */
    double cached_at; /* when their plugins were last put in the cache, by hex_seconds */

    /* As of the last save */
    uint64_t *versions; /* null if the next is to have every chunk */
    int32_t chunk_count;
    uint64_t tick;
    bool has_inputs; /* the journal has more */

    bool is_edited;          /* since it was built or came from a checkpoint */
    uint64_t unchanged_tick; /* at which the world is still the same as a named checkpoint, or else UINT64_MAX */
    bool is_travelling;      /* the last edit was an undo or a redo */
    bool saves_paint;        /* the paint that is being applied is to be saved at once */
    HEX_ARRAY(hex_placed_chunk) unpainted; /* or else the chunks that it can change, as they were */
};

/* keeper.c */
/* Returns the job's number. */
uint64_t hex_keeper_give(hex_keeper *keeper, hex_write_job job);
void hex_cache_plugins(hex_keeper *keeper);
/* The state may be an outline. */
json_t *hex_keeper_about(const hex_keeper *keeper, const hex_snapshot *state, const hex_document *origin);
/* Fills in a save and gives it to the writer: of a state, with its `about` given; or else of the scene's world. */
uint64_t hex_keeper_write(hex_keeper *keeper, const hex_snapshot *state, hex_new_save save);
void hex_write_automatic(hex_keeper *keeper, hex_checkpoint *checkpoint, bool starts);
/* Lets go of the automatic checkpoints that the file now has. */
void hex_release_written(hex_keeper *keeper);

/* checkpoints.c */
bool hex_list_checkpoints(hex_keeper *keeper, hex_error *error);
/* Keeps a state as "before-CAUSE-N", and returns that name. */
const char *hex_keep_automatically(hex_keeper *keeper, const hex_undo_step *before, const char *cause,
                                   hex_checkpoint_kind kind, bool starts);
/* Forgets the oldest of each kind that has more than its quota and `slack`. */
void hex_prune_checkpoints(hex_keeper *keeper, size_t slack);
/* Null if there is none. */
hex_checkpoint *hex_find_checkpoint(const hex_keeper *keeper, const char *name);
void hex_checkpoint_finish(hex_checkpoint *checkpoint);

/* journal.c */
void hex_journal_init(hex_keeper *keeper);
void hex_journal_finish(hex_keeper *keeper);
/* Journals any change of the config, the tweaks, the plugins or the observers. */
void hex_journal_settings(hex_keeper *keeper);
/* Saves a world that the journal does not lead to. `after` is as in hex_new_save. */
void hex_journal_start(hex_keeper *keeper, int64_t after);

#endif
