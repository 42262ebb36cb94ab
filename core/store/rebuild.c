/* Copies what is sound into a draft, a save at a time, since SQLite cannot be trusted to write in a damaged file. */
#include "store/rebuild.h"

#include "store/reader.h"
#include "store/rows.h"

void hex_write_world(hex_database *draft, const hex_world *world, json_t *about, const char *checkpoint) {
    hex_new_save save = {.about = about,
                         .chunk_count = world->grid.count,
                         .starts = true,
                         .after = HEX_AFTER_NOTHING,
                         .checkpoint = checkpoint ? hex_copy_text(checkpoint) : NULL};
    for (int32_t index = 0; index < world->grid.count; index++)
        *HEX_PUSH(save.chunks) = (hex_placed_chunk){.index = index};
    hex_world_copy_chunks(world, save.chunks.items, save.chunks.count);
    uint64_t *hashes = hex_new(save.chunks.count, sizeof *hashes);
    if (!draft->failed) draft->failed = !hex_check_save(&save, hashes, &draft->error);
    hex_write_save(draft, &save);
    free(hashes);
    hex_new_save_finish(&save);
}

static bool copy_checkpoint(hex_database *database, hex_database *draft, int64_t id, const char *name) {
    hex_save save = {0};
    hex_database_begin(database, false);
    hex_world *world = hex_read_save(database, id, &save) ? hex_read_cells(database, &save) : NULL;
    hex_database_end(database, &(hex_error){""});
    const bool is_sound = world;
    if (is_sound) hex_write_world(draft, world, json_incref(save.about), name);
    hex_world_destroy(world);
    hex_save_finish(&save);
    return is_sound;
}

static void copy_checkpoints(hex_database *database, hex_database *draft, hex_texts *lost) {
    hex_database_begin(database, false);
    json_t *saves = hex_list_saves(database);
    hex_database_end(database, &(hex_error){""});
    for (size_t i = json_array_size(saves); i-- > 0;) {
        const json_t *each = json_array_get(saves, i);
        const char *name = json_string_value(json_object_get(each, "checkpoint"));
        if (name && !copy_checkpoint(database, draft, json_integer_value(json_object_get(each, "id")), name))
            hex_texts_add(lost, hex_copy_text(name));
    }
    json_decref(saves);
}

void hex_copy_named_checkpoints(hex_database *from, hex_database *to) {
    hex_database_begin(from, false);
    json_t *all = hex_read_checkpoints(from);
    hex_database_end(from, &(hex_error){""});
    for (size_t i = 0; i < json_array_size(all); i++) {
        const json_t *each = json_array_get(all, i);
        const char *name = json_string_value(json_object_get(each, "name"));
        if (json_object_get(each, "automatic")) continue;
        hex_save save = {0};
        hex_database_begin(from, false);
        const bool found = hex_read_checkpoint(from, name, &save);
        hex_database_end(from, &(hex_error){""});
        if (found) copy_checkpoint(from, to, save.id, name);
        hex_save_finish(&save);
    }
    json_decref(all);
}

char *hex_rebuild_file(hex_database *database, const hex_world *world, json_t *about, hex_texts *lost,
                       hex_error *error) {
    hex_database draft;
    bool done = hex_database_init_draft(&draft, database, error);
    if (done) {
        hex_database_begin(&draft, true);
        copy_checkpoints(database, &draft, lost);
        hex_write_world(&draft, world, json_incref(about), NULL);
        done = hex_database_end(&draft, error);
    }
    char *original = done ? hex_keep_original(database->file, database->path, "damaged", error) : NULL;
    if (original && !hex_database_replace(database, &draft, error)) {
        free(original);
        original = NULL;
    }
    hex_database_finish(&draft);
    json_decref(about);
    return original;
}
