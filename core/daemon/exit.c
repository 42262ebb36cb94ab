/* Stands in for the C library's `exit` and `pthread_exit`, so that a rule which calls one has only faulted. */
#include <dlfcn.h>
#include <stdlib.h>

#include "tick/guard.h"

__attribute__((visibility("default"))) void exit(int status) {
    void (*real)(int status) = NULL;
    hex_guard_catch_exit(status);
    *(void **)&real = dlsym(RTLD_NEXT, "exit");
    if (real) real(status);
    abort();
}

__attribute__((visibility("default"))) void pthread_exit(void *retval) {
    void (*real)(void *result) = NULL;
    hex_guard_catch_exit(0);
    *(void **)&real = dlsym(RTLD_NEXT, "pthread_exit");
    if (real) real(retval);
    abort();
}
