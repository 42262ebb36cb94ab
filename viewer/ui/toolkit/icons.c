/* Draws an icon by each pixel's distance from its outline. */
#include "ui/toolkit/icons.h"

#include <cglm/cglm.h>

#include "base/memory.h"

/* In a square of 24. L is a line through points, F a filled polygon, and A an arc: centre, radius, and two angles in
 * degrees, clockwise from the right. D is a disc: centre and radius. */
static const char *const outlines[HEX_ICONS] = {
    [HEX_LOOK_ICON] = "A12 17 11.5 208 332 A12 7 11.5 28 152 D12 12 3.2",
    [HEX_PICK_ICON] = "L5 3.5 20 10.5 13.3 13.3 10.5 20 5 3.5",
    [HEX_PAINT_ICON] = "L10 12 19 3 21 5 12 14 10 12 F3 21 5 18 5.5 15.5 8 14.5 9.6 16 9 19 6.5 20.6",
    [HEX_DIG_ICON] = "L3.5 20.5 16.5 7.5 A4 20 17 282 348 L7.5 3.4 14.5 7 17 9.5 20.6 16.5",
    [HEX_HEAT_ICON] = "A12 14.5 6.8 -25 200 L5.6 12.2 7.5 9 9.5 11 10 6.5 13 2.5 14 6.5 18.2 11.6 D12 16.5 2.3",
    [HEX_COOL_ICON] = ("L12 2 12 22 L3.3 7 20.7 17 L3.3 17 20.7 7 L9 4 12 6.5 15 4 L9 20 12 17.5 15 20 "
                       "L3.6 10.6 7.2 9.2 6.6 5.4 L20.4 13.4 16.8 14.8 17.4 18.6 L3.6 13.4 7.2 14.8 6.6 18.6 "
                       "L20.4 10.6 16.8 9.2 17.4 5.4"),
    [HEX_IMPURITY_ICON] = "A12 14.5 6.8 -35 215 L6.4 10.6 12 2.5 17.6 10.6 D9.6 14 1.2 D14 13 1.2 D12.6 17.3 1.2",
    [HEX_SAMPLE_ICON] = "L13 8 4.5 16.5 3.5 20.5 7.5 19.5 16 11 L11.5 6.5 17.5 12.5 F14 7.5 18 3.5 20 4 20.5 6 16.5 10",
    [HEX_GLAZE_ICON] = ("L3 20.5 3 7 6 4 18 4 21 7 21 20.5 3 20.5 F3 9 3 7 6 4 18 4 21 7 21 9 "
                        "L7.5 9 7.5 13 D7.5 13 1.7 L12 9 12 10.5 L16 9 16 15 D16 15 1.7"),
    [HEX_SELECT_ICON] = ("L4 8 4 4 8 4 L16 4 20 4 20 8 L20 16 20 20 16 20 L8 20 4 20 4 16 D12 4 1 D12 20 "
                         "1 D4 12 1 D20 12 1"),
    [HEX_FREEHAND_ICON] = "L3 16 5 10 8 6.5 10.5 7 11 11 11.5 16 14 18 17.5 15.5 21 8",
    [HEX_LINE_ICON] = "L5 19 19 5 D5 19 2.6 D19 5 2.6",
    [HEX_BOX_ICON] = "L3.5 9 15 9 15 20.5 3.5 20.5 3.5 9 9 3.5 20.5 3.5 20.5 15 15 20.5 L15 9 20.5 3.5",
    [HEX_PRISM_ICON] = ("L3 7 7.5 3 16.5 3 21 7 16.5 11 7.5 11 3 7 3 17 7.5 21 16.5 21 21 17 21 7 L7.5 "
                        "11 7.5 21 L16.5 11 16.5 21"),
    [HEX_BALL_ICON] = "A12 12 9 0 360 A12 1.5 13.8 50 130",
    [HEX_FLOOD_ICON] = ("L7 2.5 17.5 13 10 20.5 2.5 13 10 5.5 F4.5 14 15.5 14 10 19.5 D20.3 19 2.2 F20.3 "
                        "16.3 20.8 18 19.8 18"),
    [HEX_REPLACE_ICON] = "L4 8 19.5 8 L16 4.5 19.5 8 16 11.5 L20 16 4.5 16 L8 12.5 4.5 16 8 19.5",
    [HEX_HOLLOW_ICON] = "L3.5 3.5 20.5 3.5 20.5 20.5 3.5 20.5 3.5 3.5 L8 8 16 8 16 16 8 16 8 8",
    [HEX_OPEN_ICON] = "L3.5 4 3.5 20.5 20.5 20.5 20.5 4 16 4 16 16 8 16 8 4 3.5 4",
    [HEX_PLANE_ICON] = "L4 7 20 2.5 20 17 4 21.5 4 7 D12 12 2",
    [HEX_COPY_ICON] = "L9 9 20.5 9 20.5 20.5 9 20.5 9 9 L5.5 15 3.5 15 3.5 3.5 15 3.5 15 5.5",
    [HEX_CUT_ICON] = "A6.5 17.5 3 0 360 A17.5 17.5 3 0 360 L8.3 15 17 3 L15.7 15 7 3",
    [HEX_PASTE_ICON] = "L8 5 5 5 5 21 19 21 19 5 16 5 L8.5 3 15.5 3 15.5 7.5 8.5 7.5 8.5 3",
    [HEX_MIRROR_ICON] = "L8.5 5 8.5 19 2.5 19 8.5 5 F15.5 5 15.5 19 21.5 19 L12 3 12 21",
    [HEX_TURN_ICON] = "A12 12 7.8 10 325 L19.5 3.5 19.5 8.6 14.4 8.6",
    [HEX_UP_ICON] = "L12 20 12 4.5 L6 10.5 12 4.5 18 10.5",
    [HEX_DOWN_ICON] = "L12 4 12 19.5 L6 13.5 12 19.5 18 13.5",
    [HEX_SEARCH_ICON] = "A10.5 10.5 6.5 0 360 L15.3 15.3 20.5 20.5",
    [HEX_PLAY_ICON] = "F8 5.5 18.5 12 8 18.5",
    [HEX_PAUSE_ICON] = "F7 6 9.3 6 9.3 18 7 18 F14.7 6 17 6 17 18 14.7 18",
    [HEX_STEP_ICON] = "F6 6.5 14 12 6 17.5 L18 6 18 18",
    [HEX_MINUS_ICON] = "L7 12 17 12",
    [HEX_PLUS_ICON] = "L7 12 17 12 L12 7 12 17",
    [HEX_RESET_ICON] = "A12 12 7.8 215 530 L4.5 3.5 4.5 8.6 9.6 8.6",
    [HEX_UNDO_ICON] = "L8.5 5 4 9.5 8.5 14 L4 9.5 15 9.5 A15 14.5 5 -90 90 L15 19.5 11 19.5",
    [HEX_REDO_ICON] = "L15.5 5 20 9.5 15.5 14 L20 9.5 9 9.5 A9 14.5 5 90 270 L9 19.5 13 19.5",
    [HEX_REWIND_ICON] = "F11 7 3.5 12 11 17 F20.5 7 13 12 20.5 17",
    [HEX_FLAG_ICON] = "L6 21 6 3.5 L6 4.5 19.5 4.5 16 9 19.5 13.5 6 13.5",
    [HEX_VIEW_ICON] = "L12 3.5 21 8 12 12.5 3 8 12 3.5 L3 12.3 12 16.8 21 12.3 L3 16.5 12 21 21 16.5",
    [HEX_RULES_ICON] = "L4 6 20 6 D15 6 2.7 L4 12.5 20 12.5 D8.5 12.5 2.7 L4 19 20 19 D13.5 19 2.7",
    [HEX_CAMERA_ICON] = "L3 7.5 7.5 7.5 9 5 15 5 16.5 7.5 21 7.5 21 19.5 3 19.5 3 7.5 A12 13 3.3 0 360",
    [HEX_RECORD_ICON] = "A12 12 8.8 0 360 D12 12 4.5",
    [HEX_HELP_ICON] = "A12 8.5 4 180 420 L14 12 12 13.3 12 15 D12 19 1.4",
    [HEX_CLOSE_ICON] = "L7 7 17 17 L17 7 7 17",
    [HEX_FOLDED_ICON] = "L9.5 6.5 15 12 9.5 17.5",
    [HEX_UNFOLDED_ICON] = "L6.5 9.5 12 15 17.5 9.5",
    [HEX_WARNING_ICON] = "L12 3.5 21.5 20 2.5 20 12 3.5 L12 10 12 13.5 D12 16.8 1.2",
    [HEX_SWATCH_ICON] = "F12 1.5 21.1 6.75 21.1 17.25 12 22.5 2.9 17.25 2.9 6.75",
    [HEX_DISC_ICON] = "D12 12 12"};

static const float HALF_STROKE = 0.9F;

static float from_segment(const float *ends, float x, float y) {
    float dx = ends[2] - ends[0], dy = ends[3] - ends[1];
    float along = glm_clamp_zo(((x - ends[0]) * dx + (y - ends[1]) * dy) / (dx * dx + dy * dy));
    return hypotf(x - ends[0] - along * dx, y - ends[1] - along * dy);
}

static float from_polygon(const float *n, int count, bool filled, float x, float y) {
    float least = 24;
    bool inside = false;
    for (int i = 0; i < (filled ? count : count - 2); i += 2) {
        const float ends[] = {n[i], n[i + 1], n[(i + 2) % count], n[(i + 3) % count]};
        least = fminf(least, from_segment(ends, x, y));
        if ((ends[1] > y) != (ends[3] > y) && x < ends[0] + (y - ends[1]) / (ends[3] - ends[1]) * (ends[2] - ends[0]))
            inside = !inside;
    }
    return (filled && inside ? -least : least) - HALF_STROKE;
}

static float from_arc(const float *n, float x, float y) {
    float turn = fmodf(glm_deg(atan2f(y - n[1], x - n[0])) - n[3] + 720, 360), span = n[4] - n[3];
    float nearest = glm_rad(n[3] + (turn <= span ? turn : turn - span < 360 - turn ? span : 0));
    return hypotf(x - n[0] - n[2] * cosf(nearest), y - n[1] - n[2] * sinf(nearest)) - HALF_STROKE;
}

static void draw_part(hex_bitmap *bitmap, char kind, const float *n, int count) {
    const float unit = 24 / (float)bitmap->width;
    for (int row = 0; row < bitmap->height; row++)
        for (int column = 0; column < bitmap->width; column++) {
            float x = ((float)column + 0.5F) * unit, y = ((float)row + 0.5F) * unit;
            float distance = kind == 'D'   ? hypotf(x - n[0], y - n[1]) - n[2]
                             : kind == 'A' ? from_arc(n, x, y)
                                           : from_polygon(n, count, kind == 'F', x, y);
            uint8_t *pixel = &bitmap->pixels[row * bitmap->width + column];
            *pixel = (uint8_t)fmaxf(*pixel, 255 * glm_clamp_zo(0.5F - distance / unit));
        }
}

hex_bitmap hex_icon_bitmap(hex_icon icon, int size) {
    hex_bitmap bitmap = {.pixels = hex_new((size_t)size * (size_t)size, 1), .width = size, .height = size};
    for (const char *text = outlines[icon]; *text;) {
        const char kind = *text++;
        float numbers[32] = {0};
        int count = 0;
        for (char *end = NULL; *text && *text < 'A'; text = end + (*end == ' ')) numbers[count++] = strtof(text, &end);
        draw_part(&bitmap, kind, numbers, count);
    }
    return bitmap;
}
