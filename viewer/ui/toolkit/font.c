/* Opens a font only when a character needs it. */
#include "ui/toolkit/font.h"

#include <SDL_ttf.h>
#include <fontconfig/fontconfig.h>

#include "base/memory.h"

typedef struct face {
    TTF_Font *font;
    int size;
    bool tried;
} face;

/* The fonts that could serve one weight, the best first. */
typedef struct family {
    FcFontSet *set;
    face *faces;
} family;

struct hex_fonts {
    FcConfig *config;
    family regular, bold;
};

static family find_family(FcConfig *config, const char *name) {
    FcPattern *pattern = FcNameParse((const FcChar8 *)name);
    FcResult result = FcResultNoMatch;
    FcConfigSubstitute(config, pattern, FcMatchPattern);
    FcDefaultSubstitute(pattern);
    FcFontSet *set = FcFontSort(config, pattern, FcTrue, NULL, &result);
    FcPatternDestroy(pattern);
    if (!set) set = FcFontSetCreate();
    return (family){set, hex_new((size_t)set->nfont + 1, sizeof(face))};
}

static void finish_family(family *self) {
    for (int i = 0; self->set && i < self->set->nfont; i++)
        if (self->faces[i].font) TTF_CloseFont(self->faces[i].font);
    if (self->set) FcFontSetDestroy(self->set);
    free(self->faces);
}

static TTF_Font *font_with(family *self, uint32_t character, int size) {
    for (int i = 0; i < self->set->nfont; i++) {
        const FcPattern *pattern = self->set->fonts[i];
        face *it = &self->faces[i];
        FcCharSet *characters = NULL;
        FcChar8 *file = NULL;
        FcBool outline = FcFalse;
        int index = 0;
        FcPatternGetBool(pattern, FC_OUTLINE, 0, &outline);
        FcPatternGetInteger(pattern, FC_INDEX, 0, &index);
        if (!outline || FcPatternGetCharSet(pattern, FC_CHARSET, 0, &characters) != FcResultMatch ||
            !FcCharSetHasChar(characters, character) || FcPatternGetString(pattern, FC_FILE, 0, &file) != FcResultMatch)
            continue;
        if (!it->tried) *it = (face){TTF_OpenFontIndex((const char *)file, size, index), size, true};
        if (!it->font || (it->size != size && TTF_SetFontSize(it->font, size) != 0)) continue;
        it->size = size;
        return it->font;
    }
    return NULL;
}

hex_fonts *hex_fonts_create(hex_error *error) {
    if (TTF_Init() != 0) {
        hex_error_set(error, "the interface has no text: %s", TTF_GetError());
        return NULL;
    }
    hex_fonts *fonts = hex_new(1, sizeof *fonts);
    fonts->config = FcInitLoadConfigAndFonts();
    if (fonts->config) {
        fonts->regular = find_family(fonts->config, "Inter,Noto Sans,DejaVu Sans,sans\\-serif");
        fonts->bold = find_family(fonts->config, "Inter,Noto Sans,DejaVu Sans,sans\\-serif:bold");
        if (font_with(&fonts->regular, 'a', 12)) return fonts;
    }
    hex_fonts_destroy(fonts);
    hex_error_set(error, "the interface has no text, since fontconfig finds no font; install fonts-dejavu-core");
    return NULL;
}

void hex_fonts_destroy(hex_fonts *fonts) {
    if (!fonts) return;
    finish_family(&fonts->regular);
    finish_family(&fonts->bold);
    if (fonts->config) FcConfigDestroy(fonts->config);
    TTF_Quit();
    free(fonts);
}

float hex_font_size(hex_font_style type) { return type == HEX_SMALL_FONT ? 11 : 12; }

hex_bitmap hex_fonts_bitmap(hex_fonts *fonts, hex_font_style type, float scale, uint32_t character) {
    family *from = type == HEX_BOLD_FONT ? &fonts->bold : &fonts->regular;
    int size = (int)lroundf(hex_font_size(type) * scale), left = 0;
    TTF_Font *font = font_with(from, character, size);
    if (!font) font = font_with(from, 'a', size); /* whose box for a missing glyph is drawn */
    hex_bitmap bitmap = {0};
    if (!font || TTF_GlyphMetrics32(font, character, &left, NULL, NULL, NULL, &bitmap.advance) != 0) return bitmap;
    SDL_Surface *surface = TTF_RenderGlyph32_Shaded(font, character, (SDL_Color){255, 255, 255, 255},
                                                    (SDL_Color){0, 0, 0, 255}); /* a byte of coverage a pixel */
    if (!surface) return bitmap;
    bitmap.width = surface->w;
    bitmap.height = surface->h;
    bitmap.left = HEX_MIN(left, 0);
    bitmap.top = -TTF_FontAscent(font);
    bitmap.pixels = hex_new((size_t)surface->w * (size_t)surface->h + 1, 1);
    for (int y = 0; y < surface->h; y++)
        memcpy(bitmap.pixels + y * surface->w, (uint8_t *)surface->pixels + y * surface->pitch, (size_t)surface->w);
    SDL_FreeSurface(surface);
    return bitmap;
}

uint32_t hex_next_character(const char **text) {
    const unsigned char first = (unsigned char)*(*text)++;
    if (first < 0x80) return first;
    if (first < 0xc2 || first > 0xf4) return 0xfffd;
    int more = first >= 0xf0 ? 3 : first >= 0xe0 ? 2 : 1;
    uint32_t character = first & (0x3fU >> more);
    for (; more > 0 && (**text & 0xc0) == 0x80; more--) character = character << 6 | (*(*text)++ & 0x3fU);
    return more || character > 0x10ffff ? 0xfffd : character;
}
