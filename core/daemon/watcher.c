/* Watches the folders that hold files, since a watch on a file dies when another is renamed over it. */
#include "daemon/watcher.h"

#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/mix.h"
#include "base/text.h"

/* A linker writes in many steps. Files that never stop changing are still read now and then. */
enum { QUIET_MS = 30, LONGEST_WAIT_MS = 1000 };

/* One name in one folder. libuv shares the system's watch between those with the same folder. */
typedef struct watch {
    uv_fs_event_t handle;
    struct watch *next;
    char *name;
    uint64_t identity;
} watch;

struct hex_watcher {
    uv_timer_t timer;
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

static void on_event(uv_fs_event_t *handle, const char *name, int events, int status) {
    (void)events;
    const char *wanted = ((watch *)handle)->name;
    if (status != 0 || !name || strcmp(name, wanted) == 0 ||
        (strcmp(wanted, "*.so") == 0 && hex_ends_with(name, ".so")))
        note_change(handle->data);
}

bool hex_watcher_is_settling(const hex_watcher *watcher) { return uv_is_active((const uv_handle_t *)&watcher->timer); }

hex_watcher *hex_watcher_create(uv_loop_t *loop, void (*changed)(void *context), void *context) {
    hex_watcher *watcher = hex_new(1, sizeof *watcher);
    *watcher = (hex_watcher){.changed = changed, .context = context};
    uv_timer_init(loop, &watcher->timer);
    watcher->timer.data = watcher;
    return watcher;
}

static void free_watch(uv_handle_t *handle) {
    free(((watch *)handle)->name);
    free(handle);
}

static void drop_watches(watch *first) {
    for (watch *each = first; each; each = each->next) uv_close((uv_handle_t *)&each->handle, free_watch);
}

static void free_watcher(uv_handle_t *handle) { free(handle->data); }

void hex_watcher_destroy(hex_watcher *watcher) {
    if (!watcher) return;
    drop_watches(watcher->watches);
    uv_close((uv_handle_t *)&watcher->timer, free_watcher);
}

static bool has_watch(const watch *first, uint64_t identity) {
    while (first && first->identity != identity) first = first->next;
    return first;
}

/* Returns libuv's error, or 0. A folder that is not there is none: the watch on its parent sees it come. */
static int watch_name(hex_watcher *watcher, const char *folder, const char *name) {
    struct stat status;
    if (stat(folder, &status) != 0) return 0;
    uint64_t identity = hex_mix(hex_mix(hex_name_hash(name), status.st_dev), status.st_ino);
    if (has_watch(watcher->watches, identity)) return 0;
    watch *added = hex_new(1, sizeof *added);
    *added = (watch){.next = watcher->watches, .name = hex_copy_text(name), .identity = identity};
    watcher->watches = added;
    uv_fs_event_init(watcher->timer.loop, &added->handle);
    added->handle.data = watcher;
    return uv_fs_event_start(&added->handle, on_event, folder, 0);
}

/* Watches every step of a path, since any folder or link on the way can be replaced. Only the last must succeed. */
static bool watch_path(hex_watcher *watcher, const char *path, hex_error *error) {
    bool sound = true;
    char *rest = hex_copy_text(path);
    for (bool last = true; strcmp(rest, ".") != 0 && strcmp(rest, "/") != 0; last = false) {
        char *folder = hex_folder_of(rest);
        int failure = watch_name(watcher, folder, hex_file_name_of(rest));
        if (failure && last)
            sound = hex_fail(error, "%s: cannot be watched (%s); use `hexworld ctl reload` after a change", folder,
                             uv_strerror(failure));
        free(rest);
        rest = folder;
    }
    free(rest);
    return sound;
}

/* Follows links by hand, because one whose target is being rebuilt leads nowhere for a while. */
static bool watch_through_links(hex_watcher *watcher, const char *start, hex_error *error) {
    enum { MOST_LINKS = 8 };
    bool sound = true;
    char *path = hex_copy_text(start);
    for (int links = 0; links < MOST_LINKS; links++) {
        char target[4096] = "";
        sound &= watch_path(watcher, path, error);
        if (readlink(path, target, sizeof target - 1) < 0) break;
        char *folder = hex_folder_of(path);
        free(path);
        path = hex_path_join(folder, target);
        free(folder);
    }
    free(path);
    return sound;
}

bool hex_watcher_watch(hex_watcher *watcher, const hex_texts *paths, hex_error *error) {
    watch *old = watcher->watches;
    watcher->watches = NULL;
    bool sound = true, any_new = false;
    for (size_t i = 0; i < paths->count; i++) sound &= watch_through_links(watcher, paths->items[i], error);
    for (const watch *each = watcher->watches; each; each = each->next) any_new |= !has_watch(old, each->identity);
    drop_watches(old);
    if (any_new) note_change(watcher); /* it may have changed before its watch began */
    return sound || !any_new;
}
