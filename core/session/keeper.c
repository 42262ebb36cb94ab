/* Hands copies of a world's changed chunks to the writer. */
#include <unistd.h>

#include "base/clock.h"
#include "config/restart_notes.h"
#include "session/keeper_parts.h"
#include "store/records.h"
#include "store/save_metadata.h"

/* Inputs that wait for the writer past this many hold the world up, so that they cost bounded memory. */
enum { MOST_WAITING_JOBS = 10000 };
/* The plugins are cached again this often, so that they count as used, and come back if the cache was emptied. */
enum { CACHING_SECONDS = 3600 };

void hex_keeper_progress(hex_keeper *keeper, hex_progress *progress) { hex_writer_progress(keeper->writer, progress); }

void hex_keeper_wait(hex_keeper *keeper) {
    hex_writer_wait(keeper->writer);
    hex_release_written(keeper);
}

uint64_t hex_keeper_give(hex_keeper *keeper, hex_write_job job) {
    hex_progress progress;
    hex_writer_give(keeper->writer, job);
    hex_writer_progress(keeper->writer, &progress);
    if (progress.given - progress.done > MOST_WAITING_JOBS) hex_writer_wait(keeper->writer);
    return progress.given;
}

void hex_cache_plugins(hex_keeper *keeper) {
    const hex_rule_plugins *plugins = &keeper->session->scene->plugins;
    for (size_t i = 0; i < plugins->count; i++)
        hex_keeper_give(
            keeper, (hex_write_job){.kind = HEX_CACHE_PLUGIN, .module = hex_module_share(plugins->items[i].module)});
    keeper->cached_at = hex_seconds();
}

json_t *hex_keeper_about(const hex_keeper *keeper, const hex_snapshot *state, const hex_document *origin) {
    json_t *about = hex_about_world(state);
    json_object_update_new(about,
                           json_pack("{s:o, s:o, s:b}", "settings", json_deep_copy(keeper->settings), "built_from",
                                     hex_document_json(origin, HEX_STARTING_SECTIONS), "edited", keeper->is_edited));
    json_object_set_new(about, "scene", json_deep_copy(keeper->scene_path));
    return about;
}

static void take_changes(hex_keeper *keeper, const hex_snapshot *state, bool whole, hex_new_save *save) {
    const hex_world *world = keeper->session->scene->world;
    save->chunk_count = state ? state->grid.count : world->grid.count;
    if (!keeper->versions || keeper->chunk_count != save->chunk_count) {
        free(keeper->versions);
        keeper->versions = hex_new((size_t)save->chunk_count, sizeof *keeper->versions);
        keeper->chunk_count = save->chunk_count;
        whole = true;
    }
    for (int32_t index = 0; index < save->chunk_count; index++) {
        uint64_t version = state ? 0 : world->versions[index];
        hex_packed *cells = state ? hex_snapshot_chunk(state, index, &version) : NULL;
        if (!whole && keeper->versions[index] == version) continue;
        keeper->versions[index] = version;
        *HEX_PUSH(save->chunks) = (hex_placed_chunk){index, cells ? hex_packed_share(cells) : NULL};
    }
    if (!state) hex_world_copy_chunks(world, save->chunks.items, save->chunks.count);
}

uint64_t hex_keeper_write(hex_keeper *keeper, const hex_snapshot *state, hex_new_save save) {
    const hex_scene *scene = keeper->session->scene;
    hex_progress progress;
    hex_writer_progress(keeper->writer, &progress);
    if (!state) {
        const hex_snapshot outline = hex_snapshot_outline(scene->world);
        save.about = hex_keeper_about(keeper, &outline, scene->started);
    }
    save.starts |= progress.broken;
    take_changes(keeper, state, progress.broken, &save);
    keeper->tick = state ? state->tick : scene->world->tick;
    keeper->has_inputs = false;
    return hex_keeper_give(keeper, (hex_write_job){.kind = HEX_WRITE_SAVE, .save = save});
}

void hex_write_automatic(hex_keeper *keeper, hex_checkpoint *checkpoint, bool starts) {
    checkpoint->job = hex_keeper_write(keeper, checkpoint->state,
                                       (hex_new_save){.about = json_deep_copy(checkpoint->about),
                                                      .starts = starts,
                                                      .checkpoint = hex_copy_text(checkpoint->name),
                                                      .clears_spoilt_cells = true});
}

static bool may_be_lost(const hex_checkpoint *checkpoint, const hex_progress *progress) {
    return checkpoint->state && checkpoint->job <= progress->dropped;
}

void hex_release_written(hex_keeper *keeper) {
    hex_progress progress;
    hex_writer_progress(keeper->writer, &progress);
    for (size_t i = 0; i < keeper->checkpoints.count; i++) {
        hex_checkpoint *checkpoint = &keeper->checkpoints.items[i];
        if (!checkpoint->state || checkpoint->job > progress.done || may_be_lost(checkpoint, &progress)) continue;
        hex_snapshot_release(checkpoint->state);
        json_decref(checkpoint->about);
        checkpoint->state = NULL;
        checkpoint->about = NULL;
    }
}

bool hex_keeper_has_unsaved(hex_keeper *keeper) {
    hex_progress progress;
    hex_writer_progress(keeper->writer, &progress);
    hex_release_written(keeper);
    bool has_any = progress.broken || keeper->has_inputs || keeper->tick != keeper->session->scene->world->tick;
    for (size_t i = 0; i < keeper->checkpoints.count; i++)
        has_any |= may_be_lost(&keeper->checkpoints.items[i], &progress);
    return keeper->database.path && has_any;
}

/* Returns whether there were any. */
static bool write_lost_checkpoints(hex_keeper *keeper) {
    hex_progress progress;
    hex_writer_progress(keeper->writer, &progress);
    bool any = false;
    for (size_t i = 0; i < keeper->checkpoints.count; i++) {
        hex_checkpoint *checkpoint = &keeper->checkpoints.items[i];
        if (!may_be_lost(checkpoint, &progress)) continue;
        hex_write_automatic(keeper, checkpoint, true);
        any = true;
    }
    return any;
}

void hex_keeper_save(hex_keeper *keeper) {
    const bool has_gone = keeper->database.path && access(keeper->database.path, F_OK) != 0;
    if (!has_gone && !hex_keeper_has_unsaved(keeper)) return;
    hex_writer_hold(keeper->writer);
    if (hex_seconds() > keeper->cached_at + CACHING_SECONDS) hex_cache_plugins(keeper);
    hex_keeper_write(keeper, NULL, (hex_new_save){.starts = write_lost_checkpoints(keeper)});
    hex_writer_release(keeper->writer);
}
