/* Looks into a loaded plugin: where its static variables are, where it crashes, and what it asks of the C library.
 * A rule that reads the date gives one result all day, so no comparison of calls would show it. */
#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>
#include <signal.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "check/harness.h"
#include "check/redzone_heap.h"

/* clang-format off */
#define FORBIDDEN(X)                                                                                              \
    X(rand) X(srand) X(random) X(srandom) X(drand48) X(lrand48) X(mrand48) X(arc4random) X(arc4random_uniform)    \
    X(arc4random_buf) X(getrandom) X(getentropy) X(time) X(clock) X(clock_gettime) X(gettimeofday)                \
    X(timespec_get) X(getpid) X(gettid) X(sched_getcpu) X(getenv)                                                 \
    X(_ZNSt6chrono3_V212system_clock3nowEv) X(_ZNSt6chrono3_V212steady_clock3nowEv)
/* clang-format on */

static const hex_harness *watched;
static uintptr_t library_start, library_end;
static time_t loaded_at;

static _Noreturn void exit_with_flaw(hex_flaw flaw, const char *text) {
    (void)hex_flag(watched, flaw, "%s", text);
    _exit(EXIT_FAILURE);
}

static _Noreturn void catch_overrun(void) {
    exit_with_flaw(HEX_FLAW_CRASH, "writes past the end of memory from malloc");
}

static _Noreturn void catch_call(const char *name) {
    hex_error cause;
    hex_error_set(&cause, "has hidden state: it calls %s(); use hex_random, hex_tick or a parameter",
                  name[0] == '_' ? "a C++ clock's now" : name);
    exit_with_flaw(HEX_FLAW_STATE, cause.text);
}

#define DEFINE_TRAP(name) \
    static void trap##name(void) { catch_call(#name); }
#define LIST_TRAP(name) {#name, trap##name},
#define LIST_REDZONE(name) \
    { #name, (void (*)(void))hex_redzone_##name }

FORBIDDEN(DEFINE_TRAP)

static const struct {
    const char *name;
    void (*code)(void);
} traps[] = {LIST_REDZONE(malloc), LIST_REDZONE(calloc), LIST_REDZONE(realloc), LIST_REDZONE(free),
             FORBIDDEN(LIST_TRAP)};

typedef struct layout {
    const struct link_map *map;
    uintptr_t start, end; /* of what stays writable */
} layout;

static int find_layout(struct dl_phdr_info *library, size_t size, void *context) {
    (void)size;
    layout *found = context;
    if (library->dlpi_addr != found->map->l_addr) return 0;
    uintptr_t fixed_end = 0;
    for (const ElfW(Phdr) *part = library->dlpi_phdr; part < library->dlpi_phdr + library->dlpi_phnum; part++) {
        const uintptr_t start = library->dlpi_addr + part->p_vaddr;
        if (part->p_type == PT_GNU_RELRO) fixed_end = start + part->p_memsz;
        if (part->p_type == PT_LOAD && part->p_flags & PF_W)
            *found = (layout){found->map, start, start + part->p_memsz};
    }
    found->start = HEX_CLAMP(fixed_end, found->start, found->end);
    return 1;
}

static layout layout_of(const hex_module *module) {
    layout found = {0};
    dlinfo(module->library, RTLD_DI_LINKMAP, &found.map);
    dl_iterate_phdr(find_layout, &found);
    return found;
}

static void *pointer_to(uintptr_t address) {
    return (void *)address; /* NOLINT(performance-no-int-to-ptr): the loader keeps addresses as numbers */
}

hex_statics hex_statics_of(const hex_module *module) {
    const layout found = layout_of(module);
    const uintptr_t word = sizeof(uint64_t), first = found.start / word;
    return (hex_statics){pointer_to(first * word), (found.end + word - 1) / word - first};
}

/* It also reads the red zones that a sanitizer leaves between a plugin's variables. */
__attribute__((no_sanitize("address", "thread"))) uint64_t hex_statics_digest(hex_statics statics) {
    uint64_t digest = 0;
    for (size_t i = 0; i < statics.count; i++)
        digest += (statics.words[i] ^ statics.words[i] >> 29) * ((i * i * 0x9e3779b97f4a7c15U) << 1 | 1);
    return digest;
}

static uintptr_t dynamic_value(const struct link_map *map, ElfW(Sxword) tag) {
    for (const ElfW(Dyn) *entry = map->l_ld; entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag) return entry->d_un.d_val;
    return 0;
}

/* Some loaders add the library's address to these entries, and some do not. */
static const void *dynamic_table(const struct link_map *map, ElfW(Sxword) tag) {
    const uintptr_t value = dynamic_value(map, tag);
    return value ? pointer_to(value < map->l_addr ? value + map->l_addr : value) : NULL;
}

static void set_traps(const struct link_map *map, ElfW(Sxword) table_tag, ElfW(Sxword) size_tag) {
    const ElfW(Rela) *table = dynamic_table(map, table_tag);
    const ElfW(Sym) *symbols = dynamic_table(map, DT_SYMTAB);
    const char *names = dynamic_table(map, DT_STRTAB);
    const uintptr_t page = (uintptr_t)sysconf(_SC_PAGESIZE);
    for (size_t i = 0; table && symbols && names && i < dynamic_value(map, size_tag) / sizeof *table; i++) {
        const ElfW(Sym) *symbol = &symbols[ELF64_R_SYM(table[i].r_info)];
        const uintptr_t slot = map->l_addr + table[i].r_offset;
        /* A plugin may read the time as it loads. Waiting makes sure that its second copy reads another. */
        while (strcmp(names + symbol->st_name, "time") == 0 && time(NULL) == loaded_at) usleep(10000);
        for (size_t k = 0; symbol->st_shndx == SHN_UNDEF && k < HEX_COUNT(traps); k++)
            if (strcmp(names + symbol->st_name, traps[k].name) == 0 &&
                mprotect(pointer_to(slot / page * page), page, PROT_READ | PROT_WRITE) == 0)
                memcpy(pointer_to(slot), &traps[k].code, sizeof traps[k].code);
    }
}

/* Records the innermost frame that is the plugin's. Frames outside the interrupted one hold return addresses, so one
 * is subtracted to land in the call. */
static void note_crash(int number) {
    enum { INTERRUPTED_FRAME = 2 };
    void *frames[32];
    for (int i = backtrace(frames, HEX_COUNT(frames)); i-- > 0;)
        if ((uintptr_t)frames[i] >= library_start && (uintptr_t)frames[i] < library_end)
            watched->results->finding.code = (uintptr_t)frames[i] - (i > INTERRUPTED_FRAME);
    signal(number, SIG_DFL);
    raise(number);
}

void hex_instrument_prepare(void) {
    void *frame = NULL;
    backtrace(&frame, 1);
    loaded_at = time(NULL);
}

void hex_instrument_on(const hex_harness *harness) {
    static const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};
    const layout found = layout_of(harness->subject->module);
    const struct sigaction action = {.sa_handler = note_crash};
    watched = harness;
    hex_redzone_on_overrun(catch_overrun);
    library_start = found.map->l_addr;
    library_end = found.end;
    for (size_t i = 0; i < HEX_COUNT(crashes); i++) sigaction(crashes[i], &action, NULL);
    if (sizeof(void *) != sizeof(Elf64_Addr)) return;
    set_traps(found.map, DT_RELA, DT_RELASZ);
    set_traps(found.map, DT_JMPREL, DT_PLTRELSZ);
}
