/* Reads the motion records, spreads each piece's to its inner cells, and culls the faces between cells that move alike.
 */
#include "mesh/displaced_cells.h"

bool hex_has_motion_near(const hex_replica *replica, int32_t chunk) {
    int32_t around[AROUND];
    hex_grid_around(&replica->grid, chunk, around);
    for (int which = 0; which < AROUND; which++)
        if (around[which] >= 0 && hex_may_have_motion(&replica->chunks[around[which]])) return true;
    return false;
}

/* A flood from the outer cells of pieces to their inner ones. */
typedef struct flood {
    bool is_rigid[HEX_NO_BLOCK + 1]; /* by block: a cell of it has been seen in a piece */
    uint16_t pending[PAD_CELLS];
    int count;
} flood;

static hex_point place_of(int index) {
    return (hex_point){index % PAD_ROW - 1, index / PAD_LAYER - 1, index / PAD_ROW % PAD_LAYER_ROWS - 1};
}

static bool is_in_padding(hex_point at) {
    return at.x >= -1 && at.x <= CHUNK_X && at.y >= -1 && at.y <= CHUNK_Y && at.z >= -1 && at.z <= CHUNK_Z;
}

static void displace(hex_displaced_cells *displaced, hex_padded_chunk *padded, int index, hex_shift shift) {
    const int row = index / PAD_ROW;
    const uint64_t bit = UINT64_C(1) << index % PAD_ROW;
    displaced->shifts[index] = shift;
    if (!hex_block_look(padded, padded->blocks[index])->liquid) padded->displaced_solids[row] |= bit;
    padded->displaced_opaque[row] |= padded->opaque[row] & bit;
    padded->opaque[row] &= ~bit;
    padded->translucent[row] &= ~bit;
}

/* A record may have lost its cell. And a liquid that has landed is a part of its column. */
static bool has_own_record(const hex_padded_chunk *padded, hex_point at, int kind) {
    const hex_appearance *look = hex_block_look(padded, *hex_block_at(padded, at));
    if (!look->liquid) return look->visibility != HEX_FACELESS;
    const hex_point origin = padded->origin, below = {origin.x + at.x, origin.y + at.y - 1, origin.z + at.z};
    return kind == HEX_THROWN && hex_replica_look(padded->replica, below)->gas;
}

static void read_records(hex_displaced_cells *displaced, hex_padded_chunk *padded, flood *inward,
                         const hex_chunk *chunk, hex_point step) {
    const hex_point low = {step.x * CHUNK_X, step.y * CHUNK_Y, step.z * CHUNK_Z};
    for (int y = HEX_MAX(low.y, -1); y < HEX_MIN(low.y + CHUNK_Y, CHUNK_Y + 1); y++)
        for (int z = HEX_MAX(low.z, -1); z < HEX_MIN(low.z + CHUNK_Z, CHUNK_Z + 1); z++)
            for (int x = HEX_MAX(low.x, -1); x < HEX_MIN(low.x + CHUNK_X, CHUNK_X + 1); x++) {
                const hex_point at = {x, y, z};
                const int cell = hex_wrapped_index(at), kind = hex_chunk_byte(chunk, HEX_PLANE_MOTION, cell);
                if (!kind || !has_own_record(padded, at, kind)) continue;
                const int index = hex_pad_index(x, y, z);
                displace(displaced, padded, index, hex_shift_in(chunk, cell));
                if (kind != HEX_IN_PIECE) continue;
                inward->is_rigid[padded->blocks[index]] = true;
                inward->pending[inward->count++] = (uint16_t)index;
            }
}

static bool touches_fluid(const hex_padded_chunk *padded, hex_point at) {
    const hex_point origin = padded->origin;
    for (int face = 0; face < HEX_FACES; face++) {
        const hex_point to = hex_point_plus(at, hex_toward(HEX_TO_SIDE + face));
        const hex_appearance *look =
            is_in_padding(to)
                ? hex_block_look(padded, *hex_block_at(padded, to))
                : hex_replica_look(padded->replica, (hex_point){origin.x + to.x, origin.y + to.y, origin.z + to.z});
        if (look->gas || look->liquid) return true;
    }
    return false;
}

/* Rigid cells that touch are one piece. But no inner cell touches a fluid, which keeps the ground in its place when
 * some of it has been painted over a record in a paused world. */
static void spread_inward(hex_displaced_cells *displaced, hex_padded_chunk *padded, flood *inward) {
    while (inward->count) {
        const int from = inward->pending[--inward->count];
        for (int face = 0; face < HEX_FACES; face++) {
            const hex_point at = hex_point_plus(place_of(from), hex_toward(HEX_TO_SIDE + face));
            const int index = hex_pad_index(at.x, at.y, at.z);
            if (!is_in_padding(at) || displaced->shifts[index].bits || !inward->is_rigid[padded->blocks[index]] ||
                touches_fluid(padded, at))
                continue;
            displace(displaced, padded, index, displaced->shifts[from]);
            inward->pending[inward->count++] = (uint16_t)index;
        }
    }
}

void hex_displaced_cells_init(hex_displaced_cells *displaced, hex_padded_chunk *padded) {
    memset(displaced, 0, sizeof *displaced);
    memset(padded->displaced_solids, 0, sizeof padded->displaced_solids);
    memset(padded->displaced_opaque, 0, sizeof padded->displaced_opaque);
    padded->has_displaced = true;
    flood *inward = hex_new(1, sizeof *inward);
    int32_t around[AROUND];
    hex_grid_around(&padded->replica->grid, padded->index, around);
    for (int which = 0; which < AROUND; which++) {
        const hex_chunk *chunk = around[which] < 0 ? NULL : &padded->replica->chunks[around[which]];
        if (chunk && hex_may_have_motion(chunk)) read_records(displaced, padded, inward, chunk, hex_around_step(which));
    }
    spread_inward(displaced, padded, inward);
    free(inward);
}

static bool is_opaque(const hex_padded_chunk *padded, int index) {
    return padded->displaced_opaque[index / PAD_ROW] >> index % PAD_ROW & 1;
}

/* A bit for each side of the cell at `index` that has an opaque neighbour with this shift. */
static uint8_t ring_of(const hex_displaced_cells *displaced, const hex_padded_chunk *padded, int index, int odd,
                       hex_shift shift) {
    unsigned ring = 0;
    for (int side = 0; side < HEX_SIDES; side++) {
        const int other = index + padded->sides[odd][side];
        ring |= (unsigned)(displaced->shifts[other].bits == shift.bits && is_opaque(padded, other)) << side;
    }
    return (uint8_t)ring;
}

static uint8_t faces_of(const hex_displaced_cells *displaced, const hex_padded_chunk *padded, int index, int odd) {
    unsigned faces = 0;
    for (int face = 0; face < HEX_FACES; face++) {
        const int other = index + (face < HEX_SIDES       ? padded->sides[odd][face]
                                   : face == HEX_TOP_FACE ? PAD_LAYER
                                                          : -PAD_LAYER);
        const bool hidden =
            displaced->shifts[other].bits == displaced->shifts[index].bits &&
            (is_opaque(padded, other) ||
             (!is_opaque(padded, index) && hex_hides(padded->replica, padded->blocks[other], padded->blocks[index])));
        faces |= (unsigned)!hidden << face;
    }
    return (uint8_t)faces;
}

static void list_cells(hex_visible_cells *visible, const hex_displaced_cells *displaced, const hex_padded_chunk *padded,
                       bool opaque) {
    for (int row = 0; row < CHUNK_ROWS; row++)
        for (int x = 0, y = row / CHUNK_Z, z = row % CHUNK_Z; x < CHUNK_X; x++) {
            const int index = hex_pad_index(x, y, z), odd = z & 1;
            const hex_shift shift = displaced->shifts[index];
            const uint8_t faces =
                shift.bits && is_opaque(padded, index) == opaque ? faces_of(displaced, padded, index, odd) : 0;
            if (!faces) continue;
            hex_visible_cell *cell = &visible->cells[visible->count++];
            *cell = (hex_visible_cell){.x = (int8_t)x, .y = (int8_t)y, .z = (int8_t)z, .faces = faces};
            if (opaque)
                cell->occluders = (hex_occluders){ring_of(displaced, padded, index - PAD_LAYER, odd, shift),
                                                  ring_of(displaced, padded, index, odd, shift),
                                                  ring_of(displaced, padded, index + PAD_LAYER, odd, shift)};
        }
}

void hex_cull_displaced_faces(hex_visible_cells *visible, const hex_displaced_cells *displaced,
                              const hex_padded_chunk *padded) {
    visible->count = 0;
    list_cells(visible, displaced, padded, true);
    visible->opaque = visible->count;
    list_cells(visible, displaced, padded, false);
}

static hex_chunk sent_records_of(const hex_chunk *chunk) {
    hex_chunk records = {0};
    for (int plane = HEX_PLANE_MOTION; plane <= HEX_PLANE_SHIFT_UP; plane++) {
        records.planes[plane] = chunk->planes[plane];
        records.fill[plane] = chunk->fill[plane];
    }
    return records;
}

void hex_displaced_cells_mark_dirty(hex_replica *replica, int32_t chunk, const hex_chunk *old) {
    if (!hex_may_have_motion(old) && !hex_may_have_motion(&replica->chunks[chunk])) return;
    const hex_chunk before = sent_records_of(old), after = sent_records_of(&replica->chunks[chunk]);
    hex_mask places;
    if (!hex_chunks_differ(&before, &after, &places)) return;
    int32_t around[AROUND];
    hex_grid_around(&replica->grid, chunk, around);
    FOR_BITS (which, hex_mask_spill(&places, 1))
        if (around[which] >= 0) hex_dirty_mark(&replica->dirty, around[which], HEX_DIRTY_BORDER);
}
