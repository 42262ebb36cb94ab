/* Finds a controller's groups above the process, and takes the tightest of their limits. */
#include "base/cgroup.h"

#include <ctype.h>
#include <string.h>

#include "base/file.h"

/* The limit that one group's folder sets. */
typedef uint64_t limit_reader(const char *folder, int version);

/* One of the numbers on a file's line. "max", -1 and a missing file all mean that there is no limit. */
static uint64_t read_number(const char *folder, const char *name, int column) {
    char *text = hex_read_text_or_empty(hex_format("%s/%s", folder, name));
    const char *word = text;
    for (int i = 0; i < column && *word; i++) word += strcspn(word, " "), word += *word == ' ';
    const uint64_t number = isdigit((unsigned char)*word) ? strtoull(word, NULL, 10) : UINT64_MAX;
    free(text);
    return number;
}

static uint64_t read_memory(const char *folder, int version) {
    return read_number(folder, version == 1 ? "memory.limit_in_bytes" : "memory.max", 0);
}

static uint64_t read_cores(const char *folder, int version) {
    const uint64_t quota = read_number(folder, version == 1 ? "cpu.cfs_quota_us" : "cpu.max", 0);
    if (quota == UINT64_MAX || quota == 0) return UINT64_MAX;
    const uint64_t period =
        version == 1 ? read_number(folder, "cpu.cfs_period_us", 0) : read_number(folder, "cpu.max", 1);
    return period == UINT64_MAX || period == 0 ? UINT64_MAX : (quota - 1) / period + 1;
}

/* A group is held to the limits of those above it. In a container, only the upper end of its path may exist. */
static uint64_t tightest_of_ancestors(const char *root, const char *mount, const char *group,
                                      limit_reader *read_limit) {
    uint64_t tightest = UINT64_MAX;
    char *folder = hex_format("%s/sys/fs/cgroup/%s%s", root, mount, group);
    char *path = folder + strlen(folder) - strlen(group);
    for (char *cut = path + strlen(path); cut; cut = strrchr(path, '/')) {
        *cut = '\0';
        const uint64_t limit = read_limit(folder, *mount ? 1 : 2);
        tightest = HEX_MIN(tightest, limit);
    }
    free(folder);
    return tightest;
}

static bool lists(const char *controllers, const char *controller) {
    char *list = hex_format(",%s,", controllers), *item = hex_format(",%s,", controller);
    const bool found = strstr(list, item);
    free(item);
    free(list);
    return found;
}

/* Each line is "NUMBER:CONTROLLERS:PATH", with no controllers in version 2. In version 1 those that share a line share
 * a mount, which is named after the list or after each of them. */
static uint64_t find_limit(const char *root, const char *controller, limit_reader *read_limit) {
    uint64_t tightest = UINT64_MAX;
    char *text = hex_read_text_or_empty(hex_format("%s/proc/self/cgroup", root)), *rest = NULL;
    for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        char *controllers = strchr(line, ':'), *group = controllers ? strchr(++controllers, ':') : NULL;
        if (!group) continue;
        *group++ = '\0';
        if (*controllers && !lists(controllers, controller)) continue;
        const uint64_t by_list = tightest_of_ancestors(root, controllers, group, read_limit);
        const uint64_t by_name =
            strchr(controllers, ',') ? tightest_of_ancestors(root, controller, group, read_limit) : UINT64_MAX;
        tightest = HEX_MIN(tightest, HEX_MIN(by_list, by_name));
    }
    free(text);
    return tightest;
}

uint64_t hex_cgroup_memory(const char *root) { return find_limit(root, "memory", read_memory); }

uint64_t hex_cgroup_cores(const char *root) { return find_limit(root, "cpu", read_cores); }
