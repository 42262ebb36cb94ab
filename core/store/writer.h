/* The thread that writes a world's file. It takes jobs in order, and all that wait go into one transaction. */
#ifndef HEX_STORE_WRITER_H
#define HEX_STORE_WRITER_H

#include "host/module.h"
#include "store/rows.h"

typedef enum hex_write_job_kind {
    HEX_WRITE_ENTRY,
    HEX_WRITE_SAVE,
    HEX_FORGET_CHECKPOINT,
    HEX_CACHE_PLUGIN
} hex_write_job_kind;

/* It owns all that it points to, and shares no JSON with another thread. */
typedef struct hex_write_job {
    hex_write_job_kind kind;
    json_t *record; /* the entry, or the checkpoint's name */
    hex_new_save save;
    hex_module *module;
} hex_write_job;

/* Jobs are numbered from 1. */
typedef struct hex_progress {
    uint64_t given, done;
    uint64_t durable;    /* all up to this one is in the file */
    uint64_t dropped;    /* the last that was sound, but was not written */
    uint64_t saved_tick; /* of the last save that is */
    bool broken;         /* a write failed, so jobs are dropped until a save of every chunk that `starts` */
    hex_error error;     /* why */
    hex_error warning;   /* why a plugin could not be cached, or empty */
} hex_progress;

typedef struct hex_writer hex_writer;

/* The database is the writer's while it has jobs. `wake`, unless null, is called on its thread after each transaction.
 */
hex_writer *hex_writer_create(hex_database *database, uint64_t saved_tick, void (*wake)(void *context), void *context);
/* Waits for the jobs first. */
void hex_writer_destroy(hex_writer *writer);

void hex_writer_give(hex_writer *writer, hex_write_job job);
/* The jobs that are given between these two go into one transaction, unless they are waited for first. */
void hex_writer_hold(hex_writer *writer);
void hex_writer_release(hex_writer *writer);
void hex_writer_wait(hex_writer *writer);
void hex_writer_progress(hex_writer *writer, hex_progress *progress);

#endif
