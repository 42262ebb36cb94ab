/* The writer's queue and thread. */
#include "store/writer.h"

#include <pthread.h>
#include <signal.h>

#include "store/cache.h"

typedef HEX_ARRAY(hex_chore) job_list;

struct hex_writer {
    hex_database *database;
    void (*wake)(void *context);
    void *context;
    pthread_t thread;
    bool has_thread;
    uint64_t *hashes; /* the thread's */

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t changed;
    job_list jobs;
    hex_progress progress;
    bool stopping;
};

static void finish_job(hex_chore *job) {
    hex_snapshot *snapshot = &job->snapshot;
    for (size_t i = 0; i < snapshot->chunks.count; i++) hex_packed_release(snapshot->chunks.items[i].cells);
    free(snapshot->chunks.items);
    free(snapshot->checkpoint);
    hex_registry_destroy(snapshot->registry);
    hex_module_release(job->module);
    json_decref(job->record);
}

static bool is_whole(const hex_chore *job) {
    return job->kind == HEX_WRITE_SAVE && job->snapshot.chunks.count == (size_t)job->snapshot.grid.count;
}

static void write_job(hex_writer *writer, const hex_chore *job) {
    if (is_whole(job)) {
        free(writer->hashes);
        writer->hashes = hex_new((size_t)job->snapshot.grid.count, sizeof *writer->hashes);
    }
    if (job->kind == HEX_WRITE_ENTRY) hex_write_entry(writer->database, job->record);
    if (job->kind == HEX_WRITE_SAVE) hex_write_save(writer->database, job->record, &job->snapshot, writer->hashes);
    if (job->kind == HEX_FORGET_CHECKPOINT) hex_forget_checkpoint(writer->database, json_string_value(job->record));
}

/* A plugin is cached first, so that the file never names one that was not tried for. */
static void write_jobs(hex_writer *writer, const job_list *jobs, hex_progress *progress) {
    hex_error error;
    for (size_t i = 0; i < jobs->count; i++)
        if (jobs->items[i].kind == HEX_CACHE_PLUGIN && !hex_cache_put(jobs->items[i].module, &error))
            progress->warning = error;
    size_t first = 0;
    while (progress->broken && first < jobs->count &&
           !(is_whole(&jobs->items[first]) && jobs->items[first].snapshot.starts))
        first++;
    while (first < jobs->count && jobs->items[first].kind == HEX_CACHE_PLUGIN) first++;
    progress->done += jobs->count;
    if (first == jobs->count && !progress->broken) progress->durable = progress->done;
    if (first == jobs->count) return;

    uint64_t saved_tick = progress->saved_tick;
    hex_database_begin(writer->database, true);
    for (const hex_chore *job = jobs->items + first; job < jobs->items + jobs->count; job++) {
        write_job(writer, job);
        if (job->kind == HEX_WRITE_SAVE)
            saved_tick = (uint64_t)json_integer_value(json_object_get(job->record, "tick"));
    }
    progress->broken = !hex_database_end(writer->database, &progress->error);
    if (progress->broken) return;
    progress->durable = progress->done;
    progress->saved_tick = saved_tick;
}

/* Call it with the lock, which it lets go of meanwhile. */
static void take_jobs(hex_writer *writer) {
    job_list jobs = writer->jobs;
    hex_progress progress = writer->progress;
    writer->jobs = (job_list){0};
    pthread_mutex_unlock(&writer->lock);
    write_jobs(writer, &jobs, &progress);
    for (size_t i = 0; i < jobs.count; i++) finish_job(&jobs.items[i]);
    free(jobs.items);
    pthread_mutex_lock(&writer->lock);
    progress.given = writer->progress.given;
    writer->progress = progress;
    pthread_cond_broadcast(&writer->changed);
    if (writer->wake) writer->wake(writer->context);
}

static void *work(void *argument) {
    hex_writer *writer = argument;
    pthread_mutex_lock(&writer->lock);
    while (writer->jobs.count || !writer->stopping)
        if (writer->jobs.count)
            take_jobs(writer);
        else
            pthread_cond_wait(&writer->changed, &writer->lock);
    pthread_mutex_unlock(&writer->lock);
    return NULL;
}

hex_writer *hex_writer_create(hex_database *database, uint64_t saved_tick, void (*wake)(void *context), void *context) {
    hex_writer *writer = hex_new(1, sizeof *writer);
    *writer = (hex_writer){.database = database, .wake = wake, .context = context, .progress.saved_tick = saved_tick};
    pthread_mutex_init(&writer->lock, NULL);
    pthread_cond_init(&writer->changed, NULL);
    signal(SIGXFSZ, SIG_IGN); /* so that a limit on a file's size is an error like a full disk */
    writer->has_thread = pthread_create(&writer->thread, NULL, work, writer) == 0;
    return writer;
}

void hex_writer_destroy(hex_writer *writer) {
    if (!writer) return;
    pthread_mutex_lock(&writer->lock);
    writer->stopping = true;
    pthread_cond_broadcast(&writer->changed);
    pthread_mutex_unlock(&writer->lock);
    if (writer->has_thread) pthread_join(writer->thread, NULL);
    pthread_cond_destroy(&writer->changed);
    pthread_mutex_destroy(&writer->lock);
    free(writer->hashes);
    free(writer);
}

void hex_writer_give(hex_writer *writer, hex_chore job) {
    pthread_mutex_lock(&writer->lock);
    *HEX_PUSH(writer->jobs) = job;
    writer->progress.given++;
    pthread_cond_broadcast(&writer->changed);
    if (!writer->has_thread) take_jobs(writer);
    pthread_mutex_unlock(&writer->lock);
}

void hex_writer_wait(hex_writer *writer) {
    pthread_mutex_lock(&writer->lock);
    while (writer->progress.done < writer->progress.given) pthread_cond_wait(&writer->changed, &writer->lock);
    pthread_mutex_unlock(&writer->lock);
}

void hex_writer_progress(hex_writer *writer, hex_progress *progress) {
    pthread_mutex_lock(&writer->lock);
    *progress = writer->progress;
    pthread_mutex_unlock(&writer->lock);
}
