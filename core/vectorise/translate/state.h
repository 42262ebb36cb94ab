/* What the parts of the translator share. Private to core/vectorise/translate.
 *
 * Calls are inlined and loops unrolled as they are met. Where a branch can go either way, the state splits into two,
 * each with a mask of its lanes; where they meet again, what differs becomes a selection. */
#ifndef HEX_VECTORISE_STATE_H
#define HEX_VECTORISE_STATE_H

#include <hexworld/plugin.h>

#include "vectorise/translate/translate.h"

/* The lanes that took some branches. */
typedef struct hex_path {
    struct hex_path *parent;
    const struct hex_path *opposite; /* the other side of its branch, if that is all that it is */
    hex_graph_node *condition;       /* which of the parent's lanes */
    hex_graph_node *mask;
    int depth;
    int parts; /* into how many states its lanes are split */
    bool is_loop;
} hex_path;

/* One byte of memory: a byte of a value of `size` bytes. A null value is undefined. */
typedef struct hex_byte {
    hex_graph_node *value;
    uint8_t index, size;
} hex_byte;

enum { LARGEST_LOCAL = 4096 };

/* A variable's contents. A store makes a new one. */
typedef struct hex_object {
    int size;
    hex_byte bytes[];
} hex_object;

/* Every state begins with these. The others are the locals of the calls in progress. */
enum { DRAWS_OBJECT /* how many draws were made */, ASKED_OBJECT /* whether a request was */ };

typedef struct hex_state {
    hex_path *path;
    const hex_object **objects;
    int count, capacity;
    struct hex_state *next; /* that waits for the same block */
} hex_state;

typedef struct hex_call_frame {
    struct hex_call_frame *caller;
    hex_routine *routine;
    hex_graph_node **values;
    hex_state **waiting; /* by block; after the last are those that have returned */
    int result;          /* the object for that */
    LLVMValueRef at;
} hex_call_frame;

/* One of a call's requests. A swap or a trade has no value. */
typedef struct hex_asked {
    int kind;
    hex_graph_node *target, *value;
} hex_asked;

typedef struct hex_translation {
    const hex_ir *ir;
    hex_graph *graph;
    hex_translated_rule *rule;
    int reach;
    hex_nodes parameters;
    const hex_object **globals; /* each once it is read */
    hex_call_frame *frame;
    hex_state *state; /* null if all its lanes have gone elsewhere */
    hex_asked held;   /* a set that the next may pair with, unless its target is null */
    size_t steps;
    bool is_too_long;
} hex_translation;

/* paths.c */
hex_state *hex_copy_state(hex_translation *job, const hex_state *state);
hex_path *hex_new_path(hex_translation *job, hex_path *parent, hex_graph_node *condition);
void hex_add_parts(hex_path *path, int parts);
/* A mask as it is on a path, which may have come through it. */
hex_graph_node *hex_on_path(const hex_path *path, hex_graph_node *mask);
/* Takes the lanes in which a mask holds out of the current state. Null if there are none. */
hex_state *hex_split(hex_translation *job, hex_graph_node *mask);
/* Either may be null. */
hex_state *hex_join(hex_translation *job, hex_state *a, hex_state *b);
/* Makes a state the current one, and opens a region for it. It may be null. */
void hex_enter(hex_translation *job, hex_state *state);
void hex_wait_for(hex_translation *job, hex_state *state, int block);
/* Joins all that wait for a block. Null if none does. */
hex_state *hex_gather(hex_translation *job, int block);
/* A guess at how much code the nodes from the `first` on will be. */
size_t hex_code_size(hex_translation *job, size_t first);
void hex_yield(hex_translation *job, hex_output output, hex_graph_node *value);
/* Leaves the current lanes to `execute`, and ends their state. Returns null. */
hex_graph_node *hex_leave(hex_translation *job, const char *reason);
/* Leaves those in which a mask holds. False if that is all of them. */
bool hex_leave_if(hex_translation *job, hex_graph_node *mask, const char *reason);

/* objects.c */
int hex_add_object(hex_translation *job, int size);
hex_graph_node *hex_address(hex_graph_node *offset, int64_t object);
/* How many bytes from an offset on, up to `most`, are parts of one value. */
int hex_piece_size(const hex_object *object, int offset, int most);
hex_graph_node *hex_read_object(hex_graph *graph, const hex_object *object, int offset, int size);
void hex_put_bytes(hex_object *object, int offset, hex_graph_node *value, int size);
void hex_write_object(hex_graph *graph, const hex_object **object, int offset, hex_graph_node *value, int size);
bool hex_is_same_byte(const hex_object *a, const hex_object *b, int offset);
const hex_object *hex_choose_object(hex_graph_node *mask, const hex_object *yes, const hex_object *no);

/* constants.c. The objects of globals are numbered down from -1. */
hex_graph_node *hex_value_of(hex_translation *job, LLVMValueRef value);
/* Null for one that can change. */
const hex_object *hex_global_object(hex_translation *job, int64_t object);
/* Null if the pointer is not one function's. */
hex_routine *hex_routine_at(const hex_translation *job, const hex_graph_node *pointer);
hex_graph_node *hex_element_address(hex_translation *job, LLVMValueRef element);

/* memory.c. After any of these the state may have ended, and a result is then null. */
hex_graph_node *hex_load(hex_translation *job, hex_graph_node *address, int size);
void hex_store(hex_translation *job, hex_graph_node *address, hex_graph_node *value, int size);
void hex_copy_memory(hex_translation *job, hex_graph_node *to, hex_graph_node *from, int size);
hex_graph_node *hex_load_as(hex_translation *job, hex_graph_node *address, LLVMTypeRef type);
hex_graph_node *hex_offset_pointer(hex_graph_node *pointer, hex_graph_node *bytes);
/* Uses each side of a selection of pointers on a branch of its own. The results have `size` bytes, or are null. */
typedef hex_graph_node *hex_pointer_use(hex_translation *job, hex_graph_node *pointer, void *context);
hex_graph_node *hex_follow_either(hex_translation *job, const hex_graph_node *pointer, hex_pointer_use *use,
                                  void *context, int size);

/* arithmetic.c and floats.c: the instructions that only compute. */
hex_graph_node *hex_compute(hex_translation *job, LLVMValueRef instruction);
hex_graph_node *hex_compute_float(hex_translation *job, LLVMValueRef instruction);
/* The bits of an integer type, or 0 for any other, or one that is too wide. */
int hex_bits_of(LLVMTypeRef type);

/* builtins.c. A function that the sources do not define. */
hex_graph_node *hex_call_builtin(hex_translation *job, const hex_routine *routine, hex_graph_node **arguments);

/* calls.c */
hex_graph_node *hex_call(hex_translation *job, hex_routine *routine, hex_graph_node **arguments);
hex_graph_node *hex_run_call(hex_translation *job, LLVMValueRef instruction);

/* blocks.c. Runs the current state through a block, and then all that wait for the blocks up to `last`. */
void hex_run_blocks(hex_translation *job, int first, int last);

/* loops.c. Runs the current state through the loop that starts at a block. */
void hex_run_loop(hex_translation *job, int header);

/* One of the header's functions, which is translated by name where it `applies`, or always if that is null. */
typedef struct hex_known_function {
    const char *name;
    hex_graph_node *(*call)(hex_translation *job, hex_graph_node **arguments);
    const char *types; /* of its arguments: the site, numbers and pointers */
    bool (*applies)(const hex_translation *job, hex_graph_node **arguments);
} hex_known_function;

/* ways.c. It ends with a null name. */
extern const hex_known_function hex_way_functions[];

/* site.c */
hex_graph_node *hex_cell_at(hex_translation *job, hex_graph_node *at);
hex_graph_node *hex_next_draw(hex_translation *job);
/* False if it is not one of the header's functions that are known by name. */
bool hex_call_header(hex_translation *job, const char *name, hex_graph_node **arguments, hex_graph_node **result);

/* offsets.c */
/* Leaves the lanes in which an offset is past the reach, and gives one that is not. Null if that is all of them. */
hex_graph_node *hex_keep_in_reach(hex_translation *job, hex_graph_node *at);
/* The cell at an offset that is in reach. */
hex_graph_node *hex_read_cell(hex_translation *job, hex_graph_node *at);
hex_graph_node *hex_step_toward(hex_graph_node *direction);
/* The direction of an offset that is a neighbour's, and otherwise 0. */
hex_graph_node *hex_direction_of(hex_graph_node *at);

/* requests.c */
void hex_request(hex_translation *job, hex_asked request);
/* Makes the request that is held. Call it before the state splits, waits or ends. */
void hex_release_request(hex_translation *job);

static inline hex_graph_node *hex_start_of(hex_translation *job, int object) {
    return hex_address(hex_constant(job->graph, 0), object);
}

/* In memory a mask is a byte of 0 or 1. A null value stays null. */
static inline hex_graph_node *hex_as_stored(hex_graph_node *value) {
    return value->is_mask ? hex_either(value, 1, 0) : value;
}
static inline hex_graph_node *hex_as_type(hex_graph_node *value, LLVMTypeRef type) {
    return value && hex_bits_of(type) == 1 ? hex_has_bit(value, 0) : value;
}

static inline hex_graph_node *hex_input_of(hex_graph *graph, hex_graph_input input, int index,
                                           hex_variability variability, int64_t low, int64_t high) {
    return hex_leaf(graph, (hex_graph_node){OP_INPUT, .k = input, .k2 = index}, variability, low, high);
}

static inline hex_graph_node *hex_own_block(hex_graph *graph) {
    return hex_input_of(graph, INPUT_OWN_BLOCK, 0, INVARIANT, 0, HEX_OUTSIDE - 1);
}

#endif
