/* Draws outlines of things in the world on the canvas, over all that is there. */
#ifndef HEX_VIEWER_UI_PANELS_OUTLINES_H
#define HEX_VIEWER_UI_PANELS_OUTLINES_H

#include "ui/ui.h"

/* False if it is behind the eye, or far out of view. */
bool hex_project(hex_ui *ui, const vec3 place, vec2 point);
void hex_centre_of(hex_point cell, vec3 centre);

/* A cell's lower corners and its upper ones. Side n lies between corners n and n + 1. */
bool hex_project_corners(hex_ui *ui, const vec3 centre, vec2 corners[2][HEX_SIDES]);
/* A bit for each face of a cell, in the order of the directions, that shows from this far off its centre. */
unsigned hex_faces_toward(const vec3 eye);

/* The faces that are turned toward the eye. */
void hex_outline_cell(hex_ui *ui, hex_point cell, hex_rgba color);
/* A circle round `centre`, square to `axis`. `fill` is an opacity. */
void hex_outline_ring(hex_ui *ui, const vec3 centre, vec3 axis, float radius, hex_rgba color, uint8_t fill);
void hex_outline_ball(hex_ui *ui, hex_point middle, float radius, hex_rgba color, uint8_t fill);
/* `inset` is how far inside its surface the outline lies, in cells. */
void hex_outline_figure(hex_ui *ui, const hex_figure *figure, float inset, hex_rgba color, uint8_t fill);
/* Dots on the cutting plane that fade away from a cell. */
void hex_outline_plane(hex_ui *ui, hex_point cell, hex_axis axis);
/* Beside the pointer. `hint` may be empty. */
void hex_label_pointer(hex_ui *ui, const char *text, const char *hint);

#endif
