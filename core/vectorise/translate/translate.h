/* Turns a plugin's rules into graphs, by running each rule's IR on nodes in the place of values. */
#ifndef HEX_VECTORISE_TRANSLATE_H
#define HEX_VECTORISE_TRANSLATE_H

#include "vectorise/graph/graph.h"
#include "vectorise/translate/module.h"

/* A place at which cells are left to `execute`. */
typedef struct hex_scalar_line {
    const char *file, *reason;
    unsigned line;
} hex_scalar_line;

typedef struct hex_translated_rule {
    char *title;      /* for people */
    hex_graph *graph; /* which owns the lines' texts */
    bool is_scalar;   /* every cell is left */
    int below, above; /* how many layers the part that was translated can read */
    HEX_ARRAY(hex_scalar_line) lines;
} hex_translated_rule;

typedef HEX_ARRAY(hex_translated_rule) hex_translated_rules;

/* The rules of the HEX_PLUGIN, in the host's order; or, given its name, one function as a rule with no parameters. */
bool hex_translate(const hex_ir *ir, const char *function, hex_translated_rules *rules, hex_error *error);
void hex_translated_rules_finish(hex_translated_rules *rules);

#endif
