/* The chunks' meshes on the GPU. */
#ifndef HEX_VIEWER_RENDER_CHUNK_GEOMETRY_H
#define HEX_VIEWER_RENDER_CHUNK_GEOMETRY_H

#include <epoxy/gl.h>

#include "camera/camera.h"
#include "glaze/glaze.h"
#include "mesh/draw_list.h"
#include "model/view_distance.h"

typedef struct hex_geometry hex_geometry;

enum { HEX_BILLBOARDS, HEX_LIGHTS, HEX_BILLBOARD_KINDS };

/* What to draw, and with which program. Its `chunk_origin` is set for each chunk. */
typedef struct hex_draw_pass {
    int layer;
    unsigned groups; /* a bit for each of the layer's */
    GLuint program;
    GLuint calm_program;    /* if not 0, a cheaper one for the chunks that have no foam */
    const hex_glaze *glaze; /* if not null, what it may lie on is drawn with `wet_program` */
    GLuint wet_program;     /* what has the program 0 is left out; with a film, an opaque pass has only one */
    float reach;            /* if not 0, only the chunks within this of the eye are drawn, or else those `beyond` it */
    bool beyond;
} hex_draw_pass;

/* It starts with no world. */
hex_geometry *hex_geometry_create(void);
void hex_geometry_destroy(hex_geometry *geometry);
void hex_geometry_reset(hex_geometry *geometry, const hex_grid *grid);
void hex_geometry_put(hex_geometry *geometry, int32_t chunk, const hex_mesh *mesh);
/* From now on, only the chunks that reach within the rim are looked at. */
void hex_geometry_set_rim(hex_geometry *geometry, const hex_rim *rim);

/* The far corner of a box at the origin that is as wide as the world, and as high as anything drawn so far. */
void hex_geometry_extent(const hex_geometry *geometry, vec3 extent);
/* Adds a box for each chunk that has something to draw. */
void hex_geometry_boxes(const hex_geometry *geometry, hex_boxes *boxes);
/* Adds the billboards or the point lights of the chunks in view. */
void hex_geometry_billboards(const hex_geometry *geometry, int kind, mat4 to_clip, hex_billboards *billboards);
/* Whether an opaque face has come or gone since the last call, and a box round all that did. */
bool hex_geometry_take_changes(hex_geometry *geometry, hex_box *changed);

/* Culls to the chunks in view that have some of the layer, and counts them. It orders the opaque from near to far, and
 * the see-through from far to near. */
size_t hex_geometry_cull(hex_geometry *geometry, int layer, mat4 to_clip, const vec3 eye);
/* Separates glazed faces from dry ones in the opaque chunks of the last cull. A pass with that glaze needs it. */
void hex_geometry_partition(hex_geometry *geometry, const hex_glaze *glaze);
/* Draws the chunks of the last cull, which must have been for the pass's layer. */
void hex_geometry_draw(const hex_geometry *geometry, const hex_draw_pass *pass, const vec3 eye);

#endif
