/* Reads what a world's file says of itself, and moves or copies it with all that SQLite keeps beside it. */
#include "store/summary.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/file.h"
#include "store/reader.h"
#include "store/records.h"

/* After a kill, these hold part of the world. */
static const char *const sidecars[] = {"-wal", "-shm", "-journal"};

json_t *hex_scene_path_json(const char *config) {
    char *real = realpath(config, NULL);
    json_t *path = json_string(real);
    free(real);
    return path ? path : json_null();
}

static int64_t written_at(const char *path, const char *ending) {
    struct stat status;
    char *name = hex_format("%s%s", path, ending);
    const bool has_bytes = stat(name, &status) == 0 && (status.st_size > 0 || !ending[0]);
    free(name);
    return has_bytes ? hex_nanoseconds_of(status.st_mtim) : 0;
}

static bool read_latest(hex_database *database, hex_save *save, json_t **checkpoints, hex_error *error) {
    hex_database_begin(database, false);
    const bool found = hex_read_save(database, HEX_LATEST_SAVE, save);
    *checkpoints = hex_read_checkpoints(database);
    return hex_database_end(database, error) && (found || hex_fail(error, "%s: holds no world", database->path));
}

void hex_summary_init(hex_summary *summary, const char *path) {
    *summary = (hex_summary){.path = hex_copy_text(path),
                             .is_kept = hex_world_file_is_kept(path),
                             .saved_at = HEX_MAX(written_at(path, ""), written_at(path, "-wal"))};
    hex_database database;
    hex_save save = {0};
    hex_error error;
    json_t *checkpoints = NULL;
    if (hex_database_init(&database, path, false, &error) && read_latest(&database, &save, &checkpoints, &error)) {
        const char *scene = json_string_value(json_object_get(save.about, "scene"));
        const json_t *settings = json_object_get(save.about, "settings");
        summary->scene = scene ? hex_copy_text(scene) : NULL;
        summary->config = hex_document_from(json_object_get(settings, "config"), ~0U, path);
        summary->built_from = hex_document_from(json_object_get(save.about, "built_from"), ~0U, path);
        summary->size = save.grid.size;
        summary->tick = save.tick;
        summary->checkpoints = json_incref(checkpoints);
    } else {
        summary->error = hex_copy_text(error.text);
    }
    json_decref(checkpoints);
    hex_save_finish(&save);
    hex_database_finish(&database);
}

void hex_summary_finish(hex_summary *summary) {
    free(summary->path);
    free(summary->error);
    free(summary->scene);
    hex_document_destroy(summary->config);
    hex_document_destroy(summary->built_from);
    json_decref(summary->checkpoints);
    *summary = (hex_summary){0};
}

/* The sidecars have both names while the file changes its own, so it is never without them. */
bool hex_world_file_move(const char *from, const char *to, hex_error *error) {
    if (hex_world_file_is_kept(from)) return hex_fail(error, "%s: another hexworld has this world open", from);
    hex_remove_sidecars(to); /* those of a world that was deleted after a kill */
    bool done = true;
    for (size_t i = 0; done && i < HEX_COUNT(sidecars); i++) {
        char *old_name = hex_format("%s%s", from, sidecars[i]), *new_name = hex_format("%s%s", to, sidecars[i]);
        done = link(old_name, new_name) == 0 || errno == ENOENT || hex_fail(error, "%s: %s", new_name, strerror(errno));
        free(old_name);
        free(new_name);
    }
    done = done && (rename(from, to) == 0 || hex_fail(error, "%s: %s", to, strerror(errno)));
    hex_remove_sidecars(done ? from : to);
    return done;
}

static bool flush(const char *path, hex_error *error) {
    const int file = open(path, O_WRONLY | O_CLOEXEC);
    const bool done = (file >= 0 && fsync(file) == 0) || hex_fail(error, "%s: %s", path, strerror(errno));
    if (file >= 0) close(file);
    return done;
}

bool hex_world_file_copy(const char *from, const char *to, hex_error *error) {
    hex_database database;
    char *draft = hex_format("%s.%d.part", to, (int)getpid());
    bool done = hex_database_init(&database, from, false, error);
    if (done) hex_sql_row(&database, hex_sql(&database, "VACUUM INTO ?", "t", draft));
    done = done && (!database.failed || hex_fail(error, "%s: %s", to, database.error.text));
    hex_database_finish(&database);
    done = done && flush(draft, error) && hex_world_file_move(draft, to, error);
    if (!done) unlink(draft);
    free(draft);
    return done;
}
