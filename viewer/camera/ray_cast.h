/* Walks a ray through the prisms that it crosses, exactly and in order. It needs no GL. */
#ifndef HEX_VIEWER_CAMERA_RAY_CAST_H
#define HEX_VIEWER_CAMERA_RAY_CAST_H

#include <hexworld/plugin.h>

/* Places are as the camera has them: a cell is 1 wide and 1 high, and its rows are √3/2 apart. */
typedef struct hex_ray {
    double from[3], along[3];
} hex_ray;

typedef struct hex_hit {
    hex_point cell;
    hex_point before; /* the neighbour that the ray came from; the cell itself if the ray starts in it */
    double distance;  /* at which it enters, in lengths of `along` */
} hex_hit;

typedef bool hex_ray_test(void *context, hex_point cell);

void hex_cell_centre(hex_point cell, double centre[3]);
hex_point hex_cell_holding(const double place[3]);

/* Offers each cell of a world of `size` to `stops`, until it says yes. The floor stops a ray from above too, as a cell
 * at y = -1. False if nothing does. */
bool hex_ray_cast(const hex_ray *ray, hex_point size, hex_ray_test *stops, void *context, hex_hit *hit);

#endif
