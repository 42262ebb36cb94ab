/* The glaze: a film of liquid over the world as seen from above, and the sheen where a liquid has run.
 * All of it needs the GL context, and may change the framebuffer, the viewport, the program and the vertex array. */
#ifndef HEX_VIEWER_GLAZE_H
#define HEX_VIEWER_GLAZE_H

#include <epoxy/gl.h>

#include "base/pour.h"
#include "replica.h"

typedef struct hex_glaze hex_glaze;

/* It takes nothing of the GPU until something is wet. */
hex_glaze *hex_glaze_create(void);
void hex_glaze_destroy(hex_glaze *glaze);

/* Clears it, and starts on the recipe's pours. If the texture cannot be read, it goes on without. */
bool hex_glaze_restart(hex_glaze *glaze, const hex_glaze_recipe *recipe, hex_error *error);
/* Its `start` counts from now. */
void hex_glaze_pour(hex_glaze *glaze, const hex_pour *pour);
/* Takes in the chunks whose cells have changed. Call it after a restart or a pour too, even with none. */
bool hex_glaze_follow(hex_glaze *glaze, const hex_replica *replica, const int32_t *chunks, size_t count,
                      hex_error *error);

/* It moves in fixed steps, and keeps what is left of the time. True if it looks any different. */
bool hex_glaze_advance(hex_glaze *glaze, double seconds);
/* Whether advancing could still change it. */
bool hex_glaze_is_moving(const hex_glaze *glaze);

/* What the block shaders must be compiled with, for the function `glazed` of shaders/glaze.glsl; or null while all is
 * dry. The same text is always at the same address. */
const char *hex_glaze_defines(const hex_glaze *glaze);
/* For the current program, which has those. Uses texture units 10 to 15. */
void hex_glaze_bind(const hex_glaze *glaze, GLuint program);

#endif
