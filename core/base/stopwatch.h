/* Measures the time that a thread or a process takes of its own accord, for a time limit that a busy machine cannot
 * trip: the time for which it runs or sleeps, but not that for which it waits for a core. */
#ifndef HEX_BASE_STOPWATCH_H
#define HEX_BASE_STOPWATCH_H

#include <pthread.h>
#include <stdbool.h>
#include <sys/types.h>

/* Another thread samples it, at least 30 times a second. What passes while that one is held up too does not count, as
 * when the job is suspended. All zero is a stopwatch whose subject has just begun. */
typedef struct hex_stopwatch {
    double running, blocked; /* seconds */
    double sampled_at, cpu_time;
} hex_stopwatch;

static inline double hex_stopwatch_seconds(const hex_stopwatch *watch) { return watch->running + watch->blocked; }

/* For a process, with all its threads and descendants. It is blocked only while none of them can run. */
void hex_stopwatch_sample_process(hex_stopwatch *watch, pid_t process);

/* For a thread of this process, whose id is that of gettid. These do not allocate. */
hex_stopwatch hex_stopwatch_start_thread(pthread_t thread);
void hex_stopwatch_sample_thread(hex_stopwatch *watch, pthread_t thread, pid_t id);
double hex_thread_cpu_time(pthread_t thread);
bool hex_thread_is_runnable(pid_t id);

#endif
