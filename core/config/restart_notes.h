/* What a running world cannot take from a changed config. */
#ifndef HEX_CONFIG_RESTART_NOTES_H
#define HEX_CONFIG_RESTART_NOTES_H

#include "config/document.h"

/* The kinds of section that say how a world starts. */
enum { HEX_STARTING_SECTIONS = 1 << HEX_WORLD_SECTION | 1 << HEX_SHAPE_SECTION | 1 << HEX_AGENT_SECTION };

/* Whether "SECTION.KEY=VALUE" is one of the keys that only build a world. False if it is malformed. */
bool hex_is_starting_setting(const char *setting);

/* Adds a line for each difference in those keys, up to a few and then their number. `started` is the config that the
 * world was built from. */
void hex_restart_notes(const hex_document *started, const hex_document *now, hex_texts *notes);

#endif
