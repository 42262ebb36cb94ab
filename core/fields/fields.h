/* The fields: a liquid's stress and levelling, heat, and impurities. docs/architecture.md says what each does.
 * They keep nothing that does not follow from the cells, so a world that is stored and opened goes on the same. */
#ifndef HEX_FIELDS_FIELDS_H
#define HEX_FIELDS_FIELDS_H

#include "base/thread_pool.h"
#include "world/world.h"

typedef struct hex_fields hex_fields;

/* Gives the passes of one instruction set. */
typedef struct hex_field_passes hex_field_passes;
typedef const hex_field_passes *hex_field_code(void);

/* Told of the cells that the fields have changed in a chunk. */
typedef void hex_waker(void *context, int32_t chunk, const hex_mask *changed);

/* The world must outlive them. Set the engine before anything else. */
hex_fields *hex_fields_create(hex_world *world);
/* As hex_sim_restart. */
void hex_fields_restart(hex_fields *fields, hex_world *world);
void hex_fields_destroy(hex_fields *fields);
void hex_fields_set_engine(hex_fields *fields, hex_pool *pool, hex_field_code *code);

/* Reads the registry anew. `levelled` says, by block, which liquids to level. */
void hex_fields_set_blocks(hex_fields *fields, const bool *levelled);

void hex_fields_wake_all(hex_fields *fields);
void hex_fields_note_edit(hex_fields *fields, int32_t chunk);
/* An edit of one cell, which lies next to the chunks in the set `near`. */
void hex_fields_note_cell(hex_fields *fields, hex_point at, uint16_t old_block, uint16_t new_block, uint32_t near);
/* The rules changed these planes of these cells, which lie next to the chunks in the set `near`, or to fewer.
 * The mask must last until the fields have advanced. */
void hex_fields_note_writes(hex_fields *fields, const int32_t around[AROUND], const hex_mask *cells, uint32_t planes,
                            uint32_t near);

/* Takes in what was noted, as far as stress needs it. */
void hex_fields_prepare(hex_fields *fields);
/* Any thread may ask, and of any place. */
int hex_fields_stress(const hex_fields *fields, hex_point at);
/* Differs whenever a liquid's stress in or around the chunk does. */
uint64_t hex_fields_stress_stamp(const hex_fields *fields, int32_t chunk);
/* Whether advancing could change a cell, on this tick or a later one. */
bool hex_fields_can_move(hex_fields *fields);

/* Step 4 of the world's current tick is these three. The waker serves the last too. */
void hex_fields_link(hex_fields *fields);
void hex_fields_level(hex_fields *fields, hex_waker *wake, void *context);
void hex_fields_spread(hex_fields *fields);

#endif
