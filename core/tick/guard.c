/* Catches the signals of a rule that faults, and jumps back out of it. */
#include "tick/guard.h"

#include <link.h>
#include <malloc.h>
#include <stdio.h>
#include <string.h>
#include <ucontext.h>
#include <unistd.h>

#include "base/memory.h"

enum { SIGNAL_STACK_BYTES = 256 << 10, CUSHION_BYTES = 64 << 10, HEAP_CHECK_MS = 2000 };

static const int caught[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, HEX_OVERDUE_SIGNAL};
static struct sigaction earlier[HEX_COUNT(caught)];
static uintptr_t allocator_start, allocator_size; /* the code of the library that holds malloc */
static pthread_key_t ending;

/* With another model, a signal handler's first look at it could allocate. */
static _Thread_local hex_guard *own __attribute__((tls_model("initial-exec")));

typedef struct registers {
    uintptr_t code, stack;
} registers;

static registers registers_of(const ucontext_t *context) {
#if defined(__x86_64__)
    return (registers){(uintptr_t)context->uc_mcontext.gregs[REG_RIP], (uintptr_t)context->uc_mcontext.gregs[REG_RSP]};
#elif defined(__aarch64__)
    return (registers){context->uc_mcontext.pc, context->uc_mcontext.sp};
#else
    (void)context;
    return (registers){0, UINTPTR_MAX};
#endif
}

static void pass_on(int number, siginfo_t *info, void *context) {
    const struct sigaction *action = earlier;
    while (caught[action - earlier] != number) action++;
    if (action->sa_handler == SIG_IGN && info->si_code <= 0) return;
    if (action->sa_handler == SIG_DFL || action->sa_handler == SIG_IGN) {
        signal(number, SIG_DFL);
        raise(number); /* it arrives as the handler returns, so a core dump shows the place */
    } else if (action->sa_flags & SA_SIGINFO) {
        action->sa_sigaction(number, info, context);
    } else {
        action->sa_handler(number);
    }
}

static _Noreturn void give_up(const hex_guard *guard) {
    const char *const parts[] = {"hexworld: ", guard->last_words,
                                 "; it left the C library's heap locked or damaged, so the process cannot go on\n"};
    for (size_t i = 0; i < HEX_COUNT(parts) && write(STDERR_FILENO, parts[i], strlen(parts[i])) >= 0;) i++;
    signal(SIGABRT, SIG_DFL);
    abort();
}

static _Noreturn void escape(hex_guard *guard, hex_trap trap) {
    if (guard->place == HEX_IN_HEAP_CHECK) give_up(guard);
    guard->place = HEX_IN_HOST;
    guard->trap = trap;
    siglongjmp(guard->escape, 1);
}

static bool is_near_null(const siginfo_t *info) {
    return info->si_code == SEGV_MAPERR && (uintptr_t)info->si_addr < 65536;
}

static void on_signal(int number, siginfo_t *info, void *context) {
    hex_guard *guard = own;
    const registers at = registers_of(context);
    const bool sent = info->si_code <= 0, from_outside = sent && info->si_pid != getpid();
    const int place = guard && !from_outside ? guard->place : HEX_IN_HOST;
    if (place != HEX_IN_HOST) guard->mask = ((const ucontext_t *)context)->uc_sigmask;

    if (number == HEX_OVERDUE_SIGNAL && sent && !from_outside) {
        if (place == HEX_IN_HOST || guard->overdue != guard->run) return;
        if (guard->gently && at.code - allocator_start < allocator_size) return;
        escape(guard, (hex_trap){.kind = HEX_HUNG, .at_code = at.code});
    }
    if (place != HEX_IN_HOST && number == SIGSEGV && at.stack < guard->stack_end + 4096)
        escape(guard, (hex_trap){.kind = HEX_OVERFLOWED, .number = number, .at_code = at.code});
    if (place == HEX_IN_RULE || place == HEX_IN_HEAP_CHECK)
        escape(guard, (hex_trap){HEX_CRASHED, number, is_near_null(info), at.code});
    pass_on(number, info, context);
}

void hex_guard_catch_exit(int status) {
    if (!own || own->place != HEX_IN_RULE) return;
    pthread_sigmask(SIG_BLOCK, NULL, &own->mask);
    escape(own, (hex_trap){.kind = HEX_EXITED, .number = status});
}

static int find_allocator(struct dl_phdr_info *library, size_t size, void *unused) {
    (void)size, (void)unused;
    for (const ElfW(Phdr) *part = library->dlpi_phdr; part < library->dlpi_phdr + library->dlpi_phnum; part++) {
        uintptr_t start = library->dlpi_addr + part->p_vaddr;
        if (part->p_type != PT_LOAD || (uintptr_t)malloc - start >= part->p_memsz) continue;
        allocator_start = start;
        allocator_size = part->p_memsz;
    }
    return 0;
}

static void end_guard(void *argument) {
    hex_guard *guard = argument;
    hex_watchdog_remove(guard);
    own = NULL;
    if (guard->signal_stack) sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    free(guard->signal_stack);
    free(guard);
}

/* Takes the lock of each of malloc's arenas, and follows all its lists. */
static void walk_heap(void) {
#if defined(__GLIBC__) && (__GLIBC__ > 2 || __GLIBC_MINOR__ >= 33)
    mallinfo2();
#elif defined(__GLIBC__)
    mallinfo();
#endif
}

static void take_signals(void) {
    walk_heap(); /* beside another allocator this is its first use, which two threads must not make at once */
    pthread_key_create(&ending, end_guard);
    dl_iterate_phdr(find_allocator, NULL);
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART};
    sigaddset(&action.sa_mask, HEX_OVERDUE_SIGNAL);
    for (size_t i = 0; i < HEX_COUNT(caught); i++) sigaction(caught[i], &action, &earlier[i]);
}

static uintptr_t end_of_stack(void) {
    pthread_attr_t attributes;
    void *end = NULL;
    size_t size = 0;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0) return 0;
    pthread_attr_getstack(&attributes, &end, &size);
    pthread_attr_destroy(&attributes);
    return (uintptr_t)end;
}

hex_guard *hex_guard_of_thread(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (own) return own;
    pthread_once(&once, take_signals);
    hex_guard *guard = hex_new_aligned(sizeof *guard);
    *guard = (hex_guard){.thread = pthread_self(), .thread_id = gettid(), .stack_end = end_of_stack()};

    stack_t stack;
    sigaltstack(NULL, &stack);
    if (stack.ss_flags & SS_DISABLE) {
        guard->signal_stack = hex_new(SIGNAL_STACK_BYTES, 1);
        sigaltstack(&(stack_t){.ss_sp = guard->signal_stack, .ss_size = SIGNAL_STACK_BYTES}, NULL);
    }
    sigset_t wanted;
    sigemptyset(&wanted);
    for (size_t i = 0; i < HEX_COUNT(caught); i++) sigaddset(&wanted, caught[i]);
    pthread_sigmask(SIG_UNBLOCK, &wanted, NULL);

    pthread_setspecific(ending, guard);
    hex_watchdog_add(guard);
    return own = guard;
}

static void begin_run(hex_guard *guard, int limit_ms) {
    atomic_store_explicit(&guard->limit, limit_ms, memory_order_relaxed);
    guard->run++;
    hex_watchdog_rouse();
}

static void end_run(hex_guard *guard) { atomic_store_explicit(&guard->run, guard->run + 1, memory_order_release); }

/* A rule that was stopped while it printed may hold the stream's lock, and only glibc's own record can tell. */
static void unlock_stream(FILE *stream) {
#ifdef __GLIBC__
    typedef struct {
        int state, depth;
        pthread_t owner;
    } stream_lock;
    const volatile stream_lock *lock = stream->_lock;
    if (ftrylockfile(stream) != 0) return;
    do funlockfile(stream);
    while (lock && __atomic_load_n(&lock->owner, __ATOMIC_RELAXED) == pthread_self());
#else
    (void)stream;
#endif
}

/* A rule that overruns a local array writes up the stack. The cushion takes that in place of the frames that the jump
 * goes back to. It is never touched, so it costs nothing. */
__attribute__((noinline, no_sanitize_address)) static void run_cushioned(void (*work)(void *context), void *context) {
    char cushion[CUSHION_BYTES];
    work(context);
    __asm__ volatile("" : : "r"(cushion));
}

bool hex_guard_run(hex_guard *guard, int limit_ms, void (*work)(void *context), void *context) {
    /* The mask is put back by hand, because saving it here would take a system call for each run. */
    if (sigsetjmp(guard->escape, 0)) {
        end_run(guard);
        unlock_stream(stdout);
        unlock_stream(stderr);
        pthread_sigmask(SIG_SETMASK, &guard->mask, NULL);
        return false;
    }
    begin_run(guard, limit_ms);
    run_cushioned(work, context);
    end_run(guard);
    return true;
}

void hex_guard_check_heap(hex_guard *guard, const char *last_words) {
    guard->last_words = last_words;
    begin_run(guard, HEAP_CHECK_MS);
    guard->place = HEX_IN_HEAP_CHECK;
    walk_heap();
    guard->place = HEX_IN_HOST;
    end_run(guard);
}
