/* The writer's queue and thread. */
#include "store/writer.h"

#include <pthread.h>
#include <signal.h>

#include "store/cache.h"

typedef HEX_ARRAY(hex_write_job) job_list;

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
    bool stopping, is_held;
};

static void finish_job(hex_write_job *job) {
    hex_new_save_finish(&job->save);
    hex_module_release(job->module);
    json_decref(job->record);
}

static bool mends(const hex_write_job *job) {
    return job->kind == HEX_WRITE_SAVE && job->save.starts && hex_is_whole(&job->save);
}

static bool check_job(hex_writer *writer, const hex_write_job *job, hex_error *error) {
    if (job->kind != HEX_WRITE_SAVE) return true;
    if (hex_is_whole(&job->save)) {
        free(writer->hashes);
        writer->hashes = hex_new((size_t)job->save.chunk_count, sizeof *writer->hashes);
    }
    hex_error cause;
    const char *path = writer->database->path;
    return hex_check_save(&job->save, writer->hashes, &cause) ||
           hex_fail(error,
                    "%s: it could not be opened again (%s), as after a rule's stray write; undo, rewind or reset",
                    path ? path : "the checkpoint", cause.text);
}

static void write_job(hex_database *database, const hex_write_job *job, hex_progress *progress) {
    if (job->kind == HEX_WRITE_ENTRY) hex_write_entry(database, job->record);
    if (job->kind == HEX_FORGET_CHECKPOINT) hex_forget_checkpoint(database, json_string_value(job->record));
    if (job->kind != HEX_WRITE_SAVE) return;
    hex_write_save(database, &job->save);
    progress->saved_tick = (uint64_t)json_integer_value(json_object_get(job->save.about, "tick"));
}

/* Plugins are cached first, so the file never names one before an attempt to cache it. */
static void write_jobs(hex_writer *writer, const job_list *jobs, hex_progress *progress) {
    hex_error error;
    for (size_t i = 0; i < jobs->count; i++)
        if (jobs->items[i].kind == HEX_CACHE_PLUGIN && !hex_cache_put(jobs->items[i].module, &error))
            progress->warning = error;
    const uint64_t durable = progress->durable, saved_tick = progress->saved_tick;
    bool has_begun = false;
    for (size_t i = 0; i < jobs->count; i++) {
        const hex_write_job *job = &jobs->items[i];
        progress->done++;
        if (progress->broken && !mends(job)) {
            progress->dropped = progress->done;
            continue;
        }
        progress->broken = !check_job(writer, job, &progress->error);
        if (progress->broken) continue;
        progress->durable = progress->done;
        if (job->kind == HEX_CACHE_PLUGIN) continue;
        if (!has_begun) hex_database_begin(writer->database, true);
        has_begun = true;
        write_job(writer->database, job, progress);
    }
    if (!has_begun || hex_database_end(writer->database, &progress->error)) return;
    progress->broken = true;
    progress->dropped = progress->done;
    progress->durable = durable;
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
        if (writer->jobs.count && !writer->is_held)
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
    writer->is_held = false;
    pthread_cond_broadcast(&writer->changed);
    pthread_mutex_unlock(&writer->lock);
    if (writer->has_thread) pthread_join(writer->thread, NULL);
    pthread_cond_destroy(&writer->changed);
    pthread_mutex_destroy(&writer->lock);
    free(writer->hashes);
    free(writer);
}

/* Call it with the lock. */
static void let_work(hex_writer *writer) {
    if (writer->is_held || !writer->jobs.count) return;
    pthread_cond_broadcast(&writer->changed);
    if (!writer->has_thread) take_jobs(writer);
}

void hex_writer_give(hex_writer *writer, hex_write_job job) {
    pthread_mutex_lock(&writer->lock);
    *HEX_PUSH(writer->jobs) = job;
    writer->progress.given++;
    let_work(writer);
    pthread_mutex_unlock(&writer->lock);
}

static void set_held(hex_writer *writer, bool is_held) {
    pthread_mutex_lock(&writer->lock);
    writer->is_held = is_held;
    let_work(writer);
    pthread_mutex_unlock(&writer->lock);
}

void hex_writer_hold(hex_writer *writer) { set_held(writer, true); }
void hex_writer_release(hex_writer *writer) { set_held(writer, false); }

void hex_writer_wait(hex_writer *writer) {
    hex_writer_release(writer);
    pthread_mutex_lock(&writer->lock);
    while (writer->progress.done < writer->progress.given) pthread_cond_wait(&writer->changed, &writer->lock);
    pthread_mutex_unlock(&writer->lock);
}

void hex_writer_progress(hex_writer *writer, hex_progress *progress) {
    pthread_mutex_lock(&writer->lock);
    *progress = writer->progress;
    pthread_mutex_unlock(&writer->lock);
}
