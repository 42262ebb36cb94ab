/* A plugin's descriptor, checked and brought up to this release's layout. */
#ifndef HEX_HOST_DESCRIPTOR_H
#define HEX_HOST_DESCRIPTOR_H

#include "base/text.h"
#include "tick/kernel.h"

enum { HEX_MAX_PARAMS = 200 };

/* Owns its arrays. Strings and code stay the plugin's. */
typedef struct hex_descriptor {
    hex_rule *rules;            /* a main rule comes first, and has no name */
    const hex_kernel **kernels; /* by rule; null where there is none */
    hex_parameter *params;
    hex_block *blocks;
    hex_impurity *impurities;
    const char *help; /* or null */
    uint32_t rule_count, param_count, block_count, impurity_count;
} hex_descriptor;

/* After a failure there is nothing to finish. */
bool hex_descriptor_init(hex_descriptor *descriptor, const hex_plugin *exported, hex_error *error);
/* `exported` is the plugin's `hexworld_kernels`, or null. Those of another release are passed over. */
void hex_descriptor_take_kernels(hex_descriptor *descriptor, const void *exported);
/* The index of the parameter with this name, or -1. */
int32_t hex_descriptor_param(const hex_descriptor *descriptor, const char *name);
void hex_descriptor_finish(hex_descriptor *descriptor);

#endif
