/* Tells when files change, appear or go, however an editor or a linker does it. */
#ifndef HEX_DAEMON_WATCHER_H
#define HEX_DAEMON_WATCHER_H

#include <uv.h>

#include "base/error.h"
#include "base/memory.h"

typedef struct hex_watcher hex_watcher;

/* `changed` is called once the files have been left alone for a moment, and now and then without need. */
hex_watcher *hex_watcher_create(uv_loop_t *loop, void (*changed)(void *context), void *context);
/* The loop must run once more to free it. */
void hex_watcher_destroy(hex_watcher *watcher);

/* Whether a change has been seen, for which `changed` is yet to be called. */
bool hex_watcher_is_settling(const hex_watcher *watcher);

/* Replaces the set of paths, which need not exist; a file name such as "*.so" stands for any such. False if some folder
 * cannot be watched; the others still are. */
bool hex_watcher_watch(hex_watcher *watcher, const hex_texts *paths, hex_error *error);

#endif
