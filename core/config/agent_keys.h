/* The [agent.NAME] sections. */
#ifndef HEX_CONFIG_AGENT_KEYS_H
#define HEX_CONFIG_AGENT_KEYS_H

#include "config/document.h"
#include "motion/spawning.h"

/* Finish them whether or not this succeeds. */
bool hex_read_spawns(const hex_document *document, hex_spawns *spawns, hex_error *error);
/* Whether the blocks that they name exist. */
bool hex_check_spawn(const hex_section *section, const hex_registry *registry, hex_error *error);

bool hex_has_agents(const hex_document *document);
/* Whether the key says how an agent starts. The others change a living one. */
bool hex_is_starting_key(const char *key);

#endif
