/* The viewer's copy of the world, and how its blocks look. */
#ifndef HEX_VIEWER_REPLICA_H
#define HEX_VIEWER_REPLICA_H

#include <jansson.h>

#include "base/chunk.h"
#include "base/dirty.h"
#include "base/error.h"

typedef enum hex_sight { HEX_UNSEEN, HEX_SEE_THROUGH, HEX_OPAQUE } hex_sight;

/* All zero is a block that is not drawn. */
typedef struct hex_look {
    uint8_t sight;
    uint8_t color[4]; /* sRGB, and opacity */
    uint8_t glow;
    bool liquid, known;
} hex_look;

typedef struct hex_replica {
    hex_grid grid;
    hex_chunk *chunks;
    hex_dirty dirty; /* the chunks to mesh again */
    hex_look looks[HEX_NO_BLOCK + 1];
} hex_replica;

hex_replica *hex_replica_create(const hex_grid *grid);
void hex_replica_destroy(hex_replica *replica);

/* Takes the daemon's list of blocks. If a known block's look changes, every chunk becomes dirty. */
bool hex_replica_set_looks(hex_replica *replica, const json_t *blocks, hex_error *error);

#endif
