/* The tools, and the strokes that they make. */
#ifndef HEX_VIEWER_UI_TOOLS_BRUSH_H
#define HEX_VIEWER_UI_TOOLS_BRUSH_H

#include "base/text.h"
#include "client/daemon_model.h"
#include "ui/tools/drag.h"
#include "ui/tools/picking.h"

/* In the order of their icons. */
typedef enum hex_tool {
    HEX_LOOK_TOOL,
    HEX_PICK_TOOL,
    HEX_PAINT_TOOL,
    HEX_DIG_TOOL,
    HEX_HEAT_TOOL,
    HEX_COOL_TOOL,
    HEX_IMPURITY_TOOL,
    HEX_SAMPLE_TOOL,
    HEX_GLAZE_TOOL,
    HEX_SELECT_TOOL,
    HEX_TOOLS
} hex_tool;

enum { HEX_MAX_BRUSH = 16, HEX_MAX_HEIGHT = 64, HEX_GLAZES = 6 };

typedef struct hex_glaze_color {
    const char *name;
    uint32_t color;
} hex_glaze_color;

extern const hex_glaze_color hex_glaze_colors[HEX_GLAZES];

typedef struct hex_brush {
    hex_tool tool;
    hex_form form;
    bool hollow, open; /* an open shape has no lid, or no ends */
    bool on_plane;     /* air on the cutting plane stops the pointer */
    int radius, height;
    hex_name block, impurity; /* empty while the world has none */
    int hot, cold, ratio, glaze;
    bool over_solids;
    bool among_agents; /* if so the block `body` is theirs, and cannot be painted, as no agent would be in it */

    /* The stroke under way. */
    bool down, landed, lifted; /* `lifted`: the pointer has been off the world since the last dab */
    bool on_cut;
    unsigned strokes;
    hex_point last, aimed; /* the last dab's middle, and the next one's */
    double last_time;
    hex_stroke_snapshot snapshot;

    /* The shape that is being dragged out. */
    hex_drag drag;
    bool from_floor; /* it began on top of a cell */
} hex_brush;

void hex_brush_init(hex_brush *brush);
/* Of an element of the state's `blocks` or `impurities`. */
bool hex_is_paintable(const hex_brush *brush, const json_t *item);
/* Chooses another block or impurity if the one in hand cannot be painted in this world. */
void hex_brush_match(hex_brush *brush, const hex_daemon_model *daemon, bool among_agents);
static inline bool hex_tool_has_forms(hex_tool tool) { return tool >= HEX_PAINT_TOOL && tool <= HEX_IMPURITY_TOOL; }
static inline hex_form hex_brush_form(const hex_brush *brush) {
    return hex_tool_has_forms(brush->tool) ? brush->form : HEX_FREEHAND_FORM;
}
/* Whether the size keys set the height of a shape, and not the radius. */
static inline bool hex_brush_has_height(const hex_brush *brush) {
    return hex_brush_form(brush) == HEX_BOX_FORM || hex_brush_form(brush) == HEX_PRISM_FORM;
}
/* Whether the tool works on a ball of cells, or of glaze, as it is dragged. */
bool hex_brush_has_size(const hex_brush *brush);
/* The radius of a pour of glaze, which spreads from there. */
static inline float hex_brush_pour_radius(const hex_brush *brush) { return 0.5F + 0.5F * (float)brush->radius; }
/* The cell that the tool works on, or around. */
hex_point hex_brush_middle(const hex_brush *brush, const hex_cut *cut, const hex_hit *hit);

void hex_brush_press(hex_brush *brush);
/* Carries the stroke on to this hit, or off the world if it is null. */
void hex_brush_drag(hex_brush *brush, hex_daemon_model *daemon, const hex_pick_query *query, const hex_hit *hit);
/* Dabs where the pointer is, so that liquid and glaze pour on while it is still. */
void hex_brush_dab(hex_brush *brush, hex_daemon_model *daemon, const hex_replica *replica);
void hex_brush_release(hex_brush *brush);

/* Does the tool's work on a shape, as part of the stroke. It takes `params`, which has the shape's keys, and the shape
 * lies within `box`. */
void hex_brush_apply(const hex_brush *brush, hex_daemon_model *daemon, const hex_replica *replica,
                     const hex_point box[2], json_t *params);
/* The name of a block, or "". */
const char *hex_block_name(const hex_daemon_model *daemon, int id);

/* A click with the look tool. If the cell's block has the tag `click`, its state is set to the tag's value. */
void hex_click_cell(hex_daemon_model *daemon, const hex_replica *replica, hex_point at);

/* From one dab of a brush that is held still to the next. */
#define HEX_DAB_SECONDS 0.1

#endif
