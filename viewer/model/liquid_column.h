/* A column of liquid as the replica has it: its cells, and what its surface record (grid/surface.h) adds to them. */
#ifndef HEX_VIEWER_MODEL_LIQUID_COLUMN_H
#define HEX_VIEWER_MODEL_LIQUID_COLUMN_H

#include "model/replica.h"

/* Fine heights are in these parts of a cell. */
enum { HEX_FINE_STEPS = 256 };

/* A floor with gas over it and nothing on it is a dry column. */
typedef struct hex_liquid_column {
    int32_t x, z;
    int32_t floor, top;            /* its cells are from `floor` up to, but not including, `top` */
    int32_t surface;               /* the true one, as a fine height */
    int32_t lift;                  /* how far over its place its floor is drawn, as a fine height */
    uint16_t block;                /* HEX_AIR if it is dry */
    uint8_t impurity, heat, state; /* of its top cell */
    bool recorded;
    bool struck;      /* by cells of its liquid that fall into it */
    float current[2]; /* along x and z, in cells a tick */
} hex_liquid_column;

/* The column that a cell is in, or that lies under a cell of gas or an airborne one. False in a solid, past the world's
 * edge, and in a liquid that is full up to a roof and has no record. */
bool hex_liquid_column_at(const hex_replica *replica, hex_point at, hex_liquid_column *column);

/* Whether the cell is a gas, or a liquid with a direction. */
bool hex_is_headroom(const hex_replica *replica, hex_point at);

static inline int32_t hex_fine_depth(const hex_liquid_column *column) {
    return column->surface - column->floor * HEX_FINE_STEPS;
}

/* Its top cell, or the one that its film lies in. */
static inline hex_point hex_top_cell(const hex_liquid_column *column) {
    return (hex_point){column->x, column->top - (column->top > column->floor), column->z};
}

#endif
