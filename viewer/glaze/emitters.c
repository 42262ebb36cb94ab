/* The pours that are under way or to come, and the pigments that stand for their colours. */
#include <math.h>

#include "glaze/state.h"

void hex_glaze_add_ladle(hex_glaze *glaze, const hex_pour *pour) {
    *HEX_PUSH(glaze->ladles) = (hex_ladle){.pour = *pour,
                                           .first_beat = glaze->beat + llround(pour->start * HEX_BEATS),
                                           .beats = (int32_t)HEX_MAX(lround(pour->seconds * HEX_BEATS), 1)};
}

bool hex_glaze_check_ladles(hex_glaze *glaze, hex_error *error) {
    const hex_ground *ground = glaze->ground;
    const size_t count = glaze->ladles.count;
    for (size_t i = glaze->checked; i < count; i++) {
        const hex_pour *pour = &glaze->ladles.items[i].pour;
        bool held = true;
        for (int32_t k = 0; k < pour->stop_count; k++) held &= hex_ground_holds(ground, pour->stops[k]);
        if (held) glaze->ladles.items[glaze->checked++] = glaze->ladles.items[i];
    }
    glaze->ladles.count = glaze->checked;
    return glaze->checked == count ||
           hex_fail(error, "the glaze covers x %d to %d and z %d to %d; wipe it to pour elsewhere", ground->first.x,
                    ground->first.x + ground->width - 3, ground->first.z, ground->first.z + ground->depth - 3);
}

/* Once all are taken, a new colour takes over the one that was poured longest ago. */
static int pigment_of(hex_pigments *palette, uint32_t color, int64_t beat) {
    int found = 0, oldest = 0;
    for (; found < palette->count && palette->colors[found] != color; found++)
        if (palette->last_used[found] < palette->last_used[oldest]) oldest = found;
    if (found == HEX_PIGMENTS) found = oldest;
    palette->count = HEX_MAX(palette->count, found + 1);
    palette->colors[found] = color;
    palette->last_used[found] = beat;
    return found;
}

static float middle_x(hex_column column) { return (float)column.x + 0.5F * (float)(column.z & 1); }

static hex_spout spout_of(hex_glaze *glaze, const hex_ladle *ladle) {
    const hex_pour *pour = &ladle->pour;
    const float way = ((float)ladle->beats_done + 0.5F) / (float)ladle->beats * (float)(pour->stop_count - 1);
    const int leg = (int)way;
    const hex_column from = pour->stops[leg], to = pour->stops[HEX_MIN(leg + 1, pour->stop_count - 1)];
    const float x = middle_x(from) + (way - (float)leg) * (middle_x(to) - middle_x(from));
    const float z = ((float)from.z + (way - (float)leg) * (float)(to.z - from.z)) * HEX_ROW_SPACING;
    const double texels_a_cell = HEX_TEXELS * HEX_TEXELS * HEX_ROW_SPACING;
    return (hex_spout){.x = (x - glaze->ground->corner[0]) * HEX_TEXELS,
                       .z = (z - glaze->ground->corner[1]) * HEX_TEXELS,
                       .radius = (float)pour->radius * HEX_TEXELS,
                       .volume = (float)(pour->rate * pour->seconds / ladle->beats * texels_a_cell),
                       .pigment = pigment_of(&glaze->palette, pour->color, glaze->beat)};
}

int hex_glaze_tip_ladles(hex_glaze *glaze, hex_spout spouts[HEX_SPOUTS]) {
    int count = 0;
    size_t kept = 0;
    for (size_t i = 0; i < glaze->ladles.count; i++) {
        hex_ladle *ladle = &glaze->ladles.items[i];
        if (ladle->first_beat <= glaze->beat && count < HEX_SPOUTS) {
            spouts[count++] = spout_of(glaze, ladle);
            ladle->beats_done++;
        }
        if (ladle->beats_done < ladle->beats && kept++ != i) glaze->ladles.items[kept - 1] = *ladle;
    }
    glaze->checked = glaze->ladles.count = kept;
    return count;
}
