/* The columns round an eye, from its layer either down or up. Each is read when a fan first comes to it. */
#ifndef HEX_AGENTS_EYE_COLUMNS_H
#define HEX_AGENTS_EYE_COLUMNS_H

#include "agents/eye_colors.h"
#include "agents/eye_fans.h"

/* Layers count from the eye's, and each has a bit in the masks. The last is always the outside. */
typedef struct hex_column_view {
    uint64_t filled; /* it is not clean air */
    uint64_t faces;  /* it looks different from the layer before */
    hex_cell_look looks[];
} hex_column_view;

typedef struct hex_column_views {
    const hex_world *world;
    hex_point eye, body;     /* the same, but for a swimmer whose head is out */
    hex_cell_look bath;      /* what stands for the body */
    hex_offset ahead, right; /* sides 0 and 1 of the agent's frame */
    int reach;               /* no column's q or r is further from 0 */
    int step, layers;
    size_t column_view_size, count;
    uint16_t *numbers; /* by q and r: 0 if it is yet to be read, or else which of the columns it is */
    unsigned char *column_views;
} hex_column_views;

void hex_column_views_init(hex_column_views *column_views, const hex_world *world, const hex_agent *agent, int range);
void hex_column_views_finish(hex_column_views *column_views);
/* Forgets those that were read. Call it before any is asked for. */
void hex_column_views_turn(hex_column_views *column_views, hex_half half, int range);

/* For the one that follows. */
uint16_t hex_read_column_view(hex_column_views *column_views, int q, int r);

static inline const hex_column_view *hex_column_view_at(hex_column_views *column_views, int q, int r) {
    uint16_t *number =
        &column_views->numbers[(r + column_views->reach) * (2 * column_views->reach + 1) + q + column_views->reach];
    if (!*number) *number = hex_read_column_view(column_views, q, r);
    return (const hex_column_view *)(column_views->column_views + (*number - 1U) * column_views->column_view_size);
}

#endif
