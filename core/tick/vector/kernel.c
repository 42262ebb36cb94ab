/* Calls a rule's kernel on the rows that hold its cells, and serves its callbacks. */
#include "tick/vector/passes.h"

typedef struct kernel_call {
    hex_kernel_job job; /* first, so that the callbacks can find the rest */
    hex_dispatch *dispatch;
    hex_reader *reader;
    void (*variant)(hex_kernel_job *job);
} kernel_call;

static void fetch(hex_kernel_job *job, int padded, uint32_t layers, bool far) {
    const kernel_call *call = (const kernel_call *)job;
    if (padded < CELL_PLANES)
        ISA(hex_read_plane)(call->reader, padded, layers, far);
    else
        ISA(hex_read_table)(call->reader, padded, job->constants, layers, far);
}

static void begin_intents(hex_kernel_job *job) {
    hex_activity *self = ((const kernel_call *)job)->dispatch->visit->self;
    hex_begin_intents(self, job->priority);
    job->intents = self->intents;
    job->claims = self->claims.rows;
    job->priorities = self->has_priorities ? self->priorities : NULL;
    job->is_plain = !job->priorities && !job->allowed;
}

static void begin_deltas(hex_kernel_job *job, uint32_t planes) {
    hex_activity *self = ((const kernel_call *)job)->dispatch->visit->self;
    if (!self->edits) self->edits = hex_new(1, sizeof *self->edits);
    if (!self->has_deltas) {
        memset(self->edits->deltas.rows, 0, sizeof self->edits->deltas.rows);
        self->edits->puts = (hex_mask){0};
        self->has_deltas = true;
    }
    FOR_BITS (plane, planes)
        if (!self->edits->deltas.planes[plane]) self->edits->deltas.planes[plane] = hex_take_plane();
    job->deltas = &self->edits->deltas;
    job->editing = self->edits->puts.rows;
}

HEX_INLINE uint64_t bytes_of_lane(const uint8_t (*planes)[ROW_CELLS], int count, uint32_t lane) {
    uint64_t value = 0;
#pragma GCC unroll 8
    for (int plane = 0; plane < count; plane++) value |= hex_byte_in_cell(planes[plane][lane], plane);
    return value;
}

static void list(hex_kernel_job *job, int row, uint32_t lanes, int count) {
    hex_dispatch *dispatch = ((const kernel_call *)job)->dispatch;
    const hex_row_requests *asked = job->requests;
    const uint32_t allowed = dispatch->allowed->rows[row];
    hex_request_ *requests = dispatch->visit->scratch->requests;
    uint32_t asking = 0;
    FOR_BITS (x, lanes) {
        const int cell = row * CHUNK_X + (int)x, first = asked->first_intents[x];
        uint32_t made = first ? hex_requests_of_intent(dispatch->visit, cell, first,
                                                       bytes_of_lane(asked->first_deltas, CELL_PLANES, x), requests)
                              : 0;
        for (const hex_row_request *item = asked->items; item < asked->items + count; item++)
            if (item->lanes >> x & 1)
                requests[made++] = (hex_request_){bytes_of_lane(item->value, CELL_PLANES, x),
                                                  (int32_t)bytes_of_lane(item->target, 4, x), item->kind};
        for (uint32_t i = 0; i < made; i++)
            if (requests[i].kind == HEX_ASK_COUNT_) requests[i].value = (uint64_t)(int32_t)requests[i].value;
        asking |= (uint32_t)hex_add_general_call(dispatch->visit, cell, job->priority, requests, made, allowed >> x & 1)
                  << x;
    }
    hex_dispatch_note_writes(dispatch, (uint32_t)row, asking);
}

HEX_INLINE void read_row(const hex_kernel_job *job, hex_reading reading, int shift, int row, uint32_t lanes,
                         hex_offset at, uint8_t *bytes) {
    const hex_visit *visit = ((const kernel_call *)job)->dispatch->visit;
    const hex_point first = hex_point_plus(hex_visit_point(visit, hex_cell_place(row * CHUNK_X)), at);
    FOR_BITS (x, lanes) {
        const int value =
            hex_take_reading(visit, reading, row * CHUNK_X + (int)x, (hex_point){first.x + (int)x, first.y, first.z}) >>
            shift;
        bytes[x] = (uint8_t)value;
        if (reading != READING_STRESS) bytes[ROW_CELLS + x] = (uint8_t)(value >> 8);
    }
}

static void stress(hex_kernel_job *job, int row, uint32_t lanes, hex_offset at, uint8_t *bytes) {
    read_row(job, READING_STRESS, 0, row, lanes, at, bytes);
}

static void current(hex_kernel_job *job, int row, uint32_t lanes, hex_offset at, uint8_t *bytes) {
    if (((const kernel_call *)job)->dispatch->visit->sim->flowing)
        read_row(job, READING_CURRENT, 0, row, lanes, at, bytes);
}

static void pressure(hex_kernel_job *job, int row, uint32_t lanes, hex_offset at, uint8_t *bytes) {
    read_row(job, READING_PRESSURE, 0, row, lanes, at, bytes);
}

static void wind(hex_kernel_job *job, int row, uint32_t lanes, hex_offset at, uint8_t *bytes) {
    read_row(job, READING_WIND, 0, row, lanes, at, bytes);
}

static void updraft(hex_kernel_job *job, int row, uint32_t lanes, hex_offset at, uint8_t *bytes) {
    read_row(job, READING_WIND, 16, row, lanes, at, bytes);
}

static void light(hex_kernel_job *job, int row, uint32_t lanes, hex_offset at, uint8_t *bytes) {
    const hex_visit *visit = ((const kernel_call *)job)->dispatch->visit;
    const hex_point first = hex_point_plus(hex_visit_point(visit, hex_cell_place(row * CHUNK_X)), at);
    hex_read_row_of_light(visit, row, lanes, first, bytes);
}

static void prepare(kernel_call *call, uint32_t *left) {
    hex_dispatch *dispatch = call->dispatch;
    const hex_visit *visit = dispatch->visit;
    const hex_point origin = visit->self->origin;
    call->job = (hex_kernel_job){.constants = dispatch->constants,
                                 .settings = hex_settings_for_kernel(visit->sim, dispatch->rule, dispatch->block),
                                 .tick = visit->sim->world->tick,
                                 .draw_counter = hex_draw_counter(dispatch->stream, origin),
                                 .draw_key = dispatch->stream.key,
                                 .origin = {origin.x, origin.y, origin.z},
                                 .cells = dispatch->cells->rows,
                                 .allowed = dispatch->filtered ? dispatch->allowed->rows : NULL,
                                 .layers = call->reader->layers,
                                 .padded = (const uint8_t *)visit->scratch->padded,
                                 .ready = call->reader->ready,
                                 .untaken = dispatch->untaken->rows,
                                 .restless = dispatch->restless->rows,
                                 .left = left,
                                 .priority = dispatch->rule->priority,
                                 .requests = &visit->scratch->row_requests,
                                 .fetch = fetch,
                                 .begin_intents = begin_intents,
                                 .begin_deltas = begin_deltas,
                                 .list = list,
                                 .stress = stress,
                                 .current = current,
                                 .pressure = pressure,
                                 .wind = wind,
                                 .updraft = updraft,
                                 .light = light};
    for (int i = 0; i < 2; i++)
        call->job.soon[i] = visit->ahead.planes[i] ? visit->ahead.planes[i] : visit->scratch->partners;
    call->job.row_layers = ISA(hex_rows_of)(dispatch->cells, call->job.rows) >> HALO;
    ISA(hex_find_layers)(call->reader);
    call->job.edges = call->reader->is_at_edge ? &call->reader->edges : NULL;
    memset(call->reader->ready[CELL_PLANES], 0, PADDED_TABLES * sizeof *call->reader->ready);
}

/* A kernel needs no guard: its loops are bounded, and it leaves to `execute` any lane that could fault. */
const hex_mask *ISA(hex_dispatch_kernel)(hex_dispatch *dispatch, hex_reader *reader, hex_mask *left) {
    const hex_sim *sim = reader->visit->sim;
    if (!dispatch->constants || !sim->uses_kernels || ISA(hex_sees_high_ids)(reader)) return dispatch->cells;
    kernel_call call;
    call.variant = NULL;
    for (int variant = (int)sim->engine.simd; variant >= 0 && !call.variant; variant--)
        call.variant = dispatch->rule->kernel->variants[variant];
    if (!call.variant) return dispatch->cells;
    call.dispatch = dispatch;
    call.reader = reader;
    prepare(&call, left->rows);
    call.variant(&call.job);

    dispatch->writes += call.job.writes;
    reader->visit->self->edit_count += call.job.edits;
    uint16_t any = 0;
    for (int y = 0; y < CHUNK_Y; y++) any |= call.job.left_rows[y];
    for (int row = 0; any && row < CHUNK_ROWS; row++)
        if (!(call.job.left_rows[row / CHUNK_Z] >> row % CHUNK_Z & 1)) left->rows[row] = 0;
    return any ? left : NULL;
}
