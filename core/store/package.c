/* Reads and writes the table `files`, trusting nothing in it. */
#include "store/package.h"

#include <string.h>
#include <strings.h>
#include <xxhash.h>
#include <zstd.h>

#include "base/mix.h"
#include "base/text.h"

void hex_package_finish(hex_package *package) {
    for (size_t i = 0; i < package->files.count; i++) {
        free(package->files.items[i].name);
        free(package->files.items[i].bytes.items);
    }
    free(package->files.items);
    *package = (hex_package){0};
}

bool hex_is_packed_name(const char *name) {
    if (strlen(name) > HEX_LONGEST_PACKED_NAME) return false;
    char *copy = hex_copy_text(name);
    hex_make_printable(copy);
    bool sound = strcmp(copy, name) == 0 && !strchr(name, '\\');
    hex_lower_ascii(copy);
    sound = sound && !hex_ends_with(copy, ".so") && !strstr(copy, ".hexworld");
    free(copy);
    for (const char *part = name; sound; part++) {
        sound = !strchr("/.~", *part); /* which finds the terminator too */
        part = strchr(part, '/');
        if (!part) break;
    }
    return sound;
}

static bool collide(const char *one, const char *other) {
    const size_t size = HEX_MIN(strlen(one), strlen(other));
    return strncasecmp(one, other, size) == 0 && strchr("/", one[size]) && strchr("/", other[size]);
}

const hex_packed_file *hex_package_collision(const hex_package *package, const char *name) {
    for (size_t i = 0; i < package->files.count; i++)
        if (collide(package->files.items[i].name, name)) return &package->files.items[i];
    return NULL;
}

hex_packed_file *hex_package_find(const hex_package *package, const char *name) {
    for (size_t i = 0; i < package->files.count; i++)
        if (strcmp(package->files.items[i].name, name) == 0) return &package->files.items[i];
    return NULL;
}

static bool check_bulk(size_t count, size_t size, hex_error *error) {
    return (count <= HEX_MOST_PACKED_FILES && size <= HEX_MOST_PACKED_BYTES) ||
           hex_fail(error, "a packed world has at most %d files, of %d MiB together", HEX_MOST_PACKED_FILES,
                    HEX_MOST_PACKED_BYTES >> 20);
}

bool hex_package_add(hex_package *package, const char *name, hex_bytes bytes, hex_error *error) {
    bool sound = hex_is_packed_name(name) || hex_fail(error, "a packed file may not be named \"%.240s\"", name);
    const hex_packed_file *other = sound ? hex_package_collision(package, name) : NULL;
    if (other) sound = hex_fail(error, "the packed files \"%s\" and \"%s\" collide", other->name, name);
    if (!sound || !check_bulk(package->files.count + 1, package->size + bytes.count, error)) {
        hex_make_printable(error->text);
        free(bytes.items);
        return false;
    }
    *HEX_PUSH(package->files) = (hex_packed_file){hex_copy_text(name), bytes};
    package->size += bytes.count;
    return true;
}

static uint64_t checksum_of(const char *name, const hex_bytes *bytes) {
    return XXH3_64bits_withSeed(bytes->items, bytes->count, XXH3_64bits(name, strlen(name)));
}

uint64_t hex_package_digest(const hex_package *package) {
    uint64_t digest = 0;
    for (size_t i = 0; i < package->files.count; i++)
        digest = hex_mix(digest, checksum_of(package->files.items[i].name, &package->files.items[i].bytes));
    return digest;
}

bool hex_has_package(hex_database *database) {
    return hex_sql_row(database, hex_sql(database, "SELECT 1 FROM sqlite_schema WHERE name = 'files'", ""));
}

/* Before anything is decompressed. */
static void check_sizes(hex_database *database) {
    sqlite3_stmt *row = hex_sql(database, "SELECT size FROM files", "");
    size_t count = 0, total = 0;
    while (hex_sql_row(database, row)) {
        total += HEX_MIN((uint64_t)sqlite3_column_int64(row, 0), HEX_MOST_PACKED_BYTES + 1ULL);
        database->failed = !check_bulk(++count, total, &database->error);
    }
    if (!count) hex_database_damaged(database, "its config is missing");
}

static void read_file(hex_database *database, sqlite3_stmt *row, hex_package *package) {
    const char *name = (const char *)sqlite3_column_text(row, 0);
    const size_t size = HEX_MIN((uint64_t)sqlite3_column_int64(row, 1), HEX_MOST_PACKED_BYTES);
    const void *data = sqlite3_column_blob(row, 2);
    hex_bytes bytes = {.items = hex_new(size + 1, 1), .count = size, .capacity = size + 1};
    if (name && data && ZSTD_decompress(bytes.items, size, data, (size_t)sqlite3_column_bytes(row, 2)) == size &&
        (int64_t)checksum_of(name, &bytes) == sqlite3_column_int64(row, 3)) {
        database->failed = !hex_package_add(package, name, bytes, &database->error);
        return;
    }
    free(bytes.items);
    hex_database_damaged(database, "a packed file fails its checksum");
}

void hex_read_package(hex_database *database, hex_package *package) {
    if (!hex_has_package(database)) return;
    check_sizes(database);
    sqlite3_stmt *row = hex_sql(database, "SELECT name, size, data, checksum FROM files ORDER BY id", "");
    while (hex_sql_row(database, row)) read_file(database, row, package);
}

void hex_write_package(hex_database *database, const hex_package *package) {
    hex_sql_row(database, hex_sql(database,
                                  "CREATE TABLE files (id INTEGER PRIMARY KEY, name TEXT, size INTEGER, data BLOB, "
                                  "checksum INTEGER)",
                                  ""));
    for (size_t i = 0; i < package->files.count && !database->failed; i++) {
        const hex_packed_file *file = &package->files.items[i];
        const size_t room = ZSTD_compressBound(file->bytes.count);
        void *data = hex_new(room, 1);
        const size_t size = ZSTD_compress(data, room, file->bytes.items, file->bytes.count, ZSTD_CLEVEL_DEFAULT);
        if (ZSTD_isError(size)) hex_out_of_memory();
        if (size > HEX_MOST_RECORD_BYTES - 1024)
            database->failed =
                !hex_fail(&database->error, "%s is too large: a packed file has at most %d MiB, compressed", file->name,
                          HEX_MOST_RECORD_BYTES >> 20);
        hex_sql_row(database,
                    hex_sql(database, "INSERT INTO files VALUES (NULL, ?, ?, ?, ?)", "tibi", file->name,
                            (int64_t)file->bytes.count, data, size, (int64_t)checksum_of(file->name, &file->bytes)));
        free(data);
    }
}
