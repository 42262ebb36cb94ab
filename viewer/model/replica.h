/* The viewer's copy of the world, and how its blocks look. */
#ifndef HEX_VIEWER_MODEL_REPLICA_H
#define HEX_VIEWER_MODEL_REPLICA_H

#include <jansson.h>

#include "base/error.h"
#include "base/memory.h"
#include "grid/chunk.h"
#include "grid/dirty.h"
#include "grid/surface.h"
#include "wire/region.h"

/* A gas has no faces, whatever its opacity. */
typedef enum hex_visibility { HEX_FACELESS, HEX_SEE_THROUGH, HEX_OPAQUE } hex_visibility;

/* All zero is a block that is not drawn. */
typedef struct hex_appearance {
    uint8_t visibility;
    uint8_t color[4]; /* sRGB, and opacity */
    uint8_t glow;
    bool liquid, gas, known;
    bool by_state; /* it is one of several: see hex_look_in_state */
} hex_appearance;

/* How an impurity looks. */
typedef struct hex_impurity_look {
    uint8_t color[3];
    bool known;
    char name[48];
} hex_impurity_look;

/* The config's [sea]. All zero is none. */
typedef struct hex_sea {
    uint16_t block;
    int32_t level;
    bool open[3][2]; /* by axis: the world's low side, and its high one */
} hex_sea;

typedef struct hex_replica {
    hex_grid grid;
    hex_chunk *chunks;
    int32_t *missing; /* by stack: how many of its chunks are not here, and read as air */
    hex_span span;    /* holds the stacks that lack none */
    hex_dirty dirty;  /* the chunks to mesh again */
    hex_appearance looks[HEX_NO_BLOCK + 1];
    hex_appearance *states[HEX_NO_BLOCK + 1]; /* by block: null, or its look in each state */
    hex_impurity_look impurities[16];         /* by the four bits of an id */
    uint8_t marks[HEX_NO_BLOCK + 1];          /* by block: a liquid's hex_liquid_mark, or 0 */
    uint16_t marked[HEX_LIQUID_MARK + 1];     /* by mark: the first liquid that has it, or HEX_AIR */
    hex_sea sea;
} hex_replica;

/* All air, with nothing missing. */
hex_replica *hex_replica_create(const hex_grid *grid);
void hex_replica_destroy(hex_replica *replica);

/* A cell of the world, with a byte for each plane. Past the edge it is HEX_OUTSIDE, which has no faces. */
uint64_t hex_replica_cell(const hex_replica *replica, hex_point at);

static inline uint16_t hex_replica_block(const hex_replica *replica, hex_point at) {
    if (!hex_grid_holds(&replica->grid, at)) return HEX_OUTSIDE;
    return hex_chunk_block(&replica->chunks[hex_grid_chunk_of(&replica->grid, at)], hex_wrapped_index(at)) &
           HEX_NO_BLOCK;
}

static inline const hex_appearance *hex_replica_look(const hex_replica *replica, hex_point at) {
    return &replica->looks[hex_replica_block(replica, at)];
}

/* They differ in no more than colour and glow. */
static inline const hex_appearance *hex_look_in_state(const hex_replica *replica, uint16_t block, uint8_t state) {
    return replica->looks[block].by_state ? &replica->states[block][state] : &replica->looks[block];
}

/* A chunk's stack, and the eight round it. */
static inline hex_span hex_span_around(const hex_grid *grid, int32_t chunk) {
    const hex_point at = hex_grid_place(grid, chunk);
    return (hex_span){HEX_MAX(at.x - 1, 0), HEX_MAX(at.z - 1, 0), HEX_MIN(at.x + 2, grid->chunks.x),
                      HEX_MIN(at.z + 2, grid->chunks.z)};
}

/* Whether there may be a surface record in the chunk's stack, or in one of the eight round it. */
bool hex_replica_has_records_near(const hex_replica *replica, int32_t chunk);

/* For a cell at any height over the world's floor. */
static inline bool hex_replica_has_column(const hex_replica *replica, hex_point at) {
    return !replica->missing[hex_grid_chunk_of(&replica->grid, (hex_point){at.x, 0, at.z})];
}

/* Takes the daemon's list of blocks. If a known block's look changes, every chunk becomes dirty. */
bool hex_replica_set_looks(hex_replica *replica, const json_t *blocks, hex_error *error);
/* The same for its list of impurities, which may be null. */
bool hex_replica_set_impurities(hex_replica *replica, const json_t *list, hex_error *error);
/* The same for its sea, which may be null too. */
bool hex_replica_set_sea(hex_replica *replica, json_t *json, hex_error *error);

#endif
