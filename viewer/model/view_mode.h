/* How the world is looked at: a view mode that colours the cells, and a plane that cuts some away. */
#ifndef HEX_VIEWER_MODEL_VIEW_MODE_H
#define HEX_VIEWER_MODEL_VIEW_MODE_H

#include <hexworld/plugin.h>

#include "base/error.h"

typedef enum hex_mode {
    HEX_MODE_NATURAL,
    HEX_MODE_STRESS,
    HEX_MODE_HEAT,
    HEX_MODE_IMPURITY,
    HEX_MODE_MOTION,
    HEX_MODE_PRESSURE,
    HEX_MODE_WIND,
    HEX_MODE_STATE,
    HEX_MODE_LIGHT,
    HEX_MODE_CHUNKS,
    HEX_MODE_RATE,
    HEX_MODES
} hex_mode;

/* Whether it shows the true surfaces of flowing liquids. The other modes show the fields of whole cells. */
static inline bool hex_shows_surfaces(hex_mode mode) { return mode == HEX_MODE_NATURAL || mode == HEX_MODE_MOTION; }

typedef enum hex_axis { HEX_NO_AXIS, HEX_AXIS_X, HEX_AXIS_Y, HEX_AXIS_Z } hex_axis;

typedef struct hex_cut {
    hex_axis axis;
    int32_t at;      /* the last layer of cells that is kept */
    bool keeps_high; /* the cells from `at` up are kept, rather than those up to it */
} hex_cut;

/* All zero shows the world as it is. */
typedef struct hex_view_settings {
    hex_mode mode;
    hex_cut cut;
} hex_view_settings;

/* As `--mode` takes them, and then null. */
extern const char *const hex_mode_names[HEX_MODES + 1];

bool hex_parse_mode(const char *text, hex_mode *mode, hex_error *error);
/* "y 20" keeps the cells up to y = 20, and "-y 20" those from there up. */
bool hex_parse_cut(const char *text, hex_cut *cut, hex_error *error);

static inline int32_t hex_along(hex_point at, hex_axis axis) {
    return axis == HEX_AXIS_X ? at.x : axis == HEX_AXIS_Y ? at.y : at.z;
}

static inline bool hex_is_cut_away(const hex_cut *cut, hex_point at) {
    int32_t place = hex_along(at, cut->axis);
    return cut->axis != HEX_NO_AXIS && (cut->keeps_high ? place < cut->at : place > cut->at);
}

static inline bool hex_cuts_agree(const hex_cut *a, const hex_cut *b) {
    return a->axis == b->axis && (a->axis == HEX_NO_AXIS || (a->at == b->at && a->keeps_high == b->keeps_high));
}

#endif
