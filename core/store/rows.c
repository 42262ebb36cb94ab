/* Puts entries, saves and chunks into the tables. Equal chunks are stored once, whichever saves have them. */
#include <inttypes.h>

#include "store/codec.h"
#include "store/writer.h"
#include "world/census.h"

enum { ZSTD_LEVEL = 3 };

typedef struct packer {
    ZSTD_CCtx *context;
    hex_plain_chunk plain;
    unsigned char last_checksum[16];
    int64_t last_id;
    unsigned char packed[ZSTD_COMPRESSBOUND(HEX_PLAIN_BYTES)];
} packer;

static int64_t number_from(hex_database *database, const char *sql) {
    sqlite3_stmt *row = hex_sql(database, sql, "");
    return hex_sql_row(database, row) ? sqlite3_column_int64(row, 0) : 0;
}

static int64_t last_entry(hex_database *database) { return number_from(database, "SELECT max(id) FROM journal"); }

void hex_write_entry(hex_database *database, json_t *entry) {
    const int64_t id = last_entry(database) + 1;
    int64_t checksum = 0;
    json_object_set_new(entry, "id", json_integer(id));
    char *text = hex_record_text(entry, &checksum);
    hex_sql_row(database, hex_sql(database, "INSERT INTO journal VALUES (?, ?, ?, ?)", "itti", id,
                                  json_string_value(json_object_get(entry, "kind")), text, checksum));
    free(text);
}

static int64_t store_chunk(hex_database *database, packer *job, const hex_chunk *chunk) {
    const hex_plain_chunk *plain = &job->plain;
    hex_flatten_chunk(chunk, &job->plain);
    if (job->last_id && memcmp(job->last_checksum, plain->checksum, sizeof plain->checksum) == 0) return job->last_id;
    memcpy(job->last_checksum, plain->checksum, sizeof plain->checksum);
    sqlite3_stmt *row =
        hex_sql(database, "SELECT id FROM chunks WHERE checksum = ?", "b", plain->checksum, sizeof plain->checksum);
    if (hex_sql_row(database, row)) return job->last_id = sqlite3_column_int64(row, 0);
    const size_t size =
        ZSTD_compressCCtx(job->context, job->packed, sizeof job->packed, plain->bytes, plain->size, ZSTD_LEVEL);
    if (ZSTD_isError(size)) database->failed = !hex_fail(&database->error, "%s", ZSTD_getErrorName(size));
    hex_sql_row(database, hex_sql(database, "INSERT INTO chunks VALUES (NULL, ?, ?)", "bb", plain->checksum,
                                  sizeof plain->checksum, job->packed, size));
    return job->last_id = database->failed ? 0 : sqlite3_last_insert_rowid(database->handle);
}

static uint64_t store_cells(hex_database *database, const hex_snapshot *snapshot, uint64_t *hashes) {
    packer *job = hex_new(1, sizeof *job);
    job->context = ZSTD_createCCtx();
    hex_peek room;
    for (size_t i = 0; i < snapshot->chunks.count && !database->failed; i++) {
        const hex_placed_chunk *chunk = &snapshot->chunks.items[i];
        const hex_chunk *cells = hex_packed_peek(chunk->cells, &room);
        hashes[chunk->index] = hex_chunk_hash(snapshot->registry, &snapshot->grid, chunk->index, cells);
        const int64_t id = store_chunk(database, job, cells);
        hex_sql_row(
            database,
            hex_sql(database,
                    "INSERT INTO places VALUES (0, ?1, ?2) ON CONFLICT DO UPDATE SET chunk = ?2 WHERE chunk != ?2",
                    "ii", (int64_t)chunk->index, id));
    }
    hex_sql_row(database, hex_sql(database, "DELETE FROM places WHERE save = 0 AND place >= ?", "i",
                                  (int64_t)snapshot->grid.count));
    ZSTD_freeCCtx(job->context);
    free(job);
    uint64_t hash = snapshot->agents_hash;
    for (int32_t index = 0; index < snapshot->grid.count; index++) hash += hashes[index];
    return hash;
}

static void drop_unused_chunks(hex_database *database) {
    hex_sql_row(
        database,
        hex_sql(database, "DELETE FROM chunks WHERE NOT EXISTS (SELECT 1 FROM places WHERE chunk = chunks.id)", ""));
}

void hex_forget_checkpoint(hex_database *database, const char *name) {
    hex_sql_row(
        database,
        hex_sql(database, "DELETE FROM places WHERE save IN (SELECT id FROM saves WHERE checkpoint = ?)", "t", name));
    hex_sql_row(database, hex_sql(database, "DELETE FROM saves WHERE checkpoint = ?", "t", name));
    drop_unused_chunks(database);
}

static int64_t next_save(hex_database *database) { return number_from(database, "SELECT max(id) FROM saves") + 1; }

static void copy_latest(hex_database *database, const char *checkpoint) {
    const int64_t id = next_save(database);
    hex_sql_row(database,
                hex_sql(database, "INSERT INTO saves SELECT ?, ?, entry, about, checksum FROM saves WHERE id = 0", "it",
                        id, checkpoint));
    hex_sql_row(database,
                hex_sql(database, "INSERT INTO places SELECT ?, place, chunk FROM places WHERE save = 0", "i", id));
}

void hex_write_save(hex_database *database, json_t *about, const hex_snapshot *snapshot, uint64_t *hashes) {
    json_t *hash = json_sprintf("%016" PRIx64, store_cells(database, snapshot, hashes));
    json_t *entry = json_pack("{s:s, s:O, s:O}", "kind", snapshot->starts ? "start" : "hash", "tick",
                              json_object_get(about, "tick"), "hash", hash);
    if (snapshot->starts)
        json_object_update_new(entry,
                               json_pack("{s:I, s:I}", "save", (json_int_t)next_save(database), "after",
                                         (json_int_t)(snapshot->after ? snapshot->after : last_entry(database))));
    hex_write_entry(database, entry);
    json_decref(entry);

    const int64_t last = last_entry(database);
    int64_t checksum = 0;
    json_object_update_new(about, json_pack("{s:o, s:I}", "hash", hash, "entry", (json_int_t)last));
    char *text = hex_record_text(about, &checksum);
    hex_sql_row(database, hex_sql(database, "INSERT OR REPLACE INTO saves VALUES (0, NULL, ?, ?, ?)", "iti", last, text,
                                  checksum));
    free(text);
    if (snapshot->starts) copy_latest(database, NULL);
    if (snapshot->checkpoint) {
        hex_forget_checkpoint(database, snapshot->checkpoint);
        copy_latest(database, snapshot->checkpoint);
    } else {
        drop_unused_chunks(database);
    }
}
