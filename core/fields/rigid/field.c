/* Rigid pieces as a field: its life, the changes that wake it, and the sweep over the pieces that are awake. */
#include "fields/rigid/rigid.h"
#include "grid/draws.h"

static bool is_rigid(const hex_fields *fields, int32_t block) {
    return fields->requests[block].solid == HEX_RIGID &&
           fields->world->registry->blocks[block].properties.phase == HEX_SOLID;
}

enum { MASK_COUNT = 8 };

static void list_masks(hex_rigid *rigid, hex_sparse_mask *masks[MASK_COUNT]) {
    hex_sparse_mask *const all[MASK_COUNT] = {&rigid->doubts,    &rigid->claimed,      &rigid->rooted,
                                              &rigid->pushed,    &rigid->visited,      &rigid->piece.mask,
                                              &rigid->step.mask, &rigid->step.assigned};
    memcpy(masks, all, sizeof all);
}

static void *create(const hex_fields *fields) {
    hex_phase_map map;
    if (!hex_phase_map_init(&map, fields, is_rigid, false)) return NULL;
    const hex_registry *registry = fields->world->registry;
    hex_rigid *rigid = hex_new(1, sizeof *rigid);
    rigid->map = map;
    rigid->requests = hex_copy(fields->requests, (size_t)registry->block_count * sizeof *fields->requests);
    const int32_t body = hex_registry_block(registry, HEX_BODY_NAME);
    if (body != HEX_NO_BLOCK) rigid->requests[body].solid = HEX_LOOSE, rigid->map.kinds[body] &= (uint8_t)~IS_SUBJECT;
    FOR_EACH (const uint16_t, block, map.subjects) rigid->has_roots |= fields->requests[*block].root_tag != 0;
    rigid->flowing = hex_find_flowing(registry, fields->requests);
    rigid->sleepers = hex_new((size_t)map.grid.count, sizeof(hex_chunk_sleepers *));
    hex_sparse_mask *masks[MASK_COUNT];
    list_masks(rigid, masks);
    for (int i = 0; i < MASK_COUNT; i++) hex_sparse_init(masks[i], &map.grid);
    hex_gas_regions_init(&rigid->regions, &map.grid);
    hex_breadth_first_init(&rigid->search, &map.grid);
    return rigid;
}

static void destroy(void *state) {
    hex_rigid *rigid = state;
    hex_free_sleepers(rigid);
    hex_sparse_mask *masks[MASK_COUNT];
    list_masks(rigid, masks);
    for (int i = 0; i < MASK_COUNT; i++) hex_sparse_finish(masks[i]);
    hex_gas_regions_finish(&rigid->regions);
    hex_breadth_first_finish(&rigid->search);
    hex_phase_map_finish(&rigid->map);
    const hex_step *step = &rigid->step;
    void *const owned[] = {rigid->requests,
                           rigid->flowing,
                           rigid->seeds.items,
                           rigid->strays.items,
                           rigid->moved_cells.items,
                           rigid->stack.items,
                           rigid->moves.items,
                           rigid->piece.cells.items,
                           rigid->piece.outer.items,
                           rigid->wetting.regions.items,
                           rigid->wetting.segments.items,
                           rigid->layers.items,
                           step->moving.items,
                           step->entered.items,
                           step->vacated.items,
                           step->part.items,
                           step->liquids.items,
                           step->wet_places.items,
                           step->spare.items,
                           step->gases.items,
                           step->dry_places.items,
                           step->writes.items,
                           step->surfaces.items};
    for (size_t i = 0; i < HEX_COUNT(owned); i++) free(owned[i]);
    free(rigid);
}

/* The pressure is made after this field, so that a piston has given way before a wall is tried. */
static void set_engine(void *state) {
    hex_rigid *rigid = state;
    rigid->pressure = hex_field_state(rigid->map.fields, &hex_pressure_field);
}

static bool is_near_subject(const hex_rigid *rigid, int32_t chunk, uint32_t near) {
    if (rigid->map.has_subject[chunk]) return true;
    if (!(near & ~(1U << AROUND_SELF))) return false;
    int32_t around[AROUND];
    hex_grid_around(&rigid->map.grid, chunk, around);
    FOR_BITS (which, near)
        if (around[which] >= 0 && rigid->map.has_subject[around[which]]) return true;
    return false;
}

/* `cells` is null for all. */
static void note(hex_rigid *rigid, int32_t chunk, uint32_t near, const hex_mask *cells) {
    if (rigid->sleepers[chunk]) hex_wake_sleepers(rigid, chunk, cells);
    if (!is_near_subject(rigid, chunk, near)) return;
    const hex_point origin = hex_grid_origin(&rigid->map.grid, chunk);
    for (int row = 0; row < CHUNK_ROWS; row++)
        if (!cells || cells->rows[row])
            hex_sparse_add(&rigid->doubts, hex_row_segment(origin, row, cells ? cells->rows[row] : UINT32_MAX));
}

static void note_chunk(void *state, int32_t chunk, uint32_t near) {
    hex_rigid *rigid = state;
    rigid->is_moving = false;
    hex_phase_map_note_chunk(&rigid->map, chunk);
    rigid->map.has_subject[chunk] |= hex_world_only_byte(rigid->map.fields->world, chunk, HEX_PLANE_MOTION) != 0;
    note(rigid, chunk, near, NULL);
}

static void note_cell(void *state, const hex_cell_change *change) {
    hex_rigid *rigid = state;
    hex_phase_map_note_cell(&rigid->map, change->at);
    if (!rigid->sleepers[change->chunk] && !is_near_subject(rigid, change->chunk, change->near)) return;
    const hex_segment cell = hex_segment_of(change->at);
    hex_mask cells = {{0}};
    cells.rows[hex_segment_row(cell)] = cell.cells;
    note(rigid, change->chunk, change->near, &cells);
}

static void note_writes(void *state, const hex_chunk_change *changes, size_t count) {
    hex_rigid *rigid = state;
    for (const hex_chunk_change *change = changes; change < changes + count; change++) {
        if (!hex_changes_kinds(change->planes)) continue;
        hex_phase_map_note_cells(&rigid->map, change->chunk, change->cells);
        note(rigid, change->chunk, change->near, change->cells);
    }
}

/* The wind follows the cells only now. */
static void prepare(void *state) {
    hex_rigid *rigid = state;
    const uint64_t version = rigid->map.fields->world->last_version;
    if (version != rigid->prepared_version) hex_wake_far_sleepers(rigid);
    rigid->prepared_version = version;
}

static void keep_awake(hex_rigid *rigid) {
    for (size_t i = 0; i < rigid->piece.cargo_end; i++) hex_sparse_add(&rigid->doubts, rigid->piece.outer.items[i]);
}

/* Returns whether the piece can move. */
static bool examine(hex_rigid *rigid, hex_point seed, bool probing) {
    const hex_piece *piece = &rigid->piece;
    if (!hex_find_piece(rigid, seed)) {
        FOR_EACH (const hex_segment, segment, piece->cells) hex_sparse_add(&rigid->rooted, *segment);
        return false;
    }
    hex_survey_piece(rigid);
    FOR_EACH (const hex_segment, segment, piece->cells) hex_sparse_add(&rigid->claimed, *segment);
    for (size_t i = piece->rigid_end; i < piece->cargo_end; i++) hex_sparse_add(&rigid->claimed, piece->outer.items[i]);
    const hex_world *world = rigid->map.fields->world;
    const hex_point first = hex_first_cell(piece->outer.items[0]);
    hex_piece_move move = {.first = rigid->moved_cells.count,
                           .count = piece->cells.count,
                           .outer_count = piece->rigid_end,
                           .rank = hex_mix(rigid->key, hex_place_number(first))};
    move.is_in_order = hex_read_piece_motion(rigid, &move.speed, &move.shift);
    hex_measure_wetting(rigid, &piece->outer, &piece->mask);
    const bool is_wet = rigid->wetting.regions.count > 0;
    const hex_loads loads = hex_find_loads(rigid, move.shift);
    const bool moves = hex_accelerate(rigid, &loads, &move) || !move.is_in_order;
    if (!moves && !loads.is_pushed) {
        hex_put_to_sleep(rigid, is_wet);
    } else if (!moves || probing || !hex_focus_is_due(&world->focus, first, world->tick)) {
        keep_awake(rigid);
    } else {
        hex_append_segments(&rigid->moved_cells, piece->cells.items, piece->cells.count);
        hex_append_segments(&rigid->moved_cells, piece->outer.items, piece->rigid_end);
        *HEX_PUSH(rigid->moves) = move;
    }
    return moves;
}

static uint32_t unseen_cells(hex_rigid *rigid, hex_segment segment) {
    const uint32_t cells = hex_selected(hex_of_kinds(rigid, IS_SUBJECT), segment);
    return cells ? cells & ~hex_sparse_row(&rigid->claimed, segment) & ~hex_sparse_row(&rigid->rooted, segment) : 0;
}

/* What touches a rigid cell is of the same piece, so only the others' neighbours are looked at. */
static bool examine_near(hex_rigid *rigid, hex_segment doubt, bool probing) {
    hex_segment near[HEX_MOST_NEIGHBOURS + 2] = {doubt};
    int count = 1;
    if ((doubt.cells &= ~hex_row_of(&rigid->map, IS_SUBJECT, doubt))) {
        near[count++] = hex_row_neighbours(doubt);
        count += hex_neighbours_of(doubt, HEX_TO_UP, near + count);
    }
    bool can_move = false;
    for (hex_segment *part = near; part < near + count; part++)
        while ((part->cells = unseen_cells(rigid, *part))) can_move |= examine(rigid, hex_first_cell(*part), probing);
    return can_move;
}

static void take_seeds(hex_rigid *rigid) {
    hex_sparse_clear(&rigid->pushed);
    FOR_EACH (const hex_piece_push, push, rigid->map.fields->pushes) {
        if (!hex_is_of(&rigid->map, IS_SUBJECT, push->at)) continue;
        hex_sparse_add(&rigid->pushed, hex_segment_of(push->at));
        hex_sparse_add(&rigid->doubts, hex_segment_of(push->at));
    }
    rigid->seeds.count = 0;
    hex_sparse_list(&rigid->doubts, &rigid->seeds);
    hex_sparse_clear(&rigid->doubts);
}

/* Returns whether anything can move. It leaves the moves, and the records that no piece owns. */
static bool sweep(hex_rigid *rigid, bool probing) {
    const hex_world *world = rigid->map.fields->world;
    rigid->moves.count = rigid->moved_cells.count = rigid->strays.count = 0;
    hex_check_sleepers(rigid);
    if (!rigid->doubts.rows.count && !rigid->map.fields->pushes.count) return false;
    rigid->key = hex_stream_bits(hex_stream_of(world->seed, world->tick, HEX_PIECE_SALT));
    hex_forget_gas_regions(&rigid->regions);
    take_seeds(rigid);
    bool can_move = false;
    FOR_EACH (const hex_segment, seed, rigid->seeds) can_move |= examine_near(rigid, *seed, probing);
    FOR_EACH (const hex_segment, seed, rigid->seeds) {
        const hex_segment unclaimed = hex_segment_with(*seed, seed->cells & ~hex_sparse_row(&rigid->claimed, *seed));
        const hex_segment strays = hex_segment_with(*seed, hex_recorded_cells(rigid, unclaimed));
        hex_add_segment(&rigid->strays, strays);
        hex_sparse_add(&rigid->doubts, strays);
    }
    hex_sparse_clear(&rigid->claimed);
    hex_sparse_clear(&rigid->rooted);
    return can_move || rigid->strays.count;
}

static bool can_move(void *state) {
    hex_rigid *rigid = state;
    if (rigid->is_moving || sweep(rigid, true)) return true;
    hex_phase_map_next_round(&rigid->map);
    return false;
}

static int by_rank(const void *one, const void *other) {
    const hex_piece_move *a = one, *b = other;
    return (a->rank > b->rank) - (a->rank < b->rank);
}

static void advance(void *state, hex_chunk_changes *changes) {
    hex_rigid *rigid = state;
    hex_begin_writes(&rigid->map);
    hex_phase_map_next_round(&rigid->map);
    rigid->is_moving = false;
    if (!sweep(rigid, false)) return;
    FOR_EACH (const hex_segment, strays, rigid->strays) hex_clear_records(rigid, *strays);
    if (rigid->moves.count) qsort(rigid->moves.items, rigid->moves.count, sizeof(hex_piece_move), by_rank);
    FOR_EACH (hex_piece_move, move, rigid->moves) {
        hex_make_move(rigid, move);
        keep_awake(rigid);
        rigid->is_moving |= move->speed.of[HEX_Q] || move->speed.of[HEX_R] || move->speed.of[HEX_Y];
    }
    for (size_t added = hex_report_writes(&rigid->map, changes); added; added--) {
        const hex_chunk_change *change = &changes->items[changes->count - added];
        note(rigid, change->chunk, change->near, change->cells);
    }
}

const hex_field_type hex_rigid_field = {.phase = "pieces",
                                        .create = create,
                                        .destroy = destroy,
                                        .set_engine = set_engine,
                                        .note_chunk = note_chunk,
                                        .note_cell = note_cell,
                                        .note_writes = note_writes,
                                        .can_move = can_move,
                                        .prepare = prepare,
                                        .advance = advance};
