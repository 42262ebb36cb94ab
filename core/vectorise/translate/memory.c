/* Loads and stores. An index that differs from lane to lane picks among all the elements that it can reach. */
#include "vectorise/translate/state.h"

enum { MOST_SELECTED = 128, LARGEST_TABLE = 1 << 16 };

static const char *const PAST_THE_END = "it goes past the end of an array";

/* The offsets in an object that an access can have: one for each value of the index, or -1 where that is outside. */
typedef struct places {
    const hex_object *object;
    hex_graph_node *index;
    int64_t *offsets;
    int count;
} places;

hex_graph_node *hex_offset_pointer(hex_graph_node *pointer, hex_graph_node *bytes) {
    hex_graph *graph = pointer->graph;
    if (hex_is_value(bytes, 0) || pointer->op == OP_SITE) return pointer;
    if (pointer->op == OP_ADDRESS) return hex_address(hex_apply(OP_ADD, pointer->operands[0], bytes), pointer->k);
    if (pointer->op == OP_SELECT && pointer->is_pointer) {
        hex_graph_node *yes = hex_offset_pointer(pointer->operands[1], bytes);
        return hex_choose(pointer->operands[0], yes, hex_offset_pointer(pointer->operands[2], bytes));
    }
    if (pointer->op != OP_PROPERTIES || !hex_is_constant(bytes)) return hex_lost_pointer(graph);
    const hex_graph_node model = {OP_PROPERTIES, 1, .operands = {pointer->operands[0]}, .k = pointer->k + bytes->k,
                                  .is_pointer = true};
    return hex_leaf(graph, model, pointer->variability, 0, 0);
}

/* Takes an offset apart into `index * stride + start`. */
static hex_graph_node *index_of(hex_graph_node *offset, int64_t *stride, int64_t *start) {
    *stride = 1, *start = 0;
    while (offset->count == 2 && hex_is_constant(offset->operands[1]) &&
           hex_is_within(offset, INT64_MIN / 2, INT64_MAX / 2)) {
        const int64_t k = offset->operands[1]->k;
        if (offset->op == OP_ADD && k > -LARGEST_TABLE && k < LARGEST_TABLE)
            *start += k * *stride;
        else if (offset->op == OP_MULTIPLY && k > 0 && k < LARGEST_TABLE / *stride)
            *stride *= k;
        else if (offset->op == OP_SHIFT_LEFT && k < 16 && *stride << k < LARGEST_TABLE)
            *stride <<= k;
        else
            break;
        offset = offset->operands[0];
    }
    return offset;
}

static int64_t divide_down(int64_t a, int64_t b) { return a / b - (a % b < 0); }

static bool find_places(hex_translation *job, hex_graph_node *offset, int size, places *found) {
    const int64_t last = found->object->size - size;
    int64_t stride = 1, start = 0;
    if (offset->base) {
        found->index = offset->base;
        if (!hex_leave_if(job, hex_outside(offset, 0, last), PAST_THE_END)) return false;
    } else {
        hex_graph_node *index = index_of(offset, &stride, &start);
        const int64_t low = -divide_down(start, stride), high = divide_down(last - start, stride);
        if (low > high) return hex_leave(job, PAST_THE_END);
        if (!hex_leave_if(job, hex_outside(index, low, high), PAST_THE_END)) return false;
        found->index = hex_assume(index, low, high);
    }
    if (hex_span(found->index) > LARGEST_TABLE) return hex_leave(job, "it looks in a table of over 65,536 entries");
    found->count = (int)hex_span(found->index);
    found->offsets = hex_allocate(job->graph, (size_t)found->count, sizeof *found->offsets);
    for (int i = 0; i < found->count; i++) {
        const int64_t value = found->index->range.low + i,
                      at = offset->base ? offset->values[i] : value * stride + start;
        const bool can_be = !((uint64_t)value & ~found->index->range.maybe);
        found->offsets[i] = can_be && at >= 0 && at <= last ? at : -1;
    }
    return true;
}

static hex_graph_node *is_place(const places *found, int i) {
    if (found->index->is_mask) return i ? found->index : hex_not(found->index);
    return hex_with(OP_EQUAL, found->index, found->index->range.low + i);
}

static const hex_object *object_at(hex_translation *job, const hex_graph_node *address) {
    if (address->op != OP_ADDRESS || address->k >= job->state->count) return NULL;
    return address->k < 0 ? hex_global_object(job, address->k) : job->state->objects[address->k];
}

static hex_graph_node *refuse(hex_translation *job, const hex_graph_node *address) {
    if (address->op == OP_SITE) return hex_leave(job, "it logs, pushes, or looks inside the site");
    if (address->op == OP_ADDRESS && address->k < 0)
        return hex_leave(job, "it uses a global variable that is not const, or one of over 1 MiB");
    return hex_leave(job, "it follows a pointer that cannot be traced");
}

/* The smallest piece at any of the places. */
static int piece_size(const places *found, int offset, int most) {
    for (int i = 0; i < found->count; i++) {
        const int at = (int)found->offsets[i] + offset;
        if (found->offsets[i] >= 0 && found->object->bytes[at].value) most = hex_piece_size(found->object, at, most);
    }
    return most;
}

static hex_graph_node *load_piece(hex_translation *job, const places *found, int offset, int size) {
    int64_t *entries = hex_allocate(job->graph, (size_t)found->count, sizeof *entries);
    hex_graph_node **values = hex_allocate(job->graph, (size_t)found->count, sizeof(hex_graph_node *));
    hex_graph_node *any = hex_constant(job->graph, 0);
    bool is_table = true;
    for (int i = 0; i < found->count; i++) {
        if (found->offsets[i] < 0) continue;
        any = values[i] =
            hex_flatten(hex_read_object(job->graph, found->object, (int)found->offsets[i] + offset, size));
        is_table &= hex_is_constant(any);
    }
    for (int i = 0; i < found->count; i++) entries[i] = (values[i] ? values[i] : any)->k;
    if (is_table) return hex_look_up(found->index, entries);
    if (found->count > MOST_SELECTED) return hex_leave(job, "it picks among over 128 elements of an array");
    for (int i = found->count; i-- > 0;)
        if (values[i]) any = hex_choose(is_place(found, i), values[i], any);
    return any;
}

static hex_graph_node *load_pieces(hex_translation *job, const places *found, int offset, int size) {
    const int own = piece_size(found, offset, HEX_MIN(size, 8));
    hex_graph_node *low = load_piece(job, found, offset, own);
    hex_graph_node *high = low && own < size ? load_pieces(job, found, offset + own, size - own) : NULL;
    return high ? hex_concatenate(low, own, high, size - own) : job->state ? low : NULL;
}

/* The bytes of a fresh cell come first, and then words. */
static hex_graph_node *load_properties(hex_graph_node *block, int offset, int size) {
    const int own = offset >= (int)sizeof(hex_cell) && offset % 4 == 0 && size >= 4 ? 4 : 1;
    hex_graph_node *value = hex_make((hex_graph_node){OP_PROPERTY, 1, .operands = {block}, .k = offset, .k2 = own});
    if (offset == offsetof(hex_properties, phase) && own == 4) value = hex_assume(value, HEX_SOLID, HEX_GAS);
    return own == size ? value
                       : hex_concatenate(value, own, load_properties(block, offset + own, size - own), size - own);
}

hex_graph_node *hex_follow_either(hex_translation *job, const hex_graph_node *pointer, hex_pointer_use *use,
                                  void *context, int size) {
    const int result = hex_add_object(job, size);
    hex_state *sides[2];
    sides[0] = hex_split(job, pointer->operands[0]);
    sides[1] = job->state;
    for (int i = 0; i < 2; i++) {
        hex_enter(job, sides[i]);
        hex_graph_node *value = job->state ? use(job, pointer->operands[1 + i], context) : NULL;
        if (value && job->state) hex_store(job, hex_start_of(job, result), hex_as_stored(value), size);
        hex_release_request(job);
        sides[i] = job->state;
    }
    hex_enter(job, hex_join(job, sides[0], sides[1]));
    if (!job->state) return NULL;
    job->state->count = result;
    return size ? hex_read_object(job->graph, job->state->objects[result], 0, size) : NULL;
}

static hex_graph_node *load_from(hex_translation *job, hex_graph_node *address, void *size) {
    return hex_load(job, address, *(int *)size);
}

hex_graph_node *hex_load(hex_translation *job, hex_graph_node *address, int size) {
    if (address->op == OP_SELECT && address->is_pointer) return hex_follow_either(job, address, load_from, &size, size);
    if (address->op == OP_PROPERTIES && address->k >= 0 && address->k + size <= (int64_t)sizeof(hex_properties))
        return load_properties(address->operands[0], (int)address->k, size);
    places found = {.object = object_at(job, address)};
    if (!found.object) return refuse(job, address);
    hex_graph_node *offset = address->operands[0];
    if (hex_is_constant(offset) && hex_is_within(offset, 0, found.object->size - size))
        return hex_read_object(job->graph, found.object, (int)offset->k, size);
    return find_places(job, offset, size, &found) ? load_pieces(job, &found, 0, size) : NULL;
}

typedef struct sized_value {
    hex_graph_node *value;
    int size;
} sized_value;

static hex_graph_node *store_to(hex_translation *job, hex_graph_node *address, void *context) {
    const sized_value *stored = context;
    hex_store(job, address, stored->value, stored->size);
    return NULL;
}

void hex_store(hex_translation *job, hex_graph_node *address, hex_graph_node *value, int size) {
    places found = {.object = address->k < 0 ? NULL : object_at(job, address)};
    if (address->op == OP_SELECT && address->is_pointer) {
        hex_follow_either(job, address, store_to, &(sized_value){value, size}, 0);
    } else if (!found.object) {
        refuse(job, address);
    } else if (hex_is_constant(address->operands[0]) &&
               hex_is_within(address->operands[0], 0, found.object->size - size)) {
        hex_write_object(job->graph, &job->state->objects[address->k], (int)address->operands[0]->k, value, size);
    } else if (find_places(job, address->operands[0], size, &found) &&
               (found.count <= MOST_SELECTED || hex_leave(job, "it picks among over 128 elements of an array"))) {
        const hex_object **object = &job->state->objects[address->k];
        for (int i = 0; i < found.count; i++) {
            if (found.offsets[i] < 0) continue;
            const hex_object *stored = *object;
            hex_write_object(job->graph, &stored, (int)found.offsets[i], value, size);
            *object = hex_choose_object(is_place(&found, i), stored, *object);
        }
    }
}

void hex_copy_memory(hex_translation *job, hex_graph_node *to, hex_graph_node *from, int size) {
    hex_graph_node *value = size ? hex_load(job, from, size) : NULL;
    if (value) hex_store(job, to, value, size);
}

hex_graph_node *hex_load_as(hex_translation *job, hex_graph_node *address, LLVMTypeRef type) {
    const int size = hex_size_of(job->ir, type);
    if (!size || size > LARGEST_LOCAL) return hex_leave(job, "it copies a struct that is empty, or over 4 KiB");
    return hex_as_type(hex_load(job, hex_flatten(address), size), type);
}
