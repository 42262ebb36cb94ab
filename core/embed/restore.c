/* Restores a snapshot. A checksum can be forged, so nothing in it is trusted. */
#include <inttypes.h>
#include <xxhash.h>

#include "embed/handle.h"
#include "embed/snapshot.h"

typedef struct reader {
    const hexworld *world;
    hex_cursor cursor;
    uint64_t version;
    hex_registry *old_names; /* those that a reload had left it, or null */
    hex_id_maps maps;
    hex_episode episode;
    bool is_over;
    HEX_ARRAY(const char *) stopped; /* rules */
} reader;

static bool check_whole(const hex_cursor *cursor, hex_error *error) {
    return !cursor->overrun || hex_fail(error, "it is damaged: a part is missing or out of range");
}

static bool read_envelope(reader *self, hex_error *error) {
    hex_cursor *cursor = &self->cursor;
    const uint8_t *const start = cursor->next, *magic = hex_cursor_take(cursor, strlen(HEX_SNAPSHOT_MAGIC));
    if (!magic || memcmp(magic, HEX_SNAPSHOT_MAGIC, strlen(HEX_SNAPSHOT_MAGIC)) != 0)
        return hex_fail(error, "these bytes are no snapshot");
    const uint64_t version = self->version = hex_cursor_number(cursor);
    uint64_t checksum = 0;
    if (cursor->overrun || cursor->left < sizeof checksum) return hex_fail(error, "it is damaged: it is cut short");
    cursor->left -= sizeof checksum;
    memcpy(&checksum, cursor->next + cursor->left, sizeof checksum);
    if (checksum != XXH3_64bits(start, (size_t)(cursor->next - start) + cursor->left))
        return hex_fail(error, "it is damaged or cut short: its checksum is wrong");
    return (version >= 1 && version <= HEX_SNAPSHOT_VERSION) ||
           hex_fail(error, "it has version %" PRIu64 ", and this hexworld reads up to %d", version,
                    HEX_SNAPSHOT_VERSION);
}

static bool read_size(hex_cursor *cursor, hex_point own, hex_error *error) {
    int32_t size[3];
    for (int axis = 0; axis < 3; axis++) size[axis] = hex_cursor_within(cursor, 1, HEX_MAX_SIDE);
    return check_whole(cursor, error) && ((size[0] == own.x && size[1] == own.y && size[2] == own.z) ||
                                          hex_fail(error, "it is of a world of %d %d %d, and this one is %d %d %d",
                                                   size[0], size[1], size[2], own.x, own.y, own.z));
}

static bool read_tweaks(reader *self, hex_tweaks *tweaks, hex_error *error) {
    for (uint64_t left = hex_cursor_number(&self->cursor); left; left--) {
        const char *setting = hex_cursor_text(&self->cursor);
        if (!check_whole(&self->cursor, error) || !hex_add_override(self->world, tweaks, setting, error)) return false;
    }
    return true;
}

static bool read_old_names(reader *self, hex_error *error) {
    if (self->version > 1 && hex_cursor_within(&self->cursor, 0, 1)) self->old_names = hex_read_registry(&self->cursor);
    return check_whole(&self->cursor, error);
}

/* A name that nothing defines is lacking, unless it was already missing when the snapshot was taken. */
static void read_names(reader *self, const hex_registry *registry) {
    hex_id_maps *maps = &self->maps;
    const hex_registry *old = self->old_names;
    const int32_t count = hex_cursor_within(&self->cursor, 0, HEX_NO_BLOCK);
    for (int32_t id = 0; id < count; id++) {
        const char *name = hex_cursor_text(&self->cursor);
        if (!name[0]) continue;
        maps->block_names[id] = name;
        const bool was_missing = old && id < old->block_count && old->blocks[id].missing;
        maps->blocks[id] = (uint16_t)(was_missing ? hex_registry_block : hex_registry_loaded_block)(registry, name);
    }
    for (int id = 1; id <= HEX_MAX_IMPURITIES; id++) {
        const char *name = hex_cursor_text(&self->cursor);
        if (!name[0]) continue;
        maps->impurity_names[id] = name;
        const bool was_missing = old && old->impurities[id].missing;
        maps->impurities[id] =
            (uint8_t)(was_missing ? hex_registry_impurity : hex_registry_loaded_impurity)(registry, name);
    }
}

static bool read_counters(hex_cursor *cursor, hex_world *world, hex_error *error) {
    const hex_registry *registry = world->registry;
    for (int32_t left = hex_cursor_within(cursor, 0, HEX_MAX_COUNTERS); left; left--) {
        const char *name = hex_cursor_text(cursor);
        const int64_t value = (int64_t)hex_cursor_number(cursor);
        cursor->overrun |= value < INT64_MIN / 2 || value > INT64_MAX / 2; /* it must have room to go on */
        int32_t id = 0;
        while (id < registry->counter_count && strcmp(registry->counters[id].text, name) != 0) id++;
        if (id < registry->counter_count)
            world->counters[id] = value;
        else if (value)
            return hex_fail(error, "it has the counter \"%.60s\", which this world lacks", name);
    }
    return check_whole(cursor, error);
}

static bool read_agents(hex_cursor *cursor, hex_world *world, const hex_spawns *spawns, hex_error *error) {
    const size_t count = (size_t)hex_cursor_within(cursor, 0, HEX_MAX_AGENTS);
    const uint8_t *bytes = hex_cursor_take(cursor, count * HEX_AGENT_BYTES);
    if (!check_whole(cursor, error) || !hex_unpack_agents(world, bytes, count * HEX_AGENT_BYTES, error)) return false;
    if (count != spawns->count) return hex_fail(error, "it has %zu agents, and this world %zu", count, spawns->count);
    for (size_t i = 0; i < count; i++)
        if (strcmp(world->agents.items[i].name.text, spawns->items[i].name.text) != 0)
            return hex_fail(error, "it has the agent \"%s\" where this world has \"%s\"",
                            world->agents.items[i].name.text, spawns->items[i].name.text);
    hex_tune_agents(world, spawns);
    return true;
}

static bool read_progress(reader *self, size_t agents, hex_error *error) {
    hex_cursor *cursor = &self->cursor;
    hex_episode *episode = &self->episode;
    episode->steps = (int64_t)hex_cursor_number(cursor);
    if (self->version == 1) hex_cursor_number(cursor);
    const uint8_t *bytes = hex_cursor_take(cursor, agents * sizeof *episode->agents);
    if (bytes) memcpy(episode->agents, bytes, agents * sizeof *episode->agents);
    cursor->overrun |= episode->steps < 0 || episode->steps > INT64_MAX / 2;
    for (size_t i = 0; i < agents; i++) cursor->overrun |= (uint64_t)episode->agents[i].standing > HEX_OUT_OF_TIME;
    self->is_over = hex_cursor_within(cursor, 0, 1);
    for (int32_t left = hex_cursor_within(cursor, 0, HEX_MAX_SECTIONS); left; left--)
        *HEX_PUSH(self->stopped) = hex_cursor_text(cursor);
    cursor->overrun |= cursor->left > 0;
    return check_whole(cursor, error);
}

static bool fill(void *context, hex_world *world, const hex_document *document, const hex_settings *settings,
                 hex_error *error) {
    reader *self = context;
    world->seed = hex_cursor_number(&self->cursor);
    world->tick = hex_cursor_number(&self->cursor);
    self->cursor.overrun |= world->tick > INT64_MAX;
    read_names(self, world->registry);
    return hex_check_frame(self->world->source, document, settings, error) &&
           read_counters(&self->cursor, world, error) && hex_read_chunks(&self->cursor, &self->maps, world, error) &&
           read_agents(&self->cursor, world, &settings->spawns, error) &&
           read_progress(self, world->agents.count, error);
}

static void take_progress(hexworld *world, const reader *self) {
    hex_scene *scene = world->scene;
    memcpy(&world->episode, &self->episode, hex_episode_size(scene->world->agents.count));
    world->is_over = self->is_over;
    for (size_t i = 0; i < scene->plugins.count; i++) {
        bool on = true;
        for (size_t k = 0; k < self->stopped.count; k++)
            on &= strcmp(self->stopped.items[k], scene->plugins.items[i].name.text) != 0;
        hex_scene_switch(scene, &scene->plugins.items[i], on);
    }
}

/* A snapshot with old ids brings them along, so that its episode goes on with the same observations. */
static bool reset(hexworld *world, reader *self, const hex_tweaks *tweaks, hex_error *error) {
    const hex_registry *old = self->old_names;
    const hex_episode_reset reset = {.tweaks = tweaks,
                                     .names = old ? old : world->config_names,
                                     .renumbers = old ? !hex_registry_same_names(old, world->scene->world->registry)
                                                      : world->has_old_ids,
                                     .fill = fill,
                                     .context = self};
    if (!hex_scene_reset_episode(world->scene, &reset, error)) return false;
    world->has_old_ids = old;
    return true;
}

bool hexworld_restore(hexworld *world, const void *snapshot, size_t size) {
    if (!HEX_GIVEN(world) || !HEX_GIVEN(snapshot)) return false;
    reader *self = hex_new(1, sizeof *self);
    self->world = world;
    self->cursor = (hex_cursor){.next = snapshot, .left = size};
    hex_tweaks tweaks = {0};
    hex_error error;
    const bool sound = read_envelope(self, &error) && read_size(&self->cursor, hexworld_size(world), &error) &&
                       read_tweaks(self, &tweaks, &error) && read_old_names(self, &error) &&
                       reset(world, self, &tweaks, &error);
    if (sound) take_progress(world, self);
    hex_tweaks_finish(&tweaks);
    hex_registry_destroy(self->old_names);
    free((void *)self->stopped.items);
    free(self);
    return sound || hex_refuse("%s: %s", __func__, error.text);
}
