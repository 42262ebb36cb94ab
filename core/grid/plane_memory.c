/* Cuts planes from slabs the size of a huge page, since a tick walks more small pages than the TLB holds. */
#include "grid/plane_memory.h"

#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/memory.h"
#include "grid/chunk.h"

#ifdef __has_feature
#if __has_feature(address_sanitizer)
#define HEX_WATCHED_HEAP
#endif
#endif

#if defined(__SANITIZE_ADDRESS__) || defined(HEX_WATCHED_HEAP)

/* The sanitizer finds leaks, overruns and stale pointers only in its own heap. */
uint8_t *hex_plane_new(void) { return hex_new_aligned(CHUNK_CELLS); }
void hex_plane_free(uint8_t *plane) { free(plane); }
void hex_planes_trim(void) {}

#else

enum {
    SLAB_BYTES = 2 << 20,
    HEAD_BYTES = 128,
    STRIDE = CHUNK_CELLS + 64, /* so that the same row of different planes falls in different sets of the cache */
    SLOTS = (SLAB_BYTES - HEAD_BYTES) / STRIDE,
    WORDS = (SLOTS + 63) / 64,
    SMALL_SLABS = 2, /* the first have small pages, so that a tiny world pays only for what it touches */
    SPARE_SLABS = 2, /* empty ones that are kept, since a page that comes back has to be cleared */
    SPARSE = SLOTS / 2
};

typedef struct slab {
    struct slab *next, *previous; /* among those with a free slot */
    uint64_t taken[WORDS];
    int count;
    int most; /* the highest count since it was last trimmed */
} slab;

_Static_assert(sizeof(slab) <= HEAD_BYTES, "the head lies before the first plane");

static struct {
    pthread_mutex_t lock;
    slab open; /* the head of a ring */
    int slabs, empty;
} heap = {.lock = PTHREAD_MUTEX_INITIALIZER, .open = {.next = &heap.open, .previous = &heap.open}};

static void lock(void) { pthread_mutex_lock(&heap.lock); }
static void unlock(void) { pthread_mutex_unlock(&heap.lock); }

__attribute__((constructor)) static void survive_forks(void) { pthread_atfork(lock, unlock, unlock); }

static void link_after(slab *before, slab *own) {
    own->previous = before;
    own->next = before->next;
    own->next->previous = before->next = own;
}

static void unlink_slab(const slab *own) {
    own->previous->next = own->next;
    own->next->previous = own->previous;
}

/* The first touch of a huge page takes long, so the lock is let go meanwhile. */
static void add_slab(void) {
    const bool small = heap.slabs++ < SMALL_SLABS;
    unlock();
    uint8_t *wide = mmap(NULL, (size_t)2 * SLAB_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (wide == MAP_FAILED) hex_out_of_memory();
    /* Mappings grow downward, so the upper choice lies against the slab before, and the two become one mapping. */
    const size_t lead = SLAB_BYTES - (uintptr_t)wide % SLAB_BYTES;
    munmap(wide, lead);
    if (lead < SLAB_BYTES) munmap(wide + lead + SLAB_BYTES, SLAB_BYTES - lead);
    madvise(wide + lead, SLAB_BYTES, small ? MADV_NOHUGEPAGE : MADV_HUGEPAGE);
    *(volatile uint8_t *)(wide + lead) = 0;
    lock();
    heap.empty++;
    link_after(&heap.open, (slab *)(wide + lead));
}

static uint8_t *plane_at(slab *own, int slot) { return (uint8_t *)own + HEAD_BYTES + (size_t)slot * STRIDE; }

uint8_t *hex_plane_new(void) {
    lock();
    if (heap.open.next == &heap.open) add_slab();
    slab *own = heap.open.next;
    int word = 0;
    while (own->taken[word] == UINT64_MAX) word++;
    const int bit = __builtin_ctzll(~own->taken[word]);
    own->taken[word] |= (uint64_t)1 << bit;
    heap.empty -= own->count == 0;
    if (++own->count == SLOTS) unlink_slab(own);
    own->most = HEX_MAX(own->most, own->count);
    unlock();
    return plane_at(own, word * 64 + bit);
}

void hex_plane_free(uint8_t *plane) {
    if (!plane) return;
    const size_t offset = (uintptr_t)plane % SLAB_BYTES, slot = (offset - HEAD_BYTES) / STRIDE;
    slab *own = (slab *)(plane - offset);
    lock();
    own->taken[slot / 64] &= ~((uint64_t)1 << slot % 64);
    if (own->count-- == SLOTS) link_after(&heap.open, own);
    const bool surplus = own->count == 0 && heap.empty >= SPARE_SLABS;
    if (own->count == 0) unlink_slab(own);
    if (own->count == 0 && !surplus) link_after(heap.open.previous, own), heap.empty++;
    heap.slabs -= surplus;
    unlock();
    if (surplus) munmap(own, SLAB_BYTES);
}

static bool is_taken(const slab *own, int slot) { return own->taken[slot / 64] >> slot % 64 & 1; }

static void trim_slab(slab *own, size_t page) {
    madvise(own, SLAB_BYTES, MADV_NOHUGEPAGE); /* or the kernel would fill the holes again */
    for (int first = 0, end = 0; first < SLOTS; first = end + 1) {
        for (end = first; end < SLOTS && !is_taken(own, end);) end++;
        const size_t from = (HEAD_BYTES + (size_t)first * STRIDE + page - 1) / page * page,
                     to = (HEAD_BYTES + (size_t)end * STRIDE) / page * page;
        if (from < to) madvise((uint8_t *)own + from, to - from, MADV_DONTNEED);
    }
    own->most = own->count;
}

void hex_planes_trim(void) {
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    lock();
    for (slab *own = heap.open.next, *next = NULL; own != &heap.open; own = next) {
        next = own->next;
        if (own->count == 0 || own->most - own->count < SPARSE) continue;
        trim_slab(own, page);
        unlink_slab(own);
        link_after(heap.open.previous, own);
    }
    unlock();
}

#endif
