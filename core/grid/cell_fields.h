/* The members of hex_cell by name, for exports and probes. They are fixed by the public header, unlike the planes. */
#ifndef HEX_GRID_CELL_FIELDS_H
#define HEX_GRID_CELL_FIELDS_H

#include <hexworld/plugin.h>

typedef enum hex_field {
    HEX_BLOCK_FIELD,
    HEX_IMPURITY_FIELD,
    HEX_RATIO_FIELD,
    HEX_STRESS_FIELD,
    HEX_HEAT_FIELD,
    HEX_DIRECTION_FIELD,
    HEX_STATE_FIELD
} hex_field;

#define HEX_FIELD_NAME_LIST "block", "impurity", "ratio", "stress", "heat", "direction", "state"
#define HEX_FIELD_NAMES \
    { HEX_FIELD_NAME_LIST, NULL }

/* As it is stored, so a liquid's stress is not its depth. */
static inline int hex_cell_field(hex_cell cell, hex_field field) {
    return (int[]){cell.block, cell.impurity, cell.ratio, cell.stress, cell.heat, cell.direction, cell.state}[field];
}

#endif
