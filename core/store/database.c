/* Opens, locks, makes and closes the file. It is in WAL mode only while it is being written to. */
#include "store/database.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/file.h"

enum { APPLICATION = 0x48657857 /* "HexW" */, MODE_AT = 18, VERSION_AT = 60, APPLICATION_AT = 68, HEADER_BYTES = 100 };

static const char tables[] =
    "PRAGMA application_id = 1214609495; PRAGMA user_version = 1;"
    "CREATE TABLE saves (id INTEGER PRIMARY KEY, checkpoint TEXT UNIQUE, entry INTEGER, about TEXT, checksum INTEGER);"
    "CREATE TABLE chunks (id INTEGER PRIMARY KEY, checksum BLOB UNIQUE, data BLOB);"
    "CREATE TABLE places (save INTEGER, place INTEGER, chunk INTEGER, PRIMARY KEY (save, place)) WITHOUT ROWID;"
    "CREATE INDEX places_by_chunk ON places (chunk);"
    "CREATE TABLE journal (id INTEGER PRIMARY KEY, kind TEXT, data TEXT, checksum INTEGER);";

static uint32_t big_endian(const unsigned char *bytes) {
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

/* Before SQLite sees the file, since merely opening one can make it roll a journal back. */
static bool check_header(int file, hex_error *error) {
    unsigned char header[HEADER_BYTES] = {0};
    const ssize_t size = pread(file, header, sizeof header, 0);
    if (size < 0) return hex_fail(error, "%s", strerror(errno));
    if (size == 0) return hex_fail(error, "is empty");
    if (memcmp(header, "SQLite format 3", HEX_MIN((size_t)size, 16)) != 0)
        return hex_fail(error, "is not a hexworld world, or its start is damaged");
    if (size < HEADER_BYTES) return hex_fail(error, "is damaged: it is cut short");
    if (big_endian(header + APPLICATION_AT) != APPLICATION)
        return hex_fail(error, "is not a hexworld world, but another program's SQLite database");
    const uint32_t version = big_endian(header + VERSION_AT);
    if (version == 0) return hex_fail(error, "is damaged: it has no format version");
    return version <= HEX_FORMAT ||
           hex_fail(error, "has format version %u, from a newer hexworld; this one reads up to %d", version,
                    HEX_FORMAT);
}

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
    const int code = sqlite3_open_v2(name, &database->handle, flags, NULL);
    free(name);
    if (code != SQLITE_OK) {
        disconnect(database);
        return hex_fail(error, "%s", sqlite3_errstr(code));
    }
    for (size_t i = 0; i < HEX_COUNT(off); i++) sqlite3_db_config(database->handle, off[i], 0, NULL);
    sqlite3_db_config(database->handle, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    sqlite3_db_config(database->handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    sqlite3_limit(database->handle, SQLITE_LIMIT_LENGTH, HEX_MOST_RECORD_BYTES);
    sqlite3_busy_timeout(database->handle, 5000);
    return true;
}

static bool open_file(hex_database *database, int flags, bool lock, off_t *size, hex_error *error) {
    struct stat status;
    database->file = open(database->path, flags | O_CLOEXEC | O_NONBLOCK, 0666);
    if (database->file < 0 || fstat(database->file, &status) != 0) return hex_fail(error, "%s", strerror(errno));
    *size = status.st_size;
    if (!S_ISREG(status.st_mode))
        return hex_fail(error, S_ISDIR(status.st_mode) ? "is a folder" : "is not a plain file");
    return !lock || flock(database->file, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK ||
           hex_fail(error, "another hexworld has this world open; end it, or give another --world");
}

/* SQLite's own locks end when any descriptor of the file is closed, so this comes after `disconnect`. */
static void close_file(hex_database *database) {
    disconnect(database);
    if (database->file >= 0) close(database->file);
    database->file = -1;
}

static bool has_sidecar(const char *path, const char *ending) {
    char *sidecar = hex_format("%s%s", path, ending);
    const bool found = access(sidecar, F_OK) == 0;
    free(sidecar);
    return found;
}

static bool has_bytes(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && status.st_size > 0;
}

/* A file that was closed has no log, but SQLite would lay one over it, as when a backup is put back after a kill.
 * The log is looked at twice, since a daemon may be opening or closing the file meanwhile. */
static bool check_log(const hex_database *database, hex_error *error) {
    char *real = realpath(database->path, NULL), *log = hex_format("%s-wal", real ? real : database->path);
    unsigned char mode = 0;
    const bool is_foreign =
        has_bytes(log) && pread(database->file, &mode, 1, MODE_AT) == 1 && mode == 1 && has_bytes(log);
    if (is_foreign) hex_error_set(error, "%s is the log of another file that had this name; move it away", log);
    free(log);
    free(real);
    return !is_foreign;
}

bool hex_database_init(hex_database *database, const char *path, bool to_keep, hex_error *error) {
    *database = (hex_database){.path = path ? hex_copy_text(path) : NULL, .file = -1};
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
    off_t size = 0;
    if (!open_file(database, O_RDONLY, to_keep, &size, error)) {
        database->made = false;
        return hex_fail_at(error, "%s", path);
    }
    if (size == 0 && to_keep) return true;
    /* A kill as the journal's mode was being changed leaves a rollback to do. */
    const int flags = has_sidecar(path, "-journal") ? SQLITE_OPEN_READWRITE : SQLITE_OPEN_READONLY;
    return (check_header(database->file, error) && check_log(database, error) && connect_to(database, flags, error)) ||
           hex_fail_at(error, "%s", path);
}

static bool is_in_place(const hex_database *database) {
    struct stat held, named;
    return fstat(database->file, &held) == 0 && stat(database->path, &named) == 0 && held.st_ino == named.st_ino;
}

/* A file that was moved takes in its log too, but the log's name may by now be another world's, so it is not removed.
 */
static void empty_log(hex_database *database) {
    if (!database->writing || !database->path) return;
    if (is_in_place(database))
        sqlite3_exec(database->handle, "PRAGMA journal_mode = DELETE", NULL, NULL, NULL);
    else
        sqlite3_wal_checkpoint_v2(database->handle, NULL, SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
}

void hex_database_finish(hex_database *database) {
    empty_log(database);
    if (database->path && database->made && lseek(database->file, 0, SEEK_END) == 0) unlink(database->path);
    close_file(database);
    free(database->statements.items);
    free(database->path);
    *database = (hex_database){.file = -1};
}

/* SQLite would take an earlier world's log for the new one's. */
static void remove_sidecars(const char *path) {
    static const char *const endings[] = {"-wal", "-shm", "-journal"};
    char *real = realpath(path, NULL);
    for (size_t i = 0; real && i < HEX_COUNT(endings); i++) {
        char *sidecar = hex_format("%s%s", real, endings[i]);
        unlink(sidecar);
        free(sidecar);
    }
    free(real);
}

/* In one write, so that a kill leaves either nothing or a sound file. */
static bool write_tables(const hex_database *database, hex_error *error) {
    sqlite3 *model = NULL;
    sqlite3_int64 size = 0;
    sqlite3_open(":memory:", &model);
    sqlite3_exec(model, tables, NULL, NULL, NULL);
    unsigned char *bytes = sqlite3_serialize(model, "main", &size, 0);
    sqlite3_close(model);
    remove_sidecars(database->path);
    const int file = open(database->path, O_WRONLY | O_CLOEXEC);
    const ssize_t written = file < 0 ? -1 : write(file, bytes, (size_t)size);
    const bool done = bytes && written == size && fsync(file) == 0;
    if (!done) hex_error_set(error, "%s", strerror(written >= 0 && written < size ? ENOSPC : errno));
    if (!done && written > 0 && ftruncate(file, 0) != 0) unlink(database->path);
    if (file >= 0) close(file);
    sqlite3_free(bytes);
    char *name = hex_folder_of(database->path);
    const int folder = open(name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0) fsync(folder), close(folder);
    free(name);
    return done;
}

static bool make_file(hex_database *database, hex_error *error) {
    off_t size = 0;
    bool sound =
        database->file >= 0 || (open_file(database, O_RDONLY | O_CREAT, true, &size, error) &&
                                (size == 0 || hex_fail(error, "another file has taken its place, and is left alone")));
    if (!sound) close_file(database);
    return sound && (lseek(database->file, 0, SEEK_END) > 0 || write_tables(database, error));
}

static bool start_writing(hex_database *database, hex_error *error) {
    if (database->file >= 0 && !is_in_place(database)) {
        empty_log(database);
        close_file(database);
        return hex_fail(error, "it was moved or deleted");
    }
    if (database->writing) return true;
    disconnect(database);
    if (database->path && !make_file(database, error)) return false;
    if (database->path && access(database->path, W_OK) != 0) {
        const int cause = errno;
        connect_to(database, SQLITE_OPEN_READONLY, error);
        return hex_fail(error, "%s", strerror(cause));
    }
    if (!connect_to(database, SQLITE_OPEN_READWRITE, error)) return false;
    const char *setup =
        !database->path ? tables
                        : "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA journal_size_limit = 4194304";
    database->writing = sqlite3_exec(database->handle, setup, NULL, NULL, NULL) == SQLITE_OK;
    if (!database->writing && sqlite3_extended_errcode(database->handle) == SQLITE_READONLY_DIRECTORY)
        return hex_fail(error, "its folder cannot be written to");
    return database->writing || hex_fail(error, "%s", sqlite3_errmsg(database->handle));
}

void hex_database_begin(hex_database *database, bool to_write) {
    if (to_write && !start_writing(database, &database->error)) database->failed = true;
    if (!database->failed && !database->handle) database->failed = !hex_fail(&database->error, "holds no world");
    hex_sql_row(database, hex_sql(database, to_write ? "BEGIN IMMEDIATE" : "BEGIN", ""));
}

bool hex_database_end(hex_database *database, hex_error *error) {
    for (size_t i = 0; i < database->statements.count; i++) sqlite3_reset(database->statements.items[i].prepared);
    hex_sql_row(database, hex_sql(database, "COMMIT", ""));
    if (!database->failed) return true;
    if (database->handle) sqlite3_exec(database->handle, "ROLLBACK", NULL, NULL, NULL);
    database->failed = false;
    return hex_fail(error, "%s: %s", database->path ? database->path : "the checkpoints", database->error.text);
}
