/* Reads saves, trusting nothing in them. */
#include "store/reader.h"

#include <inttypes.h>

#include "base/memory_limit.h"
#include "store/chunks.h"
#include "store/save_metadata.h"
#include "world/census.h"
#include "world/contents.h"

void hex_save_finish(hex_save *save) {
    json_decref(save->about);
    json_decref(save->inputs);
    *save = (hex_save){0};
}

bool hex_read_save(hex_database *database, int64_t id, hex_save *save) {
    sqlite3_stmt *row = hex_sql(database, "SELECT about, checksum, entry FROM saves WHERE id = ?", "i", id);
    if (!hex_sql_row(database, row)) return false;
    *save = (hex_save){.id = id, .entry = sqlite3_column_int64(row, 2), .about = hex_sql_record(database, row, 0)};
    const char *hash = NULL;
    json_int_t entry = 0;
    if (json_unpack(save->about, "{s:s, s:I}", "hash", &hash, "entry", &entry) != 0 ||
        !hex_read_frame(save->about, &save->grid, &save->tick, &save->seed) || entry != save->entry)
        return hex_database_damaged(database, "a save has no sound size, tick or hash");
    save->hash = strtoull(hash, NULL, 16);
    return true;
}

/* An entry's checksum covers its number and kind too. */
static json_t *read_entry(hex_database *database, sqlite3_stmt *row, uint64_t *tick) {
    json_t *entry = hex_sql_record(database, row, 1);
    if (hex_read_tick(entry, tick) &&
        json_integer_value(json_object_get(entry, "id")) == sqlite3_column_int64(row, 0) &&
        json_is_string(json_object_get(entry, "kind")))
        return entry;
    json_decref(entry);
    hex_database_damaged(database, "an entry of the journal is out of place");
    return NULL;
}

static void read_runs(hex_database *database, json_t *entry) {
    sqlite3_stmt *row = hex_sql(database, "SELECT runs, checksum FROM painted WHERE entry = ?", "i",
                                (int64_t)json_integer_value(json_object_get(entry, "id")));
    if (hex_sql_row(database, row)) json_object_set_new(entry, "runs", hex_sql_record(database, row, 0));
}

void hex_read_inputs(hex_database *database, hex_save *save, int64_t last, uint64_t tick) {
    const bool has_runs =
        hex_sql_row(database, hex_sql(database, "SELECT 1 FROM sqlite_schema WHERE name = 'painted'", ""));
    sqlite3_stmt *row = hex_sql(database, "SELECT id, data, checksum FROM journal WHERE id > ? AND id <= ? ORDER BY id",
                                "ii", save->entry, last);
    save->inputs = json_array();
    for (uint64_t before = save->tick, own = 0; hex_sql_row(database, row); before = own) {
        json_t *entry = read_entry(database, row, &own);
        const bool is_next = sqlite3_column_int64(row, 0) - 1 - (int64_t)json_array_size(save->inputs) == save->entry;
        if (entry && (!is_next || own < before)) hex_database_damaged(database, "the journal has a gap");
        if (has_runs) read_runs(database, entry);
        if (database->failed || own > tick) {
            json_decref(entry);
            return;
        }
        json_array_append_new(save->inputs, entry);
    }
}

static json_t *last_entry(hex_database *database, const char *kind, int64_t last, uint64_t *tick) {
    sqlite3_stmt *row = hex_sql(
        database,
        "SELECT id, data, checksum FROM journal WHERE id <= ?1 AND (?2 IS NULL OR kind = ?2) ORDER BY id DESC LIMIT 1",
        "it", last, kind);
    if (hex_sql_row(database, row)) return read_entry(database, row, tick);
    hex_database_damaged(database, "the journal has no start");
    return NULL;
}

bool hex_read_history(hex_database *database, uint64_t *tick, hex_save *save) {
    uint64_t end = 0, start = 0;
    json_decref(last_entry(database, NULL, INT64_MAX, &end));
    const bool reaches = *tick <= end || *tick == UINT64_MAX;
    *tick = HEX_MIN(*tick, end);
    for (json_int_t last = INT64_MAX, id = 0, saved = 0, after = 0; reaches && !database->failed; last = after) {
        json_t *entry = last_entry(database, "start", last, &start);
        const bool sound =
            json_unpack(entry, "{s:I, s:I, s:I}", "id", &id, "save", &saved, "after", &after) == 0 && after < id;
        json_decref(entry);
        if (sound && start > *tick && after > 0) continue;
        if (!sound || !hex_read_save(database, saved, save))
            return hex_database_damaged(database, "the journal's start has no save");
        if (start > *tick) *tick = start; /* the file was begun anew, later */
        hex_read_inputs(database, save, last, *tick);
        return !database->failed;
    }
    return false;
}

/* Returns the memory that it took. */
static size_t load_chunk(hex_database *database, hex_chunk_coder *coder, sqlite3_stmt *row, hex_world *world,
                         int32_t index) {
    hex_chunk cells;
    hex_error what;
    if (!hex_sql_row(database, row) || sqlite3_column_int64(row, 0) != index)
        return hex_database_damaged(database, "a chunk is missing");
    if (!(hex_read_chunk(coder, row, 1, &cells) || hex_fail(&what, "chunk %d fails its checksum", index)) ||
        !hex_check_chunk(world->registry, &world->grid, index, &cells, &what))
        return hex_database_damaged(database, what.text);
    hex_chunk_copy(hex_world_open_chunk(world, index), &cells);
    hex_world_pack_as_filled(world, index);
    return sizeof cells.fill + (size_t)hex_chunk_count_planes(&cells) * CHUNK_CELLS;
}

static void load_chunks(hex_database *database, const hex_save *save, hex_world *world) {
    hex_chunk_coder *coder = hex_chunk_coder_create();
    const hex_memory_limit room = hex_find_memory_limit("", 1);
    uint64_t bytes = 0;
    sqlite3_stmt *row = hex_sql(
        database,
        "SELECT place, checksum, data FROM places JOIN chunks ON chunks.id = chunk WHERE save = ? ORDER BY place", "i",
        save->id);
    for (int32_t index = 0; index < save->grid.count && !database->failed; index++) {
        bytes += load_chunk(database, coder, row, world, index);
        if (bytes > room.bytes)
            database->failed = !hex_fail(&database->error, "needs more than the %" PRIu64 " MiB that %s leaves",
                                         room.bytes >> 20, room.limit);
    }
    hex_chunk_coder_destroy(coder);
}

hex_world *hex_read_cells(hex_database *database, const hex_save *save) {
    int64_t counters[HEX_MAX_COUNTERS] = {0};
    hex_world *world = hex_world_create_blank(&save->grid, save->seed, hex_read_names(save->about, counters));
    memcpy(world->counters, counters, sizeof counters);
    world->tick = save->tick;
    load_chunks(database, save, world);
    hex_error what;
    if (!database->failed && !hex_read_agents(save->about, world, &what)) hex_database_damaged(database, what.text);

    hex_census census;
    if (!database->failed) hex_take_census(world, &census);
    if (!database->failed && census.hash != save->hash)
        hex_database_damaged(database, "its cells do not give the hash that was saved");
    if (!database->failed) return world;
    hex_world_destroy(world);
    return NULL;
}

json_t *hex_read_checkpoints(hex_database *database) {
    json_t *list = json_array();
    sqlite3_stmt *row = hex_sql(database,
                                "SELECT checkpoint, about ->> 'tick', about ->> 'automatic' FROM saves "
                                "WHERE checkpoint IS NOT NULL ORDER BY id",
                                "");
    while (hex_sql_row(database, row)) {
        const int automatic = sqlite3_column_int(row, 2);
        json_array_append_new(list, json_pack("{s:s, s:I, s:o*}", "name", sqlite3_column_text(row, 0), "tick",
                                              (json_int_t)sqlite3_column_int64(row, 1), "automatic",
                                              automatic ? json_integer(automatic) : NULL));
    }
    return list;
}

json_t *hex_list_saves(hex_database *database) {
    json_t *list = json_array();
    sqlite3_stmt *row = hex_sql(database, "SELECT id, checkpoint FROM saves ORDER BY id", "");
    while (hex_sql_row(database, row)) {
        const json_int_t id = sqlite3_column_int64(row, 0);
        const char *name = (const char *)sqlite3_column_text(row, 1);
        const bool has_latest =
            json_array_size(list) && !json_integer_value(json_object_get(json_array_get(list, 0), "id"));
        json_array_insert_new(list, has_latest,
                              json_pack("{s:I, s:o*}", "id", id, "checkpoint", name ? json_string(name) : NULL));
    }
    return list;
}

void hex_check_tables(hex_database *database) {
    sqlite3_stmt *row = hex_sql(database, "PRAGMA integrity_check(1)", "");
    const char *verdict = hex_sql_row(database, row) ? (const char *)sqlite3_column_text(row, 0) : NULL;
    if (verdict && strcmp(verdict, "ok") != 0) hex_database_damaged(database, "SQLite finds its tables unsound");
}

bool hex_read_checkpoint(hex_database *database, const char *name, hex_save *save) {
    hex_guess guess = {.typed = name};
    sqlite3_stmt *row = hex_sql(database, "SELECT id, checkpoint FROM saves WHERE checkpoint IS NOT NULL", "");
    while (hex_sql_row(database, row)) {
        const char *own = (const char *)sqlite3_column_text(row, 1);
        if (strcmp(own, name) == 0) return hex_read_save(database, sqlite3_column_int64(row, 0), save);
        hex_guess_offer(&guess, own);
    }
    if (!database->failed) hex_error_set(&database->error, "there is no checkpoint \"%.80s\"%s", name, guess.advice);
    database->failed = true;
    return false;
}
