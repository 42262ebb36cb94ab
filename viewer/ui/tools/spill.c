/* A flood fill that takes in one more layer at a time. */
#include "ui/tools/spill.h"

#include "base/memory.h"

enum { MOST_CELLS = 1000000 }; /* the default limit of the daemon's flood */

typedef HEX_ARRAY(hex_point) points;

typedef struct rising_flood {
    const hex_replica *replica;
    uint16_t block;
    hex_mask **seen;    /* by chunk; null for none */
    points open, above; /* to visit at this level, and at the next */
    int64_t cells;
} rising_flood;

hex_point hex_floor_under(const hex_replica *replica, hex_point at) {
    const uint16_t block = hex_replica_block(replica, at);
    while (at.y > 0 && hex_replica_block(replica, (hex_point){at.x, at.y - 1, at.z}) == block) at.y--;
    return at;
}

static void reach(rising_flood *flood, hex_point at, int32_t level) {
    if (hex_replica_block(flood->replica, at) != flood->block) return;
    hex_mask **seen = &flood->seen[hex_grid_chunk_of(&flood->replica->grid, at)];
    const int index = hex_wrapped_index(at);
    if (!*seen) *seen = hex_new(1, sizeof **seen);
    if (hex_mask_has(*seen, index)) return;
    (*seen)->rows[index / CHUNK_X] |= 1U << index % CHUNK_X;
    points *list = at.y > level ? &flood->above : &flood->open;
    *HEX_PUSH(*list) = at;
}

static bool holds_at(rising_flood *flood, int32_t level) {
    const hex_replica *replica = flood->replica;
    while (flood->open.count) {
        const hex_point at = flood->open.items[--flood->open.count];
        if (++flood->cells > MOST_CELLS) return false;
        for (int way = HEX_TO_SIDE; way <= HEX_TO_DOWN; way++) {
            const hex_point next = hex_point_plus(at, hex_toward(way));
            const bool is_inside = hex_grid_holds(&replica->grid, next);
            if (next.y == at.y && (!is_inside || !hex_replica_has_column(replica, next))) return false;
            if (is_inside) reach(flood, next, level);
        }
    }
    return true;
}

int32_t hex_brim_of(const hex_replica *replica, hex_point floor, int32_t top) {
    rising_flood flood = {.replica = replica,
                          .block = hex_replica_block(replica, floor),
                          .seen = hex_new((size_t)replica->grid.count, sizeof(hex_mask *))};
    int32_t level = floor.y;
    reach(&flood, floor, level);
    for (; level <= top && holds_at(&flood, level); level++) {
        const points emptied = flood.open;
        flood.open = flood.above;
        flood.above = emptied;
    }
    for (int32_t i = 0; i < replica->grid.count; i++) free(flood.seen[i]);
    free(flood.seen);
    free(flood.open.items);
    free(flood.above.items);
    return level - 1;
}
