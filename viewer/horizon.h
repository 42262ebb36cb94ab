/* The camera in a world that is wider than the view distance. */
#ifndef HEX_VIEWER_HORIZON_H
#define HEX_VIEWER_HORIZON_H

#include "camera.h"
#include "range.h"
#include "replica.h"

/* At the distance round what the camera looks at; but nearer while that would reach past the `clearing`, in which all
 * is meshed, so that haze covers what has yet to come. `whole` is whether the world lies within the distance. */
hex_rim hex_horizon_rim(const hex_camera *camera, int32_t distance, bool whole, const hex_range *clearing);

/* Looks at the middle of the world, from where the land fills the window. */
void hex_horizon_frame(hex_camera *camera, const hex_grid *grid, int32_t distance);
/* Lifts such a camera onto the ground, and its eye over the hills. False while the replica lacks the ground at either.
 */
bool hex_horizon_land(hex_camera *camera, const hex_replica *replica);

#endif
