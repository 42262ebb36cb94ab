/* The thread that writes a world's file. It takes jobs in order, and all that wait go into one transaction. */
#ifndef HEX_STORE_WRITER_H
#define HEX_STORE_WRITER_H

#include "host/module.h"
#include "store/database.h"
#include "world/world.h"

/* A copy of what changed since the last, all from one tick. */
typedef struct hex_snapshot {
    hex_grid grid;
    hex_registry *registry;
    HEX_ARRAY(hex_placed_chunk) chunks;
    uint64_t agents_hash;
    bool starts;      /* the journal does not lead here, so replays begin here */
    int64_t after;    /* with `starts`: the entry that leads up to its tick; 0 for the last */
    char *checkpoint; /* or null */
} hex_snapshot;

typedef enum hex_chore_kind { HEX_WRITE_ENTRY, HEX_WRITE_SAVE, HEX_FORGET_CHECKPOINT, HEX_CACHE_PLUGIN } hex_chore_kind;

/* It owns all that it points to, and shares no JSON with another thread. */
typedef struct hex_chore {
    hex_chore_kind kind;
    json_t *record; /* the entry, what the save is about, or the checkpoint's name */
    hex_snapshot snapshot;
    hex_module *module;
} hex_chore;

/* Jobs are numbered from 1. */
typedef struct hex_progress {
    uint64_t given, done;
    uint64_t durable;    /* all up to this one is in the file */
    uint64_t saved_tick; /* of the last save that is */
    bool broken;         /* a write failed, so jobs are dropped until a snapshot of every chunk that `starts` */
    hex_error error;     /* why */
    hex_error warning;   /* why a plugin could not be cached, or empty */
} hex_progress;

typedef struct hex_writer hex_writer;

/* The database is the writer's while it has jobs. `wake`, unless null, is called on its thread after each transaction.
 */
hex_writer *hex_writer_create(hex_database *database, uint64_t saved_tick, void (*wake)(void *context), void *context);
/* Waits for the jobs first. */
void hex_writer_destroy(hex_writer *writer);

void hex_writer_give(hex_writer *writer, hex_chore job);
void hex_writer_wait(hex_writer *writer);
void hex_writer_progress(hex_writer *writer, hex_progress *progress);

/* For writer.c. `hashes` has each chunk's share of the world's hash, as of the last snapshot. */
void hex_write_entry(hex_database *database, json_t *entry);
void hex_write_save(hex_database *database, json_t *about, const hex_snapshot *snapshot, uint64_t *hashes);
void hex_forget_checkpoint(hex_database *database, const char *name);

#endif
