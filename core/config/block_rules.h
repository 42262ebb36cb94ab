/* The key `rules` of a [block.NAME], which names the rules that are applied to the block. */
#ifndef HEX_CONFIG_BLOCK_RULES_H
#define HEX_CONFIG_BLOCK_RULES_H

#include "config/document.h"

#define HEX_DEFINED_BY_KEY "defined_by"
#define HEX_RULES_KEY "rules"

/* Adds the names in the key's value, as they are spelled, to `names`. Finish that whether or not this succeeds. */
bool hex_parse_block_rules(const char *value, hex_texts *names, hex_error *error);

/* Adds an empty section, after all others, for each rule that a block names and that has none. */
bool hex_add_named_rules(hex_document *document, hex_error *error);

/* The entry by which a section is a block's that names the rule, or null. */
const hex_entry *hex_entry_naming_rule(const hex_section *section, const char *rule);

#endif
