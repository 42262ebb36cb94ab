/* Row kernels: a rule written again for many cells at once. Optional; part of <hexworld/plugin.h>.
 *
 * A kernel must ask for exactly what `execute` asks for, and draw where `execute` draws, or else leave the cell to
 * `execute`. It sees a row of cells as vectors with a byte for each cell, and need not test for its own block: the
 * host ignores the lanes that are not the rule's. The host may call `execute` in its place at any time. */
#ifndef HEXWORLD_ROWS_H
#define HEXWORLD_ROWS_H

#include "batch.h"

/* ---- Choosing the work ---- */

/* Whether a mask is set for any cell that the rule is asked about, so that a kernel can skip what is seldom needed. */
HEX_INLINE bool hex_row_any(const hex_row *row, hex_lanes mask) { return hex_bits_(mask) & row->cells_; }

/* Leaves these lanes to `execute`. Whatever else the kernel asks for them, before or after, is dropped. */
HEX_INLINE void hex_row_leave(hex_row *row, hex_lanes mask) { row->left_ |= mask; }

/* ---- Reading ---- */

HEX_INLINE void hex_row_fetch_(hex_row *row, int plane, int up, bool far) {
    hex_batch_ *batch = row->batch_;
    const int slot = plane <= HEX_PLANE_STATE ? plane : plane - HEX_PLANE_PHASE_ + 7;
    const bool noted = __builtin_constant_p(plane) && (plane <= HEX_PLANE_STATE || plane >= HEX_PLANE_PHASE_) &&
                       plane < HEX_PLANE_TAGS_ && up >= -1 && up <= 1;
    const uint64_t bit = noted ? (uint64_t)1 << (6 * slot + 3 * far + up + 1) : 0;
    if (row->fetched_ & bit) return;
    row->fetched_ |= bit;
    const int y = (int)row->layer_ + up;
    if (__builtin_expect(!(batch->ready[plane][far] >> (y + HEX_MAX_REACH) & 1), 0)) batch->fetch(batch, plane, y, far);
}

HEX_INLINE hex_lanes hex_row_read_(hex_row *row, int plane, const uint8_t *bytes, hex_offset at) {
    const int q = hex_offset_q(at), r = hex_offset_r(at), up = hex_offset_up(at);
    if (!hex_reaches_(row->site, at)) return hex_lanes_of(0);
    hex_row_fetch_(row, plane, up, r < -1 || r > 1);
    return hex_lanes_at_(bytes + row->start_ + q + r * row->stride_r_ + up * row->stride_up_);
}

/* One plane of the cells at an offset from the row's. HEX_HERE, HEX_UP and HEX_DOWN are the cheapest. */
HEX_INLINE hex_lanes hex_row_get(hex_row *row, int plane, hex_offset at) {
    if (at == HEX_HERE || at == HEX_UP || at == HEX_DOWN)
        return hex_lanes_at_(row->batch_->layers[plane][row->layer_ + hex_offset_up(at)] + row->in_layer_);
    return hex_row_read_(row, plane, plane == HEX_PLANE_BLOCK ? row->blocks_ : row->batch_->planes[plane], at);
}

/* The mask of the lanes that have this block at an offset. */
HEX_INLINE hex_lanes hex_row_is(hex_row *row, hex_offset at, int block) {
    return (unsigned)block < 256 ? hex_row_get(row, HEX_PLANE_BLOCK, at) == hex_lanes_of(block) : hex_lanes_of(0);
}

HEX_INLINE hex_lanes hex_row_derive_(hex_row *row, int plane, hex_offset at) {
    return hex_row_read_(row, plane, row->batch_->derived + (plane - HEX_PLANE_PHASE_) * row->batch_->derived_stride,
                         at);
}

/* The phase of the block at an offset: HEX_SOLID, HEX_LIQUID or HEX_GAS. */
HEX_INLINE hex_lanes hex_row_phase(hex_row *row, hex_offset at) { return hex_row_derive_(row, HEX_PLANE_PHASE_, at); }

/* hex_gives_way, as a mask. */
HEX_INLINE hex_lanes hex_row_gives_way(hex_row *row, hex_offset at) {
    return hex_row_derive_(row, HEX_PLANE_GIVES_WAY_, at);
}

/* The mask of the lanes whose block at an offset is denser than their own. */
HEX_INLINE hex_lanes hex_row_denser(hex_row *row, hex_offset at) { return hex_row_derive_(row, HEX_PLANE_DENSER_, at); }

/* hex_tag_of the block at an offset, cut to the range from -128 to 127. */
HEX_INLINE hex_lanes hex_row_tag(hex_row *row, hex_offset at, int tag) {
    const uint32_t count = row->site->tag_count_;
    return hex_row_derive_(row, HEX_PLANE_TAGS_ + (int)((uint32_t)tag < count ? (uint32_t)tag : count), at);
}

HEX_APART_ void hex_ask_stresses_(hex_lanes *stresses, hex_site *site, hex_point first, hex_offset at, uint32_t lanes) {
    for (; lanes; lanes &= lanes - 1) {
        site->position_ = first;
        site->position_.x += __builtin_ctz(lanes);
        ((uint8_t *)stresses)[__builtin_ctz(lanes)] = (uint8_t)hex_stress(site, at);
    }
}

/* hex_stress for the lanes in the mask, and 0 for the others. It takes them one at a time, so keep the mask small. */
HEX_INLINE hex_lanes hex_row_stress(hex_row *row, hex_offset at, hex_lanes mask) {
    hex_lanes stresses = {0};
    const uint32_t lanes = hex_bits_(mask) & row->cells_;
    if (lanes) hex_ask_stresses_(&stresses, row->site, row->position, at, lanes);
    return stresses;
}

/* ---- Time and chance ---- */

/* Keeps the lanes awake, as looking at time or chance does. */
HEX_INLINE void hex_row_stay_awake(hex_row *row, hex_lanes mask) { row->restless_ |= mask; }

/* hex_tick, for the lanes in the mask. */
HEX_INLINE uint64_t hex_row_tick(hex_row *row, hex_lanes mask) {
    hex_row_stay_awake(row, mask);
    return row->site->tick_;
}

/* A `draw` is the number of draws that `execute` has made before this one; or this, for the one after each lane's last,
 * which is a little slower. */
enum { HEX_NEXT_DRAW = INT32_MIN };

/* The draws of the even lanes (`odd` = 0) or the odd ones. One scrambled word serves two cells. */
HEX_INLINE hex_pairs_ hex_draws_(uint32_t counter, uint32_t key, int draw, uint32_t odd) {
    static const uint32_t columns[8] = {0, 2, 4, 6, 8, 10, 12, 14};
    hex_quads_ words;
    memcpy(&words, columns, sizeof words);
    words = (words + odd) * HEX_NEXT_COLUMN_ + (counter + (uint32_t)draw * HEX_NEXT_DRAW_);
    HEX_SCRAMBLE_(words, key);
    return (hex_pairs_)words;
}

/* The draws of some lanes, each of which has its own number in `drawn`. */
HEX_APART_ void hex_own_draws_(hex_pairs_ draws[2], uint32_t counter, uint32_t key, const hex_lanes *drawn,
                               uint32_t lanes) {
    hex_pairs_ even = {0}, odd = {0};
    while (lanes) {
        const int draw = ((const uint8_t *)drawn)[__builtin_ctz(lanes)];
        const hex_pairs_ now = (hex_pairs_)(*drawn == hex_lanes_of(draw));
        even |= hex_draws_(counter, key, draw, 0) & (now << 8 | (now & 255));
        odd |= hex_draws_(counter, key, draw, 1) & (now >> 8 | (now & 0xff00));
        lanes &= ~hex_bits_((hex_lanes)now);
    }
    draws[0] = even;
    draws[1] = odd;
}

/* Takes a draw in the lanes of the mask. */
HEX_INLINE void hex_row_draw_(hex_row *row, int draw, hex_lanes mask, hex_pairs_ *even, hex_pairs_ *odd) {
    const hex_lanes before = row->drawn_;
    hex_row_stay_awake(row, mask);
    if (draw != HEX_NEXT_DRAW) {
        *even = hex_draws_(row->draw_counter_, row->draw_key_, draw, 0);
        *odd = hex_draws_(row->draw_counter_, row->draw_key_, draw, 1);
        row->drawn_ = hex_select(mask, hex_lanes_of(draw + 1), before);
        return;
    }
    const hex_lanes numbers = before;
    hex_pairs_ draws[2];
    hex_own_draws_(draws, row->draw_counter_, row->draw_key_, &numbers, hex_bits_(mask) & row->cells_);
    *even = draws[0];
    *odd = draws[1];
    row->drawn_ = (hex_lanes)((hex_unsigned_lanes)before - (hex_unsigned_lanes)mask);
}

/* hex_random with each lane's own count, read as 0 to 255. */
HEX_INLINE hex_lanes hex_row_random(hex_row *row, int draw, hex_lanes counts) {
    hex_pairs_ even, odd;
    hex_row_draw_(row, draw, counts != 0, &even, &odd);
    even = hex_scale_(even, (hex_pairs_)counts & 255);
    odd = hex_scale_(odd, (hex_pairs_)counts >> 8);
    return (hex_lanes)(even | odd << 8);
}

HEX_INLINE hex_lanes hex_row_chance_(hex_row *row, int draw, hex_lanes mask, int32_t fraction) {
    if (fraction <= 0 || fraction >= HEX_ONE) return fraction > 0 ? mask : hex_lanes_of(0);
    hex_pairs_ even, odd;
    hex_row_draw_(row, draw, mask, &even, &odd);
    even = (hex_pairs_)(even < (uint16_t)fraction);
    odd = (hex_pairs_)(odd < (uint16_t)fraction);
    return mask & (hex_lanes)((even & 255) | (odd & 0xff00));
}

/* hex_chance for the lanes in the mask: the mask of those for which it came true. */
#define hex_row_chance(row, draw, mask, chance) hex_row_chance_(row, draw, mask, HEX_AS_FRACTION_(chance))

/* ---- Writing. A lane has one outcome: a swap, a trade, a move or a new value. The last one asked for counts. ---- */

HEX_INLINE void hex_row_go_(hex_row *row, hex_lanes directions, hex_lanes how) {
    const hex_lanes stays = directions == 0;
    row->actions_ = (stays & row->actions_) | (directions & 15) | (~stays & how);
}

/* hex_swap with the neighbour in each lane's direction; HEX_STILL asks for nothing. */
HEX_INLINE void hex_row_swap(hex_row *row, hex_lanes directions) {
    hex_row_go_(row, directions, hex_lanes_of(HEX_ACT_SWAP_));
}

/* Like hex_row_swap, but both cells keep their directions, as with hex_trade_places. */
HEX_INLINE void hex_row_trade(hex_row *row, hex_lanes directions) {
    hex_row_go_(row, directions, hex_lanes_of(HEX_ACT_TRADE_));
}

/* hex_move: like hex_row_swap, but each mover arrives with the values that hex_row_put has given it. */
HEX_INLINE void hex_row_move(hex_row *row, hex_lanes directions) {
    hex_row_go_(row, directions, hex_select(row->changed_, hex_lanes_of(HEX_ACT_PUT_), hex_lanes_of(HEX_ACT_SWAP_)));
}

/* Gives one plane of the lanes' own cells new values. Call it once for each plane that changes. */
HEX_INLINE void hex_row_put(hex_row *row, int plane, hex_lanes mask, hex_lanes values) {
    if (!hex_row_any(row, mask)) return;
    hex_batch_ *batch = row->batch_;
    const hex_lanes old = hex_row_get(row, plane, HEX_HERE);
    uint8_t *bytes = batch->edits[plane] + row->output_;
    if (!(row->edited_ >> plane & 1)) {
        const ptrdiff_t lane = row->output_ % HEX_RUN_;
        memcpy(bytes - lane, batch->layers[plane][row->layer_] + row->in_layer_ - lane, HEX_RUN_);
        batch->edited[row->run_] = (uint16_t)(row->edited_ |= 1U << plane);
    }
    values = hex_select(mask, values, hex_lanes_at_(bytes));
    memcpy(bytes, &values, sizeof values);
    row->changed_ |= values != old;
    row->actions_ = hex_select(mask, hex_lanes_of(HEX_ACT_PUT_), row->actions_);
}

/* hex_row_put, for those of the lanes whose value it changes. The others are left as they were, and so may sleep. */
HEX_INLINE void hex_row_update(hex_row *row, int plane, hex_lanes mask, hex_lanes values) {
    hex_row_put(row, plane, mask & (values != hex_row_get(row, plane, HEX_HERE)), values);
}

/* hex_become for the lanes' own cells. */
HEX_INLINE void hex_row_become(hex_row *row, hex_lanes mask, int block) {
    if (!hex_row_any(row, mask)) return;
    uint64_t fresh = hex_cell_bits(hex_fresh(row->site, block));
    for (int plane = HEX_PLANE_BLOCK; plane <= HEX_PLANE_STATE; plane++)
        if (plane != HEX_PLANE_IMPURITY && plane != HEX_PLANE_HEAT)
            hex_row_put(row, plane, mask, hex_lanes_of((int)(fresh >> 8 * plane & 255)));
}

#endif
