/* Keeps the glaze's time, and makes its parts when they are needed. */
#include <math.h>

#include "base/clock.h"
#include "glaze/state.h"
#include "glaze/texture.h"

/* Glaze that still creeps this long after the last pour or edit is frozen where it is. */
enum { FREEZE_STEPS = 30 * HEX_STEPS_A_SECOND };
/* Drying is slow, so it is shown in this many steps. */
enum { SHADES = 48 };

hex_glaze *hex_glaze_create(void) {
    hex_glaze *glaze = hex_new(1, sizeof *glaze);
    glaze->settings = HEX_DEFAULT_RECIPE;
    return glaze;
}

void hex_glaze_forget_world(hex_glaze *glaze) {
    hex_film_destroy(glaze->film);
    hex_height_field_destroy(glaze->ground);
    glaze->film = NULL;
    glaze->ground = NULL;
    glaze->palette = (hex_pigments){0};
    hex_glaze_invalidate(glaze);
    glaze->checked = 0;
    glaze->owed = glaze->clock = 0;
}

void hex_glaze_destroy(hex_glaze *glaze) {
    if (!glaze) return;
    hex_glaze_forget_world(glaze);
    glDeleteTextures(1, &glaze->pattern);
    free(glaze->emitters.items);
    free(glaze);
}

/* Mirrored, so that a picture whose edges do not match has no seam. */
static GLuint make_pattern(const hex_bytes *pixels) {
    const int side = HEX_PATTERN_SIDE;
    const GLuint pattern = hex_glaze_texture(GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, side, side, true);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, side, side, GL_RGBA, GL_UNSIGNED_BYTE, pixels->items);
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_MIRRORED_REPEAT);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_MIRRORED_REPEAT);
    return pattern;
}

void hex_glaze_apply(hex_glaze *glaze, const hex_glaze_update *update) {
    const hex_glaze_recipe *recipe = &update->recipe;
    if (update->restart) {
        hex_glaze_forget_world(glaze);
        glaze->emitters.count = 0;
        glaze->just_reset |= update->resets != glaze->resets;
        glaze->resets = update->resets;
        glaze->settings = (hex_glaze_recipe){
            .style = recipe->style, .scale = recipe->scale, .speed = recipe->speed, .sheen = recipe->sheen};
        glDeleteTextures(1, &glaze->pattern);
        glaze->pattern = recipe->texture.count ? make_pattern(&recipe->texture) : 0;
    }
    for (size_t i = 0; i < recipe->pours.count; i++) hex_glaze_add_emitter(glaze, &recipe->pours.items[i]);
}

static bool is_flowing(const hex_glaze *glaze) { return glaze->film && !hex_area_is_empty(glaze->film->moving); }

void hex_glaze_set_focus(hex_glaze *glaze, const hex_column *column) {
    glaze->follows_camera = column;
    if (column) glaze->focus = *column;
}

static bool camera_has_left(const hex_glaze *glaze) {
    return glaze->follows_camera && !glaze->film &&
           HEX_MAX(abs(glaze->focus.x - glaze->laid_at.x), abs(glaze->focus.z - glaze->laid_at.z)) > HEX_GROUND_X / 4;
}

/* In a world too wide to cover, the height field is centred on the first pour, and until then on the world's middle or
 * the camera. */
static void lay_ground(hex_glaze *glaze, const hex_replica *replica) {
    const hex_point size = replica->grid.size;
    const bool first_pour = !glaze->film && glaze->emitters.count,
               too_wide = size.x > HEX_GROUND_X || size.z > HEX_GROUND_Z;
    if (glaze->ground &&
        (((first_pour || camera_has_left(glaze)) && too_wide) || memcmp(&size, &glaze->ground->size, sizeof size) != 0))
        hex_glaze_forget_world(glaze);
    if (glaze->ground || (!glaze->emitters.count && glaze->settings.sheen <= 0)) return;
    glaze->laid_at = glaze->follows_camera ? glaze->focus : (hex_column){size.x / 2, size.z / 2};
    glaze->ground = hex_height_field_create(replica, glaze->emitters.count ? glaze->emitters.items[0].pour.stops[0]
                                                                           : glaze->laid_at);
}

bool hex_glaze_follow(hex_glaze *glaze, const hex_replica *replica, const int32_t *chunks, size_t count,
                      hex_error *error) {
    lay_ground(glaze, replica);
    hex_height_field *ground = glaze->ground;
    if (!ground) return true;
    const bool wets = glaze->settings.sheen > 0 && !glaze->just_reset;
    glaze->just_reset &= count == 0;
    hex_height_field_update(ground, replica, chunks, count, (float)glaze->clock,
                            wets ? (float)glaze->settings.sheen : 0);
    if (hex_glaze_is_drying(glaze)) hex_height_field_upload_beds(ground);
    const bool held = hex_glaze_check_emitters(glaze, error);
    if (!glaze->film && !glaze->emitters.count) return held;

    const hex_area changed = hex_height_field_upload_walls(ground);
    if (!hex_area_is_empty(changed)) hex_glaze_invalidate(glaze);
    if (!glaze->film) glaze->film = hex_film_create(ground, glaze->settings.style, error);
    if (!glaze->film) glaze->checked = glaze->emitters.count = 0;
    if (glaze->film && hex_film_wake(glaze->film, changed)) glaze->freezes_at = glaze->step + FREEZE_STEPS;
    return held && glaze->film;
}

/* The steps until the film next moves; infinite if it never will. */
static double idle_steps(const hex_glaze *glaze) {
    double steps = is_flowing(glaze) ? 0 : INFINITY;
    for (size_t i = 0; glaze->film && steps > 0 && i < glaze->emitters.count; i++)
        steps = fmin(steps, (double)HEX_MAX(glaze->emitters.items[i].first_step - glaze->step, 0));
    return steps;
}

static void step(hex_glaze *glaze) {
    hex_splat splats[HEX_SPLATS];
    const int count = hex_glaze_run_emitters(glaze, splats);
    if (count) glaze->freezes_at = glaze->step + FREEZE_STEPS;
    hex_film_step(glaze->film, splats, count);
    if (++glaze->step >= glaze->freezes_at) hex_film_freeze(glaze->film);
}

static double shade_of(const hex_glaze *glaze) { return glaze->clock * SHADES / glaze->settings.sheen; }

static bool dry(hex_glaze *glaze, double seconds) {
    if (!hex_glaze_is_drying(glaze)) return false;
    const double before = floor(shade_of(glaze));
    glaze->clock = fmin(glaze->clock + seconds, glaze->ground->dry_at);
    return floor(shade_of(glaze)) > before || !hex_glaze_is_drying(glaze);
}

bool hex_glaze_advance(hex_glaze *glaze, double seconds, double time_budget) {
    static const double ALMOST_ONE = 1 - 1e-6; /* so that rounding in a sum of frames costs no step */
    const double give_up = hex_seconds() + time_budget;
    bool changed = dry(glaze, seconds);
    for (glaze->owed += seconds * glaze->settings.speed * HEX_STEPS_A_SECOND; glaze->owed >= ALMOST_ONE;) {
        const double idle = idle_steps(glaze), skipped = fmin(idle, floor(glaze->owed + 1 - ALMOST_ONE));
        if (isinf(idle)) break;
        glaze->step += (int64_t)skipped;
        glaze->owed -= fmax(skipped, 1);
        if (skipped > 0) continue;
        step(glaze);
        changed = true;
        if (hex_seconds() > give_up) break;
    }
    if (glaze->owed >= ALMOST_ONE) glaze->owed = 0;
    if (glaze->film && hex_film_measure(glaze->film)) hex_glaze_invalidate(glaze);
    return changed;
}

double hex_glaze_idle_seconds(const hex_glaze *glaze) {
    const double idle_seconds = (idle_steps(glaze) + 1 - glaze->owed) / (glaze->settings.speed * HEX_STEPS_A_SECOND);
    if (!hex_glaze_is_drying(glaze)) return idle_seconds;
    return fmin(idle_seconds, (floor(shade_of(glaze)) + 1 - shade_of(glaze)) * glaze->settings.sheen / SHADES);
}
