/* Reads a [reaction.NAME] section. */
#ifndef HEX_CONFIG_REACTION_KEYS_H
#define HEX_CONFIG_REACTION_KEYS_H

#include "config/document.h"
#include "tick/reaction.h"

/* Adds the reaction to the list, unless it is turned off or cannot happen, and its counter to the registry, whose
 * blocks and impurities must all be defined. */
bool hex_read_reaction(const hex_section *section, hex_registry *registry, hex_reactions *reactions,
                       hex_texts *warnings, hex_error *error);

#endif
