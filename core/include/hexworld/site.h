/* What one call of a rule can do. Part of <hexworld/plugin.h>.
 *
 * A call reads the world as it stood when the tick began, so it does not see its own writes. Its writes happen
 * all together or not at all. Names that end in an underscore are not for rules to use. */
#ifndef HEXWORLD_SITE_H
#define HEXWORLD_SITE_H

#include "cell.h"

enum { HEX_SOLID, HEX_LIQUID, HEX_GAS };

/* Fractions are integers, in which this is 1. */
enum { HEX_ONE = 65536 };

/* A constant such as 0.25 as the nearest fraction; but only 0 gives 0. */
#define HEX_FRACTION(value) ((int32_t)(HEX_SCALED_(value) + HEX_ROUNDING_(HEX_SCALED_(value))))
#define HEX_SCALED_(value) ((value) * (int32_t)HEX_ONE) /* C++20 frowns on a double times an enum */
#define HEX_ROUNDING_(scaled) ((scaled) >= 1 ? 0.5 : (scaled) > 0 ? 1 : (scaled) <= -1 ? -0.5 : (scaled) < 0 ? -1 : 0)

/* A block's properties, after the config's overrides. Later releases add members at the end. */
typedef struct hex_properties {
    uint64_t fresh_;
    int32_t phase;
    int32_t density; /* kg/m³ */
    uint32_t color;  /* 0xRRGGBB */
    int32_t opacity; /* a fraction */
    int32_t glow;    /* a fraction */
    int32_t holds_heat;
    int32_t conductivity, cooling, fluidity; /* fractions */
    int32_t hot_at, hot_into;                /* the block is HEX_NO_BLOCK if it turns into none that is loaded */
    int32_t cold_at, cold_into;
    int32_t expansion;               /* a fraction; HEX_ONE but for a gas that presses */
    int32_t solid;                   /* how the host moves it, by the `.solid` of its rules: HEX_FIXED to HEX_RIGID */
    int32_t hot_latent, cold_latent; /* the heat that it takes to become `hot_into`, and gives to become `cold_into` */
} hex_properties;

enum { HEX_ASK_SET_, HEX_ASK_SWAP_, HEX_ASK_MOVE_, HEX_ASK_COUNT_, HEX_ASK_TRADE_, HEX_ASK_THROW_ };
enum { HEX_RESTLESS_ = 1, HEX_PAST_REACH_ = 2, HEX_TOO_MANY_ = 4, HEX_NO_SUCH_PARAM_ = 8 };

typedef struct hex_request_ {
    uint64_t value;
    int32_t target; /* an offset, or a counter */
    int32_t kind;
} hex_request_;

/* Owned by the host and valid during one call. Later releases add members at the end. */
typedef struct hex_site {
    const uint64_t *here_;
    int32_t stride_q_, stride_r_, stride_up_, reach_;
    hex_point position_;
    uint32_t flags_;
    uint32_t draw_counter_, draw_key_, draw_shift_;
    uint32_t request_count_, request_capacity_, param_count_;
    hex_request_ *requests_;
    const int32_t *params_;
    const char *properties_, *tags_; /* each has block_count_ + 1 records; the last stands for a missing block */
    uint32_t block_count_, block_stride_, tag_count_;
    hex_point size_;
    uint64_t tick_;
    int (*stress_)(struct hex_site *site, hex_offset at);
    __attribute__((format(printf, 2, 3))) void (*log_)(struct hex_site *site, const char *format, ...);
    int (*current_)(struct hex_site *site, hex_offset at);
    int (*pressure_)(struct hex_site *site, hex_offset at);
    int (*wind_)(struct hex_site *site, hex_offset at);
    void (*push_)(struct hex_site *site, hex_offset at, int direction, int32_t force, int32_t speed);
    int32_t gravity_;
    int (*light_)(struct hex_site *site, hex_offset at);
} hex_site;

HEX_INLINE bool hex_reaches_(hex_site *site, hex_offset at) {
    int distance = hex_distance(at);
    if (__builtin_expect(distance <= 1 || distance <= site->reach_, 1)) return true;
    site->flags_ |= HEX_PAST_REACH_;
    return false;
}

HEX_INLINE int32_t hex_step_(const hex_site *site, hex_offset at) {
    return hex_offset_q(at) * site->stride_q_ + hex_offset_r(at) * site->stride_r_ +
           hex_offset_up(at) * site->stride_up_;
}

HEX_INLINE void hex_ask_(hex_site *site, int32_t kind, int32_t target, uint64_t value) {
    if (__builtin_expect(site->request_count_ == site->request_capacity_, 0)) {
        site->flags_ |= HEX_TOO_MANY_;
        return;
    }
    hex_request_ *request = &site->requests_[site->request_count_++];
    request->value = value;
    request->target = target;
    request->kind = kind;
}

/* ---- Settings ---- */

/* The value of the plugin's parameter with this index. */
HEX_INLINE int32_t hex_param(hex_site *site, int index) {
    if (__builtin_expect((uint32_t)index < site->param_count_, 1)) return site->params_[index];
    site->flags_ |= HEX_NO_SUCH_PARAM_;
    return 0;
}

HEX_INLINE size_t hex_block_record_(const hex_site *site, int block) {
    return (size_t)((uint32_t)block < site->block_count_ ? (uint32_t)block : site->block_count_) * site->block_stride_;
}

/* Never null: a block that is not loaded reads as a solid whose properties are all 0. */
HEX_INLINE const hex_properties *hex_properties_of(const hex_site *site, int block) {
    return (const hex_properties *)(const void *)(site->properties_ + hex_block_record_(site, block));
}

/* A block's value for a tag, or 0 if it has none. `tag` is the value of a HEX_TAG parameter. */
HEX_INLINE int32_t hex_tag_of(const hex_site *site, int block, int tag) {
    const int32_t *tags = (const int32_t *)(const void *)(site->tags_ + hex_block_record_(site, block));
    return (uint32_t)tag < site->tag_count_ ? tags[tag] : 0;
}

/* ---- Cells. Going past the rule's reach is a fault, which throws the tick away and stops the rule. ---- */

HEX_INLINE hex_cell hex_get(hex_site *site, hex_offset at) {
    if (!hex_reaches_(site, at)) return hex_cell_from_bits(HEX_OUTSIDE);
    return hex_cell_from_bits(site->here_[hex_step_(site, at)]);
}

/* For a liquid that is levelled, the cell's depth under the top of its body, up to HEX_MAX_STRESS; for any other
 * block, the stress that it stores. It is slower than hex_get, and a change of that top wakes the cell that asked. */
HEX_INLINE int hex_stress(hex_site *site, hex_offset at) {
    return hex_reaches_(site, at) ? site->stress_(site, at) : 0;
}

/* Two signed bytes: the speeds toward sides 0 and 1, in these parts of a cell a tick. */
typedef uint16_t hex_current_;
enum { HEX_CURRENT_STEPS_ = 64 };

HEX_INLINE hex_current_ hex_current_at_(hex_site *site, hex_offset at) {
    return (hex_current_)(hex_reaches_(site, at) ? site->current_(site, at) : 0);
}

/* `side` is 0 to 5. */
HEX_INLINE int hex_current_toward_(hex_current_ current, int side) {
    const int first = (int8_t)current, second = (int8_t)(current >> 8), axis = side < 3 ? side : side - 3;
    const int speed = axis == 0 ? first : axis == 1 ? second : second - first;
    return side < 3 ? speed : -speed;
}

/* The speed of the current at a cell toward a side, as a fraction of a cell a tick; below 0 if it runs the other way.
 * Sides wrap around, as in hex_side. It is 0 but in a liquid that flows, down to 63 cells under its open surface, and
 * in the gas over a film of it. It is slower than hex_get, and a change of the current wakes the cell that asked. */
#define hex_flow(site, at, side) hex_flow_toward_(site, at, side)
HEX_INLINE int32_t hex_flow_toward_(hex_site *site, hex_offset at, int side) {
    if ((unsigned)side >= HEX_SIDES) side = (side % HEX_SIDES + HEX_SIDES) % HEX_SIDES;
    return hex_current_toward_(hex_current_at_(site, at), side) * (HEX_ONE / (int)HEX_CURRENT_STEPS_);
}

/* Asks to store the cell as given. Of two writes to one place the later counts. A write outside the world, or of
 * a block or impurity that is not loaded, cancels the call: it is as if it had asked for nothing. */
HEX_INLINE void hex_set(hex_site *site, hex_offset at, hex_cell cell) {
    if (hex_reaches_(site, at)) hex_ask_(site, HEX_ASK_SET_, at, hex_cell_bits(cell));
}

/* Asks to change places with another cell, whose direction is cleared. The mover's direction becomes up or down
 * for a vertical move, the side for a move along a side's line (at any height), and otherwise HEX_STILL. */
HEX_INLINE void hex_swap(hex_site *site, hex_offset with) {
    if (hex_reaches_(site, with)) hex_ask_(site, HEX_ASK_SWAP_, with, 0);
}

/* hex_swap, but the mover arrives as `cell`. A hex_set before a hex_swap would be lost, as the earlier write. */
HEX_INLINE void hex_move(hex_site *site, hex_offset to, hex_cell cell) {
    if (hex_reaches_(site, to)) hex_ask_(site, HEX_ASK_MOVE_, to, hex_cell_bits(cell));
}

/* A new cell of a block, with the block's starting heat and state. */
HEX_INLINE hex_cell hex_fresh(const hex_site *site, int block) {
    hex_cell cell = hex_cell_from_bits(hex_properties_of(site, block)->fresh_);
    cell.block = (uint16_t)((uint32_t)block < HEX_NO_BLOCK ? block : HEX_NO_BLOCK);
    return cell;
}

/* A cell as another block. It keeps its heat, its latent heat and its impurity; the rest starts afresh. */
HEX_INLINE hex_cell hex_as_block(const hex_site *site, hex_cell cell, int block) {
    const hex_cell fresh = hex_fresh(site, block);
    cell.block = fresh.block;
    cell.stress = fresh.stress;
    cell.direction = fresh.direction;
    cell.state = fresh.state;
    return cell;
}

/* Asks to turn a cell into another block, in that way. */
HEX_INLINE void hex_become(hex_site *site, hex_offset at, int block) {
    hex_set(site, at, hex_as_block(site, hex_get(site, at), block));
}

/* Adds to a counter if this call's writes happen; so a call that writes nothing counts nothing.
 * `counter` is the value of a HEX_COUNTER parameter. */
HEX_INLINE void hex_count(hex_site *site, int counter, int32_t amount) {
    hex_ask_(site, HEX_ASK_COUNT_, counter, (uint64_t)(int64_t)amount);
}

/* `hex_log(site, "fuse is %d", cell.state)` shows a line to whoever runs the world, with the rule, the cell and the
 * tick. Lines past a few a second are only counted. It changes no result, and keeps no cell awake. */
#define hex_log(site, ...) ((site)->log_((site), __VA_ARGS__))

/* ---- Place, time and chance. A call that looks at time or chance keeps its cell awake, so look last. ---- */

HEX_INLINE hex_point hex_position(const hex_site *site) { return site->position_; }
HEX_INLINE hex_point hex_world_size(const hex_site *site) { return site->size_; }

/* How many ticks came before this one. */
HEX_INLINE uint64_t hex_tick(hex_site *site) {
    site->flags_ |= HEX_RESTLESS_;
    return site->tick_;
}

/* Scrambles a 32-bit counter in place, or a vector of them. The multipliers are the public-domain "lowbias32". */
#define HEX_SCRAMBLE_(word, key)                                                                                    \
    ((word) ^= (word) >> 16, (word) *= 0x7feb352dU, (word) ^= (key), (word) ^= (word) >> 15, (word) *= 0x846ca68bU, \
     (word) ^= (word) >> 16)
#define HEX_NEXT_DRAW_ 0x632be5abU

/* The call's next draw, from 0 to HEX_ONE - 1: a function of the seed, the tick, the position, the rule's name
 * and the number of draws before it. */
HEX_INLINE uint32_t hex_draw(hex_site *site) {
    uint32_t word = site->draw_counter_;
    site->draw_counter_ += HEX_NEXT_DRAW_;
    site->flags_ |= HEX_RESTLESS_;
    HEX_SCRAMBLE_(word, site->draw_key_);
    return word >> site->draw_shift_ & (HEX_ONE - 1);
}

/* A number from 0 to `count` - 1. Takes one draw if `count` is under 256, else two; 0 takes none and gives 0. */
HEX_INLINE int hex_random(hex_site *site, int count) {
    if (count <= 0) return 0;
    uint64_t high = hex_draw(site);
    if (count < 256) return (int)(high * (uint64_t)count >> 16);
    return (int)((high << 16 | hex_draw(site)) * (uint64_t)count >> 32);
}

HEX_INLINE bool hex_chance_(hex_site *site, int32_t fraction) {
    return fraction > 0 && (fraction >= HEX_ONE || hex_draw(site) < (uint32_t)fraction);
}

/* Left to C, a constant such as 0.25 would become the fraction 0 without a word. */
#define HEX_AS_FRACTION_(chance)                                                                      \
    (__builtin_classify_type(chance) == __builtin_classify_type(0.0) ? HEX_FRACTION((double)(chance)) \
                                                                     : (int32_t)(chance))

/* True with a chance: a fraction, or a constant such as 0.25. Takes one draw, or none if the answer is certain. */
#define hex_chance(site, chance) hex_chance_(site, HEX_AS_FRACTION_(chance))

#endif
