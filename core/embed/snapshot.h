/* A snapshot's bytes, which are little-endian:
 *
 *     "hexsnap\n", the version, the size, the tweaks, the seed and tick, the blocks' and impurities' names by id,
 *     the counters by name, the chunks, the agents, the task's progress, the rules that are off, a checksum of all
 * that.
 *
 * A number takes 8 bytes, a text ends with a zero, and a list starts with its length. */
#ifndef HEX_EMBED_SNAPSHOT_H
#define HEX_EMBED_SNAPSHOT_H

#include "world/world.h"

#define HEX_SNAPSHOT_MAGIC "hexsnap\n"
enum { HEX_SNAPSHOT_VERSION = 1 };

/* What is left to read. Past the end it gives zeros and empty texts, and is `overrun`. */
typedef struct hex_cursor {
    const uint8_t *next;
    size_t left;
    bool overrun;
} hex_cursor;

/* Null past the end. */
static inline const uint8_t *hex_cursor_take(hex_cursor *cursor, size_t size) {
    cursor->overrun |= size > cursor->left;
    if (cursor->overrun) return NULL;
    cursor->left -= size;
    cursor->next += size;
    return cursor->next - size;
}

/* From a snapshot's ids to a world's. A name that the world lacks matters only if a cell has it. */
typedef struct hex_id_maps {
    uint16_t blocks[HEX_NO_BLOCK];              /* HEX_NO_BLOCK where there is none */
    uint8_t impurities[HEX_MAX_IMPURITIES + 1]; /* 0 where there is none */
    const char *block_names[HEX_NO_BLOCK], *impurity_names[HEX_MAX_IMPURITIES + 1]; /* or null */
} hex_id_maps;

void hex_write_chunks(const hex_world *world, hex_bytes *bytes);
/* Into a world of fresh air. */
bool hex_read_chunks(hex_cursor *cursor, const hex_id_maps *maps, hex_world *world, hex_error *error);

#endif
