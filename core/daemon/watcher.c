/* Watches the folders that hold files, since a watch on a file dies when another is renamed over it. */
#include "daemon/watcher.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"

/* A linker writes in many steps. Files that never stop changing are still read now and then. */
enum { QUIET_MS = 30, LONGEST_WAIT_MS = 1000 };

/* libuv's own watches lack IN_CLOSE_WRITE, the only sign of a file that is written through a mapping, as gold does. */
static const uint32_t EVENTS = IN_ATTRIB | IN_CLOSE_WRITE | IN_CREATE | IN_DELETE | IN_MODIFY | IN_MOVE | IN_ONLYDIR;

/* One name in one folder. */
typedef struct watch {
    struct watch *next;
    int folder; /* inotify's number for it, or -1 if it cannot be watched */
    char *name;
} watch;

struct hex_watcher {
    uv_timer_t timer;
    uv_poll_t poll;
    int queue;   /* inotify's descriptor, or -1 */
    int failure; /* why there is none */
    int handles; /* that are yet to close, as it is destroyed */
    void (*changed)(void *context);
    void *context;
    watch *watches;
    uint64_t first_change; /* the loop's time when the timer was started */
};

static void on_quiet(uv_timer_t *timer) {
    const hex_watcher *watcher = timer->data;
    watcher->changed(watcher->context);
}

static void note_change(hex_watcher *watcher) {
    uv_update_time(watcher->timer.loop);
    uint64_t now = uv_now(watcher->timer.loop);
    if (!uv_is_active((uv_handle_t *)&watcher->timer)) watcher->first_change = now;
    if (now - watcher->first_change < LONGEST_WAIT_MS) uv_timer_start(&watcher->timer, on_quiet, QUIET_MS, 0);
}

/* A null name stands for any. */
static bool has_watch(const watch *first, int folder, const char *name) {
    while (first && (first->folder != folder || (name && strcmp(first->name, name) != 0))) first = first->next;
    return first;
}

static bool matters(const hex_watcher *watcher, const struct inotify_event *event) {
    if (event->len == 0) return event->mask & (IN_Q_OVERFLOW | IN_UNMOUNT);
    const char *ending = strrchr(event->name, '.');
    char pattern[NAME_MAX + 2];
    snprintf(pattern, sizeof pattern, "*%s", ending ? ending : "");
    return has_watch(watcher->watches, event->wd, event->name) || has_watch(watcher->watches, event->wd, pattern);
}

static void on_events(uv_poll_t *poll, int status, int events) {
    (void)status, (void)events;
    hex_watcher *watcher = poll->data;
    _Alignas(struct inotify_event) char buffer[16384];
    const ssize_t size = read(watcher->queue, buffer, sizeof buffer);
    for (ssize_t at = 0; at < size;) {
        const struct inotify_event *event = (const struct inotify_event *)(buffer + at);
        if (matters(watcher, event)) note_change(watcher);
        at += (ssize_t)(sizeof *event + event->len);
    }
}

bool hex_watcher_is_settling(const hex_watcher *watcher) { return uv_is_active((const uv_handle_t *)&watcher->timer); }

hex_watcher *hex_watcher_create(uv_loop_t *loop, void (*changed)(void *context), void *context) {
    hex_watcher *watcher = hex_new(1, sizeof *watcher);
    *watcher = (hex_watcher){.queue = inotify_init1(IN_NONBLOCK | IN_CLOEXEC), .changed = changed, .context = context};
    watcher->failure = errno;
    uv_timer_init(loop, &watcher->timer);
    watcher->timer.data = watcher->poll.data = watcher;
    if (watcher->queue < 0) return watcher;
    uv_poll_init(loop, &watcher->poll, watcher->queue);
    uv_poll_start(&watcher->poll, UV_READABLE, on_events);
    return watcher;
}

/* Folders that are still in the watcher's own list stay watched. */
static void drop_watches(const hex_watcher *watcher, watch *first) {
    while (first) {
        watch *dropped = first;
        first = first->next;
        if (!has_watch(watcher->watches, dropped->folder, NULL)) inotify_rm_watch(watcher->queue, dropped->folder);
        free(dropped->name);
        free(dropped);
    }
}

static void free_watcher(uv_handle_t *handle) {
    hex_watcher *watcher = handle->data;
    if (--watcher->handles > 0) return;
    watch *all = watcher->watches;
    watcher->watches = NULL;
    drop_watches(watcher, all);
    if (watcher->queue >= 0) close(watcher->queue);
    free(watcher);
}

void hex_watcher_destroy(hex_watcher *watcher) {
    if (!watcher) return;
    watcher->handles = watcher->queue < 0 ? 1 : 2;
    uv_close((uv_handle_t *)&watcher->timer, free_watcher);
    if (watcher->queue >= 0) uv_close((uv_handle_t *)&watcher->poll, free_watcher);
}

/* Returns errno's value, or 0. A folder that is not there is no error: the watch on its parent sees it come. */
static int watch_name(hex_watcher *watcher, const char *path, const char *name) {
    if (!hex_is_folder(path)) return 0;
    const int folder = inotify_add_watch(watcher->queue, path, EVENTS);
    const int failure = folder >= 0 ? 0 : watcher->queue < 0 ? watcher->failure : errno;
    if (has_watch(watcher->watches, folder, name)) return failure;
    watch *added = hex_new(1, sizeof *added);
    *added = (watch){.next = watcher->watches, .folder = folder, .name = hex_copy_text(name)};
    watcher->watches = added;
    return failure;
}

/* Watches every step of a path, since any folder or link on the way can be replaced. Only the last must succeed.
 * Where a step is a link, adds its target to `paths`: one that is being rebuilt leads nowhere for a while. */
static bool watch_path(hex_watcher *watcher, const char *path, hex_texts *paths, hex_error *error) {
    bool sound = true;
    char *rest = hex_copy_text(path);
    for (bool last = true; strcmp(rest, ".") != 0 && strcmp(rest, "/") != 0; last = false) {
        char *folder = hex_folder_of(rest), target[PATH_MAX] = "";
        int failure = watch_name(watcher, folder, hex_file_name_of(rest));
        if (failure && last)
            sound = hex_fail(error, "%s: cannot be watched (%s); use `hexworld ctl reload` after a change", folder,
                             strerror(failure));
        if (readlink(rest, target, sizeof target - 1) > 0) hex_texts_add(paths, hex_path_join(folder, target));
        free(rest);
        rest = folder;
    }
    free(rest);
    return sound;
}

static bool watch_through_links(hex_watcher *watcher, const char *start, hex_error *error) {
    enum { MOST_LINKS = 40 };
    bool sound = true;
    hex_texts paths = {0};
    hex_texts_add(&paths, hex_copy_text(start));
    for (size_t i = 0; i < paths.count && i <= MOST_LINKS; i++)
        sound &= watch_path(watcher, paths.items[i], &paths, error);
    hex_texts_finish(&paths);
    return sound;
}

bool hex_watcher_watch(hex_watcher *watcher, const hex_texts *paths, hex_error *error) {
    watch *old = watcher->watches;
    watcher->watches = NULL;
    bool sound = true, any_new = false;
    for (size_t i = 0; i < paths->count; i++) sound &= watch_through_links(watcher, paths->items[i], error);
    for (const watch *each = watcher->watches; each; each = each->next)
        any_new |= !has_watch(old, each->folder, each->name);
    drop_watches(watcher, old);
    if (any_new) note_change(watcher); /* it may have changed before its watch began */
    return sound || !any_new;
}
