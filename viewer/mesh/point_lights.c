/* Sums a mesh's glowing faces and billboards over cubes of eight cells a side. */
#include "mesh/point_lights.h"

#include <math.h>

#include "model/glow_reach.h"

enum { CUBE = HEX_GLOW_CUBE, ACROSS = CHUNK_X / CUBE, UP = CHUNK_Y / CUBE, DEEP = CHUNK_Z / CUBE };

/* In cells that glow fully: the power at which a point light has half its strength, and the least that is worth
 * drawing. */
static const float HALF_POWER = 14, LEAST_POWER = 0.4F;
static const float VERTICES_A_CELL = 20;

/* Each is weighted by power. */
typedef struct sum {
    float power, place[3], color[3];
} sum;

/* `place` is in cells and rows from the chunk's first. */
static void add_light(sum sums[], const float place[3], const uint8_t color[3], float cells, uint8_t glow) {
    float brightness = (float)(glow * HEX_MAX(color[0], HEX_MAX(color[1], color[2]))) / (255 * 255);
    float power = cells * brightness * brightness;
    int x = HEX_CLAMP((int)place[0] / CUBE, 0, ACROSS - 1), y = HEX_CLAMP((int)place[1] / CUBE, 0, UP - 1);
    sum *cube = &sums[(y * DEEP + HEX_CLAMP((int)place[2] / CUBE, 0, DEEP - 1)) * ACROSS + x];
    cube->power += power;
    for (int i = 0; i < 3; i++) {
        cube->place[i] += power * place[i];
        cube->color[i] += power * (float)color[i];
    }
}

float hex_point_light_radius(float strength, float darkness) {
    const float by_day = 4 + 8 * strength;
    return fminf(by_day * (1 + 0.7F * darkness), HEX_GLOW_MARGIN);
}

void hex_point_lights_add(hex_billboards *lights, const hex_mesh *mesh, hex_point origin) {
    sum sums[ACROSS * UP * DEEP] = {0};
    const float corner[3] = {(float)origin.x, (float)origin.y, (float)origin.z}, scale[3] = {1, 1, HEX_ROW_SPACING};
    for (int layer = 0; layer < HEX_LAYERS; layer++)
        for (size_t i = 0; i < mesh->layers[layer].count; i += 4) {
            const hex_vertex *quad = &mesh->layers[layer].items[i];
            if (!quad->glow) continue;
            const float place[3] = {(float)quad->x / 2 - 2, (float)quad->y / 8 - 2, (float)quad->z / 3 - 2};
            add_light(sums, place, quad->color, 4 / VERTICES_A_CELL * (float)quad->color[3] / 255, quad->glow);
        }
    for (size_t i = 0; i < mesh->billboards.count; i++) {
        const hex_billboard *billboard = &mesh->billboards.items[i];
        if (!billboard->glow) continue;
        float place[3];
        for (int axis = 0; axis < 3; axis++) place[axis] = billboard->middle[axis] / scale[axis] - corner[axis];
        add_light(sums, place, billboard->color, billboard->thickness * billboard->radius * billboard->radius,
                  billboard->glow);
    }
    for (const sum *cube = sums; cube < sums + HEX_COUNT(sums); cube++) {
        if (cube->power < LEAST_POWER) continue;
        float share = cube->power / (cube->power + HALF_POWER);
        hex_billboard *light = HEX_PUSH(*lights);
        *light = (hex_billboard){.radius = hex_point_light_radius(sqrtf(share), 1), .thickness = sqrtf(share)};
        for (int i = 0; i < 3; i++) {
            light->middle[i] = (corner[i] + cube->place[i] / cube->power) * scale[i];
            light->color[i] = (uint8_t)HEX_MIN(cube->color[i] / cube->power, UINT8_MAX);
        }
    }
}
