/* Sorts a chunk's minors into three classes, so that few are left whose contacts must be found run by run.
 *
 * A merged minor is in the same component as the main local, and counts as part of it. An isolated one is a drop or a
 * bubble that lies in one chunk, touches only the component that encloses it, and can take part in no trade. Levelling
 * need only know that the enclosing component has one more neighbour, so it gets no component, contact or link. The
 * rest are separate. */
#include "fields/components/vector/passes.h"

/* What surrounds the minors of one map. */
typedef struct surroundings {
    mask_stencil outer, other_mains, other_minors;
    bool heavy; /* the minors are liquid, and what encloses them is gas */
} surroundings;

static void look_at(const hex_components *components, const hex_chunk_labels *labels, const hex_component *outer,
                    surroundings *around) {
    around->heavy = outer->fluid == HEX_AIR;
    for (int way = 0; way < NEAR; way++) {
        const hex_label_map *map = hex_map_near(components, labels, way, around->heavy ? GAS : LIQUID);
        around->outer.rows[way] = (map->main.component == outer ? map->cells : &components->no_cells)->rows;
        around->other_mains.rows[way] = (map->main.component == outer ? &components->no_cells : map->cells)->rows;
        around->other_minors.rows[way] = hex_cells_of_minors(components, map)->rows;
    }
}

/* Gives each minor the heights of the heavy and the light cells where it touches the enclosing component, as bits from
 * 0 for the layer below the chunk. One that touches anything else gets them all. `run` must be the first of its layer;
 * returns the first of the next. */
static const hex_run *measure_layer(const hex_minors *minors, const surroundings *around, const hex_run *run,
                                    uint32_t (*heights)[ENDS]) {
    const int y = run->row / CHUNK_Z;
    uint32_t sides[CHUNK_Z], verticals[CHUNK_Z], others[CHUNK_Z];
    FOR_WORDS (z) {
        const neighbours outer = neighbours_in(&around->outer, y, z);
        store_words(sides + z, any_side(outer));
        store_words(verticals + z, outer.toward[around->heavy ? HEX_TO_UP : HEX_TO_DOWN]);
        store_words(others + z, any_way(neighbours_in(&around->other_mains, y, z)) |
                                    any_way(neighbours_in(&around->other_minors, y, z)));
    }
    const uint32_t own = 2U << y, under = around->heavy ? own : own >> 1;
    for (; run < minors->runs + minors->run_count && run->row / CHUNK_Z == y; run++) {
        const int z = run->row % CHUNK_Z;
        const uint32_t both = (run->cells & sides[z] ? own : 0) | (run->cells & others[z] ? UINT32_MAX : 0);
        const uint32_t vertical = run->cells & verticals[z] ? under : 0;
        heights[run->label][HEAVY] |= both | vertical;
        heights[run->label][LIGHT] |= both | vertical << 1;
    }
    return run;
}

enum { ISOLATED, MERGED, SEPARATE };

static uint32_t class_of(const hex_label_map *map, const hex_local_component *local, bool isolated) {
    return isolated ? ISOLATED : local->component == map->main.component ? MERGED : SEPARATE;
}

/* Gives each minor its class. Returns whether an isolated one touches `outer`, which may be null. */
static bool classify(const hex_components *components, const hex_chunk_labels *labels, const hex_label_map *map,
                     const hex_component *outer, uint32_t *classes) {
    const hex_minors *minors = map->minors;
    uint32_t(*heights)[ENDS] = (void *)(classes + minors->count);
    memset(heights, outer ? 0 : UINT8_MAX, minors->count * sizeof *heights);
    if (outer) {
        surroundings around;
        look_at(components, labels, outer, &around);
        for (const hex_run *run = minors->runs; run < minors->runs + minors->run_count;)
            run = measure_layer(minors, &around, run, heights);
    }
    bool encloses = false;
    for (uint32_t i = 0; i < minors->count; i++) {
        const uint32_t heavy = heights[i][HEAVY], light = heights[i][LIGHT];
        const bool isolated = !minors->locals[i].first_edge & !(heavy & (-light ^ light));
        classes[i] = class_of(map, &minors->locals[i], isolated);
        encloses |= isolated & (heavy != 0);
    }
    return encloses;
}

/* On a tick with no search for long cycles, a flat component can be treated as isolated. */
static void classify_without_flats(const hex_label_map *map, uint32_t *classes) {
    for (uint32_t i = 0; i < map->minors->count; i++) {
        const hex_local_component *local = &map->minors->locals[i];
        classes[i] = class_of(map, local, local->component ? hex_is_flat(local->component) : !hex_is_tall(local));
    }
}

/* Fills in the map's masks from the classes of its minors. */
static void fill_class_masks(const hex_label_map *map, const uint32_t *classes) {
    hex_minors *minors = map->minors;
    memcpy(minors->merged.rows, map->cells->rows, sizeof minors->merged.rows);
    minors->separate = (hex_mask){0};
    uint32_t merged_layers = map->cells->layers, separate_layers = 0;
    for (const hex_run *run = minors->runs, *end = run + minors->run_count; run < end; run++) {
        const uint32_t merged = classes[run->label] == MERGED, separate = classes[run->label] == SEPARATE;
        minors->merged.rows[run->row] |= run->cells & -merged;
        minors->separate.rows[run->row] |= run->cells & -separate;
        merged_layers |= merged << run->row / CHUNK_Z;
        separate_layers |= separate << run->row / CHUNK_Z;
    }
    minors->merged_layers = (uint16_t)merged_layers;
    minors->separate_layers = (uint16_t)separate_layers;
    minors->classified = true;
}

/* Returns whether a minor has changed class. */
static bool keep_classes(hex_minors *minors, const uint32_t *classes) {
    bool changed = false;
    for (uint32_t i = 0; i < minors->count; i++) {
        changed |= minors->locals[i].class_of_minor != classes[i];
        minors->locals[i].class_of_minor = (uint8_t)classes[i];
    }
    return changed;
}

/* The component of the other phase's main local, if the minors can touch no third fluid and the liquid has a weight. */
static hex_component *enclosing_component(const hex_components *components, const hex_chunk_labels *labels, int phase) {
    const uint16_t liquid = labels->maps[LIQUID].main.fluid;
    if (liquid == WALL || !components->weights[liquid] || (phase == LIQUID && liquids_meet(components, labels)))
        return NULL;
    return labels->maps[!phase].main.component;
}

void ISA(hex_classify_minors)(hex_components *components, int32_t chunk, hex_label_scratch *scratch) {
    hex_chunk_labels *labels = &components->by_chunk[chunk];
    for (int phase = 0; phase < PHASES; phase++) {
        hex_minors *minors = labels->maps[phase].minors;
        if (!minors) continue;
        hex_label_map *map = &labels->maps[phase];
        uint32_t *classes = HEX_RESERVE(scratch->numbers, (size_t)minors->count * (1 + ENDS));
        hex_component *outer = components->with_flats ? enclosing_component(components, labels, phase) : NULL;
        if (!components->with_flats)
            classify_without_flats(map, classes);
        else if (classify(components, labels, map, outer, classes))
            labels->enclosing[phase] = outer;
        const bool changed = keep_classes(minors, classes);
        if (changed && minors->classified && minors->cells.ways)
            *HEX_PUSH(scratch->changes) = (hex_label_change){chunk, (uint8_t)phase, minors->cells.ways};
        if (changed || !minors->classified) fill_class_masks(map, classes);
    }
}
