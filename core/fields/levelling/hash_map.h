/* A hash map from 64-bit keys, such as places, to numbers. It is emptied in constant time. */
#ifndef HEX_FIELDS_LEVELLING_HASH_MAP_H
#define HEX_FIELDS_LEVELLING_HASH_MAP_H

#include "base/memory.h"
#include "base/mix.h"

typedef struct hex_hash_slot {
    uint64_t key, generation; /* the slot is free unless the second is 1 + the map's */
    uint32_t value;
} hex_hash_slot;

/* All zero is an empty one. Free `slots` when done. */
typedef struct hex_hash_map {
    hex_hash_slot *slots;
    size_t count, capacity;
    uint64_t generation;
} hex_hash_map;

static inline void hex_hash_clear(hex_hash_map *map) {
    map->generation++;
    map->count = 0;
}

static inline hex_hash_slot *hex_hash_slot_of(const hex_hash_map *map, uint64_t key) {
    for (size_t at = hex_mix(0, key);; at++) {
        hex_hash_slot *slot = &map->slots[at & (map->capacity - 1)];
        if (slot->generation <= map->generation || slot->key == key) return slot;
    }
}

/* 0 if it has no such key. */
static inline uint32_t hex_hash_get(const hex_hash_map *map, uint64_t key) {
    if (!map->count) return 0;
    const hex_hash_slot *slot = hex_hash_slot_of(map, key);
    return slot->generation > map->generation ? slot->value : 0;
}

static inline void hex_hash_grow(hex_hash_map *map) {
    const hex_hash_map old = *map;
    map->capacity = HEX_MAX(2 * old.capacity, 64);
    map->slots = hex_new(map->capacity, sizeof *map->slots);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].generation > old.generation) *hex_hash_slot_of(map, old.slots[i].key) = old.slots[i];
    free(old.slots);
}

/* The key's value, which is 0 if the key is new. It stays in place until the next call. */
static inline uint32_t *hex_hash_at(hex_hash_map *map, uint64_t key) {
    if (2 * map->count >= map->capacity) hex_hash_grow(map);
    hex_hash_slot *slot = hex_hash_slot_of(map, key);
    if (slot->generation <= map->generation) {
        *slot = (hex_hash_slot){key, map->generation + 1, 0};
        map->count++;
    }
    return &slot->value;
}

#endif
