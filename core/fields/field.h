/* What a field implements, and what it is given. A field is a mechanism that the engine runs after the rules in every
 * tick, such as levelling or diffusion. docs/fields.md says how to add one.
 *
 * A field's state is a cache: it must follow from the world, since it is thrown away and made anew when a world is
 * opened, restored or given other blocks. What does not follow from the cells, such as a velocity, goes in planes of
 * the field's own, which are rows in grid/planes.h. Those are its saved form: saves, undo, snapshots, the hash and
 * subscribers all go by that table, so a field has no function for any of them. */
#ifndef HEX_FIELDS_FIELD_H
#define HEX_FIELDS_FIELD_H

#include "base/thread_pool.h"
#include "grid/simd.h"
#include "world/world.h"

enum { HEX_MAX_FIELDS = 16, HEX_BLOCK_PLANES = 1 << HEX_PLANE_BLOCK | 1 << HEX_PLANE_BLOCK_HIGH };

typedef struct hex_fields hex_fields;

enum { HEX_DEFAULT_DRAG = HEX_ONE / 10 };

/* What a rule, or all the rules of a block, ask of the fields. */
typedef struct hex_field_requests {
    int32_t levels, flows;     /* 0 or 1. The second implies the first */
    int32_t drag;              /* a fraction */
    int32_t solid;             /* HEX_FIXED and so on */
    int32_t root_tag;          /* 1 + the tag of what it takes root in, or 0 */
    int32_t wind, wind_toward; /* a fraction of a cell a tick, and degrees */
    int32_t carried_tag;       /* 1 + the tag of what that wind carries, or 0 if it carries nothing */
    int32_t priority;          /* the highest, or 0 */
} hex_field_requests;

/* A hex_push of this tick's rules. */
typedef struct hex_piece_push {
    hex_point at;
    int32_t direction, force, speed;
} hex_piece_push;

typedef HEX_ARRAY(hex_piece_push) hex_pushes;

/* What the rules or a field have written to one chunk. */
typedef struct hex_chunk_change {
    int32_t chunk;
    uint32_t planes;       /* the set in which a cell may differ */
    uint32_t near;         /* a set of the chunks around, with all that hold a neighbour of such a cell */
    const hex_mask *cells; /* it must last until the tick ends */
} hex_chunk_change;

typedef HEX_ARRAY(hex_chunk_change) hex_chunk_changes;

/* An edit of one cell, as an agent makes it. */
typedef struct hex_cell_change {
    hex_point at;
    int32_t chunk;
    uint32_t near; /* as in hex_chunk_change */
    uint16_t old_block, new_block;
} hex_cell_change;

/* All are called on the tick's thread, with what `create` returned. Any but `create`, `destroy` and `advance` may be
 * null. No result may depend on the threads, the instruction set, or what has slept. */
typedef struct hex_field_type {
    const char *phase; /* under which `hexworld bench` shows the time of `prepare` and `advance` */

    /* Called anew whenever the registry changes. Null if the world has no use for the field, which then costs nothing.
     * `fields` outlives the state. */
    void *(*create)(const hex_fields *fields);
    void (*destroy)(void *state);
    /* After `create`, and whenever the pool or the instruction set may have changed. */
    void (*set_engine)(void *state);
    /* The world is another, with the same grid and an equal registry. Every chunk is noted next. */
    void (*restart)(void *state);

    /* A field looks only where it has been told of a change, and sleeps elsewhere. */
    /* Anything in the chunk may be new, and matter to the set `near` of those around. */
    void (*note_chunk)(void *state, int32_t chunk, uint32_t near);
    void (*note_cell)(void *state, const hex_cell_change *change);
    /* The writes of the rules, or of one other field. A field is not told of its own. */
    void (*note_writes)(void *state, const hex_chunk_change *changes, size_t count);
    /* Whether `advance` could write, on this tick or a later one. The world rests only if no field can. */
    bool (*can_move)(void *state);

    /* Brings up to date what the rules can read of the field. It must not write to the world. */
    void (*prepare)(void *state);
    /* Its step of the tick, after the rules and the fields above it in the table. Adds each chunk that it writes to
     * `changes`, by which the world, the other fields and the rules nearby hear of it. */
    void (*advance)(void *state, hex_chunk_changes *changes);
} hex_field_type;

/* table.c */
extern const hex_field_type *const hex_field_table[];
extern const int hex_field_count;

typedef struct hex_running_field {
    const hex_field_type *field;
    void *state;
    int row; /* in the table */
} hex_running_field;

/* The fields of one world. */
struct hex_fields {
    /* For a field to read. */
    hex_world *world;
    hex_pool *pool;
    hex_simd simd;
    const hex_field_requests *requests; /* during `create`, by block; null if there are no rules */
    const hex_mask **written;           /* by chunk, and one more: the cells that this tick's rules changed, or null */
    hex_pushes pushes;                  /* in no order; from the rules until they next run */

    /* For fields.c. */
    hex_running_field running[HEX_MAX_FIELDS];
    int running_count;
    const hex_chunk_changes *by_rules; /* in this tick */
    hex_chunk_changes by_fields;
};

/* Null if the field is not running. During `create`, only those above the caller in the table are. */
static inline void *hex_field_state(const hex_fields *fields, const hex_field_type *field) {
    for (int i = 0; i < fields->running_count; i++)
        if (fields->running[i].field == field) return fields->running[i].state;
    return NULL;
}

#endif
