/* What happens to a fan's rays at a face between two cells. A set of rays has a bit for each, the steepest lowest. */
#ifndef HEX_AGENTS_EYE_RAYS_H
#define HEX_AGENTS_EYE_RAYS_H

#include "agents/eye_colors.h"
#include "agents/eye_fans.h"

enum { HEX_KNOWN_STUFFS = 32 };

/* What a ray has gathered so far. */
typedef struct hex_radiance {
    uint64_t sum;     /* of weighted colors */
    uint32_t through; /* the weight that is left */
    int32_t distance; /* of its last face */
} hex_radiance;

typedef struct hex_gaze {
    hex_images images;
    const hex_registry *registry;
    const hex_fields *fields; /* null where it is always noon, and all is evenly lit; or else: */
    uint32_t brightness;      /* a weight: of the cell that rays are leaving */
    uint32_t sky_filter;
    int32_t range, fog_start, fog_rate;
    hex_half half;
    int32_t start;      /* how far into its layer the eye is, on that half's way */
    uint16_t own_block; /* that the eye is in */
    const hex_fan *fan;
    const hex_eye_ray *rays;
    uint64_t open;    /* the rays that have not ended */
    uint64_t unnamed; /* those that have no depth and block yet */
    uint64_t dimmed;  /* those that have a light: the others have met only clean air */
    uint64_t spent;   /* those whose color is settled */
    hex_radiance lights[HEX_FAN_RAYS];
    hex_stuff media[HEX_KNOWN_STUFFS], stuffs[HEX_KNOWN_STUFFS]; /* caches: of what rays leave, and enter */
} hex_gaze;

void hex_gaze_init(hex_gaze *gaze, const hex_registry *registry, const hex_images *images, int range);

/* Rays go from one look into another: through the side by which the fan enters a column, at `enters` from the eye; */
void hex_cross_side(hex_gaze *gaze, uint64_t rays, hex_cell_look from, hex_cell_look into, int side, int32_t enters);
/* or within the column, into a layer. */
void hex_cross_level(hex_gaze *gaze, uint64_t rays, hex_cell_look from, hex_cell_look into, const hex_stride *column,
                     int layer);
/* They come to the end of the range. */
void hex_run_out(hex_gaze *gaze, uint64_t rays, hex_cell_look medium);

#endif
