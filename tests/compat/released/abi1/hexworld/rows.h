/* Row kernels: a rule written again for many cells at once. Optional; part of <hexworld/plugin.h>.
 *
 * A kernel must ask for exactly what `execute` asks for, and draw where `execute` draws. It sees a row of cells as
 * vectors with a byte for each cell, and need not test for its own block: the host ignores the lanes that are not
 * the rule's. The host may call `execute` in its place at any time. */
#ifndef HEXWORLD_ROWS_H
#define HEXWORLD_ROWS_H

#include <stddef.h>

#include "site.h"

/* A host that does not know a kernel's version calls `execute`. */
enum { HEX_KERNEL_VERSION = 1 };

#ifndef HEX_LANES
#ifdef __x86_64__
#define HEX_LANES 32
#else
#define HEX_LANES 16
#endif
#endif

/* No vector is passed in a real call, since all that take one are inlined. */
#pragma GCC diagnostic ignored "-Wpsabi"

/* C's operators work on these, lane by lane. A comparison gives a mask: -1 where it holds and 0 elsewhere. */
typedef signed char hex_lanes __attribute__((vector_size(HEX_LANES)));
typedef uint16_t hex_pairs_ __attribute__((vector_size(HEX_LANES)));
typedef uint32_t hex_quads_ __attribute__((vector_size(HEX_LANES)));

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

/* What a kernel yields for a cell: a direction in the low bits, and these. */
enum { HEX_ACT_TRADE_ = 0x10, HEX_ACT_SWAP_ = 0x20, HEX_ACT_PUT_ = 0x30, HEX_ACT_RESTLESS_ = 0x40 };

#define HEX_NEXT_COLUMN_ 0x9e3779b1U

/* A run is this many cells along +x. */
enum { HEX_RUN_ = 32 };

typedef struct hex_run_ {
    int32_t start; /* of its first cell, in every plane */
    uint32_t draw_counter;
    int16_t x, y, z; /* its position, from the batch's origin */
    int16_t tag;     /* the host's own */
} hex_run_;

typedef struct hex_batch_ hex_batch_;
struct hex_batch_ {
    hex_site *site;
    const hex_run_ *runs;
    int32_t run_count, stride_r, stride_up;
    hex_point origin;
    uint8_t *actions;                        /* one for each cell of each run */
    const uint8_t *planes[HEX_PLANE_LIMIT_]; /* but for HEX_PLANE_BLOCK, null until `load` fills it */
    uint8_t *edits[HEX_PLANE_LIMIT_];        /* laid out like `actions`; null until `edit` copies the plane there */
    void (*load)(hex_batch_ *batch, int plane);
    void (*edit)(hex_batch_ *batch, int plane);
};

typedef struct hex_kernel {
    uint32_t version;
    void (*variants[3])(hex_batch_ *batch); /* portable, AVX2, AVX-512; the last two may be null */
} hex_kernel;

typedef struct hex_row {
    hex_site *site;     /* for hex_param, hex_properties_of, hex_tag_of and hex_world_size only */
    hex_point position; /* of the first lane; the others follow along +x */
    hex_batch_ *batch_;
    const uint8_t *blocks_;
    ptrdiff_t stride_r_, stride_up_, start_, output_;
    uint32_t draw_counter_, draw_key_;
    hex_lanes actions_, restless_;
} hex_row;

HEX_INLINE hex_lanes hex_lanes_of(int value) {
    hex_lanes zero = {0};
    return zero + (signed char)value;
}

HEX_INLINE hex_lanes hex_select(hex_lanes mask, hex_lanes yes, hex_lanes no) { return (mask & yes) | (~mask & no); }

HEX_INLINE hex_lanes hex_lanes_at_(const uint8_t *bytes) {
    hex_lanes lanes;
    memcpy(&lanes, bytes, sizeof lanes);
    return lanes;
}

/* One plane of the cells at an offset from the row's. */
HEX_INLINE hex_lanes hex_row_get(hex_row *row, int plane, hex_offset at) {
    hex_batch_ *batch = row->batch_;
    if (!hex_reaches_(row->site, at)) return hex_lanes_of(0);
    if (plane != HEX_PLANE_BLOCK && __builtin_expect(!batch->planes[plane], 0)) batch->load(batch, plane);
    ptrdiff_t shift = hex_offset_q(at) + hex_offset_r(at) * row->stride_r_ + hex_offset_up(at) * row->stride_up_;
    return hex_lanes_at_((plane == HEX_PLANE_BLOCK ? row->blocks_ : batch->planes[plane]) + row->start_ + shift);
}

/* The mask of the lanes that have this block at an offset. */
HEX_INLINE hex_lanes hex_row_is(hex_row *row, hex_offset at, int block) {
    return (unsigned)block < 256 ? hex_row_get(row, HEX_PLANE_BLOCK, at) == hex_lanes_of(block) : hex_lanes_of(0);
}

/* Keeps the lanes awake, as looking at time or chance does. */
HEX_INLINE void hex_row_stay_awake(hex_row *row, hex_lanes mask) { row->restless_ |= mask; }

/* hex_tick, for the lanes in the mask. */
HEX_INLINE uint64_t hex_row_tick(hex_row *row, hex_lanes mask) {
    hex_row_stay_awake(row, mask);
    return row->site->tick_;
}

/* The draws of the even lanes (`odd` = 0) or the odd ones. One scrambled word serves two cells. */
HEX_INLINE hex_pairs_ hex_row_draws_(const hex_row *row, int draw, uint32_t odd) {
    static const uint32_t columns[8] = {0, 2, 4, 6, 8, 10, 12, 14};
    hex_quads_ words;
    memcpy(&words, columns, sizeof words);
    words = (words + odd) * HEX_NEXT_COLUMN_ + (row->draw_counter_ + (uint32_t)draw * HEX_NEXT_DRAW_);
    HEX_SCRAMBLE_(words, row->draw_key_);
    return (hex_pairs_)words;
}

/* hex_random with each lane's own count, read as 0 to 255. `draw` is the number of draws before this one. */
HEX_INLINE hex_lanes hex_row_random(hex_row *row, int draw, hex_lanes counts) {
    hex_pairs_ even = hex_row_draws_(row, draw, 0), odd = hex_row_draws_(row, draw, 1);
    hex_pairs_ even_counts = (hex_pairs_)counts & 255, odd_counts = (hex_pairs_)counts >> 8;
    even = (even >> 8) * even_counts + ((even & 255) * even_counts >> 8);
    odd = (odd >> 8) * odd_counts + ((odd & 255) * odd_counts >> 8);
    hex_row_stay_awake(row, counts != 0);
    return (hex_lanes)(even >> 8 | (odd & 0xff00));
}

HEX_INLINE hex_lanes hex_row_chance_(hex_row *row, int draw, hex_lanes mask, int32_t fraction) {
    if (fraction <= 0 || fraction >= HEX_ONE) return fraction > 0 ? mask : hex_lanes_of(0);
    hex_pairs_ even = (hex_pairs_)(hex_row_draws_(row, draw, 0) < (uint16_t)fraction);
    hex_pairs_ odd = (hex_pairs_)(hex_row_draws_(row, draw, 1) < (uint16_t)fraction);
    hex_row_stay_awake(row, mask);
    return mask & (hex_lanes)((even & 255) | (odd & 0xff00));
}

/* hex_chance for the lanes in the mask: the mask of those for which it came true. */
#define hex_row_chance(row, draw, mask, chance) hex_row_chance_(row, draw, mask, HEX_AS_FRACTION_(chance))

HEX_INLINE void hex_row_move_(hex_row *row, hex_lanes directions, int how) {
    row->actions_ = hex_select(directions == 0, row->actions_, (directions & 15) | hex_lanes_of(how));
}

/* hex_swap with the neighbour in each lane's direction; HEX_STILL asks for nothing.
 * A lane has one outcome: a swap, a trade or a new value. The last one asked for counts. */
HEX_INLINE void hex_row_swap(hex_row *row, hex_lanes directions) { hex_row_move_(row, directions, HEX_ACT_SWAP_); }

/* Like hex_row_swap, but both cells keep their directions, as with two calls of hex_set. */
HEX_INLINE void hex_row_trade(hex_row *row, hex_lanes directions) { hex_row_move_(row, directions, HEX_ACT_TRADE_); }

/* Gives one plane of the lanes' own cells new values. Call it once for each plane that changes. */
HEX_INLINE void hex_row_put(hex_row *row, int plane, hex_lanes mask, hex_lanes values) {
    hex_batch_ *batch = row->batch_;
    if (__builtin_expect(!batch->edits[plane], 0)) batch->edit(batch, plane);
    uint8_t *bytes = batch->edits[plane] + row->output_;
    values = hex_select(mask, values, hex_lanes_at_(bytes));
    memcpy(bytes, &values, sizeof values);
    row->actions_ = hex_select(mask, hex_lanes_of(HEX_ACT_PUT_), row->actions_);
}

/* hex_become for the lanes' own cells. */
HEX_INLINE void hex_row_become(hex_row *row, hex_lanes mask, int block) {
    uint64_t fresh = hex_cell_bits(hex_fresh(row->site, block));
    for (int plane = HEX_PLANE_BLOCK; plane <= HEX_PLANE_STATE; plane++)
        if (plane != HEX_PLANE_IMPURITY && plane != HEX_PLANE_HEAT)
            hex_row_put(row, plane, mask, hex_lanes_of((int)(fresh >> 8 * plane & 255)));
}

/* `fixed` is a copy of the batch, which the compiler can keep in registers across the stores. */
HEX_INLINE void hex_row_begin_(hex_row *row, hex_batch_ *batch, const hex_batch_ *fixed, ptrdiff_t index, int lane) {
    const hex_run_ *run = &fixed->runs[index];
    row->site = fixed->site;
    row->position.x = fixed->origin.x + run->x + lane;
    row->position.y = fixed->origin.y + run->y;
    row->position.z = fixed->origin.z + run->z;
    row->batch_ = batch;
    row->blocks_ = fixed->planes[HEX_PLANE_BLOCK];
    row->stride_r_ = fixed->stride_r;
    row->stride_up_ = fixed->stride_up;
    row->start_ = run->start + lane;
    row->output_ = index * HEX_RUN_ + lane;
    row->draw_counter_ = run->draw_counter + (uint32_t)lane / 2 * HEX_NEXT_COLUMN_;
    row->actions_ = row->restless_ = hex_lanes_of(0);
}

HEX_INLINE void hex_row_end_(hex_row *row, const hex_batch_ *fixed) {
    hex_lanes actions = row->actions_ | (row->restless_ & hex_lanes_of(HEX_ACT_RESTLESS_));
    memcpy(fixed->actions + row->output_, &actions, sizeof actions);
}

#define HEX_KERNEL_VARIANT_(name, variant, attributes)               \
    attributes static void name##_##variant##_(hex_batch_ *batch) {  \
        const hex_batch_ fixed = *batch;                             \
        hex_row row;                                                 \
        row.draw_key_ = batch->site->draw_key_;                      \
        for (ptrdiff_t run = 0; run < fixed.run_count; run++)        \
            for (int lane = 0; lane < HEX_RUN_; lane += HEX_LANES) { \
                hex_row_begin_(&row, batch, &fixed, run, lane);      \
                name##_body_(&row);                                  \
                hex_row_end_(&row, &fixed);                          \
            }                                                        \
    }

#ifdef __x86_64__
#define HEX_KERNEL_VARIANTS_(name)                                                               \
    HEX_KERNEL_VARIANT_(name, avx2, __attribute__((target("avx2"))))                             \
    HEX_KERNEL_VARIANT_(name, avx512, __attribute__((target("avx2,avx512f,avx512bw,avx512vl")))) \
    static const hex_kernel name = {HEX_KERNEL_VERSION, {name##_portable_, name##_avx2_, name##_avx512_}};
#else
#define HEX_KERNEL_VARIANTS_(name) static const hex_kernel name = {HEX_KERNEL_VERSION, {name##_portable_, 0, 0}};
#endif

/* Defines a kernel, compiled for each instruction set: `HEX_KERNEL(name, row) { ... }`, then `.kernel = &name`.
 * A function of your own that takes or gives hex_lanes must be HEX_INLINE. */
#define HEX_KERNEL(name, row)                \
    HEX_INLINE void name##_body_(hex_row *); \
    HEX_KERNEL_VARIANT_(name, portable, )    \
    HEX_KERNEL_VARIANTS_(name)               \
    HEX_INLINE void name##_body_(hex_row *row) /* NOLINT(bugprone-macro-parentheses): a declaration */

#endif
