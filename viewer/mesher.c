/* A face is drawn where a block meets air, or a see-through block that looks different. */
#include "mesher.h"

#include <xxhash.h>

#include "base/mix.h"

/* The chunk's blocks with a rim of one cell. */
enum { PAD_ROW = CHUNK_X + 2, PAD_LAYER = PAD_ROW * (CHUNK_Z + 2), PAD_CELLS = PAD_LAYER * (CHUNK_Y + 2) };

/* Heights in eighths of a cell. A liquid's open surface lies a little low, which gives it a shore. */
enum { FULL = 8, SURFACE = 7, WAKE = 3 };

typedef struct mesher {
    const hex_replica *replica;
    hex_mesh *mesh;
    hex_point origin;
    uint16_t blocks[PAD_CELLS];
    int sides[2][HEX_SIDES]; /* steps through `blocks`, from an even row and from an odd one */
} mesher;

/* One cell as it is being drawn. */
typedef struct prism {
    hex_vertices *vertices;
    const uint16_t *block;
    const int *sides;
    hex_vertex base; /* at the middle of its bottom */
    bool shaded;     /* its corners darken by what crowds them */
} prism;

/* Corner i lies between sides i - 1 and i. */
static const int corner_x[HEX_SIDES] = {1, 1, 0, -1, -1, 0}, corner_z[HEX_SIDES] = {-1, 1, 2, 1, -1, -2};

static int pad_index(int x, int y, int z) { return (y + 1) * PAD_LAYER + (z + 1) * PAD_ROW + x + 1; }
static int next_side(int side, int turns) { return (side + HEX_SIDES + turns) % HEX_SIDES; }
static const hex_look *look_of(const mesher *job, uint16_t block) { return &job->replica->looks[block]; }
static int is_opaque(const mesher *job, uint16_t block) { return look_of(job, block)->sight == HEX_OPAQUE; }

static void copy_blocks(mesher *job, const int32_t around[AROUND]) {
    for (int y = -1; y <= CHUNK_Y; y++)
        for (int z = -1; z <= CHUNK_Z; z++)
            for (int x = -1; x <= CHUNK_X;) {
                hex_point at = {x, y, z};
                int32_t index = around[hex_around_of(at)];
                int from = hex_wrapped_index(at), count = x == 0 ? CHUNK_X : 1;
                uint16_t *to = &job->blocks[pad_index(x, y, z)];
                for (int i = 0; i < count; i++)
                    to[i] = index < 0 ? HEX_OUTSIDE
                                      : hex_chunk_block(&job->replica->chunks[index], from + i) & HEX_NO_BLOCK;
                x += count;
            }
}

static void add_vertex(const prism *cell, int face, int corner, int height, int tag, int shade) {
    hex_vertex vertex = cell->base;
    vertex.x = (uint8_t)(vertex.x + corner_x[corner]);
    vertex.y = (uint8_t)(vertex.y + height);
    vertex.z = (uint8_t)(vertex.z + corner_z[corner]);
    vertex.face = (uint8_t)face;
    vertex.corner = (uint8_t)tag;
    if (cell->shaded) vertex.shade = (uint8_t)shade;
    *HEX_PUSH(*cell->vertices) = vertex;
}

static void add_cap(const mesher *job, const prism *cell, int face, int height) {
    static const int counterclockwise[2][8] = {{3, 2, 1, 0, 0, 5, 4, 3}, {0, 1, 2, 3, 3, 4, 5, 0}};
    const uint16_t *beyond = cell->block + (face == HEX_TOP_FACE ? PAD_LAYER : -PAD_LAYER);
    for (int i = 0; i < 8; i++) {
        int corner = counterclockwise[face == HEX_BOTTOM_FACE][i];
        int crowd =
            is_opaque(job, beyond[cell->sides[corner]]) + is_opaque(job, beyond[cell->sides[next_side(corner, -1)]]);
        add_vertex(cell, face, corner, height, corner, crowd);
    }
}

static void add_side(const mesher *job, const prism *cell, int side, int low, int high) {
    static const int counterclockwise[4] = {0, 2, 3, 1};
    const uint16_t *beyond = cell->block + cell->sides[side];
    for (int i = 0; i < 4; i++) {
        int tag = counterclockwise[i], second = tag & 1, upper = tag >> 1;
        int crowd = is_opaque(job, cell->block[cell->sides[next_side(side, second ? 1 : -1)]]) +
                    is_opaque(job, beyond[upper ? PAD_LAYER : -PAD_LAYER]);
        add_vertex(cell, side, next_side(side, second), upper ? high : low, tag, crowd);
    }
}

static prism prism_at(mesher *job, hex_point at, const hex_look *look) {
    prism cell = {.vertices = &job->mesh->layers[look->sight == HEX_OPAQUE ? HEX_OPAQUE_LAYER : HEX_CLEAR_LAYER],
                  .block = &job->blocks[pad_index(at.x, at.y, at.z)],
                  .sides = job->sides[at.z & 1],
                  .base = {.x = (uint8_t)(2 * (at.x + 2) + (at.z & 1)),
                           .y = (uint8_t)(FULL * (at.y + 2)),
                           .z = (uint8_t)(3 * (at.z + 2)),
                           .material = look->sight == HEX_OPAQUE ? HEX_MATTE
                                       : look->liquid            ? HEX_LIQUID_BODY
                                                                 : HEX_GLASSY,
                           .glow = look->glow},
                  .shaded = look->sight == HEX_OPAQUE};
    hex_point *low = &job->mesh->low, *high = &job->mesh->high;
    *low = (hex_point){HEX_MIN(low->x, at.x), HEX_MIN(low->y, at.y), HEX_MIN(low->z, at.z)};
    *high = (hex_point){HEX_MAX(high->x, at.x), HEX_MAX(high->y, at.y), HEX_MAX(high->z, at.z)};
    memcpy(cell.base.color, look->color, sizeof look->color);
    if (look->liquid) return cell;

    /* Each solid cell is a little lighter or darker than the next, so that flat ground still reads as cells. */
    uint64_t place = (uint64_t)(job->origin.y + at.y) << 32 | (uint64_t)(job->origin.z + at.z) << 16;
    int tone = 243 + (int)(hex_mix(place, (uint64_t)job->origin.x + (uint64_t)at.x) % 24);
    for (int i = 0; i < 3; i++) cell.base.color[i] = (uint8_t)HEX_MIN(look->color[i] * tone / 255, UINT8_MAX);
    return cell;
}

static bool has_open_surface(const mesher *job, const uint16_t *block) {
    const hex_look *look = look_of(job, *block);
    return look->liquid && look->sight == HEX_SEE_THROUGH && look_of(job, block[PAD_LAYER])->sight == HEX_UNSEEN;
}

static bool hides(const mesher *job, uint16_t neighbour, uint16_t block) {
    return neighbour == block || is_opaque(job, neighbour) ||
           memcmp(look_of(job, neighbour), look_of(job, block), sizeof(hex_look)) == 0;
}

/* A cell can follow another only a tick later, so a stream is a string of beads with gaps. A liquid that has just
 * moved is drawn with a wake in the gap that it left: a thin film if it runs, a whole cell if it falls. */
static void add_wake(const mesher *job, prism cell, uint8_t direction) {
    if (direction == HEX_STILL || direction == HEX_TO_UP || direction > HEX_TO_DOWN) return;
    bool falls = direction == HEX_TO_DOWN;
    int back = next_side(direction - HEX_TO_SIDE, 3);
    const uint16_t *gap = cell.block + (falls ? PAD_LAYER : cell.sides[back]);
    if (look_of(job, *gap)->sight != HEX_UNSEEN || *gap == HEX_OUTSIDE) return;
    if (falls) {
        cell.base.y += SURFACE;
    } else {
        cell.base.x = (uint8_t)(cell.base.x + corner_x[back] + corner_x[next_side(back, 1)]);
        cell.base.z = (uint8_t)(cell.base.z + corner_z[back] + corner_z[next_side(back, 1)]);
    }
    for (int side = 0; side < HEX_SIDES; side++) add_side(job, &cell, side, 0, falls ? FULL : WAKE);
    cell.base.material = HEX_LIQUID_SURFACE;
    add_cap(job, &cell, HEX_TOP_FACE, falls ? FULL : WAKE);
}

static void add_cell(mesher *job, hex_point at, uint8_t direction) {
    const uint16_t *block = &job->blocks[pad_index(at.x, at.y, at.z)];
    prism cell = prism_at(job, at, look_of(job, *block));
    cell.base.shade = direction == HEX_TO_DOWN ? 2 : direction != HEX_STILL;
    bool open = has_open_surface(job, block);
    int height = open ? SURFACE : FULL;
    for (int side = 0; side < HEX_SIDES; side++) {
        const uint16_t *neighbour = block + cell.sides[side];
        if (!hides(job, *neighbour, *block))
            add_side(job, &cell, side, 0, height);
        else if (!open && has_open_surface(job, neighbour))
            add_side(job, &cell, side, SURFACE, FULL);
    }
    if (!hides(job, block[-PAD_LAYER], *block)) add_cap(job, &cell, HEX_BOTTOM_FACE, 0);
    if (cell.base.material == HEX_LIQUID_BODY) add_wake(job, cell, direction);
    if (open) cell.base.material = HEX_LIQUID_SURFACE;
    if (!hides(job, block[PAD_LAYER], *block)) add_cap(job, &cell, HEX_TOP_FACE, height);
}

static bool is_buried(const mesher *job, const uint16_t *block, const int *sides) {
    bool buried = hides(job, block[PAD_LAYER], *block) && hides(job, block[-PAD_LAYER], *block);
    for (int side = 0; buried && side < HEX_SIDES; side++)
        buried = hides(job, block[sides[side]], *block) && !has_open_surface(job, block + sides[side]);
    return buried;
}

static bool has_floor(const mesher *job) {
    enum { MOST_COLUMNS = 1 << 19 }; /* past this, the floor alone would take more memory than it is worth */
    return job->origin.y == 0 && job->replica->grid.size.x * job->replica->grid.size.z <= MOST_COLUMNS;
}

/* The solid under the world, so that what lies on it has something to lie on. */
static void add_floor(mesher *job) {
    static const hex_look stone = {.sight = HEX_OPAQUE, .color = {176, 170, 160, UINT8_MAX}};
    for (int z = 0; z < CHUNK_Z; z++)
        for (int x = 0; x < CHUNK_X; x++) {
            uint16_t above = job->blocks[pad_index(x, 0, z)];
            if (above == HEX_OUTSIDE || is_opaque(job, above)) continue;
            prism cell = prism_at(job, (hex_point){x, -1, z}, &stone);
            add_cap(job, &cell, HEX_TOP_FACE, FULL);
        }
}

/* Whether the chunk is all air, or all one block with no way in for the eye. */
static bool is_blank(const mesher *job, const int32_t around[AROUND]) {
    const hex_chunk *chunks = job->replica->chunks, *own = &chunks[around[AROUND_SELF]];
    if (!hex_chunk_has_one_block(own)) return false;
    uint16_t block = hex_chunk_block(own, 0) & HEX_NO_BLOCK;
    if (look_of(job, block)->sight == HEX_UNSEEN) return !has_floor(job);
    for (int which = 0; which < AROUND; which++)
        if (around[which] < 0 || !hex_chunk_has_one_block(&chunks[around[which]]) ||
            !hides(job, hex_chunk_block(&chunks[around[which]], 0) & HEX_NO_BLOCK, block))
            return false;
    return true;
}

static void add_cells(mesher *job, const hex_chunk *chunk) {
    for (int odd = 0; odd < 2; odd++)
        for (int side = 0; side < HEX_SIDES; side++) {
            hex_point to = hex_point_plus((hex_point){.z = odd}, hex_side(side));
            job->sides[odd][side] = pad_index(to.x, 0, to.z) - pad_index(0, 0, odd);
        }
    for (int index = 0; index < CHUNK_CELLS; index++) {
        hex_point at = hex_cell_place(index);
        const uint16_t *block = &job->blocks[pad_index(at.x, at.y, at.z)];
        if (look_of(job, *block)->sight != HEX_UNSEEN && !is_buried(job, block, job->sides[at.z & 1]))
            add_cell(job, at, hex_chunk_byte(chunk, HEX_PLANE_DIRECTION, index));
    }
    if (has_floor(job)) add_floor(job);
}

hex_mesh *hex_mesh_create(const hex_replica *replica, int32_t chunk) {
    mesher job;
    job.replica = replica;
    job.mesh = hex_new(1, sizeof *job.mesh);
    job.origin = hex_grid_origin(&replica->grid, chunk);
    int32_t around[AROUND];
    hex_grid_around(&replica->grid, chunk, around);
    if (is_blank(&job, around)) return job.mesh;

    job.mesh->low = (hex_point){CHUNK_X, CHUNK_Y, CHUNK_Z};
    copy_blocks(&job, around);
    add_cells(&job, &replica->chunks[chunk]);
    for (int layer = 0; layer < HEX_LAYERS; layer++) {
        const hex_vertices *vertices = &job.mesh->layers[layer];
        if (vertices->count)
            job.mesh->digests[layer] = XXH3_64bits(vertices->items, vertices->count * sizeof(hex_vertex));
    }
    return job.mesh;
}

void hex_mesh_destroy(hex_mesh *mesh) {
    if (!mesh) return;
    for (int layer = 0; layer < HEX_LAYERS; layer++) free(mesh->layers[layer].items);
    free(mesh);
}
