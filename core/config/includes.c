/* Follows a config's includes, and lays each file over those that it includes. */
#include <dirent.h>
#include <errno.h>
#include <limits.h>

#include "base/file.h"
#include "config/file_scene.h"
#include "config/ini_file.h"

enum { MOST_BYTES = 4 << 20, MOST_DEPTH = 16, MOST_FILES = 256 };

typedef struct file_id {
    dev_t device;
    ino_t inode;
} file_id;

/* A file that is being read, and the one that asked for it. */
typedef struct include_frame {
    const char *path;
    const hex_include *request; /* null for the top file */
    const struct include_frame *parent;
    int depth;
    file_id file;
} include_frame;

typedef struct include_reader {
    hex_document *whole;
    const hex_install_paths *install_paths; /* or null */
    hex_texts *sources;
    HEX_ARRAY(file_id) seen;
    size_t bytes;
    hex_error *error;
} include_reader;

static bool is_same(file_id a, file_id b) { return a.device == b.device && a.inode == b.inode; }

static bool may_be_shipped(const char *written) { return !strchr("/.~", written[0]); }

/* Places the error's cause at the line that asks for the file. */
static bool refuse(const include_reader *job, const include_frame *at) {
    if (!at->request) return hex_fail_at(job->error, "%s", at->path);
    return hex_fail_at(job->error, "%s: cannot include %s", at->request->where, at->path);
}

static const char *advice_for(const include_frame *at, int cause) {
    if (!at->request || cause != ENOENT) return "";
    if (strchr(at->request->path, '\\')) return "; write / between folders";
    if (strchr(at->request->path, ',') || strstr(at->request->path, ".ini "))
        return "; give each file an include line of its own";
    return at->request->path[0] == '/' ? "" : "; the path starts from the including file's folder";
}

static void offer_configs(hex_guess *guess, const char *scenes, const char *within, char **meant) {
    char *folder = hex_format("%s/%s", scenes, within);
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        char *name = entries[i]->d_name;
        const int before = guess->advice[0] ? guess->distance : INT_MAX;
        if (hex_ends_with(name, ".ini")) {
            name[strlen(name) - strlen(".ini")] = '\0';
            hex_guess_offer(guess, name);
        }
        if (guess->advice[0] && guess->distance < before) {
            free(*meant);
            *meant = hex_format("%s%s.ini", within, name);
        }
        free(entries[i]);
    }
    free((void *)entries);
    free(folder);
}

/* Folders and the ending are left out of the comparison, so that "metals" leads to "materials/metals.ini". */
static bool fail_to_find(const include_reader *job, const include_frame *at, int cause) {
    char *meant = NULL;
    if (at->request && cause == ENOENT && job->install_paths && may_be_shipped(at->request->path)) {
        char *stem = hex_copy_text(hex_file_name_of(at->request->path));
        if (hex_ends_with(stem, ".ini")) stem[strlen(stem) - strlen(".ini")] = '\0';
        hex_guess guess = {.typed = stem};
        offer_configs(&guess, job->install_paths->scenes, "", &meant);
        offer_configs(&guess, job->install_paths->scenes, "materials/", &meant);
        free(stem);
    }
    hex_error_set(job->error, "%s%s%s%s", strerror(cause), advice_for(at, cause), meant ? "; a shipped config is " : "",
                  meant ? meant : "");
    free(meant);
    return false;
}

static bool identify(include_reader *job, include_frame *at) {
    struct stat status;
    if (stat(at->path, &status) != 0) return fail_to_find(job, at, errno);
    /* A pipe could keep a reload waiting for ever. */
    if (at->request && !S_ISREG(status.st_mode))
        return hex_fail(job->error, "is %s, not a file", S_ISDIR(status.st_mode) ? "a folder" : "a pipe or a device");
    at->file = (file_id){status.st_dev, status.st_ino};
    for (const include_frame *above = at->parent; above; above = above->parent)
        if (is_same(above->file, at->file))
            return hex_fail(job->error, "it would include itself, which is a cycle; remove this line");
    return true;
}

static bool read_bytes(include_reader *job, const include_frame *at, hex_bytes *bytes) {
    if (at->depth > MOST_DEPTH)
        return hex_fail(job->error, "includes nest at most %d deep; include it from nearer the top", MOST_DEPTH);
    if (job->seen.count == MOST_FILES) return hex_fail(job->error, "a config has at most %d files", MOST_FILES);
    *HEX_PUSH(job->seen) = at->file;
    if (!hex_read_file(at->path, MOST_BYTES, bytes, NULL, job->error)) return false;
    job->bytes += bytes->count;
    return job->bytes <= MOST_BYTES ||
           hex_fail(job->error, "the config's files together pass the limit of %d MiB", MOST_BYTES >> 20);
}

/* A user's materials.ini may include the shipped file of that name. The caller frees the path. */
static char *find_include(const include_reader *job, const include_frame *from, const char *written) {
    char *folder = hex_folder_of(from->path), *own = hex_path_join(folder, written);
    free(folder);
    struct stat status;
    const bool is_there = lstat(own, &status) == 0 && !hex_is_same_file(own, from->path);
    if (is_there || !job->install_paths || !may_be_shipped(written)) return own;
    char *shipped = hex_path_join(job->install_paths->scenes, written);
    if (stat(shipped, &status) != 0 || !S_ISREG(status.st_mode)) {
        free(shipped);
        return own;
    }
    hex_texts_add(job->sources, own); /* a file that appears there takes over */
    return shipped;
}

static bool read_with_includes(include_reader *job, include_frame *at) {
    hex_texts_add(job->sources, hex_copy_text(at->path));
    if (!identify(job, at)) return refuse(job, at);
    for (size_t i = 0; i < job->seen.count; i++)
        if (is_same(job->seen.items[i], at->file)) return true;

    hex_bytes bytes = {0};
    hex_document *own = hex_document_create(at->path);
    bool sound = (read_bytes(job, at, &bytes) || refuse(job, at)) && hex_parse_ini(own, &bytes, job->error);
    free(bytes.items);
    for (size_t i = 0; sound && i < own->includes.count; i++) {
        const hex_include *request = &own->includes.items[i];
        char *path = find_include(job, at, request->path);
        sound = read_with_includes(
            job, &(include_frame){.path = path, .request = request, .parent = at, .depth = at->depth + 1});
        free(path);
    }
    sound = sound && hex_document_overlay(job->whole, own, job->error);
    hex_document_destroy(own);
    return sound;
}

static bool read_file_scene(include_reader *job) {
    hex_texts_add(job->sources, hex_copy_text(job->whole->path));
    char *base = hex_path_join(job->install_paths->scenes, HEX_FILE_SCENE_BASE);
    const bool sound =
        read_with_includes(job, &(include_frame){.path = base}) && hex_add_file_scene(job->whole, job->error);
    free(base);
    return sound;
}

hex_document *hex_read_ini(const char *path, const hex_install_paths *install_paths, hex_texts *sources,
                           hex_error *error) {
    include_reader job = {
        .whole = hex_document_create(path), .install_paths = install_paths, .sources = sources, .error = error};
    bool sound = install_paths && hex_has_file_scene(path) ? read_file_scene(&job)
                                                           : read_with_includes(&job, &(include_frame){.path = path});
    free(job.seen.items);
    if (sound) return job.whole;
    hex_document_destroy(job.whole);
    return NULL;
}
