/* What rules and agents can read of the flow: the current at a cell, which is that of its column's record. */
#ifndef HEX_FIELDS_FLOW_CURRENT_H
#define HEX_FIELDS_FLOW_CURRENT_H

#include "fields/field.h"

/* Which liquids flow. A record of any other is left over from when it did, and is not read. */
typedef struct hex_flowing {
    uint64_t marks;                    /* the set of their hex_liquid_mark */
    uint8_t mark_of[HEX_NO_BLOCK + 1]; /* by block; 0 if it does not flow */
} hex_flowing;

/* For the caller to free. Null if none does. `requests` is by block. */
hex_flowing *hex_find_flowing(const hex_registry *registry, const hex_field_requests *requests);

/* Any thread may ask, and of any place, while no cell is written. `flowing` may be null. */
hex_current_ hex_current_at(const hex_flowing *flowing, const hex_world *world, hex_point at);

/* Differs whenever the current at a cell within reach of the chunk does. */
uint64_t hex_current_stamp(const hex_world *world, int32_t chunk);
/* Marks the chunks that are in `among`, and whose stamp can change with this one's cells. `among` is by chunk. */
void hex_mark_current_readers(const hex_grid *grid, int32_t chunk, const uint32_t *among, hex_dirty *readers);

#endif
