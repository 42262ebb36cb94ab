/* A snapshot's chunks. Only the cells inside the world are there, so no bytes can break its walls. */
#include "embed/snapshot.h"
#include "grid/codec.h"
#include "world/contents.h"

typedef struct flat_chunk {
    hex_point size; /* of the part inside the world */
    size_t count;
    uint8_t planes[CHUNK_PLANES][CHUNK_CELLS];
} flat_chunk;

static void measure(flat_chunk *flat, const hex_grid *grid, int32_t index) {
    const hex_point origin = hex_grid_origin(grid, index);
    flat->size = (hex_point){HEX_MIN(grid->size.x - origin.x, CHUNK_X), HEX_MIN(grid->size.y - origin.y, CHUNK_Y),
                             HEX_MIN(grid->size.z - origin.z, CHUNK_Z)};
    flat->count = (size_t)flat->size.x * (size_t)flat->size.y * (size_t)flat->size.z;
}

static void gather(flat_chunk *flat, int plane, const uint8_t *stored) {
    uint8_t *next = flat->planes[plane];
    if (flat->count == CHUNK_CELLS) memcpy(next, stored, CHUNK_CELLS);
    for (int y = 0; flat->count != CHUNK_CELLS && y < flat->size.y; y++)
        for (int z = 0; z < flat->size.z; z++, next += flat->size.x)
            memcpy(next, stored + hex_cell_index(0, y, z), (size_t)flat->size.x);
}

static void scatter(const flat_chunk *flat, int plane, uint8_t *stored) {
    const uint8_t *next = flat->planes[plane];
    if (flat->count == CHUNK_CELLS) memcpy(stored, next, CHUNK_CELLS);
    for (int y = 0; flat->count != CHUNK_CELLS && y < flat->size.y; y++)
        for (int z = 0; z < flat->size.z; z++, next += flat->size.x)
            memcpy(stored + hex_cell_index(0, y, z), next, (size_t)flat->size.x);
}

static void write_chunk(const hex_chunk *chunk, flat_chunk *flat, hex_bytes *bytes) {
    hex_chunk inside = {0};
    for (int plane = 0; plane < CHUNK_PLANES; plane++) {
        uint8_t *cells = flat->planes[plane];
        inside.fill[plane] = hex_chunk_byte(chunk, plane, 0);
        if (!chunk->planes[plane]) continue;
        gather(flat, plane, chunk->planes[plane]);
        if (memcmp(cells, cells + 1, flat->count - 1) != 0) inside.planes[plane] = cells;
    }
    const hex_chunk_layout layout = HEX_SNAPSHOT_LAYOUT(flat->count);
    const size_t most = hex_most_encoded_bytes(hex_chunk_stored_planes(&inside), layout);
    uint8_t *to = HEX_RESERVE(*bytes, most) + bytes->count;
    bytes->count += hex_encode_chunk(&inside, layout, to);
}

void hex_write_chunks(const hex_world *world, hex_bytes *bytes) {
    flat_chunk *flat = hex_new_aligned(sizeof *flat);
    hex_peek *room = hex_new_aligned(sizeof *room);
    for (int32_t index = 0; index < world->grid.count; index++) {
        measure(flat, &world->grid, index);
        write_chunk(hex_world_peek(world, index, room), flat, bytes);
    }
    free(room);
    free(flat);
}

static bool translate_cell(const hex_id_maps *maps, const hex_registry *registry, hex_cell *cell, hex_error *error) {
    const char *block = cell->block < HEX_NO_BLOCK ? maps->block_names[cell->block] : NULL;
    const char *impurity = cell->impurity ? maps->impurity_names[cell->impurity] : "";
    if (!block || !impurity) return hex_fail(error, "it is damaged: a cell has an id with no name");
    cell->block = maps->blocks[cell->block];
    if (cell->block == HEX_NO_BLOCK)
        return hex_fail(error, "it has the block \"%.60s\", which this world lacks", block);
    if (cell->impurity && !maps->impurities[cell->impurity])
        return hex_fail(error, "it has the impurity \"%.60s\", which this world lacks", impurity);
    cell->impurity = maps->impurities[cell->impurity] & 15;
    return hex_check_cell(registry, *cell, error) || hex_fail_at(error, "it is damaged: a cell");
}

/* A cell that is the same as the one before it is not looked at again. */
static bool translate(flat_chunk *flat, size_t count, const hex_id_maps *maps, const hex_registry *registry,
                      hex_error *error) {
    uint8_t differs[CHUNK_CELLS] = {1};
    for (int plane = 0; plane < CELL_PLANES; plane++)
        for (size_t i = 1; i < count; i++) differs[i] |= flat->planes[plane][i] != flat->planes[plane][i - 1];
    for (size_t first = 0, end = 0; first < count; first = end) {
        const uint8_t *next = memchr(differs + first + 1, 1, count - first - 1);
        end = next ? (size_t)(next - differs) : count;
        uint64_t bits = 0;
        for (int plane = 0; plane < CELL_PLANES; plane++) bits |= hex_byte_in_cell(flat->planes[plane][first], plane);
        hex_cell cell = hex_cell_from_bits(bits);
        if (!translate_cell(maps, registry, &cell, error)) return false;
        for (int plane = 0; hex_cell_bits(cell) != bits && plane < CELL_PLANES; plane++)
            memset(flat->planes[plane] + first, hex_cell_byte(hex_cell_bits(cell), plane), end - first);
    }
    return true;
}

static void store(flat_chunk *flat, size_t count, hex_plane_set planes, hex_chunk *chunk) {
    FOR_BITS (plane, planes) {
        const uint8_t *cells = flat->planes[plane];
        const bool is_uniform = memcmp(cells, cells + 1, count - 1) == 0;
        if (is_uniform && !chunk->planes[plane] && (flat->count == CHUNK_CELLS || chunk->fill[plane] == cells[0])) {
            chunk->fill[plane] = cells[0];
            continue;
        }
        scatter(flat, (int)plane, hex_chunk_open_plane(chunk, (int)plane));
    }
}

static bool read_chunk(hex_cursor *cursor, const hex_id_maps *maps, hex_world *world, int32_t index, flat_chunk *flat,
                       hex_error *error) {
    measure(flat, &world->grid, index);
    hex_chunk inside;
    const size_t size = hex_decode_chunk(cursor->next, cursor->left, HEX_SNAPSHOT_LAYOUT(flat->count), &inside);
    if (!size) return hex_fail(error, "it is damaged: its cells are cut short or out of range");
    hex_cursor_take(cursor, size);
    /* In a whole chunk of one cell, that stands for all. */
    const size_t count = hex_chunk_is_uniform(&inside) && flat->count == CHUNK_CELLS ? 1 : flat->count;
    hex_plane_set planes = 0; /* the others are 0 in fresh air too */
    for (int plane = 0; plane < CHUNK_PLANES; plane++) {
        if (plane >= CELL_PLANES && !inside.planes[plane] && !inside.fill[plane]) continue;
        planes |= 1U << plane;
        if (inside.planes[plane])
            memcpy(flat->planes[plane], inside.planes[plane], count);
        else
            memset(flat->planes[plane], inside.fill[plane], count);
    }
    if (!translate(flat, count, maps, world->registry, error)) return false;
    store(flat, count, planes, hex_world_open_chunk(world, index));
    hex_world_note_edit(world, index, 0);
    return true;
}

bool hex_read_chunks(hex_cursor *cursor, const hex_id_maps *maps, hex_world *world, hex_error *error) {
    flat_chunk *flat = hex_new_aligned(sizeof *flat);
    bool sound = true;
    for (int32_t index = 0; sound && index < world->grid.count; index++)
        sound = read_chunk(cursor, maps, world, index, flat, error);
    free(flat);
    return sound;
}
