/* Bounds the cost of thick clouds, by leaving out the billboards that would change the picture least. */
#ifndef HEX_VIEWER_MESH_BILLBOARD_LOD_H
#define HEX_VIEWER_MESH_BILLBOARD_LOD_H

#include "mesh/billboards.h"

enum { HEX_TILES_ACROSS = 48, HEX_TILES_UP = 27 };

/* Where a billboard lies in the window, and its radius, in clip space: x and y. */
typedef struct hex_disc {
    float middle[2], radius[2];
} hex_disc;

/* What the billboards kept so far cover. All zero is nothing. */
typedef struct hex_billboard_lod {
    struct {
        float layers, thickness;
    } tiles[HEX_TILES_UP][HEX_TILES_ACROSS];
    float windows;     /* their area */
    bool high_quality; /* many more layers are drawn in full */
} hex_billboard_lod;

/* Takes the billboards from near to far, and returns whether to draw this one. None is drawn behind a cloud that hides
 * it. Behind many layers only a share is, and those are made thicker to hide as much as all did. */
bool hex_billboard_lod_keeps(hex_billboard_lod *lod, hex_billboard *billboard, const hex_disc *disc);

#endif
