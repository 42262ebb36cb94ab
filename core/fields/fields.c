/* Runs the fields of the table in order, and tells each what the others, the rules and the edits have changed. */
#include "fields/fields.h"

#define FOR_FIELDS(each, fields)                                                                             \
    for (const hex_running_field *each = (fields)->running; /* NOLINT(bugprone-macro-parentheses): a name */ \
         (each) < (fields)->running + (fields)->running_count; (each)++)

hex_fields *hex_fields_create(hex_world *world) {
    hex_fields *fields = hex_new(1, sizeof *fields);
    fields->world = world;
    fields->written = hex_new((size_t)world->grid.count + 1, sizeof(const hex_mask *));
    return fields;
}

/* The last goes first, since it may use those above it. */
static void end_all(hex_fields *fields) {
    while (fields->running_count) {
        const hex_running_field *last = &fields->running[--fields->running_count];
        last->field->destroy(last->state);
    }
}

void hex_fields_destroy(hex_fields *fields) {
    if (!fields) return;
    end_all(fields);
    free(fields->written);
    free(fields->pushes.items);
    free(fields->by_fields.items);
    free(fields);
}

void hex_fields_set_engine(hex_fields *fields, hex_pool *pool, hex_simd simd) {
    fields->pool = pool;
    fields->simd = simd;
    FOR_FIELDS(each, fields)
    if (each->field->set_engine) each->field->set_engine(each->state);
}

void hex_fields_set_blocks(hex_fields *fields, const hex_field_requests *requests) {
    end_all(fields);
    fields->requests = requests;
    for (int row = 0; row < hex_field_count; row++) {
        void *state = hex_field_table[row]->create(fields);
        if (state) fields->running[fields->running_count++] = (hex_running_field){hex_field_table[row], state, row};
    }
    fields->requests = NULL;
    hex_fields_set_engine(fields, fields->pool, fields->simd);
}

/* The fields are brought up to date as after any edit, and so keep their memory. */
void hex_fields_restart(hex_fields *fields, hex_world *world) {
    fields->world = world;
    FOR_FIELDS(each, fields)
    if (each->field->restart) each->field->restart(each->state);
    hex_fields_wake_all(fields);
}

void hex_fields_wake_all(hex_fields *fields) {
    FOR_FIELDS(each, fields)
    for (int32_t chunk = 0; each->field->note_chunk && chunk < fields->world->grid.count; chunk++)
        each->field->note_chunk(each->state, chunk, 0);
}

void hex_fields_note_edit(hex_fields *fields, int32_t chunk) {
    FOR_FIELDS(each, fields)
    if (each->field->note_chunk) each->field->note_chunk(each->state, chunk, ALL_AROUND);
}

void hex_fields_note_cell(hex_fields *fields, const hex_cell_change *change) {
    FOR_FIELDS(each, fields)
    if (each->field->note_cell) each->field->note_cell(each->state, change);
}

/* `writer` is null for the rules. */
static void tell_others(hex_fields *fields, const hex_running_field *writer, const hex_chunk_change *changes,
                        size_t count) {
    FOR_FIELDS(each, fields)
    if (each != writer && each->field->note_writes) each->field->note_writes(each->state, changes, count);
}

void hex_fields_note_rules(hex_fields *fields, const hex_chunk_changes *changes) {
    fields->by_rules = changes;
    for (size_t i = 0; i < changes->count; i++) fields->written[changes->items[i].chunk] = changes->items[i].cells;
    if (changes->count) tell_others(fields, NULL, changes->items, changes->count);
}

void hex_fields_prepare(hex_fields *fields, hex_field_timer *timer, void *context) {
    FOR_FIELDS(each, fields) {
        if (!each->field->prepare) continue;
        each->field->prepare(each->state);
        if (timer) timer(context, each->row);
    }
}

/* The order does not change the answer. The last is asked first, since diffusion knows sooner than levelling. */
bool hex_fields_can_move(hex_fields *fields) {
    for (int i = fields->running_count; i-- > 0;) {
        const hex_running_field *each = &fields->running[i];
        if (each->field->can_move && each->field->can_move(each->state)) return true;
    }
    return false;
}

static void advance_one(hex_fields *fields, const hex_running_field *field) {
    hex_chunk_changes *changes = &fields->by_fields;
    const size_t first = changes->count;
    field->field->advance(field->state, changes);
    if (changes->count == first) return;
    /* A neighbour's mesh depends on nothing across its border but the blocks. */
    for (const hex_chunk_change *change = changes->items + first; change < changes->items + changes->count; change++)
        hex_world_note_change(fields->world, change->chunk, change->planes & HEX_BLOCK_PLANES ? change->near : 0);
    tell_others(fields, field, changes->items + first, changes->count - first);
}

const hex_chunk_changes *hex_fields_advance(hex_fields *fields, hex_field_timer *timer, void *context) {
    fields->by_fields.count = 0;
    FOR_FIELDS(each, fields) {
        advance_one(fields, each);
        if (timer) timer(context, each->row);
    }
    for (size_t i = 0; i < fields->by_rules->count; i++) fields->written[fields->by_rules->items[i].chunk] = NULL;
    return &fields->by_fields;
}
