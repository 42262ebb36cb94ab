/* Starts the trial's child process, and says how it ended. */
#include "host/trial.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/text.h"

/* The program is started through a descriptor, since under Valgrind /proc/self/exe can be opened but not run. */
static int start_child(hex_child *child, const char *program, int plugin, int verdict) {
    const int executable = open(program, O_RDONLY | O_CLOEXEC);
    if (executable < 0) return errno;
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", HEX_TRIAL_PROGRAM_FILE);
    const hex_child_options options = {.program = path,
                                       .arguments = (char *[]){"hexworld", HEX_TRIAL_COMMAND, NULL},
                                       .redirects = {{plugin, HEX_TRIAL_PLUGIN_FILE},
                                                     {verdict, HEX_TRIAL_VERDICT_FILE},
                                                     {executable, HEX_TRIAL_PROGRAM_FILE}},
                                       .captures_output = true};
    const int failure = hex_child_start(child, &options);
    close(executable);
    return failure;
}

bool hex_trial_start(hex_trial *trial, const char *program, int file, hex_error *error) {
    int ends[2];
    int failure = pipe2(ends, O_CLOEXEC | O_NONBLOCK) == 0 ? 0 : errno;
    if (!failure) {
        trial->verdict = ends[0];
        failure = start_child(&trial->child, program, file, ends[1]);
        close(ends[1]);
        if (failure) close(ends[0]);
    }
    return !failure || hex_fail(error, "cannot start a process to try it in: %s", strerror(failure));
}

bool hex_trial_finish(hex_trial *trial, double limit, const atomic_bool *cancelled, hex_error *error) {
    hex_child *child = &trial->child;
    char verdict = 0;
    const bool ended = hex_child_wait(child, limit, cancelled), survived = read(trial->verdict, &verdict, 1) == 1;
    close(trial->verdict);
    if (!ended)
        hex_error_set(error, "hung for %.3g seconds as it was loaded", limit);
    else if (survived && child->status == 0)
        return true;
    else if (!child->has_status)
        hex_error_set(error, "crashed or ended the process as it was loaded");
    else if (WIFSIGNALED(child->status))
        hex_error_set(error, "crashed as it was loaded (%s)", strsignal(WTERMSIG(child->status)));
    else
        hex_error_set(error, "ended the process as it was loaded (exit status %d)", WEXITSTATUS(child->status));
    for (char *end = child->output; (end = strchr(end, '\n'));) *end = ' ';
    const char *words = hex_trim(child->output);
    const hex_error cause = *error;
    if (words[0]) hex_error_set(error, "%s, after it printed \"%.240s\"", cause.text, words);
    return false;
}
