/* Stands in for the C library's `exit`, so that a rule which calls it has only faulted. */
#include <dlfcn.h>
#include <stdlib.h>

#include "tick/guard.h"

__attribute__((visibility("default"))) void exit(int status) {
    hex_guard_catch_exit(status);
    const union {
        void *symbol;
        void (*call)(int status);
    } real = {dlsym(RTLD_NEXT, "exit")};
    if (real.call) real.call(status);
    abort();
}
