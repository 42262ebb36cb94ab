/* Starts a child process, waits for it, and ends it. A program is spawned, since to fork a large world is slow. */
#include "base/child.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"

/* A healthy child is done by then, and its result is worth having even if the caller has cancelled it. */
static const double GRACE_SECONDS = 0.1;

enum { FIRST_SPARE_FILE = 10 };

/* Each `file` is a copy, numbered above every `as`, so that no redirect overwrites the file of another. */
typedef struct redirect_list {
    hex_redirect items[HEX_MAX_REDIRECTS + 2];
    size_t count;
} redirect_list;

static bool add_redirect(redirect_list *list, int file, int as) {
    const int copy = fcntl(file, F_DUPFD_CLOEXEC, FIRST_SPARE_FILE);
    if (copy >= 0) list->items[list->count++] = (hex_redirect){copy, as};
    return copy >= 0;
}

/* After a failure, errno says why. */
static bool list_redirects(redirect_list *list, hex_child *child, const hex_child_options *options) {
    for (const hex_redirect *each = options->redirects; each < options->redirects + HEX_MAX_REDIRECTS; each++)
        if (each->as && !add_redirect(list, each->file, each->as)) return false;
    if (!options->captures_output) return true;
    int ends[2];
    if (pipe2(ends, O_CLOEXEC | O_NONBLOCK) != 0) return false; /* once it is full, printing fails and does not wait */
    child->pipe = ends[0];
    const bool added = add_redirect(list, ends[1], STDOUT_FILENO) && add_redirect(list, ends[1], STDERR_FILENO);
    close(ends[1]);
    return added;
}

static sigset_t signals_to_reset(const hex_child_options *options) {
    static const int job_signals[] = {SIGHUP, SIGINT, SIGQUIT};
    sigset_t signals;
    sigfillset(&signals);
    for (size_t i = 0; options->joins_job && i < HEX_COUNT(job_signals); i++) {
        struct sigaction action;
        if (sigaction(job_signals[i], NULL, &action) == 0 && action.sa_handler == SIG_IGN)
            sigdelset(&signals, job_signals[i]);
    }
    return signals;
}

static int spawn_program(hex_child *child, const hex_child_options *options, const redirect_list *redirects) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (size_t i = 0; i < redirects->count; i++)
        posix_spawn_file_actions_adddup2(&actions, redirects->items[i].file, redirects->items[i].as);
    if (!options->joins_job) posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    if (options->folder) posix_spawn_file_actions_addchdir_np(&actions, options->folder);

    posix_spawnattr_t attributes;
    sigset_t none, reset = signals_to_reset(options);
    sigemptyset(&none);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &reset);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
                                              (options->joins_job ? 0 : POSIX_SPAWN_SETPGROUP));

    const int failure = posix_spawnp(&child->id, options->program, &actions, &attributes, options->arguments,
                                     options->environment ? options->environment : environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

/* If the function calls exit, the exit handlers that the parent registered must not run. */
static void skip_exit_handlers(int status, void *unused) {
    (void)unused;
    _exit(status);
}

static _Noreturn void run_function(const hex_child_options *options, const redirect_list *redirects, pid_t parent) {
    if (prctl(PR_SET_PDEATHSIG, options->joins_job ? SIGTERM : SIGKILL) != 0 || getppid() != parent)
        _exit(EXIT_FAILURE);
    for (size_t i = 0; i < redirects->count; i++) {
        dup2(redirects->items[i].file, redirects->items[i].as);
        close(redirects->items[i].file);
    }
    if (!options->joins_job) {
        setpgid(0, 0);
        dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
    }
    /* A sanitizer's handlers go too, which would turn a crash into an exit status. */
    sigset_t none, reset = signals_to_reset(options);
    for (int number = 1; number < NSIG; number++)
        if (sigismember(&reset, number) == 1) signal(number, SIG_DFL);
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, NULL);
    on_exit(skip_exit_handlers, NULL);
    options->function(options->context);
    _exit(EXIT_SUCCESS);
}

/* Signals are blocked meanwhile, so that none of the parent's handlers can run in the child. */
static int fork_function(hex_child *child, const hex_child_options *options, const redirect_list *redirects) {
    const pid_t parent = getpid();
    fflush(NULL); /* or both would write what is buffered */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    child->id = fork();
    if (child->id == 0) run_function(options, redirects, parent);
    const int failure = child->id < 0 ? errno : 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (!failure && !options->joins_job) setpgid(child->id, child->id); /* the child may not have run yet */
    return failure;
}

int hex_child_start(hex_child *child, const hex_child_options *options) {
    *child = (hex_child){.pipe = -1, .start = hex_seconds()};
    redirect_list redirects = {0};
    const int failure = !list_redirects(&redirects, child, options) ? errno
                        : options->function                         ? fork_function(child, options, &redirects)
                                                                    : spawn_program(child, options, &redirects);
    for (size_t i = 0; i < redirects.count; i++) close(redirects.items[i].file);
    if (failure && child->pipe >= 0) close(child->pipe);
    if (failure) child->id = 0;
    return failure;
}

typedef enum child_state { RUNNING, ENDED, REAPED } child_state;

/* It does not reap, so that the child's id cannot pass to another process before its group is killed. */
static child_state state_of(const hex_child *child) {
    siginfo_t info = {0};
    if (waitid(P_PID, (id_t)child->id, &info, WEXITED | WNOHANG | WNOWAIT) != 0) return REAPED;
    return info.si_pid ? ENDED : RUNNING;
}

bool hex_child_has_ended(hex_child *child) {
    if (state_of(child) != RUNNING) return true;
    for (hex_child *each = child; each; each = each->next) hex_stopwatch_sample_process(&each->stopwatch, each->id);
    return false;
}

void hex_child_finish(hex_child *child) {
    const child_state state = state_of(child);
    const bool id_was_reused = state == REAPED && getpgid(child->id) >= 0;
    if (!id_was_reused) kill(-child->id, SIGKILL);
    if (state == RUNNING) kill(child->id, SIGKILL);
    do child->has_status = waitpid(child->id, &child->status, 0) == child->id;
    while (!child->has_status && errno == EINTR);
    if (child->pipe < 0) return;
    const ssize_t size = read(child->pipe, child->output, sizeof child->output - 1);
    child->output[HEX_MAX(size, 0)] = '\0';
    close(child->pipe);
}

bool hex_child_wait(hex_child *child, double limit, const atomic_bool *cancelled) {
    bool ended = false;
    while (!(ended = hex_child_has_ended(child))) {
        const double age = hex_seconds() - child->start;
        if (hex_stopwatch_seconds(&child->stopwatch) > limit || (age > GRACE_SECONDS && cancelled && *cancelled)) break;
        usleep(age < GRACE_SECONDS ? 250 : 5000);
    }
    hex_child_finish(child);
    return ended;
}
