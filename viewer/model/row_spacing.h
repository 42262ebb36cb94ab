/* How far apart the rows of hexagons lie, in the units that the viewer draws in. */
#ifndef HEX_VIEWER_MODEL_ROW_SPACING_H
#define HEX_VIEWER_MODEL_ROW_SPACING_H

/* A cell is 1 wide from side to side and 1 high, so rows lie this far apart. */
#define HEX_ROW_SPACING 0.8660254F

#endif
