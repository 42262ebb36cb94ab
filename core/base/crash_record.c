/* Maps the memory that `play` and its daemon share, and has the daemon's look-ups in it. */
#include "base/crash_record.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/parse.h"

hex_evidence *hex_own_evidence;

static hex_evidence *map(int file) {
    void *memory = mmap(NULL, sizeof(hex_evidence), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

hex_evidence *hex_evidence_create(int *file, hex_error *error) {
    *file = memfd_create("hexworld-evidence", MFD_CLOEXEC);
    hex_evidence *evidence = *file >= 0 && ftruncate(*file, sizeof *evidence) == 0 ? map(*file) : NULL;
    if (!evidence) hex_error_set(error, "cannot share memory with a daemon: %s", strerror(errno));
    return evidence;
}

void hex_evidence_destroy(hex_evidence *evidence, int file) {
    if (evidence) munmap(evidence, sizeof *evidence);
    if (file >= 0) close(file);
}

void hex_evidence_join(void) {
    const char *text = getenv(HEX_EVIDENCE_VARIABLE);
    int64_t file = 0;
    struct stat status;
    hex_error unused;
    /* The size differs if the program was rebuilt with another layout since `play` began. */
    if (text && hex_parse_integer(text, 0, INT32_MAX, &file, &unused) && fstat((int)file, &status) == 0 &&
        status.st_size == sizeof(hex_evidence)) {
        hex_own_evidence = map((int)file);
        close((int)file);
    }
    unsetenv(HEX_EVIDENCE_VARIABLE);
}

void hex_note_loading(const char *path, uint64_t stamp) {
    hex_evidence *evidence = hex_own_evidence;
    if (!evidence) return;
    hex_noted_load *load = evidence->loads;
    while (load < evidence->loads + HEX_MOST_NOTED - 1 && load->stamp &&
           strncmp(load->path, path, sizeof load->path - 1) != 0)
        load++;
    snprintf(load->path, sizeof load->path, "%s", path);
    load->late = evidence->serving;
    load->stamp = evidence->loading = stamp;
}

void hex_note_loaded(void) {
    if (hex_own_evidence) hex_own_evidence->loading = 0;
}

const hex_ban *hex_ban_on(uint64_t stamp) {
    for (int i = 0; hex_own_evidence && i < HEX_MOST_NOTED && hex_own_evidence->bans[i].stamp; i++)
        if (hex_own_evidence->bans[i].stamp == stamp) return &hex_own_evidence->bans[i];
    return NULL;
}

bool hex_bans_any_load(void) {
    for (int i = 0; hex_own_evidence && i < HEX_MOST_NOTED && hex_own_evidence->bans[i].stamp; i++)
        if (hex_own_evidence->bans[i].unloaded) return true;
    return false;
}
