/* Labels the lesser pieces of a map: joins the runs that touch, and numbers what that leaves. */
#include "fields/vector/passes.h"

enum { MANY_RUNS = 32 };

typedef struct forest {
    const uint32_t *cells, *loose; /* all, and those whose runs are yet to be joined */
    const hex_mask *starts;
    uint16_t *fluids, *parents; /* by run */
    uint16_t first[CHUNK_ROWS];
    uint8_t rows[CHUNK_ROWS]; /* those that have a run */
    int row_count, run_count, piece_count;
} forest;

static void list_runs(forest *job, const hex_bodies *bodies, const hex_leftover *from, hex_labeller *scratch) {
    FOR_BITS (y, from->cells->layers)
        FOR_BITS (z, filled_rows(job->cells + (size_t)y * CHUNK_Z)) {
            const uint32_t row = y * CHUNK_Z + z;
            job->rows[job->row_count++] = (uint8_t)row;
            job->first[row] = (uint16_t)job->run_count;
            job->run_count += __builtin_popcount(job->starts->rows[row]);
        }
    job->piece_count = job->run_count;
    job->fluids = HEX_RESERVE(scratch->labels, (size_t)job->run_count);
    job->parents = HEX_RESERVE(scratch->parents, (size_t)job->run_count);
    for (int run = 0; run < job->run_count; run++) job->parents[run] = (uint16_t)run, job->fluids[run] = from->fluid;
    for (int i = 0, run = 0; from->blocks && i < job->row_count; i++)
        FOR_BITS (x, job->starts->rows[job->rows[i]])
            job->fluids[run++] = bodies->fluids[hex_chunk_block(from->blocks, job->rows[i] * CHUNK_X + (int)x)];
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
        job->piece_count -= own != other;
    }
}

/* With many runs, most are often one piece's, such as the air under a roof. A flood joins those at once. */
static void join_largest(forest *job, uint32_t layers, hex_mask *loose) {
    ISA(hex_flood)(job->cells, layers, loose->rows);
    int root = -1;
    for (int i = 0; i < job->row_count; i++) {
        const int row = job->rows[i];
        FOR_BITS (x, job->starts->rows[row] & loose->rows[row]) {
            const int run = hex_run_at(job->starts, job->first, row, (int)x);
            root = root < 0 ? run : root;
            job->parents[run] = (uint16_t)root;
            job->piece_count--;
        }
    }
    job->piece_count++;
    FOR_MASK (at) store_words(loose->rows + at, load_words(job->cells + at) & ~load_words(loose->rows + at));
    job->loose = loose->rows;
}

/* With one fluid, two cells need not be joined if there is another way between them: through the two below, or for
 * those that lie aslant, through a third cell. `alike` is then all ones. */
static void join_runs(forest *job, uint32_t alike) {
    const uint32_t *cells = job->loose;
    for (int i = 0; i < job->row_count; i++) {
        const int row = job->rows[i], slant = row & 1 ? 1 : -1;
        if (!cells[row]) continue;
        if (row + CHUNK_Z < CHUNK_ROWS) join_rows(job, row, row + CHUNK_Z, 0, meetings(job, row, row + CHUNK_Z, 0));
        if (row % CHUNK_Z == CHUNK_Z - 1 || !cells[row + 1]) continue;
        const uint32_t below = row < CHUNK_Z ? 0 : cells[row - CHUNK_Z] & cells[row - CHUNK_Z + 1];
        const uint32_t third = cells[row + 1] | seen_from(cells[row], slant);
        join_rows(job, row, row + 1, 0, meetings(job, row, row + 1, 0) & ~(below & alike));
        join_rows(job, row, row + 1, slant, meetings(job, row, row + 1, slant) & ~(third & alike));
    }
}

/* A run's parent comes before it, so it has its piece's number by then. */
static void number_pieces(const forest *job, hex_lesser *lesser, int32_t chunk) {
    uint16_t next = 0, *labels = lesser->labels;
    for (int i = 0, run = 0; i < job->row_count; i++) {
        const int row = job->rows[i];
        const uint32_t cells = job->cells[row], inner = cells & ~job->starts->rows[row];
        FOR_BITS (last, cells & ~(inner >> 1)) {
            if (job->parents[run] == run)
                lesser->pieces[next] = (hex_piece){
                    .chunk = chunk, .fluid = job->fluids[run], .floor = (uint8_t)(row / CHUNK_Z), .dangles = true};
            labels[run] = job->parents[run] == run ? next++ : labels[job->parents[run]];
            lesser->pieces[labels[run++]].crown = (uint16_t)(row * CHUNK_X + (int)last);
        }
    }
}

hex_lesser *ISA(hex_label_lesser)(const hex_bodies *bodies, hex_leftover from, hex_lesser *spare,
                                  hex_labeller *scratch) {
    forest job = {.cells = from.cells->rows, .loose = from.cells->rows, .starts = from.starts};
    hex_mask loose;
    list_runs(&job, bodies, &from, scratch);
    if (job.run_count >= MANY_RUNS && !from.blocks) join_largest(&job, from.cells->layers, &loose);
    join_runs(&job, from.blocks ? 0 : UINT32_MAX);

    const size_t tail = (size_t)job.piece_count * sizeof(hex_piece) + (size_t)job.run_count * sizeof(uint16_t);
    hex_lesser *lesser = spare;
    if (!spare || spare->size < tail) {
        free(spare);
        lesser = hex_new_aligned(sizeof *lesser + tail + tail / 2);
        lesser->size = tail + tail / 2;
    }
    lesser->cells = *from.cells;
    lesser->starts = *from.starts;
    memcpy(lesser->first, job.first, sizeof job.first);
    lesser->sifted = false;
    lesser->count = (uint32_t)job.piece_count;
    lesser->labels = (uint16_t *)(lesser->pieces + lesser->count);
    number_pieces(&job, lesser, from.chunk);
    return lesser;
}
