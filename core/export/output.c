/* Writes files beside their places, and renames them. */
#include "export/output.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "base/endings.h"
#include "base/file.h"

static char temporaries[HEX_MOST_OUTPUTS][PATH_MAX]; /* empty where there is none */

static void remove_temporaries(void) {
    for (int i = 0; i < HEX_MOST_OUTPUTS; i++) {
        if (temporaries[i][0]) unlink(temporaries[i]);
        temporaries[i][0] = '\0';
    }
}

static void on_ending(int number) {
    remove_temporaries();
    raise(number);
}

static FILE *open_beside(const char *target, const struct stat *old, char *temporary) {
    char *folder = hex_folder_of(target);
    FILE *file = NULL;
    errno = EEXIST;
    for (int attempt = 0; !file && errno == EEXIST; attempt++) {
        snprintf(temporary, PATH_MAX, "%s/.hexworld-%d-%d.part", folder, getpid(), attempt);
        file = fopen(temporary, "wxe");
    }
    if (!file) temporary[0] = '\0';
    if (file && old) fchmod(fileno(file), old->st_mode & 0777);
    free(folder);
    return file;
}

FILE *hex_outputs_open(hex_outputs *outputs, const char *path, hex_error *error) {
    hex_catch_endings(on_ending);
    signal(SIGXFSZ, SIG_IGN);
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    char *target = exists ? realpath(path, NULL) : NULL;
    if (!target) target = hex_copy_text(path);
    FILE *file = exists && !S_ISREG(old.st_mode)
                     ? fopen(path, "we")
                     : open_beside(target, exists ? &old : NULL, temporaries[outputs->count]);
    if (!file) {
        hex_error_set(error, "%s: %s", path, strerror(errno));
        free(target);
        return NULL;
    }
    outputs->items[outputs->count].file = file;
    outputs->items[outputs->count].path = hex_copy_text(path);
    outputs->items[outputs->count++].target = target;
    return file;
}

/* Returns the cause of a failure, or 0. After an earlier one, writing a byte more brings its cause back. */
static int close_file(FILE *file, bool sync) {
    const bool failed = ferror(file);
    if (failed) fputc(0, file);
    int cause = fflush(file) != 0 || (sync && fsync(fileno(file)) != 0) ? errno : failed ? EIO : 0;
    if (fclose(file) != 0 && !cause) cause = errno;
    return cause;
}

bool hex_outputs_finish(hex_outputs *outputs, bool keep, hex_error *error) {
    for (int i = 0; i < outputs->count; i++) {
        const int cause = close_file(outputs->items[i].file, keep && temporaries[i][0]);
        if (keep && cause) keep = hex_fail(error, "%s: %s", outputs->items[i].path, strerror(cause));
    }
    /* The first comes last, so whoever sees it finds the others. */
    for (int i = outputs->count - 1; i >= 0; i--) {
        if (keep && temporaries[i][0] && rename(temporaries[i], outputs->items[i].target) != 0)
            keep = hex_fail(error, "%s: %s", outputs->items[i].path, strerror(errno));
        free(outputs->items[i].path);
        free(outputs->items[i].target);
    }
    remove_temporaries();
    *outputs = (hex_outputs){0};
    return keep;
}
