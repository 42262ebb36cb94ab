/* A save's blocks, impurities and counters, which it holds by name. */
#ifndef HEX_STORE_NAMES_H
#define HEX_STORE_NAMES_H

#include <jansson.h>

#include "world/world.h"

/* An object with `blocks`, `impurities` and `counters`. */
json_t *hex_names_json(const hex_world *world);
/* Whether the registry has a place for each impurity that the save names. */
bool hex_has_impurities_of(const hex_registry *registry, const json_t *about);

/* Turns a save's ids into a world's. A name that the world lacks is added to it, as missing, once a cell has it. */
typedef struct hex_translator {
    hex_registry *registry;
    const json_t *saved_blocks[HEX_NO_BLOCK + 1], *saved_impurities[HEX_MAX_IMPURITIES + 1];
    int32_t blocks[HEX_NO_BLOCK + 1], impurities[HEX_MAX_IMPURITIES + 1]; /* -1 until first met */
} hex_translator;

/* Also sets the world's counters. `about` must outlive it. */
void hex_translator_init(hex_translator *translator, const json_t *about, hex_world *world);
bool hex_translate_chunk(hex_translator *translator, hex_chunk *chunk, hex_error *error);
/* Adds the save's other names too, as far as there is room, for the edits that follow it. */
void hex_translate_all(hex_translator *translator);

#endif
