/* The glaze: a film of liquid over the world as seen from above, and the sheen where a liquid has run.
 * All of it needs the GL context, and may change the framebuffer, the viewport, the program and the vertex array. */
#ifndef HEX_VIEWER_GLAZE_GLAZE_H
#define HEX_VIEWER_GLAZE_GLAZE_H

#include <epoxy/gl.h>

#include "model/glaze_update.h"
#include "model/replica.h"

typedef struct hex_glaze hex_glaze;

/* Where a face is: the corners of a rectangle of columns, and the height of its upper edge. */
typedef struct hex_footprint {
    hex_column first, last;
    int32_t top;
    bool side;
} hex_footprint;

/* It takes nothing of the GPU until something is wet. */
hex_glaze *hex_glaze_create(void);
void hex_glaze_destroy(hex_glaze *glaze);

/* Pours' start times count from now. Call hex_glaze_follow next. */
void hex_glaze_apply(hex_glaze *glaze, const hex_glaze_update *update);
/* Takes in the chunks whose cells have changed, if any. False if the driver refuses the glaze, or some pours lie
 * beyond the area that it covers; it goes on without those. */
bool hex_glaze_follow(hex_glaze *glaze, const hex_replica *replica, const int32_t *chunks, size_t count,
                      hex_error *error);
/* In a world that is not all in view, the column that the camera looks at; or else null. Call hex_glaze_follow next. */
void hex_glaze_set_focus(hex_glaze *glaze, const hex_column *column);
/* Drops all that it knows of the world, but not the pours to come. */
void hex_glaze_forget_world(hex_glaze *glaze);

/* It moves in fixed steps, and keeps what is left of the time. Once it has worked for `time_budget` seconds it lets the
 * rest go, and so falls behind. Returns whether it looks any different. */
bool hex_glaze_advance(hex_glaze *glaze, double seconds, double time_budget);
/* The seconds until it may next look different; infinite once all is still. */
double hex_glaze_idle_seconds(const hex_glaze *glaze);

/* What the block shaders must be compiled with, for the function `glazed` of shaders/glaze/glaze.glsl; or null while
 * all is dry. The same text is always at the same address. */
const char *hex_glaze_defines(const hex_glaze *glaze);
/* Whether any has been poured. */
bool hex_glaze_has_film(const hex_glaze *glaze);
/* Whether the film may lie on the chunk that begins at this cell; and the same for the sheen. */
bool hex_glaze_has_film_on(const hex_glaze *glaze, hex_point origin);
bool hex_glaze_has_sheen_on(const hex_glaze *glaze, hex_point origin);
/* Whether the film, which there must be, may lie on a face. The answers hold until the version, never 0, changes. */
bool hex_glaze_reaches(const hex_glaze *glaze, const hex_footprint *face);
uint64_t hex_glaze_version(const hex_glaze *glaze);
/* It reaches no face whose upper edge is below this height. */
int32_t hex_glaze_lowest(const hex_glaze *glaze);
/* Sets the uniforms of the current program, which was compiled with hex_glaze_defines. Uses texture units 10 to 15. */
void hex_glaze_bind(const hex_glaze *glaze, GLuint program);

#endif
