/* The viewer's second thread: stays connected to the daemon, keeps the replica, and meshes the dirty chunks. */
#ifndef HEX_VIEWER_LINK_H
#define HEX_VIEWER_LINK_H

#include "glaze/orders.h"
#include "lens.h"
#include "mesher.h"
#include "observer.h"

typedef struct hex_new_mesh {
    int32_t chunk;
    hex_mesh *mesh;
} hex_new_mesh;

/* What has happened since the render thread last asked. */
typedef struct hex_news {
    bool new_world;                 /* drop all meshes; these are all of another world's */
    HEX_ARRAY(hex_new_mesh) meshes; /* the newest of each chunk */
    HEX_ARRAY(int32_t) changed;     /* the chunks whose cells changed, each once; all of them in a new world */
    hex_orders glaze;
    /* These describe the present, whether or not they changed. */
    hex_grid grid;
    bool connected;
    bool broken; /* `message` says why the link has given up */
    uint64_t tick;
    hex_error message; /* why it is not connected, or else the daemon's problem or last notice */
} hex_news;

typedef struct hex_link hex_link;

/* `wake` is called on the link's thread when there is news. With `log_meshes`, each batch prints a line.
 * The observer must outlive the link. Null if the system refuses a thread. */
hex_link *hex_link_create(const char *socket_path, hex_observer *observer, bool log_meshes, void (*wake)(void));
void hex_link_destroy(hex_link *link);

/* For the render thread. New meshes follow as news. Given before the world has come, it holds for the first meshes. */
void hex_link_set_lens(hex_link *link, const hex_lens *lens);

/* Lets the render thread read the replica, which is null until a whole world has come. It never waits for long, but
 * holds the link up until hex_link_return_replica, which must follow even a null. The replica may be newer than the
 * last news, even of another size, so go by its own grid. */
const hex_replica *hex_link_borrow_replica(hex_link *link);
void hex_link_return_replica(hex_link *link);

/* The caller owns the arrays and the meshes, until hex_news_finish. */
void hex_link_take_news(hex_link *link, hex_news *news);
void hex_news_finish(hex_news *news);

#endif
