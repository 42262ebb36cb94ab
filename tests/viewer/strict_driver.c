/* Preloaded into the viewer, this makes the driver do what OpenGL allows and Mesa in software does not show: it refuses
 * a swap interval, and a read of the window gives nothing, as where that is covered. Each swap adds its time to the
 * file "swaps", and each vertex shader goes to the file "shaders", with a zero after it. */
#include <SDL_video.h>
#include <dlfcn.h>
#include <epoxy/gl.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

static PFNGLREADPIXELSPROC read_pixels;
static PFNGLSHADERSOURCEPROC shader_source;

static void read_covered(GLint x, GLint y, GLsizei width, GLsizei height, GLenum format, GLenum type, void *pixels) {
    GLint frame = 0;
    glGetIntegerv(GL_READ_FRAMEBUFFER_BINDING, &frame);
    if (frame) read_pixels(x, y, width, height, format, type, pixels);
}

static void log_source(GLuint shader, GLsizei count, const GLchar *const *parts, const GLint *lengths) {
    GLint kind = 0;
    glGetShaderiv(shader, GL_SHADER_TYPE, &kind);
    FILE *log = kind == GL_VERTEX_SHADER ? fopen("shaders", "a") : NULL;
    for (int i = 0; log && i < count; i++) fwrite(parts[i], 1, strlen(parts[i]) + (i == count - 1), log);
    if (log) fclose(log);
    shader_source(shader, count, parts, lengths);
}

/* The viewer calls this once, with its context current. */
int SDL_GL_SetSwapInterval(int interval) {
    (void)interval;
    *(void **)&read_pixels = SDL_GL_GetProcAddress("glReadPixels");
    *(void **)&shader_source = SDL_GL_GetProcAddress("glShaderSource");
    epoxy_glReadPixels = read_covered;
    epoxy_glShaderSource = log_source;
    return -1;
}

void SDL_GL_SwapWindow(SDL_Window *window) {
    void (*swap)(SDL_Window * window) = NULL;
    *(void **)&swap = dlsym(RTLD_NEXT, "SDL_GL_SwapWindow");
    swap(window);
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    FILE *log = fopen("swaps", "a");
    if (!log) return;
    fprintf(log, "%f\n", (double)now.tv_sec + (double)now.tv_nsec * 1e-9);
    fclose(log);
}
