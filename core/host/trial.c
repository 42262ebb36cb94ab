/* Starts the trial's child process and waits for its verdict. */
#include "host/trial.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"

/* The program is started through a descriptor, since under Valgrind /proc/self/exe can be opened but not run. */
static int start_child(const char *program, int file, pid_t *child) {
    int opened = open(program, O_RDONLY | O_CLOEXEC);
    if (opened < 0) return errno;
    int executable = fcntl(opened, F_DUPFD_CLOEXEC, HEX_TRIAL_FILE + 1);
    close(opened);
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", executable);

    char *arguments[] = {"hexworld", HEX_TRIAL_COMMAND, NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, file, HEX_TRIAL_FILE);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
    int failure = posix_spawn(child, path, &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(executable);
    return failure;
}

bool hex_try_in_child(const char *program, int file, hex_error *error) {
    pid_t child = 0, ended = 0;
    int failure = start_child(program, file, &child), status = 0;
    if (failure) return hex_fail(error, "cannot start a process to try it in: %s", strerror(failure));

    double deadline = hex_seconds() + HEX_TRIAL_SECONDS;
    while ((ended = waitpid(child, &status, WNOHANG)) == 0 && hex_seconds() < deadline) usleep(250);
    if (ended < 0) return hex_fail(error, "lost the process that was trying it: %s", strerror(errno));
    if (ended == 0) {
        kill(child, SIGKILL);
        waitpid(child, &status, 0);
        return hex_fail(error, "hung for %d seconds as it was loaded", HEX_TRIAL_SECONDS);
    }
    if (WIFSIGNALED(status)) return hex_fail(error, "crashed as it was loaded (%s)", strsignal(WTERMSIG(status)));
    return WEXITSTATUS(status) == HEX_TRIAL_SURVIVED ||
           hex_fail(error, "ended the process as it was loaded (exit status %d)", WEXITSTATUS(status));
}
