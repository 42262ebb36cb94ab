/* The forms of a tool other than its freehand stroke: shapes that are dragged out, flood fill and replace. */
#ifndef HEX_VIEWER_UI_TOOLS_SHAPES_H
#define HEX_VIEWER_UI_TOOLS_SHAPES_H

#include "ui/tools/brush.h"

/* Starts a drag, or fills or replaces at once, within the box `limits` unless that is null. A flood of gas
 * rises to the cell that was clicked, but unless it `spills`, no higher than it is held. */
void hex_shape_press(hex_brush *brush, hex_daemon_model *daemon, const hex_pick_query *query, const hex_ray *ray,
                     const hex_figure *limits, bool spills);
/* With `snaps`, a line ends on the surface under the pointer. */
void hex_shape_aim(hex_brush *brush, const hex_pick_query *query, const hex_ray *ray, bool snaps);
/* Changes the height, or lifts a line's end. */
void hex_shape_take_wheel(hex_brush *brush, int clicks);
/* What the drag has made so far. */
hex_figure hex_shape_dragged(const hex_brush *brush);
void hex_shape_release(hex_brush *brush, hex_daemon_model *daemon, const hex_replica *replica);

#endif
