/* Gives each thread its scratch memory. */
#include "tick/scratch.h"

#include <pthread.h>

static pthread_key_t ending;
static _Thread_local hex_scratch *own __attribute__((tls_model("initial-exec")));

static void end_scratch(void *memory) {
    while (own->spare_count) hex_plane_free(own->spare_planes[--own->spare_count]);
    own = NULL;
    free(memory);
}

static void make_key(void) { pthread_key_create(&ending, end_scratch); }

static hex_scratch *create(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_key);
    /* It is aligned by hand, since only calloc leaves untouched the many pages that are never used. */
    const size_t alignment = _Alignof(hex_scratch);
    char *memory = hex_new(1, sizeof(hex_scratch) + alignment);
    pthread_setspecific(ending, memory);
    return (void *)(memory + -(uintptr_t)memory % alignment);
}

hex_scratch *hex_scratch_of_thread(void) {
    if (!own) own = create();
    return own;
}

uint8_t *hex_take_plane(void) {
    return own && own->spare_count ? own->spare_planes[--own->spare_count] : hex_plane_new();
}

void hex_give_plane(uint8_t **plane) {
    if (*plane && own && own->spare_count < MOST_SPARE_PLANES)
        own->spare_planes[own->spare_count++] = *plane;
    else
        hex_plane_free(*plane);
    *plane = NULL;
}
