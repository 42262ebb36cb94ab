/* *Shafts*: the columns round an eye, from its layer either down or up. Each is read when a fan first comes to it. */
#ifndef HEX_AGENTS_EYE_COLUMNS_H
#define HEX_AGENTS_EYE_COLUMNS_H

#include "agents/eye_colors.h"
#include "agents/eye_fans.h"

/* Layers count from the eye's, and each has a bit in the masks. The last is always the outside. */
typedef struct hex_shaft {
    uint64_t filled; /* it is not clean air */
    uint64_t faces;  /* it looks different from the layer before */
    hex_look looks[];
} hex_shaft;

typedef struct hex_shafts {
    const hex_world *world;
    hex_point eye, body;     /* the same, but for a swimmer whose head is out */
    hex_look bath;           /* what stands for the body */
    hex_offset ahead, right; /* sides 0 and 1 of the agent's frame */
    int reach;               /* no column's q or r is further from 0 */
    int step, layers;
    size_t shaft_size, count;
    uint16_t *numbers; /* by q and r: 0 if it is yet to be read, or else which of the shafts it is */
    unsigned char *shafts;
} hex_shafts;

void hex_shafts_init(hex_shafts *shafts, const hex_world *world, const hex_agent *agent, int range);
void hex_shafts_finish(hex_shafts *shafts);
/* Forgets those that were read. Call it before any is asked for. */
void hex_shafts_turn(hex_shafts *shafts, hex_half half, int range);

/* For the one that follows. */
uint16_t hex_read_shaft(hex_shafts *shafts, int q, int r);

static inline const hex_shaft *hex_shaft_at(hex_shafts *shafts, int q, int r) {
    uint16_t *number = &shafts->numbers[(r + shafts->reach) * (2 * shafts->reach + 1) + q + shafts->reach];
    if (!*number) *number = hex_read_shaft(shafts, q, r);
    return (const hex_shaft *)(shafts->shafts + (*number - 1U) * shafts->shaft_size);
}

#endif
