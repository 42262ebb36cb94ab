/* Gives out tiles in order, and starts again when they run out. After a change near its light, a tile is filled
 * anew when its turn comes. */
#include "render/glow_atlas.h"

#include <math.h>

#include "model/glow_reach.h"
#include "render/render_targets.h"

enum { MOST_REFILLS = 24 }; /* in one frame */
enum { ACROSS = 64, CUBE = HEX_GLOW_CUBE, CUBES = CHUNK_CELLS / (CUBE * CUBE * CUBE) };

/* Of a chunk's cubes. */
typedef struct chunk_tiles {
    uint16_t numbers[CUBES]; /* from 1; 0 for none */
    uint8_t steps[CUBES];    /* as far as each was filled */
    bool outdated[CUBES];
} chunk_tiles;

struct hex_glow_atlas {
    hex_streamer *streamer;
    GLuint texture;
    size_t used, capacity; /* in tiles */
    size_t turn;           /* the light with which the next frame's refills start */
    bool is_exact, is_behind;
    hex_grid grid;
    chunk_tiles *tiles; /* these two are by chunk */
    hex_clear_cells *clear;
};

hex_glow_atlas *hex_glow_atlas_create(hex_streamer *streamer) {
    hex_glow_atlas *atlas = hex_new(1, sizeof *atlas);
    atlas->streamer = streamer;
    glGenTextures(1, &atlas->texture);
    return atlas;
}

static void forget_world(hex_glow_atlas *atlas) {
    for (int32_t chunk = 0; chunk < atlas->grid.count; chunk++) free(atlas->clear[chunk]);
    free(atlas->clear);
    free(atlas->tiles);
}

void hex_glow_atlas_destroy(hex_glow_atlas *atlas) {
    if (!atlas) return;
    forget_world(atlas);
    glDeleteTextures(1, &atlas->texture);
    free(atlas);
}

void hex_glow_atlas_follow(hex_glow_atlas *atlas, const hex_world_update *update) {
    if (update->new_world) {
        forget_world(atlas);
        atlas->grid = update->grid;
        atlas->tiles = hex_new((size_t)atlas->grid.count, sizeof *atlas->tiles);
        atlas->clear = hex_new((size_t)atlas->grid.count, sizeof(hex_clear_cells));
        atlas->used = 0;
    }
    for (size_t i = 0; atlas->used && i < update->changed.count; i++) {
        const int32_t chunk = update->changed.items[i];
        free(atlas->clear[chunk]);
        atlas->clear[chunk] = NULL;
        int32_t around[AROUND];
        hex_grid_around(&atlas->grid, chunk, around);
        for (int which = 0; which < AROUND; which++)
            if (around[which] >= 0) memset(atlas->tiles[around[which]].outdated, true, CUBES);
    }
}

/* The cell that holds its middle, or the nearest in the world. */
static hex_point cell_of(const hex_glow_atlas *atlas, hex_billboard *light) {
    const hex_point size = atlas->grid.size;
    float *middle = light->middle;
    const float INSET = 0.01F; /* so that the shader, which rounds too, finds the same cube */
    middle[0] = HEX_CLAMP(middle[0], 0, (float)size.x - INSET);
    middle[1] = HEX_CLAMP(middle[1], 0, (float)size.y - INSET);
    middle[2] = HEX_CLAMP(middle[2], 0, ((float)size.z - INSET) * HEX_ROW_SPACING);
    return (hex_point){(int32_t)middle[0], (int32_t)middle[1], (int32_t)(middle[2] / HEX_ROW_SPACING)};
}

static int cube_of(hex_point at) {
    return (at.y % CHUNK_Y / CUBE * (CHUNK_Z / CUBE) + at.z % CHUNK_Z / CUBE) * (CHUNK_X / CUBE) +
           at.x % CHUNK_X / CUBE;
}

static void make_room(hex_glow_atlas *atlas, hex_billboard *const *lights, size_t count) {
    size_t missing = 0;
    for (size_t i = 0; i < count; i++) {
        const hex_point at = cell_of(atlas, lights[i]);
        missing += !atlas->tiles[hex_grid_chunk_of(&atlas->grid, at)].numbers[cube_of(at)];
    }
    if (atlas->used + missing <= atlas->capacity) return;
    free(atlas->tiles);
    atlas->tiles = hex_new((size_t)atlas->grid.count, sizeof *atlas->tiles);
    atlas->used = 0;
    const size_t wanted = HEX_MIN((2 * count + ACROSS - 1) / ACROSS * ACROSS, HEX_MOST_POINT_LIGHTS);
    if (wanted <= atlas->capacity) return;
    atlas->capacity = wanted;
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32UI, ACROSS * HEX_GLOW_BRICK, (GLsizei)(wanted / ACROSS * HEX_GLOW_BRICK), 0,
                 GL_RGBA_INTEGER, GL_UNSIGNED_INT, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
}

/* The replica is borrowed for one light at a time, so that the streamer never waits long. */
static bool fill(hex_glow_atlas *atlas, const hex_billboard *light, hex_point at, int steps) {
    hex_glow_reach reach;
    const hex_replica *replica = hex_streamer_borrow_replica(atlas->streamer);
    const bool is_ours = replica && memcmp(&replica->grid, &atlas->grid, sizeof atlas->grid) == 0;
    if (is_ours)
        hex_find_glow_reach(&reach, replica, atlas->clear,
                            (hex_point){at.x / CUBE * CUBE, at.y / CUBE * CUBE, at.z / CUBE * CUBE}, steps);
    else
        memset(&reach, UINT8_MAX, sizeof reach);
    hex_streamer_return_replica(atlas->streamer);
    glTexSubImage2D(GL_TEXTURE_2D, 0, light->immersed * HEX_GLOW_BRICK, light->cover * HEX_GLOW_BRICK, HEX_GLOW_BRICK,
                    HEX_GLOW_BRICK, GL_RGBA_INTEGER, GL_UNSIGNED_INT, &reach);
    return is_ours;
}

void hex_glow_atlas_place(hex_glow_atlas *atlas, hex_billboard *const *lights, size_t count) {
    if (!count) return;
    glActiveTexture(GL_TEXTURE0 + HEX_GLOW_UNIT);
    glBindTexture(GL_TEXTURE_2D, atlas->texture);
    make_room(atlas, lights, count);
    const size_t first = atlas->turn;
    for (size_t done = 0, refills = 0; done < count; done++) {
        const size_t i = (first + done) % count;
        hex_billboard *light = lights[i];
        const hex_point at = cell_of(atlas, light);
        chunk_tiles *own = &atlas->tiles[hex_grid_chunk_of(&atlas->grid, at)];
        const int cube = cube_of(at);
        const int steps = HEX_MIN((int)ceilf(light->radius / HEX_ROW_SPACING) + 1, HEX_MOST_GLOW_STEPS);
        if (!own->numbers[cube]) own->numbers[cube] = (uint16_t)++atlas->used;
        light->immersed = (uint8_t)((own->numbers[cube] - 1) % ACROSS);
        light->cover = (uint8_t)((own->numbers[cube] - 1) / ACROSS);
        light->grain = (uint8_t)(at.z % CUBE);
        if (own->steps[cube] >= steps && !own->outdated[cube]) continue;
        if (own->steps[cube] && !atlas->is_exact && ++refills > MOST_REFILLS) {
            if (!atlas->is_behind) atlas->turn = i;
            atlas->is_behind = true;
            continue;
        }
        own->steps[cube] = fill(atlas, light, at, steps) ? (uint8_t)steps : 0;
        own->outdated[cube] = false;
    }
}

void hex_glow_atlas_begin_frame(hex_glow_atlas *atlas, bool is_exact) {
    atlas->is_exact = is_exact;
    atlas->is_behind = false;
}

bool hex_glow_atlas_is_behind(const hex_glow_atlas *atlas) { return atlas->is_behind; }
