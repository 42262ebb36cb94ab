/* The memory and cores that a process can have, read from a made-up /proc and /sys in the working folder. */
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/cgroup.h"
#include "base/memory_limit.h"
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
    hex_memory_limit room = hex_find_memory_limit(root, 1);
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
    hex_memory_limit room = hex_find_memory_limit("nothing", 1);
    uint64_t physical = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    assert_string_equal(room.limit, "this machine");
    assert_in_range(room.bytes, physical - (2 << 20), physical);
}

TEST(the_tightest_cpu_quota_counts_and_is_rounded_up) {
    write_file("two/proc/self/cgroup", "0::/pods/pod/job\n");
    write_file("two/sys/fs/cgroup/pods/pod/job/cpu.max", "max 100000\n");
    assert_int_equal(hex_cgroup_cores("two"), UINT64_MAX);
    write_file("two/sys/fs/cgroup/pods/pod/cpu.max", "125000 50000\n");
    write_file("two/sys/fs/cgroup/pods/cpu.max", "800000 100000\n");
    assert_int_equal(hex_cgroup_cores("two"), 3);
    write_file("two/sys/fs/cgroup/cpu.max", "1000 100000\n");
    assert_int_equal(hex_cgroup_cores("two"), 1);
}

TEST(a_cpu_quota_of_the_first_version_is_found_under_either_name_of_its_mount) {
    write_file("one/proc/self/cgroup", "6:cpuset:/other\n5:cpuacct,cpu:/docker/x\n0::/\n");
    write_file("one/sys/fs/cgroup/cpu/other/cpu.cfs_quota_us", "100000\n");
    write_file("one/sys/fs/cgroup/cpu/other/cpu.cfs_period_us", "100000\n");
    write_file("one/sys/fs/cgroup/cpu/docker/x/cpu.cfs_quota_us", "-1\n");
    write_file("one/sys/fs/cgroup/cpu/docker/x/cpu.cfs_period_us", "100000\n");
    assert_int_equal(hex_cgroup_cores("one"), UINT64_MAX);
    write_file("one/sys/fs/cgroup/cpu/docker/cpu.cfs_quota_us", "400000\n");
    write_file("one/sys/fs/cgroup/cpu/docker/cpu.cfs_period_us", "100000\n");
    assert_int_equal(hex_cgroup_cores("one"), 4);
    write_file("one/sys/fs/cgroup/cpuacct,cpu/cpu.cfs_quota_us", "100000\n");
    write_file("one/sys/fs/cgroup/cpuacct,cpu/cpu.cfs_period_us", "50000\n");
    assert_int_equal(hex_cgroup_cores("one"), 2);
}

TEST_MAIN(cmocka_unit_test(the_tightest_cpu_quota_counts_and_is_rounded_up),
          cmocka_unit_test(a_cpu_quota_of_the_first_version_is_found_under_either_name_of_its_mount),
          cmocka_unit_test(the_tightest_group_above_the_process_counts),
          cmocka_unit_test(a_container_with_the_first_version_sees_its_group_at_the_top),
          cmocka_unit_test(with_no_other_limit_there_is_the_machine))
