/* Queues the newest mesh of each chunk, and hands them out in order, a frame's worth at a time. */
#include "client/update_queue.h"

#include <sys/eventfd.h>
#include <unistd.h>

void hex_world_update_finish(hex_world_update *update) {
    for (size_t i = 0; i < update->meshes.count; i++) hex_mesh_destroy(update->meshes.items[i].mesh);
    free(update->meshes.items);
    free(update->changed.items);
    memset(&update->meshes, 0, sizeof update->meshes);
    memset(&update->changed, 0, sizeof update->changed);
    hex_glaze_update_finish(&update->glaze);
}

bool hex_update_queue_init(hex_update_queue *queue, void (*wake)(void)) {
    *queue = (hex_update_queue){.wake = wake, .wake_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)};
    if (queue->wake_fd < 0) return false;
    pthread_mutex_init(&queue->lock, NULL);
    pthread_mutex_init(&queue->replica_lock, NULL);
    return true;
}

static void drop_queues(hex_update_queue *queue) {
    for (int32_t chunk = 0; chunk < queue->update.grid.count; chunk++) hex_mesh_destroy(queue->meshes[chunk]);
    free(queue->meshes);
    hex_dirty_finish(&queue->waiting);
    hex_dirty_finish(&queue->changed);
}

void hex_update_queue_finish(hex_update_queue *queue) {
    drop_queues(queue);
    hex_world_update_finish(&queue->update);
    pthread_mutex_destroy(&queue->lock);
    pthread_mutex_destroy(&queue->replica_lock);
    close(queue->wake_fd);
}

static void unlock_and_wake(hex_update_queue *queue, bool has_update) {
    bool needed = has_update && !queue->woken;
    queue->woken |= has_update;
    pthread_mutex_unlock(&queue->lock);
    if (needed) queue->wake();
}

void hex_update_queue_take(hex_update_queue *queue, hex_world_update *update) {
    int32_t chunk = 0;
    unsigned reasons = 0;
    pthread_mutex_lock(&queue->lock);
    *update = queue->update;
    for (size_t size = 0;
         (update->new_world || size < HEX_UPLOAD_BUDGET) && hex_dirty_take(&queue->waiting, &chunk, &reasons);) {
        *HEX_PUSH(update->meshes) = (hex_new_mesh){chunk, queue->meshes[chunk]};
        size += hex_mesh_size(queue->meshes[chunk]) + HEX_MESH_OVERHEAD;
        queue->meshes[chunk] = NULL;
    }
    update->unfinished = queue->waiting.count;
    while (hex_dirty_take(&queue->changed, &chunk, &reasons)) *HEX_PUSH(update->changed) = chunk;
    queue->update.glaze = (hex_glaze_update){0};
    queue->update.new_world = queue->update.has_agents = queue->woken = false;
    if (update->meshes.count && !queue->waiting.count) eventfd_write(queue->wake_fd, 1);
    unlock_and_wake(queue, queue->waiting.count);
}

void hex_update_queue_set_settings(hex_update_queue *queue, const hex_view_settings *settings) {
    pthread_mutex_lock(&queue->lock);
    if (settings->mode != queue->settings.mode || !hex_cuts_agree(&settings->cut, &queue->settings.cut))
        eventfd_write(queue->wake_fd, 1);
    queue->settings = *settings;
    pthread_mutex_unlock(&queue->lock);
}

uint64_t hex_update_queue_issue_ticket(hex_update_queue *queue) {
    pthread_mutex_lock(&queue->lock);
    uint64_t ticket = ++queue->ticket;
    pthread_mutex_unlock(&queue->lock);
    eventfd_write(queue->wake_fd, 1);
    return ticket;
}

uint64_t hex_update_queue_open_ticket(hex_update_queue *queue) {
    pthread_mutex_lock(&queue->lock);
    uint64_t ticket = queue->ticket > queue->update.synced ? queue->ticket : 0;
    pthread_mutex_unlock(&queue->lock);
    return ticket;
}

void hex_update_queue_complete_ticket(hex_update_queue *queue, uint64_t ticket) {
    pthread_mutex_lock(&queue->lock);
    queue->update.synced = ticket;
    unlock_and_wake(queue, true);
}

void hex_update_queue_post(hex_update_queue *queue, hex_world_update *posted) {
    pthread_mutex_lock(&queue->lock);
    if (posted->new_world) {
        drop_queues(queue);
        hex_world_update_finish(&queue->update);
        queue->update.new_world = true;
        queue->update.grid = posted->grid;
        queue->meshes = hex_new((size_t)posted->grid.count, sizeof(hex_mesh *));
        hex_dirty_init(&queue->waiting, posted->grid.count);
        hex_dirty_init(&queue->changed, posted->grid.count);
    }
    for (size_t i = 0; i < posted->meshes.count; i++) {
        hex_new_mesh *fresh = &posted->meshes.items[i];
        hex_mesh *outdated = queue->meshes[fresh->chunk];
        queue->meshes[fresh->chunk] = fresh->mesh;
        fresh->mesh = outdated;
        hex_dirty_mark(&queue->waiting, fresh->chunk, HEX_DIRTY_CELLS);
    }
    for (size_t i = 0; i < posted->changed.count; i++)
        hex_dirty_mark(&queue->changed, posted->changed.items[i], HEX_DIRTY_CELLS);
    hex_glaze_update_move(&queue->update.glaze, &posted->glaze);
    if (posted->has_agents) queue->update.agents = posted->agents;
    queue->update.has_agents |= posted->has_agents;
    queue->update.tick = posted->tick;
    queue->update.meshed_range = posted->meshed_range;
    unlock_and_wake(queue, true);
    hex_world_update_finish(posted);
}

void hex_update_queue_post_status(hex_update_queue *queue, bool connected, bool broken, const hex_error *message) {
    pthread_mutex_lock(&queue->lock);
    hex_world_update *update = &queue->update;
    bool changed =
        update->connected != connected || update->broken != broken || strcmp(update->message.text, message->text) != 0;
    update->connected = connected;
    update->broken = broken;
    update->message = *message;
    unlock_and_wake(queue, changed);
}

void hex_update_queue_post_time(hex_update_queue *queue, bool has_day, float since_noon) {
    pthread_mutex_lock(&queue->lock);
    const bool changed = queue->update.has_day != has_day || queue->update.since_noon != since_noon;
    queue->update.has_day = has_day;
    queue->update.since_noon = since_noon;
    unlock_and_wake(queue, changed);
}

hex_view_settings hex_update_queue_settings(hex_update_queue *queue) {
    pthread_mutex_lock(&queue->lock);
    hex_view_settings settings = queue->settings;
    pthread_mutex_unlock(&queue->lock);
    return settings;
}

bool hex_update_queue_is_drained(hex_update_queue *queue) {
    pthread_mutex_lock(&queue->lock);
    bool drained = !queue->waiting.count;
    pthread_mutex_unlock(&queue->lock);
    return drained;
}
