/* The contents of variables, a byte at a time, so that a value can be stored as one type and read as another. */
#include <string.h>

#include "vectorise/translate/state.h"

static size_t room_for(int size) { return sizeof(hex_object) + (size_t)size * sizeof(hex_byte); }

int hex_add_object(hex_translation *job, int size) {
    hex_state *state = job->state;
    if (state->count == state->capacity) *state = *hex_copy_state(job, state);
    hex_object *object = hex_allocate(job->graph, 1, room_for(size));
    object->size = size;
    state->objects[state->count] = object;
    return state->count++;
}

hex_graph_node *hex_address(hex_graph_node *offset, int64_t object) {
    const hex_graph_node model = {OP_ADDRESS, 1, .operands = {offset}, .k = object, .is_pointer = true};
    return hex_leaf(offset->graph, model, offset->variability, 0, 0);
}

int hex_piece_size(const hex_object *object, int offset, int most) {
    const hex_byte *first = &object->bytes[offset];
    int size = 1;
    while (size < HEX_MIN(most, 8 - offset % 8 * !first->value) && first[size].value == first->value &&
           (!first->value || first[size].index == first->index + size))
        size++;
    return size;
}

hex_graph_node *hex_read_object(hex_graph *graph, const hex_object *object, int offset, int size) {
    const hex_byte first = object->bytes[offset];
    const int own = hex_piece_size(object, offset, size);
    hex_graph_node *value = first.value;
    if (!value)
        value = hex_leaf(graph, (hex_graph_node){.op = OP_UNDEFINED}, CONSTANT, 0, 0);
    else if (own < first.size)
        value = hex_extract(value, first.index, own);
    if (own == size) return value;
    return hex_concatenate(value, own, hex_read_object(graph, object, offset + own, size - own), size - own);
}

void hex_put_bytes(hex_object *object, int offset, hex_graph_node *value, int size) {
    if (value->op == OP_CONCATENATE) {
        hex_put_bytes(object, offset, value->operands[0], (int)value->k);
        hex_put_bytes(object, offset + (int)value->k, value->operands[1], (int)value->k2);
        return;
    }
    for (int i = 0; i < size; i++)
        object->bytes[offset + i] =
            value->op == OP_UNDEFINED ? (hex_byte){0} : (hex_byte){value, (uint8_t)i, (uint8_t)size};
}

void hex_write_object(hex_graph *graph, const hex_object **object, int offset, hex_graph_node *value, int size) {
    hex_object *copy = hex_keep(graph, *object, room_for((*object)->size));
    hex_put_bytes(copy, offset, value, size);
    *object = copy;
}

bool hex_is_same_byte(const hex_object *a, const hex_object *b, int offset) {
    return a->bytes[offset].value == b->bytes[offset].value && a->bytes[offset].index == b->bytes[offset].index;
}

const hex_object *hex_choose_object(hex_graph_node *mask, const hex_object *yes, const hex_object *no) {
    if (yes == no) return yes;
    hex_object *chosen = hex_keep(mask->graph, yes, room_for(yes->size));
    for (int at = 0, size = 0; at < yes->size; at += size) {
        size = hex_piece_size(no, at, hex_piece_size(yes, at, yes->size - at));
        if (hex_is_same_byte(yes, no, at)) continue;
        hex_graph_node *first = hex_read_object(mask->graph, yes, at, size);
        hex_put_bytes(chosen, at, hex_choose(mask, first, hex_read_object(mask->graph, no, at, size)), size);
    }
    return chosen;
}
