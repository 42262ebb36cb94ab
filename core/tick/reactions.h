/* Finding and carrying out reactions. Private to core/tick. */
#ifndef HEX_TICK_REACTIONS_H
#define HEX_TICK_REACTIONS_H

#include "tick/state.h"

/* For each block, the set of the reactions that pick it as their first reactant, and the set for their second. So the
 * reactions that some blocks allow are found in a few words, however many others there are. */
struct hex_reaction_index {
    size_t words;      /* in a set */
    uint64_t *sets;    /* owned; by block, and then by reactant */
    uint64_t *lone;    /* owned; those with one reactant */
    uint64_t *certain; /* owned; those that change any cells that meet their conditions */
};

static inline const uint64_t *hex_reactions_picking(const hex_reaction_index *index, int32_t block, int reactant) {
    return index->sets + ((size_t)block * 2 + (size_t)reactant) * index->words;
}

static inline bool hex_has_reaction(const uint64_t *set, size_t reaction) {
    return set[reaction / 64] >> reaction % 64 & 1;
}

/* Null if the sim's rules have no reactions. It notes in the chains which blocks react. */
hex_reaction_index *hex_index_reactions(hex_sim *sim);
void hex_reaction_index_destroy(hex_reaction_index *index);

/* A reaction between one of the visit's cells and its neighbour, or for HEX_STILL of that cell alone. */
typedef struct hex_encounter {
    uint32_t reaction;
    int32_t cell, direction;
} hex_encounter;

bool hex_reads_light(const hex_reactant *reactant);
/* Whether hex_can_react must confirm what the blocks, heat, state, impurity and light of the cells allow. */
bool hex_needs_confirming(const hex_sim *sim, uint32_t reaction);
/* The cell from then on watches any field that this had to read. */
bool hex_can_react(const hex_visit *visit, hex_encounter encounter);

/* For an encounter whose chance came up: a random number, of which the cell's highest wins. It is 0 if the two cells
 * could react either way round, and it is the neighbour's turn. */
uint64_t hex_draw_lot(const hex_visit *visit, hex_stream stream, hex_encounter encounter);
/* Asks for the writes of the encounter that has that lot. */
void hex_ask_to_react(const hex_visit *visit, int cell, uint64_t lot);

#endif
