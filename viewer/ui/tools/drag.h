/* A shape that is being dragged out: the plane that the pointer moves on, and the shape that two cells of it make. */
#ifndef HEX_VIEWER_UI_TOOLS_DRAG_H
#define HEX_VIEWER_UI_TOOLS_DRAG_H

#include <jansson.h>

#include "camera/ray_cast.h"
#include "model/view_mode.h"

/* Which cells a tool works on. In the order of their icons. */
typedef enum hex_form {
    HEX_FREEHAND_FORM,
    HEX_LINE_FORM,
    HEX_BOX_FORM,
    HEX_PRISM_FORM,
    HEX_BALL_FORM,
    HEX_FLOOD_FORM,
    HEX_REPLACE_FORM,
    HEX_FORMS
} hex_form;

static inline bool hex_is_dragged_out(hex_form form) { return form >= HEX_LINE_FORM && form <= HEX_BALL_FORM; }

typedef struct hex_drag {
    bool active, moved;
    hex_point from, to;
    hex_axis axis;    /* that the plane lies across */
    double level;     /* where along it */
    double nudge[3];  /* from the point that was hit into `from`, so that a face belongs to that cell */
    int grows;        /* the way that depth goes along the axis: 1, -1, or 0 for both */
    int32_t rise;     /* of the end off the plane */
    hex_point within; /* the world's size */
} hex_drag;

/* `low` and `high` are a box's corners, the middles of a line's or a prism's ends, or both a ball's centre. */
typedef struct hex_figure {
    hex_form form;
    hex_point low, high;
    int32_t radius;
} hex_figure;

hex_point hex_kept_within(hex_point at, hex_point size);
/* Where `at` goes if all moves so that `from` goes to `to`. */
hex_point hex_carried(hex_point at, hex_point from, hex_point to);
int32_t *hex_part_along(hex_point *at, hex_axis axis);

/* Starts at `from`, which is the cell that the ray hit or the one before it. */
hex_drag hex_drag_begin(const hex_ray *ray, const hex_hit *hit, hex_point from, hex_axis axis, int grows,
                        hex_point within);
/* Moves the end to where the ray meets the plane, if it does. */
void hex_drag_aim(hex_drag *drag, const hex_ray *ray);
void hex_drag_lift(hex_drag *drag, int32_t cells);
/* With its rise. */
hex_point hex_drag_end(const hex_drag *drag);
/* `depth` is that of a box or an upright prism across the plane, and `radius` is a line's. */
hex_figure hex_drag_figure(const hex_drag *drag, hex_form form, int32_t depth, int32_t radius);

bool hex_box_holds(const hex_figure *box, hex_point at);
/* The corners of a box that holds it. */
void hex_figure_bounds(const hex_figure *figure, hex_point box[2]);
/* As `paint` takes it. */
json_t *hex_figure_params(const hex_figure *figure);
/* Its size, such as "9 × 4 × 7". */
void hex_figure_describe(const hex_figure *figure, char *text, size_t size);

#endif
