/* Reads CPU time from its clocks, and samples the scheduler's state in /proc for the time spent blocked. */
#include "base/stopwatch.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"

/* In seconds. A sample that comes sooner is not worth its cost, and none stands for more than the longest. */
static const double SHORTEST_STEP = 0.008, LONGEST_STEP = 0.04;

/* Waiting for the disk, or being stopped, is mostly the machine's doing. It counts a little, so that it has an end. */
static const double HELD_WEIGHT = 0.1;

enum { MOST_GENERATIONS = 16 };

/* Of several threads, the highest counts. */
typedef enum activity { ASLEEP, HELD, RUNNABLE } activity;

typedef struct sample {
    activity activity;
    double cpu_time;
} sample;

typedef struct proc_text {
    char text[1024];
} proc_text;

/* Empty if it cannot be read. */
static proc_text read_task_file(pid_t process, pid_t thread, const char *name) {
    char path[64];
    proc_text content = {""};
    snprintf(path, sizeof path, "/proc/%d/task/%d/%s", (int)process, (int)thread, name);
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) return content;
    if (read(file, content.text, sizeof content.text - 1) < 0) content.text[0] = '\0';
    close(file);
    return content;
}

/* By its number in proc(5), from 3 on. The second is a name, which may hold spaces and brackets. */
static const char *stat_field(const proc_text *stat, int number) {
    const char *space = strrchr(stat->text, ')');
    for (int i = 2; space && i < number; i++) space = strchr(space + 1, ' ');
    return space ? space + 1 : "";
}

static activity activity_in(const proc_text *stat) {
    const char state = *stat_field(stat, 3);
    return state == 'R' ? RUNNABLE : state == 'D' || state == 'T' || state == 't' ? HELD : ASLEEP;
}

static double reaped_cpu_time(const proc_text *stat) {
    enum { CUTIME = 16, CSTIME };
    const long long ticks = strtoll(stat_field(stat, CUTIME), NULL, 10) + strtoll(stat_field(stat, CSTIME), NULL, 10);
    return (double)ticks / (double)sysconf(_SC_CLK_TCK);
}

static double read_clock(clockid_t clock) {
    struct timespec time = {0};
    clock_gettime(clock, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static void add_process(sample *sum, pid_t process, int generation) {
    char path[32];
    clockid_t clock = 0;
    if (clock_getcpuclockid(process, &clock) == 0) sum->cpu_time += read_clock(clock);
    snprintf(path, sizeof path, "/proc/%d/task", (int)process);
    DIR *threads = hex_open_folder(path);
    for (const struct dirent *each = NULL; threads && (each = readdir(threads));) {
        const pid_t thread = (pid_t)strtol(each->d_name, NULL, 10);
        if (thread <= 0) continue;
        const proc_text stat = read_task_file(process, thread, "stat");
        sum->activity = HEX_MAX(sum->activity, activity_in(&stat));
        if (thread == process) sum->cpu_time += reaped_cpu_time(&stat);
        proc_text children = read_task_file(process, thread, "children");
        char *rest = children.text;
        for (pid_t child = 0; generation < MOST_GENERATIONS && (child = (pid_t)strtol(rest, &rest, 10)) > 0;)
            add_process(sum, child, generation + 1);
    }
    if (threads) closedir(threads);
}

/* The CPU time can dip, while that of a child passes to its parent. */
static void advance(hex_stopwatch *watch, sample seen, double now) {
    const double step = watch->sampled_at > 0 ? HEX_MIN(now - watch->sampled_at, LONGEST_STEP) : 0;
    const double ran = HEX_CLAMP(seen.cpu_time - watch->cpu_time, 0, LONGEST_STEP);
    watch->running += ran;
    if (seen.activity != RUNNABLE) watch->blocked += HEX_MAX(step - ran, 0) * (seen.activity == HELD ? HELD_WEIGHT : 1);
    watch->cpu_time = HEX_MAX(watch->cpu_time, seen.cpu_time);
    watch->sampled_at = now;
}

void hex_stopwatch_sample_process(hex_stopwatch *watch, pid_t process) {
    const double now = hex_seconds();
    if (now - watch->sampled_at < SHORTEST_STEP) return;
    sample sum = {0};
    add_process(&sum, process, 0);
    advance(watch, sum, now);
}

double hex_thread_cpu_time(pthread_t thread) {
    clockid_t clock = 0;
    return pthread_getcpuclockid(thread, &clock) == 0 ? read_clock(clock) : 0;
}

static activity activity_of_thread(pid_t id) {
    const proc_text stat = read_task_file(getpid(), id, "stat");
    return activity_in(&stat);
}

bool hex_thread_is_runnable(pid_t id) { return activity_of_thread(id) == RUNNABLE; }

hex_stopwatch hex_stopwatch_start_thread(pthread_t thread) {
    return (hex_stopwatch){.sampled_at = hex_seconds(), .cpu_time = hex_thread_cpu_time(thread)};
}

void hex_stopwatch_sample_thread(hex_stopwatch *watch, pthread_t thread, pid_t id) {
    advance(watch, (sample){activity_of_thread(id), hex_thread_cpu_time(thread)}, hex_seconds());
}
