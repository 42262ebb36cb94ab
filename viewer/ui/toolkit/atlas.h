/* One texture with every glyph and icon in use, so that the whole interface is one draw call. */
#ifndef HEX_VIEWER_UI_TOOLKIT_ATLAS_H
#define HEX_VIEWER_UI_TOOLKIT_ATLAS_H

#include "ui/toolkit/icons.h"

/* A bitmap's place in the texture, and its measures. */
typedef struct hex_sprite {
    uint32_t key;
    int16_t x, y, width, height, left, top, advance;
} hex_sprite;

/* The texels before this one along both axes are solid. */
enum { HEX_SOLID_TEXELS = 4 };

typedef struct hex_atlas hex_atlas;

/* Needs a current GL context. `fonts` may be null, and then every glyph is blank. */
hex_atlas *hex_atlas_create(hex_fonts *fonts);
void hex_atlas_destroy(hex_atlas *atlas);

/* Call it before each pass. It starts afresh if it is full or the scale has changed, and then returns true. */
bool hex_atlas_prepare(hex_atlas *atlas, float scale);
/* Both give a blank sprite if there is no more room. */
hex_sprite hex_atlas_glyph(hex_atlas *atlas, hex_font_style type, uint32_t character);
/* `size` is in pixels. */
hex_sprite hex_atlas_icon(hex_atlas *atlas, hex_icon icon, int size);
/* Binds it to texture unit 0, with all that was added. */
void hex_atlas_bind(hex_atlas *atlas);

#endif
