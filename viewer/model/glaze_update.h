/* What the daemon says of the glaze. It is read on the link's thread, and needs no GL. */
#ifndef HEX_VIEWER_MODEL_GLAZE_UPDATE_H
#define HEX_VIEWER_MODEL_GLAZE_UPDATE_H

#include "base/pour.h"
#include "wire/client.h"

enum { HEX_PATTERN_SIDE = 1024 };

/* All zero is none. */
typedef struct hex_orders {
    bool afresh; /* clear the glaze and take the recipe's settings; without this, only its pours count */
    int64_t resets;
    hex_glaze_recipe recipe; /* the texture is decoded: HEX_PATTERN_SIDE squared pixels of RGBA */
    hex_error trouble;       /* why the texture is left out, or empty */
} hex_orders;

/* Adds a `glaze` or a `pour` notification, and takes the bytes that follow it from the client. */
bool hex_orders_read(hex_orders *orders, const char *method, json_t *params, hex_client *client, hex_error *error);

static inline void hex_orders_finish(hex_orders *orders) {
    hex_glaze_recipe_finish(&orders->recipe);
    *orders = (hex_orders){0};
}

/* Adds the later ones, and leaves none in `later`. */
static inline void hex_orders_move(hex_orders *orders, hex_orders *later) {
    if (later->afresh) {
        hex_orders_finish(orders);
        *orders = *later;
        *later = (hex_orders){0};
        return;
    }
    for (size_t i = 0; i < later->recipe.pours.count; i++)
        *HEX_PUSH(orders->recipe.pours) = later->recipe.pours.items[i];
    hex_orders_finish(later);
}

/* pattern.c. Decodes a PNG file of any kind and shape into a square, over white where it is see-through. */
bool hex_decode_pattern(const void *file, size_t size, hex_bytes *pixels, hex_error *error);

#endif
