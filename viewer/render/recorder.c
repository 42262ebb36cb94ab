/* A name is claimed by making the file, so that two viewers never take the same. */
#include "render/recorder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "render/screenshot.h"

/* Makes the first FOLDER/STEMnumberENDING from `*number` on that is free: a file, or a folder if it has no ending. */
static char *claim(const char *folder, const char *stem, int digits, int *number, const char *ending,
                   hex_error *error) {
    for (;; ++*number) {
        char *path = hex_format("%s/%s%0*d%s", folder, stem, digits, *number, ending);
        const int made = ending[0] ? open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666) : mkdir(path, 0777);
        const int cause = errno;
        if (made >= 0 && ending[0]) close(made);
        if (made >= 0) return path;
        if (cause != EEXIST) hex_error_set(error, "%s: %s", path, strerror(cause));
        free(path);
        if (cause != EEXIST) return NULL;
    }
}

static char *claim_here(const char *ending, hex_error *error) {
    char *here = getcwd(NULL, 0);
    char *path = claim(!here ? "." : here[1] ? here : "", "hexworld-", 3, &(int){1}, ending, error);
    free(here);
    return path;
}

/* Takes the path, and returns it if the picture was saved there. */
static char *fill(char *path, int width, int height, bool quickly, hex_error *error) {
    if (!path || hex_save_screenshot(path, width, height, quickly, error)) return path;
    unlink(path);
    free(path);
    return NULL;
}

char *hex_save_new_screenshot(int width, int height, hex_error *error) {
    return fill(claim_here(".png", error), width, height, false, error);
}

bool hex_recorder_start(hex_recorder *recorder, const char *folder, bool with_interface, hex_error *error) {
    char *path = folder ? hex_copy_text(folder) : claim_here("", error);
    if (!path) return false;
    DIR *listing = mkdir(path, 0777) == 0 || errno == EEXIST ? opendir(path) : NULL;
    if (!listing) {
        hex_error_set(error, "%s: cannot record there: %s", path, strerror(errno));
        free(path);
        return false;
    }
    *recorder = (hex_recorder){recorder->shot, with_interface ? HEX_FULL_SHOT : HEX_CLEAN_SHOT, path, 0, 1};
    for (const struct dirent *entry = NULL; (entry = readdir(listing));) {
        char *end = NULL;
        const long number = strtol(entry->d_name, &end, 10);
        if (strcmp(end, ".png") == 0 && number >= recorder->next && number < 1000000) recorder->next = (int)number + 1;
    }
    closedir(listing);
    return true;
}

void hex_recorder_stop(hex_recorder *recorder) {
    free(recorder->folder);
    recorder->folder = NULL;
    recorder->recording = HEX_NO_SHOT;
}

bool hex_recorder_add(hex_recorder *recorder, int width, int height, hex_error *error) {
    char *path = fill(claim(recorder->folder, "", 6, &recorder->next, ".png", error), width, height, true, error);
    if (!path) {
        hex_recorder_stop(recorder);
        return false;
    }
    free(path);
    recorder->frames++;
    recorder->next++;
    return true;
}
