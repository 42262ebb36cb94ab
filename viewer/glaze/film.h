/* The film of glaze on the GPU, and the passes that move it on by a step. */
#ifndef HEX_VIEWER_GLAZE_FILM_H
#define HEX_VIEWER_GLAZE_FILM_H

#include "glaze/height_field.h"

enum {
    HEX_STEPS_A_SECOND = 30, /* of the film's simulation */
    HEX_PIGMENTS = 8,
    HEX_SPLATS = 16,
    HEX_COAT = 1024 /* the amount that clings to a texel, as in shaders/glaze/film.glsl */
};

/* Where glaze lands during one step. */
typedef struct hex_splat {
    float x, z, radius; /* in texels */
    float volume;       /* in coats of a texel */
    int pigment;
} hex_splat;

/* What `glazed` reads. */
enum { HEX_LOW_PIGMENTS, HEX_HIGH_PIGMENTS, HEX_SHIFT_MAP, HEX_RELIEF_MAP, HEX_FILM_MAPS };
enum { HEX_FLOW_PASS, HEX_SHOW_PASS, HEX_WATCH_PASS, HEX_REACH_PASS, HEX_FILM_PASSES };

typedef struct hex_film {
    hex_glaze_style style;
    const hex_height_field *ground;
    GLuint programs[2][HEX_FILM_PASSES]; /* the second row is compiled for many splats, and has only the first two
                                            passes */
    GLuint empty_array;
    GLuint states[2], state_frames[2]; /* between steps the first is the present */
    GLuint maps[HEX_FILM_MAPS], next_pigments[2], map_frame;
    GLuint tiles, tile_frame, reach_map, reach_frame;
    uint8_t *reaches;    /* for each of the ground's columns, as in shaders/glaze/film_reach.frag */
    hex_area unmeasured; /* the texels that have been stepped since those were found */
    hex_area moving;     /* the texels that a step covers */
    hex_area wet;        /* holds all that ever moved */
    uint32_t steps;
} hex_film;

/* The ground must outlive it, and have its walls uploaded. Null after an error. */
hex_film *hex_film_create(const hex_height_field *ground, hex_glaze_style style, hex_error *error);
void hex_film_destroy(hex_film *film);

/* The ground under these texels has changed. Returns whether any glaze may lie there. */
bool hex_film_wake(hex_film *film, hex_area area);
/* At most HEX_SPLATS. */
void hex_film_step(hex_film *film, const hex_splat *splats, int count);
/* Brings `reaches` up to date, and returns whether any has changed. */
bool hex_film_measure(hex_film *film);
/* Stops it where it is, until the next pour or edit. */
void hex_film_freeze(hex_film *film);

#endif
