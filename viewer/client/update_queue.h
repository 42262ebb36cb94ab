/* All that the streaming thread and the render thread share. No lock of it is held across a wait. */
#ifndef HEX_VIEWER_CLIENT_UPDATE_QUEUE_H
#define HEX_VIEWER_CLIENT_UPDATE_QUEUE_H

#include <pthread.h>
#include <stdatomic.h>

#include "client/world_update.h"

/* One update takes meshes until it reaches this many bytes, with each mesh counting HEX_MESH_OVERHEAD more. */
enum { HEX_UPLOAD_BUDGET = 3 << 20, HEX_MESH_OVERHEAD = 4096 };

typedef struct hex_update_queue {
    void (*wake)(void); /* tells the render thread of an update */
    int wake_fd; /* an eventfd that wakes the streaming thread, which must read it before it looks at the queue */

    _Atomic double idle_since; /* when the streamer began to wait for the daemon; infinite while it is at work */

    pthread_mutex_t replica_lock; /* held to change a replica that is lent, and by other threads to read it */
    const hex_replica *lent;

    pthread_mutex_t lock; /* guards the rest */
    bool woken;
    hex_view_settings settings;
    uint64_t ticket;         /* the last one issued */
    hex_world_update update; /* without its arrays */
    hex_dirty waiting, changed;
    hex_mesh **meshes; /* by chunk, for those that are waiting */
} hex_update_queue;

/* False if the system refuses a file. */
bool hex_update_queue_init(hex_update_queue *queue, void (*wake)(void));
void hex_update_queue_finish(hex_update_queue *queue);

/* For the render thread. If meshes are left over, it is woken again. */
void hex_update_queue_take(hex_update_queue *queue, hex_world_update *update);
void hex_update_queue_set_settings(hex_update_queue *queue, const hex_view_settings *settings);
uint64_t hex_update_queue_issue_ticket(hex_update_queue *queue);

/* For the streaming thread. Takes the changes in `posted`, its tick and its meshed range; and its grid if the world is
 * new. */
void hex_update_queue_post(hex_update_queue *queue, hex_world_update *posted);
void hex_update_queue_post_status(hex_update_queue *queue, bool connected, bool broken, const hex_error *message);
void hex_update_queue_post_time(hex_update_queue *queue, bool has_day, float since_noon);
hex_view_settings hex_update_queue_settings(hex_update_queue *queue);
/* The last ticket if it has yet to be completed, or else 0. */
uint64_t hex_update_queue_open_ticket(hex_update_queue *queue);
void hex_update_queue_complete_ticket(hex_update_queue *queue, uint64_t ticket);
/* Whether all meshes have been taken. `wake_fd` is signalled when that comes about. */
bool hex_update_queue_is_drained(hex_update_queue *queue);

#endif
