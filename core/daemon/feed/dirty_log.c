/* Moves each dirty chunk to the newest place in the ring. */
#include "daemon/feed/dirty_log.h"

#include "base/memory.h"

static void start_afresh(hex_dirty_log *log, int32_t count) {
    free(log->items);
    log->items = hex_new((size_t)count + 1, sizeof *log->items);
    log->items[count] = (hex_dirty_entry){.older = count, .newer = count};
    log->count = count;
}

void hex_dirty_log_take(hex_dirty_log *log, hex_dirty *dirty) {
    if (log->count != dirty->capacity) start_afresh(log, dirty->capacity);
    log->round += dirty->count > 0;
    hex_dirty_entry *items = log->items, *end = &items[log->count];
    int32_t chunk = 0;
    for (unsigned reasons = 0; hex_dirty_take(dirty, &chunk, &reasons);) {
        hex_dirty_entry *entry = &items[chunk];
        if (hex_dirty_entry_reasons(entry, 0)) {
            items[entry->older].newer = entry->newer;
            items[entry->newer].older = entry->older;
        }
        entry->older = end->older;
        entry->newer = log->count;
        items[end->older].newer = chunk;
        end->older = chunk;
        if (reasons & HEX_DIRTY_CELLS) entry->cells = log->round;
        if (reasons & HEX_DIRTY_BORDER) entry->border = log->round;
    }
}

int32_t hex_dirty_log_first_since(const hex_dirty_log *log, uint64_t seen) {
    int32_t first = log->count;
    while (hex_dirty_entry_reasons(&log->items[log->items[first].older], seen)) first = log->items[first].older;
    return first;
}
