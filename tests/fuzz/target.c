/* Runs a target on one input, confines it, and checks that it leaves no descriptor open. */
#include "target.h"

#include <dirent.h>
#include <ftw.h>
#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "scene/memory_check.h"

static char *scratch;

void fuzz_fail(const char *file, int line, const char *claim) {
    dprintf(STDOUT_FILENO, "%s:%d: this does not hold: %s\n", file, line, claim);
    abort();
}

const char *fuzz_plugins(void) {
    const char *folder = getenv("FUZZ_PLUGINS");
    FUZZ_REQUIRE(folder && "FUZZ_PLUGINS is set");
    return folder;
}

char *fuzz_path(const char *name) { return hex_format("%s/%s", scratch, name); }

char *fuzz_write(const char *name, const void *data, size_t size) {
    char *path = fuzz_path(name);
    FILE *file = fopen(path, "wb");
    FUZZ_REQUIRE(file && fwrite(data, 1, size, file) == size && fclose(file) == 0);
    return path;
}

/* The linker's --wrap sends the core's calls here. */
/* NOLINTBEGIN(*-reserved-identifier,cert-dcl*) */
__typeof__(hex_read_file) __real_hex_read_file, __wrap_hex_read_file;
__typeof__(hex_read_plain_file) __wrap_hex_read_plain_file;
__typeof__(hex_check_memory) __wrap_hex_check_memory;

/* Whatever folder an input names, it gets the scratch folder. */
bool __wrap_hex_read_file(const char *path, size_t limit, hex_bytes *bytes, struct stat *status, hex_error *error) {
    char *folder = hex_folder_of(path);
    char *confined = strcmp(folder, fuzz_plugins()) == 0 ? hex_copy_text(path) : fuzz_path(hex_file_name_of(path));
    const bool done = __real_hex_read_file(confined, limit, bytes, status, error);
    free(confined);
    free(folder);
    return done;
}

bool __wrap_hex_read_plain_file(const char *path, size_t limit, hex_bytes *bytes, hex_error *error) {
    return __wrap_hex_read_file(path, limit, bytes, NULL, error);
}

bool __wrap_hex_check_memory(const hex_binding *binding, const hex_settings *settings, hex_error *error) {
    (void)binding;
    const hex_point size = settings->grid.size;
    return (settings->grid.count <= 8 && size.x * size.y * size.z <= 2048) || hex_fail(error, "too large to fuzz");
}
/* NOLINTEND(*-reserved-identifier,cert-dcl*) */

static int count_descriptors(bool list) {
    DIR *folder = opendir("/proc/self/fd");
    FUZZ_REQUIRE(folder);
    int count = 0;
    for (const struct dirent *entry = NULL; (entry = readdir(folder)); count++) {
        char file[256] = "";
        if (list && readlinkat(dirfd(folder), entry->d_name, file, sizeof file - 1) > 0)
            dprintf(STDOUT_FILENO, "%s is %s\n", entry->d_name, file);
    }
    closedir(folder);
    return count;
}

static int remove_one(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static void remove_scratch(void) { nftw(scratch, remove_one, 8, FTW_DEPTH | FTW_PHYS); }

static void make_scratch(void) {
    const char *temporary = getenv("TMPDIR");
    scratch = hex_format("%s/fuzz-XXXXXX", temporary ? temporary : "/tmp");
    FUZZ_REQUIRE(mkdtemp(scratch) && setenv("XDG_CACHE_HOME", scratch, true) == 0 && atexit(remove_scratch) == 0);
    FUZZ_REQUIRE(setenv("XDG_DATA_HOME", scratch, true) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static int descriptors;
    if (!scratch) {
        make_scratch();
        fuzz_start();
        descriptors = count_descriptors(false);
    }
    fuzz_one(data, size);
    /* Another thread may be about to close one. */
    for (const double end = hex_seconds() + 20; count_descriptors(hex_seconds() > end) > descriptors; usleep(200))
        FUZZ_REQUIRE(hex_seconds() < end && "no descriptor is left open");
    return 0;
}
