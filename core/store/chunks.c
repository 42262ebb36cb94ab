/* Compresses chunks into rows, and checks them on the way back. */
#include "store/chunks.h"

#include <xxhash.h>
#include <zstd.h>

#include "grid/codec.h"

enum { ZSTD_LEVEL = 3 };

struct hex_chunk_coder {
    ZSTD_CCtx *compressor;
    ZSTD_DCtx *decompressor;
    XXH128_canonical_t last_checksum;
    int64_t last_id;
    size_t size; /* of `decoded` */
    uint8_t encoded[HEX_MOST_CHUNK_BYTES], decoded[HEX_MOST_CHUNK_BYTES];
    uint8_t compressed[ZSTD_COMPRESSBOUND(HEX_MOST_CHUNK_BYTES)];
};

hex_chunk_coder *hex_chunk_coder_create(void) {
    hex_chunk_coder *coder = hex_new(1, sizeof *coder);
    coder->compressor = ZSTD_createCCtx();
    coder->decompressor = ZSTD_createDCtx();
    if (!coder->compressor || !coder->decompressor) hex_out_of_memory();
    return coder;
}

void hex_chunk_coder_destroy(hex_chunk_coder *coder) {
    ZSTD_freeCCtx(coder->compressor);
    ZSTD_freeDCtx(coder->decompressor);
    free(coder);
}

static XXH128_canonical_t checksum_of(const uint8_t *bytes, size_t size) {
    XXH128_canonical_t checksum;
    XXH128_canonicalFromHash(&checksum, XXH3_128bits(bytes, size));
    return checksum;
}

bool hex_decompress_chunk(hex_chunk_coder *coder, const void *data, size_t size, hex_chunk *view) {
    coder->size = ZSTD_decompressDCtx(coder->decompressor, coder->decoded, sizeof coder->decoded, data, size);
    return coder->size && !ZSTD_isError(coder->size) &&
           hex_decode_chunk(coder->decoded, coder->size, HEX_FILE_LAYOUT, view) == coder->size;
}

bool hex_read_chunk(hex_chunk_coder *coder, sqlite3_stmt *row, int column, hex_chunk *view) {
    const void *stored = sqlite3_column_blob(row, column), *data = sqlite3_column_blob(row, column + 1);
    if (!stored || !data || sqlite3_column_bytes(row, column) != sizeof(XXH128_canonical_t) ||
        !hex_decompress_chunk(coder, data, (size_t)sqlite3_column_bytes(row, column + 1), view))
        return false;
    const XXH128_canonical_t checksum = checksum_of(coder->decoded, coder->size);
    return memcmp(stored, &checksum, sizeof checksum) == 0;
}

/* A row that has been damaged is written again, which mends the other saves that have it. */
int64_t hex_store_chunk(hex_database *database, hex_chunk_coder *coder, const hex_chunk *chunk) {
    const size_t size = hex_encode_chunk(chunk, HEX_FILE_LAYOUT, coder->encoded);
    const XXH128_canonical_t checksum = checksum_of(coder->encoded, size);
    if (coder->last_id && memcmp(&coder->last_checksum, &checksum, sizeof checksum) == 0) return coder->last_id;
    coder->last_checksum = checksum;
    sqlite3_stmt *row = hex_sql(database, "SELECT id, checksum, data FROM chunks WHERE checksum = ?", "b",
                                coder->last_checksum.digest, sizeof checksum);
    coder->last_id = hex_sql_row(database, row) ? sqlite3_column_int64(row, 0) : 0;
    if (coder->last_id && hex_read_chunk(coder, row, 1, &(hex_chunk){0})) return coder->last_id;
    sqlite3_reset(row);

    const size_t compressed = ZSTD_compressCCtx(coder->compressor, coder->compressed, sizeof coder->compressed,
                                                coder->encoded, size, ZSTD_LEVEL);
    if (ZSTD_isError(compressed)) database->failed = !hex_fail(&database->error, "%s", ZSTD_getErrorName(compressed));
    hex_sql_row(database,
                hex_sql(database, "INSERT OR REPLACE INTO chunks VALUES (nullif(?, 0), ?, ?)", "ibb", coder->last_id,
                        coder->last_checksum.digest, sizeof checksum, coder->compressed, compressed));
    return coder->last_id = database->failed ? 0 : sqlite3_last_insert_rowid(database->handle);
}
