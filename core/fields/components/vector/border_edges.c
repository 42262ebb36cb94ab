/* Finds where the pieces of one map are joined to those of the chunks around, and what that changes. */
#include "fields/vector/passes.h"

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

typedef struct joiner {
    hex_bodies *bodies;
    const hex_plot *plot;
    hex_map *map;
    int phase;
    hex_labeller *scratch;
} joiner;

HEX_INLINE words across(const uint32_t *face, seam by) {
    return (by.shift > 0 ? load_words(face) >> by.shift : load_words(face) << -by.shift) & by.cells;
}

HEX_INLINE int number_on_face(const hex_map *map, int way, int word, int bit) {
    if (way == ABOVE || way == BELOW) return hex_number_at(map, (way == ABOVE ? CHUNK_ROWS - CHUNK_Z : 0) + word, bit);
    if (way == AFTER || way == BEFORE)
        return hex_number_at(map, word * CHUNK_Z + (way == AFTER ? CHUNK_Z - 1 : 0), bit);
    return hex_number_at(map, word * CHUNK_Z + bit, way & 1 ? 0 : CHUNK_X - 1);
}

static bool has_joint(const hex_joint *joints, const hex_piece *piece, int way, int other) {
    for (uint16_t next = piece->first_joint; next && joints[next - 1].way >= way; next = joints[next - 1].next)
        if (joints[next - 1].way == way && joints[next - 1].other == other) return true;
    return false;
}

static void add_joint(const joiner *job, int way, int own, int other) {
    hex_joints *joints = &job->scratch->joints;
    hex_piece *piece = hex_numbered(job->map, own);
    const hex_piece *met = hex_numbered(hex_map_near(job->bodies, job->plot, way, job->phase), other);
    if (piece->fluid != met->fluid || has_joint(joints->items, piece, way, other)) return;
    piece->dangles = own && !other && !piece->first_joint;
    /* A piece that has no body brings itself in. */
    if (piece->body ? met->body && met->body != piece->body : own && !piece->first_joint)
        *HEX_PUSH(job->scratch->joiners) = piece;
    *HEX_PUSH(*joints) = (hex_joint){(uint16_t)own, (uint16_t)other, piece->first_joint, (uint8_t)way};
    piece->first_joint = (uint16_t)joints->count;
}

/* In a map of one fluid, cells that are next to each other on a face are one piece's. So of a patch in which two faces
 * meet, a few cells tell all. */
static void join_lesser(const joiner *job, int way, const hex_map *other) {
    const uint32_t *own_main = hex_face(job->map->cells, way), *other_main = hex_face(other->cells, way ^ 1);
    const uint32_t *own_lesser = hex_face(hex_lesser_cells(job->bodies, job->map), way);
    const uint32_t *other_lesser = hex_face(hex_lesser_cells(job->bodies, other), way ^ 1);
    const uint32_t alike = job->map->fluid != MIXED && other->fluid != MIXED ? UINT32_MAX : 0;
    uint32_t meeting[MOST_SEAMS][CHUNK_Z];
    uint64_t rows = 0;
    for (int i = 0; i < MOST_SEAMS && seams[way][i].cells; i++) {
        const seam by = seams[way][i];
        words earlier = {0};
        FOR_WORDS (z) {
            const words lesser = across(other_lesser + z, by);
            const words cells = (load_words(own_lesser + z) & (lesser | across(other_main + z, by))) |
                                (load_words(own_main + z) & lesser);
            const words straight = i ? load_words(other_lesser + z) | load_words(other_main + z) : (words){0};
            const words telling = cells & ~((cells << 1 | previous_rows(earlier, cells) | straight) & alike);
            store_words(meeting[i] + z, telling);
            rows |= (uint64_t)filled(telling) << (i * CHUNK_Z + z);
            earlier = cells;
        }
    }
    for (; rows; rows &= rows - 1) {
        const int i = __builtin_ctzll(rows) / CHUNK_Z, word = __builtin_ctzll(rows) % CHUNK_Z;
        FOR_BITS (bit, meeting[i][word])
            add_joint(job, way, number_on_face(job->map, way, word, (int)bit),
                      number_on_face(other, way ^ 1, word, (int)bit + seams[way][i].shift));
    }
}

static bool mains_meet(const hex_map *own, int way, const hex_map *other) {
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

/* Lists the pieces that stay, and have lost a joint that may have held their body together. */
static void find_losses(const joiner *job, uint32_t main_ways) {
    hex_map *map = job->map;
    if (map->main.body && map->main_ways & ~main_ways) *HEX_PUSH(job->scratch->seeds) = &map->main;
    for (size_t i = 0; i < map->joints.count; i++) {
        const hex_joint *joint = &map->joints.items[i];
        if (joint->own ? map->changed : !map->main.body) continue;
        hex_piece *piece = hex_numbered(map, joint->own);
        const hex_map *other = hex_map_near(job->bodies, job->plot, joint->way, job->phase);
        const bool harmless = joint->other && other->changed
                                  ? other->retired->pieces[joint->other - 1].dangles
                                  : has_joint(job->scratch->joints.items, piece, joint->way, joint->other);
        if (!harmless) *HEX_PUSH(job->scratch->seeds) = piece;
    }
}

static void fetch_faces(const joiner *job) {
    __builtin_prefetch(job->map->joints.items);
    for (int way = 0; way < SELF; way++) {
        const hex_map *other = hex_map_near(job->bodies, job->plot, way, job->phase);
        const hex_cells *sets[] = {job->map->cells, hex_lesser_cells(job->bodies, job->map), other->cells,
                                   hex_lesser_cells(job->bodies, other)};
        for (int i = 0; i < 4; i++) {
            __builtin_prefetch(hex_face(sets[i], way ^ (i / 2)));
            __builtin_prefetch(&sets[i]->ways);
        }
    }
}

void ISA(hex_find_joints)(hex_bodies *bodies, int32_t chunk, int phase, hex_labeller *scratch) {
    hex_plot *plot = &bodies->plots[chunk];
    hex_map *map = &plot->maps[phase];
    const joiner job = {bodies, plot, map, phase, scratch};
    if (outgrows_cache(bodies)) fetch_faces(&job);
    const uint32_t lesser_ways = hex_lesser_cells(bodies, map)->ways;
    map->main.first_joint = 0;
    for (size_t i = 0; !map->changed && i < map->joints.count; i++) {
        hex_piece *piece = hex_numbered(map, map->joints.items[i].own);
        piece->first_joint = 0;
        piece->dangles = !piece->is_main;
    }
    scratch->joints.count = 0;

    uint32_t main_ways = 0;
    bool joins = !map->main.body && map->main.fluid != WALL;
    FOR_BITS (way, map->cells->ways | lesser_ways) {
        const hex_map *other = hex_map_near(bodies, plot, (int)way, phase);
        if (mains_meet(map, (int)way, other)) {
            main_ways |= 1U << way;
            joins |= other->main.body && other->main.body != map->main.body;
        }
        if ((lesser_ways >> way | hex_lesser_cells(bodies, other)->ways >> (way ^ 1)) & 1)
            join_lesser(&job, (int)way, other);
    }
    if (joins) *HEX_PUSH(scratch->joiners) = &map->main;
    find_losses(&job, main_ways);

    map->main_ways = (uint8_t)main_ways;
    map->joints.count = 0;
    if (!scratch->joints.count) return;
    memcpy(HEX_RESERVE(map->joints, scratch->joints.count), scratch->joints.items,
           scratch->joints.count * sizeof(hex_joint));
    map->joints.count = scratch->joints.count;
}
