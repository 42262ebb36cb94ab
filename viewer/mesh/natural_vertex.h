/* The colour and material of a cell's vertices, outside the view modes. */
#ifndef HEX_VIEWER_MESH_NATURAL_VERTEX_H
#define HEX_VIEWER_MESH_NATURAL_VERTEX_H

#include "mesh/foam.h"
#include "mesh/prism_faces.h"
#include "model/cell_color.h"

static inline hex_vertex hex_natural_vertex(const hex_replica *replica, const hex_appearance *look, uint8_t impurity,
                                            uint8_t heat) {
    const hex_tint tint = hex_tint_of(replica, look, impurity, heat);
    hex_vertex base = {.glow = tint.glow};
    memcpy(base.color, tint.color, sizeof tint.color);
    if (look->visibility != HEX_OPAQUE) {
        base.material = look->liquid ? HEX_LIQUID_BODY : HEX_GLASSY;
        base.shade = (uint8_t)((HEX_MOST_FOAM + 1) * hex_impurity_ratio(impurity));
    } else if (look->liquid && look->glow) {
        base.material = HEX_MOLTEN;
        base.shade = tint.crust;
    }
    return base;
}

#endif
