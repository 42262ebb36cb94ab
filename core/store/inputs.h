/* A scene's inputs as JSON, and playing them back. Its *settings* are an object of `config`, `tweaks`, `plugins` and
 * `observers`; an entry of the journal has those that changed. */
#ifndef HEX_STORE_INPUTS_H
#define HEX_STORE_INPUTS_H

#include <jansson.h>

#include "config/scene.h"

/* The sections whose kinds are in the set. */
json_t *hex_document_json(const hex_document *document, uint32_t kinds);
json_t *hex_keys_json(const hex_section *section);
/* Their packed state, as hex digits. */
json_t *hex_agents_json(const hex_world *world);
/* All of the settings but `config`. */
json_t *hex_live_settings_json(const hex_scene *scene);

/* Sections that it cannot take, or whose kinds are not in the set, are left out. `path` is for errors. */
hex_document *hex_document_from(const json_t *sections, uint32_t kinds, const char *path);
hex_tweaks hex_tweaks_from(const json_t *settings, const hex_document *filed);
hex_points hex_observers_from(const json_t *settings);
/* Gives the world those agents. Null stands for none. */
bool hex_agents_from(const json_t *digits, hex_world *world, hex_error *error);

/* Whether a shape with these keys reads a file, so that its keys alone do not say what it paints. */
bool hex_reads_files(const hex_section *keys);

/* What differs between a replay and a recovery. */
typedef struct hex_player {
    hex_scene *scene;
    const char *path;
    json_t *settings; /* as of the last entry played */
    bool (*adopt)(struct hex_player *player, hex_error *error);
    /* A replay fails on a fault, an edit that cannot be made or a wrong hash. A recovery reports it and goes on. */
    bool exact;
} hex_player;

/* Ticks the scene to each entry and applies it, and then on to `tick`, unless that has passed. */
bool hex_play_inputs(hex_player *player, const json_t *entries, uint64_t tick, hex_error *error);

#endif
