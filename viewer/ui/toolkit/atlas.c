/* Packs bitmaps on shelves as they are first asked for. */
#include "ui/toolkit/atlas.h"

#include <epoxy/gl.h>
#include <string.h>

#include "base/memory.h"
#include "base/mix.h"

enum { SLOTS = 8192 };

struct hex_atlas {
    hex_fonts *fonts;
    GLuint texture;
    float scale;
    uint8_t *pixels;
    int side, x, y, shelf_height;
    int count;
    bool full, changed;
    hex_sprite sprites[SLOTS]; /* a hash table, in which key 0 is free */
};

hex_atlas *hex_atlas_create(hex_fonts *fonts) {
    hex_atlas *atlas = hex_new(1, sizeof *atlas);
    atlas->fonts = fonts;
    glGenTextures(1, &atlas->texture);
    return atlas;
}

void hex_atlas_destroy(hex_atlas *atlas) {
    if (!atlas) return;
    glDeleteTextures(1, &atlas->texture);
    free(atlas->pixels);
    free(atlas);
}

bool hex_atlas_prepare(hex_atlas *atlas, float scale) {
    if (scale == atlas->scale && !atlas->full) return false;
    free(atlas->pixels);
    memset(atlas->sprites, 0, sizeof atlas->sprites);
    atlas->scale = scale;
    atlas->side = scale > 1.5F ? 2048 : 1024;
    atlas->pixels = hex_new((size_t)atlas->side, (size_t)atlas->side);
    for (int y = 0; y < HEX_SOLID_TEXELS; y++) memset(atlas->pixels + y * atlas->side, 255, HEX_SOLID_TEXELS);
    atlas->x = 1;
    atlas->y = 2 * HEX_SOLID_TEXELS;
    atlas->shelf_height = atlas->count = 0;
    atlas->full = false;
    atlas->changed = true;
    return true;
}

static hex_sprite *slot_for(hex_atlas *atlas, uint32_t key) {
    size_t slot = hex_mix(0, key) % SLOTS;
    while (atlas->sprites[slot].key && atlas->sprites[slot].key != key) slot = (slot + 1) % SLOTS;
    return &atlas->sprites[slot];
}

static hex_sprite add(hex_atlas *atlas, uint32_t key, hex_bitmap bitmap) {
    if (atlas->x + bitmap.width >= atlas->side) {
        atlas->x = 1;
        atlas->y += atlas->shelf_height + 1;
        atlas->shelf_height = 0;
    }
    hex_sprite sprite = {.advance = (int16_t)bitmap.advance};
    atlas->full |= atlas->y + bitmap.height >= atlas->side || bitmap.width >= atlas->side || atlas->count > SLOTS / 2;
    if (!atlas->full) {
        sprite =
            (hex_sprite){key, atlas->x, atlas->y, bitmap.width, bitmap.height, bitmap.left, bitmap.top, bitmap.advance};
        for (int y = 0; y < bitmap.height; y++)
            memcpy(atlas->pixels + (atlas->y + y) * atlas->side + atlas->x, bitmap.pixels + y * bitmap.width,
                   (size_t)bitmap.width);
        atlas->x += bitmap.width + 1;
        atlas->shelf_height = HEX_MAX(atlas->shelf_height, bitmap.height);
        atlas->count++;
        atlas->changed = true;
        *slot_for(atlas, key) = sprite;
    }
    free(bitmap.pixels);
    return sprite;
}

hex_sprite hex_atlas_glyph(hex_atlas *atlas, hex_font_style type, uint32_t character) {
    if (!atlas->fonts) return (hex_sprite){.advance = (int16_t)(6 * atlas->scale)};
    const uint32_t key = (type + 1) << 24 | character;
    const hex_sprite *known = slot_for(atlas, key);
    return known->key ? *known : add(atlas, key, hex_fonts_bitmap(atlas->fonts, type, atlas->scale, character));
}

hex_sprite hex_atlas_icon(hex_atlas *atlas, hex_icon icon, int size) {
    const uint32_t key = (HEX_FONT_STYLES + 1 + icon) << 24 | (uint32_t)size;
    const hex_sprite *known = slot_for(atlas, key);
    return known->key ? *known : add(atlas, key, hex_icon_bitmap(icon, size));
}

void hex_atlas_bind(hex_atlas *atlas) {
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_2D, atlas->texture);
    if (!atlas->changed) return;
    atlas->changed = false;
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, atlas->side, atlas->side, 0, GL_RED, GL_UNSIGNED_BYTE, atlas->pixels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
}
