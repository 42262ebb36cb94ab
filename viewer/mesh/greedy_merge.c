/* Finds rectangles of like tops, level by level, and cuts each into a few large triangles and a fringe of small ones.
 */
#include "mesh/greedy_merge.h"

enum { COLUMNS = CHUNK_X + 5, ROWS = CHUNK_Z + 5, LEVELS = UINT8_MAX + 1 };
enum { SMALLEST = 3, LONGEST_OUTLINE = 4 * (COLUMNS + ROWS) };

/* The first vertex of the top at each place, or null. The last row and column stay empty. */
typedef const hex_vertex *level[ROWS][COLUMNS];

typedef struct spot {
    int x, z; /* on the vertices' lattice */
} spot;

static bool look_alike(const hex_vertices *faces, const hex_vertex *a, const hex_vertex *b) {
    return b && memcmp(a->color, b->color, sizeof a->color) == 0 && a->material == b->material &&
           a->shade == b->shade && a->glow == b->glow &&
           hex_reliefs_agree(hex_relief_of(faces, a), hex_relief_of(faces, b));
}

static bool is_plain_top(const hex_vertices *faces, const hex_vertex *cap) {
    bool plain = cap->face == HEX_TOP_FACE && cap->material != HEX_MOLTEN;
    for (int i = 1; plain && i < HEX_CAP; i++) plain = cap[i].shade == cap->shade && cap[i].y == cap->y;
    /* Only a liquid's corners may differ in more. */
    const bool may_differ = cap->material != HEX_MATTE || faces->reliefs.count;
    for (int i = 1; plain && may_differ && i < HEX_CAP; i++) plain = look_alike(faces, cap, cap + i);
    return plain;
}

static hex_merged_top largest_at(const hex_vertices *faces, level tops, int row, int column) {
    const hex_vertex *first = tops[row][column];
    hex_merged_top best = {column, column, row, row, *first, hex_relief_of(faces, first)};
    int most = 0;
    for (int front = row, end = COLUMNS; end - column >= SMALLEST; front++) {
        int right = column;
        while (right < end && look_alike(faces, first, tops[front][right])) right++;
        end = right;
        int width = end - column, depth = front - row + 1;
        if (width < SMALLEST || depth < SMALLEST || width * depth <= most) continue;
        most = width * depth;
        best.right = end - 1;
        best.front = front;
    }
    return best;
}

/* Leaves the level empty. */
static void find_on_level(hex_merged_tops *rects, level tops, const hex_vertices *faces, bool *is_merged) {
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++) {
            if (!tops[row][column]) continue;
            hex_merged_top rect = largest_at(faces, tops, row, column);
            bool found = rect.right > rect.left;
            if (found) *HEX_PUSH(*rects) = rect;
            for (int z = rect.back; z <= rect.front; z++)
                for (int x = rect.left; x <= rect.right; x++) {
                    is_merged[(tops[z][x] - faces->items) / HEX_QUAD] = found;
                    tops[z][x] = NULL;
                }
        }
}

void hex_merge_tops(hex_merged_tops *rects, const hex_vertices *faces, bool *is_merged) {
    /* The tops of each level are chained by quad numbers, plus one. */
    uint32_t heads[LEVELS] = {0}, counts[LEVELS] = {0}, *next = hex_new(faces->count / HEX_QUAD + 1, sizeof *next);
    for (size_t i = 0; i < faces->count; i += hex_vertices_of(faces->items[i].face)) {
        const hex_vertex *face = &faces->items[i];
        if (!is_plain_top(faces, face)) continue;
        next[i / HEX_QUAD] = heads[face->y];
        heads[face->y] = (uint32_t)(i / HEX_QUAD + 1);
        counts[face->y]++;
    }
    level tops = {0};
    for (int y = 0; y < LEVELS; y++) {
        if (counts[y] < SMALLEST * SMALLEST) continue;
        for (uint32_t quad = heads[y]; quad; quad = next[quad - 1]) {
            const hex_vertex *top = &faces->items[(size_t)(quad - 1) * HEX_QUAD]; /* which starts at corner 3 */
            tops[(top->z - 1) / 3][(top->x + 1) / 2] = top;
        }
        find_on_level(rects, tops, faces, is_merged);
    }
    free(next);
}

static spot beside(int column, int row, int x, int z) { return (spot){2 * column + (row & 1) + x, 3 * row + z}; }

/* Counterclockwise, from above. */
static int trace_outline(const hex_merged_top *rect, spot outline[LONGEST_OUTLINE]) {
    int count = 0;
    for (int row = rect->back; row <= rect->front; row++)
        for (int z = -1; z <= 1; z += 2) outline[count++] = beside(rect->left, row, -1, z);
    for (int column = rect->left; column <= rect->right; column++) {
        if (column > rect->left) outline[count++] = beside(column, rect->front, -1, 1);
        outline[count++] = beside(column, rect->front, 0, 2);
    }
    for (int row = rect->front; row >= rect->back; row--)
        for (int z = 1; z >= -1; z -= 2) outline[count++] = beside(rect->right, row, 1, z);
    for (int column = rect->right; column >= rect->left; column--) {
        if (column < rect->right) outline[count++] = beside(column, rect->back, 1, -1);
        outline[count++] = beside(column, rect->back, 0, -2);
    }
    return count;
}

static void add_triangle(hex_index_array *indices, uint32_t base, int a, int b, int c) {
    *HEX_PUSH(*indices) = base + (uint32_t)a;
    *HEX_PUSH(*indices) = base + (uint32_t)b;
    *HEX_PUSH(*indices) = base + (uint32_t)c;
}

/* The outline is a rectangle with teeth. A smaller rectangle inside takes two triangles, and its corners fan out to the
 * outline. */
void hex_merged_top_triangulate(const hex_merged_top *rect, hex_vertices *vertices, uint32_t base,
                                hex_index_array *indices) {
    spot low = {2 * rect->left, 3 * rect->back - 1}, high = {2 * rect->right + 1, 3 * rect->front + 1};
    spot spots[LONGEST_OUTLINE + 4];
    int count = trace_outline(rect, spots), roots[LONGEST_OUTLINE], hubs[LONGEST_OUTLINE], root_count = 0;
    for (int i = 0; i < count; i++) {
        spot at = spots[i];
        if (at.x < low.x || at.x > high.x || at.z < low.z || at.z > high.z) continue;
        hubs[root_count] = count + (2 * at.x > low.x + high.x) + 2 * (2 * at.z > low.z + high.z);
        roots[root_count++] = i;
    }
    for (int i = 0; i < 4; i++)
        spots[count + i] = (spot){i & 1 ? high.x - 2 : low.x + 2, i & 2 ? high.z - 3 : low.z + 3};

    base += (uint32_t)vertices->count;
    for (int i = 0; i < count + 4; i++) {
        hex_vertex vertex = rect->look;
        vertex.x = (uint8_t)spots[i].x;
        vertex.z = (uint8_t)spots[i].z;
        hex_add_vertex(vertices, vertex, rect->relief);
    }
    add_triangle(indices, base, count, count + 2, count + 3);
    add_triangle(indices, base, count, count + 3, count + 1);
    for (int i = 0; i < root_count; i++) {
        int next = (i + 1) % root_count;
        for (int k = (roots[i] + 1) % count; k != roots[next]; k = (k + 1) % count)
            add_triangle(indices, base, roots[i], k, (k + 1) % count);
        add_triangle(indices, base, roots[i], roots[next], hubs[i]);
        if (hubs[next] != hubs[i]) add_triangle(indices, base, roots[next], hubs[next], hubs[i]);
    }
}
