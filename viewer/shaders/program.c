/* Compiles and links shaders, for OpenGL 3.3 or OpenGL ES 3.0. */
#include "shaders/program.h"

#include <string.h>

#include "base/memory.h"

static const char *text_of(const char *name) {
    const hex_shader_file *file = hex_shader_files;
    while (file->name && strcmp(file->name, name) != 0) file++;
    return file->name ? (const char *)file->text : "#error no such file\n";
}

static bool attach(GLuint program, GLenum kind, const char *name, const char *defines, hex_error *error) {
    const char *version = epoxy_is_desktop_gl() ? "#version 330 core\n"
                                                : "#version 300 es\nprecision highp float;\nprecision highp int;\n"
                                                  "precision highp sampler2D;\nprecision highp sampler2DShadow;\n";
    /* Passes that draw the same faces with different programs compare their depths. */
    const char *invariant = kind == GL_VERTEX_SHADER ? "invariant gl_Position;\n" : "";
    const char *parts[] = {version, invariant, defines, text_of("common.glsl"), "#line 1\n", text_of(name)};
    GLuint shader = glCreateShader(kind);
    GLint compiled = GL_FALSE;
    char log[512] = "";
    glShaderSource(shader, HEX_COUNT(parts), parts, NULL);
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    return compiled || hex_fail(error, "the driver refuses shader %s: %s", name, log);
}

static bool link_program(GLuint program, const char *name, hex_error *error) {
    GLint linked = GL_FALSE;
    char log[512] = "";
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    return linked || hex_fail(error, "the driver cannot link shader %s: %s", name, log);
}

GLuint hex_program_create_variant(const char *vertex_file, const char *fragment_file, const char *defines,
                                  hex_error *error) {
    GLuint program = glCreateProgram();
    if (attach(program, GL_VERTEX_SHADER, vertex_file, defines, error) &&
        attach(program, GL_FRAGMENT_SHADER, fragment_file, defines, error) &&
        link_program(program, fragment_file, error))
        return program;
    glDeleteProgram(program);
    return 0;
}

GLuint hex_program_create(const char *vertex_file, const char *fragment_file, hex_error *error) {
    return hex_program_create_variant(vertex_file, fragment_file, "", error);
}
