/* An agent's eye. */
#include "agents/eye.h"

struct hex_eye {
    hex_optics optics;
};

hex_eye *hex_eye_create(const hex_optics *optics) { return hex_copy(optics, sizeof *optics); }

void hex_eye_destroy(hex_eye *eye) { free(eye); }

void hex_eye_look(hex_eye *eye, const hex_world *world, const hex_agent *agent, const hex_images *images) {
    (void)world, (void)agent;
    const size_t pixels = (size_t)eye->optics.width * (size_t)eye->optics.height;
    if (images->color) memset(images->color, 0, 3 * pixels);
    if (images->depth) memset(images->depth, 0, 2 * pixels);
    if (images->blocks) memset(images->blocks, 0, 2 * pixels);
}
