/* Starts the trial's child process, and puts its end into words. */
#include "host/trial.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/text.h"

/* The program is started through a descriptor, since under Valgrind /proc/self/exe can be opened but not run. */
static int start_child(hex_child *trial, const char *program, int file) {
    int opened = open(program, O_RDONLY | O_CLOEXEC);
    if (opened < 0) return errno;
    int executable = fcntl(opened, F_DUPFD_CLOEXEC, HEX_CHILD_FILE + 1), failure = errno;
    close(opened);
    if (executable < 0) return failure;
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", executable);
    failure = hex_child_start(trial, path, (char *[]){"hexworld", HEX_TRIAL_COMMAND, NULL}, file);
    close(executable);
    return failure;
}

bool hex_trial_start(hex_child *trial, const char *program, int file, hex_error *error) {
    int failure = start_child(trial, program, file);
    return !failure || hex_fail(error, "cannot start a process to try it in: %s", strerror(failure));
}

bool hex_trial_finish(hex_child *trial, double limit, const atomic_bool *cancelled, hex_error *error) {
    if (!hex_child_finish(trial, limit, cancelled))
        hex_error_set(error, "hung for %.3g seconds as it was loaded", limit);
    else if (WIFSIGNALED(trial->status))
        hex_error_set(error, "crashed as it was loaded (%s)", strsignal(WTERMSIG(trial->status)));
    else if (WEXITSTATUS(trial->status) != HEX_TRIAL_SURVIVED)
        hex_error_set(error, "ended the process as it was loaded (exit status %d)", WEXITSTATUS(trial->status));
    else
        return true;
    for (char *end = trial->output; (end = strchr(end, '\n'));) *end = ' ';
    const char *words = hex_trim(trial->output);
    const hex_error cause = *error;
    if (words[0]) hex_error_set(error, "%s, after it printed \"%.240s\"", cause.text, words);
    return false;
}
