/* Builds GL programs from the shaders that the build embeds. */
#ifndef HEX_VIEWER_SHADERS_PROGRAM_H
#define HEX_VIEWER_SHADERS_PROGRAM_H

#include <epoxy/gl.h>

#include "base/error.h"

typedef struct hex_shader_file {
    const char *name;
    const unsigned char *text;
} hex_shader_file;

/* Made by shaders/embed.py, and ended by a null name. */
extern const hex_shader_file hex_shader_files[];

/* Each shader is compiled after common.glsl. Returns 0 after an error. */
GLuint hex_program_create(const char *vertex_file, const char *fragment_file, hex_error *error);
/* The same after `defines`, lines of the preprocessor. Software GL runs both arms of an `if`, so a variant is faster.
 */
GLuint hex_program_create_variant(const char *vertex_file, const char *fragment_file, const char *defines,
                                  hex_error *error);

#endif
