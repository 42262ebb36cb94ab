/* A reaction of the config's, with its names resolved for one world. docs/reactions.md says what it means. */
#ifndef HEX_TICK_REACTION_H
#define HEX_TICK_REACTION_H

#include "base/memory.h"
#include "world/registry.h"

enum { HEX_MAX_REACTIONS = 4096, HEX_REACTION_PRIORITY = 2 };

/* Both ends are included. */
typedef struct hex_bounds {
    int32_t min, max;
} hex_bounds;

enum { HEX_BY_BLOCK, HEX_BY_TAG, HEX_BY_PHASE };
enum { HEX_SAME_BLOCK = -1, HEX_ANY_IMPURITY = -1 };

/* What happens to one number of a product. Adding 0, the default, leaves it alone. */
enum { HEX_ADD_AMOUNT, HEX_SET_AMOUNT, HEX_SET_FRESH };
typedef struct hex_effect {
    int32_t kind, amount;
} hex_effect;

/* One of a reaction's cells: what it must be, and what it becomes. */
typedef struct hex_reactant {
    int32_t picked_by, pick;                        /* a block, a tag or a phase */
    int32_t impurity;                               /* the only one that it may hold */
    hex_bounds heat, state, ratio, light, pressure; /* pressure is in 1/HEX_PRESSURE_STEPS_ */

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
    int32_t unused;
    hex_reactant reactants[2]; /* the first makes the call, so it is one that can change */
} hex_reaction;

typedef HEX_ARRAY(hex_reaction) hex_reactions;

/* A cell of the block HEX_AIR, in any condition, that stays as it is. */
extern const hex_reactant hex_plain_reactant;

/* Whether the block is one that the reactant stands for. */
bool hex_reactant_picks(const hex_reactant *reactant, const hex_registry *registry, int32_t block);
/* Whether it leaves every cell as it is. */
bool hex_is_catalyst(const hex_reactant *reactant);

#endif
