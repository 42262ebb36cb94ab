/* Journals a scene's inputs, and hands copies of its changed chunks to the writer. */
#include <inttypes.h>
#include <unistd.h>

#include "config/restart.h"
#include "store/inputs.h"
#include "store/keeper_state.h"
#include "store/names.h"
#include "store/summary.h"

/* Inputs that wait for the writer past this many hold the world up, so that they cost bounded memory. */
enum { MOST_WAITING_JOBS = 10000 };

static void give(hex_keeper *keeper, hex_chore job) {
    hex_progress progress;
    hex_writer_give(keeper->writer, job);
    hex_writer_progress(keeper->writer, &progress);
    if (progress.given - progress.done > MOST_WAITING_JOBS) hex_writer_wait(keeper->writer);
}

/* Takes the value. */
static void journal(hex_keeper *keeper, const char *kind, const char *member, json_t *value) {
    json_t *entry =
        json_pack("{s:s, s:I, s:o}", "kind", kind, "tick", (json_int_t)keeper->scene->world->tick, member, value);
    keeper->has_inputs = true;
    give(keeper, (hex_chore){.kind = HEX_WRITE_ENTRY, .record = entry});
}

json_t *hex_changed_settings(hex_keeper *keeper) {
    const hex_scene *scene = keeper->scene;
    json_t *now = hex_live_settings_json(scene), *changed = json_object(), *value = NULL;
    const uint64_t config = hex_document_digest(scene->filed, ~0U);
    const char *name = NULL;
    if (config != keeper->config) json_object_set_new(now, "config", hex_document_json(scene->filed, ~0U));
    json_object_foreach (now, name, value) {
        /* The order of keys is of no account here, though it is to the digest. */
        if (!json_equal(value, json_object_get(keeper->settings, name)))
            json_object_set_new(changed, name, json_deep_copy(value));
    }
    const bool caches = keeper->database.path && (!keeper->config || json_object_get(changed, "plugins"));
    for (size_t i = 0; caches && i < scene->slots.count; i++)
        give(keeper, (hex_chore){.kind = HEX_CACHE_PLUGIN, .module = hex_module_share(scene->slots.items[i].module)});
    json_object_update_new(keeper->settings, now);
    keeper->config = config;
    keeper->edition = scene->edition;
    return changed;
}

static json_t *about_world(const hex_keeper *keeper) {
    const hex_world *world = keeper->scene->world;
    const hex_point size = world->grid.size;
    json_t *about =
        json_pack("{s:I, s:[iii], s:o, s:o, s:o}", "tick", (json_int_t)world->tick, "size", size.x, size.y, size.z,
                  "seed", json_sprintf("%" PRIu64, world->seed), "settings", json_deep_copy(keeper->settings),
                  "built_from", hex_document_json(keeper->scene->started, HEX_STARTING_SECTIONS));
    json_object_update_new(about, hex_names_json(world));
    json_object_set_new(about, "scene", hex_scene_path_json(keeper->scene->options.path));
    if (world->agents.count) json_object_set_new(about, "agents", hex_agents_json(world));
    return about;
}

void hex_take_snapshot(hex_keeper *keeper, bool starts, int64_t after, const char *checkpoint) {
    const hex_world *world = keeper->scene->world;
    hex_progress progress;
    hex_writer_progress(keeper->writer, &progress);
    hex_snapshot snapshot = {.grid = world->grid,
                             .registry = hex_registry_copy(world->registry),
                             .agents_hash = hex_agents_hash(&world->agents, world->registry),
                             .starts = starts || progress.broken,
                             .after = after,
                             .checkpoint = checkpoint ? hex_copy_text(checkpoint) : NULL};
    const bool whole = !keeper->versions || progress.broken || keeper->chunk_count != world->grid.count;
    for (int32_t index = 0; index < world->grid.count; index++) {
        if (!whole && keeper->versions[index] == world->versions[index]) continue;
        *HEX_PUSH(snapshot.chunks) = (hex_placed_chunk){.index = index};
    }
    hex_world_copy_chunks(world, snapshot.chunks.items, snapshot.chunks.count);
    free(keeper->versions);
    keeper->versions = hex_copy(world->versions, (size_t)world->grid.count * sizeof *world->versions);
    keeper->chunk_count = world->grid.count;
    keeper->tick = world->tick;
    keeper->has_inputs = false;
    give(keeper, (hex_chore){.kind = HEX_WRITE_SAVE, .record = about_world(keeper), .snapshot = snapshot});
}

void hex_keeper_notice(hex_keeper *keeper) {
    if (!keeper->database.path || keeper->edition == keeper->scene->edition) return;
    json_t *changed = hex_changed_settings(keeper);
    const bool is_reload = json_object_get(changed, "config") || json_object_get(changed, "plugins");
    if (json_object_size(changed)) journal(keeper, "settings", "settings", json_deep_copy(changed));
    json_decref(changed);
    if (is_reload) hex_take_snapshot(keeper, false, 0, NULL);
}

void hex_keeper_note_jump(hex_keeper *keeper) {
    if (!keeper->database.path) return;
    json_decref(hex_changed_settings(keeper));
    hex_take_snapshot(keeper, true, 0, NULL);
}

void hex_keeper_note_paint(hex_keeper *keeper, const hex_section *keys) {
    if (hex_reads_files(keys))
        hex_keeper_note_jump(keeper);
    else if (keeper->database.path)
        journal(keeper, "paint", "keys", hex_keys_json(keys));
}

void hex_keeper_note_action(hex_keeper *keeper, int32_t agent, hex_action action) {
    if (keeper->database.path) journal(keeper, "act", "act", json_pack("[i, s]", agent, hex_action_names[action]));
}

bool hex_keeper_has_unsaved(const hex_keeper *keeper) {
    hex_progress progress;
    hex_writer_progress(keeper->writer, &progress);
    return keeper->database.path &&
           (progress.broken || keeper->has_inputs || keeper->tick != keeper->scene->world->tick);
}

void hex_keeper_save(hex_keeper *keeper) {
    hex_keeper_notice(keeper);
    const bool has_gone = keeper->database.path && access(keeper->database.path, F_OK) != 0;
    if (has_gone || hex_keeper_has_unsaved(keeper)) hex_take_snapshot(keeper, false, 0, NULL);
}

void hex_keeper_progress(hex_keeper *keeper, hex_progress *progress) { hex_writer_progress(keeper->writer, progress); }

void hex_keeper_wait(hex_keeper *keeper) { hex_writer_wait(keeper->writer); }
