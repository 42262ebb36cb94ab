/* Starts a child and waits for it, passing on any signal to end. */
#include "cli/spawn.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static sigset_t awaited_signals(void) {
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP};
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    for (size_t i = 0; i < HEX_COUNT(endings); i++) {
        struct sigaction action;
        if (sigaction(endings[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN) sigaddset(&signals, endings[i]);
    }
    return signals;
}

sigset_t hex_hold_signals(void) {
    sigset_t signals = awaited_signals(), before;
    pthread_sigmask(SIG_BLOCK, &signals, &before);
    return before;
}

void hex_release_signals(const sigset_t *before) { pthread_sigmask(SIG_SETMASK, before, NULL); }

int hex_await_signal(double seconds) {
    const sigset_t signals = awaited_signals();
    const struct timespec time = {(time_t)seconds, (long)(seconds * 1e9) % 1000000000};
    const int received = sigtimedwait(&signals, NULL, seconds < 0 ? NULL : &time);
    return HEX_MAX(received, 0);
}

/* Returns errno's value, or 0. */
static int start(const hex_texts *command, int output, pid_t *child) {
    char **arguments = hex_new(command->count + 1, sizeof *arguments);
    memcpy(arguments, command->items, command->count * sizeof *arguments);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (output >= 0) {
        posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    }
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    int failure = posix_spawnp(child, arguments[0], &actions, &attributes, arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    free(arguments);
    return failure;
}

static int wait_for(pid_t child, const char *name, hex_error *error) {
    int status = 0, ending = 0;
    pid_t ended = 0;
    while ((ended = waitpid(child, &status, WNOHANG)) == 0) {
        int received = hex_await_signal(-1);
        if (received > 0 && received != SIGCHLD) kill(child, ending = received);
    }
    if (ending) raise(ending);
    if (ended == child && !ending && WIFEXITED(status)) return WEXITSTATUS(status);
    hex_error_set(error, "%s was ended: %s", name,
                  ended < 0 ? strerror(errno) : strsignal(ending ? ending : WTERMSIG(status)));
    return HEX_KILLED;
}

static void read_back(int file, hex_bytes *output) {
    char buffer[4096];
    lseek(file, 0, SEEK_SET);
    for (ssize_t size = 0; (size = read(file, buffer, sizeof buffer)) > 0;) hex_bytes_add(output, buffer, (size_t)size);
}

int hex_spawn(const hex_texts *command, hex_bytes *output, hex_error *error) {
    const sigset_t before = hex_hold_signals();
    pid_t child = 0;
    int file = output ? memfd_create("hexworld-output", MFD_CLOEXEC) : -1;
    int failure = output && file < 0 ? errno : start(command, file, &child);
    if (failure) hex_error_set(error, "cannot run %s: %s", command->items[0], strerror(failure));
    int status = failure ? HEX_NOT_STARTED : wait_for(child, command->items[0], error);
    if (file >= 0) {
        read_back(file, output);
        close(file);
    }
    hex_release_signals(&before);
    return status;
}
