/* The chunks' meshes on the GPU. */
#ifndef HEX_VIEWER_GEOMETRY_H
#define HEX_VIEWER_GEOMETRY_H

#include <epoxy/gl.h>

#include "camera.h"
#include "mesher.h"

typedef struct hex_geometry hex_geometry;

/* It starts with no world. */
hex_geometry *hex_geometry_create(void);
void hex_geometry_destroy(hex_geometry *geometry);
void hex_geometry_reset(hex_geometry *geometry, const hex_grid *grid);
void hex_geometry_put(hex_geometry *geometry, int32_t chunk, const hex_mesh *mesh);

/* The far corner of a box at the origin that is as wide as the world, and as high as anything drawn so far. */
void hex_geometry_extent(const hex_geometry *geometry, vec3 extent);
/* Adds a box for each chunk that has something to draw. */
void hex_geometry_boxes(const hex_geometry *geometry, hex_boxes *boxes);
/* Adds the puffs of the chunks in view. */
void hex_geometry_puffs(const hex_geometry *geometry, mat4 to_clip, hex_puffs *puffs);
/* Rises whenever a mesh of the layer changes. */
uint64_t hex_geometry_revision(const hex_geometry *geometry, int layer);

/* Draws a layer of the chunks in view with the current program: the opaque from near to far, the clear from far to
 * near. Sets the program's `chunk_origin` and `to_clip`. */
void hex_geometry_draw(hex_geometry *geometry, int layer, GLuint program, mat4 to_clip, vec3 eye);

#endif
