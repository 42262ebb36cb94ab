/* A child process in a group of its own, under a limit on its own time: see base/stopwatch.h. */
#ifndef HEX_BASE_CHILD_H
#define HEX_BASE_CHILD_H

#include <spawn.h>
#include <stdatomic.h>
#include <sys/types.h>

#include "base/error.h"
#include "base/stopwatch.h"

enum { HEX_CHILD_FILE = 3 };

typedef struct hex_child {
    pid_t id;
    int pipe;
    double start;
    hex_stopwatch stopwatch;
    struct hex_child *next; /* another that runs meanwhile and is awaited later, or null */
    int status;             /* once it has ended, as from waitpid */
    char output[2048];      /* and the beginning of what it wrote to its two streams */
} hex_child;

/* The child has `file` as HEX_CHILD_FILE. A program with no slash is looked for on the PATH. Returns an errno, or 0. */
int hex_child_start(hex_child *child, const char *program, char *const *arguments, int file);

/* False if the child had to be ended: it passed the limit, in seconds, or `cancelled` was set. That may be null. */
bool hex_child_finish(hex_child *child, double limit, const atomic_bool *cancelled);

/* The same two for a child whose streams are the caller's affair, but that it has no input. This takes the actions. */
int hex_child_spawn(hex_child *child, const char *program, posix_spawn_file_actions_t *actions, char *const *arguments,
                    char *const *environment);
bool hex_child_wait(hex_child *child, double limit, const atomic_bool *cancelled);

#endif
