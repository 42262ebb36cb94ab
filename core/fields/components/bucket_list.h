/* Lists whose nodes are part of their items, and sorted rows of such lists. */
#ifndef HEX_FIELDS_COMPONENTS_BUCKET_LIST_H
#define HEX_FIELDS_COMPONENTS_BUCKET_LIST_H

#include <stdint.h>
#include <string.h>

#include "base/memory.h"

typedef struct hex_node {
    struct hex_node *next, *previous;
} hex_node;

#define OWNER(node, type, member) ((type *)(void *)((char *)(node)-offsetof(type, member)))

/* The statement that follows must leave the list as it is. */
#define FOR_NODES(node, first) \
    for (hex_node *node = (first); node; (node) = (node)->next) /* NOLINT(bugprone-macro-parentheses): a name */

static inline void hex_list_add(hex_node **first, hex_node *node) {
    *node = (hex_node){.next = *first};
    if (*first) (*first)->previous = node;
    *first = node;
}

static inline void hex_list_remove(hex_node **first, const hex_node *node) {
    *(node->previous ? &node->previous->next : first) = node->next;
    if (node->next) node->next->previous = node->previous;
}

typedef struct hex_shelf {
    int32_t key;
    hex_node *first;
} hex_shelf;

/* By rising key, and none is empty. All zero is a row with none; once used, it must not move. */
typedef struct hex_shelves {
    hex_shelf *items;
    uint32_t count, capacity;
    hex_shelf few[2]; /* most rows need no more */
} hex_shelves;

static inline void hex_shelves_finish(const hex_shelves *shelves) {
    if (shelves->items != shelves->few) free(shelves->items);
}

static inline void hex_add_room(hex_shelves *shelves) {
    uint32_t capacity = shelves->capacity ? 4 * shelves->capacity : HEX_COUNT(shelves->few);
    hex_shelf *items = shelves->capacity ? hex_new(capacity, sizeof *items) : shelves->few;
    if (shelves->capacity) memcpy(items, shelves->items, shelves->count * sizeof *items);
    hex_shelves_finish(shelves);
    shelves->items = items;
    shelves->capacity = capacity;
}

/* The index of the first shelf whose key is not below this one. */
static inline size_t hex_shelf_index(const hex_shelves *shelves, int32_t key) {
    size_t low = 0;
    for (size_t high = shelves->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (shelves->items[middle].key < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The first node with this key, or null. */
static inline hex_node *hex_shelf_at(const hex_shelves *shelves, int32_t key) {
    size_t index = hex_shelf_index(shelves, key);
    return index < shelves->count && shelves->items[index].key == key ? shelves->items[index].first : NULL;
}

static inline void hex_shelve(hex_shelves *shelves, int32_t key, hex_node *node) {
    size_t index = hex_shelf_index(shelves, key);
    if (index >= shelves->count || shelves->items[index].key != key) {
        if (shelves->count == shelves->capacity) hex_add_room(shelves);
        for (size_t at = shelves->count++; at > index; at--) shelves->items[at] = shelves->items[at - 1];
        shelves->items[index] = (hex_shelf){.key = key};
    }
    hex_list_add(&shelves->items[index].first, node);
}

static inline void hex_unshelve(hex_shelves *shelves, int32_t key, const hex_node *node) {
    size_t index = hex_shelf_index(shelves, key);
    hex_list_remove(&shelves->items[index].first, node);
    if (shelves->items[index].first) return;
    for (shelves->count--; index < shelves->count; index++) shelves->items[index] = shelves->items[index + 1];
}

#endif
