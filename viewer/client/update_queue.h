/* All that the link's thread and the render thread share. No lock of it is held across a wait. */
#ifndef HEX_VIEWER_CLIENT_UPDATE_QUEUE_H
#define HEX_VIEWER_CLIENT_UPDATE_QUEUE_H

#include <pthread.h>
#include <stdatomic.h>

#include "client/world_update.h"

/* One helping of news has meshes until it reaches this many bytes, each counting HEX_MESH_OVERHEAD more. */
enum { HEX_UPLOAD_BUDGET = 3 << 20, HEX_MESH_OVERHEAD = 4096 };

typedef struct hex_mailbox {
    void (*wake)(void); /* tells the render thread of news */
    int bell;           /* readable when the link's thread should look in here; it reads that, then looks */

    _Atomic double idle_since; /* when the link began to wait for the daemon; infinite while it is at work */

    pthread_mutex_t replica_lock; /* held to change a replica that is lent, and by other threads to read it */
    const hex_replica *lent;

    pthread_mutex_t lock; /* guards the rest */
    bool woken;
    hex_lens lens;
    uint64_t ticket; /* the last one issued */
    hex_news news;   /* without its arrays */
    hex_dirty waiting, changed;
    hex_mesh **meshes; /* by chunk, for those that are waiting */
} hex_mailbox;

/* False if the system refuses a file. */
bool hex_mailbox_init(hex_mailbox *mailbox, void (*wake)(void));
void hex_mailbox_finish(hex_mailbox *mailbox);

/* For the render thread. If meshes are left over, it is woken again. */
void hex_mailbox_take(hex_mailbox *mailbox, hex_news *news);
void hex_mailbox_set_lens(hex_mailbox *mailbox, const hex_lens *lens);
uint64_t hex_mailbox_issue_ticket(hex_mailbox *mailbox);

/* For the link's thread. Takes what has happened from `made`, its tick and clearing; and its grid if the world is new.
 */
void hex_mailbox_post(hex_mailbox *mailbox, hex_news *made);
void hex_mailbox_post_status(hex_mailbox *mailbox, bool connected, bool broken, const hex_error *message);
hex_lens hex_mailbox_lens(hex_mailbox *mailbox);
/* The last ticket if it has yet to be honoured, or else 0. */
uint64_t hex_mailbox_open_ticket(hex_mailbox *mailbox);
void hex_mailbox_honour(hex_mailbox *mailbox, uint64_t ticket);
/* Whether all meshes have been taken. The bell rings when that comes about. */
bool hex_mailbox_is_drained(hex_mailbox *mailbox);

#endif
