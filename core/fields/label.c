/* Labels the pieces of one chunk: cuts its rows into runs of one fluid, and joins the runs that touch. */
#include "base/stencil.h"
#include "fields/bodies.h"

static uint32_t block_changes(const uint8_t *plane, int row) {
    if (!plane) return 0;
    const uint8_t *cells = plane + (size_t)row * CHUNK_X;
    uint32_t changes = 0;
    FOR_LANES (x) changes |= to_bits(load(cells + x) != from_left(cells, cells, x)) << x;
    return changes;
}

/* Leaves each run's fluid as its label. Returns how many runs there are. */
static int cut_runs(const hex_bodies *bodies, const hex_chunk *chunk, hex_labeller *scratch) {
    int count = 0;
    for (int row = 0; row < CHUNK_ROWS; row++) {
        uint32_t starts = 0, open = 0;
        scratch->runs.first[row] = (uint16_t)count;
        FOR_BITS (x, 1 | block_changes(chunk->planes[HEX_PLANE_BLOCK], row) |
                         block_changes(chunk->planes[HEX_PLANE_BLOCK_HIGH], row)) {
            uint16_t fluid = bodies->fluids[hex_chunk_block(chunk, row * CHUNK_X + (int)x)];
            if (x > 0 && fluid == scratch->labels[count - 1]) continue;
            starts |= 1U << x;
            open = (open & ~(UINT32_MAX << x)) | (fluid == WALL ? 0 : UINT32_MAX << x);
            scratch->parents[count] = (uint16_t)count;
            scratch->labels[count++] = fluid;
        }
        scratch->runs.starts[row] = starts;
        scratch->runs.open[row] = open;
    }
    return count;
}

HEX_INLINE uint16_t root_of(uint16_t *parents, int run) {
    while (parents[run] != run) run = parents[run] = parents[parents[run]];
    return (uint16_t)run;
}

HEX_INLINE void join_rows(hex_labeller *scratch, int row, int other_row, int shift) {
    const hex_runs *runs = &scratch->runs;
    FOR_BITS (x, hex_stretches_of(runs, row, runs, other_row, shift).starts) {
        int own_run = hex_run_at(runs, row, (int)x), other_run = hex_run_at(runs, other_row, (int)x + shift);
        if (scratch->labels[own_run] != scratch->labels[other_run]) continue;
        uint16_t own = root_of(scratch->parents, own_run), other = root_of(scratch->parents, other_run);
        scratch->parents[HEX_MAX(own, other)] = HEX_MIN(own, other);
    }
}

static void join_runs(hex_labeller *scratch) {
    for (int row = 0; row < CHUNK_ROWS; row++) {
        if (row + CHUNK_Z < CHUNK_ROWS) join_rows(scratch, row, row + CHUNK_Z, 0);
        if (row % CHUNK_Z == CHUNK_Z - 1) continue;
        join_rows(scratch, row, row + 1, 0);
        if ((scratch->runs.starts[row] | scratch->runs.starts[row + 1]) != 1)
            join_rows(scratch, row, row + 1, hex_slant(row));
    }
}

/* A run's parent comes before it, so it has its piece's number by then. */
static void number_pieces(hex_map *map, hex_point origin, hex_labeller *scratch, int count) {
    for (int run = 0; run < count; run++)
        map->piece_count += scratch->parents[run] == run && scratch->labels[run] != WALL;
    map->pieces = hex_new(map->piece_count, sizeof *map->pieces);
    uint16_t next = 0, *labels = scratch->labels;
    for (int row = 0, run = 0; row < CHUNK_ROWS; row++)
        for (uint32_t starts = scratch->runs.starts[row]; starts; run++) {
            starts &= starts - 1;
            if (labels[run] == WALL) continue;
            if (scratch->parents[run] == run) map->pieces[next].fluid = labels[run];
            labels[run] = scratch->parents[run] == run ? next++ : labels[scratch->parents[run]];
            int last = (starts ? __builtin_ctz(starts) : CHUNK_X) - 1;
            map->pieces[labels[run]].crown =
                hex_place_number((hex_point){origin.x + last, origin.y + row / CHUNK_Z, origin.z + row % CHUNK_Z});
        }
}

static void label_plainly(hex_bodies *bodies, hex_map *map, hex_point origin, uint16_t fluid) {
    map->runs = fluid == WALL ? &bodies->all_wall : &bodies->all_fluid;
    map->piece_count = fluid != WALL;
    if (fluid == WALL) return;
    map->pieces = hex_new(1, sizeof *map->pieces);
    map->pieces->fluid = fluid;
    map->pieces->crown =
        hex_place_number((hex_point){origin.x + CHUNK_X - 1, origin.y + CHUNK_Y - 1, origin.z + CHUNK_Z - 1});
}

static bool is_one_fluid(const hex_labeller *scratch, int count) {
    return count == CHUNK_ROWS &&
           memcmp(scratch->labels, scratch->labels + 1, (CHUNK_ROWS - 1) * sizeof(uint16_t)) == 0;
}

void hex_label_chunk(hex_bodies *bodies, int32_t chunk, hex_labeller *scratch) {
    const hex_chunk *cells = hex_world_chunk(bodies->world, chunk);
    const hex_point origin = hex_grid_origin(&bodies->world->grid, chunk);
    hex_map *map = &bodies->maps[chunk];
    int count = hex_chunk_has_one_block(cells) ? 0 : cut_runs(bodies, cells, scratch);
    if (!count || is_one_fluid(scratch, count)) {
        label_plainly(bodies, map, origin, bodies->fluids[hex_chunk_block(cells, 0)]);
        return;
    }
    join_runs(scratch);
    number_pieces(map, origin, scratch, count);
    size_t size = (size_t)count * sizeof(uint16_t);
    map->runs = hex_new_aligned(sizeof *map->runs + size);
    *map->runs = scratch->runs;
    map->runs->labels = memcpy(map->runs + 1, scratch->labels, size);
}
