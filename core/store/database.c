/* Opens, makes and closes the database. It has a rollback journal, which works on network file systems too, and with
 * which the file alone holds all that has been committed. */
#include "store/database.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"

/* A reader waits for a large save, and a writer for a reader, for this many milliseconds. */
enum { READERS_WAIT = 60000, WRITERS_WAIT = 4000 };

/* Every transaction writes it, so a file of an earlier version gets this one with the first chunk that may need it. */
#define IDENTITY "PRAGMA application_id = 1214609495; PRAGMA user_version = 3;"
_Static_assert(HEX_FORMAT == 3, "IDENTITY has the version too");
#define PAINTED "CREATE TABLE IF NOT EXISTS painted (entry INTEGER PRIMARY KEY, runs TEXT, checksum INTEGER);"

static const char tables[] = IDENTITY
    "CREATE TABLE saves (id INTEGER PRIMARY KEY, checkpoint TEXT UNIQUE, entry INTEGER, about TEXT, checksum INTEGER);"
    "CREATE TABLE chunks (id INTEGER PRIMARY KEY, checksum BLOB UNIQUE, data BLOB);"
    "CREATE TABLE places (save INTEGER, place INTEGER, chunk INTEGER, PRIMARY KEY (save, place)) WITHOUT ROWID;"
    "CREATE INDEX places_by_chunk ON places (chunk);"
    "CREATE TABLE journal (id INTEGER PRIMARY KEY, kind TEXT, data TEXT, checksum INTEGER);" PAINTED;

static void disconnect(hex_database *database) {
    for (size_t i = 0; i < database->statements.count; i++) sqlite3_finalize(database->statements.items[i].prepared);
    database->statements.count = 0;
    sqlite3_close(database->handle);
    database->handle = NULL;
    database->writing = false;
}

/* The file may be anyone's, so nothing in its schema is run. */
static bool connect_to(hex_database *database, int flags, hex_error *error) {
    static const int off[] = {SQLITE_DBCONFIG_ENABLE_TRIGGER, SQLITE_DBCONFIG_ENABLE_VIEW,
                              SQLITE_DBCONFIG_TRUSTED_SCHEMA};
    disconnect(database);
    /* A name such as "file:x" or ":memory:" must stay a name. */
    char *name = !database->path ? hex_copy_text(":memory:")
                                 : hex_format("%s%s", database->path[0] == '/' ? "" : "./", database->path);
    const int code = sqlite3_open_v2(name, &database->handle, flags, database->lacks_locks ? "unix-none" : NULL);
    free(name);
    if (code != SQLITE_OK) {
        disconnect(database);
        return hex_fail(error, "%s", sqlite3_errstr(code));
    }
    for (size_t i = 0; i < HEX_COUNT(off); i++) sqlite3_db_config(database->handle, off[i], 0, NULL);
    sqlite3_db_config(database->handle, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    sqlite3_db_config(database->handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    sqlite3_drop_modules(database->handle, NULL);
    sqlite3_exec(database->handle, "PRAGMA cell_size_check = ON", NULL, NULL, NULL);
    sqlite3_limit(database->handle, SQLITE_LIMIT_LENGTH, HEX_MOST_RECORD_BYTES);
    sqlite3_busy_timeout(database->handle, READERS_WAIT);
    return true;
}

/* SQLite's own locks end when any descriptor of the file is closed, so this comes after `disconnect`. */
static void close_file(hex_database *database) {
    disconnect(database);
    if (database->file >= 0) close(database->file);
    database->file = -1;
}

static bool is_empty(const hex_database *database) { return lseek(database->file, 0, SEEK_END) == 0; }

bool hex_database_init(hex_database *database, const char *path, bool to_keep, hex_error *error) {
    *database = (hex_database){.path = path ? hex_copy_text(path) : NULL, .file = -1, .former = -1};
    if (!path) return true;
    if (to_keep && access(path, F_OK) != 0) {
        if (errno != ENOENT) return hex_fail(error, "%s: %s", path, strerror(errno));
        char *folder = hex_folder_of(path);
        const bool sound = hex_is_folder(folder) || hex_fail(error, "%s: there is no folder %s", path, folder);
        free(folder);
        /* It is made now if it can be, so that a second daemon finds it locked. */
        database->made = sound && close(open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666)) == 0;
        if (!database->made) return sound;
    }
    database->file = to_keep ? hex_lock_world_file(path, 0, error) : hex_open_world_file(path, error);
    if (database->file < 0 && database->made && !hex_world_file_is_kept(path)) unlink(path);
    if (database->file < 0) return hex_fail_at(error, "%s", path);
    if (to_keep && is_empty(database)) return true;
    /* It is opened to write, if it can be, since a kill in a transaction leaves a rollback to do. */
    const int flags = hex_has_write_ahead_log(database->file) && !hex_has_sidecar(path, "-journal")
                          ? SQLITE_OPEN_READONLY
                          : SQLITE_OPEN_READWRITE;
    return (hex_check_world_file(database->file, path, error) && connect_to(database, flags, error)) ||
           hex_fail_at(error, "%s", path);
}

void hex_database_finish(hex_database *database) {
    if (database->file >= 0 && (database->is_draft || (database->made && is_empty(database)))) unlink(database->path);
    close_file(database);
    if (database->former >= 0) close(database->former);
    free(database->statements.items);
    free(database->path);
    *database = (hex_database){.file = -1, .former = -1};
}

void hex_database_salvage(hex_database *database) {
    sqlite3_db_config(database->handle, SQLITE_DBCONFIG_DEFENSIVE, 0, NULL);
    sqlite3_db_config(database->handle, SQLITE_DBCONFIG_WRITABLE_SCHEMA, 1, NULL);
}

bool hex_database_init_draft(hex_database *draft, const hex_database *original, hex_error *error) {
    *draft = (hex_database){
        .path = hex_make_draft(original->file, original->path, error), .file = -1, .former = -1, .is_draft = true};
    if (draft->path) draft->file = hex_lock_world_file(draft->path, 0, error);
    if (draft->path && draft->file < 0) unlink(draft->path);
    return draft->file >= 0;
}

bool hex_database_replace(hex_database *database, hex_database *draft, hex_error *error) {
    disconnect(draft);
    disconnect(database);
    const bool done = hex_put_in_place(draft->path, database->path, error);
    if (done) {
        close_file(database);
        database->file = draft->file;
        draft->file = -1;
    }
    return connect_to(database, SQLITE_OPEN_READWRITE, done ? error : &(hex_error){""}) && done;
}

static bool write_tables(const hex_database *database, hex_error *error) {
    sqlite3 *model = NULL;
    sqlite3_int64 size = 0;
    sqlite3_open(":memory:", &model);
    sqlite3_exec(model, tables, NULL, NULL, NULL);
    unsigned char *bytes = sqlite3_serialize(model, "main", &size, 0);
    sqlite3_close(model);
    if (!bytes) hex_out_of_memory();
    const bool done = hex_fill_world_file(database->file, database->path, bytes, (size_t)size, error);
    sqlite3_free(bytes);
    return done;
}

static bool fill_file(hex_database *database, hex_error *error) {
    if (database->former < 0 || lseek(database->former, 0, SEEK_END) == 0) return write_tables(database, error);
    hex_remove_sidecars(database->path);
    if (!hex_copy_bytes(database->former, database->file, error)) {
        if (ftruncate(database->file, 0) != 0) unlink(database->path);
        return false;
    }
    close(database->former);
    database->former = -1;
    return true;
}

static bool make_file(hex_database *database, hex_error *error) {
    if (database->file < 0) {
        database->file = hex_lock_world_file(database->path, O_CREAT, error);
        if (database->file < 0) return false;
        if (!is_empty(database)) {
            close_file(database);
            return hex_fail(error, "another file has taken its place, and is left alone");
        }
    }
    return hex_lock_for_writing(database->path, &database->file, error) &&
           (!is_empty(database) || fill_file(database, error));
}

static int execute(const hex_database *database, const char *sql) {
    return sqlite3_exec(database->handle, sql, NULL, NULL, NULL);
}

static bool start_writing(hex_database *database, hex_error *error) {
    if (database->file >= 0 && !hex_is_in_place(database->file, database->path)) {
        disconnect(database);
        hex_unlock_world_file(database->file);
        if (database->former < 0) database->former = fcntl(database->file, F_DUPFD_CLOEXEC, 0);
        close_file(database);
        return hex_fail(error, "it was moved or deleted");
    }
    if (database->writing) return true;
    disconnect(database);
    if (database->path && !make_file(database, error)) {
        if (database->file >= 0) connect_to(database, SQLITE_OPEN_READONLY, &(hex_error){""});
        return false;
    }
    if (!connect_to(database, SQLITE_OPEN_READWRITE, error)) return false;
    sqlite3_busy_timeout(database->handle, WRITERS_WAIT);
    database->writing = execute(database, database->path ? "PRAGMA journal_mode = DELETE; PRAGMA synchronous = EXTRA"
                                                         : tables) == SQLITE_OK;
    return database->writing || hex_fail(error, "%s", sqlite3_errmsg(database->handle));
}

/* The first page is changed first, for hex_check_world_file. */
static int begin_exclusive(hex_database *database, int wait) {
    sqlite3_busy_timeout(database->handle, wait);
    errno = 0;
    return execute(database, "BEGIN EXCLUSIVE;" IDENTITY PAINTED);
}

/* Another program can go on reading for as long as it likes, and the world must be saved all the same. That reader may
 * then see the file change under it. The journal is kept as ever, so the file is in no danger. */
static bool begin_writing(hex_database *database, hex_error *error) {
    if (!start_writing(database, error)) return false;
    int code = begin_exclusive(database, database->overrides_readers ? 0 : WRITERS_WAIT);
    database->overrides_readers = code == SQLITE_BUSY;
    if (database->overrides_readers) {
        if (!hex_lock_out_newcomers(database->file, error)) return database->overrides_readers = false;
        database->lacks_locks = true;
        database->writing = false;
        if (!start_writing(database, error)) return false;
        code = begin_exclusive(database, 0);
    }
    if (code != SQLITE_OK) hex_database_note_failure(database);
    return code == SQLITE_OK;
}

static void take_locks_again(hex_database *database) {
    database->lacks_locks = false;
    disconnect(database);
    if (database->file < 0) return;
    hex_let_in_newcomers(database->file);
    connect_to(database, SQLITE_OPEN_READWRITE, &(hex_error){""});
}

void hex_database_begin(hex_database *database, bool to_write) {
    database->is_damaged = false;
    if (to_write)
        database->failed = !begin_writing(database, &database->error);
    else if (!database->handle)
        database->failed = !hex_fail(&database->error, "holds no world");
    else
        hex_sql_row(database, hex_sql(database, "BEGIN", ""));
}

bool hex_database_end(hex_database *database, hex_error *error) {
    for (size_t i = 0; i < database->statements.count; i++) sqlite3_reset(database->statements.items[i].prepared);
    hex_sql_row(database, hex_sql(database, "COMMIT", ""));
    if (database->failed && database->handle) execute(database, "ROLLBACK");
    if (database->lacks_locks) take_locks_again(database);
    if (!database->failed) return true;
    database->failed = false;
    return hex_fail(error, "%s: %s", database->path ? database->path : "the checkpoints", database->error.text);
}
