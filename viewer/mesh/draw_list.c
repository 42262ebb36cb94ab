/* Makes the index buffers of a mesh, with its merged tops and impostors. */
#include "mesh/draw_list.h"

#include "model/liquid_column.h"

const float hex_normals[HEX_FACES][3] = {{1, 0, 0},
                                         {0.5F, 0, HEX_ROW_SPACING},
                                         {-0.5F, 0, HEX_ROW_SPACING},
                                         {-1, 0, 0},
                                         {-0.5F, 0, -HEX_ROW_SPACING},
                                         {0.5F, 0, -HEX_ROW_SPACING},
                                         {0, 1, 0},
                                         {0, -1, 0}};

static uint32_t indices_of(const hex_vertex *face) { return face->face < HEX_SIDES ? 6 : 12; }
static int group_of(const hex_vertex *face) { return face->material == HEX_MOLTEN ? HEX_MOLTEN_GROUP : face->face; }

/* A cap repeats two of its vertices, which are left out here. */
static void index_face(uint32_t *to, const hex_vertex *face, size_t first) {
    static const uint32_t pattern[12] = {0, 1, 2, 0, 2, 3, 3, 5, 6, 3, 6, 0};
    for (uint32_t i = 0; i < indices_of(face); i++) to[i] = (uint32_t)first + pattern[i];
}

/* An impostor's corners are the middles of every other neighbour. Their shades lie on the plane that best fits the
 * top's own, plus 4, in twelfths. */
static void add_impostor(hex_draw_list *list, const hex_vertices *faces, const hex_vertex *top, uint32_t *indices) {
    int shades[HEX_SIDES] = {0}, sum = 0;
    for (int i = 0; i < HEX_CAP; i++) shades[top[i].corner % HEX_SIDES] = top[i].shade;
    for (int corner = 0; corner < HEX_SIDES; corner++) sum += shades[corner];
    for (int side = 4; side >= 0; side -= 2) {
        int next = side + 1,
            slope = shades[side] + shades[next] - shades[hex_next_side(side, 3)] - shades[hex_next_side(next, 3)];
        *indices++ = (uint32_t)(faces->count + list->extra_vertices.count);
        hex_vertex *corner = HEX_PUSH(list->extra_vertices);
        *corner = *top;
        corner->x = (uint8_t)(top->x - hex_corner_x[top->corner] + hex_corner_x[side] + hex_corner_x[next]);
        corner->z = (uint8_t)(top->z - hex_corner_z[top->corner] + hex_corner_z[side] + hex_corner_z[next]);
        corner->corner = (uint8_t)side;
        corner->shade = (uint8_t)(2 * sum + 6 * slope + 48);
    }
    const hex_shift shift = hex_relief_of(faces, top).shift;
    if (shift.bits)
        hex_shift_vertices(&list->extra_vertices, list->extra_vertices.count - 3, list->extra_vertices.count, shift);
}

void hex_draw_list_opaque(hex_draw_list *list, const hex_vertices *faces) {
    bool *is_merged = hex_new(faces->count / HEX_QUAD + 1, sizeof *is_merged);
    hex_merged_tops rects = {0};
    hex_index_array merged_indices = {0};
    hex_merge_tops(&rects, faces, is_merged);
    for (size_t i = 0; i < rects.count; i++)
        hex_merged_top_triangulate(&rects.items[i], &list->extra_vertices, (uint32_t)faces->count, &merged_indices);

    uint32_t ends[HEX_OPAQUE_GROUPS], *starts = list->starts;
    starts[HEX_MERGED_GROUP + 1] = (uint32_t)merged_indices.count;
    for (size_t i = 0; i < faces->count; i += hex_vertices_of(faces->items[i].face))
        if (!is_merged[i / HEX_QUAD]) starts[group_of(&faces->items[i]) + 1] += indices_of(&faces->items[i]);
    starts[HEX_IMPOSTOR_GROUP + 1] = starts[HEX_TOP_FACE + 1] / 4;
    for (int group = 0; group < HEX_OPAQUE_GROUPS; group++) {
        ends[group] = starts[group];
        starts[group + 1] += starts[group];
    }
    uint32_t *indices = HEX_RESERVE(list->indices, starts[HEX_OPAQUE_GROUPS]);
    list->indices.count = starts[HEX_OPAQUE_GROUPS];
    if (merged_indices.count)
        memcpy(indices + starts[HEX_MERGED_GROUP], merged_indices.items, merged_indices.count * sizeof *indices);
    for (size_t i = 0; i < faces->count; i += hex_vertices_of(faces->items[i].face)) {
        const hex_vertex *face = &faces->items[i];
        if (is_merged[i / HEX_QUAD]) continue;
        index_face(indices + ends[group_of(face)], face, i);
        ends[group_of(face)] += indices_of(face);
        if (group_of(face) != HEX_TOP_FACE) continue;
        add_impostor(list, faces, face, indices + ends[HEX_IMPOSTOR_GROUP]);
        ends[HEX_IMPOSTOR_GROUP] += 3;
    }
    free(merged_indices.items);
    free(rects.items);
    free(is_merged);
}

static uint8_t unevenness_of(const hex_vertices *faces, const hex_vertex *top) {
    enum { EIGHTH = HEX_FINE_STEPS / HEX_FULL_HEIGHT };
    int lowest = INT32_MAX, highest = INT32_MIN;
    for (int i = 0; i < HEX_CAP; i++) {
        const int height = top[i].y * EIGHTH + hex_relief_of(faces, top + i).rise;
        lowest = HEX_MIN(lowest, height);
        highest = HEX_MAX(highest, height);
    }
    return (uint8_t)HEX_MIN((highest - lowest + EIGHTH - 1) / EIGHTH, UINT8_MAX);
}

static bool is_shifted(const hex_vertices *faces, const hex_vertex *face) {
    uint32_t any = 0;
    for (size_t i = 0; faces->reliefs.count && i < hex_vertices_of(face->face); i++)
        any |= hex_relief_of(faces, face + i).shift.bits;
    return any != 0;
}

static hex_translucent_face item_of(const hex_vertices *faces, const hex_vertex *face, size_t first) {
    int corner = face->face < HEX_SIDES ? face->face : face->corner;
    int y = face->face < HEX_SIDES ? (face->y + face[1].y) / 2 / HEX_FULL_HEIGHT * HEX_FULL_HEIGHT + HEX_FULL_HEIGHT / 2
                                   : face->y;
    return (hex_translucent_face){.first = (uint32_t)first,
                                  .count = (uint16_t)indices_of(face),
                                  .x = (uint8_t)(face->x - hex_corner_x[corner]),
                                  .y = (uint8_t)y,
                                  .z = (uint8_t)(face->z - hex_corner_z[corner]),
                                  .top = (uint8_t)y,
                                  .face = face->face,
                                  .material = face->material,
                                  .is_shifted = is_shifted(faces, face),
                                  .unevenness = face->face == HEX_TOP_FACE ? unevenness_of(faces, face) : 0};
}

static bool is_still_side(const hex_vertices *faces, const hex_vertex *face) {
    bool still = face->face < HEX_SIDES && face->material == HEX_LIQUID_BODY;
    for (int i = 0; still && i < HEX_QUAD; i++)
        still = face[i].shade == 0 && hex_reliefs_agree(hex_relief_of(faces, face + i), (hex_relief){0});
    return still && face[1].y == face[2].y;
}

/* If the side stands on the item's side, the item grows to hold it. */
static bool grow(hex_draw_list *list, hex_translucent_face *item, const hex_vertices *faces, uint32_t side) {
    uint32_t *indices = &list->indices.items[item->first];
    if (faces->items[indices[1]].y != faces->items[side].y || faces->items[indices[2]].y != faces->items[side + 3].y)
        return false;
    indices[1] = side + 1;
    indices[2] = indices[4] = side + 2;
    item->top = item_of(faces, &faces->items[side], 0).top;
    return true;
}

/* Where all has one colour its order matters little, so the sides of a still liquid are joined from bottom to top. */
static void add_unmerged_faces(hex_draw_list *list, const hex_vertices *faces, const bool *is_merged, bool one_color) {
    enum { COLUMNS = CHUNK_X + 2 * HEX_LATTICE_MARGIN + 1, ROWS = CHUNK_Z + 2 * HEX_LATTICE_MARGIN };
    uint32_t highest[ROWS][COLUMNS][HEX_SIDES] = {0}; /* an index into `items`, plus one */
    for (size_t i = 0; i < faces->count; i += hex_vertices_of(faces->items[i].face)) {
        const hex_vertex *face = &faces->items[i];
        if (is_merged[i / HEX_QUAD]) continue;
        hex_translucent_face item = item_of(faces, face, list->indices.count);
        if (one_color && is_still_side(faces, face)) {
            uint32_t *below = &highest[item.z / 3][item.x / 2][item.face];
            if (*below && grow(list, &list->items.items[*below - 1], faces, (uint32_t)i)) continue;
            *below = (uint32_t)list->items.count + 1;
        }
        *HEX_PUSH(list->items) = item;
        index_face(HEX_RESERVE(list->indices, item.count) + list->indices.count, face, i);
        list->indices.count += item.count;
    }
}

void hex_draw_list_translucent(hex_draw_list *list, const hex_vertices *faces) {
    bool *is_merged = hex_new(faces->count / HEX_QUAD + 1, sizeof *is_merged);
    hex_merged_tops rects = {0};
    hex_merge_tops(&rects, faces, is_merged);
    for (size_t i = 0; i < rects.count; i++) {
        const hex_vertex *look = &rects.items[i].look;
        hex_translucent_face *item = HEX_PUSH(list->items);
        *item = (hex_translucent_face){.first = (uint32_t)list->indices.count,
                                       .x = look->x,
                                       .y = look->y,
                                       .z = look->z,
                                       .top = look->y,
                                       .face = HEX_TOP_FACE,
                                       .material = look->material,
                                       .is_shifted = rects.items[i].relief.shift.bits != 0};
        hex_merged_top_triangulate(&rects.items[i], &list->extra_vertices, (uint32_t)faces->count, &list->indices);
        item->count = (uint16_t)(list->indices.count - item->first);
    }
    bool one_color = true;
    for (size_t i = 0; i < faces->count; i += HEX_QUAD)
        one_color &= memcmp(faces->items[i].color, faces->items[0].color, sizeof faces->items->color) == 0;
    add_unmerged_faces(list, faces, is_merged, one_color);
    list->calm = true;
    for (size_t i = 0; i < faces->count; i++)
        list->calm &= faces->items[i].shade % 16 == 0 && faces->items[i].material != HEX_STREAK;
    for (size_t i = 0; list->calm && i < faces->reliefs.count; i++)
        list->calm = hex_reliefs_agree(faces->reliefs.items[i], (hex_relief){.rise = faces->reliefs.items[i].rise,
                                                                             .shift = faces->reliefs.items[i].shift});
    free(rects.items);
    free(is_merged);
}

void hex_draw_list_finish(hex_draw_list *list) {
    hex_vertices_finish(&list->extra_vertices);
    free(list->indices.items);
    free(list->items.items);
    *list = (hex_draw_list){0};
}
