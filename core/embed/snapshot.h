/* A snapshot's bytes, which are little-endian:
 *
 *     "hexsnap\n", the version, the size, the tweaks, whether a reload has left it old ids and then the registry, the
 *     seed and tick, the blocks' and impurities' names by id, the counters by name, the chunks, the agents, the task's
 *     progress, the rules that are off, a checksum of all that.
 *
 * A number takes 8 bytes, a text ends with a zero, and a list starts with its length. Version 1 lacks the part
 * about old ids, and has a number after the task's count of steps that is not used. Versions 1 and 2 have no chunk
 * with a surface record, and versions 1 to 3 none with a motion record. */
#ifndef HEX_EMBED_SNAPSHOT_H
#define HEX_EMBED_SNAPSHOT_H

#include "world/world.h"

#define HEX_SNAPSHOT_MAGIC "hexsnap\n"
enum { HEX_SNAPSHOT_VERSION = 4 };

static inline void hex_snapshot_put_number(hex_bytes *bytes, uint64_t number) {
    hex_bytes_add(bytes, &number, sizeof number);
}

static inline void hex_snapshot_put_text(hex_bytes *bytes, const char *text) {
    hex_bytes_add(bytes, text, strlen(text) + 1);
}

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

static inline uint64_t hex_cursor_number(hex_cursor *cursor) {
    uint64_t number = 0;
    const uint8_t *bytes = hex_cursor_take(cursor, sizeof number);
    if (bytes) memcpy(&number, bytes, sizeof number);
    return number;
}

static inline const char *hex_cursor_text(hex_cursor *cursor) {
    const uint8_t *text = hex_cursor_take(cursor, strnlen((const char *)cursor->next, cursor->left) + 1);
    return text ? (const char *)text : "";
}

/* A number that is out of range counts as an overrun. */
static inline int32_t hex_cursor_within(hex_cursor *cursor, int32_t least, int32_t most) {
    const int64_t number = (int64_t)hex_cursor_number(cursor);
    cursor->overrun |= number < least || number > most;
    return cursor->overrun ? least : (int32_t)number;
}

void hex_write_registry(const hex_registry *registry, hex_bytes *bytes);
/* Only the missing names have their properties. What is no registry counts as an overrun. */
hex_registry *hex_read_registry(hex_cursor *cursor);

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
