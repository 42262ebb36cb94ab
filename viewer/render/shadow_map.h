/* The depth of the opaque blocks as the sun sees them. */
#ifndef HEX_VIEWER_RENDER_SHADOW_MAP_H
#define HEX_VIEWER_RENDER_SHADOW_MAP_H

#include "render/chunk_geometry.h"

typedef struct hex_shadow_map {
    mat4 to_clip;
    mat4 to_map; /* from the world to the map's texture coordinates and depth */
    vec3 sun;    /* toward it; set it before an update */
    GLuint frame, map;
    int size;
    bool low_quality;
} hex_shadow_map;

/* A `low_quality` map of a small world has a quarter of the texels. */
void hex_shadow_map_init(hex_shadow_map *shadows, bool low_quality);
void hex_shadow_map_finish(hex_shadow_map *shadows);

/* Draws again that part of the map in which an opaque block has changed, or all of it if the sun or the camera has
 * moved. Call hex_geometry_set_rim again afterwards. */
void hex_shadow_map_update(hex_shadow_map *shadows, hex_geometry *geometry, const hex_camera *camera,
                           const hex_rim *rim, GLuint program);

#endif
