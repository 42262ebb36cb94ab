/* What a kernel does for the lanes of one row: reads, draws, and hands what its calls asked for to the host. */

/* With more turns of its loops than this, a row is left to `execute`, where a hang is caught. */
enum { MOST_TURNS = 8192 };

/* What a rule can yield, as far as is known when it is built. From CAN_EDIT on there is a bit for each plane. */
enum { CAN_LEAVE = 1, CAN_STIR = 2, CAN_PUT = 4, CAN_EXCHANGE = 8, CAN_EDIT = 16 };

/* Masks of one layer's cells. They are added to the host's all at once. */
typedef struct layer {
    _Alignas(LANES) uint32_t restless[LAYER_ROWS], writing[LAYER_ROWS];
} layer;

typedef struct row {
    hex_kernel_job *job;
    size_t x, y, z, number;
    const uint8_t *padded;
    u8v left, restless, intents, deltas[KERNEL_PLANES], told_high;
    uint32_t general;
    int requests, turns;
} row;

#define FOR_BITS(bit, word)                                                                        \
    for (uint32_t bit##_left = (word), bit; bit##_left && (bit = __builtin_ctz(bit##_left), true); \
         bit##_left &= bit##_left - 1)

/* `steps` has bit `up + HALO` for each layer that is read from each of `layers`. */
INLINE void need_for_all(hex_kernel_job *job, int padded, bool far, uint32_t steps, uint32_t layers) {
    uint32_t needed = 0;
    FOR_BITS (step, steps) needed |= layers << step;
    if (needed & ~job->ready[padded][far]) job->fetch(job, padded, needed, far);
}

INLINE void need(const row *r, int padded, bool far, uint32_t steps) {
    if (RARELY(steps << r->y & ~r->job->ready[padded][far])) r->job->fetch(r->job, padded, steps << r->y, far);
}

INLINE row begin_row(hex_kernel_job *job, size_t x, size_t y, size_t z) {
    const size_t number = y * LAYER_ROWS + z;
    for (int i = 0; i < 2; i++) __builtin_prefetch(job->soon[i] + number * ROW_CELLS, 0, 2);
    return (row){job, x,      y,
                 z,   number, job->padded + hex_padded_index(0, 0, 0) + y * PADDED_LAYER + z * PADDED_ROW - z / 2 + x};
}

INLINE u8v cells_of(const row *r) { return mask_of(r->job->cells[r->number] >> r->x); }

/* The row itself, or the one above or below, where it is stored. */
INLINE u8v read_stored(const row *r, int plane, int up) {
    return load(r->job->layers[plane][r->y + 1 + up] + r->z * ROW_CELLS + r->x);
}

INLINE u8v read_padded(const row *r, int padded, int64_t step) { return load(r->padded + padded * PADDED_SIZE + step); }

INLINE int64_t within_halo(int64_t step) {
    const int64_t farthest = HALO * (PADDED_LAYER + PADDED_ROW);
    return clamp(step, -farthest, farthest);
}

INLINE u8v gather(const row *r, int padded, u8v mask, u16v even, u16v odd) {
    const u16v steps[2] = {even, odd};
    u8v bytes = {0};
    FOR_BITS (lane, bits_of(mask)) {
        const int64_t step = within_halo(((const int16_t *)steps)[lane % 2 * (LANES / 2) + lane / 2]);
        bytes = blend(as_mask((u8v)(lane_numbers() == (uint8_t)lane)),
                      splat8(r->padded[padded * PADDED_SIZE + lane + step]), bytes);
    }
    return bytes;
}

/* These two return the low bytes of what the host tells, and leave the high ones in the row. */
INLINE u8v ask_at(row *r, hex_row_reader *reader, u8v mask, int64_t at) {
    const uint32_t lanes = bits_of(mask & ~r->left);
    if (!RARELY(lanes)) return r->told_high = splat8(0);
    uint8_t bytes[2 * ROW_CELLS] = {0};
    reader(r->job, (int)r->number, lanes << r->x, (int32_t)at, bytes);
    r->told_high = load(bytes + ROW_CELLS + r->x);
    return load(bytes + r->x);
}

INLINE u8v ask_at_each(row *r, hex_row_reader *reader, u8v mask, u32v a, u32v b, u32v c, u32v d) {
    const u32v offsets[4] = {a, b, c, d};
    uint8_t bytes[2 * ROW_CELLS] = {0};
    FOR_BITS (lane, bits_of(mask & ~r->left))
        reader(r->job, (int)r->number, 1U << (r->x + lane),
               ((const int32_t *)offsets)[lane % 4 * (LANES / 4) + lane / 4], bytes);
    r->told_high = load(bytes + ROW_CELLS + r->x);
    return load(bytes + r->x);
}

/* The words of the even lanes (`odd` = 0) or the odd ones, after some draws. Each serves two cells: see grid/draws.h.
 */
INLINE u32v draw_words(const row *r, uint32_t odd, u32v before) {
    const uint32_t counter = r->job->draw_counter + (uint32_t)r->y * NEXT_LAYER + (uint32_t)r->z * NEXT_ROW +
                             (uint32_t)r->x / 2 * NEXT_COLUMN;
    const u32v columns = ((u32v)lane_numbers() & 255) / 2 + odd;
    u32v word = columns * NEXT_COLUMN + before * NEXT_DRAW + counter;
    SCRAMBLE(word, r->job->draw_key);
    return word;
}

INLINE u16v draw(const row *r, uint32_t odd, int64_t before) { return (u16v)draw_words(r, odd, splat32(before)); }

INLINE u16v draw_each(const row *r, uint32_t odd, u32v low, u32v high) {
    return (u16v)((draw_words(r, odd, low) & 0xffff) | (draw_words(r, odd, high) & 0xffff0000));
}

/* Whether any lane takes another turn of a loop. */
INLINE bool goes_on(row *r, u8v *active) {
    if (RARELY(++r->turns > MOST_TURNS)) r->left |= *active;
    *active &= ~r->left;
    return any(*active);
}

/* Null if there is nothing to fill in. */
INLINE hex_row_request *add_request(row *r, u8v mask, int kind) {
    const uint32_t lanes = bits_of(mask);
    if (!lanes) return NULL;
    if (r->requests == MOST_ROW_REQUESTS) return r->left |= mask, NULL;
    hex_row_request *request = &r->job->requests->items[r->requests++];
    request->lanes = lanes << r->x;
    request->kind = kind;
    r->general |= lanes;
    return request;
}

/* An exchange with the outside is cancelled. */
INLINE u8v cancel_at_edges(const row *r, u8v intents) {
    const hex_edges *edges = r->job->edges;
    const u8v barred = load(edges->ends[r->z & 1] + r->x) | splat8(edges->layers[r->y] | edges->rows[r->z]);
    return intents & is_zero(barred & shuffle(TABLE(0, 1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0),
                                              intents & INTENT_DIRECTION));
}

INLINE void hand_back(row *r, uint32_t can, uint32_t left, uint32_t general) {
    hex_kernel_job *job = r->job;
    if (left) {
        job->left[r->number] = (job->left_rows[r->y] >> r->z & 1 ? job->left[r->number] : 0) | left << r->x;
        job->left_rows[r->y] |= 1U << r->z;
    }
    if (!general) return;
    store(job->requests->first_intents + r->x, r->intents);
    for (int plane = 0; plane < KERNEL_PLANES; plane++)
        if (can & (CAN_PUT | CAN_EXCHANGE)) store(job->requests->first_deltas[plane] + r->x, r->deltas[plane]);
    job->list(job, (int)r->number, general << r->x, r->requests);
}

INLINE void store_deltas(const row *r, uint32_t can, u8v claiming) {
    hex_kernel_job *job = r->job;
    u8v all = {0};
    for (int plane = 0; plane < KERNEL_PLANES; plane++) all |= r->deltas[plane];
    const u8v puts = can & CAN_EXCHANGE ? as_mask((u8v)(r->intents == INTENT_PUT)) : claiming;
    const uint32_t editing = bits_of((can & CAN_PUT ? puts : splat8(0)) | (claiming & ~is_zero(all)));
    if (!editing) return;
    if (RARELY(!job->deltas)) job->begin_deltas(job, can / CAN_EDIT);
    job->editing[r->number] |= editing << r->x;
    job->edits += (uint32_t)__builtin_popcount(editing);
#pragma unroll
    for (int plane = 0; plane < KERNEL_PLANES; plane++) {
        const u8v delta = r->deltas[plane] & claiming;
        if (!(can & CAN_EDIT << plane) || !any(~is_zero(delta))) continue;
        uint8_t *bytes = job->deltas->planes[plane] + r->number * ROW_CELLS;
        uint16_t *valid = &job->deltas->rows[plane][r->y];
        if (LANES < ROW_CELLS && !(*valid >> r->z & 1)) __builtin_memset(bytes, 0, ROW_CELLS);
        store(bytes + r->x, delta | (load(bytes + r->x) & splat8(-(*valid >> r->z & 1))));
        *valid |= 1U << r->z;
    }
}

/* For a rule with filters or a priority of its own, and for the first intent. Returns the lanes that may write. */
INLINE uint32_t prepare_intents(row *r, uint32_t asking) {
    hex_kernel_job *job = r->job;
    if (job->allowed) {
        asking &= job->allowed[r->number] >> r->x;
        r->intents &= mask_of(asking);
    }
    if (asking && !job->intents) job->begin_intents(job);
    uint8_t *priorities = job->priorities + r->number * ROW_CELLS + r->x;
    if (job->priorities) store(priorities, blend(mask_of(asking), splat8(job->priority), load(priorities)));
    return asking;
}

INLINE void end_row(row *r, uint32_t can, layer *masks) {
    const uint32_t left = can & CAN_LEAVE ? bits_of(r->left) : 0, general = r->general & ~left;
    if (RARELY(left | general)) {
        hand_back(r, can, left, general);
        r->intents &= ~mask_of(left | general);
    }
    if (can & CAN_EXCHANGE && r->job->edges) r->intents = cancel_at_edges(r, r->intents);
    uint32_t asking = can & (CAN_PUT | CAN_EXCHANGE) ? bits_of((u8v)((i8v)r->intents > 0)) : 0;
    const uint32_t restless = (can & CAN_STIR ? bits_of(r->restless) & ~left : 0) | asking;
    masks->restless[r->z] = (r->x ? masks->restless[r->z] : 0) | restless << r->x;
    if (!asking || (RARELY(!r->job->is_plain) && !(asking = prepare_intents(r, asking)))) return;
    masks->writing[r->z] = (r->x ? masks->writing[r->z] : 0) | asking << r->x;
    uint8_t *intents = r->job->intents + r->number * ROW_CELLS + r->x;
    store(intents, load(intents) | r->intents);
    if (can & CAN_PUT || can >= CAN_EDIT) store_deltas(r, can, as_mask((u8v)((i8v)r->intents > 0)));
}

INLINE void end_layer(hex_kernel_job *job, size_t y, const layer *masks) {
    u8v all = {0};
    for (size_t z = 0; z < LAYER_ROWS; z += LANES / 4) {
        uint32_t *restless = job->restless + y * LAYER_ROWS + z;
        store(restless, load(restless) | load(masks->restless + z));
        all |= load(masks->writing + z);
    }
    if (!any(~is_zero(all))) return;
    for (size_t z = 0; z < LAYER_ROWS; z += LANES / 4) {
        uint32_t *claims = job->claims + y * LAYER_ROWS + z, *untaken = job->untaken + y * LAYER_ROWS + z;
        store(claims, load(claims) | load(masks->writing + z));
        store(untaken, load(untaken) & ~load(masks->writing + z));
    }
    for (size_t z = 0; z < LAYER_ROWS; z += 2)
        job->writes += (uint32_t)__builtin_popcountll(*(const uint64_t *)(masks->writing + z));
}
