/* A reaction of the config's, with its names resolved for one world. docs/reactions.md says what it means. */
#ifndef HEX_TICK_REACTION_H
#define HEX_TICK_REACTION_H

#include "base/memory.h"
#include "world/registry.h"

enum { HEX_MAX_REACTIONS = 4096, HEX_MAX_EXCEPTIONS = 16, HEX_REACTION_PRIORITY = 2 };

/* Both ends are included. */
typedef struct hex_int_range {
    int32_t min, max;
} hex_int_range;

/* A block, those that have a tag or a phase, or all. */
enum { HEX_BY_BLOCK, HEX_BY_TAG, HEX_BY_PHASE, HEX_BY_ANY };
typedef struct hex_selector {
    int16_t kind, id;
} hex_selector;

enum { HEX_SAME_BLOCK = -1, HEX_ANY_IMPURITY = -1 };

/* What happens to one number of a product. Adding 0, the default, leaves it alone. */
enum { HEX_ADD_AMOUNT, HEX_SET_AMOUNT, HEX_SET_FRESH };
typedef struct hex_effect {
    int32_t kind, amount;
} hex_effect;

/* One of a reaction's cells: what it must be, and what it becomes. */
typedef struct hex_reactant {
    hex_selector blocks, exceptions[HEX_MAX_EXCEPTIONS];
    int32_t exception_count;
    int32_t impurity;                                  /* the only one that it may hold */
    hex_int_range heat, state, ratio, light, pressure; /* pressure is in 1/HEX_PRESSURE_STEPS_ */

    int32_t into;
    int32_t new_impurity; /* of a product whose ratio is changed */
    hex_effect new_heat, new_state, new_ratio;
} hex_reactant;

/* It has no padding, so that its bytes can be hashed. */
typedef struct hex_reaction {
    uint64_t salt; /* from its name, for its draws */
    int32_t chance;
    int32_t counter; /* or -1 */
    int32_t reactant_count;
    uint32_t directions;       /* a bit for each in which the second cell may lie from the first */
    hex_reactant reactants[2]; /* the first makes the call, so it is one that can change */
} hex_reaction;

_Static_assert(sizeof(hex_reaction) == offsetof(hex_reaction, reactants) + 2 * sizeof(hex_reactant), "no padding");

/* The same set as the other cell sees it. The six sides are in it together or not at all. */
static inline uint32_t hex_reversed_directions(uint32_t directions) {
    const uint32_t upright = 1U << HEX_TO_UP | 1U << HEX_TO_DOWN;
    return (directions & upright) && (directions & upright) != upright ? directions ^ upright : directions;
}

typedef HEX_ARRAY(hex_reaction) hex_reactions;

/* A cell of the block HEX_AIR, in any condition, that stays as it is. */
extern const hex_reactant hex_plain_reactant;

/* Whether the block is one that the reactant stands for. */
bool hex_reactant_picks(const hex_reactant *reactant, const hex_registry *registry, int32_t block);
/* Whether it leaves every cell as it is. */
bool hex_is_catalyst(const hex_reactant *reactant);

#endif
