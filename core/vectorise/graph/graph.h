/* A rule as a dataflow graph over all the cells of a row, each of which is a lane.
 *
 * A node stands for an exact integer in each lane, whatever C type it had, and knows an interval that holds it. That
 * is what keeps most lanes one byte wide. A node need only be right in the lanes that reach its region; the others
 * may hold anything, so no node may trap or read out of bounds on any operand. */
#ifndef HEX_VECTORISE_GRAPH_H
#define HEX_VECTORISE_GRAPH_H

#include <stdbool.h>
#include <stdint.h>

#include "base/memory.h"

enum { OF_STRESS, OF_CURRENT, OF_PRESSURE, OF_WIND, OF_UPDRAFT, OF_LIGHT };

typedef enum hex_op {
    OP_CONSTANT,
    OP_UNDEFINED, /* 0, but a selection may take the other value for it */
    OP_INPUT,     /* k: a hex_graph_input; k2: its index */

    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_MULTIPLY_HIGH, /* the product of two 16-bit numbers, shifted right by 16 */
    OP_DIVIDE,        /* toward zero; a divisor of 0 counts as 1 */
    OP_REMAINDER,
    OP_DIVIDE_UNSIGNED, /* as 64-bit words */
    OP_AND,
    OP_OR,
    OP_XOR,
    OP_SHIFT_LEFT,
    OP_SHIFT_RIGHT, /* arithmetic */
    OP_MIN,
    OP_MAX,
    OP_SIGN_EXTEND, /* from k bits */
    OP_ASSUME,      /* its operand, which is from k to k2 in the lanes that matter */
    OP_EQUAL,
    OP_LESS,
    OP_NOT,
    OP_SELECT,
    OP_TABLE,    /* `entries`, from the operand's least value on */
    OP_PROPERTY, /* of a block: k2 bytes at offset k of its hex_properties */
    OP_TAG,      /* of a block, and a tag */
    OP_WRITABLE, /* whether a block may be stored */

    OP_BLOCK_TABLE, /* the second operand, a function of INPUT_ANY_BLOCK, for the block that the first has read */
    OP_READ,        /* plane k at offset k2 */
    OP_READ_ONE_OF, /* plane k at the offset that the operand picks from `entries` */
    OP_READ_AT,     /* plane k at a distance in the padded plane, for a mask; k2: the greatest offset on each axis */
    OP_DRAW,        /* the one that has this many before it */

    /* These never reach the generated code. */
    OP_CONCATENATE, /* k low bytes and k2 high ones */
    OP_ADDRESS,     /* an offset in object k */
    OP_PROPERTIES,  /* the address of offset k in a block's hex_properties */
    OP_SITE,
    OP_LOST_POINTER,

    /* From here on, nodes are never shared or moved. */
    OP_VARIABLE, /* starts as 0 */
    OP_LOAD,     /* what a variable now holds */
    OP_ASSIGN,   /* a variable and a value */
    OP_REGION,   /* where `opens` begins; its operand is the mask of the lanes that enter */
    OP_READING,  /* what the host works out, with k one of OF_STRESS and so on; for a mask, at an offset */
    OP_YIELD,    /* ORs its operand into output k */
    OP_REQUEST   /* of kind k, for a mask, with the bytes of its value and then of its target */
} hex_op;

typedef enum hex_graph_input {
    INPUT_PARAMETER,
    INPUT_OWN_BLOCK,
    INPUT_SIZE,
    INPUT_GRAVITY,
    INPUT_IMPURITIES, /* the set that can be written */
    INPUT_ANY_BLOCK,
    INPUT_TICK,
    INPUT_POSITION,
    INPUT_CELLS /* the mask of the lanes that the rule is asked about */
} hex_graph_input;

typedef enum hex_output { YIELD_LEFT, YIELD_RESTLESS, YIELD_PUT, YIELD_EXCHANGE, YIELD_DELTA /* + plane */ } hex_output;

/* Over what a value can differ. */
typedef enum hex_variability {
    CONSTANT,
    INVARIANT, /* it is the same until the rules are next set */
    BY_BLOCK,  /* it is a function of INPUT_ANY_BLOCK */
    UNIFORM,   /* it is the same in all the lanes of a row that matter */
    VARYING
} hex_variability;

typedef struct hex_value_range {
    int64_t low, high;
    uint64_t maybe, ones; /* the bits that can be 1, and those that must be */
} hex_value_range;

typedef struct hex_graph_node hex_graph_node;
typedef struct hex_graph hex_graph;

/* A stretch of nodes that can be skipped when no lane enters it, or the body of a loop. */
typedef struct hex_region {
    struct hex_region *parent;
    const struct hex_path *path; /* which holds all its lanes */
    int depth;
    unsigned line; /* of the source, for whoever reads the generated code */
    bool is_open, is_loop;
    /* From the schedule */
    int cost, sunk_cost;
    bool is_scope; /* it is a block of the generated code */
    hex_graph_node *first, *declared;
} hex_region;

enum { MOST_OPERANDS = 13 };

struct hex_graph_node {
    hex_op op;
    int count, entry_count;
    hex_graph_node *operands[MOST_OPERANDS];
    int64_t k, k2;
    const int64_t *entries;

    hex_graph *graph;
    uint32_t id;
    hex_variability variability;
    hex_value_range range;
    bool is_mask, is_pointer; /* a mask is 0 or 1, and is held as 0 or -1 in lanes */
    hex_region *region, *opens;
    hex_graph_node *next_alike;
    uint32_t counted_in; /* the graph's `last_count`, if that found it in use */
    /* If it is known as a function of one node with few values: that, and its own value for each. */
    hex_graph_node *base;
    const int64_t *values;

    /* From the schedule */
    int demand;               /* how many low bits are used; 0 if it is dead */
    int table;                /* of a block table's function: the first of its tables */
    int padded_uses;          /* of the same */
    uint32_t splats;          /* of an invariant: the widths at which it is needed in lanes */
    bool sinks;               /* into a region within its own */
    hex_region *home, *scope; /* where it is computed, and where it is declared */
    hex_graph_node *next, *next_declared;
};

typedef HEX_ARRAY(hex_graph_node *) hex_nodes;

enum { GRAPH_BUCKETS = 1 << 14 };

struct hex_graph {
    hex_nodes scalars; /* those that need no row: they have no region, and outlast a rollback */
    hex_nodes nodes;
    hex_graph_node *buckets[2][GRAPH_BUCKETS];
    hex_region *root, *region;
    uint32_t last_id, last_count;
    HEX_ARRAY(void *) allocations;
    size_t allocated;
};

typedef struct hex_graph_mark {
    size_t count;
    hex_region *region;
} hex_graph_mark;

/* graph.c */
hex_graph *hex_graph_create(void);
void hex_graph_destroy(hex_graph *graph);
/* Zeroed memory that lasts as long as the graph. */
void *hex_allocate(hex_graph *graph, size_t count, size_t size) __attribute__((returns_nonnull));
void *hex_keep(hex_graph *graph, const void *bytes, size_t size) __attribute__((returns_nonnull));
/* Adds the node as it is, or finds its like. Its range and variability must be set. */
hex_graph_node *hex_intern(hex_graph *graph, const hex_graph_node *model);
hex_graph_node *hex_constant(hex_graph *graph, int64_t value);
hex_graph_node *hex_truth(hex_graph *graph, bool value);
hex_graph_node *hex_leaf(hex_graph *graph, hex_graph_node model, hex_variability variability, int64_t low,
                         int64_t high);
void hex_effect(hex_graph *graph, hex_graph_node model);
hex_region *hex_open_region(hex_graph *graph, hex_graph_node *mask, const struct hex_path *path);
void hex_close_region(hex_graph *graph);
hex_graph_mark hex_checkpoint_of(const hex_graph *graph);
void hex_roll_back(hex_graph *graph, hex_graph_mark checkpoint);
/* How many nodes from the `first` on are used by an effect, a region, or one of the `held`. */
size_t hex_count_used(hex_graph *graph, size_t first, const hex_nodes *held);

/* ranges.c */
hex_value_range hex_interval(int64_t low, int64_t high);
hex_value_range hex_union(hex_value_range a, hex_value_range b);
/* Sets the range, the variability and the type of a pure operation from its operands. */
void hex_analyse(hex_graph_node *node);
int64_t hex_evaluate(const hex_graph_node *node, const int64_t *operands);
/* The fewest of 8, 16, 32 and 64 bits that hold it, signed or not. */
int hex_width_of(hex_value_range range);

/* simplify.c. The simplest node that has the value of a pure operation. */
hex_graph_node *hex_make(hex_graph_node model);

/* selections.c. Null if the selection is as simple as it gets. */
hex_graph_node *hex_simplify_selection(const hex_graph_node *node);

/* tables.c */
enum { SHUFFLE_ENTRIES = 16 };
typedef int64_t hex_function(const void *context, const int64_t *operands);
/* Applies a function at build time, if all that varies among the operands is one node with up to `most` values. */
hex_graph_node *hex_map(hex_graph_node *const *operands, int count, hex_function *function, const void *context,
                        bool is_mask, int64_t most);
hex_graph_node *hex_look_up(hex_graph_node *index, const int64_t *entries);
/* The same for an operation. Null if it cannot. */
hex_graph_node *hex_fold_tables(const hex_graph_node *node);
/* Turns an operation on what is known of one block into a look-up by that block. Null if it cannot. */
hex_graph_node *hex_fold_block_tables(const hex_graph_node *node);

/* bits.c */
/* The value as a C type of this many bits would hold it. */
hex_graph_node *hex_as_unsigned(hex_graph_node *value, int bits);
hex_graph_node *hex_as_signed(hex_graph_node *value, int bits);
/* One of the two, whichever is at hand. */
hex_graph_node *hex_wrap(hex_graph_node *value, int bits);
/* A pointer that cannot be followed. */
hex_graph_node *hex_lost_pointer(hex_graph *graph);
bool hex_has_pointer(const hex_graph_node *value);
hex_graph_node *hex_concatenate(hex_graph_node *low, int low_size, hex_graph_node *high, int high_size);
/* A value whose low bytes are these bytes of another. */
hex_graph_node *hex_extract(hex_graph_node *value, int offset, int size);
/* A concatenation as a number. Any other node stays as it is. */
hex_graph_node *hex_flatten(hex_graph_node *value);
hex_graph_node *hex_has_bit(hex_graph_node *value, int bit);
/* Whether a set was put together from masks, each of which is one bit of it. */
bool hex_is_gathered(const hex_graph_node *set);
/* The next three take a value of this many bits. The last two need one that is not 0. */
hex_graph_node *hex_count_ones(hex_graph_node *value, int bits);
hex_graph_node *hex_trailing_zeros(hex_graph_node *value, int bits);
hex_graph_node *hex_leading_zeros(hex_graph_node *value, int bits);

/* The index of the first of some values that equals `value`, or else `count`. */
static inline int hex_index_of(const int64_t *values, int count, int64_t value) {
    int index = 0;
    while (index < count && values[index] != value) index++;
    return index;
}

static inline bool hex_is_constant(const hex_graph_node *node) { return node->op <= OP_UNDEFINED; }
static inline bool hex_is_value(const hex_graph_node *node, int64_t value) {
    return hex_is_constant(node) && node->k == value;
}
static inline bool hex_is_within(const hex_graph_node *node, int64_t low, int64_t high) {
    return node->range.low >= low && node->range.high <= high;
}
/* How many values its interval has, or INT64_MAX. */
static inline int64_t hex_span(const hex_graph_node *node) {
    const uint64_t gap = (uint64_t)node->range.high - (uint64_t)node->range.low;
    return gap >= INT64_MAX ? INT64_MAX : (int64_t)gap + 1;
}

static inline hex_graph_node *hex_base_of(hex_graph_node *node) { return node->base ? node->base : node; }
/* The node's value where its base has its `index`th. */
static inline int64_t hex_value_at(const hex_graph_node *node, int64_t index) {
    return node->base ? node->values[index] : hex_is_constant(node) ? node->k : node->range.low + index;
}

static inline hex_graph_node *hex_apply(hex_op op, hex_graph_node *a, hex_graph_node *b) {
    return hex_make((hex_graph_node){op, 2, .operands = {a, b}});
}
static inline hex_graph_node *hex_with(hex_op op, hex_graph_node *a, int64_t b) {
    return hex_apply(op, a, hex_constant(a->graph, b));
}
static inline hex_graph_node *hex_not(hex_graph_node *mask) {
    return hex_make((hex_graph_node){OP_NOT, 1, .operands = {mask}});
}
static inline hex_graph_node *hex_and(hex_graph_node *a, hex_graph_node *b) { return hex_apply(OP_AND, a, b); }
static inline hex_graph_node *hex_or(hex_graph_node *a, hex_graph_node *b) { return hex_apply(OP_OR, a, b); }
static inline hex_graph_node *hex_choose(hex_graph_node *mask, hex_graph_node *yes, hex_graph_node *no) {
    return hex_make((hex_graph_node){OP_SELECT, 3, .operands = {mask, yes, no}});
}
static inline hex_graph_node *hex_either(hex_graph_node *mask, int64_t yes, int64_t no) {
    return hex_choose(mask, hex_constant(mask->graph, yes), hex_constant(mask->graph, no));
}
static inline hex_graph_node *hex_assume(hex_graph_node *value, int64_t low, int64_t high) {
    return hex_make((hex_graph_node){OP_ASSUME, 1, .operands = {value}, .k = low, .k2 = high});
}
static inline hex_graph_node *hex_clamp(hex_graph_node *value, int64_t low, int64_t high) {
    return hex_with(OP_MIN, hex_with(OP_MAX, value, low), high);
}
static inline hex_graph_node *hex_nonzero(hex_graph_node *value) { return hex_not(hex_with(OP_EQUAL, value, 0)); }
static inline hex_graph_node *hex_above(hex_graph_node *value, int64_t limit) {
    return hex_apply(OP_LESS, hex_constant(value->graph, limit), value);
}
static inline hex_graph_node *hex_outside(hex_graph_node *value, int64_t low, int64_t high) {
    return hex_or(hex_with(OP_LESS, value, low), hex_above(value, high));
}

#endif
