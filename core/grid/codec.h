/* A chunk as bytes, for a world's file, the socket and the library's snapshots.
 *
 * Planes go by their numbers, in groups of seven. A group is a byte with a bit for each plane that varies, the one byte
 * of each other plane, and the planes that vary. The eighth bit says that another group follows. Groups of zeros are
 * left off the end, and a plane that a format lacks is written as zeros, so a new plane changes no byte until it is
 * used. */
#ifndef HEX_GRID_CODEC_H
#define HEX_GRID_CODEC_H

#include "grid/chunk.h"

/* What a format holds, and where it puts those parts. */
typedef struct hex_chunk_layout {
    hex_plane_set planes;
    size_t fills; /* bytes that follow the bits, one for each plane and then zeros; 0 puts each in its plane's place */
    size_t cells; /* in a plane */
} hex_chunk_layout;

enum {
    HEX_GROUP_PLANES = 7,
    HEX_MOST_GROUPS = (CHUNK_PLANES + HEX_GROUP_PLANES - 1) / HEX_GROUP_PLANES,
    HEX_LONGEST_GROUP_HEAD = 9,
    HEX_MOST_CHUNK_BYTES = HEX_MOST_GROUPS * HEX_LONGEST_GROUP_HEAD + CHUNK_PLANES * CHUNK_CELLS
};

#define HEX_FILE_LAYOUT ((hex_chunk_layout){HEX_SAVED_PLANES, HEX_GROUP_PLANES, CHUNK_CELLS})
#define HEX_WIRE_LAYOUT(planes) ((hex_chunk_layout){HEX_SENT_PLANES & (planes), 8, CHUNK_CELLS})
#define HEX_SNAPSHOT_LAYOUT(cells) ((hex_chunk_layout){HEX_SAVED_PLANES, 0, (cells)})

/* Returns how many bytes it wrote. A byte past its plane's limit is written as the limit. */
size_t hex_encode_chunk(const hex_chunk *chunk, hex_chunk_layout layout, uint8_t *to);
/* The most that it writes for a chunk that stores these planes. */
size_t hex_most_encoded_bytes(hex_plane_set stored, hex_chunk_layout layout);

/* Returns how many of the bytes are one chunk, or 0 if they are cut short, past a limit, or use a plane that the layout
 * lacks. The planes of `view` point into them. */
size_t hex_decode_chunk(const uint8_t *bytes, size_t size, hex_chunk_layout layout, hex_chunk *view);

/* The first plane with a byte past its limit, or -1. */
int hex_plane_out_of_range(const hex_chunk *chunk, size_t cells);

/* For a writer that copies the varied planes itself: all else that is written of a chunk. */
typedef struct hex_chunk_outline {
    int groups;
    uint32_t varied; /* a bit for each plane's number, by which `fills` goes too */
    uint8_t fills[HEX_MOST_GROUPS * HEX_GROUP_PLANES];
} hex_chunk_outline;

hex_chunk_outline hex_outline_chunk(const hex_chunk *chunk, hex_chunk_layout layout);
/* Writes a group's bits and the layout's fills, and returns how many bytes they are. */
size_t hex_encode_group_head(const hex_chunk_outline *outline, int group, hex_chunk_layout layout, uint8_t *to);

/* A bit for each number. */
static inline uint32_t hex_numbers_of_group(int group) {
    return ((1U << HEX_GROUP_PLANES) - 1) << group * HEX_GROUP_PLANES;
}

#endif
