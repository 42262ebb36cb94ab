/* Finds where the cells of one chunk touch unlike bodies, in the chunk or across its borders. */
#include "fields/vector/passes.h"

typedef struct finder {
    hex_bodies *bodies;
    hex_plot *plot;
    hex_labeller *scratch;
    size_t slots; /* of the hash table of contacts: each is 1 + an index, or 0 */
} finder;

/* A piece with no body is one by itself. */
HEX_INLINE uintptr_t identity(const hex_piece *piece) {
    return piece->body ? (uintptr_t)piece->body : (uintptr_t)piece;
}

HEX_INLINE uint32_t *slot_of(const finder *job, hex_piece *const ends[ENDS]) {
    const uintptr_t heavy = identity(ends[HEAVY]), light = identity(ends[LIGHT]);
    for (size_t slot = (heavy * 0x9e3779b97f4a7c15U + light) * 0xbf58476d1ce4e5b9U >> 40;; slot++) {
        uint32_t *found = &job->scratch->slots.items[slot & (job->slots - 1)];
        if (!*found) return found;
        const hex_contact *contact = &job->scratch->contacts.items[*found - 1];
        if (identity(contact->ends[HEAVY]) == heavy && identity(contact->ends[LIGHT]) == light) return found;
    }
}

static void grow_table(finder *job) {
    hex_labeller *scratch = job->scratch;
    job->slots = HEX_MAX(4 * job->slots, 64);
    memset(HEX_RESERVE(scratch->slots, job->slots), 0, job->slots * sizeof *scratch->slots.items);
    for (uint32_t i = 0; i < scratch->contacts.count; i++) *slot_of(job, scratch->contacts.items[i].ends) = i + 1;
}

HEX_INLINE hex_contact *contact_of(finder *job, hex_piece *const ends[ENDS]) {
    hex_labeller *scratch = job->scratch;
    if (2 * scratch->contacts.count >= job->slots) grow_table(job);
    uint32_t *slot = slot_of(job, ends);
    if (!*slot) {
        *HEX_PUSH(scratch->contacts) = (hex_contact){.ends = {ends[HEAVY], ends[LIGHT]}};
        *slot = (uint32_t)scratch->contacts.count;
    }
    return &scratch->contacts.items[*slot - 1];
}

/* Two pieces that touch. */
typedef struct pair {
    hex_piece *ends[ENDS];
    int32_t weights[ENDS];
    int own; /* the end that is the chunk's */
} pair;

/* False if they weigh the same. */
HEX_INLINE bool pair_up(const hex_bodies *bodies, hex_piece *own, hex_piece *other, pair *both) {
    const int32_t own_weight = bodies->weights[own->fluid], other_weight = bodies->weights[other->fluid];
    *both = own_weight > other_weight ? (pair){{own, other}, {own_weight, other_weight}, HEAVY}
                                      : (pair){{other, own}, {other_weight, own_weight}, LIGHT};
    return own_weight != other_weight;
}

/* The chunk's main piece against all the main pieces of one body, each with its kin. */
static void meet_mains(finder *job, const hex_map *own, const pair *both) {
    expanse other;
    hex_layers found = {0};
    const uint32_t layers = mains_of(job->bodies, job->plot, both->ends[!both->own]->body, &other);
    FOR_BITS (y, layers & kin_layers(own)) {
        uint32_t cells[KINDS][CHUNK_Z];
        FOR_WORDS (z) {
            const outlook near = look_round(&other, (int)y, z);
            const words mine = load_words(kin_rows(own) + (size_t)y * CHUNK_Z + z);
            store_words(cells[SIDE] + z, mine & any_side(near));
            store_words(cells[FLAT] + z,
                        mine & (both->own == HEAVY ? near.toward[HEX_TO_UP] : near.toward[HEX_TO_DOWN]));
        }
        for (int kind = 0; kind < KINDS; kind++) {
            if (!filled_rows(cells[kind])) continue;
            found.of[both->own][kind] |= (uint16_t)(1U << y);
            if (both->own == HEAVY) continue;
            keep_gaps(job->bodies, job->plot, (int)y, cells[kind], both->weights);
            found.of[GAPS][kind] |= (uint16_t)((filled_rows(cells[kind]) != 0) << y);
        }
    }
    if (!(found.of[both->own][SIDE] | found.of[both->own][FLAT])) return;
    hex_contact *contact = contact_of(job, both->ends);
    contact->main[both->own] = true;
    hex_add_layers(&contact->layers, &found);
}

static void find_among_mains(finder *job, hex_map *own, int other_phase) {
    const hex_body *seen[NEAR];
    int count = 0;
    for (int way = 0; way < NEAR; way++) {
        hex_piece *other = &hex_map_near(job->bodies, job->plot, way, other_phase)->main;
        bool known = !other->body;
        for (int i = 0; i < count; i++) known |= seen[i] == other->body;
        if (known) continue;
        seen[count++] = other->body;
        pair both;
        if (pair_up(job->bodies, &own->main, other, &both)) meet_mains(job, own, &both);
    }
}

HEX_INLINE void add_touch(finder *job, const pair *both, int row, uint32_t cells, int direction) {
    const int kind = direction >= HEX_TO_UP ? FLAT : SIDE;
    if (kind == FLAT && (direction == HEX_TO_UP) != (both->own == HEAVY)) return;
    hex_contact *contact = contact_of(job, both->ends);
    const uint16_t layer = (uint16_t)(1U << row / CHUNK_Z);
    contact->layers.of[both->own][kind] |= layer;
    if (both->own == LIGHT) {
        cells = gaps_among(job->bodies, job->plot, row, cells, both->weights);
        if (!cells) return;
        contact->layers.of[GAPS][kind] |= layer;
    }
    *HEX_PUSH(job->scratch->touches) =
        (hex_touch){cells, contact->first_touch[both->own] & 0xfffff, (uint8_t)row, direction & 15};
    contact->first_touch[both->own] = (uint32_t)job->scratch->touches.count;
}

/* The piece at a cell, and its cells in that row from there on: not all of them, but the first few. */
HEX_INLINE hex_piece *stretch_at(hex_map *map, int row, int x, uint32_t *cells) {
    *cells = kin_rows(map)[row];
    if (*cells >> x & 1) return &map->main;
    *cells = hex_run_from(map->lesser->cells.rows[row], map->lesser->starts.rows[row], x);
    return hex_numbered(map, hex_number_at(map, row, x));
}

/* Each of these cells has a neighbour of the other phase in the direction. */
HEX_INLINE void meet_in_row(finder *job, hex_map *own, int other_phase, int row, uint32_t cells, int direction) {
    static const uint8_t ways[AROUND] = {[4] = BELOW,  [9] = BEFORE_LEFT, [10] = BEFORE,      [12] = LEFT, [13] = SELF,
                                         [14] = RIGHT, [16] = AFTER,      [17] = AFTER_RIGHT, [22] = ABOVE};
    const hex_point step = hex_point_plus((hex_point){0, row / CHUNK_Z, row % CHUNK_Z}, hex_toward(direction));
    const int other_row = hex_wrapped_index(step) / CHUNK_X;
    while (cells) {
        const int x = __builtin_ctz(cells), way = ways[hex_around_of((hex_point){x + step.x, step.y, step.z})];
        uint32_t mine = 0, theirs = 0;
        hex_piece *piece = stretch_at(own, row, x, &mine);
        hex_piece *other = stretch_at(hex_map_near(job->bodies, job->plot, way, other_phase), other_row,
                                      (x + step.x) & (CHUNK_X - 1), &theirs);
        theirs = (unsigned)(x + step.x) >= CHUNK_X ? 1U << x : step.x > 0 ? theirs >> 1 : theirs << -step.x;
        pair both;
        if (pair_up(job->bodies, piece, other, &both)) add_touch(job, &both, row, cells & mine & theirs, direction);
        cells &= ~(mine & theirs);
    }
}

/* Wherever either cell is a notable piece's. */
static void find_among_lesser(finder *job, hex_map *own, int other_phase) {
    const uint32_t *none = job->bodies->no_cells.rows, *notable = own->lesser ? own->lesser->notable.rows : none;
    expanse mains, lesser;
    uint32_t layers = 0;
    for (int way = 0; way < NEAR; way++) {
        const hex_map *map = hex_map_near(job->bodies, job->plot, way, other_phase);
        const bool reaches = map->lesser && (way == SELF || map->lesser->cells.ways >> (way ^ 1) & 1);
        mains.rows[way] = kin_rows(map);
        lesser.rows[way] = reaches ? map->lesser->notable.rows : none;
        layers |= reaches ? layers_reached(way, map->lesser->notable_layers) : 0;
    }
    FOR_BITS (y, (layers & kin_layers(own)) | (own->lesser ? own->lesser->notable_layers : 0)) {
        uint32_t meeting[HEX_TO_DOWN + 1][CHUNK_Z], rows[HEX_TO_DOWN + 1] = {0};
        FOR_WORDS (z) {
            const size_t at = (size_t)y * CHUNK_Z + (size_t)z;
            const words own_lesser = load_words(notable + at), own_all = own_lesser | load_words(kin_rows(own) + at);
            const outlook near_main = look_round(&mains, (int)y, z), near_lesser = look_round(&lesser, (int)y, z);
#pragma GCC unroll 8
            for (int direction = HEX_TO_SIDE; direction <= HEX_TO_DOWN; direction++) {
                const words cells =
                    (own_lesser & near_main.toward[direction]) | (own_all & near_lesser.toward[direction]);
                store_words(meeting[direction] + z, cells);
                rows[direction] |= filled(cells) << z;
            }
        }
        for (int pass = 0; pass < HEX_TO_DOWN / 2; pass++)
            FOR_BITS (bit, rows[HEX_TO_SIDE + 2 * pass] | rows[HEX_TO_SIDE + 2 * pass + 1] << CHUNK_Z) {
                const int direction = HEX_TO_SIDE + 2 * pass + (int)(bit / CHUNK_Z), z = (int)(bit % CHUNK_Z);
                meet_in_row(job, own, other_phase, (int)y * CHUNK_Z + z, meeting[direction][z], direction);
            }
    }
}

/* One that spans two layers at most, as all of a level lake's do, has its layers for a key. */
static int32_t key_of(const hex_layers *layers, int32_t bottom) {
    const uint32_t all = hex_layers_of(layers, HEAVY) | hex_layers_of(layers, LIGHT), lowest = __builtin_ctz(all);
    if (all >> lowest > 3) return ROUGH;
    int32_t key = bottom + (int32_t)lowest;
    for (int set = 0; set < LAYER_SETS; set++)
        for (int kind = 0; kind < KINDS; kind++) key = key << 2 | layers->of[set][kind] >> lowest;
    return key;
}

static void keep_contacts(hex_plot *plot, const hex_labeller *scratch) {
    const size_t touches = scratch->touches.count * sizeof(hex_touch);
    const size_t size = scratch->contacts.count * sizeof(hex_contact) + touches;
    if (size > plot->size || size < plot->size / 8) {
        free(plot->contacts);
        plot->size = size + size / 2;
        plot->contacts = size ? hex_new_aligned_to(plot->size, 16) : NULL;
    }
    if (!size) return;
    plot->contact_count = (uint32_t)scratch->contacts.count;
    plot->touches = (hex_touch *)(plot->contacts + plot->contact_count);
    if (touches) memcpy(plot->touches, scratch->touches.items, touches);
    for (uint32_t i = 0; i < plot->contact_count; i++) {
        plot->contacts[i] = scratch->contacts.items[i];
        plot->contacts[i].chunk = plot->near[SELF];
        plot->contacts[i].key = key_of(&plot->contacts[i].layers, plot->origin.y);
    }
}

static void find_between(finder *job, int own_phase, int other_phase) {
    hex_map *own = &job->plot->maps[own_phase];
    if (own->fluid == WALL) return;
    find_among_mains(job, own, other_phase);
    find_among_lesser(job, own, other_phase);
}

void ISA(hex_find_contacts)(hex_bodies *bodies, int32_t chunk, hex_labeller *scratch) {
    finder job = {bodies, &bodies->plots[chunk], scratch, 0};
    scratch->contacts.count = scratch->touches.count = 0;
    find_between(&job, GAS, LIQUID);
    find_between(&job, LIQUID, GAS);
    if (liquids_meet(bodies, job.plot)) find_between(&job, LIQUID, LIQUID);
    keep_contacts(job.plot, scratch);
}
