/* Reads saves, trusting nothing in them. */
#include "store/reader.h"

#include <inttypes.h>

#include "config/room.h"
#include "store/codec.h"
#include "store/inputs.h"
#include "store/names.h"
#include "world/census.h"

static const json_int_t LAST_TICK = (json_int_t)1 << 62;

void hex_save_finish(hex_save *save) {
    json_decref(save->about);
    json_decref(save->inputs);
    *save = (hex_save){0};
}

static bool read_tick(const json_t *record, uint64_t *tick) {
    const json_t *number = json_object_get(record, "tick");
    *tick = (uint64_t)json_integer_value(number);
    return json_is_integer(number) && *tick < (uint64_t)LAST_TICK;
}

bool hex_read_save(hex_database *database, int64_t id, hex_save *save) {
    sqlite3_stmt *row = hex_sql(database, "SELECT about, checksum, entry FROM saves WHERE id = ?", "i", id);
    if (!hex_sql_row(database, row)) return false;
    *save = (hex_save){.id = id, .entry = sqlite3_column_int64(row, 2), .about = hex_sql_record(database, row, 0)};
    hex_point size = {0};
    const char *seed = NULL, *hash = NULL;
    json_int_t entry = 0;
    if (json_unpack(save->about, "{s:[iii], s:s, s:s, s:I}", "size", &size.x, &size.y, &size.z, "seed", &seed, "hash",
                    &hash, "entry", &entry) != 0 ||
        !read_tick(save->about, &save->tick) || !hex_grid_init(&save->grid, size) || entry != save->entry)
        return hex_database_damaged(database, "a save has no sound size, tick or hash");
    save->seed = strtoull(seed, NULL, 10);
    save->hash = strtoull(hash, NULL, 16);
    return true;
}

/* An entry's checksum covers its number and kind too. */
static json_t *read_entry(hex_database *database, sqlite3_stmt *row, uint64_t *tick) {
    json_t *entry = hex_sql_record(database, row, 1);
    if (read_tick(entry, tick) && json_integer_value(json_object_get(entry, "id")) == sqlite3_column_int64(row, 0) &&
        json_is_string(json_object_get(entry, "kind")))
        return entry;
    json_decref(entry);
    hex_database_damaged(database, "an entry of the journal is out of place");
    return NULL;
}

void hex_read_inputs(hex_database *database, hex_save *save, int64_t last, uint64_t tick) {
    sqlite3_stmt *row = hex_sql(database, "SELECT id, data, checksum FROM journal WHERE id > ? AND id <= ? ORDER BY id",
                                "ii", save->entry, last);
    save->inputs = json_array();
    for (uint64_t before = save->tick, own = 0; hex_sql_row(database, row); before = own) {
        json_t *entry = read_entry(database, row, &own);
        const bool is_next = sqlite3_column_int64(row, 0) - 1 - (int64_t)json_array_size(save->inputs) == save->entry;
        if (entry && (!is_next || own < before)) hex_database_damaged(database, "the journal has a gap");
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

static bool is_walled_off(const hex_world *world, int32_t index) {
    const hex_chunk *chunk = hex_world_chunk(world, index);
    const hex_point origin = hex_grid_origin(&world->grid, index);
    if (!hex_world_may_hold(world, index, HEX_OUTSIDE))
        return hex_grid_holds(&world->grid,
                              (hex_point){origin.x + CHUNK_X - 1, origin.y + CHUNK_Y - 1, origin.z + CHUNK_Z - 1});
    for (int cell = 0; cell < CHUNK_CELLS; cell++) {
        const hex_point at = hex_cell_place(cell);
        const bool inside =
            hex_grid_holds(&world->grid, (hex_point){origin.x + at.x, origin.y + at.y, origin.z + at.z});
        if (inside ? hex_chunk_block(chunk, cell) == HEX_OUTSIDE
                   : hex_chunk_get(chunk, cell) != hex_chunk_get(&world->outside, 0))
            return false;
    }
    return true;
}

/* Chunks are packed as they come, since the world that this one replaces is still in memory. */
enum { PACKED_TOGETHER = 256 };

typedef struct loader {
    hex_database *database;
    hex_world *world;
    ZSTD_DCtx *context;
    hex_room room;
    uint64_t bytes;
    hex_translator translator;
    hex_plain_chunk plain;
} loader;

static void load_chunk(loader *job, sqlite3_stmt *row, int32_t index) {
    hex_database *database = job->database;
    hex_chunk *chunk = hex_world_open_chunk(job->world, index);
    const void *checksum = sqlite3_column_blob(row, 1), *data = sqlite3_column_blob(row, 2);
    if (!checksum || !data || sqlite3_column_bytes(row, 1) != sizeof job->plain.checksum ||
        !hex_unpack_chunk(job->context, data, (size_t)sqlite3_column_bytes(row, 2), &job->plain) ||
        memcmp(checksum, job->plain.checksum, sizeof job->plain.checksum) != 0) {
        hex_error what;
        hex_error_set(&what, "chunk %d fails its checksum", index);
        hex_database_damaged(database, what.text);
        return;
    }
    job->bytes += job->plain.size;
    if (job->bytes > job->room.bytes) {
        database->failed = !hex_fail(&database->error, "needs more than the %" PRIu64 " MiB that %s leaves",
                                     job->room.bytes >> 20, job->room.limit);
        return;
    }
    hex_unflatten_chunk(&job->plain, chunk);
    database->failed = !hex_translate_chunk(&job->translator, chunk, &database->error);
    if (!database->failed && !is_walled_off(job->world, index))
        hex_database_damaged(database, "a chunk does not fit the world's edge");
    if (index % PACKED_TOGETHER == PACKED_TOGETHER - 1) hex_world_pack_all(job->world, NULL);
}

/* An agent may carry the only cell of a block that is no longer loaded. */
static void load_agents(loader *job, const json_t *agents) {
    hex_error error;
    if (hex_agents_from(agents, job->world, &error)) return;
    hex_translate_all(&job->translator);
    if (!hex_agents_from(agents, job->world, &error)) hex_database_damaged(job->database, error.text);
}

hex_world *hex_read_cells(hex_database *database, const hex_save *save, hex_registry *registry, bool all_names) {
    hex_world *world = hex_world_create_blank(&save->grid, save->seed, registry);
    loader *job = hex_new(1, sizeof *job);
    job->database = database;
    job->world = world;
    job->context = ZSTD_createDCtx();
    job->room = hex_find_room("", 1);
    world->tick = save->tick;
    hex_translator_init(&job->translator, save->about, world);
    sqlite3_stmt *row = hex_sql(
        database,
        "SELECT place, checksum, data FROM places JOIN chunks ON chunks.id = chunk WHERE save = ? ORDER BY place", "i",
        save->id);
    for (int32_t index = 0; index < save->grid.count && !database->failed; index++)
        if (hex_sql_row(database, row) && sqlite3_column_int64(row, 0) == index)
            load_chunk(job, row, index);
        else
            hex_database_damaged(database, "a chunk is missing");
    if (!database->failed) load_agents(job, json_object_get(save->about, "agents"));
    if (all_names) hex_translate_all(&job->translator);
    ZSTD_freeDCtx(job->context);
    free(job);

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
    sqlite3_stmt *row = hex_sql(
        database, "SELECT checkpoint, about ->> 'tick' FROM saves WHERE checkpoint IS NOT NULL ORDER BY id", "");
    while (hex_sql_row(database, row))
        json_array_append_new(list, json_pack("{s:s, s:I}", "name", sqlite3_column_text(row, 0), "tick",
                                              (json_int_t)sqlite3_column_int64(row, 1)));
    return list;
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

hex_world *hex_read_world(const char *path, const char *checkpoint, hex_error *error) {
    hex_database database;
    hex_save save = {0};
    hex_world *world = NULL;
    if (hex_database_init(&database, path, false, error)) {
        hex_database_begin(&database, false);
        if (checkpoint ? hex_read_checkpoint(&database, checkpoint, &save)
                       : hex_read_save(&database, HEX_LATEST_SAVE, &save))
            world = hex_read_cells(&database, &save, hex_registry_create(), false);
        if (hex_database_end(&database, error) && !world) hex_error_set(error, "%s: holds no world", path);
    }
    hex_save_finish(&save);
    hex_database_finish(&database);
    return world;
}
