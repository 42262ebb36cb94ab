/* Finds and loads the plugin of each rule section. */
#ifndef HEX_CONFIG_SLOTS_H
#define HEX_CONFIG_SLOTS_H

#include "config/scene.h"

/* Null if there is none. */
hex_slot *hex_slots_find(const hex_slots *slots, const char *name);
void hex_slots_finish(hex_slots *slots);

/* Adds a slot for each of the document's rules, and each path that it looks at to the scene's sources. A plugin that
 * will not load keeps the code that the scene is running. If there is none, this fails, with that slot as the last. */
bool hex_slots_load(hex_slots *slots, hex_scene *scene, const hex_document *document, const hex_settings *settings,
                    hex_error *error);

/* Puts the running code back in a slot that has newer. False if there is nothing to go back to. */
bool hex_slot_fall_back(hex_slot *slot, const hex_slots *running, const hex_error *cause);

#endif
