/* Finds the tightest of the machine's memory, the cgroups' limits and the process's own. */
#include "config/room.h"

#include <pthread.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/file.h"

/* A thread's scratch memory for rules and fields. */
static const uint64_t SCRATCH = 3 << 19;

static void tighten(hex_room *room, uint64_t limit, uint64_t used, const char *name) {
    uint64_t left = limit - HEX_MIN(used, limit);
    if (left < room->bytes) *room = (hex_room){left, name};
}

/* Takes the path. A file that cannot be read is empty. */
static char *read_text(char *path) {
    hex_bytes bytes = {0};
    hex_error unused;
    if (!hex_read_file(path, 1 << 20, &bytes, NULL, &unused)) bytes.count = 0;
    hex_bytes_add(&bytes, "", 1);
    free(path);
    return (char *)bytes.items;
}

/* A group is held to the limits of those above it. In a container, only the upper end of its path may exist. */
static void climb_groups(hex_room *room, const char *mount, char *group, const char *file, uint64_t used) {
    for (char *cut = group + strlen(group); cut; cut = strrchr(group, '/')) {
        *cut = '\0';
        char *text = read_text(hex_format("%s%s/%s", mount, group, file)), *end = NULL;
        uint64_t limit = strtoull(text, &end, 10);
        if (end != text) tighten(room, limit, used, "the cgroup's limit");
        free(text);
    }
}

/* Each line is "NUMBER:CONTROLLERS:PATH", with no controllers in version 2. */
static void read_groups(hex_room *room, const char *root, uint64_t used) {
    char *text = read_text(hex_format("%s/proc/self/cgroup", root)), *rest = NULL;
    for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        char *controllers = strchr(line, ':'), *group = controllers ? strchr(++controllers, ':') : NULL;
        if (!group) continue;
        *group++ = '\0';
        if (*controllers && !strstr(controllers, "memory")) continue;
        char *mount = hex_format("%s/sys/fs/cgroup/%s", root, controllers);
        climb_groups(room, mount, group, *controllers ? "memory.limit_in_bytes" : "memory.max", used);
        free(mount);
    }
    free(text);
}

static uint64_t stack_size(void) {
    pthread_attr_t defaults;
    size_t size = 0;
    pthread_attr_init(&defaults);
    pthread_attr_getstacksize(&defaults, &size);
    pthread_attr_destroy(&defaults);
    return size;
}

hex_room hex_find_room(const char *root, int threads) {
    enum { MAPPED, RESIDENT, DATA = 5, COLUMNS };
    const uint64_t page = (uint64_t)sysconf(_SC_PAGESIZE), stacks = (uint64_t)(threads - 1) * stack_size();
    uint64_t used[COLUMNS];
    char *text = read_text(hex_format("%s/proc/self/statm", root)), *at = text;
    for (int i = 0; i < COLUMNS; i++) used[i] = strtoull(at, &at, 10) * page + (uint64_t)threads * SCRATCH;
    free(text);

    hex_room room = {UINT64_MAX, "nothing"};
    long pages = sysconf(_SC_PHYS_PAGES);
    if (pages > 0) tighten(&room, (uint64_t)pages * page, used[RESIDENT], "this machine");
    read_groups(&room, root, used[RESIDENT]);
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0) tighten(&room, limit.rlim_cur, used[MAPPED] + stacks, "ulimit -v");
    if (getrlimit(RLIMIT_DATA, &limit) == 0 && limit.rlim_cur)
        tighten(&room, limit.rlim_cur, used[DATA] + stacks, "ulimit -d");
    return room;
}
