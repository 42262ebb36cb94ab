/* Slices of air, the outsides of regions of gas under pressure, and chunks' outlines. */
#include "mesh/mode_overlay.h"

enum { SLICE_OPACITY = 245, GAS_OPACITY = 190 };

static void add_slice_cell(hex_vertices *to, const hex_padded_chunk *padded, hex_point at, int plain) {
    const uint16_t block = *hex_block_at(padded, at);
    const uint8_t value = hex_mode_value_at(padded, at);
    if (block == HEX_OUTSIDE || hex_block_look(padded, block)->visibility != HEX_FACELESS || value == plain) return;
    hex_vertex base = hex_unpack_vertex(hex_packed_position(at));
    memcpy(base.color, padded->mode_data->palette.colors[value], 3);
    base.color[3] = SLICE_OPACITY;
    base.material = HEX_GLASSY;
    const hex_point place = {padded->origin.x + at.x, padded->origin.y + at.y, padded->origin.z + at.z};
    for (int face = 0; face < HEX_FACES; face++)
        if (hex_is_cut_away(&padded->mode_data->settings.cut, hex_point_plus(place, hex_toward(HEX_TO_SIDE + face))))
            hex_add_face(to, &base, face, 0, HEX_FULL_HEIGHT, NULL);
}

void hex_add_slice(hex_vertices *to, const hex_padded_chunk *padded) {
    const hex_mode_data *mode_data = padded->mode_data;
    const hex_cut *cut = &mode_data->settings.cut;
    const bool of_light = mode_data->settings.mode == HEX_MODE_LIGHT;
    if (!cut->axis || (!of_light && hex_mode_data_is_plain(mode_data, padded->replica, padded->index))) return;
    const int plain = of_light ? mode_data->daylight : hex_mode_data_plain_value(mode_data);
    const int layer = cut->at - hex_along(padded->origin, cut->axis);
    if (layer < 0 || layer >= hex_along((hex_point){CHUNK_X, CHUNK_Y, CHUNK_Z}, cut->axis)) return;
    for (int cell = 0; cell < CHUNK_CELLS; cell++)
        if (hex_along(hex_cell_place(cell), cut->axis) == layer)
            add_slice_cell(to, padded, hex_cell_place(cell), plain);
}

/* Gases that touch are one region, and so have one pressure. */
void hex_add_pressed_gas(hex_vertices *to, const hex_padded_chunk *padded) {
    if (hex_mode_data_is_plain(padded->mode_data, padded->replica, padded->index)) return;
    for (int cell = 0; cell < CHUNK_CELLS; cell++) {
        const hex_point at = hex_cell_place(cell);
        if (!hex_block_look(padded, *hex_block_at(padded, at))->gas) continue;
        const uint8_t value = hex_mode_value_at(padded, at);
        if (value == HEX_NO_PRESSURE) continue;
        hex_vertex base = hex_unpack_vertex(hex_packed_position(at));
        memcpy(base.color, padded->mode_data->palette.colors[value], 3);
        base.color[3] = GAS_OPACITY;
        base.material = HEX_GLASSY;
        for (int face = 0; face < HEX_FACES; face++) {
            const hex_appearance *beyond =
                hex_block_look(padded, *hex_block_at(padded, hex_point_plus(at, hex_toward(HEX_TO_SIDE + face))));
            if (!beyond->gas) hex_add_face(to, &base, face, 0, HEX_FULL_HEIGHT, NULL);
        }
    }
}

/* `box` is the least and the greatest corner, on the lattice. No side of a prism faces along z, so such a face is
 * filed under both that are nearest: whenever it can be seen, so can one of those. */
static void add_bar(hex_vertices *to, int box[2][3], const uint8_t color[3]) {
    static const struct {
        uint8_t face, axis, end;
    } faces[] = {{0, 0, 1}, {1, 2, 1}, {2, 2, 1}, {3, 0, 0}, {4, 2, 0}, {5, 2, 0}, {6, 1, 1}, {7, 1, 0}};
    for (size_t i = 0; i < HEX_COUNT(faces); i++) {
        const int axis = faces[i].axis, end = faces[i].end;
        const int across = (axis + 2 - end) % 3, along = (axis + 1 + end) % 3; /* so that it winds counterclockwise */
        for (size_t k = 0; k < hex_vertices_of(faces[i].face); k++) {
            const int turn =
                k < 4 ? (int)k : 0; /* a cap's second quad has no area, and a shade that no plain top has */
            int at[3];
            at[axis] = box[end][axis];
            at[across] = box[turn == 1 || turn == 2][across];
            at[along] = box[turn >= 2][along];
            *HEX_PUSH(*to) = (hex_vertex){(uint8_t)at[0],
                                          (uint8_t)at[1],
                                          (uint8_t)at[2],
                                          faces[i].face,
                                          .color = {color[0], color[1], color[2], UINT8_MAX},
                                          .shade = k == 4};
        }
    }
}

void hex_add_outline(hex_vertices *to, const hex_padded_chunk *padded, const uint8_t color[3]) {
    static const int steps[3] = {2, HEX_FULL_HEIGHT, 3}, thickness[3] = {1, 3, 1};
    const hex_cut *cut = &padded->mode_data->settings.cut;
    const uint8_t darker[3] = {color[0] * 2 / 3, color[1] * 2 / 3, color[2] * 2 / 3}; /* than the cells in it */
    int outer[2][3];
    for (int axis = 0; axis < 3; axis++) {
        const hex_axis name = (hex_axis)(HEX_AXIS_X + axis);
        const int origin = hex_along(padded->origin, name);
        int first = 0, end = HEX_MIN(hex_along((hex_point){CHUNK_X, CHUNK_Y, CHUNK_Z}, name),
                                     hex_along(padded->replica->grid.size, name) - origin);
        if (cut->axis == name && cut->keeps_high) first = HEX_MAX(first, cut->at - origin);
        if (cut->axis == name && !cut->keeps_high) end = HEX_MIN(end, cut->at - origin + 1);
        if (first >= end) return;
        const int shift = name == HEX_AXIS_Y ? 0 : 1; /* a cell's place is its middle, but for its height */
        outer[0][axis] = steps[axis] * (first + 2) - shift;
        outer[1][axis] = steps[axis] * (end + 2) - shift;
    }
    for (int edge = 0; edge < 12; edge++) {
        int box[2][3];
        memcpy(box, outer, sizeof box);
        for (int i = 0; i < 2; i++) {
            const int axis = (edge / 4 + 1 + i) % 3, end = edge >> i & 1;
            box[!end][axis] = outer[end][axis] + (end ? -thickness[axis] : thickness[axis]);
        }
        add_bar(to, box, darker);
    }
}
