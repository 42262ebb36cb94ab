/* Sorts lists of segments, and keeps sparse masks. */
#include "fields/regions/segments.h"

/* An empty mask keeps the memory of no more chunks than this. */
enum { MOST_IDLE_CHUNKS = 1024 };

void hex_append_segments(hex_segments *list, const hex_segment *segments, size_t count) {
    if (!count) return;
    memcpy(HEX_RESERVE(*list, count) + list->count, segments, count * sizeof *segments);
    list->count += count;
}

static int by_place(const void *one, const void *other) {
    const hex_segment *a = one, *b = other;
    return a->y != b->y ? a->y - b->y : a->z != b->z ? a->z - b->z : a->x - b->x;
}

void hex_sort_segments(hex_segments *list, size_t first) {
    if (list->count <= first) return;
    hex_segment *items = list->items, *last = items + first;
    size_t sorted = first + 1;
    while (sorted < list->count && by_place(&items[sorted - 1], &items[sorted]) <= 0) sorted++;
    if (sorted < list->count) qsort(last, list->count - first, sizeof *items, by_place);
    for (const hex_segment *next = last + 1; next < items + list->count; next++) {
        if (by_place(last, next)) *++last = *next;
        last->cells |= next->cells;
    }
    list->count = (size_t)(last + 1 - items);
}

void hex_bounds_join(hex_bounds *bounds, const hex_bounds *more) {
    const hex_point low = bounds->low, high = bounds->high;
    bounds->low = (hex_point){HEX_MIN(low.x, more->low.x), HEX_MIN(low.y, more->low.y), HEX_MIN(low.z, more->low.z)};
    bounds->high =
        (hex_point){HEX_MAX(high.x, more->high.x), HEX_MAX(high.y, more->high.y), HEX_MAX(high.z, more->high.z)};
}

void hex_bounds_add(hex_bounds *bounds, hex_segment segment) {
    if (!segment.cells) return;
    const hex_point last = hex_segment_cell(segment, CHUNK_X - 1 - (uint32_t)__builtin_clz(segment.cells));
    hex_bounds_join(bounds, &(hex_bounds){hex_first_cell(segment), last});
}

hex_bounds hex_bounds_of(const hex_segment *segments, size_t count) {
    hex_bounds bounds = HEX_NO_BOUNDS;
    for (size_t i = 0; i < count; i++) hex_bounds_add(&bounds, segments[i]);
    return bounds;
}

void hex_sparse_init(hex_sparse_mask *mask, const hex_grid *grid) {
    *mask = (hex_sparse_mask){.grid = *grid, .chunks = hex_new((size_t)grid->count, sizeof(hex_mask *))};
}

static void free_chunks(hex_sparse_mask *mask) {
    FOR_EACH (const int32_t, chunk, mask->made) {
        free(mask->chunks[*chunk]);
        mask->chunks[*chunk] = NULL;
    }
    mask->made.count = 0;
    free(mask->rows.items);
    mask->rows = (hex_segments){0};
}

void hex_sparse_finish(hex_sparse_mask *mask) {
    free_chunks(mask);
    free(mask->made.items);
    free(mask->chunks);
}

void hex_sparse_clear(hex_sparse_mask *mask) {
    if (mask->made.count > MOST_IDLE_CHUNKS) free_chunks(mask);
    FOR_EACH (const hex_segment, row, mask->rows) hex_sparse_remove(mask, hex_segment_with(*row, UINT32_MAX));
    mask->rows.count = 0;
}

void hex_sparse_add(hex_sparse_mask *mask, hex_segment segment) {
    const int32_t chunk = hex_segment_chunk(&mask->grid, segment);
    if (chunk < 0 || !segment.cells) return;
    if (!mask->chunks[chunk]) {
        mask->chunks[chunk] = hex_new(1, sizeof(hex_mask));
        *HEX_PUSH(mask->made) = chunk;
    }
    uint32_t *row = &mask->chunks[chunk]->rows[hex_segment_row(segment)];
    if (!*row) *HEX_PUSH(mask->rows) = segment;
    *row |= segment.cells;
}

void hex_sparse_remove(hex_sparse_mask *mask, hex_segment segment) {
    const int32_t chunk = hex_segment_chunk(&mask->grid, segment);
    if (chunk >= 0 && mask->chunks[chunk]) mask->chunks[chunk]->rows[hex_segment_row(segment)] &= ~segment.cells;
}

/* A row that was emptied and filled again is listed twice. */
void hex_sparse_list(const hex_sparse_mask *mask, hex_segments *list) {
    FOR_EACH (const hex_segment, row, mask->rows)
        hex_add_segment(list, hex_segment_with(*row, hex_sparse_row(mask, *row)));
}
