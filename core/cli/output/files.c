/* Checks the paths of a command's outputs, and writes --cells and --counts. */
#include "cli/output/files.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/output/atomic_files.h"
#include "cli/output/cells_csv.h"

bool hex_check_writable(const char *path, hex_error *error) {
    int made = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (made >= 0) {
        close(made);
        unlink(path);
        return true;
    }
    return (errno == EEXIST && access(path, W_OK) == 0) || hex_fail(error, "%s: %s", path, strerror(errno));
}

static bool is_same_file(const char *path, const char *other) {
    struct stat a, b;
    return other && (strcmp(path, other) == 0 || (stat(path, &a) == 0 && stat(other, &b) == 0 && S_ISREG(a.st_mode) &&
                                                  a.st_dev == b.st_dev && a.st_ino == b.st_ino));
}

bool hex_check_output(const hex_command_line *line, const char *path, hex_error *error) {
    if (path && (is_same_file(path, line->world) || is_same_file(path, line->scene.path)))
        return hex_fail(error, "%s: the world comes from this file; write to another", path);
    return !path || hex_check_writable(path, error);
}

bool hex_save_cells(const hex_scene *scene, const char *path, hex_error *error) {
    hex_atomic_files outputs = {0};
    FILE *file = hex_atomic_files_open(&outputs, path, error);
    if (file) hex_write_cells(scene, file);
    return hex_atomic_files_finish(&outputs, file, error);
}

/* Renames a file to the first of PATH.ENDING, PATH.ENDING2 and so on that is free. If null, errno says why. */
static char *move_aside(const char *path, const char *ending) {
    for (int number = 1;; number++) {
        char *name = number == 1 ? hex_format("%s.%s", path, ending) : hex_format("%s.%s%d", path, ending, number);
        const int made = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
        if (made >= 0 && close(made) == 0 && rename(path, name) == 0) return name;
        const int cause = errno;
        if (made >= 0) unlink(name);
        free(name);
        errno = cause;
        if (cause != EEXIST) return NULL;
    }
}

static bool put_in_place(hex_counts_file *counts) {
    hex_atomic_file *draft = &counts->draft;
    if (access(draft->target, F_OK) == 0 && !(counts->backup = move_aside(draft->target, "old"))) return false;
    if (rename(draft->temporary, draft->target) != 0) return false;
    draft->temporary[0] = '\0';
    return true;
}

bool hex_counts_open(hex_counts_file *counts, const char *path, hex_error *error) {
    *counts = (hex_counts_file){0};
    if (!path) return true;
    if (!hex_atomic_file_open(&counts->draft, path, error)) return false;
    setvbuf(counts->draft.file, NULL, _IOLBF, 0);
    if (!counts->draft.temporary[0] || put_in_place(counts)) return true;
    return hex_counts_close(counts, hex_fail(error, "%s: %s", path, strerror(errno)), error);
}

static void restore(const hex_counts_file *counts, hex_error *error) {
    const hex_atomic_file *draft = &counts->draft;
    const hex_error cause = *error;
    char *rows = move_aside(draft->target, "partial");
    if (rename(counts->backup, draft->target) != 0)
        hex_error_set(error, "%s; the old %s is now %s", cause.text, draft->path, counts->backup);
    else if (rows)
        hex_error_set(error, "%s; %s is as it was, and the rows so far are in %s", cause.text, draft->path, rows);
    free(rows);
}

bool hex_counts_close(hex_counts_file *counts, bool succeeded, hex_error *error) {
    if (!counts->draft.file) return succeeded;
    hex_error later;
    const bool done = hex_atomic_file_close(&counts->draft, false, succeeded ? error : &later) && succeeded;
    if (counts->backup && done) unlink(counts->backup);
    if (counts->backup && !done) restore(counts, error);
    free(counts->backup);
    return hex_atomic_file_finish(&counts->draft, done, error);
}
