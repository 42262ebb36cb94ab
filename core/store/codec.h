/* A chunk as a world's file holds it. */
#ifndef HEX_STORE_CODEC_H
#define HEX_STORE_CODEC_H

#include <zstd.h>

#include "base/chunk.h"

enum { HEX_PLAIN_HEAD = 1 + CHUNK_PLANES, HEX_PLAIN_BYTES = HEX_PLAIN_HEAD + CHUNK_PLANES * CHUNK_CELLS };

/* Before it is compressed. Equal chunks give equal bytes. */
typedef struct hex_plain_chunk {
    size_t size;
    unsigned char checksum[16];
    unsigned char bytes[HEX_PLAIN_BYTES];
} hex_plain_chunk;

void hex_flatten_chunk(const hex_chunk *chunk, hex_plain_chunk *plain);

/* False unless the data is one whole chunk, with fields in their ranges. The caller compares the checksum. */
bool hex_unpack_chunk(ZSTD_DCtx *context, const void *data, size_t size, hex_plain_chunk *plain);
/* Replaces all that `chunk` holds. */
void hex_unflatten_chunk(const hex_plain_chunk *plain, hex_chunk *chunk);

#endif
