/* The memory that a process can have, read from a made-up /proc and /sys in the working folder. */
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "config/room.h"
#include "support.h"

static void write_file(const char *path, const char *text) {
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        char *folder = hex_format("%.*s", (int)(slash - path), path);
        mkdir(folder, 0700);
        free(folder);
    }
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
}

static void assert_cgroup_leaves(const char *root, uint64_t mebibytes) {
    hex_room room = hex_find_room(root, 1);
    assert_string_equal(room.limit, "the cgroup's limit");
    assert_in_range(room.bytes >> 20, mebibytes - 2, mebibytes);
}

TEST(the_tightest_group_above_the_process_counts) {
    write_file("two/proc/self/cgroup", "0::/user.slice/a:b/job\n");
    write_file("two/sys/fs/cgroup/user.slice/a:b/job/memory.max", "max\n");
    write_file("two/sys/fs/cgroup/user.slice/a:b/memory.max", "104857600\n");
    write_file("two/sys/fs/cgroup/user.slice/memory.max", "209715200\n");
    assert_cgroup_leaves("two", 100);
}

TEST(a_container_with_the_first_version_sees_its_group_at_the_top) {
    write_file("one/proc/self/cgroup", "5:cpu,cpuacct:/docker/x\n4:memory:/docker/x\n0::/\n");
    write_file("one/sys/fs/cgroup/memory/memory.limit_in_bytes", "52428800\n");
    assert_cgroup_leaves("one", 50);
}

TEST(with_no_other_limit_there_is_the_machine) {
    hex_room room = hex_find_room("nothing", 1);
    uint64_t physical = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    assert_string_equal(room.limit, "this machine");
    assert_in_range(room.bytes, physical - (2 << 20), physical);
}

TEST_MAIN(cmocka_unit_test(the_tightest_group_above_the_process_counts),
          cmocka_unit_test(a_container_with_the_first_version_sees_its_group_at_the_top),
          cmocka_unit_test(with_no_other_limit_there_is_the_machine))
