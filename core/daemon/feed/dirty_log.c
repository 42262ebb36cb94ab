/* Moves each dirty chunk to the newest place in the ring. */
#include "daemon/feed/dirty_log.h"

#include "base/memory.h"

static void start_afresh(hex_stamps *stamps, int32_t count) {
    free(stamps->items);
    stamps->items = hex_new((size_t)count + 1, sizeof *stamps->items);
    stamps->items[count] = (hex_stamp){.older = count, .newer = count};
    stamps->count = count;
}

void hex_stamps_take(hex_stamps *stamps, hex_dirty *dirty) {
    if (stamps->count != dirty->capacity) start_afresh(stamps, dirty->capacity);
    stamps->round += dirty->count > 0;
    hex_stamp *items = stamps->items, *end = &items[stamps->count];
    int32_t chunk = 0;
    for (unsigned reasons = 0; hex_dirty_take(dirty, &chunk, &reasons);) {
        hex_stamp *stamp = &items[chunk];
        if (hex_stamp_reasons(stamp, 0)) {
            items[stamp->older].newer = stamp->newer;
            items[stamp->newer].older = stamp->older;
        }
        stamp->older = end->older;
        stamp->newer = stamps->count;
        items[end->older].newer = chunk;
        end->older = chunk;
        if (reasons & HEX_DIRTY_CELLS) stamp->cells = stamps->round;
        if (reasons & HEX_DIRTY_BORDER) stamp->border = stamps->round;
    }
}

int32_t hex_stamps_first_since(const hex_stamps *stamps, uint64_t seen) {
    int32_t first = stamps->count;
    while (hex_stamp_reasons(&stamps->items[stamps->items[first].older], seen)) first = stamps->items[first].older;
    return first;
}
