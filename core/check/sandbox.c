/* Starts a child, watches its heartbeat and its memory, and says how it ended. */
#include "check/sandbox.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/child.h"
#include "base/file.h"

enum { GUARD_BYTES = 1 << 20, MOST_GIB = 2, HOST_SECONDS = 15, LONGEST_PAUSE_US = 4000 };

static const struct {
    int number;
    const char *meaning;
} crashes[] = {{SIGSEGV, "SIGSEGV, a bad pointer or a full stack"},
               {SIGBUS, "SIGBUS, a bad pointer"},
               {SIGFPE, "SIGFPE, a division by zero or one that overflows"},
               {SIGILL, "SIGILL, a trap or an instruction that this machine lacks"},
               {SIGABRT, "SIGABRT, an abort, a failed check or a damaged heap"},
               {SIGTRAP, "SIGTRAP, a trap"}};

void *hex_shared_memory_create(size_t size) {
    char *whole = mmap(NULL, size + 2 * GUARD_BYTES, PROT_NONE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (whole != MAP_FAILED && mprotect(whole + GUARD_BYTES, size, PROT_READ | PROT_WRITE) == 0)
        return whole + GUARD_BYTES;
    fputs("hexworld: out of memory\n", stderr);
    _Exit(EXIT_FAILURE);
}

void hex_shared_memory_destroy(void *memory, size_t size) {
    munmap((char *)memory - GUARD_BYTES, size + 2 * GUARD_BYTES);
}

static void run_work(void *context) {
    const hex_sandbox *job = context;
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    job->work(job->context);
    job->heartbeat->in_plugin = false;
    fflush(NULL);
    job->heartbeat->finished = true;
}

static bool uses_too_much_memory(pid_t process) {
    char *text = hex_read_text_or_empty(hex_format("/proc/%d/statm", (int)process));
    const char *resident = strchr(text, ' ');
    const bool too_much = resident && strtoll(resident, NULL, 10) > ((long long)MOST_GIB << 30) / sysconf(_SC_PAGESIZE);
    free(text);
    return too_much;
}

static hex_sandbox_end watch(const hex_sandbox *job, hex_child *child, hex_error *how) {
    uint32_t beats = 0;
    double last_beat = 0;
    for (unsigned pause_us = 50; !hex_child_has_ended(child);
         pause_us = HEX_MIN(pause_us + pause_us / 4, LONGEST_PAUSE_US)) {
        if (job->own_heartbeat) job->own_heartbeat->beats++;
        const double now = job->heartbeat->seconds = hex_stopwatch_seconds(&child->stopwatch);
        const double limit = job->heartbeat->in_plugin ? job->limit : 2 * job->limit + HOST_SECONDS;
        if (job->heartbeat->beats != beats) {
            beats = job->heartbeat->beats;
            last_beat = now;
        } else if (now - last_beat > limit) {
            hex_error_set(how, "hung");
            return HEX_SANDBOX_HUNG;
        }
        if (pause_us == LONGEST_PAUSE_US && uses_too_much_memory(child->id)) {
            hex_error_set(how, "took more than %d GiB of memory", MOST_GIB);
            return HEX_SANDBOX_DIED;
        }
        usleep(pause_us);
    }
    return HEX_SANDBOX_FINISHED;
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

hex_sandbox_end hex_sandbox_run(hex_sandbox job, hex_error *how) {
    *job.heartbeat = (hex_heartbeat){0};
    const hex_child_options options = {
        .function = run_work, .context = &job, .redirects = {{job.output, STDOUT_FILENO}, {job.output, STDERR_FILENO}}};
    hex_child child;
    const int failure = hex_child_start(&child, &options);
    if (failure) {
        hex_error_set(how, "cannot start a process to check it in: %s", strerror(failure));
        return HEX_SANDBOX_NOT_STARTED;
    }
    const hex_sandbox_end end = watch(&job, &child, how);
    hex_child_finish(&child);
    if (end != HEX_SANDBOX_FINISHED || (child.status == 0 && job.heartbeat->finished)) return end;
    describe_death(child.status, how);
    return HEX_SANDBOX_DIED;
}
