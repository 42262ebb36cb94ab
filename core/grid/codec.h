/* A chunk as bytes: a bit for each plane that varies, the one byte of each other plane, and the planes that vary. */
#ifndef HEX_GRID_CODEC_H
#define HEX_GRID_CODEC_H

#include "grid/chunk.h"

/* Where a released format puts those parts. */
typedef struct hex_chunk_layout {
    size_t fills; /* bytes that follow the bits, one for each plane and then zeros; 0 puts each in its plane's place */
    size_t cells; /* in a plane */
} hex_chunk_layout;

#define HEX_FILE_LAYOUT ((hex_chunk_layout){CHUNK_PLANES, CHUNK_CELLS})
#define HEX_WIRE_LAYOUT ((hex_chunk_layout){8, CHUNK_CELLS})

enum { HEX_LONGEST_CHUNK_HEAD = 9, HEX_MOST_CHUNK_BYTES = HEX_LONGEST_CHUNK_HEAD + CHUNK_PLANES * CHUNK_CELLS };

/* The most that a byte of each plane can be. */
extern const uint8_t hex_plane_limits[CHUNK_PLANES];

/* Both return how many bytes they wrote. A byte past its limit is written as the limit. The head is the bits and the
 * layout's fills. */
size_t hex_encode_chunk(const hex_chunk *chunk, hex_chunk_layout layout, uint8_t *to);
size_t hex_encode_chunk_head(const hex_chunk *chunk, hex_chunk_layout layout, uint8_t *to);

/* Returns how many of the bytes are one chunk, or 0 if they are cut short or past a limit. The planes of `view` point
 * into them. */
size_t hex_decode_chunk(const uint8_t *bytes, size_t size, hex_chunk_layout layout, hex_chunk *view);

bool hex_chunk_is_in_range(const hex_chunk *chunk, size_t cells);

#endif
