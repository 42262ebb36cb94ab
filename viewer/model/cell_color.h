/* A cell's colour: its block's, changed by its impurity and its heat. */
#ifndef HEX_VIEWER_MODEL_CELL_COLOR_H
#define HEX_VIEWER_MODEL_CELL_COLOR_H

#include "model/replica.h"

typedef struct hex_tint {
    uint8_t color[4]; /* sRGB, and opacity */
    uint8_t glow;
    uint8_t crust; /* how near a glowing fluid is to going dark, up to 255 */
} hex_tint;

/* Of the byte in a cell's impurity plane. */
static inline int hex_impurity_id(uint8_t impurity) { return impurity & 15; }
static inline int hex_impurity_ratio(uint8_t impurity) { return hex_impurity_id(impurity) ? impurity >> 4 : 0; }

/* How much of a cell's colour is its impurity's, from 0 to 1. It rises fastest at first, so that a trace shows. */
float hex_impurity_share(uint8_t impurity);

enum { HEX_EMBER_HEAT = 40 }; /* above which a solid smoulders */

/* Whether the tint that follows has any glow. */
static inline bool hex_shines(const hex_appearance *look, uint8_t heat) {
    return look->glow || (!look->liquid && !look->gas && heat > HEX_EMBER_HEAT);
}

hex_tint hex_tint_of(const hex_replica *replica, const hex_appearance *look, uint8_t impurity, uint8_t heat);

#endif
