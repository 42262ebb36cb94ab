/* Flood fill, breadth-first search, and the test of whether a gas is shut in. */
#include "fields/regions/searches.h"

enum { LEAST_ROOM = 512 };

/* The runs of `open` that hold a seed. */
static uint32_t spread(uint32_t seeds, uint32_t open) {
    seeds = (((open + seeds) ^ open) | seeds) & open;
    for (int step = 1; step < CHUNK_X; open &= open >> step, step *= 2) seeds |= seeds >> step & open;
    return seeds;
}

static inline void add_neighbours(hex_segments *list, hex_segment from, int last) {
    hex_segment *room = HEX_RESERVE(*list, HEX_MOST_NEIGHBOURS) + list->count;
    list->count += (size_t)hex_neighbours_of(from, last, room);
}

void hex_fill_from(const hex_region_fill *fill, hex_point seed) {
    fill->stack->count = 0;
    *HEX_PUSH(*fill->stack) = hex_segment_of(seed);
}

bool hex_fill_next(const hex_region_fill *fill, hex_segment *entered) {
    while (fill->stack->count) {
        const hex_segment seeds = fill->stack->items[--fill->stack->count];
        uint32_t open = hex_row_within(&fill->bounds, seeds);
        if (open & seeds.cells) open &= ~hex_sparse_row(fill->visited, seeds);
        if (open & seeds.cells) open &= hex_row_of(fill->map, fill->kinds, seeds);
        if (!(open & seeds.cells)) continue;
        *entered = hex_segment_with(seeds, spread(seeds.cells & open, open));
        hex_sparse_add(fill->visited, *entered);
        add_neighbours(fill->stack, *entered, fill->first);
        return true;
    }
    return false;
}

void hex_breadth_first_init(hex_breadth_first *search, const hex_grid *grid) {
    *search = (hex_breadth_first){0};
    hex_sparse_init(&search->visited, grid);
}

void hex_breadth_first_finish(hex_breadth_first *search) {
    hex_sparse_finish(&search->visited);
    free(search->layer.items);
    free(search->next.items);
}

void hex_search_from(hex_breadth_first *search, const hex_segment *seeds, size_t count) {
    hex_sparse_clear(&search->visited);
    search->layer.count = 0;
    hex_append_segments(&search->layer, seeds, count);
    FOR_EACH (const hex_segment, seed, search->layer) hex_sparse_add(&search->visited, *seed);
}

int64_t hex_next_layer(hex_breadth_first *search, hex_phase_map *map, unsigned kinds) {
    search->next.count = 0;
    FOR_EACH (const hex_segment, from, search->layer) {
        *HEX_PUSH(search->next) = hex_row_neighbours(*from);
        add_neighbours(&search->next, *from, HEX_TO_UP);
    }
    search->layer.count = 0;
    int64_t count = 0;
    FOR_EACH (hex_segment, next, search->next) {
        next->cells &= ~hex_sparse_row(&search->visited, *next);
        next->cells = hex_selected((hex_selection){map, kinds, NULL}, *next);
        hex_sparse_add(&search->visited, *next);
        hex_add_segment(&search->layer, *next);
        count += hex_cell_count(next->cells);
    }
    return count;
}

void hex_gas_regions_init(hex_gas_regions *regions, const hex_grid *grid) {
    *regions = (hex_gas_regions){0};
    hex_sparse_init(&regions->visited, grid);
    for (int i = 0; i < HEX_ENCLOSURES; i++) hex_sparse_init(&regions->known[i], grid);
}

void hex_gas_regions_finish(hex_gas_regions *regions) {
    hex_sparse_finish(&regions->visited);
    for (int i = 0; i < HEX_ENCLOSURES; i++) hex_sparse_finish(&regions->known[i]);
    free(regions->stack.items);
    free(regions->found.items);
}

void hex_forget_gas_regions(hex_gas_regions *regions) {
    for (int i = 0; i < HEX_ENCLOSURES; i++) hex_sparse_clear(&regions->known[i]);
}

/* A look to each side spares most rows of a cloud their own way up to the sky. */
static bool leads_into_open(const hex_gas_regions *regions, hex_segment segment) {
    const hex_selection open = {.mask = &regions->known[HEX_IN_OPEN]};
    return segment.y == open.mask->grid.size.y - 1 || hex_selected(open, segment) ||
           hex_facing(open, segment, HEX_TO_SIDE + 1) || hex_facing(open, segment, HEX_TO_SIDE + 4);
}

hex_enclosure hex_enclosure_of(hex_gas_regions *regions, hex_phase_map *map, hex_point at) {
    regions->found.count = 0;
    for (hex_enclosure known = 0; known < HEX_ENCLOSURES; known++)
        if (hex_sparse_has(&regions->known[known], at)) return known;
    const hex_region_fill fill = {map, IS_GAS, HEX_ALL_BOUNDS, HEX_TO_UP, &regions->visited, &regions->stack};
    hex_sparse_clear(&regions->visited);
    hex_fill_from(&fill, at);
    int32_t volume = 0;
    bool is_open = false;
    for (hex_segment segment; !is_open && hex_fill_next(&fill, &segment);) {
        *HEX_PUSH(regions->found) = segment;
        volume += hex_cell_count(segment.cells);
        is_open = volume > HEX_MOST_SHUT_CELLS || leads_into_open(regions, segment);
    }
    const hex_enclosure enclosure = is_open ? HEX_IN_OPEN : volume >= LEAST_ROOM ? HEX_IN_ROOM : HEX_IN_POCKET;
    FOR_EACH (const hex_segment, segment, regions->found) hex_sparse_add(&regions->known[enclosure], *segment);
    if (is_open) regions->found.count = 0;
    return enclosure;
}
