/* A kept world's checkpoints: those that are asked for, and those that are kept before the world is replaced. */
#include <inttypes.h>

#include "session/keeper_parts.h"
#include "store/reader.h"
#include "store/records.h"

static const size_t quotas[HEX_CHECKPOINT_KINDS] = {[HEX_NAMED] = HEX_MOST_CHECKPOINTS,
                                                    [HEX_REPLACED_UNEDITED] = 3,
                                                    [HEX_REPLACED_EDITED] = 5,
                                                    [HEX_BEFORE_UNDO] = 2,
                                                    [HEX_BEFORE_CONFIG] = 2};

void hex_checkpoint_finish(hex_checkpoint *checkpoint) {
    free(checkpoint->name);
    hex_snapshot_release(checkpoint->state);
    json_decref(checkpoint->about);
}

hex_checkpoint *hex_find_checkpoint(const hex_keeper *keeper, const char *name) {
    for (size_t i = 0; i < keeper->checkpoints.count; i++)
        if (strcmp(keeper->checkpoints.items[i].name, name) == 0) return &keeper->checkpoints.items[i];
    return NULL;
}

static bool check_exists(const hex_keeper *keeper, const char *name, hex_error *error) {
    if (hex_find_checkpoint(keeper, name)) return true;
    hex_guess guess = {.typed = name};
    for (size_t i = 0; i < keeper->checkpoints.count; i++) hex_guess_offer(&guess, keeper->checkpoints.items[i].name);
    return hex_fail(error, "there is no checkpoint \"%.80s\"%s", name, guess.advice);
}

static void unlist(hex_keeper *keeper, hex_checkpoint *checkpoint) {
    const hex_checkpoint *end = keeper->checkpoints.items + --keeper->checkpoints.count;
    hex_checkpoint_finish(checkpoint);
    memmove(checkpoint, checkpoint + 1, (size_t)(end - checkpoint) * sizeof *checkpoint);
}

static size_t count_of(const hex_keeper *keeper, hex_checkpoint_kind kind) {
    size_t count = 0;
    for (size_t i = 0; i < keeper->checkpoints.count; i++) count += keeper->checkpoints.items[i].kind == kind;
    return count;
}

json_t *hex_keeper_checkpoints(const hex_keeper *keeper) {
    json_t *list = json_array();
    for (size_t i = 0, automatic = 0; i < keeper->checkpoints.count; i++) {
        const hex_checkpoint *own = &keeper->checkpoints.items[i];
        json_array_insert_new(list, own->kind ? automatic++ : i,
                              json_pack("{s:s, s:I, s:o*}", "name", own->name, "tick", (json_int_t)own->tick,
                                        "automatic", own->kind ? json_true() : NULL));
    }
    return list;
}

bool hex_list_checkpoints(hex_keeper *keeper, hex_error *error) {
    hex_database_begin(&keeper->database, false);
    json_t *stored = hex_read_checkpoints(&keeper->database), *each = NULL;
    const bool sound = hex_database_end(&keeper->database, error);
    while (sound && keeper->checkpoints.count)
        unlist(keeper, &keeper->checkpoints.items[keeper->checkpoints.count - 1]);
    size_t index = 0;
    json_array_foreach (sound ? stored : NULL, index, each) {
        const json_int_t kind = json_integer_value(json_object_get(each, "automatic"));
        *HEX_PUSH(keeper->checkpoints) =
            (hex_checkpoint){.name = hex_copy_text(json_string_value(json_object_get(each, "name"))),
                             .tick = (uint64_t)json_integer_value(json_object_get(each, "tick")),
                             .kind = (hex_checkpoint_kind)HEX_CLAMP(kind, HEX_NAMED, HEX_CHECKPOINT_KINDS - 1)};
    }
    json_decref(stored);
    return sound;
}

char *hex_keeper_free_name(const hex_keeper *keeper) {
    const uint64_t tick = keeper->session->scene->world->tick;
    char *name = hex_format("tick-%" PRIu64, tick);
    for (int number = 2; hex_find_checkpoint(keeper, name); number++) {
        free(name);
        name = hex_format("tick-%" PRIu64 "-%d", tick, number);
    }
    return name;
}

/* The list is read from the file, once that has all that was asked of it. */
static bool list_again(hex_keeper *keeper, hex_error *error) {
    hex_progress progress;
    hex_keeper_wait(keeper);
    hex_keeper_progress(keeper, &progress);
    return progress.broken ? hex_fail(error, "%s", progress.error.text) : hex_list_checkpoints(keeper, error);
}

/* After a failure of the disk, the file first gets all that it lacks. */
static void catch_up(hex_keeper *keeper) {
    hex_progress progress;
    hex_keeper_wait(keeper);
    hex_keeper_progress(keeper, &progress);
    if (progress.dropped || progress.broken) hex_keeper_save(keeper);
    hex_keeper_wait(keeper);
}

bool hex_keeper_checkpoint(hex_keeper *keeper, const char *name, hex_error *error) {
    if (!name[0] || strlen(name) > HEX_LONGEST_CHECKPOINT_NAME)
        return hex_fail(error, "a checkpoint's name has 1 to %d bytes", HEX_LONGEST_CHECKPOINT_NAME);
    if (count_of(keeper, HEX_NAMED) >= HEX_MOST_CHECKPOINTS && !hex_find_checkpoint(keeper, name))
        return hex_fail(error, "a world has at most %d checkpoints; `forget` one", HEX_MOST_CHECKPOINTS);
    catch_up(keeper);
    hex_keeper_write(keeper, NULL, (hex_new_save){.checkpoint = hex_copy_text(name)});
    if (!list_again(keeper, error)) return false;
    keeper->unchanged_tick = keeper->tick;
    return true;
}

bool hex_keeper_forget(hex_keeper *keeper, const char *name, hex_error *error) {
    if (!check_exists(keeper, name, error)) return false;
    catch_up(keeper);
    keeper->unchanged_tick = UINT64_MAX;
    keeper->is_edited = keeper->has_inputs = true; /* it may have come from that one */
    hex_keeper_give(keeper, (hex_write_job){.kind = HEX_FORGET_CHECKPOINT, .record = json_string(name)});
    return list_again(keeper, error);
}

bool hex_keeper_load(hex_keeper *keeper, const char *name, hex_input *input, hex_error *error) {
    if (!check_exists(keeper, name, error)) return false;
    hex_keeper_wait(keeper);
    const hex_checkpoint *own = hex_find_checkpoint(keeper, name);
    hex_database *database = &keeper->database;
    hex_save save = {.about = json_incref(own->about)};
    hex_world *world = own->state ? hex_snapshot_world(own->state) : NULL;
    if (!world) {
        hex_database_begin(database, false);
        if (hex_read_checkpoint(database, name, &save)) world = hex_read_cells(database, &save);
        hex_database_end(database, error);
    }
    const json_t *origin = json_object_get(save.about, "built_from");
    if (world)
        *input = (hex_input){
            .kind = HEX_REWIND_INPUT,
            .rewind = {world, hex_document_from(origin, ~0U, database->path ? database->path : "the checkpoint"), name,
                       save.entry}};
    hex_save_finish(&save);
    return world;
}

static char *automatic_name(const hex_keeper *keeper, const char *cause) {
    unsigned long number = 0;
    for (size_t i = 0; i < keeper->checkpoints.count; i++) {
        const char *name = keeper->checkpoints.items[i].name, *dash = strrchr(name, '-');
        if (dash && keeper->checkpoints.items[i].kind) number = HEX_MAX(number, strtoul(dash + 1, NULL, 10));
    }
    char *name = NULL;
    do {
        free(name);
        name = hex_format("before-%s-%lu", cause, ++number);
    } while (hex_find_checkpoint(keeper, name));
    return name;
}

const char *hex_keep_automatically(hex_keeper *keeper, const hex_undo_step *before, const char *cause,
                                   hex_checkpoint_kind kind, bool starts) {
    hex_checkpoint made = {.name = automatic_name(keeper, cause),
                           .tick = before->state->tick,
                           .kind = kind,
                           .state = hex_snapshot_share(before->state),
                           .about = hex_keeper_about(keeper, before->state, before->origin)};
    json_object_set_new(made.about, "automatic", json_integer(kind));
    hex_write_automatic(keeper, &made, starts);
    *HEX_PUSH(keeper->checkpoints) = made;
    return made.name;
}

void hex_prune_checkpoints(hex_keeper *keeper, size_t slack) {
    for (size_t i = 0; i < keeper->checkpoints.count;) {
        hex_checkpoint *own = &keeper->checkpoints.items[i];
        if (own->kind == HEX_NAMED || count_of(keeper, own->kind) <= quotas[own->kind] + slack) {
            i++;
            continue;
        }
        hex_keeper_give(keeper, (hex_write_job){.kind = HEX_FORGET_CHECKPOINT, .record = json_string(own->name)});
        unlist(keeper, own);
    }
}
