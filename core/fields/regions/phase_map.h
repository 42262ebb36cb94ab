/* The world's cells as bit masks by phase, for the fields that work on regions. A row is sorted when it is first read
 * after a change, so only one thread may use a map. The field's writes go through it too, and are gathered for the
 * tick.
 */
#ifndef HEX_FIELDS_REGIONS_PHASE_MAP_H
#define HEX_FIELDS_REGIONS_PHASE_MAP_H

#include "fields/field.h"
#include "fields/regions/segments.h"
#include "grid/motion_record.h"

/* The stored stress of air that a region has taken in to grow. Such a cell wants no room. */
enum { HEX_RAREFIED = HEX_MAX_STRESS };
/* The bit of the stored stress of any other gas that has been in the open. Such a cell wants no more room than it has.
 */
enum { HEX_EXPANDED = 32 };

/* Kinds of cell, as bits of a set. */
enum {
    IS_GAS = 1,
    IS_LIQUID = 2,  /* one that is not in the air */
    IS_SPRAY = 4,   /* one that is */
    IS_SUBJECT = 8, /* of a block that the map's field is about, and not thrown or expanded; or rarefied air, if it asks
                       for that */
    IS_FLUID = IS_GAS | IS_LIQUID | IS_SPRAY,
    CELL_KINDS = 4
};

typedef struct hex_phase_row {
    uint32_t kinds[CELL_KINDS];
    uint32_t stale;
} hex_phase_row;

typedef struct hex_phase_chunk {
    hex_phase_row rows[CHUNK_ROWS];
    uint64_t round;       /* the last in which it was read */
    uint32_t new_planes;  /* those that the field has written to in this tick */
    bool has_new_records; /* likewise, where no cell has changed */
} hex_phase_chunk;

typedef struct hex_phase_map {
    const hex_fields *fields;
    hex_grid grid;
    uint8_t *kinds; /* by block */
    HEX_ARRAY(uint16_t) subjects;
    bool has_rarefied;         /* as a subject */
    uint8_t *has_subject;      /* by chunk: it has one, or has had since it was last noted whole */
    hex_phase_chunk **chunks;  /* null until one is read */
    HEX_ARRAY(int32_t) loaded; /* those that are not */
    uint64_t round;
    hex_sparse_mask written;
    HEX_ARRAY(int32_t) written_chunks;
} hex_phase_map;

/* During the field's `create`. False, with nothing to finish, if no block is a subject. */
bool hex_phase_map_init(hex_phase_map *map, const hex_fields *fields,
                        bool (*is_subject)(const hex_fields *fields, int32_t block), bool has_rarefied);
void hex_phase_map_finish(hex_phase_map *map);

/* Whether a change of these planes can change a cell's kind. */
static inline bool hex_changes_kinds(uint32_t planes) {
    return planes & (HEX_BLOCK_PLANES | 1 << HEX_PLANE_STRESS | 1 << HEX_PLANE_DIRECTION | 1 << HEX_PLANE_MOTION);
}

void hex_phase_map_note_chunk(hex_phase_map *map, int32_t chunk);
void hex_phase_map_note_cells(hex_phase_map *map, int32_t chunk, const hex_mask *cells);
void hex_phase_map_note_cell(hex_phase_map *map, hex_point at);

/* Begins a round, and frees the chunks that the last one did not read, if they are many. */
void hex_phase_map_next_round(hex_phase_map *map);

static inline bool hex_was_read(const hex_phase_map *map, int32_t chunk) {
    return map->chunks[chunk] && map->chunks[chunk]->round == map->round;
}

/* For the function that follows. */
const hex_phase_row *hex_sort_row(hex_phase_map *map, int32_t chunk, int row);

/* All the cells in a segment's row that are of any of the kinds. */
HEX_INLINE uint32_t hex_row_of(hex_phase_map *map, unsigned kinds, hex_segment segment) {
    const int32_t chunk = hex_segment_chunk(&map->grid, segment);
    if (chunk < 0) return 0;
    const int number = hex_segment_row(segment);
    const hex_phase_row *row = hex_was_read(map, chunk) ? &map->chunks[chunk]->rows[number] : NULL;
    if (!row || row->stale) row = hex_sort_row(map, chunk, number);
    uint32_t cells = 0;
    for (int kind = 0; kind < CELL_KINDS; kind++) cells |= kinds >> kind & 1 ? row->kinds[kind] : 0;
    return cells;
}

HEX_INLINE bool hex_is_of(hex_phase_map *map, unsigned kinds, hex_point at) {
    const hex_segment cell = hex_segment_of(at);
    return hex_row_of(map, kinds, cell) & cell.cells;
}

/* The cells that are of some kinds, or in a mask. Either may be left out. */
typedef struct hex_selection {
    hex_phase_map *map;
    unsigned kinds;
    const hex_sparse_mask *mask;
} hex_selection;

HEX_INLINE uint32_t hex_selected(hex_selection selection, hex_segment segment) {
    if (!segment.cells) return 0;
    return segment.cells & ((selection.kinds ? hex_row_of(selection.map, selection.kinds, segment) : 0) |
                            (selection.mask ? hex_sparse_row(selection.mask, segment) : 0));
}

/* Those of a segment's cells whose neighbour in a direction is selected. */
HEX_INLINE uint32_t hex_facing(hex_selection selection, hex_segment segment, int direction) {
    hex_segment parts[2];
    hex_shift_segment(segment, direction, parts);
    const uint32_t near = hex_selected(selection, parts[0]), far = hex_selected(selection, parts[1]);
    const int32_t step = hex_step_from(segment.z, direction).x;
    return step > 0 ? near >> 1 | far << (CHUNK_X - 1) : step < 0 ? near << 1 | far >> (CHUNK_X - 1) : near;
}

static inline hex_cell hex_cell_in(const hex_phase_map *map, hex_point at) {
    return hex_world_get(map->fields->world, at);
}

static inline uint16_t hex_block_in(const hex_phase_map *map, hex_point at) {
    const int32_t chunk = hex_grid_holds(&map->grid, at) ? hex_grid_chunk_of(&map->grid, at) : -1;
    return hex_chunk_block(hex_world_chunk(map->fields->world, chunk), hex_wrapped_index(at));
}

static inline const hex_properties *hex_properties_in(const hex_phase_map *map, hex_point at) {
    return &map->fields->world->registry->blocks[hex_block_in(map, at)].properties;
}

static inline bool hex_is_rarefied(hex_cell cell) { return cell.block == HEX_AIR && cell.stress == HEX_RAREFIED; }

/* The writes of one `advance` lie between these two. The second returns how many chunks it has added. */
void hex_begin_writes(hex_phase_map *map);
size_t hex_report_writes(hex_phase_map *map, hex_chunk_changes *changes);

/* The place must be in the world. */
void hex_write_cell(hex_phase_map *map, hex_point at, hex_cell cell);
/* For a write that the caller has made to some planes at a place, of which the rules and the other fields must hear. */
void hex_note_written(hex_phase_map *map, hex_point at, uint32_t planes);
/* For one of which only the world must hear. */
void hex_note_record_written(hex_phase_map *map, int32_t chunk);

#endif
