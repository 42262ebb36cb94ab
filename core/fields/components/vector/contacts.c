/* Finds where the cells of one chunk touch unlike components, in the chunk or across its borders. */
#include "fields/components/vector/surface_contacts.h"

/* Two local components that touch. */
typedef struct pair {
    hex_local_component *ends[ENDS];
    int32_t weights[ENDS];
    int own; /* the end that is the chunk's */
} pair;

/* False if they weigh the same. */
HEX_INLINE bool pair_up(const hex_components *components, hex_local_component *own, hex_local_component *other,
                        pair *both) {
    const int32_t own_weight = components->weights[own->fluid], other_weight = components->weights[other->fluid];
    *both = own_weight > other_weight ? (pair){{own, other}, {own_weight, other_weight}, HEAVY}
                                      : (pair){{other, own}, {other_weight, own_weight}, LIGHT};
    return own_weight != other_weight;
}

/* The chunk's main local against all the main locals of one component, each with its merged minors. */
static void meet_mains(finder *job, const hex_label_map *own, const pair *both) {
    mask_stencil other;
    hex_layers found = {0};
    const uint32_t layers = mains_of(job->components, job->labels, both->ends[!both->own]->component, &other);
    FOR_BITS (y, layers & merged_layers(own)) {
        uint32_t cells[KINDS][CHUNK_Z];
        FOR_WORDS (z) {
            const neighbours near = neighbours_in(&other, (int)y, z);
            const words mine = load_words(merged_rows(own) + (size_t)y * CHUNK_Z + z);
            store_words(cells[SIDE] + z, mine & any_side(near));
            store_words(cells[VERTICAL] + z,
                        mine & (both->own == HEAVY ? near.toward[HEX_TO_UP] : near.toward[HEX_TO_DOWN]));
        }
        for (int kind = 0; kind < KINDS; kind++) {
            if (!filled_rows(cells[kind])) continue;
            found.of[both->own][kind] |= (uint16_t)(1U << y);
            if (both->own == HEAVY) continue;
            keep_gaps(job->components, job->labels, (int)y, cells[kind], both->weights);
            found.of[GAPS][kind] |= (uint16_t)((filled_rows(cells[kind]) != 0) << y);
        }
    }
    if (!(found.of[both->own][SIDE] | found.of[both->own][VERTICAL])) return;
    const uint32_t index = contact_of(job, both->ends[HEAVY], both->ends[LIGHT]);
    hex_contact *contact = &job->scratch->contacts.items[index];
    contact->main[both->own] = true;
    hex_add_layers(&contact->layers, &found);
}

static void find_among_mains(finder *job, hex_label_map *own, int other_phase) {
    const hex_component *seen[NEAR];
    int count = 0;
    for (int way = 0; way < NEAR; way++) {
        hex_local_component *other = &hex_map_near(job->components, job->labels, way, other_phase)->main;
        bool known = !other->component;
        for (int i = 0; i < count; i++) known |= seen[i] == other->component;
        if (known) continue;
        seen[count++] = other->component;
        pair both;
        if (pair_up(job->components, &own->main, other, &both)) meet_mains(job, own, &both);
    }
}

/* A layer in which separate minors meet others. */
typedef struct meeting {
    hex_label_map *own, *others[NEAR];
    uint32_t cells[HEX_TO_DOWN + 1][CHUNK_Z]; /* by direction */
    uint32_t gaps[CHUNK_Z];                   /* if the end is LIGHT */
} meeting;

/* There must be room for it. A light end's has only the gaps, which may be none. */
SPECIALISED void add_touch(finder *job, hex_local_component *const ends[ENDS], int end, hex_touch touch) {
    hex_label_scratch *scratch = job->scratch;
    const uint32_t index = contact_of(job, ends[HEAVY], ends[LIGHT]), layer = 1U << touch.row / CHUNK_Z;
    const int kind = touch.direction >= HEX_TO_UP ? VERTICAL : SIDE;
    hex_contact *contact = &scratch->contacts.items[index];
    contact->layers.of[end][kind] |= (uint16_t)layer;
    if (end == LIGHT) contact->layers.of[GAPS][kind] |= (uint16_t)(layer * (touch.cells != 0));
    contact->touch_counts[end] += touch.cells != 0;
    scratch->touches.items[scratch->touches.count] = (hex_pending_touch){touch, index * ENDS + (uint32_t)end};
    scratch->touches.count += touch.cells != 0;
}

static void weigh_and_add(finder *job, hex_local_component *own, hex_local_component *other, hex_touch touch) {
    pair both;
    if (!pair_up(job->components, own, other, &both) ||
        touch.direction == (both.own == HEAVY ? HEX_TO_DOWN : HEX_TO_UP))
        return;
    if (both.own == LIGHT) touch.cells = gaps_among(job->components, job->labels, touch.row, touch.cells, both.weights);
    add_touch(job, both.ends, both.own, touch);
}

/* The local component at a cell, and its cells in that row from there on: not all of them, but the first few. */
HEX_INLINE hex_local_component *stretch_at(hex_label_map *map, int row, int x, uint32_t *cells) {
    hex_minors *minors = map->minors;
    *cells = merged_rows(map)[row];
    if (*cells >> x & 1) return &map->main;
    const hex_run *run = hex_run_of(minors, row, x);
    *cells = run->cells;
    return &minors->locals[run->label];
}

/* Takes the first stretch out of a row's cells that meet in a direction. Returns whether that was the last. */
HEX_INLINE bool meet_in_row(finder *job, meeting *layer, int end, int y, int z, int direction) {
    static const uint8_t ways[AROUND] = {[4] = BELOW,  [9] = BEFORE_LEFT, [10] = BEFORE,      [12] = LEFT, [13] = SELF,
                                         [14] = RIGHT, [16] = AFTER,      [17] = AFTER_RIGHT, [22] = ABOVE};
    const uint32_t cells = layer->cells[direction][z];
    const int x = __builtin_ctz(cells), row = y * CHUNK_Z + z;
    const hex_point to = hex_point_plus((hex_point){x, y, z}, hex_toward(direction));
    uint32_t mine = 0, theirs = 0;
    hex_local_component *own = stretch_at(layer->own, row, x, &mine);
    hex_local_component *other = stretch_at(layer->others[ways[hex_around_of(to)]], hex_wrapped_index(to) / CHUNK_X,
                                            to.x & (CHUNK_X - 1), &theirs);
    /* Unless liquids meet, a whole run is between the same two local components, and the next need not wait for these.
     */
    const uint32_t past_border = to.x < x ? 1U << 1 : to.x > x ? 1U << (CHUNK_X - 1) : 0;
    uint32_t stretch = hex_run_from(cells, past_border, x);
    if (end == ENDS) stretch &= mine & theirs >> (to.x & (CHUNK_X - 1)) << x;
    hex_touch touch = {stretch, (uint8_t)row, (uint8_t)direction};
    const bool done = !(layer->cells[direction][z] = cells & ~touch.cells);
    if (end == LIGHT) touch.cells &= layer->gaps[z];
    if (end == ENDS)
        weigh_and_add(job, own, other, touch);
    else
        add_touch(job, (hex_local_component *[ENDS]){end == HEAVY ? own : other, end == HEAVY ? other : own}, end,
                  touch);
    return done;
}

SPECIALISED void meet_in_layer(finder *job, meeting *layer, int end, int y) {
    HEX_RESERVE(job->scratch->touches, (size_t)HEX_TO_DOWN * CHUNK_LAYER + 1);
    for (int direction = HEX_TO_SIDE; direction <= HEX_TO_DOWN; direction++) {
        if (end != ENDS && direction == (end == HEAVY ? HEX_TO_DOWN : HEX_TO_UP)) continue;
        for (uint32_t rows = filled_rows(layer->cells[direction]); rows;)
            rows &= rows - meet_in_row(job, layer, end, y, __builtin_ctz(rows), direction);
    }
}

/* The end that the chunk's cells are, if it has a liquid and no other is near. Otherwise ENDS: each touch is weighed.
 */
static int end_for(const finder *job, int own_phase) {
    const uint16_t liquid = job->labels->maps[LIQUID].fluid;
    if (liquid == WALL || liquids_meet(job->components, job->labels) || !job->components->weights[liquid]) return ENDS;
    return own_phase == LIQUID ? HEAVY : LIGHT;
}

static bool has_separate(const hex_label_map *map) { return map->minors && map->minors->separate_layers; }

/* Wherever either cell is a separate minor's. */
static void find_among_minors(finder *job, int own_phase, int other_phase) {
    meeting layer;
    hex_label_map *own = layer.own = &job->labels->maps[own_phase];
    const uint32_t *none = job->components->no_cells.rows, *separate = own->minors ? own->minors->separate.rows : none;
    mask_stencil mains, minors;
    const hex_component *done = job->surface_done && own_phase == LIQUID ? job->labels->maps[GAS].main.component : NULL;
    uint32_t layers = 0, main_layers = 0;
    for (int way = 0; way < NEAR; way++) {
        const hex_label_map *map = layer.others[way] = hex_map_near(job->components, job->labels, way, other_phase);
        const bool reaches = has_separate(map) && !(job->surface_done && own_phase == GAS && way == SELF);
        mains.rows[way] = map->main.component == done ? none : merged_rows(map);
        main_layers |= map->main.component == done ? 0 : layers_reached(way, merged_layers(map));
        minors.rows[way] = reaches ? map->minors->separate.rows : none;
        layers |= reaches ? layers_reached(way, map->minors->separate_layers) : 0;
    }
    hex_mask liquid; /* the minors of liquid have yet to meet those of gas, so they join the main local */
    if (job->surface_done && own_phase == GAS && has_separate(own)) {
        liquid = layer.others[SELF]->minors->merged;
        hex_mask_add(&liquid, &layer.others[SELF]->minors->separate);
        mains.rows[SELF] = liquid.rows;
        main_layers = UINT16_MAX;
    }
    layers = (layers & merged_layers(own)) | (own->minors ? own->minors->separate_layers & (layers | main_layers) : 0);
    const int end = layers ? end_for(job, own_phase) : ENDS;
    FOR_BITS (y, layers) {
        words any = {0};
        FOR_WORDS (z) {
            const size_t at = (size_t)y * CHUNK_Z + (size_t)z;
            const words own_minors = load_words(separate + at),
                        own_all = own_minors | load_words(merged_rows(own) + at);
            const neighbours near_main = neighbours_in(&mains, (int)y, z),
                             near_minors = neighbours_in(&minors, (int)y, z);
            UNROLLED
            for (int way = HEX_TO_SIDE; way <= HEX_TO_DOWN; way++) {
                const words cells = (own_minors & near_main.toward[way]) | (own_all & near_minors.toward[way]);
                store_words(layer.cells[way] + z, cells);
                any |= cells;
            }
        }
        if (!filled(any)) continue;
        if (end == LIGHT) {
            const int32_t weights[ENDS] = {job->components->weights[job->labels->maps[LIQUID].fluid], 0};
            keep_gaps(job->components, job->labels, (int)y, memset(layer.gaps, UINT8_MAX, sizeof layer.gaps), weights);
            meet_in_layer(job, &layer, LIGHT, (int)y);
        } else if (end == HEAVY) {
            meet_in_layer(job, &layer, HEAVY, (int)y);
        } else {
            meet_in_layer(job, &layer, ENDS, (int)y);
        }
    }
}

static void find_between(finder *job, int own_phase, int other_phase) {
    hex_label_map *own = &job->labels->maps[own_phase];
    if (own->fluid == WALL) return;
    find_among_mains(job, own, other_phase);
    find_among_minors(job, own_phase, other_phase);
}

void ISA(hex_find_contacts)(hex_components *components, int32_t chunk, hex_label_scratch *scratch) {
    finder job = {components, &components->by_chunk[chunk], scratch, 0, false};
    scratch->contacts.count = scratch->touches.count = 0;
    job.surface_done =
        has_separate(&job.labels->maps[LIQUID]) && job.labels->maps[GAS].main.component && end_for(&job, GAS) == LIGHT;
    if (job.surface_done) find_surface_contacts(&job);
    find_between(&job, GAS, LIQUID);
    find_between(&job, LIQUID, GAS);
    if (liquids_meet(components, job.labels)) find_between(&job, LIQUID, LIQUID);
    keep_contacts(job.labels, scratch);
}
