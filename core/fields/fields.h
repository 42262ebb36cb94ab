/* All the fields of a world, as the tick sees them. Each call goes to every running field: see field.h. */
#ifndef HEX_FIELDS_FIELDS_H
#define HEX_FIELDS_FIELDS_H

#include "fields/field.h"

/* Called when the field in this row of the table has taken a step, so that the step can be timed. */
typedef void hex_field_timer(void *context, int row);

/* The world must outlive them. None runs until the engine and then the blocks have been set. */
hex_fields *hex_fields_create(hex_world *world);
void hex_fields_destroy(hex_fields *fields);
void hex_fields_set_engine(hex_fields *fields, hex_pool *pool, hex_simd simd);
/* Makes every field anew from the registry, asleep. `requests` is by block, and may be null. */
void hex_fields_set_blocks(hex_fields *fields, const hex_field_requests *requests);
/* As hex_sim_restart. */
void hex_fields_restart(hex_fields *fields, hex_world *world);

void hex_fields_wake_all(hex_fields *fields);
void hex_fields_note_edit(hex_fields *fields, int32_t chunk);
void hex_fields_note_cell(hex_fields *fields, const hex_cell_change *change);
/* Once in each tick, before the fields advance. The list must last until they have. */
void hex_fields_note_rules(hex_fields *fields, const hex_chunk_changes *changes);

/* Before the rules. The timer may be null. */
void hex_fields_prepare(hex_fields *fields, hex_field_timer *timer, void *context);
bool hex_fields_can_move(hex_fields *fields);
/* Step 4 of the world's current tick. Returns what the fields wrote, which lasts until they are next called. */
const hex_chunk_changes *hex_fields_advance(hex_fields *fields, hex_field_timer *timer, void *context);

#endif
