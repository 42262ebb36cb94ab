/* What is drawn for a moving liquid besides its own cell. */
#ifndef HEX_VIEWER_WAKES_H
#define HEX_VIEWER_WAKES_H

#include "faces.h"
#include "surround.h"

/* Adds see-through faces for a cell that has a face of its own. */
void hex_add_wake(hex_vertices *to, const hex_surround *near, hex_point at, hex_vertex base,
                  const uint8_t foam[HEX_SIDES]);

#endif
