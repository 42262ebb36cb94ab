/* The rows of the table `chunks`. Equal chunks are stored once, whichever saves have them. */
#ifndef HEX_STORE_CHUNKS_H
#define HEX_STORE_CHUNKS_H

#include "grid/chunk.h"
#include "store/database.h"

/* Room and zstd's state, for one chunk after another. */
typedef struct hex_chunk_coder hex_chunk_coder;
hex_chunk_coder *hex_chunk_coder_create(void);
void hex_chunk_coder_destroy(hex_chunk_coder *coder);

/* Gives the id of a sound row with these cells. Equal chunks must store the same planes, as packed ones do. */
int64_t hex_store_chunk(hex_database *database, hex_chunk_coder *coder, const hex_chunk *chunk);

/* False unless the data is one whole chunk, with fields in their ranges. The view lasts until the coder's next use. */
bool hex_decompress_chunk(hex_chunk_coder *coder, const void *data, size_t size, hex_chunk *view);
/* The same for a row that has the checksum in this column and the data in the next. */
bool hex_read_chunk(hex_chunk_coder *coder, sqlite3_stmt *row, int column, hex_chunk *view);

#endif
