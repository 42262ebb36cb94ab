/* Intrusive linked lists, and bucket lists: arrays of such lists, sorted by a key. */
#ifndef HEX_FIELDS_COMPONENTS_BUCKET_LIST_H
#define HEX_FIELDS_COMPONENTS_BUCKET_LIST_H

#include <stdint.h>
#include <string.h>

#include "base/memory.h"

typedef struct hex_list_node {
    struct hex_list_node *next, *previous;
} hex_list_node;

#define OWNER(node, type, member) ((type *)(void *)((char *)(node)-offsetof(type, member)))

/* The statement that follows must leave the list as it is. */
#define FOR_NODES(node, first) \
    for (hex_list_node *node = (first); node; (node) = (node)->next) /* NOLINT(bugprone-macro-parentheses): a name */

static inline void hex_list_add(hex_list_node **first, hex_list_node *node) {
    *node = (hex_list_node){.next = *first};
    if (*first) (*first)->previous = node;
    *first = node;
}

static inline void hex_list_remove(hex_list_node **first, const hex_list_node *node) {
    *(node->previous ? &node->previous->next : first) = node->next;
    if (node->next) node->next->previous = node->previous;
}

typedef struct hex_bucket {
    int32_t key;
    hex_list_node *first;
} hex_bucket;

/* Buckets by rising key, none of them empty. All zero is an empty list; once used, it must not move. */
typedef struct hex_bucket_list {
    hex_bucket *items;
    uint32_t count, capacity;
    hex_bucket few[2]; /* most lists need no more */
} hex_bucket_list;

static inline void hex_bucket_list_finish(const hex_bucket_list *buckets) {
    if (buckets->items != buckets->few) free(buckets->items);
}

static inline void hex_bucket_list_grow(hex_bucket_list *buckets) {
    uint32_t capacity = buckets->capacity ? 4 * buckets->capacity : HEX_COUNT(buckets->few);
    hex_bucket *items = buckets->capacity ? hex_new(capacity, sizeof *items) : buckets->few;
    if (buckets->capacity) memcpy(items, buckets->items, buckets->count * sizeof *items);
    hex_bucket_list_finish(buckets);
    buckets->items = items;
    buckets->capacity = capacity;
}

/* The index of the first bucket whose key is not below this one. */
static inline size_t hex_bucket_index(const hex_bucket_list *buckets, int32_t key) {
    size_t low = 0;
    for (size_t high = buckets->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (buckets->items[middle].key < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The first node with this key, or null. */
static inline hex_list_node *hex_bucket_at(const hex_bucket_list *buckets, int32_t key) {
    size_t index = hex_bucket_index(buckets, key);
    return index < buckets->count && buckets->items[index].key == key ? buckets->items[index].first : NULL;
}

static inline void hex_bucket_add(hex_bucket_list *buckets, int32_t key, hex_list_node *node) {
    size_t index = hex_bucket_index(buckets, key);
    if (index >= buckets->count || buckets->items[index].key != key) {
        if (buckets->count == buckets->capacity) hex_bucket_list_grow(buckets);
        for (size_t at = buckets->count++; at > index; at--) buckets->items[at] = buckets->items[at - 1];
        buckets->items[index] = (hex_bucket){.key = key};
    }
    hex_list_add(&buckets->items[index].first, node);
}

static inline void hex_bucket_remove(hex_bucket_list *buckets, int32_t key, const hex_list_node *node) {
    size_t index = hex_bucket_index(buckets, key);
    hex_list_remove(&buckets->items[index].first, node);
    if (buckets->items[index].first) return;
    for (buckets->count--; index < buckets->count; index++) buckets->items[index] = buckets->items[index + 1];
}

#endif
