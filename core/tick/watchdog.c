/* A thread that ends the guarded runs that pass their time limit. It sleeps for good while there are none.
 *
 * Only a run's own time counts. It is sampled from here, so that a run makes no system call. */
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "tick/guard.h"

enum { BEAT_MS = 25, GENTLE_TRIES = 1000, TRY_MICROSECONDS = 200 };

/* A run that is blocked gets this many seconds more, since it may wait for a lock whose holder waits for a core. */
static const double BLOCKED_GRACE = 1;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t roused = PTHREAD_COND_INITIALIZER;
static hex_guard *guards;
static bool started;
static atomic_bool asleep = true;

/* Someone who steps through a rule takes as long as they like. No malloc here: a hung thread may have its lock. */
static bool has_debugger(void) {
    static const char field[] = "TracerPid:\t";
    char status[1024] = "";
    int file = open("/proc/self/status", O_RDONLY | O_CLOEXEC);
    if (file < 0) return false;
    const char *found = read(file, status, sizeof status - 1) > 0 ? strstr(status, field) : NULL;
    close(file);
    return found && found[strlen(field)] != '0';
}

bool hex_is_debugged(void) {
    static _Atomic int64_t asked_in = -1; /* that tenth of a second */
    static atomic_bool answer;
    struct timespec time = {0};
    clock_gettime(CLOCK_MONOTONIC_COARSE, &time);
    const int64_t now = (int64_t)time.tv_sec * 10 + time.tv_nsec / 100000000;
    if (asked_in == now) return answer;
    answer = has_debugger();
    asked_in = now;
    return answer;
}

/* A busy loop is caught outside malloc if it can be, since jumping out of that would leave it locked. A try counts
 * only if the thread has run since the last, as it may have to wait for a core. */
static void end_run(hex_guard *guard, bool busy) {
    guard->overdue = guard->seen_run;
    for (int tries = busy ? GENTLE_TRIES : 0; tries >= 0 && guard->run == guard->seen_run;) {
        const double before = hex_thread_cpu_time(guard->thread);
        guard->gently = tries > 0;
        pthread_kill(guard->thread, HEX_OVERDUE_SIGNAL);
        usleep(TRY_MICROSECONDS);
        const bool ran = (hex_thread_cpu_time(guard->thread) - before) * 1e6 > TRY_MICROSECONDS / 4.0;
        tries -= tries == 0 || ran || !hex_thread_is_runnable(guard->thread_id);
    }
}

/* Returns whether the thread has been in a run since the last beat. */
static bool look_at(hex_guard *guard) {
    unsigned run = guard->run;
    if (run != guard->seen_run) {
        guard->seen_run = run;
        if (run % 2) guard->stopwatch = hex_stopwatch_start_thread(guard->thread);
        return true;
    }
    if (run % 2 == 0) return false;
    hex_stopwatch *taken = &guard->stopwatch;
    hex_stopwatch_sample_thread(taken, guard->thread, guard->thread_id);
    const double limit = guard->limit / 1000.0;
    const bool is_overdue = taken->running >= limit || hex_stopwatch_seconds(taken) >= limit + BLOCKED_GRACE;
    if (is_overdue && !has_debugger()) end_run(guard, taken->running > limit / 4);
    return true;
}

static bool look_at_all(void) {
    bool any = false;
    for (hex_guard *guard = guards; guard; guard = guard->next) any |= look_at(guard);
    return any;
}

static void *watch(void *unused) {
    pthread_mutex_lock(&lock);
    for (;;) {
        if (!look_at_all()) {
            asleep = true;
            if (look_at_all()) asleep = false; /* a run began just too soon to see that */
            while (asleep) pthread_cond_wait(&roused, &lock);
        }
        pthread_mutex_unlock(&lock);
        usleep(BEAT_MS * 1000);
        pthread_mutex_lock(&lock);
    }
    return unused;
}

static void start(void) {
    pthread_t thread;
    sigset_t all, kept;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &kept);
    started = pthread_create(&thread, NULL, watch, NULL) == 0;
    pthread_sigmask(SIG_SETMASK, &kept, NULL);
    if (started) pthread_detach(thread);
}

void hex_watchdog_rouse(void) {
    if (!asleep) return;
    pthread_mutex_lock(&lock);
    asleep = false;
    if (!started) start();
    pthread_cond_signal(&roused);
    pthread_mutex_unlock(&lock);
}

static void before_fork(void) { pthread_mutex_lock(&lock); }
static void in_parent(void) { pthread_mutex_unlock(&lock); }

/* Only the thread that forked lives on. */
static void in_child(void) {
    while (guards && !pthread_equal(guards->thread, pthread_self())) guards = guards->next;
    if (guards) guards->next = NULL, guards->thread_id = gettid();
    started = false;
    asleep = true;
    pthread_cond_init(&roused, NULL);
    pthread_mutex_unlock(&lock);
}

static void mind_forks(void) { pthread_atfork(before_fork, in_parent, in_child); }

void hex_watchdog_add(hex_guard *guard) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, mind_forks);
    pthread_mutex_lock(&lock);
    guard->next = guards;
    guards = guard;
    pthread_mutex_unlock(&lock);
}

void hex_watchdog_remove(hex_guard *guard) {
    pthread_mutex_lock(&lock);
    hex_guard **link = &guards;
    while (*link != guard) link = &(*link)->next;
    *link = guard->next;
    pthread_mutex_unlock(&lock);
}
