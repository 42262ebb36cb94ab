/* Gathers the blocks in and around a chunk. */
#include "surround.h"

#include "base/mix.h"

static void copy_blocks(hex_surround *near, const int32_t around[AROUND]) {
    for (int y = -1; y <= CHUNK_Y; y++)
        for (int z = -1; z <= CHUNK_Z; z++)
            for (int x = -1; x <= CHUNK_X;) {
                hex_point at = {x, y, z};
                int32_t index = around[hex_around_of(at)];
                int from = hex_wrapped_index(at), count = x == 0 ? CHUNK_X : 1;
                uint16_t *to = &near->blocks[hex_pad_index(x, y, z)];
                for (int i = 0; i < count; i++)
                    to[i] = index < 0 ? HEX_OUTSIDE
                                      : hex_chunk_block(&near->replica->chunks[index], from + i) & HEX_NO_BLOCK;
                x += count;
            }
}

void hex_surround_init(hex_surround *near, const hex_replica *replica, int32_t chunk) {
    near->replica = replica;
    near->chunk = &replica->chunks[chunk];
    near->origin = hex_grid_origin(&replica->grid, chunk);
    int32_t around[AROUND];
    hex_grid_around(&replica->grid, chunk, around);
    copy_blocks(near, around);
    for (int odd = 0; odd < 2; odd++)
        for (int side = 0; side < HEX_SIDES; side++) {
            hex_point to = hex_point_plus((hex_point){.z = odd}, hex_side(side));
            near->sides[odd][side] = hex_pad_index(to.x, 0, to.z) - hex_pad_index(0, 0, odd);
        }
}

bool hex_is_buried(const hex_surround *near, hex_point at) {
    const hex_replica *replica = near->replica;
    const uint16_t *block = hex_block_at(near, at);
    const int *sides = near->sides[at.z & 1];
    bool buried = hex_hides(replica, block[PAD_LAYER], *block) && hex_hides(replica, block[-PAD_LAYER], *block);
    for (int side = 0; buried && side < HEX_SIDES; side++)
        buried = hex_hides(replica, block[sides[side]], *block) && !hex_has_open_surface(near, block + sides[side]);
    return buried;
}

uint64_t hex_grain_at(const hex_surround *near, hex_point at) {
    uint64_t place = (uint64_t)(near->origin.y + at.y) << 32 | (uint64_t)(near->origin.z + at.z) << 16;
    return hex_mix(place, (uint64_t)near->origin.x + (uint64_t)at.x);
}
