/* What the daemon says of the glaze. It is read on the streaming thread, and needs no GL. */
#ifndef HEX_VIEWER_MODEL_GLAZE_UPDATE_H
#define HEX_VIEWER_MODEL_GLAZE_UPDATE_H

#include "base/pour.h"
#include "wire/client.h"

enum { HEX_PATTERN_SIDE = 1024 };

/* All zero is none. */
typedef struct hex_glaze_update {
    bool restart; /* clear the glaze and take the recipe's settings; without this, only its pours count */
    int64_t resets;
    hex_glaze_recipe recipe; /* the texture is decoded: HEX_PATTERN_SIDE squared pixels of RGBA */
    hex_error warning;       /* why the texture is left out, or empty */
} hex_glaze_update;

/* Adds a `glaze` or a `pour` notification, and takes the bytes that follow it from the client. */
bool hex_glaze_update_read(hex_glaze_update *update, const char *method, json_t *params, hex_client *client,
                           hex_error *error);

static inline void hex_glaze_update_finish(hex_glaze_update *update) {
    hex_glaze_recipe_finish(&update->recipe);
    *update = (hex_glaze_update){0};
}

/* Adds the later ones, and leaves none in `later`. */
static inline void hex_glaze_update_move(hex_glaze_update *update, hex_glaze_update *later) {
    if (later->restart) {
        hex_glaze_update_finish(update);
        *update = *later;
        *later = (hex_glaze_update){0};
        return;
    }
    for (size_t i = 0; i < later->recipe.pours.count; i++)
        *HEX_PUSH(update->recipe.pours) = later->recipe.pours.items[i];
    hex_glaze_update_finish(later);
}

/* glaze_pattern.c. Decodes a PNG file of any kind and shape into a square, over white where it is see-through. */
bool hex_decode_pattern(const void *file, size_t size, hex_bytes *pixels, hex_error *error);

#endif
