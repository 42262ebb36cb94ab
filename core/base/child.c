/* Starts a child process, and waits for it. */
#include "base/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"

/* A sound child is done by then, and its verdict is worth having even if the caller has lost interest. */
static const double GRACE_SECONDS = 0.1;

int hex_child_spawn(hex_child *child, const char *program, posix_spawn_file_actions_t *actions, char *const *arguments,
                    char *const *environment) {
    posix_spawn_file_actions_addopen(actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);

    /* A group of its own, so that whatever it starts ends with it. */
    posix_spawnattr_t attributes;
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);

    *child = (hex_child){.pipe = -1, .start = hex_seconds()};
    const int failure = posix_spawnp(&child->id, program, actions, &attributes, arguments, environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(actions);
    return failure;
}

int hex_child_start(hex_child *child, const char *program, char *const *arguments, int file) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC | O_NONBLOCK) != 0) return errno; /* so a child that writes much is not held up */
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
    posix_spawn_file_actions_adddup2(&actions, file, HEX_CHILD_FILE);
    const int failure = hex_child_spawn(child, program, &actions, arguments, environ);
    child->pipe = ends[0];
    close(ends[1]);
    if (failure) close(ends[0]);
    return failure;
}

/* It is left unreaped, so that its id cannot pass to another process before its group is ended. */
static bool has_ended(const hex_child *child) {
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)child->id, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

bool hex_child_wait(hex_child *child, double limit, const atomic_bool *cancelled) {
    bool ended = false;
    while (!(ended = has_ended(child))) {
        const double age = hex_seconds() - child->start;
        for (hex_child *each = child; each; each = each->next) hex_stopwatch_sample_process(&each->stopwatch, each->id);
        if (hex_stopwatch_seconds(&child->stopwatch) > limit || (age > GRACE_SECONDS && cancelled && *cancelled)) break;
        usleep(age < GRACE_SECONDS ? 250 : 5000);
    }
    kill(-child->id, SIGKILL);
    if (!ended) kill(child->id, SIGKILL);
    while (waitpid(child->id, &child->status, 0) < 0 && errno == EINTR) {
    }
    return ended;
}

bool hex_child_finish(hex_child *child, double limit, const atomic_bool *cancelled) {
    const bool ended = hex_child_wait(child, limit, cancelled);
    const ssize_t size = read(child->pipe, child->output, sizeof child->output - 1);
    child->output[size > 0 ? size : 0] = '\0';
    close(child->pipe);
    return ended;
}
