/* The plugin under test, bound among the blocks that it is tried with. */
#ifndef HEX_CHECK_SUBJECT_H
#define HEX_CHECK_SUBJECT_H

#include "check/check.h"
#include "check/sandbox.h"
#include "scene/binding.h"

typedef HEX_ARRAY(uint16_t) hex_ids;

/* It lasts as long as the runner's process. */
typedef struct hex_subject {
    const hex_check_options *options;
    hex_image image;
    hex_module *module;
    hex_name name; /* of its section */
    hex_document *document;
    hex_rule_plugins plugins;
    hex_binding binding;
    const hex_registry *registry;
    const hex_bound_rule *rules; /* its own: the binding's, but for the host's */
    uint32_t rule_count;
    hex_ids blocks, impurities; /* all that a cell can hold */
    hex_ids named;              /* the blocks that it defines or names, and air */
    double time_limit;          /* seconds */
} hex_subject;

bool hex_subject_init(hex_subject *subject, const hex_check_options *options, hex_heartbeat *heartbeat,
                      hex_error *error);

static inline const char *hex_block_name(const hex_subject *subject, int block) {
    return hex_registry_has_block(subject->registry, (uint32_t)block) ? subject->registry->blocks[block].name.text
                                                                      : "?";
}

#endif
