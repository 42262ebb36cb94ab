/* Where the viewer lets a glow get to, against a flood fill that goes a cell at a time. */
#include "model/glow_reach.h"
#include "support.h"

enum { GLASS = 3, BULB, SIDE = HEX_GLOW_BRICK };

static const hex_point SIZE = {70, 21, 37};

static hex_replica *random_replica(uint64_t *sequence) {
    hex_grid grid;
    assert_true(hex_grid_init(&grid, SIZE));
    hex_replica *replica = hex_replica_create(&grid);
    replica->looks[STONE] = (hex_appearance){.visibility = HEX_OPAQUE};
    replica->looks[GLASS] = (hex_appearance){.visibility = HEX_SEE_THROUGH};
    replica->looks[BULB] = (hex_appearance){.visibility = HEX_OPAQUE, .glow = 255};
    const int stones = 20 + pick(sequence, 60);
    const hex_point whole = {grid.chunks.x * CHUNK_X, grid.chunks.y * CHUNK_Y, grid.chunks.z * CHUNK_Z};
    FOR_CELLS (at, whole) {
        const int block = !hex_grid_holds(&grid, at)     ? HEX_OUTSIDE
                          : !pick(sequence, 300)         ? BULB
                          : pick(sequence, 100) < stones ? STONE
                          : pick(sequence, 2)            ? GLASS
                                                         : HEX_AIR;
        hex_chunk_set(&replica->chunks[hex_grid_chunk_of(&grid, at)], hex_wrapped_index(at), (uint64_t)block);
    }
    return replica;
}

typedef struct flood {
    const hex_replica *replica;
    hex_point first;
    uint8_t levels[SIDE][SIDE][SIDE];
} flood;

/* Returns whether light can be in that cell. */
static bool enter(flood *self, hex_point at, int level) {
    const hex_point in = {at.x - self->first.x, at.y - self->first.y, at.z - self->first.z};
    if ((unsigned)in.x >= SIDE || (unsigned)in.y >= SIDE || (unsigned)in.z >= SIDE) return false;
    const bool is_clear = hex_grid_holds(&self->replica->grid, at)
                              ? hex_replica_look(self->replica, at)->visibility != HEX_OPAQUE
                              : at.y >= SIZE.y;
    uint8_t *known = &self->levels[in.y][in.z][in.x];
    if (is_clear && !*known) *known = (uint8_t)level;
    return is_clear;
}

static void flood_plainly(flood *self, int steps) {
    const hex_point brick = {SIDE, SIDE, SIDE};
    const int low = HEX_GLOW_MARGIN - 1, high = HEX_GLOW_MARGIN + HEX_GLOW_CUBE;
    for (int level = 15; level >= 15 - steps; level--)
        FOR_CELLS (in, brick) {
            const hex_point at = {self->first.x + in.x, self->first.y + in.y, self->first.z + in.z};
            if (level == 15 && HEX_MIN(in.x, HEX_MIN(in.y, in.z)) >= low &&
                HEX_MAX(in.x, HEX_MAX(in.y, in.z)) <= high && hex_replica_look(self->replica, at)->glow)
                self->levels[in.y][in.z][in.x] = 15;
            for (int side = -1; side < HEX_SIDES && self->levels[in.y][in.z][in.x] == level + 1; side++) {
                const hex_point beside = side < 0 ? at : hex_point_plus(at, hex_side(side));
                if (side >= 0 && !enter(self, beside, level)) continue;
                enter(self, hex_point_plus(beside, HEX_UP), level);
                enter(self, hex_point_plus(beside, HEX_DOWN), level);
            }
        }
}

TEST(a_glow_goes_round_what_is_opaque_as_a_plain_flood_does) {
    int lit = 0;
    for (uint64_t seed = 1; seed <= 12; seed++) {
        uint64_t sequence = seed;
        hex_replica *replica = random_replica(&sequence);
        hex_clear_cells *clear = hex_new((size_t)replica->grid.count, sizeof(hex_clear_cells));
        const hex_point cube = {HEX_GLOW_CUBE * pick(&sequence, 9), HEX_GLOW_CUBE * pick(&sequence, 3),
                                HEX_GLOW_CUBE * pick(&sequence, 5)};
        const int steps = HEX_MOST_GLOW_STEPS - pick(&sequence, 9);
        hex_glow_reach reach;
        hex_find_glow_reach(&reach, replica, clear, cube, steps);
        flood plain = {.replica = replica,
                       .first = {cube.x - HEX_GLOW_MARGIN, cube.y - HEX_GLOW_MARGIN, cube.z - HEX_GLOW_MARGIN}};
        flood_plainly(&plain, steps);
        const hex_point brick = {SIDE, SIDE, SIDE};
        FOR_CELLS (in, brick) {
            int level = 0;
            for (int plane = 0; plane < 4; plane++) level |= (int)(reach.bits[in.y][in.z][plane] >> in.x & 1) << plane;
            assert_int_equal(level, plain.levels[in.y][in.z][in.x]);
            lit += level > 0;
        }
        for (int32_t chunk = 0; chunk < replica->grid.count; chunk++) free(clear[chunk]);
        free(clear);
        hex_replica_destroy(replica);
    }
    assert_true(lit > 10000);
}

TEST_MAIN(cmocka_unit_test(a_glow_goes_round_what_is_opaque_as_a_plain_flood_does))
