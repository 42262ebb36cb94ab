/* The pours that are under way or to come, and the pigments that stand for their colours. */
#include <math.h>

#include "glaze/state.h"

void hex_glaze_add_emitter(hex_glaze *glaze, const hex_pour *pour) {
    *HEX_PUSH(glaze->emitters) =
        (hex_emitter){.pour = *pour,
                      .first_step = glaze->step + llround(pour->start * HEX_STEPS_A_SECOND),
                      .steps = (int32_t)HEX_MAX(lround(pour->seconds * HEX_STEPS_A_SECOND), 1)};
}

bool hex_glaze_check_emitters(hex_glaze *glaze, hex_error *error) {
    const hex_height_field *ground = glaze->ground;
    const size_t count = glaze->emitters.count;
    for (size_t i = glaze->checked; i < count; i++) {
        const hex_pour *pour = &glaze->emitters.items[i].pour;
        bool held = true;
        for (int32_t k = 0; k < pour->stop_count; k++) held &= hex_height_field_holds(ground, pour->stops[k]);
        if (held) glaze->emitters.items[glaze->checked++] = glaze->emitters.items[i];
    }
    glaze->emitters.count = glaze->checked;
    return glaze->checked == count ||
           hex_fail(error, "the glaze covers x %d to %d and z %d to %d; wipe it to pour elsewhere", ground->first.x,
                    ground->first.x + ground->width - 3, ground->first.z, ground->first.z + ground->depth - 3);
}

/* Once all are taken, a new colour takes over the one that was poured longest ago. */
static int pigment_of(hex_pigments *palette, uint32_t color, int64_t step) {
    int found = 0, oldest = 0;
    for (; found < palette->count && palette->colors[found] != color; found++)
        if (palette->last_used[found] < palette->last_used[oldest]) oldest = found;
    if (found == HEX_PIGMENTS) found = oldest;
    palette->count = HEX_MAX(palette->count, found + 1);
    palette->colors[found] = color;
    palette->last_used[found] = step;
    return found;
}

static float middle_x(hex_column column) { return (float)column.x + 0.5F * (float)(column.z & 1); }

static hex_splat splat_of(hex_glaze *glaze, const hex_emitter *emitter) {
    const hex_pour *pour = &emitter->pour;
    const float way = ((float)emitter->steps_done + 0.5F) / (float)emitter->steps * (float)(pour->stop_count - 1);
    const int leg = (int)way;
    const hex_column from = pour->stops[leg], to = pour->stops[HEX_MIN(leg + 1, pour->stop_count - 1)];
    const float x = middle_x(from) + (way - (float)leg) * (middle_x(to) - middle_x(from));
    const float z = ((float)from.z + (way - (float)leg) * (float)(to.z - from.z)) * HEX_ROW_SPACING;
    const double texels_a_cell = HEX_TEXELS * HEX_TEXELS * HEX_ROW_SPACING;
    return (hex_splat){.x = (x - glaze->ground->corner[0]) * HEX_TEXELS,
                       .z = (z - glaze->ground->corner[1]) * HEX_TEXELS,
                       .radius = (float)pour->radius * HEX_TEXELS,
                       .volume = (float)(pour->rate * pour->seconds / emitter->steps * texels_a_cell),
                       .pigment = pigment_of(&glaze->palette, pour->color, glaze->step)};
}

int hex_glaze_run_emitters(hex_glaze *glaze, hex_splat splats[HEX_SPLATS]) {
    int count = 0;
    size_t kept = 0;
    for (size_t i = 0; i < glaze->emitters.count; i++) {
        hex_emitter *emitter = &glaze->emitters.items[i];
        if (emitter->first_step <= glaze->step && count < HEX_SPLATS) {
            splats[count++] = splat_of(glaze, emitter);
            emitter->steps_done++;
        }
        if (emitter->steps_done < emitter->steps && kept++ != i) glaze->emitters.items[kept - 1] = *emitter;
    }
    glaze->checked = glaze->emitters.count = kept;
    return count;
}
