/* Works out the light of a row of cells from what its neighbours pass on. */
#include "grid/lanes.h"

#include "fields/light/light.h"

typedef struct relaxation {
    hex_light_state *light;
    hex_light_chunk *around[AROUND];
    int top;          /* the world's highest layer, counted from the chunk's lowest */
    hex_mask changed; /* the cells that receive something else */
    bool has_changed;
} relaxation;

/* The two levels of some bytes. */
typedef struct levels {
    hex_lanes sky, glow;
} levels;

HEX_INLINE levels unpack(hex_lanes bytes) { return (levels){bytes & 15, (hex_lanes)((hex_pairs)bytes >> 4) & 15}; }
HEX_INLINE hex_lanes pack(levels both) { return both.sky | (hex_lanes)((hex_pairs)both.glow << 4); }
HEX_INLINE levels brighter(levels a, levels b) { return (levels){larger(a.sky, b.sky), larger(a.glow, b.glow)}; }

HEX_INLINE uint8_t brighter_byte(uint8_t a, uint8_t b) {
    return (uint8_t)(HEX_MAX(a & 15, b & 15) | HEX_MAX(a & 0xf0, b & 0xf0));
}

HEX_INLINE hex_light_chunk *chunk_at(const relaxation *self, int dx, int y, int z) {
    return self->around[hex_around(dx, (y >= CHUNK_Y) - (y < 0), (z >= CHUNK_Z) - (z < 0))];
}

HEX_INLINE const uint8_t *row_of(const hex_light_plane *plane, int y, int z) {
    return plane->bytes + ((uint32_t)hex_wrapped_index((hex_point){0, y, z}) & plane->mask);
}

HEX_INLINE const uint8_t *passed_row(const relaxation *self, int dx, int y, int z) {
    return row_of(&chunk_at(self, dx, y, z)->passed, y, z);
}

/* What the next chunk along x passes to the end of a row. On one side, the rows before and behind touch it too. */
HEX_INLINE uint8_t from_beyond(const relaxation *self, int dx, int y, int z) {
    const int x = dx < 0 ? CHUNK_X - 1 : 0;
    const uint8_t own = passed_row(self, dx, y, z)[x];
    if ((dx > 0) != (z & 1)) return own;
    return brighter_byte(own, brighter_byte(passed_row(self, dx, y, z - 1)[x], passed_row(self, dx, y, z + 1)[x]));
}

/* Returns the lanes that differ. It writes nothing unless one does, since other threads may be reading. */
HEX_INLINE uint32_t store_row(hex_light_plane *plane, int y, int z, const uint8_t *bytes) {
    uint32_t differing = 0;
    FOR_LANES (x) differing |= to_bits(load(row_of(plane, y, z) + x) != load(bytes + x)) << x;
    if (differing) memcpy(hex_open_light_plane(plane) + hex_cell_index(0, y, z), bytes, CHUNK_X);
    return differing;
}

/* Returns the lanes that now pass on something else. */
static uint32_t relax_row(relaxation *self, int y, int z) {
    hex_light_chunk *chunk = self->around[AROUND_SELF];
    const uint8_t *own = row_of(&chunk->passed, y, z), *optics = row_of(&chunk->optics, y, z);
    const uint8_t *before = passed_row(self, 0, y, z - 1), *behind = passed_row(self, 0, y, z + 1);
    const uint8_t *below = passed_row(self, 0, y - 1, z), *above = passed_row(self, 0, y + 1, z);

    /* What goes toward +x and -x, each shifted by one. An odd row lies half a cell further along than those two. */
    uint8_t forward[CHUNK_X + 1], backward[CHUNK_X + 1], received[CHUNK_X], passed[CHUNK_X];
    forward[0] = from_beyond(self, -1, y, z);
    backward[CHUNK_X] = from_beyond(self, 1, y, z);
    FOR_LANES (x) {
        const hex_lanes alone = load(own + x);
        const hex_lanes all =
            pack(brighter(unpack(alone), brighter(unpack(load(before + x)), unpack(load(behind + x)))));
        store(forward + x + 1, z & 1 ? alone : all);
        store(backward + x, z & 1 ? all : alone);
    }
    FOR_LANES (x) {
        const levels over = unpack(y == self->top ? hex_lanes_of(OPEN_SKY) : load(above + x));
        const levels level = brighter(brighter(unpack(load(forward + x)), unpack(load(backward + x + 1))),
                                      brighter(unpack(load(before + x)), unpack(load(behind + x))));
        const levels most = brighter(level, brighter(over, unpack(load(below + x))));
        const hex_lanes loss = load(optics + x) & 15, given = unpack(load(optics + x)).glow;
        const levels taken = {larger(most.sky - 1, over.sky), larger(most.glow - 1, given)};
        store(received + x, pack(taken));
        store(passed + x, pack((levels){larger(taken.sky - loss, hex_lanes_of(0)), larger(taken.glow - loss, given)}));
    }
    const uint32_t changed = store_row(&chunk->received, y, z, received);
    if (changed && !self->has_changed) self->changed = (hex_mask){0};
    self->has_changed |= changed != 0;
    if (changed) self->changed.rows[y * CHUNK_Z + z] |= changed;
    return store_row(&chunk->passed, y, z, passed);
}

HEX_INLINE void doubt(const relaxation *self, int dx, int y, int z) {
    hex_doubt_rows(self->light, chunk_at(self, dx, y, z), y & (CHUNK_Y - 1), 1U << (z & (CHUNK_Z - 1)));
}

static void settle_row(relaxation *self, int y, int z) {
    uint32_t changed = 0;
    for (uint32_t more = 0; (more = relax_row(self, y, z));) changed |= more;
    if (!changed) return;
    for (int step = -1; step <= 1; step += 2) {
        doubt(self, 0, y + step, z);
        doubt(self, 0, y, z + step);
        for (int dz = -1; changed >> (step < 0 ? 0 : CHUNK_X - 1) & 1 && dz <= 1; dz++) doubt(self, step, y, z + dz);
    }
}

/* Once from the top down, as the sky's light goes, and once back. */
static void sweep(relaxation *self, hex_light_chunk *chunk) {
    for (int step = 0; step < 2 * CHUNK_Y; step++) {
        const bool is_back = step >= CHUNK_Y;
        const int y = is_back ? step - CHUNK_Y : CHUNK_Y - 1 - step;
        if (y > self->top) chunk->doubtful[y] = 0;
        for (int i = 0; chunk->doubtful[y] && i < CHUNK_Z; i++) {
            const int z = is_back ? CHUNK_Z - 1 - i : i;
            if (!(chunk->doubtful[y] >> z & 1)) continue;
            chunk->doubtful[y] &= (uint16_t) ~(1U << z);
            settle_row(self, y, z);
        }
    }
}

static void relax(hex_light_state *light, hex_light_chunk *chunk) {
    const hex_grid *grid = &light->fields->world->grid;
    int32_t around[AROUND];
    hex_grid_around(grid, chunk->index, around);
    relaxation self;
    self.light = light;
    self.top = grid->size.y - 1 - hex_grid_origin(grid, chunk->index).y;
    self.has_changed = false;
    for (int which = 0; which < AROUND; which++)
        self.around[which] =
            around[which] >= 0 && light->held[around[which]] ? light->held[around[which]] : &light->dark;
    sweep(&self, chunk);

    chunk->is_queued = false;
    for (int y = 0; y < CHUNK_Y; y++)
        if (chunk->doubtful[y]) hex_doubt_rows(light, chunk, y, 0);
    if (!self.has_changed || !atomic_load_explicit(&light->exact[chunk->index], memory_order_relaxed)) return;
    FOR_BITS (which, hex_mask_spill(&self.changed, HEX_MAX_REACH))
        if (around[which] >= 0) light->stamps[around[which]]++;
}

const hex_light_code ISA(hex_light_passes) = {relax};
