/* A world's SQLite database: its tables, its transactions, and statements on it. docs/format.md describes the file.
 * One thread uses it at a time. */
#ifndef HEX_STORE_DATABASE_H
#define HEX_STORE_DATABASE_H

#include <jansson.h>
#include <sqlite3.h>
#include <stdint.h>

#include "base/memory.h"
#include "store/file.h"

enum { HEX_LATEST_SAVE = 0, HEX_MOST_RECORD_BYTES = 64 << 20 };

typedef struct hex_statement {
    const char *sql;
    sqlite3_stmt *prepared;
} hex_statement;

typedef struct hex_database {
    char *path;      /* null for one in memory */
    int file;        /* holds the lock; or -1 */
    sqlite3 *handle; /* null while the file cannot be made */
    bool made;       /* the file was not there before */
    bool is_draft;
    bool overrides_readers; /* the last transaction that wrote did not wait for one */
    bool lacks_locks;       /* the connection takes none of SQLite's, so that it need not wait */
    int former;             /* the file that was moved or deleted, from which to make it anew; or -1 */
    bool writing;           /* it has been accepted, and opened for that */
    HEX_ARRAY(hex_statement) statements;
    bool failed;     /* the first error sticks until hex_database_end */
    bool is_damaged; /* that was the cause, in the last transaction */
    hex_error error;
} hex_database;

/* Changes no file. With `to_keep`, it takes the lock, and the file need not exist. Finish it even if this fails. */
bool hex_database_init(hex_database *database, const char *path, bool to_keep, hex_error *error);
void hex_database_finish(hex_database *database);

/* A new, empty one beside another's file. Finishing it deletes it, unless it has replaced that one. */
bool hex_database_init_draft(hex_database *draft, const hex_database *original, hex_error *error);
/* Puts a draft in the place of the file, with the lock. */
bool hex_database_replace(hex_database *database, hex_database *draft, hex_error *error);

/* From now on it reads what it can of a file that is cut short. */
void hex_database_salvage(hex_database *database);

/* A transaction. One that writes first makes the file, if need be. After any failure, `end` undoes it all. */
void hex_database_begin(hex_database *database, bool to_write);
bool hex_database_end(hex_database *database, hex_error *error);
/* Fails the transaction with "PATH: is damaged: WHAT". Returns false. */
bool hex_database_damaged(hex_database *database, const char *what);

/* Fails it with SQLite's last error. */
void hex_database_note_failure(hex_database *database);

/* `sql` must be a constant. `types` has a letter for each argument: i for int64_t, t for text, which may be null, b for
 * a pointer and a size_t. They must last until the rows have been read. Null after a failure. */
sqlite3_stmt *hex_sql(hex_database *database, const char *sql, const char *types, ...);
/* Steps to the next row; or runs a statement that has none. */
bool hex_sql_row(hex_database *database, sqlite3_stmt *statement);

/* A record is JSON in one column, with its checksum in the next. Both return null after a failure. */
json_t *hex_sql_record(hex_database *database, sqlite3_stmt *statement, int column);
char *hex_record_text(const json_t *record, int64_t *checksum);

#endif
