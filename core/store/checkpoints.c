/* Named saves, and going back to them. */
#include "store/keeper_state.h"

const json_t *hex_keeper_checkpoints(const hex_keeper *keeper) { return keeper->checkpoints; }

/* The list is read from the file, once that has all that was asked of it. */
static bool list_again(hex_keeper *keeper, hex_error *error) {
    hex_progress progress;
    hex_keeper_wait(keeper);
    hex_keeper_progress(keeper, &progress);
    if (progress.broken) return hex_fail(error, "%s", progress.error.text);
    hex_database_begin(&keeper->database, false);
    json_decref(keeper->checkpoints);
    keeper->checkpoints = hex_read_checkpoints(&keeper->database);
    return hex_database_end(&keeper->database, error);
}

bool hex_keeper_has_checkpoint(const hex_keeper *keeper, const char *name, hex_error *error) {
    hex_guess guess = {.typed = name};
    for (size_t i = 0; i < json_array_size(keeper->checkpoints); i++) {
        const char *own = json_string_value(json_object_get(json_array_get(keeper->checkpoints, i), "name"));
        if (strcmp(own, name) == 0) return true;
        hex_guess_offer(&guess, own);
    }
    return hex_fail(error, "there is no checkpoint \"%.80s\"%s", name, guess.advice);
}

bool hex_keeper_checkpoint(hex_keeper *keeper, const char *name, hex_error *error) {
    if (!name[0] || strlen(name) > HEX_LONGEST_CHECKPOINT_NAME)
        return hex_fail(error, "a checkpoint's name has 1 to %d bytes", HEX_LONGEST_CHECKPOINT_NAME);
    if (json_array_size(keeper->checkpoints) >= HEX_MOST_CHECKPOINTS && !hex_keeper_has_checkpoint(keeper, name, error))
        return hex_fail(error, "a world has at most %d checkpoints; `forget` one", HEX_MOST_CHECKPOINTS);
    hex_keeper_notice(keeper);
    hex_keeper_wait(keeper);
    hex_take_snapshot(keeper, false, 0, name);
    return list_again(keeper, error);
}

bool hex_keeper_forget(hex_keeper *keeper, const char *name, hex_error *error) {
    if (!hex_keeper_has_checkpoint(keeper, name, error)) return false;
    hex_keeper_wait(keeper);
    hex_keeper_save(keeper); /* which mends a file that could not be written */
    hex_writer_give(keeper->writer, (hex_chore){.kind = HEX_FORGET_CHECKPOINT, .record = json_string(name)});
    return list_again(keeper, error);
}

bool hex_keeper_rewind(hex_keeper *keeper, const char *name, hex_error *error) {
    if (!hex_keeper_has_checkpoint(keeper, name, error)) return false;
    hex_loading loading = {.database = &keeper->database};
    hex_keeper_wait(keeper);
    hex_database_begin(loading.database, false);
    const bool done = hex_read_checkpoint(loading.database, name, &loading.save) &&
                      hex_scene_install(keeper->scene, hex_load_world, &loading, error);
    hex_database_end(loading.database, error);
    if (done) hex_adopt_origin(keeper->scene, &loading);
    if (done && keeper->database.path) {
        json_decref(hex_changed_settings(keeper));
        hex_take_snapshot(keeper, true, loading.save.entry, NULL);
    }
    hex_save_finish(&loading.save);
    return done;
}
