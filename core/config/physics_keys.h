/* Reads [physics] and [sea]. */
#ifndef HEX_CONFIG_PHYSICS_KEYS_H
#define HEX_CONFIG_PHYSICS_KEYS_H

#include "config/keys.h"
#include "world/registry.h"

/* For a world of this height. It leaves the sea's block as air, and gives its name, which is empty with no [sea]. */
bool hex_read_physics(const hex_document *document, int32_t height, hex_physics *physics, hex_name *sea_block,
                      hex_error *error);
/* From the keys of [world]. */
void hex_read_day(hex_keys *keys, hex_day *day);
/* Unlike the others of [world], those keys bear on the ticks, and can change while a world runs. */
bool hex_is_day_key(hex_section_kind kind, const char *key);

#endif
