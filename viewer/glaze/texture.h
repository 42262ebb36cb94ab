/* The glaze's textures, and the units that they are bound to. */
#ifndef HEX_VIEWER_GLAZE_TEXTURE_H
#define HEX_VIEWER_GLAZE_TEXTURE_H

#include <epoxy/gl.h>

enum { HEX_FIRST_GLAZE_UNIT = 10 };

/* It is left bound to the first unit. One of integers, or of 32-bit floats, cannot be `smooth`. */
static inline GLuint hex_glaze_texture(GLenum inner, GLenum format, GLenum type, int width, int height, bool smooth) {
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glActiveTexture(GL_TEXTURE0 + HEX_FIRST_GLAZE_UNIT);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, (GLint)inner, width, height, 0, format, type, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, smooth ? GL_LINEAR : GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, smooth ? GL_LINEAR : GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    return texture;
}

/* Binds it to the glaze's unit of that number, from 0 to 5, and makes that the active one. */
static inline void hex_glaze_select(int unit, GLuint texture) {
    glActiveTexture(GL_TEXTURE0 + HEX_FIRST_GLAZE_UNIT + (GLenum)unit);
    glBindTexture(GL_TEXTURE_2D, texture);
}

/* The same, for a sampler of the current program. */
static inline void hex_glaze_sample(GLuint program, const char *sampler, int unit, GLuint texture) {
    hex_glaze_select(unit, texture);
    glUniform1i(glGetUniformLocation(program, sampler), HEX_FIRST_GLAZE_UNIT + unit);
}

#endif
