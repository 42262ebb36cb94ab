/* Writes cells and their records, and keeps track of the chunks that have changed or may have a cell in flight. */
#include "fields/ballistics/ballistics.h"

void hex_watch_flights(hex_ballistics *all, int32_t chunk) {
    if (!all->chunks) {
        all->chunks = hex_new((size_t)all->fields->world->grid.count, sizeof *all->chunks);
        all->is_listed = hex_new((size_t)hex_stack_count(all), sizeof *all->is_listed);
    }
    if (all->chunks[chunk].may_hold) return;
    all->chunks[chunk].may_hold = true;
    const int32_t bottom = chunk % hex_stack_count(all);
    if (all->is_listed[bottom]) return;
    all->is_listed[bottom] = true;
    *HEX_PUSH(all->stacks) = (hex_flight_stack){.bottom = bottom};
}

void hex_note_flight(hex_ballistics *all, hex_flight_cell first, uint32_t cells, uint32_t planes) {
    hex_flight_chunk *chunk = &all->chunks[first.chunk_index];
    if (!chunk->may_hold) hex_watch_flights(all, first.chunk_index);
    if (!chunk->changed) chunk->changed = hex_new(1, sizeof *chunk->changed);
    chunk->changed->rows[first.index / CHUNK_X] |= cells << first.index % CHUNK_X;
    chunk->planes |= planes;
}

void hex_put_flight_byte(hex_ballistics *all, hex_flight_cell cell, int plane, uint8_t value) {
    if (hex_put_motion_byte(cell.chunk, plane, cell.index, value)) hex_note_flight(all, cell, 1, 1U << plane);
}

void hex_put_record(hex_ballistics *all, hex_flight_cell cell, const hex_motion_record *record) {
    hex_motion_record kept = *record;
    for (int axis = 0; axis < HEX_AXES; axis++)
        kept.speeds[axis] = HEX_CLAMP(kept.speeds[axis], -HEX_MOST_SPEED, HEX_MOST_SPEED);
    if (hex_write_motion(cell.chunk, cell.index, &kept)) hex_note_flight(all, cell, 1, HEX_MOTION_PLANES);
    if (kept.kind) hex_put_flight_byte(all, cell, HEX_PLANE_DIRECTION, hex_flight_direction(kept.speeds[HEX_Y]));
}
