/* Stands in for the C library's `exit` and `pthread_exit`, so that a rule which calls one has only faulted. */
#include <dlfcn.h>
#include <stdlib.h>

#include "tick/guard.h"

typedef union real_function {
    void *symbol;
    void (*exit)(int status);
    void (*pthread_exit)(void *result);
} real_function;

__attribute__((visibility("default"))) void exit(int status) {
    hex_guard_catch_exit(status);
    const real_function real = {dlsym(RTLD_NEXT, "exit")};
    if (real.symbol) real.exit(status);
    abort();
}

__attribute__((visibility("default"))) void pthread_exit(void *retval) {
    hex_guard_catch_exit(0);
    const real_function real = {dlsym(RTLD_NEXT, "pthread_exit")};
    if (real.symbol) real.pthread_exit(retval);
    abort();
}
