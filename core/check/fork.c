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

#include "base/file.h"
#include "base/stopwatch.h"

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
    child->heartbeat->hurried = false;
    fflush(NULL);
    child->heartbeat->finished = true;
    _exit(EXIT_SUCCESS);
}

static bool is_bloated(pid_t process) {
    char *text = hex_read_text_or_empty(hex_format("/proc/%d/statm", (int)process));
    const char *resident = strchr(text, ' ');
    const bool bloated = resident && strtoll(resident, NULL, 10) > ((long long)MOST_GIB << 30) / sysconf(_SC_PAGESIZE);
    free(text);
    return bloated;
}

/* It leaves the child to be reaped, so that the id of its group cannot yet go to another. */
static bool has_ended(pid_t process) {
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)process, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

static hex_end watch(const hex_fork *child, pid_t process, hex_error *how) {
    uint32_t beats = 0;
    hex_stopwatch stopwatch = {0};
    double last_beat = 0;
    for (unsigned nap = 50; !has_ended(process); nap = HEX_MIN(nap + nap / 4, LONGEST_NAP_US)) {
        usleep(nap);
        if (child->own_heartbeat) child->own_heartbeat->beats++;
        hex_stopwatch_sample_process(&stopwatch, process);
        const double now = child->heartbeat->seconds = hex_stopwatch_seconds(&stopwatch);
        const double limit = child->heartbeat->hurried ? child->limit : 2 * child->limit + PATIENCE_SECONDS;
        if (child->heartbeat->beats != beats) {
            beats = child->heartbeat->beats;
            last_beat = now;
        } else if (now - last_beat > limit) {
            hex_error_set(how, "hung");
            return HEX_END_STALLED;
        }
        if (nap == LONGEST_NAP_US && is_bloated(process)) {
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
    *child->heartbeat = (hex_heartbeat){0};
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
    if (end != HEX_END_FINISHED || (status == 0 && child->heartbeat->finished)) return end;
    describe_death(status, how);
    return HEX_END_DIED;
}
