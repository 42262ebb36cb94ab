/* The surface record: what the flow field keeps of one column of liquid, in the planes from HEX_PLANE_LIQUID on.
 *
 * A column is the liquid that stands on one floor, which may be none. Its record lies in the first cell above that
 * liquid, or in its top cell if there is no room above. Cells can come and go after the flow's step, so a reader may
 * find it a little higher or lower. A column with no record is still, and exactly as deep as its cells. */
#ifndef HEX_GRID_SURFACE_H
#define HEX_GRID_SURFACE_H

#include "grid/chunk.h"

/* The bits of HEX_PLANE_LIQUID, which is 0 where there is no record. */
enum {
    HEX_LIQUID_MARK = 63, /* hex_liquid_mark of its liquid, by which a film with no cell is known */
    HEX_COLUMN_MOVES = 64,
    HEX_COLUMN_DRAINS = 128 /* a rule took its last cell, so liquid runs into it as into a hole */
};

/* HEX_PLANE_SURFACE, HEX_PLANE_FLOW_0 and HEX_PLANE_FLOW_1 are signed, in these parts of a cell. The first is the
 * height of the true surface over the top of the column's cells. The others are its speeds toward sides 0 and 1; that
 * toward side 2 is the second less the first. */
enum { HEX_SURFACE_STEPS = 64 };

/* From the hash of a block's name, so that it needs no translating when ids change. */
static inline uint8_t hex_liquid_mark(uint64_t name_hash) { return (uint8_t)(name_hash % HEX_LIQUID_MARK + 1); }

#endif
