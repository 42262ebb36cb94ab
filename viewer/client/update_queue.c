/* Queues the newest mesh of each chunk, and hands them out in order, a frame's worth at a time. */
#include "client/update_queue.h"

#include <sys/eventfd.h>
#include <unistd.h>

void hex_news_finish(hex_news *news) {
    for (size_t i = 0; i < news->meshes.count; i++) hex_mesh_destroy(news->meshes.items[i].mesh);
    free(news->meshes.items);
    free(news->changed.items);
    memset(&news->meshes, 0, sizeof news->meshes);
    memset(&news->changed, 0, sizeof news->changed);
    hex_orders_finish(&news->glaze);
}

bool hex_mailbox_init(hex_mailbox *mailbox, void (*wake)(void)) {
    *mailbox = (hex_mailbox){.wake = wake, .bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)};
    if (mailbox->bell < 0) return false;
    pthread_mutex_init(&mailbox->lock, NULL);
    pthread_mutex_init(&mailbox->replica_lock, NULL);
    return true;
}

static void drop_queues(hex_mailbox *mailbox) {
    for (int32_t chunk = 0; chunk < mailbox->news.grid.count; chunk++) hex_mesh_destroy(mailbox->meshes[chunk]);
    free(mailbox->meshes);
    hex_dirty_finish(&mailbox->waiting);
    hex_dirty_finish(&mailbox->changed);
}

void hex_mailbox_finish(hex_mailbox *mailbox) {
    drop_queues(mailbox);
    hex_news_finish(&mailbox->news);
    pthread_mutex_destroy(&mailbox->lock);
    pthread_mutex_destroy(&mailbox->replica_lock);
    close(mailbox->bell);
}

static void unlock_and_wake(hex_mailbox *mailbox, bool has_news) {
    bool needed = has_news && !mailbox->woken;
    mailbox->woken |= has_news;
    pthread_mutex_unlock(&mailbox->lock);
    if (needed) mailbox->wake();
}

void hex_mailbox_take(hex_mailbox *mailbox, hex_news *news) {
    int32_t chunk = 0;
    unsigned reasons = 0;
    pthread_mutex_lock(&mailbox->lock);
    *news = mailbox->news;
    for (size_t size = 0;
         (news->new_world || size < HEX_UPLOAD_BUDGET) && hex_dirty_take(&mailbox->waiting, &chunk, &reasons);) {
        *HEX_PUSH(news->meshes) = (hex_new_mesh){chunk, mailbox->meshes[chunk]};
        size += hex_mesh_size(mailbox->meshes[chunk]) + HEX_MESH_OVERHEAD;
        mailbox->meshes[chunk] = NULL;
    }
    news->unfinished = mailbox->waiting.count;
    while (hex_dirty_take(&mailbox->changed, &chunk, &reasons)) *HEX_PUSH(news->changed) = chunk;
    mailbox->news.glaze = (hex_orders){0};
    mailbox->news.new_world = mailbox->news.has_crew = mailbox->woken = false;
    if (news->meshes.count && !mailbox->waiting.count) eventfd_write(mailbox->bell, 1);
    unlock_and_wake(mailbox, mailbox->waiting.count);
}

void hex_mailbox_set_lens(hex_mailbox *mailbox, const hex_lens *lens) {
    pthread_mutex_lock(&mailbox->lock);
    if (lens->mode != mailbox->lens.mode || !hex_cuts_agree(&lens->cut, &mailbox->lens.cut))
        eventfd_write(mailbox->bell, 1);
    mailbox->lens = *lens;
    pthread_mutex_unlock(&mailbox->lock);
}

uint64_t hex_mailbox_issue_ticket(hex_mailbox *mailbox) {
    pthread_mutex_lock(&mailbox->lock);
    uint64_t ticket = ++mailbox->ticket;
    pthread_mutex_unlock(&mailbox->lock);
    eventfd_write(mailbox->bell, 1);
    return ticket;
}

uint64_t hex_mailbox_open_ticket(hex_mailbox *mailbox) {
    pthread_mutex_lock(&mailbox->lock);
    uint64_t ticket = mailbox->ticket > mailbox->news.synced ? mailbox->ticket : 0;
    pthread_mutex_unlock(&mailbox->lock);
    return ticket;
}

void hex_mailbox_honour(hex_mailbox *mailbox, uint64_t ticket) {
    pthread_mutex_lock(&mailbox->lock);
    mailbox->news.synced = ticket;
    unlock_and_wake(mailbox, true);
}

void hex_mailbox_post(hex_mailbox *mailbox, hex_news *made) {
    pthread_mutex_lock(&mailbox->lock);
    if (made->new_world) {
        drop_queues(mailbox);
        hex_news_finish(&mailbox->news);
        mailbox->news.new_world = true;
        mailbox->news.grid = made->grid;
        mailbox->meshes = hex_new((size_t)made->grid.count, sizeof(hex_mesh *));
        hex_dirty_init(&mailbox->waiting, made->grid.count);
        hex_dirty_init(&mailbox->changed, made->grid.count);
    }
    for (size_t i = 0; i < made->meshes.count; i++) {
        hex_new_mesh *fresh = &made->meshes.items[i];
        hex_mesh *outdated = mailbox->meshes[fresh->chunk];
        mailbox->meshes[fresh->chunk] = fresh->mesh;
        fresh->mesh = outdated;
        hex_dirty_mark(&mailbox->waiting, fresh->chunk, HEX_DIRTY_CELLS);
    }
    for (size_t i = 0; i < made->changed.count; i++)
        hex_dirty_mark(&mailbox->changed, made->changed.items[i], HEX_DIRTY_CELLS);
    hex_orders_move(&mailbox->news.glaze, &made->glaze);
    if (made->has_crew) mailbox->news.crew = made->crew;
    mailbox->news.has_crew |= made->has_crew;
    mailbox->news.tick = made->tick;
    mailbox->news.clearing = made->clearing;
    unlock_and_wake(mailbox, true);
    hex_news_finish(made);
}

void hex_mailbox_post_status(hex_mailbox *mailbox, bool connected, bool broken, const hex_error *message) {
    pthread_mutex_lock(&mailbox->lock);
    hex_news *news = &mailbox->news;
    bool changed =
        news->connected != connected || news->broken != broken || strcmp(news->message.text, message->text) != 0;
    news->connected = connected;
    news->broken = broken;
    news->message = *message;
    unlock_and_wake(mailbox, changed);
}

hex_lens hex_mailbox_lens(hex_mailbox *mailbox) {
    pthread_mutex_lock(&mailbox->lock);
    hex_lens lens = mailbox->lens;
    pthread_mutex_unlock(&mailbox->lock);
    return lens;
}

bool hex_mailbox_is_drained(hex_mailbox *mailbox) {
    pthread_mutex_lock(&mailbox->lock);
    bool drained = !mailbox->waiting.count;
    pthread_mutex_unlock(&mailbox->lock);
    return drained;
}
