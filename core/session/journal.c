/* Records each of a session's inputs: as an entry of the journal, or as a save where no entry could lead to it. */
#include <unistd.h>

#include "base/file.h"
#include "session/keeper_parts.h"
#include "store/records.h"

/* A save of so few chunks costs less than the wait for the disk, and spares a recovery the ticks since the last. */
enum { FEW_CHUNKS = 32 };
/* An edit that picks its cells by what they hold, and is larger than this, is saved at once. */
enum { MOST_COMPARED = 128 };

static json_t *blocks_with_sections(const hex_scene *scene, const hex_descriptor *plugin) {
    json_t *names = json_array();
    hex_name name;
    for (uint32_t i = 0; i < plugin->block_count; i++)
        if (hex_name_init(&name, plugin->blocks[i].name, &(hex_error){""}) &&
            hex_document_find(scene->filed, HEX_BLOCK_SECTION, name.text))
            json_array_append_new(names, json_string(name.text));
    return names;
}

/* Adds what it takes to leave out a plugin of the user's own, where the world is opened without it. */
static void describe_own(const hex_scene *scene, const hex_plugin_versions *versions, json_t *plugin) {
    const hex_scene_load *loaded = scene->loaded;
    const char *path = NULL;
    for (size_t i = 0; i < loaded->candidates.count; i++) {
        const hex_plugin_candidate *candidate = &loaded->candidates.items[i];
        if (!candidate->load || strcmp(candidate->name.text, versions->name.text) != 0) continue;
        const hex_plugin_load *load = &loaded->loads.items[candidate->load - 1];
        if (load->files.library || load->files.source) path = load->path;
    }
    if (!path) return;
    char *stem = hex_stem_of(hex_file_name_of(path));
    bool is_named_so = false, is_shipped = false;
    for (const char *rest = scene->options.shipped_plugins; *rest; rest += *rest == ':') {
        const size_t size = strcspn(rest, ":");
        char *shipped = hex_format("%.*s/%s.so", (int)size, rest, stem);
        is_named_so |= access(shipped, F_OK) == 0;
        is_shipped |= hex_is_same_file(shipped, path);
        free(shipped);
        rest += size;
    }
    free(stem);
    if (is_shipped) return;
    if (is_named_so) json_object_set_new(plugin, "own", json_true());
    json_t *blocks = blocks_with_sections(scene, &versions->module->descriptor);
    if (json_array_size(blocks)) json_object_set(plugin, "blocks", blocks);
    json_decref(blocks);
}

static json_t *plugins_json(const hex_scene *scene) {
    const hex_rule_plugins *running = &scene->plugins;
    json_t *plugins = json_object();
    for (size_t i = 0; i < running->count; i++) {
        const hex_plugin_versions *versions = &running->items[i];
        json_t *plugin = json_pack("{s:s, s:b}", "digest", versions->module->digest.text, "stopped", versions->stopped);
        describe_own(scene, versions, plugin);
        json_object_set_new(plugins, versions->name.text, plugin);
    }
    return plugins;
}

/* Only an observer's tile matters, and only with the rings on. */
json_t *hex_live_settings_json(const hex_session *session) {
    const hex_scene *scene = session->scene;
    const hex_dormant_tweaks *dormant = session->dormant;
    json_t *observers = json_array();
    for (size_t i = 0; scene->settings.rings.enabled && i < scene->observers.count; i++) {
        const hex_point at = scene->observers.items[i];
        json_array_append_new(observers, json_pack("[i, i, i]", at.x & -HEX_TILE, at.y & -HEX_TILE, at.z & -HEX_TILE));
    }
    return json_pack("{s:i, s:o, s:o, s:o, s:o}", "physics", HEX_PHYSICS_REVISION, "tweaks",
                     hex_tweak_pairs_json(&scene->tweaks), "plugins", plugins_json(scene), "observers", observers,
                     "dormant",
                     dormant->tweaks.count ? json_pack("{s:o, s:o}", "config", hex_document_json(dormant->config, ~0U),
                                                       "tweaks", hex_tweak_pairs_json(&dormant->tweaks))
                                           : json_object());
}

/* The scene's settings replace the keeper's, with their plugins cached. Returns those that differed. */
static json_t *take_settings(hex_keeper *keeper) {
    const hex_scene *scene = keeper->session->scene;
    json_t *now = hex_live_settings_json(keeper->session), *changed = json_object(), *value = NULL;
    const uint64_t config = hex_document_digest(scene->filed, ~0U);
    const char *name = NULL;
    if (config != keeper->config) json_object_set_new(now, "config", hex_document_json(scene->filed, ~0U));
    json_object_foreach (now, name, value) {
        /* The order of keys is of no account here, though it is to the digest. */
        if (!json_equal(value, json_object_get(keeper->settings, name)))
            json_object_set_new(changed, name, json_deep_copy(value));
    }
    if (!keeper->config || json_object_get(changed, "plugins")) hex_cache_plugins(keeper);
    json_object_update_new(keeper->settings, now);
    keeper->config = config;
    return changed;
}

/* Takes the members. */
static void add_entry(hex_keeper *keeper, const char *kind, json_t *members) {
    json_t *entry = json_pack("{s:s, s:I}", "kind", kind, "tick", (json_int_t)keeper->session->scene->world->tick);
    json_object_update_new(entry, members);
    keeper->has_inputs = true;
    hex_keeper_give(keeper, (hex_write_job){.kind = HEX_WRITE_ENTRY, .record = entry});
}

void hex_journal_settings(hex_keeper *keeper) {
    if (!keeper->database.path) return;
    json_t *changed = take_settings(keeper);
    if (json_object_size(changed))
        add_entry(keeper, "settings", json_pack("{s:o}", "settings", json_deep_copy(changed)));
    if (json_object_get(changed, "config") || json_object_get(changed, "plugins"))
        hex_keeper_write(keeper, NULL, (hex_new_save){0});
    json_decref(changed);
}

void hex_journal_start(hex_keeper *keeper, int64_t after) {
    if (!keeper->database.path) return;
    json_decref(take_settings(keeper));
    hex_keeper_write(keeper, NULL, (hex_new_save){.starts = true, .after = after});
}

static bool has_few_changes(const hex_keeper *keeper, const hex_world *world) {
    int32_t count = keeper->versions ? 0 : world->grid.count;
    for (int32_t index = 0; keeper->versions && index < world->grid.count && count <= FEW_CHUNKS; index++)
        count += keeper->versions[index] != world->versions[index];
    return count <= FEW_CHUNKS;
}

static void forget_unpainted(hex_keeper *keeper) {
    for (size_t i = 0; i < keeper->unpainted.count; i++) hex_packed_release(keeper->unpainted.items[i].cells);
    keeper->unpainted.count = 0;
}

/* False if they are too many. */
static bool copy_unpainted(hex_keeper *keeper, const hex_world *world, const hex_shape *shape) {
    const hex_grid *grid = &world->grid;
    hex_point low, high;
    hex_shape_bounds(shape, &low, &high);
    for (int32_t y = HEX_MAX(low.y, 0) / CHUNK_Y; y < grid->chunks.y && y * CHUNK_Y <= high.y; y++)
        for (int32_t z = HEX_MAX(low.z, 0) / CHUNK_Z; z < grid->chunks.z && z * CHUNK_Z <= high.z; z++)
            for (int32_t x = HEX_MAX(low.x, 0) / CHUNK_X; x < grid->chunks.x && x * CHUNK_X <= high.x; x++) {
                if (keeper->unpainted.count == MOST_COMPARED) return false;
                const int32_t index = hex_grid_index(grid, (hex_point){x, y, z});
                *HEX_PUSH(keeper->unpainted) = (hex_placed_chunk){index, hex_world_copy_chunk(world, index)};
            }
    return true;
}

/* A recovery must run the ticks since the last save, and may lack the code that ran them. An edit that picks its cells
 * by what they hold then needs more than its keys. */
static void prepare(hex_journal *journal, const hex_shape *shape) {
    hex_keeper *keeper = (hex_keeper *)journal;
    const hex_world *world = keeper->session->scene->world;
    const bool follows_ticks = keeper->database.path && keeper->tick != world->tick;
    const bool picks = shape->replace != HEX_NO_BLOCK || shape->on != HEX_NO_BLOCK;
    /* Runs tell only of one kind of cell, and are painted only once the shape has loaded. */
    const bool needs_save = shape->kind == HEX_FLOOD || (picks && shape->fills);
    forget_unpainted(keeper);
    keeper->saves_paint = follows_ticks && (needs_save || has_few_changes(keeper, world) ||
                                            (picks && !copy_unpainted(keeper, world, shape)));
    if (keeper->saves_paint) forget_unpainted(keeper);
}

static void add_runs(json_t *runs, const hex_world *world, hex_placed_chunk unpainted) {
    hex_peek room;
    const hex_chunk *before = hex_packed_peek(unpainted.cells, &room), *after = hex_world_chunk(world, unpainted.index);
    const hex_point origin = hex_grid_origin(&world->grid, unpainted.index);
    hex_mask changes;
    hex_chunks_differ(before, after, &changes);
    for (int row = 0; row < CHUNK_ROWS; row++) {
        const uint64_t changed = changes.rows[row];
        const hex_point at = hex_cell_place(row * CHUNK_X);
        FOR_BITS (x, (uint32_t)(changed & ~(changed << 1)))
            json_array_append_new(runs, json_pack("[i, i, i, i]", origin.x + (int)x, origin.y + at.y, origin.z + at.z,
                                                  __builtin_ctzll(~(changed >> x))));
    }
}

static void record_paint(hex_keeper *keeper, const hex_section *keys) {
    json_t *runs = keeper->unpainted.count ? json_array() : NULL;
    for (size_t i = 0; i < keeper->unpainted.count; i++)
        add_runs(runs, keeper->session->scene->world, keeper->unpainted.items[i]);
    forget_unpainted(keeper);
    add_entry(keeper, "paint", json_pack("{s:o, s:o*}", "keys", hex_keys_json(keys), "runs", runs));
    if (keeper->saves_paint) hex_keeper_write(keeper, NULL, (hex_new_save){0});
}

/* Undo has redo, so it needs a checkpoint only for after the daemon has ended, and only of the state that it first
 * left. */
static void record_travel(hex_keeper *keeper, const hex_input *input, const hex_undo_step *before) {
    if (keeper->database.path && !keeper->is_travelling && before->state->tick != keeper->unchanged_tick)
        hex_keep_automatically(keeper, before, input->kind == HEX_UNDO_INPUT ? "undo" : "redo", HEX_BEFORE_UNDO, false);
    hex_prune_checkpoints(keeper, 0);
    keeper->is_travelling = keeper->is_edited = true;
    keeper->unchanged_tick = UINT64_MAX;
    hex_journal_start(keeper, HEX_AFTER_THE_LAST);
}

/* Someone who looks through the automatic checkpoints must not lose the one that they are looking for. */
static void record_replacement(hex_keeper *keeper, const hex_input *input, const hex_undo_step *before) {
    enum { BROWSING_SLACK = 16 };
    const bool is_rewind = input->kind == HEX_REWIND_INPUT;
    const bool is_browsing = is_rewind && hex_find_checkpoint(keeper, input->rewind.checkpoint)->kind != HEX_NAMED;
    if (before->state->tick != keeper->unchanged_tick)
        hex_keep_automatically(keeper, before, is_rewind ? "rewind" : "reset",
                               keeper->is_edited ? HEX_REPLACED_EDITED : HEX_REPLACED_UNEDITED, false);
    hex_prune_checkpoints(keeper, is_browsing ? BROWSING_SLACK : 0);
    keeper->is_travelling = keeper->is_edited = false;
    keeper->unchanged_tick = is_rewind && !is_browsing ? keeper->session->scene->world->tick : UINT64_MAX;
    hex_journal_start(keeper, is_rewind ? input->rewind.entry : HEX_AFTER_THE_LAST);
}

static void record_edit(hex_keeper *keeper, const hex_input *input) {
    keeper->is_edited = true;
    keeper->is_travelling = false;
    keeper->unchanged_tick = UINT64_MAX;
    if (!keeper->database.path) return;
    if (input->kind == HEX_ACT_INPUT)
        add_entry(keeper, "act", json_pack("{s:[i, s]}", "act", input->act.agent, hex_action_names[input->act.action]));
    else if (input->kind == HEX_PAINT_INPUT && !hex_reads_files(input->paint.keys))
        record_paint(keeper, input->paint.keys);
    else
        hex_journal_start(keeper, HEX_AFTER_THE_LAST);
}

/* All that one input gives the writer goes into one transaction. */
static void record(hex_journal *journal, const hex_input *input, const hex_undo_step *before) {
    hex_keeper *keeper = (hex_keeper *)journal;
    hex_writer_hold(keeper->writer);
    if (before && (input->kind == HEX_UNDO_INPUT || input->kind == HEX_REDO_INPUT))
        record_travel(keeper, input, before);
    else if (before)
        record_replacement(keeper, input, before);
    else if (input &&
             (input->kind == HEX_PAINT_INPUT || input->kind == HEX_WRITE_INPUT || input->kind == HEX_ACT_INPUT))
        record_edit(keeper, input);
    else
        hex_journal_settings(keeper);
    hex_writer_release(keeper->writer);
}

void hex_journal_init(hex_keeper *keeper) {
    keeper->journal = (hex_journal){prepare, record};
    keeper->session->journal = &keeper->journal;
}

void hex_journal_finish(hex_keeper *keeper) {
    keeper->session->journal = NULL;
    forget_unpainted(keeper);
    free(keeper->unpainted.items);
}
