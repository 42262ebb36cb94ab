/* The camera in a world that is wider than the view distance. */
#ifndef HEX_VIEWER_CAMERA_WIDE_WORLD_H
#define HEX_VIEWER_CAMERA_WIDE_WORLD_H

#include "camera/camera.h"
#include "model/replica.h"
#include "model/view_distance.h"

/* The rim lies at the view distance from the camera's target. It is drawn in to stay within `meshed_range`, so that the
 * fade hides chunks that have yet to come. `whole` is whether all of the world lies within the distance. */
hex_rim hex_wide_world_rim(const hex_camera *camera, int32_t distance, bool whole, const hex_view_range *meshed_range);

/* Looks at the middle of the world, from where the land fills the window. */
void hex_wide_world_frame(hex_camera *camera, const hex_grid *grid, int32_t distance);
/* Lifts such a camera onto the ground, and its eye over the hills. False while the replica lacks the ground at either.
 */
bool hex_wide_world_land(hex_camera *camera, const hex_replica *replica);

#endif
