/* The limits that cgroups of either version put on this process. */
#ifndef HEX_BASE_CGROUP_H
#define HEX_BASE_CGROUP_H

#include <stdint.h>

/* Each is UINT64_MAX if there is none. /proc and /sys are read under `root`, normally "". */
uint64_t hex_cgroup_memory(const char *root);
/* The CPU quota in cores, rounded up. */
uint64_t hex_cgroup_cores(const char *root);

#endif
