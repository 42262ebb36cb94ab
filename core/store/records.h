/* Configs, tweaks and observers as a world's file holds them. A world's *settings* are an object of `config`, `tweaks`,
 * `dormant`, `plugins` and `observers`; an entry of the journal has those that changed. */
#ifndef HEX_STORE_RECORDS_H
#define HEX_STORE_RECORDS_H

#include <jansson.h>

#include "config/tweaks.h"
#include "world/focus.h"

/* The sections whose kinds are in the set. */
json_t *hex_document_json(const hex_document *document, uint32_t kinds);
json_t *hex_keys_json(const hex_section *section);
json_t *hex_tweak_pairs_json(const hex_tweaks *tweaks);

/* Sections that it cannot take, or whose kinds are not in the set, are left out. `path` is for errors. */
hex_document *hex_document_from(const json_t *sections, uint32_t kinds, const char *path);
hex_tweaks hex_tweaks_from(const json_t *settings, const hex_document *filed);
hex_points hex_observers_from(const json_t *settings);

/* Whether a shape with these keys reads a file, so that its keys alone do not say what it paints. */
bool hex_reads_files(const hex_section *keys);

#endif
