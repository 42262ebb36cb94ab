/* Puts entries and saves into the tables. */
#include "store/rows.h"

#include <inttypes.h>

#include "store/chunks.h"
#include "store/save_metadata.h"
#include "world/census.h"
#include "world/contents.h"

typedef HEX_ARRAY(int64_t) id_list;

void hex_new_save_finish(hex_new_save *save) {
    for (size_t i = 0; i < save->chunks.count; i++) hex_packed_release(save->chunks.items[i].cells);
    free(save->chunks.items);
    free(save->checkpoint);
    json_decref(save->about);
    *save = (hex_new_save){0};
}

static bool check_cells(const hex_new_save *save, const hex_world *world, uint64_t *hashes, hex_error *error) {
    hex_peek room;
    for (size_t i = 0; i < save->chunks.count; i++) {
        const int32_t index = save->chunks.items[i].index;
        const hex_chunk *cells = hex_packed_peek(save->chunks.items[i].cells, &room);
        if (!hex_check_chunk(world->registry, &world->grid, index, cells, error)) {
            if (!save->clears_spoilt_cells) return false;
            hex_packed *cleared = hex_clear_spoilt_cells(world->registry, &world->grid, index, cells);
            hex_packed_release(save->chunks.items[i].cells);
            cells = hex_packed_peek(save->chunks.items[i].cells = cleared, &room);
        }
        hashes[index] = hex_chunk_hash(world->registry, &world->grid, index, cells);
    }
    return true;
}

/* The names and the agents are read back from the record, since that is all that the file will have. */
bool hex_check_save(const hex_new_save *save, uint64_t *hashes, hex_error *error) {
    hex_world world = {0};
    world.registry = hex_read_names(save->about, world.counters);
    const bool sound = ((hex_read_frame(save->about, &world.grid, &world.tick, &world.seed) &&
                         world.grid.count == save->chunk_count) ||
                        hex_fail(error, "its size or its tick is out of range")) &&
                       hex_read_agents(save->about, &world, error) && check_cells(save, &world, hashes, error);
    uint64_t hash = hex_agents_hash(&world.agents, world.registry);
    for (int32_t index = 0; index < save->chunk_count; index++) hash += hashes[index];
    json_object_set_new(save->about, "hash", json_sprintf("%016" PRIx64, hash));
    hex_registry_destroy(world.registry);
    hex_focus_finish(&world.focus);
    free(world.agents.items);
    return sound;
}

static int64_t number_in(hex_database *database, sqlite3_stmt *row) {
    return hex_sql_row(database, row) ? sqlite3_column_int64(row, 0) : 0;
}

static int64_t last_entry(hex_database *database) {
    return number_in(database, hex_sql(database, "SELECT max(id) FROM journal", ""));
}

static int64_t next_save(hex_database *database) {
    return number_in(database, hex_sql(database, "SELECT max(id) FROM saves", "")) + 1;
}

/* The statement takes a number, a record and its checksum. */
static void put_record(hex_database *database, const char *sql, int64_t number, const json_t *record) {
    int64_t checksum = 0;
    char *text = hex_record_text(record, &checksum);
    hex_sql_row(database, hex_sql(database, sql, "iti", number, text, checksum));
    free(text);
}

void hex_write_entry(hex_database *database, json_t *entry) {
    const int64_t id = last_entry(database) + 1;
    const json_t *runs = json_object_get(entry, "runs");
    if (runs) put_record(database, "INSERT OR REPLACE INTO painted VALUES (?, ?, ?)", id, runs);
    json_object_del(entry, "runs");
    json_object_set_new(entry, "id", json_integer(id));
    put_record(database, "INSERT INTO journal VALUES (?1, ?2 ->> 'kind', ?2, ?3)", id, entry);
}

static void drop_unused_chunks(hex_database *database) {
    hex_sql_row(
        database,
        hex_sql(database, "DELETE FROM chunks WHERE NOT EXISTS (SELECT 1 FROM places WHERE chunk = chunks.id)", ""));
}

static void store_cells(hex_database *database, const hex_new_save *save) {
    hex_chunk_coder *coder = hex_chunk_coder_create();
    id_list replaced = {0};
    hex_peek room;
    for (size_t i = 0; i < save->chunks.count && !database->failed; i++) {
        const int64_t place = save->chunks.items[i].index;
        const int64_t id = hex_store_chunk(database, coder, hex_packed_peek(save->chunks.items[i].cells, &room));
        const int64_t old =
            number_in(database, hex_sql(database, "SELECT chunk FROM places WHERE save = 0 AND place = ?", "i", place));
        if (old == id) continue;
        if (old) *HEX_PUSH(replaced) = old;
        hex_sql_row(database, hex_sql(database, "INSERT OR REPLACE INTO places VALUES (0, ?, ?)", "ii", place, id));
    }
    for (size_t i = 0; i < replaced.count; i++)
        hex_sql_row(database,
                    hex_sql(database,
                            "DELETE FROM chunks WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM places WHERE chunk = ?1)",
                            "i", replaced.items[i]));
    hex_sql_row(database,
                hex_sql(database, "DELETE FROM places WHERE save = 0 AND place >= ?", "i", (int64_t)save->chunk_count));
    if (!database->failed && sqlite3_changes(database->handle)) drop_unused_chunks(database);
    free(replaced.items);
    hex_chunk_coder_destroy(coder);
}

void hex_forget_checkpoint(hex_database *database, const char *name) {
    hex_sql_row(
        database,
        hex_sql(database, "DELETE FROM places WHERE save IN (SELECT id FROM saves WHERE checkpoint = ?)", "t", name));
    hex_sql_row(database, hex_sql(database, "DELETE FROM saves WHERE checkpoint = ?", "t", name));
    if (!database->failed && sqlite3_changes(database->handle)) drop_unused_chunks(database);
}

static void copy_latest(hex_database *database, const char *checkpoint) {
    const int64_t id = next_save(database);
    hex_sql_row(database,
                hex_sql(database, "INSERT INTO saves SELECT ?, ?, entry, about, checksum FROM saves WHERE id = 0", "it",
                        id, checkpoint));
    hex_sql_row(database,
                hex_sql(database, "INSERT INTO places SELECT ?, place, chunk FROM places WHERE save = 0", "i", id));
}

static void write_mark(hex_database *database, const hex_new_save *save) {
    json_t *entry = json_pack("{s:s, s:O, s:O}", "kind", save->starts ? "start" : "hash", "tick",
                              json_object_get(save->about, "tick"), "hash", json_object_get(save->about, "hash"));
    if (save->starts) {
        const int64_t after = save->after == HEX_AFTER_THE_LAST ? last_entry(database) : HEX_MAX(save->after, 0);
        json_object_update_new(
            entry, json_pack("{s:I, s:I}", "save", (json_int_t)next_save(database), "after", (json_int_t)after));
    }
    hex_write_entry(database, entry);
    json_decref(entry);
}

void hex_write_save(hex_database *database, const hex_new_save *save) {
    store_cells(database, save);
    write_mark(database, save);
    hex_sql_row(database, hex_sql(database, "DELETE FROM painted", ""));
    const int64_t last = last_entry(database);
    json_object_set_new(save->about, "entry", json_integer(last));
    put_record(database, "INSERT OR REPLACE INTO saves VALUES (0, NULL, ?, ?, ?)", last, save->about);
    if (save->starts) copy_latest(database, NULL);
    if (!save->checkpoint) return;
    hex_forget_checkpoint(database, save->checkpoint);
    copy_latest(database, save->checkpoint);
}
