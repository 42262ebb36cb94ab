/* A pour of glaze and the glaze's settings, as the config, the daemon and the viewer share them. */
#ifndef HEX_BASE_POUR_H
#define HEX_BASE_POUR_H

#include <stdbool.h>
#include <stdint.h>

#include "base/memory.h"

enum {
    HEX_MAX_STOPS = 32,
    HEX_MAX_SCRIPTED_POURS = 1024,
    HEX_MAX_POURS = 4096, /* that are kept for a viewer that comes later */
    HEX_MAX_POUR_SECONDS = 600,
    HEX_MAX_POUR_RATE = 2000,
    HEX_MAX_POUR_RADIUS = 16,
    HEX_MAX_TEXTURE_BYTES = 32 << 20,
    HEX_MAX_TEXTURE_SIDE = 8192
};

typedef struct hex_column {
    int32_t x, z;
} hex_column;

typedef struct hex_pour {
    hex_column stops[HEX_MAX_STOPS]; /* it moves through these, taking as long for each leg */
    int32_t stop_count;
    uint32_t color;
    double start, seconds;
    double rate;   /* cells coated a second */
    double radius; /* of the stream, in cells */
} hex_pour;
typedef HEX_ARRAY(hex_pour) hex_pours;

typedef enum hex_glaze_style { HEX_GLAZE_FLOW, HEX_GLAZE_CLASSIC } hex_glaze_style;
#define HEX_GLAZE_STYLES \
    { "flow", "classic", NULL }

typedef struct hex_glaze_recipe {
    bool configured; /* the config has a [glaze] section, or pours */
    hex_glaze_style style;
    double scale; /* cells from one repeat of the pattern to the next */
    double speed;
    double sheen;       /* seconds that wet ground takes to dry */
    char *texture_name; /* or null */
    hex_bytes texture;  /* a PNG file */
    hex_pours pours;
} hex_glaze_recipe;

#define HEX_DEFAULT_RECIPE ((hex_glaze_recipe){.scale = 24, .speed = 1, .sheen = 8})

static inline void hex_glaze_recipe_finish(hex_glaze_recipe *recipe) {
    free(recipe->texture_name);
    free(recipe->texture.items);
    free(recipe->pours.items);
    *recipe = HEX_DEFAULT_RECIPE;
}

#endif
