/* What has no faces is drawn as billboards, soft discs that face the eye: a gas, an impurity in the air, and one inside
 * a see-through block. */
#ifndef HEX_VIEWER_MESH_BILLBOARDS_H
#define HEX_VIEWER_MESH_BILLBOARDS_H

#include "base/memory.h"
#include "mesh/padded_chunk.h"
#include "model/row_spacing.h"

/* A billboard that glows is drawn up to this many radii tall. */
#define HEX_FLAME_HEIGHT 2.5F

typedef struct hex_billboard {
    float middle[3], radius; /* in the world */
    float thickness;         /* the optical depth through its middle */
    uint8_t color[3], glow;
    uint8_t immersed; /* 1 inside a see-through block */
    uint8_t grain;    /* varies its shape and tone */
    uint8_t cover;    /* how much gas lies between it and the sky, up to 255 */
    uint8_t shine;    /* how well it shows through the billboards just in front of it, up to 255 */
} hex_billboard;

typedef HEX_ARRAY(hex_billboard) hex_billboards;

/* Whether the chunk has any cell with an impurity, or may have. */
bool hex_may_be_impure(const hex_chunk *chunk);

void hex_billboards_add_chunk(hex_billboards *billboards, const hex_padded_chunk *padded);

#endif
