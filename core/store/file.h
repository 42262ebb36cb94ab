/* A world's file as bytes: its header, its keeper's lock, and copies of it. Errors leave out the path. */
#ifndef HEX_STORE_FILE_H
#define HEX_STORE_FILE_H

#include <stddef.h>

#include "base/error.h"

enum { HEX_FORMAT = 3 };

/* These give a descriptor, or -1. SQLite's own locks end when the process closes any descriptor of the file. */
int hex_open_world_file(const char *path, hex_error *error);
/* It holds the keeper's lock. A file that cannot be written is opened to read, and then keeps only writers out.
 * `flags` are added to open's. */
int hex_lock_world_file(const char *path, int flags, hex_error *error);
/* The same, to write, in the place of a descriptor that only reads. After a failure that one is as it was. */
bool hex_lock_for_writing(const char *path, int *file, hex_error *error);

void hex_unlock_world_file(int file);

/* Takes the locks by which SQLite keeps out writers and new readers, but not the one that waits for present readers. */
bool hex_lock_out_newcomers(int file, hex_error *error);
void hex_let_in_newcomers(int file);

/* Whether a process keeps the world in this file. Do not ask while this one has it open. */
bool hex_world_file_is_kept(const char *path);
bool hex_is_in_place(int file, const char *path);

/* Call it before SQLite sees the file, since merely opening one can make that roll a journal back. */
bool hex_check_world_file(int file, const char *path, hex_error *error);
/* Whether it is in SQLite's WAL mode, as a kill left those of earlier releases. */
bool hex_has_write_ahead_log(int file);
/* Whether SQLite's file with this ending, beside the world's, holds anything. */
bool hex_has_sidecar(const char *path, const char *ending);
void hex_remove_sidecars(const char *path);

/* Into an empty file, in one write, so that a kill leaves either nothing or all. */
bool hex_fill_world_file(int file, const char *path, const void *bytes, size_t size, hex_error *error);
/* The name of a new, empty file beside the world's, with the same permissions; or null. */
char *hex_make_draft(int file, const char *path, hex_error *error);
bool hex_copy_bytes(int from, int to, hex_error *error);
/* Renames a draft over the file that `path` leads to. */
bool hex_put_in_place(const char *draft, const char *path, hex_error *error);
/* Copies the file and its log to "PATH.ENDING", with a number if that is taken. Returns the copy's name, or null. */
char *hex_keep_original(int file, const char *path, const char *ending, hex_error *error);

#endif
