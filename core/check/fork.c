/* Starts a child, watches its pulse and its memory, and says how it ended. */
#include "check/fork.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"

enum { MOAT = 1 << 20, MOST_GIB = 2, PATIENCE_SECONDS = 15, LONGEST_NAP_US = 4000 };

static const struct {
    int number;
    const char *meaning;
} crashes[] = {{SIGSEGV, "SIGSEGV, a bad pointer or a full stack"},
               {SIGBUS, "SIGBUS, a bad pointer"},
               {SIGFPE, "SIGFPE, a division by zero or one that overflows"},
               {SIGILL, "SIGILL, a trap or an instruction that this machine lacks"},
               {SIGABRT, "SIGABRT, an abort, a failed check or a damaged heap"},
               {SIGTRAP, "SIGTRAP, a trap"}};

void *hex_share(size_t size) {
    char *whole = mmap(NULL, size + 2 * MOAT, PROT_NONE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (whole != MAP_FAILED && mprotect(whole + MOAT, size, PROT_READ | PROT_WRITE) == 0) return whole + MOAT;
    fputs("hexworld: out of memory\n", stderr);
    _Exit(EXIT_FAILURE);
}

void hex_unshare(void *memory, size_t size) { munmap((char *)memory - MOAT, size + 2 * MOAT); }

/* The handlers that were registered before the fork are the parent's business. */
static void leave_at_once(int status, void *unused) {
    (void)unused;
    _exit(status);
}

static _Noreturn void be_child(const hex_fork *child, pid_t parent) {
    setpgid(0, 0);
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent) _exit(EXIT_FAILURE);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    /* A sanitizer's handlers would turn a crash into an exit status. */
    for (size_t i = 0; i < HEX_COUNT(crashes); i++) signal(crashes[i].number, SIG_DFL);
    on_exit(leave_at_once, NULL);
    dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
    dup2(child->output, STDOUT_FILENO);
    dup2(child->output, STDERR_FILENO);
    child->work(child->context);
    child->pulse->hurried = false;
    fflush(NULL);
    child->pulse->finished = true;
    _exit(EXIT_SUCCESS);
}

static double seconds_worked(pid_t process) {
    clockid_t clock = 0;
    struct timespec worked = {0};
    if (clock_getcpuclockid(process, &clock) == 0) clock_gettime(clock, &worked);
    return (double)worked.tv_sec + (double)worked.tv_nsec * 1e-9;
}

typedef struct vitals {
    bool asleep, bloated;
} vitals;

static vitals vitals_of(pid_t process) {
    enum { FIELDS_TO_RESIDENT = 22 };
    char path[40], text[1024] = "";
    snprintf(path, sizeof path, "/proc/%d/stat", (int)process);
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    const char *field = file >= 0 && read(file, text, sizeof text - 1) > 0 ? strrchr(text, ')') : NULL;
    if (file >= 0) close(file);
    const bool asleep = field && field[1] && field[2] != 'R' && field[2] != 'D';
    for (int i = 0; field && i < FIELDS_TO_RESIDENT; i++) field = strchr(field + 1, ' ');
    return (vitals){asleep, field && strtoll(field, NULL, 10) > ((long long)MOST_GIB << 30) / sysconf(_SC_PAGESIZE)};
}

/* It leaves the child to be reaped, so that the id of its group cannot yet go to another. */
static bool has_ended(pid_t process) {
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)process, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

/* The limit is on the time that it works or sleeps, since a busy machine may hold it up for a while. */
static hex_end watch(const hex_fork *child, pid_t process, hex_error *how) {
    uint32_t beats = 0;
    double waited = 0, slept = 0, worked_from = 0, last = hex_seconds();
    for (unsigned nap = 50; !has_ended(process); nap = HEX_MIN(nap + nap / 4, LONGEST_NAP_US)) {
        usleep(nap);
        if (child->own_pulse) child->own_pulse->beats++;
        const double now = hex_seconds(), worked = seconds_worked(process);
        const double limit = child->pulse->hurried ? child->limit : 2 * child->limit + PATIENCE_SECONDS;
        const vitals seen = nap == LONGEST_NAP_US ? vitals_of(process) : (vitals){0};
        const double step = HEX_MIN(now - last, 2e-6 * LONGEST_NAP_US);
        waited += step;
        slept += seen.asleep ? step : 0;
        last = now;
        if (child->pulse->beats != beats) {
            beats = child->pulse->beats;
            waited = slept = 0;
            worked_from = worked;
        } else if (worked - worked_from + slept > limit || waited > limit + PATIENCE_SECONDS) {
            hex_error_set(how, "hung");
            return HEX_END_STALLED;
        }
        if (seen.bloated) {
            hex_error_set(how, "took more than %d GiB of memory", MOST_GIB);
            return HEX_END_DIED;
        }
    }
    return HEX_END_FINISHED;
}

static void describe_death(int status, hex_error *how) {
    if (WIFEXITED(status)) {
        hex_error_set(how, "called exit(%d)", WEXITSTATUS(status));
        return;
    }
    hex_error_set(how, "was ended by a signal (%s)", strsignal(WTERMSIG(status)));
    for (size_t i = 0; i < HEX_COUNT(crashes); i++)
        if (crashes[i].number == WTERMSIG(status)) hex_error_set(how, "crashed (%s)", crashes[i].meaning);
}

hex_end hex_fork_run(const hex_fork *child, hex_error *how) {
    const pid_t parent = getpid();
    *child->pulse = (hex_pulse){0};
    fflush(NULL);
    const pid_t process = fork();
    if (process == 0) be_child(child, parent);
    if (process < 0) {
        hex_error_set(how, "cannot start a process to check it in: %s", strerror(errno));
        return HEX_END_UNBORN;
    }
    setpgid(process, process);
    const hex_end end = watch(child, process, how);
    int status = 0;
    kill(-process, SIGKILL);
    kill(process, SIGKILL);
    waitpid(process, &status, 0);
    if (end != HEX_END_FINISHED || (status == 0 && child->pulse->finished)) return end;
    describe_death(status, how);
    return HEX_END_DIED;
}
