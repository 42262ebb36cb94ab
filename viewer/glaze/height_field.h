/* The world seen from above: how high each column is, where its walls are, and when its ground will be dry. */
#ifndef HEX_VIEWER_GLAZE_HEIGHT_FIELD_H
#define HEX_VIEWER_GLAZE_HEIGHT_FIELD_H

#include <epoxy/gl.h>

#include "base/pour.h"
#include "model/replica.h"
#include "model/row_spacing.h"

enum {
    HEX_TEXELS = 3, /* of the film, along a cell */
    HEX_TILE_TEXELS = 8,
    HEX_GROUND_X = 336, /* the most columns, which keep the film within 1024 texels a side */
    HEX_GROUND_Z = 384,
    HEX_STACKS_X = HEX_GROUND_X / CHUNK_X + 2, /* of chunks, that those can overlap */
    HEX_STACKS_Z = HEX_GROUND_Z / CHUNK_Z + 2,
    HEX_BEYOND = UINT16_MAX /* the height of what lies outside */
};

/* Of texels or columns. The ends are left out, and all zero is empty. */
typedef struct hex_area {
    int x, z, end_x, end_z;
} hex_area;

static inline bool hex_area_is_empty(hex_area area) { return area.x >= area.end_x || area.z >= area.end_z; }

static inline hex_area hex_area_join(hex_area a, hex_area b) {
    if (hex_area_is_empty(a) || hex_area_is_empty(b)) return hex_area_is_empty(a) ? b : a;
    return (hex_area){HEX_MIN(a.x, b.x), HEX_MIN(a.z, b.z), HEX_MAX(a.end_x, b.end_x), HEX_MAX(a.end_z, b.end_z)};
}

/* What lies within `margin` of the area, and in `bounds`. */
static inline hex_area hex_area_around(hex_area area, int margin, hex_area bounds) {
    if (hex_area_is_empty(area)) return area;
    return (hex_area){HEX_MAX(area.x - margin, bounds.x), HEX_MAX(area.z - margin, bounds.z),
                      HEX_MIN(area.end_x + margin, bounds.end_x), HEX_MIN(area.end_z + margin, bounds.end_z)};
}

/* A texel of the texture `glaze_columns`. */
typedef struct hex_column_texel {
    uint16_t top;  /* of the highest solid, or of the liquid that rests on it */
    uint16_t wall; /* the drop to its lowest neighbour, times 32, plus how far its drip outruns the rest, in quarters */
    uint16_t sides;   /* a bit for each that has a lower neighbour, and from bit 6 for each that has a higher one */
    uint16_t outward; /* the way that the wall faces, seen from afar: a byte each for x and z, about 128 */
} hex_column_texel;

/* A texel of the texture `glaze_beds`: the solid ground under any liquid, and when it will be dry. */
typedef struct hex_bed {
    float top; /* of the highest solid */
    float dry_at;
} hex_bed;

/* The wet beds in a stack of chunks. */
typedef struct hex_damp {
    float dry_at, low, high;
} hex_damp;

/* Its columns have a ring round them that is HEX_BEYOND, so the world's `first` is at 1 1. */
typedef struct hex_height_field {
    hex_point size; /* of the world */
    hex_column first;
    int width, depth; /* with the ring */
    float corner[2];  /* where the film begins, in the world's x and z */
    hex_area film;
    hex_column_texel *columns;
    hex_bed *beds;
    hex_area dirty_columns, dirty_beds; /* what the textures lack */
    float dry_at;                       /* the latest of all */
    hex_damp damp[HEX_STACKS_Z][HEX_STACKS_X];
    GLuint column_map, bed_map, floor_map;
} hex_height_field;

/* Covers the world, or as much of it as it can round `middle`. */
hex_height_field *hex_height_field_create(const hex_replica *replica, hex_column middle);
void hex_height_field_destroy(hex_height_field *ground);
bool hex_height_field_holds(const hex_height_field *ground, hex_column column);
/* Whether any face of the chunk that begins at this cell may still be wet at that time. */
bool hex_height_field_is_damp(const hex_height_field *ground, hex_point origin, float now);

/* Looks again at these chunks. Ground that a liquid has left is wet for `drying` seconds from `now`. */
void hex_height_field_update(hex_height_field *ground, const hex_replica *replica, const int32_t *chunks, size_t count,
                             float now, float drying);

/* walls.c. These bring the textures up to date. The second returns the film's texels that changed. */
void hex_height_field_upload_beds(hex_height_field *ground);
hex_area hex_height_field_upload_walls(hex_height_field *ground);

#endif
