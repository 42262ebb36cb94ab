/* A corner's shift follows from its place alone, so the faces that share it stay joined. */
#include "mesh/waterline.h"

#include "mesh/natural_vertex.h"
#include "model/liquid_surface.h"

enum { EIGHTH = HEX_FINE_STEPS / HEX_FULL_HEIGHT };
enum { AWASH_REACH = 12 }; /* how many cells in from its edge a piece is covered */
enum { LIP = HEX_SURFACE_INSET * HEX_SENT_SHIFT_STEPS / HEX_FINE_STEPS };

/* The three columns that meet at a corner, as steps through the padded chunk from its layer 0. */
typedef struct corner {
    const hex_displaced_cells *displaced;
    const hex_padded_chunk *padded;
    int columns[3];
} corner;

static const hex_appearance *look_at(const hex_padded_chunk *padded, int index) {
    return hex_block_look(padded, padded->blocks[index]);
}

static hex_shift shift_in_layer(const corner *at, int y) {
    hex_shift found = {.bits = 0};
    for (int i = 0; y >= -1 && y <= CHUNK_Y && i < 3; i++) {
        const int index = at->columns[i] + y * PAD_LAYER;
        const hex_shift shift = at->displaced->shifts[index];
        if (shift.bits > found.bits && !look_at(at->padded, index)->liquid) found = shift;
    }
    return found;
}

static bool is_open_over(const corner *at, int y) {
    for (int i = 0; y >= -1 && y < CHUNK_Y && i < 3; i++) {
        const int index = at->columns[i] + y * PAD_LAYER;
        if (look_at(at->padded, index)->liquid && look_at(at->padded, index + PAD_LAYER)->gas) return true;
    }
    return false;
}

/* A film rides on its floor, the more so the thinner it is. A lip, the side under an overhang, shrinks to nothing and
 * no further. */
static hex_shift shift_of(const corner *at, const hex_vertex *vertex, hex_relief relief) {
    const int height = vertex->y * EIGHTH + relief.rise;
    const int y = (height - 1) / HEX_FINE_STEPS - HEX_LATTICE_MARGIN;
    const bool between_layers = height % HEX_FINE_STEPS == 0;
    hex_shift shift = shift_in_layer(at, y);
    if (!shift.bits) shift = shift_in_layer(at, y + 1);
    const bool is_over = !shift.bits && !between_layers;
    if (is_over) shift = shift_in_layer(at, y - 1);
    if (!shift.bits) return shift;
    shift.moves = 0;
    const bool is_open = between_layers && is_open_over(at, y);
    if (is_over)
        shift.up = (int8_t)(shift.up * relief.thinness / UINT8_MAX);
    else if (!between_layers || (is_open && vertex->material != HEX_LIQUID_BODY))
        shift.up = 0;
    if (is_open && vertex->face < HEX_SIDES) shift.up = (int8_t)HEX_MAX(shift.up, -LIP);
    return shift;
}

static int corner_of(const hex_vertex *vertex) {
    return vertex->face < HEX_SIDES ? hex_next_side(vertex->face, vertex->corner & 1) : vertex->corner;
}

static hex_point cell_of(const hex_vertex *face) {
    const int number = corner_of(face), y = (face->y - (face->face == HEX_TOP_FACE)) / HEX_FULL_HEIGHT;
    return (hex_point){(face->x - hex_corner_x[number]) / 2 - HEX_LATTICE_MARGIN, y - HEX_LATTICE_MARGIN,
                       (face->z - hex_corner_z[number]) / 3 - HEX_LATTICE_MARGIN};
}

/* In a view mode only the cell tells, and a true surface may lie in the gas over it. */
static bool is_liquid(const hex_padded_chunk *padded, const hex_vertex *face, hex_point cell) {
    if (face->material > HEX_GLASSY) return face->material != HEX_NAPPE;
    const hex_appearance *look =
        hex_block_look(padded, *hex_block_at(padded, (hex_point){cell.x, HEX_CLAMP(cell.y, -1, CHUNK_Y), cell.z}));
    return look->liquid || look->gas;
}

void hex_stretch_liquids(hex_vertices *faces, const hex_displaced_cells *displaced, const hex_padded_chunk *padded) {
    for (size_t first = 0; first < faces->count; first += hex_vertices_of(faces->items[first].face)) {
        const hex_vertex *face = &faces->items[first];
        if (face->material == HEX_STREAK) continue;
        const hex_point cell = cell_of(face);
        if (!is_liquid(padded, face, cell)) continue;
        const int own = hex_pad_index(cell.x, 0, cell.z), *sides = padded->sides[cell.z & 1];
        for (size_t i = 0; i < hex_vertices_of(face->face); i++) {
            const int number = corner_of(face + i);
            const corner at = {displaced, padded, {own, own + sides[number], own + sides[hex_next_side(number, -1)]}};
            const hex_shift shift = shift_of(&at, face + i, hex_relief_of(faces, face + i));
            if (shift.bits) hex_shift_vertices(faces, first + i, first + i + 1, shift);
        }
    }
}

/* The nearest column of liquid that can be reached in a straight line over the piece's open top. */
static bool find_open_liquid(const hex_replica *replica, hex_point from, hex_liquid_column *column) {
    hex_point ends[HEX_SIDES];
    for (int side = 0; side < HEX_SIDES; side++) ends[side] = from;
    unsigned going = (1 << HEX_SIDES) - 1;
    for (int steps = 0; going && steps < AWASH_REACH; steps++)
        FOR_BITS (side, going) {
            const hex_point at = ends[side] = hex_point_plus(ends[side], hex_side((int)side));
            const hex_appearance *look = hex_replica_look(replica, at),
                                 *over = hex_replica_look(replica, hex_point_plus(at, HEX_UP));
            if ((look->liquid || look->gas) && (over->liquid || over->gas) &&
                hex_liquid_column_at(replica, at, column) && column->block)
                return true;
            if (!over->gas || look->gas || !hex_shift_at(replica, at).bits) going &= ~(1U << side);
        }
    return false;
}

void hex_add_awash_top(hex_vertices *to, const hex_padded_chunk *padded, hex_point at, hex_shift shift) {
    const hex_point origin = padded->origin, place = {origin.x + at.x, origin.y + at.y, origin.z + at.z};
    hex_liquid_column column;
    if (shift.up >= -LIP || padded->mode_data->settings.mode ||
        !hex_block_look(padded, hex_block_at(padded, at)[PAD_LAYER])->gas ||
        !find_open_liquid(padded->replica, place, &column))
        return;
    /* From the cell's own top up, the true surface is drawn over it as over any floor. */
    const hex_appearance *look = hex_look_in_state(padded->replica, column.block, column.state);
    const int height = column.surface - HEX_SURFACE_INSET - place.y * HEX_FINE_STEPS;
    if (look->visibility != HEX_SEE_THROUGH || height > HEX_FINE_STEPS ||
        height <= HEX_FINE_STEPS + shift.up * HEX_FINE_STEPS / HEX_SENT_SHIFT_STEPS)
        return;
    hex_vertex paint = hex_natural_vertex(padded->replica, look, column.impurity, column.heat);
    paint.material = HEX_LIQUID_SURFACE;
    paint = hex_unpack_vertex(hex_pack_vertex(paint) | hex_packed_position(at));
    const size_t first = to->count;
    hex_add_face(to, &paint, HEX_TOP_FACE, 0, height / EIGHTH, NULL);
    hex_shift_vertices(to, first, to->count, (hex_shift){.q = shift.q, .r = shift.r});
    for (size_t i = first; i < to->count; i++) to->reliefs.items[i].rise = (int16_t)(height % EIGHTH);
}
