/* Tells fronts from backs, and radix-sorts the faces by layer and by distance. */
#include "mesh/depth_sort.h"

#include <math.h>

/* A bit for each group that the face is in. Sets `far` to the horizontal distance from the eye to its cell. */
static unsigned classify_item(const hex_translucent_face *item, const float eye[3], bool on_floor, float *far) {
    float x = eye[0] + HEX_LATTICE_MARGIN - (float)item->x / 2,
          y = eye[1] + HEX_LATTICE_MARGIN - (float)item->y / HEX_FULL_HEIGHT;
    float z = eye[2] + (HEX_LATTICE_MARGIN - (float)item->z / 3) * HEX_ROW_SPACING;
    const float *normal = hex_normals[item->face];
    *far = sqrtf(x * x + z * z);
    unsigned front = 1U << HEX_FRONT_GROUP;
    unsigned back = 1U << (item->material == HEX_GLASSY ? HEX_SOLID_BACK_GROUP : HEX_LIQUID_BACK_GROUP);
    if (item->material == HEX_STREAK || item->material == HEX_NAPPE) return front;
    /* GL culls each triangle from one of them. A top's own height may be up to an eighth over its `y`. */
    const float steepest = (float)item->unevenness * 3.5F / HEX_FULL_HEIGHT;
    if (item->face == HEX_TOP_FACE && fabsf(y) <= steepest * (*far + 1) + 1.0F / HEX_FULL_HEIGHT) return front | back;
    const float ahead = x * normal[0] + y * normal[1] + z * normal[2];
    if (item->is_shifted && fabsf(ahead) < 2.5F) return front | back;
    if (ahead > (item->face < HEX_SIDES ? 0.5F : 0)) return front;
    return on_floor && item->face == HEX_BOTTOM_FACE && item->y == HEX_LATTICE_MARGIN * HEX_FULL_HEIGHT ? 0 : back;
}

/* A pass of a radix sort, by one byte of each entry. */
static void sort_by_byte(const uint64_t *from, uint64_t *to, size_t count, int shift) {
    size_t starts[UINT8_MAX + 2] = {0};
    for (size_t i = 0; i < count; i++) starts[(from[i] >> shift & UINT8_MAX) + 1]++;
    for (int byte = 0; byte <= UINT8_MAX; byte++) starts[byte + 1] += starts[byte];
    for (size_t i = 0; i < count; i++) to[starts[from[i] >> shift & UINT8_MAX]++] = from[i];
}

/* A ray crosses the layers in order, and within a layer each cell that it enters has its middle farther from the eye
 * than the last. So the order by layer, and then by that distance, is right for every pixel. */
void hex_draw_list_sort(const hex_draw_list *list, const float eye[3], bool on_floor, hex_index_array *sorted,
                        uint32_t starts[HEX_TRANSLUCENT_GROUPS + 1]) {
    enum { BY_DISTANCE = 32, BY_LAYER = 40, BY_GROUP = 48, STEPS_A_CELL = 6, REACH = CHUNK_X * 2 / 3 };
    int eye_level =
        (int)floorf(HEX_CLAMP(eye[1] + HEX_LATTICE_MARGIN, 0, CHUNK_Y + 3 * HEX_LATTICE_MARGIN)) * HEX_FULL_HEIGHT +
        HEX_FULL_HEIGHT / 2;
    float farthest = hypotf(eye[0] - CHUNK_X / 2.0F, eye[2] - CHUNK_Z * HEX_ROW_SPACING / 2) + REACH;
    size_t count = 0;
    uint64_t *entries = hex_new(4 * list->items.count + 1, sizeof *entries), *spare = entries + 2 * list->items.count;
    memset(starts, 0, (HEX_TRANSLUCENT_GROUPS + 1) * sizeof *starts);
    for (size_t i = 0; i < list->items.count; i++) {
        const hex_translucent_face *item = &list->items.items[i];
        float far = 0;
        unsigned groups = classify_item(item, eye, on_floor, &far);
        uint64_t nearness = (uint64_t)HEX_CLAMP((farthest - far) * STEPS_A_CELL, 0, UINT8_MAX);
        uint64_t layer = (uint64_t)(UINT8_MAX - abs(HEX_CLAMP(eye_level, item->y, item->top) - eye_level));
        layer -= item->material == HEX_GLASSY && item->face == HEX_TOP_FACE; /* a film on it is nearer */
        FOR_BITS (group, groups) {
            entries[count++] = i | nearness << BY_DISTANCE | layer << BY_LAYER | (uint64_t)group << BY_GROUP;
            starts[group + 1] += item->count;
        }
    }
    for (int group = 0; group < HEX_TRANSLUCENT_GROUPS; group++) starts[group + 1] += starts[group];
    sort_by_byte(entries, spare, count, BY_DISTANCE);
    sort_by_byte(spare, entries, count, BY_LAYER);
    sort_by_byte(entries, spare, count, BY_GROUP);
    sorted->count = 0;
    uint32_t *indices = HEX_RESERVE(*sorted, starts[HEX_TRANSLUCENT_GROUPS]);
    for (size_t i = 0; i < count; i++) {
        const hex_translucent_face *item = &list->items.items[(uint32_t)spare[i]];
        memcpy(indices + sorted->count, list->indices.items + item->first, item->count * sizeof *indices);
        sorted->count += item->count;
    }
    free(entries);
}
