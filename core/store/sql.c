/* Runs statements, and reads and writes checked JSON. */
#include <errno.h>
#include <stdarg.h>
#include <string.h>
#include <xxhash.h>

#include "store/database.h"

bool hex_database_damaged(hex_database *database, const char *what) {
    if (database->failed) return false;
    hex_error_set(&database->error, "is damaged: %s", what);
    database->failed = database->is_damaged = true;
    return false;
}

void hex_database_note_failure(hex_database *database) {
    const int cause = errno; /* SQLite does not keep that of a failed commit */
    const int code = sqlite3_errcode(database->handle) & 0xff;
    const char *text = sqlite3_errmsg(database->handle);
    if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB || code == SQLITE_ERROR || code == SQLITE_TOOBIG)
        hex_database_damaged(database, text);
    else if (sqlite3_extended_errcode(database->handle) == SQLITE_READONLY_DIRECTORY)
        hex_error_set(&database->error, "its folder cannot be written to");
    else if (code == SQLITE_IOERR && cause)
        hex_error_set(&database->error, "%s (%s)", text, strerror(cause));
    else
        hex_error_set(&database->error, "%s", text);
    database->failed = true;
}

static sqlite3_stmt *prepare(hex_database *database, const char *sql) {
    for (size_t i = 0; i < database->statements.count; i++)
        if (database->statements.items[i].sql == sql) return database->statements.items[i].prepared;
    sqlite3_stmt *prepared = NULL;
    if (sqlite3_prepare_v2(database->handle, sql, -1, &prepared, NULL) != SQLITE_OK) return NULL;
    *HEX_PUSH(database->statements) = (hex_statement){sql, prepared};
    return prepared;
}

sqlite3_stmt *hex_sql(hex_database *database, const char *sql, const char *types, ...) {
    if (database->failed) return NULL;
    sqlite3_stmt *statement = prepare(database, sql);
    int code = statement ? SQLITE_OK : SQLITE_ERROR;
    sqlite3_reset(statement);
    va_list arguments;
    va_start(arguments, types);
    for (int i = 0; code == SQLITE_OK && types[i]; i++) {
        if (types[i] == 'i') {
            code = sqlite3_bind_int64(statement, i + 1, va_arg(arguments, int64_t));
        } else if (types[i] == 't') {
            code = sqlite3_bind_text(statement, i + 1, va_arg(arguments, const char *), -1, SQLITE_STATIC);
        } else {
            const void *bytes = va_arg(arguments, const void *);
            code = sqlite3_bind_blob64(statement, i + 1, bytes, va_arg(arguments, size_t), SQLITE_STATIC);
        }
    }
    va_end(arguments);
    if (code != SQLITE_OK) hex_database_note_failure(database);
    return code == SQLITE_OK ? statement : NULL;
}

bool hex_sql_row(hex_database *database, sqlite3_stmt *statement) {
    if (database->failed || !statement) return false;
    errno = 0;
    const int code = sqlite3_step(statement);
    if (code != SQLITE_ROW && code != SQLITE_DONE) hex_database_note_failure(database);
    return code == SQLITE_ROW;
}

json_t *hex_sql_record(hex_database *database, sqlite3_stmt *statement, int column) {
    const char *text = (const char *)sqlite3_column_text(statement, column);
    const size_t size = (size_t)sqlite3_column_bytes(statement, column);
    const bool is_whole = text && (int64_t)XXH3_64bits(text, size) == sqlite3_column_int64(statement, column + 1);
    json_t *record = is_whole ? json_loadb(text, size, 0, NULL) : NULL;
    if (!record) hex_database_damaged(database, "a record fails its checksum");
    return record;
}

char *hex_record_text(const json_t *record, int64_t *checksum) {
    char *text = json_dumps(record, JSON_COMPACT);
    *checksum = text ? (int64_t)XXH3_64bits(text, strlen(text)) : 0;
    return text;
}
