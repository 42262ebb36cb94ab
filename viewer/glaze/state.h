/* What the parts of the glaze share. Private to viewer/glaze, and its tests. */
#ifndef HEX_VIEWER_GLAZE_STATE_H
#define HEX_VIEWER_GLAZE_STATE_H

#include "glaze/film.h"
#include "glaze/glaze.h"

/* A pour that is under way or to come. */
typedef struct hex_emitter {
    hex_pour pour;
    int64_t first_step;
    int32_t steps, steps_done;
} hex_emitter;

typedef struct hex_pigments {
    uint32_t colors[HEX_PIGMENTS];
    int64_t last_used[HEX_PIGMENTS]; /* steps */
    int count;
} hex_pigments;

struct hex_glaze {
    hex_glaze_recipe settings; /* with neither texture nor pours */
    GLuint pattern;            /* or 0 */
    int64_t resets;
    bool just_reset; /* the next change of cells comes from a reset, and must leave no sheen */

    bool follows_camera;
    hex_column focus, laid_at; /* if so: where the camera looks, and where it did when the height field was made */
    hex_height_field *ground;
    hex_film *film;
    HEX_ARRAY(hex_emitter) emitters;
    size_t checked; /* the first so many are known to lie on the ground */
    hex_pigments palette;
    uint64_t changes; /* of the film's reach, or of the ground under it */
    int32_t lowest;
    int64_t step, freezes_at;
    double owed;  /* steps */
    double clock; /* seconds for which any ground has been wet */
};

static inline bool hex_glaze_is_drying(const hex_glaze *glaze) {
    return glaze->ground && glaze->clock < glaze->ground->dry_at;
}

/* uniforms.c. Call it when the film's reach or the ground has changed. */
void hex_glaze_invalidate(hex_glaze *glaze);

/* emitters.c */
void hex_glaze_add_emitter(hex_glaze *glaze, const hex_pour *pour);
/* Drops the new ones that leave the ground. */
bool hex_glaze_check_emitters(hex_glaze *glaze, hex_error *error);
/* Returns how many pour in this step. Those past HEX_SPLATS wait their turn. */
int hex_glaze_run_emitters(hex_glaze *glaze, hex_splat splats[HEX_SPLATS]);

#endif
