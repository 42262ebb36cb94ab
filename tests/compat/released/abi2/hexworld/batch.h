/* How the host hands rows to a kernel, and HEX_KERNEL, which loops over them. Part of <hexworld/plugin.h>. */
#ifndef HEXWORLD_BATCH_H
#define HEXWORLD_BATCH_H

#include "lanes.h"
#include "site.h"

/* A host that does not know a kernel's version calls `execute`. */
enum { HEX_KERNEL_VERSION = 2 };

/* The bytes of a cell. */
enum {
    HEX_PLANE_BLOCK, /* the low byte; the host calls no kernel near a block whose id needs the high one */
    HEX_PLANE_BLOCK_HIGH,
    HEX_PLANE_IMPURITY, /* the impurity in the low four bits, and its ratio in the high four */
    HEX_PLANE_STRESS,
    HEX_PLANE_HEAT,
    HEX_PLANE_DIRECTION,
    HEX_PLANE_STATE,
    HEX_PLANE_LIMIT_ = 16
};

/* Planes that the host derives from the blocks. The last is the first of one for each tag. */
enum { HEX_PLANE_PHASE_ = HEX_PLANE_LIMIT_, HEX_PLANE_GIVES_WAY_, HEX_PLANE_DENSER_, HEX_PLANE_TAGS_ };

/* What a kernel yields for a cell: a direction in the low bits, and these. A put with a direction is a move. */
enum {
    HEX_ACT_TRADE_ = 0x10,
    HEX_ACT_SWAP_ = 0x20,
    HEX_ACT_PUT_ = 0x30,
    HEX_ACT_EXECUTE_ = 0x3f,
    HEX_ACT_RESTLESS_ = 0x40
};

#define HEX_NEXT_COLUMN_ 0x9e3779b1U

/* A run is this many cells along +x. */
enum { HEX_RUN_ = 32 };

typedef struct hex_run_ {
    int32_t start; /* of its first cell, in every plane */
    uint32_t draw_counter;
    int16_t x, y, z; /* its position, from the batch's origin */
    int16_t tag;     /* its place in `cells` */
} hex_run_;

typedef struct hex_batch_ hex_batch_;
struct hex_batch_ {
    hex_site *site;
    const hex_run_ *runs;
    int32_t run_count, stride_r, stride_up;
    hex_point origin;
    uint8_t *actions;                        /* one for each cell of each run */
    const uint8_t *planes[HEX_PLANE_LIMIT_]; /* with a rim; in version 1, all but the first are null until `load` */
    uint8_t *edits[HEX_PLANE_LIMIT_];        /* laid out like `actions`; in version 1, null until `edit` */
    void (*load)(hex_batch_ *batch, int plane);
    void (*edit)(hex_batch_ *batch, int plane);

    /* Since version 2 */
    const uint32_t *cells; /* the lanes that the rule is asked about */
    uint16_t *edited;      /* by run: the set of planes whose `edits` hold its cells; valid if it has a put */
    uint32_t draw_counter; /* added to each run's */
    int32_t block;         /* of all those cells */
    /* The cells where they are stored, with no rim: a run is at [plane][y] + z * HEX_RUN_, and so are y - 1, y + 1. */
    const uint8_t *const *layers[HEX_PLANE_LIMIT_];
    /* Bit y + HEX_MAX_REACH: the plane has that layer, for one row beyond each run's or (`far`) for the whole reach. */
    uint32_t (*ready)[2]; /* by plane */
    void (*fetch)(hex_batch_ *batch, int plane, int y, bool far);
    const uint8_t *derived; /* HEX_PLANE_PHASE_, laid out like `planes`; the others follow at this stride */
    ptrdiff_t derived_stride;
    const uint8_t *soon[2]; /* what the host will use next, to be fetched a run at a time; it is never read */
    uint8_t yield;          /* the kernel's answer: the bits that any action has */
};

typedef struct hex_kernel {
    uint32_t version;
    void (*variants[3])(hex_batch_ *batch); /* portable, AVX2, AVX-512; any may be null */
} hex_kernel;

typedef struct hex_row {
    hex_site *site;     /* for hex_param, hex_properties_of, hex_tag_of and hex_world_size only */
    hex_point position; /* of the first lane; the others follow along +x */
    int block;          /* of every cell that the rule is asked about */
    hex_batch_ *batch_;
    const uint8_t *blocks_;
    ptrdiff_t stride_r_, stride_up_, start_, output_, run_, layer_, in_layer_;
    uint32_t draw_counter_, draw_key_, cells_, edited_;
    uint64_t fetched_; /* what this row is known to have ready, which lets the compiler drop most tests of it */
    hex_lanes actions_, restless_, left_, changed_, drawn_, yield_;
} hex_row;

/* What is the same for all rows, copied so that the compiler can keep it in registers across the stores. */
HEX_INLINE void hex_row_init_(hex_row *row, hex_batch_ *batch) {
    row->site = batch->site;
    row->block = batch->block;
    row->batch_ = batch;
    row->blocks_ = batch->planes[HEX_PLANE_BLOCK];
    row->stride_r_ = batch->stride_r;
    row->stride_up_ = batch->stride_up;
    row->draw_key_ = batch->site->draw_key_;
    row->edited_ = 0;
    row->yield_ = hex_lanes_of(0);
}

HEX_INLINE void hex_row_begin_(hex_row *row, const hex_run_ *run, ptrdiff_t index, int lane) {
    const hex_batch_ *batch = row->batch_;
    row->position.x = batch->origin.x + run->x + lane;
    row->position.y = batch->origin.y + run->y;
    row->position.z = batch->origin.z + run->z;
    row->start_ = run->start + lane;
    row->output_ = index * HEX_RUN_ + lane;
    row->run_ = index;
    row->layer_ = run->y;
    row->in_layer_ = (ptrdiff_t)run->z * HEX_RUN_ + lane;
    row->draw_counter_ = batch->draw_counter + run->draw_counter + (uint32_t)lane / 2 * HEX_NEXT_COLUMN_;
    row->cells_ = batch->cells[run->tag] >> lane;
    if (lane == 0) row->edited_ = 0;
    row->fetched_ = 0;
    row->actions_ = row->restless_ = row->left_ = row->changed_ = row->drawn_ = hex_lanes_of(0);
}

HEX_INLINE void hex_row_end_(hex_row *row, uint8_t *actions) {
    hex_lanes yield = row->actions_ | (row->left_ & hex_lanes_of(HEX_ACT_EXECUTE_)) |
                      (row->restless_ & hex_lanes_of(HEX_ACT_RESTLESS_));
    memcpy(actions + row->output_, &yield, sizeof yield);
    for (int i = 0; i < 2; i++) __builtin_prefetch(row->batch_->soon[i] + row->output_, 0, 2);
    row->yield_ |= yield;
}

HEX_INLINE void hex_row_finish_(const hex_row *row) {
    const hex_octets_ words = (hex_octets_)row->yield_;
    uint64_t bits = 0;
    for (int i = 0; i < HEX_LANES / 8; i++) bits |= words[i];
    for (int half = 32; half >= 8; half /= 2) bits |= bits >> half;
    row->batch_->yield = (uint8_t)bits;
}

#ifdef HEX_AVX2_
#define HEX_VARIANTS_(loop) 0, loop, 0
#else
#define HEX_VARIANTS_(loop) loop, 0, 0
#endif

/* Defines a kernel: `HEX_KERNEL(name, row) { ... }`, then `.kernel = &name`.
 * A function of your own that takes or gives hex_lanes must be HEX_INLINE. */
#define HEX_KERNEL(name, row)                                                           \
    HEX_INLINE void name##_body_(hex_row *);                                            \
    HEX_TARGET_ static void name##_loop_(hex_batch_ *batch) {                           \
        const hex_run_ *runs = batch->runs;                                             \
        uint8_t *actions = batch->actions;                                              \
        hex_row lanes;                                                                  \
        hex_row_init_(&lanes, batch);                                                   \
        for (ptrdiff_t run = 0, count = batch->run_count; run < count; run++)           \
            for (int lane = 0; lane < HEX_RUN_; lane += HEX_LANES) {                    \
                hex_row_begin_(&lanes, &runs[run], run, lane);                          \
                name##_body_(&lanes);                                                   \
                hex_row_end_(&lanes, actions);                                          \
            }                                                                           \
        hex_row_finish_(&lanes);                                                        \
    }                                                                                   \
    static const hex_kernel name = {HEX_KERNEL_VERSION, {HEX_VARIANTS_(name##_loop_)}}; \
    HEX_INLINE void name##_body_(hex_row *row) /* NOLINT(bugprone-macro-parentheses): a declaration */

#endif
