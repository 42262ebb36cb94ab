/* MagicaVoxel's .vox files, read from memory. */
#ifndef HEX_FORMATS_VOX_READ_H
#define HEX_FORMATS_VOX_READ_H

#include <hexworld/plugin.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/text.h"

enum {
    HEX_VOX_SIDE = 256, /* of a model */
    HEX_VOX_COLORS = 256,
    HEX_MAX_VOX_BYTES = 1 << 29,
    HEX_MAX_VOXELS = 1 << 27,    /* a model's count each time that it is placed */
    HEX_MAX_VOX_NODES = 1 << 18, /* a node counts each time that it is reached; models and layers have this limit too */
    HEX_MAX_VOX_DEPTH = 256,
    HEX_MAX_VOX_SHIFT = 1000000
};

/* A chunk of our own, which other programs skip: a count, and the name of the block for each colour from index 1 on. */
#define HEX_VOX_BLOCKS_CHUNK "HEXB"

/* Along each axis i, a place goes to sign[i] * place[from[i]] + shift[i]. */
typedef struct hex_vox_map {
    int32_t from[3], sign[3], shift[3];
} hex_vox_map;

/* A model in one of its places. */
typedef struct hex_vox_part {
    const unsigned char *voxels; /* x, y, z and a colour's index for each; index 0 is empty */
    uint32_t count;
    hex_vox_map map; /* to cells, with y up */
} hex_vox_part;

typedef struct hex_vox {
    uint32_t colors[HEX_VOX_COLORS]; /* 0xRRGGBB, by index */
    hex_name blocks[HEX_VOX_COLORS]; /* that they were exported from, or empty */
    HEX_ARRAY(hex_vox_part) parts;   /* those that are shown; where they overlap, the later one wins */
    hex_point size;                  /* of the box round their models, whose lowest corner is cell 0 0 0 */
    HEX_ARRAY(hex_bytes) inflated;   /* the voxels of the models that were compressed */
} hex_vox;

/* The bytes must outlive `vox`. The error gives the cause without the path. Finish it whether or not this succeeds. */
bool hex_vox_read(hex_vox *vox, const unsigned char *bytes, size_t size, hex_error *error);
void hex_vox_finish(hex_vox *vox);

/* Squared. */
static inline int32_t hex_color_distance(uint32_t a, uint32_t b) {
    int32_t sum = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        const int32_t step = (int32_t)(a >> shift & 255) - (int32_t)(b >> shift & 255);
        sum += step * step;
    }
    return sum;
}

static inline hex_point hex_vox_cell(const hex_vox_part *part, const unsigned char *voxel) {
    const hex_vox_map *map = &part->map;
    return (hex_point){map->sign[0] * voxel[map->from[0]] + map->shift[0],
                       map->sign[1] * voxel[map->from[1]] + map->shift[1],
                       map->sign[2] * voxel[map->from[2]] + map->shift[2]};
}

#endif
