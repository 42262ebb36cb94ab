/* Decompresses the models of Teardown's TDCZ chunks: a zlib stream of one colour's index for each place, x first. */
#define ZLIB_CONST
#include <zlib.h>

#include "formats/vox_graph.h"

/* False if the stream ends first. It may end without a last block, as Teardown's do. */
static bool inflate_exactly(z_stream *stream, unsigned char *bytes, size_t size) {
    stream->next_out = bytes;
    stream->avail_out = (uInt)size;
    const int status = inflate(stream, Z_SYNC_FLUSH);
    return stream->avail_out == 0 && (status == Z_OK || status == Z_STREAM_END || status == Z_BUF_ERROR);
}

static bool is_at_end(z_stream *stream) {
    unsigned char more = 0;
    return !inflate_exactly(stream, &more, 1) && !stream->msg;
}

static void add_layer(hex_bytes *voxels, const unsigned char *colors, const int32_t size[3], int32_t z) {
    for (int32_t y = 0; y < size[1]; y++)
        for (int32_t x = 0; x < size[0]; x++, colors++)
            if (*colors)
                hex_bytes_add(voxels, (unsigned char[]){(unsigned char)x, (unsigned char)y, (unsigned char)z, *colors},
                              4);
}

bool hex_vox_inflate(const unsigned char *data, size_t data_size, const int32_t size[3], hex_bytes *voxels) {
    const size_t area = (size_t)size[0] * (size_t)size[1];
    z_stream stream = {.next_in = data, .avail_in = (uInt)data_size};
    if (inflateInit(&stream) != Z_OK) hex_out_of_memory();
    unsigned char *layer = hex_new(area + 1, 1);
    bool sound = true;
    for (int32_t z = 0; sound && z < size[2]; z++) {
        sound = inflate_exactly(&stream, layer, area);
        if (sound) add_layer(voxels, layer, size, z);
    }
    sound = sound && is_at_end(&stream);
    free(layer);
    inflateEnd(&stream);
    return sound;
}
