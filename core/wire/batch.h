/* A batch of dirty chunks on the wire. docs/protocol.md gives the format. */
#ifndef HEX_WIRE_BATCH_H
#define HEX_WIRE_BATCH_H

#include "base/error.h"
#include "base/memory.h"
#include "grid/chunk.h"
#include "grid/dirty.h"

/* A batch takes no more chunks once it is full, and is never larger than the limit, packed or not. */
enum { HEX_BATCH_FULL = 16 << 20, HEX_BATCH_LIMIT = 17 << 20 };

/* A record's reason, beside those of hex_dirty: the chunk has left the subscriber's region. */
enum { HEX_DROPPED = 4 };

/* The chunk's cells go along only for HEX_DIRTY_CELLS. `planes` are those that the subscriber knows of. */
void hex_batch_add(hex_bytes *batch, int32_t index, unsigned reasons, const hex_chunk *chunk, hex_plane_set planes);

/* A quicker way to a packed batch, for a reader that has bandwidth to spare: it takes no longer than copying the cells,
 * but leaves many more bytes. Each record goes straight into the frame, which the first of these empties. */
void hex_batch_open_frame(hex_bytes *packed);
/* Returns the record's size as hex_batch_add would make it. */
size_t hex_batch_add_to_frame(hex_bytes *packed, int32_t index, unsigned reasons, const hex_chunk *chunk,
                              hex_plane_set planes);
/* `size` is the sum of those. */
void hex_batch_close_frame(hex_bytes *packed, size_t size);
/* The most that a record can take, for a chunk that stores the planes `stored`. */
size_t hex_batch_most_record_bytes(hex_plane_set stored, hex_plane_set planes);

/* Each replaces the contents of its last array. They may run on any thread. */
void hex_batch_pack(const hex_bytes *batch, hex_bytes *packed);
bool hex_batch_unpack(const void *packed, size_t size, hex_bytes *batch, hex_error *error);

/* Stores the batch's cells in the grid's chunks, and marks each chunk that it names. */
bool hex_batch_apply(const hex_bytes *batch, const hex_grid *grid, hex_chunk *chunks, hex_dirty *dirty,
                     hex_error *error);

#endif
