/* Finds the border edges between one chunk's local components and its neighbours', and lists the merges and the
 * possible splits that follow. */
#include "fields/components/vector/passes.h"

/* On two faces that meet, these cells of the first each touch the cell of the second that is `shift` bits on. */
typedef struct seam {
    int shift;
    uint32_t cells;
} seam;

enum { MOST_SEAMS = 3 };

static const seam seams[SELF][MOST_SEAMS] = {[RIGHT] = {{0, 0xffff}, {1, 0x2aaa}, {-1, 0xaaaa}},
                                             [LEFT] = {{0, 0xffff}, {1, 0x5555}, {-1, 0x5554}},
                                             [AFTER] = {{0, UINT32_MAX}, {1, UINT32_MAX}},
                                             [BEFORE] = {{0, UINT32_MAX}, {-1, UINT32_MAX}},
                                             [ABOVE] = {{0, UINT32_MAX}},
                                             [BELOW] = {{0, UINT32_MAX}},
                                             [AFTER_RIGHT] = {{1 - CHUNK_Z, 1U << (CHUNK_Z - 1)}},
                                             [BEFORE_LEFT] = {{CHUNK_Z - 1, 1}}};

typedef struct edge_job {
    hex_components *components;
    const hex_chunk_labels *labels;
    hex_label_map *map;
    int phase;
    hex_label_scratch *scratch;
} edge_job;

HEX_INLINE words across(const uint32_t *face, seam by) {
    return (by.shift > 0 ? load_words(face) >> by.shift : load_words(face) << -by.shift) & by.cells;
}

HEX_INLINE int number_on_face(const hex_label_map *map, int way, int word, int bit) {
    if (way == ABOVE || way == BELOW) return hex_number_at(map, (way == ABOVE ? CHUNK_ROWS - CHUNK_Z : 0) + word, bit);
    if (way == AFTER || way == BEFORE)
        return hex_number_at(map, word * CHUNK_Z + (way == AFTER ? CHUNK_Z - 1 : 0), bit);
    return hex_number_at(map, word * CHUNK_Z + bit, way & 1 ? 0 : CHUNK_X - 1);
}

static bool has_edge(const hex_border_edge *edges, const hex_local_component *local, int way, int other) {
    for (uint16_t next = local->first_edge; next && edges[next - 1].way >= way; next = edges[next - 1].next)
        if (edges[next - 1].way == way && edges[next - 1].other == other) return true;
    return false;
}

static void add_edge(const edge_job *job, int way, int own, int other) {
    hex_border_edges *edges = &job->scratch->edges;
    hex_local_component *local = hex_local_by_number(job->map, own);
    const hex_local_component *met =
        hex_local_by_number(hex_map_near(job->components, job->labels, way, job->phase), other);
    if (local->fluid != met->fluid || has_edge(edges->items, local, way, other)) return;
    local->is_leaf = own && !other && !local->first_edge;
    /* One that is in no component yet lists itself, at its first edge. */
    if (local->component ? met->component && met->component != local->component : own && !local->first_edge)
        *HEX_PUSH(job->scratch->joining) = local;
    *HEX_PUSH(*edges) = (hex_border_edge){(uint16_t)own, (uint16_t)other, local->first_edge, (uint8_t)way};
    local->first_edge = (uint16_t)edges->count;
}

/* In a map of one fluid, neighbouring cells on a face are in one local component. So a few cells are enough to test
 * of each area in which two faces meet. */
static void join_minors(const edge_job *job, int way, const hex_label_map *other) {
    const uint32_t *own_main = hex_face(job->map->cells, way), *other_main = hex_face(other->cells, way ^ 1);
    const uint32_t *own_minors = hex_face(hex_cells_of_minors(job->components, job->map), way);
    const uint32_t *other_minors = hex_face(hex_cells_of_minors(job->components, other), way ^ 1);
    const uint32_t alike = job->map->fluid != MIXED && other->fluid != MIXED ? UINT32_MAX : 0;
    uint32_t meeting[MOST_SEAMS][CHUNK_Z];
    uint64_t rows = 0;
    for (int i = 0; i < MOST_SEAMS && seams[way][i].cells; i++) {
        const seam by = seams[way][i];
        words earlier = {0};
        FOR_WORDS (z) {
            const words minors = across(other_minors + z, by);
            const words cells = (load_words(own_minors + z) & (minors | across(other_main + z, by))) |
                                (load_words(own_main + z) & minors);
            const words straight = i ? load_words(other_minors + z) | load_words(other_main + z) : (words){0};
            const words telling = cells & ~((cells << 1 | previous_rows(earlier, cells) | straight) & alike);
            store_words(meeting[i] + z, telling);
            rows |= (uint64_t)filled(telling) << (i * CHUNK_Z + z);
            earlier = cells;
        }
    }
    for (; rows; rows &= rows - 1) {
        const int i = __builtin_ctzll(rows) / CHUNK_Z, word = __builtin_ctzll(rows) % CHUNK_Z;
        FOR_BITS (bit, meeting[i][word])
            add_edge(job, way, number_on_face(job->map, way, word, (int)bit),
                     number_on_face(other, way ^ 1, word, (int)bit + seams[way][i].shift));
    }
}

static bool mains_meet(const hex_label_map *own, int way, const hex_label_map *other) {
    if (own->main.fluid != other->main.fluid || !(own->cells->ways >> way & other->cells->ways >> (way ^ 1) & 1))
        return false;
    for (const seam *by = seams[way]; by < seams[way] + MOST_SEAMS && by->cells; by++) {
        words meeting = {0};
        FOR_WORDS (z)
            meeting |= load_words(hex_face(own->cells, way) + z) & across(hex_face(other->cells, way ^ 1) + z, *by);
        if (filled(meeting)) return true;
    }
    return false;
}

/* Lists the local components that stay, and have lost a border edge that may have held their component together. */
static void find_losses(const edge_job *job, uint32_t main_ways) {
    hex_label_map *map = job->map;
    if (map->main.component && map->main_ways & ~main_ways) *HEX_PUSH(job->scratch->seeds) = &map->main;
    for (size_t i = 0; i < map->edges.count; i++) {
        const hex_border_edge *edge = &map->edges.items[i];
        if (edge->own ? map->changed : !map->main.component) continue;
        hex_local_component *local = hex_local_by_number(map, edge->own);
        const hex_label_map *other = hex_map_near(job->components, job->labels, edge->way, job->phase);
        const bool harmless = edge->other && other->changed
                                  ? other->old_minors->locals[edge->other - 1].is_leaf
                                  : has_edge(job->scratch->edges.items, local, edge->way, edge->other);
        if (!harmless) *HEX_PUSH(job->scratch->seeds) = local;
    }
}

static void fetch_faces(const edge_job *job) {
    __builtin_prefetch(job->map->edges.items);
    for (int way = 0; way < SELF; way++) {
        const hex_label_map *other = hex_map_near(job->components, job->labels, way, job->phase);
        const hex_cell_set *sets[] = {job->map->cells, hex_cells_of_minors(job->components, job->map), other->cells,
                                      hex_cells_of_minors(job->components, other)};
        for (int i = 0; i < 4; i++) {
            __builtin_prefetch(hex_face(sets[i], way ^ (i / 2)));
            __builtin_prefetch(&sets[i]->ways);
        }
    }
}

void ISA(hex_find_border_edges)(hex_components *components, int32_t chunk, int phase, hex_label_scratch *scratch) {
    hex_chunk_labels *labels = &components->by_chunk[chunk];
    hex_label_map *map = &labels->maps[phase];
    const edge_job job = {components, labels, map, phase, scratch};
    if (outgrows_cache(components)) fetch_faces(&job);
    const uint32_t minors_ways = hex_cells_of_minors(components, map)->ways;
    map->main.first_edge = 0;
    for (size_t i = 0; !map->changed && i < map->edges.count; i++) {
        hex_local_component *local = hex_local_by_number(map, map->edges.items[i].own);
        local->first_edge = 0;
        local->is_leaf = !local->is_main;
    }
    scratch->edges.count = 0;

    uint32_t main_ways = 0;
    bool joins = !map->main.component && map->main.fluid != WALL;
    FOR_BITS (way, map->cells->ways | minors_ways) {
        const hex_label_map *other = hex_map_near(components, labels, (int)way, phase);
        if (mains_meet(map, (int)way, other)) {
            main_ways |= 1U << way;
            joins |= other->main.component && other->main.component != map->main.component;
        }
        if ((minors_ways >> way | hex_cells_of_minors(components, other)->ways >> (way ^ 1)) & 1)
            join_minors(&job, (int)way, other);
    }
    if (joins) *HEX_PUSH(scratch->joining) = &map->main;
    find_losses(&job, main_ways);

    map->main_ways = (uint8_t)main_ways;
    map->edges.count = 0;
    if (!scratch->edges.count) return;
    memcpy(HEX_RESERVE(map->edges, scratch->edges.count), scratch->edges.items,
           scratch->edges.count * sizeof(hex_border_edge));
    map->edges.count = scratch->edges.count;
}
