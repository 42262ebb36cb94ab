/* Places the circle that is drawn. */
#include "model/view_distance.h"

#include <math.h>

#include "model/row_spacing.h"

hex_view_range hex_view_range_of(const hex_grid *grid, const hex_point *target, int32_t distance) {
    const hex_circle middle = {grid->size.x / 2, grid->size.z / 2, distance};
    const bool whole = hex_circle_gap(&middle, 0, 0) <= (int64_t)distance * distance;
    if (whole || !target) return (hex_view_range){middle, whole};
    return (hex_view_range){{target->x, target->z, distance}, false};
}

bool hex_view_range_has_moved(const hex_view_range *told, const hex_view_range *now) {
    const int64_t step = HEX_PREFETCH / 4;
    return told->circle.radius != now->circle.radius ||
           hex_circle_gap(&told->circle, now->circle.x, now->circle.z) >= step * step;
}

hex_span hex_rim_span(const hex_rim *rim, const hex_grid *grid) {
    if (rim->radius == 0) return hex_whole_span(grid);
    const float far = 4 * HEX_FARTHEST;
    const hex_circle circle = {(int32_t)fmaxf(fminf(rim->x, far), -far),
                               (int32_t)fmaxf(fminf(rim->z / HEX_ROW_SPACING, far), -far), (int32_t)rim->radius + 3};
    return hex_circle_span(&circle, grid);
}
