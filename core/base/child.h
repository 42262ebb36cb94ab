/* Runs a program or a function in a child process. All of hexworld's children are started here.
 *
 * A child starts with no signal blocked, ignored or handled. Unless it joins the caller's job, it has no input and
 * leads a process group, so that whatever it starts ends with it. */
#ifndef HEX_BASE_CHILD_H
#define HEX_BASE_CHILD_H

#include <stdatomic.h>
#include <sys/types.h>

#include "base/stopwatch.h"

enum { HEX_MAX_REDIRECTS = 3 };

/* The child gets the caller's descriptor `file` under the number `as`, which is from 1 to 9. With 0, this is unused. */
typedef struct hex_redirect {
    int file, as;
} hex_redirect;

/* Give `program` and `arguments`, or else `function`. For all the rest, zero is the default. */
typedef struct hex_child_options {
    const char *program;      /* looked for on the PATH if it has no slash */
    char *const *arguments;   /* from the program's name, up to a null */
    char *const *environment; /* the program's; by default, the caller's */
    const char *folder;       /* in which the program runs */

    /* It runs in a fork, so the caller must have one thread. The child exits with 0 if it returns, and is ended if the
     * caller dies: by SIGKILL, or by SIGTERM if it has joined the job. */
    void (*function)(void *context);
    void *context;

    hex_redirect redirects[HEX_MAX_REDIRECTS];
    bool captures_output; /* its standard output and error go to the child's `output` */
    /* It keeps the caller's process group and input, so that what is done to the shell's job is done to it too. SIGHUP,
     * SIGINT and SIGQUIT then stay ignored if they are, which is how `nohup` and `&` shield a job. */
    bool joins_job;
} hex_child_options;

typedef struct hex_child {
    pid_t id;
    int pipe; /* of its captured output, or -1 */
    double start;
    hex_stopwatch stopwatch;
    struct hex_child *next; /* another that runs meanwhile and is awaited later, or null */

    /* Once it is finished: */
    bool has_status;   /* false if the program that embeds hexworld ignores SIGCHLD, or reaps all children itself */
    int status;        /* as from waitpid; 0 if there is none */
    char output[2048]; /* the beginning of what was captured */
} hex_child;

/* Returns an errno, or 0. */
int hex_child_start(hex_child *child, const hex_child_options *options);

/* Waits for the child, and finishes it. False if it had to be ended, because `cancelled` was set or because it passed
 * the limit. That is in seconds of its own time (see base/stopwatch.h), and may be INFINITY. `cancelled` may be null.
 */
bool hex_child_wait(hex_child *child, double limit, const atomic_bool *cancelled);

/* For a caller that waits in its own way. The first also brings the stopwatch up to date. The second kills the child
 * and any group that it leads, and collects its status and its output. */
bool hex_child_has_ended(hex_child *child);
void hex_child_finish(hex_child *child);

#endif
