/* Searches through connected cells, a row at a time: flood fill, breadth-first search, and how much room a gas has. */
#ifndef HEX_FIELDS_REGIONS_SEARCHES_H
#define HEX_FIELDS_REGIONS_SEARCHES_H

#include "fields/regions/phase_map.h"

/* A flood fill. It goes as far as it can in the direction `first` before it turns aside. */
typedef struct hex_region_fill {
    hex_phase_map *map;
    unsigned kinds;
    hex_bounds bounds;
    int first;                /* HEX_TO_UP or HEX_TO_DOWN */
    hex_sparse_mask *visited; /* it enters none of these, and adds those that it enters */
    hex_segments *stack;
} hex_region_fill;

/* Forgets the cells that were waiting, and goes on from a seed. */
void hex_fill_from(const hex_region_fill *fill, hex_point seed);
/* Gives the next cells that it enters. False once there are none. */
bool hex_fill_next(const hex_region_fill *fill, hex_segment *entered);

/* A breadth-first search. Its layers depend on the cells alone. */
typedef struct hex_breadth_first {
    hex_sparse_mask visited;
    hex_segments layer, next; /* a row may be in a layer more than once */
} hex_breadth_first;

void hex_breadth_first_init(hex_breadth_first *search, const hex_grid *grid);
void hex_breadth_first_finish(hex_breadth_first *search);
/* The seeds are its first layer. */
void hex_search_from(hex_breadth_first *search, const hex_segment *seeds, size_t count);
/* Goes on to the cells of these kinds that touch the layer. Returns how many they are. */
int64_t hex_next_layer(hex_breadth_first *search, hex_phase_map *map, unsigned kinds);

/* A region of gas is open if it reaches the world's top layer, or has more cells than this. */
enum { HEX_MOST_SHUT_CELLS = 1 << 18 };

/* In a pocket, ordinary air keeps its volume. A room is so large that its air gives way. */
typedef enum hex_enclosure { HEX_IN_POCKET, HEX_IN_ROOM, HEX_IN_OPEN, HEX_ENCLOSURES } hex_enclosure;

/* The regions of gas that have been looked at since the cells last changed. */
typedef struct hex_gas_regions {
    hex_sparse_mask known[HEX_ENCLOSURES], visited;
    hex_segments stack, found;
} hex_gas_regions;

void hex_gas_regions_init(hex_gas_regions *regions, const hex_grid *grid);
void hex_gas_regions_finish(hex_gas_regions *regions);
void hex_forget_gas_regions(hex_gas_regions *regions);
/* For a cell of gas. If its region is shut, and was not known, all of its cells are then in `found`. */
hex_enclosure hex_enclosure_of(hex_gas_regions *regions, hex_phase_map *map, hex_point at);

#endif
