/* What an agent senses: a list of arrays, and one call that fills them. docs/senses.md says what each means. */
#ifndef HEX_AGENTS_SENSES_H
#define HEX_AGENTS_SENSES_H

#include <hexworld/agents.h>

#include "agents/eye.h"
#include "tick/tick.h"

typedef enum hex_sense_kind {
    HEX_TICK_SENSE,
    HEX_BODY_SENSE,
    HEX_TOUCH_SENSE,
    HEX_WARMTH_SENSE,
    HEX_PRESSURE_SENSE,
    HEX_SMELL_SENSE,
    HEX_COLOR_SENSE,
    HEX_DEPTH_SENSE,
    HEX_BLOCKS_SENSE,
    HEX_SENSE_KINDS
} hex_sense_kind;
/* Up to a null. */
extern const char *const hex_sense_names[];

/* What [senses] asks for. It has no padding, so memcmp tells whether two are the same. */
typedef struct hex_sensing {
    uint32_t kinds;   /* a bit for each; the tick is sensed regardless */
    int32_t position; /* whether `body` tells it */
    int32_t radius;   /* of touch */
    hex_optics optics;
} hex_sensing;

typedef struct hex_senses hex_senses;

/* They belong to no world: any number of worlds and threads can use them at once, and an eye is quicker so. */
hex_senses *hex_senses_create(const hex_sensing *sensing);
/* Accepts null. */
void hex_senses_destroy(hex_senses *senses);

int hex_senses_count(const hex_senses *senses);
/* Null past either end. */
const hexworld_sense *hex_senses_at(const hex_senses *senses, int index);

/* Fills a buffer for each sense, but for those that are null. `agent` is one of the world's, dead or alive. The sim is
 * the world's, and is asked for a liquid's stress, so this is for the thread that may step it. */
void hex_sense(const hex_senses *senses, const hex_world *world, hex_sim *sim, int agent, void *const *buffers);

#endif
