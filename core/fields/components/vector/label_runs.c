/* Labels the minors of a map, by union-find over the runs of cells along x. */
#include "fields/components/vector/passes.h"

enum { MANY_RUNS = 32, RUNS_AT_ONCE = 4 };

typedef struct forest {
    const uint32_t *cells, *loose; /* all, and those whose runs are yet to be joined */
    const hex_mask *starts;
    hex_run *runs;
    uint16_t *fluids, *parents; /* by run */
    uint16_t first[CHUNK_ROWS];
    int run_count, local_count;
} forest;

/* How many a row has is too hard to guess for a branch, so the first few are written in any case. */
HEX_INLINE hex_run *list_row(hex_run *run, uint32_t row, uint32_t cells, uint32_t starts) {
    hex_run *const end = run + __builtin_popcount(starts);
    do {
#pragma GCC unroll 4
        for (int i = 0; i < RUNS_AT_ONCE; i++, cells ^= run++->cells) {
            starts &= starts - 1;
            *run = (hex_run){.cells = cells & ((starts & -starts) - 1), .row = (uint8_t)row};
        }
    } while (run < end);
    return end;
}

static void list_runs(forest *job, const hex_components *components, const hex_minor_cells *from,
                      hex_label_scratch *scratch) {
    hex_run *run = job->runs =
        HEX_RESERVE(scratch->runs, (size_t)__builtin_popcount(from->cells->layers) * CHUNK_LAYER + RUNS_AT_ONCE);
    FOR_BITS (y, from->cells->layers)
        FOR_BITS (z, filled_rows(job->cells + (size_t)y * CHUNK_Z)) {
            const uint32_t row = y * CHUNK_Z + z;
            job->first[row] = (uint16_t)(run - job->runs);
            run = list_row(run, row, job->cells[row], job->starts->rows[row]);
        }
    job->local_count = job->run_count = (int)(run - job->runs);
    job->fluids = HEX_RESERVE(scratch->fluids, (size_t)job->run_count);
    job->parents = HEX_RESERVE(scratch->parents, (size_t)job->run_count);
    for (int i = 0; i < job->run_count; i++) job->parents[i] = (uint16_t)i, job->fluids[i] = from->fluid;
    for (int i = 0; from->blocks && i < job->run_count; i++) {
        const int cell = job->runs[i].row * CHUNK_X + __builtin_ctz(job->runs[i].cells);
        job->fluids[i] = components->fluids[hex_chunk_block(from->blocks, cell)];
    }
}

HEX_INLINE uint16_t root_of(uint16_t *parents, int run) {
    while (parents[run] != run) run = parents[run] = parents[parents[run]];
    return (uint16_t)run;
}

/* A row's bits as another row sees them, whose cell x touches x + shift. */
HEX_INLINE uint32_t seen_from(uint32_t bits, int shift) { return shift > 0 ? bits >> 1 : bits << -shift; }

/* Two runs meet where the later of them starts. */
HEX_INLINE uint32_t meetings(const forest *job, int row, int other_row, int shift) {
    return job->loose[row] & seen_from(job->loose[other_row], shift) &
           (job->starts->rows[row] | seen_from(job->starts->rows[other_row], shift));
}

HEX_INLINE void join_rows(forest *job, int row, int other_row, int shift, uint32_t cells) {
    FOR_BITS (x, cells) {
        const int own_run = hex_run_at(job->starts, job->first, row, (int)x);
        const int other_run = hex_run_at(job->starts, job->first, other_row, (int)x + shift);
        if (job->fluids[own_run] != job->fluids[other_run]) continue;
        const uint16_t own = root_of(job->parents, own_run), other = root_of(job->parents, other_run);
        job->parents[HEX_MAX(own, other)] = HEX_MIN(own, other);
        job->local_count -= own != other;
    }
}

/* With many runs, most are often one local component's, such as the air under a roof. A flood joins those at once. */
static void join_largest(forest *job, uint32_t layers, hex_mask *loose) {
    ISA(hex_flood_fill)(job->cells, layers, loose->rows);
    int root = 0;
    while (!(job->runs[root].cells & loose->rows[job->runs[root].row])) root++;
    for (int i = root + 1; i < job->run_count; i++) {
        const bool flooded = job->runs[i].cells & loose->rows[job->runs[i].row];
        job->parents[i] = (uint16_t)(flooded ? root : i);
        job->local_count -= flooded;
    }
    FOR_MASK (at) store_words(loose->rows + at, load_words(job->cells + at) & ~load_words(loose->rows + at));
    job->loose = loose->rows;
}

/* Joins a row to the next and to the one above. With one fluid, two cells need not be joined if there is another way
 * between them: through the two below, or for those that lie aslant, through a third cell. `alike` is then all ones. */
HEX_INLINE void join_onward(forest *job, int row, uint32_t alike) {
    const uint32_t *cells = job->loose;
    const int slant = row & 1 ? 1 : -1;
    if (row + CHUNK_Z < CHUNK_ROWS) join_rows(job, row, row + CHUNK_Z, 0, meetings(job, row, row + CHUNK_Z, 0));
    if (row % CHUNK_Z == CHUNK_Z - 1 || !cells[row + 1]) return;
    const uint32_t below = row < CHUNK_Z ? 0 : cells[row - CHUNK_Z] & cells[row - CHUNK_Z + 1];
    const uint32_t third = cells[row + 1] | seen_from(cells[row], slant);
    join_rows(job, row, row + 1, 0, meetings(job, row, row + 1, 0) & ~(below & alike));
    join_rows(job, row, row + 1, slant, meetings(job, row, row + 1, slant) & ~(third & alike));
}

/* A run's parent comes before it, so it has its local component's number by then. */
static void number_locals(const forest *job, hex_minors *minors, int32_t chunk) {
    hex_run *runs = minors->runs;
    uint16_t next = 0;
    for (int i = 0; i < job->run_count; i++) {
        runs[i] = job->runs[i];
        runs[i].label = next; /* a root is its own parent, so it keeps this */
        runs[i].label = runs[job->parents[i]].label;
        if (job->parents[i] == i)
            minors->locals[next++] = (hex_local_component){
                .chunk = chunk, .fluid = job->fluids[i], .floor = runs[i].row / CHUNK_Z, .is_leaf = true};
        minors->locals[runs[i].label].last_cell = (uint16_t)(runs[i].row * CHUNK_X + 31 - __builtin_clz(runs[i].cells));
    }
}

hex_minors *ISA(hex_label_minors)(const hex_components *components, hex_minor_cells from, hex_minors *spare,
                                  hex_label_scratch *scratch) {
    forest job;
    job.cells = job.loose = from.cells->rows;
    job.starts = from.starts;
    hex_mask loose;
    list_runs(&job, components, &from, scratch);
    if (job.run_count >= MANY_RUNS && !from.blocks) join_largest(&job, from.cells->layers, &loose);
    FOR_BITS (y, from.cells->layers)
        FOR_BITS (z, filled_rows(job.loose + (size_t)y * CHUNK_Z))
            join_onward(&job, (int)(y * CHUNK_Z + z), from.blocks ? 0 : UINT32_MAX);

    const size_t tail = (size_t)job.local_count * sizeof(hex_local_component) + (size_t)job.run_count * sizeof(hex_run);
    hex_minors *minors = spare;
    if (!spare || spare->size < tail) {
        free(spare);
        minors = hex_new_aligned(sizeof *minors + tail + tail / 2);
        minors->size = tail + tail / 2;
    }
    minors->cells = *from.cells;
    minors->starts = *from.starts;
    memcpy(minors->first, job.first, sizeof job.first);
    minors->classified = false;
    minors->count = (uint32_t)job.local_count;
    minors->run_count = (uint32_t)job.run_count;
    minors->runs = (hex_run *)(minors->locals + minors->count);
    number_locals(&job, minors, from.chunk);
    return minors;
}
