/* Maps the crash record, and does the daemon's reading and writing of it. */
#include "base/crash_record.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/parse.h"

hex_crash_record *hex_own_crash_record;

static hex_crash_record *map(int file) {
    void *memory = mmap(NULL, sizeof(hex_crash_record), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

hex_crash_record *hex_crash_record_create(int *file, hex_error *error) {
    *file = memfd_create("hexworld-crash-record", MFD_CLOEXEC);
    hex_crash_record *record = *file >= 0 && ftruncate(*file, sizeof *record) == 0 ? map(*file) : NULL;
    if (!record) hex_error_set(error, "cannot share memory with a daemon: %s", strerror(errno));
    return record;
}

void hex_crash_record_destroy(hex_crash_record *record, int file) {
    if (record) munmap(record, sizeof *record);
    if (file >= 0) close(file);
}

void hex_crash_record_join(void) {
    const char *text = getenv(HEX_CRASH_RECORD_VARIABLE);
    int64_t file = 0;
    struct stat status;
    hex_error unused;
    /* The size differs if the program was rebuilt with another layout since `play` began. */
    if (text && hex_parse_integer(text, 0, INT32_MAX, &file, &unused) && fstat((int)file, &status) == 0 &&
        status.st_size == sizeof(hex_crash_record)) {
        hex_own_crash_record = map((int)file);
        close((int)file);
    }
    unsetenv(HEX_CRASH_RECORD_VARIABLE);
}

void hex_note_loading(const char *path, uint64_t stamp) {
    hex_crash_record *record = hex_own_crash_record;
    if (!record) return;
    hex_noted_load *load = record->loads;
    while (load < record->loads + HEX_MOST_NOTED - 1 && load->stamp &&
           strncmp(load->path, path, sizeof load->path - 1) != 0)
        load++;
    snprintf(load->path, sizeof load->path, "%s", path);
    load->late = record->serving;
    load->stamp = record->loading = stamp;
}

void hex_note_loaded(void) {
    if (hex_own_crash_record) hex_own_crash_record->loading = 0;
}

const hex_ban *hex_ban_on(uint64_t stamp) {
    for (int i = 0; hex_own_crash_record && i < HEX_MOST_NOTED && hex_own_crash_record->bans[i].stamp; i++)
        if (hex_own_crash_record->bans[i].stamp == stamp) return &hex_own_crash_record->bans[i];
    return NULL;
}

static bool allows_missing_names;

void hex_allow_missing_names(void) { allows_missing_names = true; }

bool hex_may_lack_names(void) {
    if (allows_missing_names) return true;
    for (int i = 0; hex_own_crash_record && i < HEX_MOST_NOTED && hex_own_crash_record->bans[i].stamp; i++)
        if (hex_own_crash_record->bans[i].unloaded) return true;
    return false;
}
