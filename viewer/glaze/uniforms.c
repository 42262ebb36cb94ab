/* Hands the glaze to the block shaders, and tells which faces need it. */
#include "glaze/state.h"
#include "glaze/texture.h"

bool hex_glaze_has_film(const hex_glaze *glaze) { return glaze->palette.count; }

bool hex_glaze_has_sheen_on(const hex_glaze *glaze, hex_point origin) {
    return glaze->ground && hex_height_field_is_damp(glaze->ground, origin, (float)glaze->clock);
}

bool hex_glaze_has_film_on(const hex_glaze *glaze, hex_point origin) {
    const hex_height_field *ground = glaze->ground;
    if (!hex_glaze_has_film(glaze)) return false;
    const float rows = HEX_ROW_SPACING * HEX_TEXELS, z = (float)(origin.z - ground->first.z);
    const int x = (origin.x - ground->first.x + 1) * HEX_TEXELS, row = (int)(z * rows) + HEX_TEXELS;
    const hex_area chunk = {x, row, x + CHUNK_X * HEX_TEXELS, row + (int)(CHUNK_Z * rows)};
    return !hex_area_is_empty(hex_area_around(chunk, HEX_TEXELS, hex_area_join(glaze->film->wet, glaze->film->moving)));
}

bool hex_glaze_reaches(const hex_glaze *glaze, const hex_footprint *face) {
    const hex_height_field *ground = glaze->ground;
    const hex_column ring = {ground->first.x - 1, ground->first.z - 1};
    const int last_x = HEX_MIN(face->last.x - ring.x, ground->width - 2);
    const int last_z = HEX_MIN(face->last.z - ring.z, ground->depth - 2);
    for (int z = HEX_MAX(face->first.z - ring.z, 1); z <= last_z; z++)
        for (int x = HEX_MAX(face->first.x - ring.x, 1); x <= last_x; x++) {
            const int i = z * ground->width + x, reach = glaze->film->reaches[i];
            const int down = ground->columns[i].top - face->top;
            if (reach && (face->side ? reach == UINT8_MAX || down < reach - 1 : down <= 0)) return true;
        }
    return false;
}

void hex_glaze_invalidate(hex_glaze *glaze) {
    glaze->changes++;
    glaze->lowest = INT32_MAX;
    for (int i = 0; glaze->film && i < glaze->ground->width * glaze->ground->depth; i++) {
        const int reach = glaze->film->reaches[i];
        if (reach)
            glaze->lowest = HEX_MIN(glaze->lowest, reach == UINT8_MAX ? 0 : glaze->ground->columns[i].top + 1 - reach);
    }
}

int32_t hex_glaze_lowest(const hex_glaze *glaze) { return glaze->lowest; }

uint64_t hex_glaze_version(const hex_glaze *glaze) { return glaze->changes + 1; }

#define VARIANTS(sheen)                                                                                  \
    {                                                                                                    \
        sheen "#define FLOW\n", sheen "#define FLOW\n#define MANY_PIGMENTS\n",                           \
            sheen "#define FLOW\n#define PATTERN\n", sheen "#define CLASSIC\n",                          \
            sheen "#define CLASSIC\n#define MANY_PIGMENTS\n", sheen "#define CLASSIC\n#define PATTERN\n" \
    }

const char *hex_glaze_defines(const hex_glaze *glaze) {
    static const char *const variants[2][6] = {VARIANTS("#define GLAZE\n"), VARIANTS("#define GLAZE\n#define SHEEN\n")};
    if (!glaze->palette.count) return hex_glaze_is_drying(glaze) ? "#define GLAZE\n#define SHEEN\n" : NULL;
    const int colored = glaze->pattern ? 2 : glaze->palette.count > HEX_PIGMENTS / 2;
    return variants[hex_glaze_is_drying(glaze)][3 * (glaze->settings.style == HEX_GLAZE_CLASSIC) + colored];
}

static void bind_film(const hex_glaze *glaze, GLuint program) {
    const hex_height_field *ground = glaze->ground;
    GLfloat colors[HEX_PIGMENTS][3];
    for (int i = 0; i < HEX_PIGMENTS; i++)
        for (int c = 0; c < 3; c++) colors[i][c] = (float)(glaze->palette.colors[i] >> (16 - 8 * c) & 255) / 255;
    glUniformMatrix4x3fv(glGetUniformLocation(program, "glaze_colors"), 2, GL_FALSE, colors[0]);
    glUniform1f(glGetUniformLocation(program, "glaze_pigments"), (float)glaze->palette.count);
    glUniform1f(glGetUniformLocation(program, "glaze_repeats"), (float)(1 / glaze->settings.scale));
    glUniform4f(glGetUniformLocation(program, "glaze_film"), ground->corner[0], ground->corner[1],
                HEX_TEXELS / (float)ground->film.end_x, HEX_TEXELS / (float)ground->film.end_z);
    hex_glaze_sample(program, "glaze_columns", 1, ground->column_map);
    hex_glaze_sample(program, "glaze_shift", 2, glaze->film->maps[HEX_SHIFT_MAP]);
    hex_glaze_sample(program, "glaze_relief", 3, glaze->film->maps[HEX_RELIEF_MAP]);
    hex_glaze_sample(program, "glaze_low", 4, glaze->pattern ? glaze->pattern : glaze->film->maps[HEX_LOW_PIGMENTS]);
    hex_glaze_sample(program, "glaze_high", 5, glaze->film->maps[HEX_HIGH_PIGMENTS]);
}

void hex_glaze_bind(const hex_glaze *glaze, GLuint program) {
    const hex_height_field *ground = glaze->ground;
    glUniform4f(glGetUniformLocation(program, "glaze_ground"), (float)ground->first.x - 1, (float)ground->first.z - 1,
                1 / (float)ground->width, 1 / (float)ground->depth);
    if (hex_glaze_is_drying(glaze)) {
        glUniform2f(glGetUniformLocation(program, "glaze_drying"), (float)glaze->clock,
                    (float)(1 / glaze->settings.sheen));
        hex_glaze_sample(program, "glaze_beds", 0, ground->bed_map);
    }
    if (glaze->palette.count) bind_film(glaze, program);
    glActiveTexture(GL_TEXTURE0);
}
