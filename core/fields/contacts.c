/* Finds where pieces touch, within a chunk or across one of its borders. */
#include "fields/bodies.h"

/* A sheet on its way. `own` holds the cells that are looked from, and `other` those that they touch. */
typedef struct finder {
    const hex_bodies *bodies;
    const hex_map *own, *other;
    hex_labeller *scratch;
    uint32_t draft_count, touch_count;
    uint32_t last_joint;
} finder;

/* A draft's key: the two pieces, the layer, and these. */
enum { KEY_ON_TOP = 1, KEY_OWN_IS_LIGHT = 2, KEY_LAYER = 2, KEY_OTHER = 16, KEY_OWN = 32 };

/* A slot is in use only if the draft that it names names it in turn. */
static hex_draft *draft_of(finder *job, uint64_t key) {
    hex_labeller *scratch = job->scratch;
    for (uint16_t slot = (uint16_t)(key * 0x9e3779b97f4a7c15U >> 48);; slot++) {
        hex_draft *draft = &scratch->drafts[scratch->slots[slot]];
        if (scratch->slots[slot] >= job->draft_count || draft->slot != slot) {
            scratch->slots[slot] = (uint16_t)job->draft_count;
            scratch->drafts[job->draft_count] = (hex_draft){.key = key, .slot = slot};
            return &scratch->drafts[job->draft_count++];
        }
        if (draft->key == key) return draft;
    }
}

static void add_touch(finder *job, uint16_t own, uint16_t other, int row, uint32_t cells, int direction) {
    uint16_t own_fluid = job->own->pieces[own].fluid, other_fluid = job->other->pieces[other].fluid;
    if (own_fluid == other_fluid) {
        job->last_joint = (uint32_t)own << 16 | other;
        draft_of(job, (uint64_t)own << KEY_OWN | (uint64_t)other << KEY_OTHER);
        return;
    }
    int32_t lead = job->bodies->weights[own_fluid] - job->bodies->weights[other_fluid];
    bool on_top = direction == HEX_TO_UP, light = lead < 0, turned = light && job->own == job->other;
    if (lead == 0 || (on_top && light)) return;
    hex_draft *draft =
        draft_of(job, (uint64_t)(turned ? other : own) << KEY_OWN | (uint64_t)(turned ? own : other) << KEY_OTHER |
                          (uint64_t)(row / CHUNK_Z) << KEY_LAYER | (light && !turned ? KEY_OWN_IS_LIGHT : 0) | on_top);
    job->scratch->touches[job->touch_count++] =
        (hex_touch){cells, draft->first_touch, (uint8_t)row, direction & 15, light};
    draft->first_touch = (uint16_t)job->touch_count;
}

HEX_INLINE void meet(finder *job, uint16_t own, uint16_t other, int row, uint32_t cells, int direction) {
    if (own == WALL || other == WALL) return;
    if (job->own == job->other ? own != other : job->last_joint != ((uint32_t)own << 16 | other))
        add_touch(job, own, other, row, cells, direction);
}

HEX_INLINE void meet_rows(finder *job, int row, int other_row, int shift, int direction) {
    const hex_runs *own = job->own->runs, *other = job->other->runs;
    const hex_stretches stretches = hex_stretches_of(own, row, other, other_row, shift);
    FOR_BITS (x, stretches.starts) {
        meet(job, own->labels[hex_run_at(own, row, (int)x)],
             other->labels[hex_run_at(other, other_row, (int)x + shift)], row, hex_stretch_at(stretches, (int)x),
             direction);
    }
}

static void meet_across(finder *job, int row, int other_row) {
    meet_rows(job, row, other_row, 0, hex_straight_across(row));
    meet_rows(job, row, other_row, hex_slant(row), hex_aslant_across(row));
}

/* Whether both rows are one run of the same label. */
static bool are_one(const hex_runs *runs, int row, int other_row) {
    return (runs->starts[row] | runs->starts[other_row]) == 1 &&
           runs->labels[runs->first[row]] == runs->labels[runs->first[other_row]];
}

static void find_within(finder *job) {
    const hex_runs *runs = job->own->runs;
    for (int row = 0; row < CHUNK_ROWS; row++) {
        if (runs->starts[row] != 1) meet_rows(job, row, row, 1, HEX_TO_SIDE);
        if (row % CHUNK_Z < CHUNK_Z - 1 && !are_one(runs, row, row + 1)) meet_across(job, row, row + 1);
        if (row + CHUNK_Z < CHUNK_ROWS && !are_one(runs, row, row + CHUNK_Z))
            meet_rows(job, row, row + CHUNK_Z, 0, HEX_TO_UP);
    }
}

static uint16_t last_label(const hex_runs *runs, int row) { return runs->labels[hex_run_at(runs, row, CHUNK_X - 1)]; }

HEX_INLINE void meet_ends(finder *job, uint16_t own, int row, int other_row, int side) {
    const hex_runs *other = job->other->runs;
    meet(job, own, other->labels[other->first[other_row]], row, 1U << (CHUNK_X - 1), HEX_TO_SIDE + side);
}

static void find_toward_x(finder *job) {
    for (int row = 0; row < CHUNK_ROWS; row++) {
        if (!(job->own->runs->open[row] >> (CHUNK_X - 1))) continue;
        uint16_t own = last_label(job->own->runs, row);
        meet_ends(job, own, row, row, 0);
        if (row & 1) meet_ends(job, own, row, row - 1, 5);
        if (row & 1 && row % CHUNK_Z < CHUNK_Z - 1) meet_ends(job, own, row, row + 1, 1);
    }
}

static void find_touches(finder *job, int which) {
    const hex_runs *plain = &job->bodies->all_fluid;
    if (which == WITHIN) {
        if (job->own->piece_count > 1) find_within(job);
    } else if (job->own->runs == plain && job->other->runs == plain &&
               job->own->pieces->fluid == job->other->pieces->fluid) {
        meet(job, 0, 0, 0, 0, HEX_STILL);
    } else if (which == TOWARD_X) {
        find_toward_x(job);
    } else if (which == TOWARD_Y) {
        for (int z = 0; z < CHUNK_Z; z++) meet_rows(job, CHUNK_ROWS - CHUNK_Z + z, z, 0, HEX_TO_UP);
    } else {
        for (int row = CHUNK_Z - 1; row < CHUNK_ROWS; row += CHUNK_Z)
            if (which == TOWARD_Z)
                meet_across(job, row, row - (CHUNK_Z - 1));
            else
                meet_ends(job, last_label(job->own->runs, row), row, row - (CHUNK_Z - 1), 1);
    }
}

static void fill_sheet(const finder *job, hex_sheet *sheet, int32_t chunk) {
    const int32_t bottom = hex_grid_origin(&job->bodies->world->grid, chunk).y;
    size_t size = job->touch_count * sizeof(hex_touch);
    sheet->count = job->draft_count;
    sheet->contacts = hex_new(1, sheet->count * sizeof(hex_contact) + size);
    const hex_touch *touches = memcpy(sheet->contacts + sheet->count, job->scratch->touches, size);
    for (uint32_t i = 0; i < sheet->count; i++) {
        uint64_t key = job->scratch->drafts[i].key;
        hex_contact *contact = &sheet->contacts[i];
        int own_end = key & KEY_OWN_IS_LIGHT ? LIGHT : HEAVY;
        contact->ends[own_end] = &job->own->pieces[(uint16_t)(key >> KEY_OWN)];
        contact->ends[!own_end] = &job->other->pieces[(uint16_t)(key >> KEY_OTHER)];
        contact->key = hex_contact_key(bottom + (int32_t)(key >> KEY_LAYER & (CHUNK_Y - 1)), key & KEY_ON_TOP);
        contact->chunk = chunk;
        contact->touches = touches;
        contact->first_touch = job->scratch->drafts[i].first_touch;
    }
}

void hex_find_contacts(hex_bodies *bodies, int32_t chunk, int which, hex_labeller *scratch) {
    const hex_grid *grid = &bodies->world->grid;
    hex_point at = hex_grid_place(grid, chunk), step = hex_sheet_step(which);
    int32_t other = hex_grid_index(grid, (hex_point){at.x + step.x, at.y + step.y, at.z + step.z});
    if (other < 0 || !bodies->maps[chunk].piece_count || !bodies->maps[other].piece_count) return;
    finder job = {bodies, &bodies->maps[chunk], &bodies->maps[other], scratch, .last_joint = UINT32_MAX};
    find_touches(&job, which);
    if (job.draft_count) fill_sheet(&job, &bodies->maps[chunk].sheets[which], chunk);
}
