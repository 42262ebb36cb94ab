/* The camera in a world that is wider than the view distance. */
#ifndef HEX_VIEWER_CAMERA_WIDE_WORLD_H
#define HEX_VIEWER_CAMERA_WIDE_WORLD_H

#include "camera/camera.h"
#include "model/replica.h"
#include "model/view_distance.h"

/* At the distance round what the camera looks at; but nearer while that would reach past the `meshed_range`, in which
 * all is meshed, so that haze covers what has yet to come. `whole` is whether the world lies within the distance. */
hex_rim hex_wide_world_rim(const hex_camera *camera, int32_t distance, bool whole, const hex_view_range *meshed_range);

/* Looks at the middle of the world, from where the land fills the window. */
void hex_wide_world_frame(hex_camera *camera, const hex_grid *grid, int32_t distance);
/* Lifts such a camera onto the ground, and its eye over the hills. False while the replica lacks the ground at either.
 */
bool hex_wide_world_land(hex_camera *camera, const hex_replica *replica);

#endif
