/* A face is drawn where a block meets a gas, or a see-through block that looks different. */
#include "mesher.h"

#include <xxhash.h>

#include "foam.h"
#include "tint.h"

/* Heights in eighths of a cell. A liquid's open surface lies a little low, which gives it a shore. */
enum { FULL = 8, SURFACE = 7, WAKE = 3 };

/* One cell as it is being drawn. */
typedef struct prism {
    hex_vertices *vertices;
    const uint16_t *block;
    const int *sides;
    hex_vertex base;         /* at the middle of its bottom */
    uint8_t foam[HEX_SIDES]; /* at each corner */
} prism;

/* Corner i lies between sides i - 1 and i. */
static const int corner_x[HEX_SIDES] = {1, 1, 0, -1, -1, 0}, corner_z[HEX_SIDES] = {-1, 1, 2, 1, -1, -2};

static int next_side(int side, int turns) { return (side + HEX_SIDES + turns) % HEX_SIDES; }
static int is_opaque(const hex_surround *near, uint16_t block) { return hex_look_of(near, block)->sight == HEX_OPAQUE; }

static void add_vertex(const prism *cell, int face, int corner, int height, int tag, int crowd) {
    hex_vertex vertex = cell->base;
    vertex.x = (uint8_t)(vertex.x + corner_x[corner]);
    vertex.y = (uint8_t)(vertex.y + height);
    vertex.z = (uint8_t)(vertex.z + corner_z[corner]);
    vertex.face = (uint8_t)face;
    vertex.corner = (uint8_t)tag;
    vertex.shade = (uint8_t)(vertex.material == HEX_MATTE ? crowd : vertex.shade + cell->foam[corner]);
    *HEX_PUSH(*cell->vertices) = vertex;
}

static void add_cap(const hex_surround *near, const prism *cell, int face, int height) {
    static const int counterclockwise[2][8] = {{3, 2, 1, 0, 0, 5, 4, 3}, {0, 1, 2, 3, 3, 4, 5, 0}};
    const uint16_t *beyond = cell->block + (face == HEX_TOP_FACE ? PAD_LAYER : -PAD_LAYER);
    for (int i = 0; i < 8; i++) {
        int corner = counterclockwise[face == HEX_BOTTOM_FACE][i];
        int crowd =
            is_opaque(near, beyond[cell->sides[corner]]) + is_opaque(near, beyond[cell->sides[next_side(corner, -1)]]);
        add_vertex(cell, face, corner, height, corner, crowd);
    }
}

static void add_side(const hex_surround *near, const prism *cell, int side, int low, int high) {
    static const int counterclockwise[4] = {0, 2, 3, 1};
    const uint16_t *beyond = cell->block + cell->sides[side];
    for (int i = 0; i < 4; i++) {
        int tag = counterclockwise[i], second = tag & 1, upper = tag >> 1;
        int crowd = is_opaque(near, cell->block[cell->sides[next_side(side, second ? 1 : -1)]]) +
                    is_opaque(near, beyond[upper ? PAD_LAYER : -PAD_LAYER]);
        add_vertex(cell, side, next_side(side, second), upper ? high : low, tag, crowd);
    }
}

static uint8_t material_of(const hex_look *look) {
    if (look->sight == HEX_OPAQUE) return look->liquid && look->glow ? HEX_MOLTEN : HEX_MATTE;
    return look->liquid ? HEX_LIQUID_BODY : HEX_GLASSY;
}

static prism prism_at(const hex_surround *near, hex_mesh *mesh, hex_point at, const hex_look *look, hex_tint tint) {
    prism cell = {.vertices = &mesh->layers[look->sight == HEX_OPAQUE ? HEX_OPAQUE_LAYER : HEX_CLEAR_LAYER],
                  .block = hex_block_at(near, at),
                  .sides = near->sides[at.z & 1],
                  .base = {.x = (uint8_t)(2 * (at.x + 2) + (at.z & 1)),
                           .y = (uint8_t)(FULL * (at.y + 2)),
                           .z = (uint8_t)(3 * (at.z + 2)),
                           .material = material_of(look),
                           .glow = tint.glow}};
    hex_point *low = &mesh->low, *high = &mesh->high;
    *low = (hex_point){HEX_MIN(low->x, at.x), HEX_MIN(low->y, at.y), HEX_MIN(low->z, at.z)};
    *high = (hex_point){HEX_MAX(high->x, at.x), HEX_MAX(high->y, at.y), HEX_MAX(high->z, at.z)};
    memcpy(cell.base.color, tint.color, sizeof tint.color);
    if (look->liquid) return cell;

    /* Each solid cell is a little lighter or darker than the next, so that flat ground still reads as cells. */
    int tone = 243 + (int)(hex_grain_at(near, at) % 24);
    for (int i = 0; i < 3; i++) cell.base.color[i] = (uint8_t)HEX_MIN(tint.color[i] * tone / 255, UINT8_MAX);
    return cell;
}

/* A cell can follow another only a tick later, so a stream is a string of beads with gaps. A liquid that has just
 * moved is drawn with a wake in the gap that it left: a thin film if it runs, a whole cell if it falls. */
static void add_wake(const hex_surround *near, prism cell, uint8_t direction) {
    if (direction == HEX_STILL || direction == HEX_TO_UP || direction > HEX_TO_DOWN) return;
    bool falls = direction == HEX_TO_DOWN;
    int back = next_side(direction - HEX_TO_SIDE, 3);
    const uint16_t *gap = cell.block + (falls ? PAD_LAYER : cell.sides[back]);
    if (hex_look_of(near, *gap)->sight != HEX_FACELESS || *gap == HEX_OUTSIDE) return;
    if (falls) {
        cell.base.y += SURFACE;
    } else {
        cell.base.x = (uint8_t)(cell.base.x + corner_x[back] + corner_x[next_side(back, 1)]);
        cell.base.z = (uint8_t)(cell.base.z + corner_z[back] + corner_z[next_side(back, 1)]);
    }
    for (int side = 0; side < HEX_SIDES; side++) add_side(near, &cell, side, 0, falls ? FULL : WAKE);
    cell.base.material = HEX_LIQUID_SURFACE;
    add_cap(near, &cell, HEX_TOP_FACE, falls ? FULL : WAKE);
}

static void add_cell(const hex_surround *near, hex_mesh *mesh, hex_point at) {
    const uint16_t *block = hex_block_at(near, at);
    const hex_look *look = hex_look_of(near, *block);
    uint8_t impurity = hex_field_at(near, HEX_PLANE_IMPURITY, at);
    hex_tint tint = hex_tint_of(near->replica, look, impurity, hex_field_at(near, HEX_PLANE_HEAT, at));
    prism cell = prism_at(near, mesh, at, look, tint);
    cell.base.shade =
        (uint8_t)(cell.base.material == HEX_MOLTEN ? tint.crust : (HEX_MOST_FOAM + 1) * hex_impurity_ratio(impurity));
    if (cell.base.material == HEX_LIQUID_BODY && !look->glow) hex_foam_at(near, at, cell.foam);
    bool open = hex_has_open_surface(near, block);
    int height = open ? SURFACE : FULL;
    for (int side = 0; side < HEX_SIDES; side++) {
        const uint16_t *neighbour = block + cell.sides[side];
        if (!hex_hides(near->replica, *neighbour, *block))
            add_side(near, &cell, side, 0, height);
        else if (!open && hex_has_open_surface(near, neighbour))
            add_side(near, &cell, side, SURFACE, FULL);
    }
    if (!hex_hides(near->replica, block[-PAD_LAYER], *block)) add_cap(near, &cell, HEX_BOTTOM_FACE, 0);
    if (cell.base.material == HEX_LIQUID_BODY) add_wake(near, cell, hex_field_at(near, HEX_PLANE_DIRECTION, at));
    if (open) cell.base.material = HEX_LIQUID_SURFACE;
    if (!hex_hides(near->replica, block[PAD_LAYER], *block)) add_cap(near, &cell, HEX_TOP_FACE, height);
}

static bool has_floor(const hex_grid *grid, int32_t chunk) {
    enum { MOST_COLUMNS = 1 << 19 }; /* past this, the floor alone would take more memory than it is worth */
    return hex_grid_origin(grid, chunk).y == 0 && grid->size.x * grid->size.z <= MOST_COLUMNS;
}

/* The solid under the world, so that what lies on it has something to lie on. */
static void add_floor(const hex_surround *near, hex_mesh *mesh) {
    static const hex_look stone = {.sight = HEX_OPAQUE};
    static const hex_tint grey = {.color = {176, 170, 160, UINT8_MAX}};
    for (int z = 0; z < CHUNK_Z; z++)
        for (int x = 0; x < CHUNK_X; x++) {
            uint16_t above = *hex_block_at(near, (hex_point){x, 0, z});
            if (above == HEX_OUTSIDE || is_opaque(near, above)) continue;
            prism cell = prism_at(near, mesh, (hex_point){x, -1, z}, &stone, grey);
            add_cap(near, &cell, HEX_TOP_FACE, FULL);
        }
}

/* Whether the chunk is all pure air, or all one block with no way in for the eye. */
static bool is_blank(const hex_replica *replica, int32_t chunk) {
    const hex_chunk *chunks = replica->chunks, *own = &chunks[chunk];
    if (!hex_chunk_has_one_block(own)) return false;
    uint16_t block = hex_chunk_block(own, 0) & HEX_NO_BLOCK;
    const hex_look *look = &replica->looks[block];
    if (look->sight != HEX_OPAQUE && hex_may_be_impure(own)) return false;
    if (look->sight == HEX_FACELESS) return !look->color[3] && !has_floor(&replica->grid, chunk);
    int32_t around[AROUND];
    hex_grid_around(&replica->grid, chunk, around);
    for (int which = 0; which < AROUND; which++)
        if (around[which] < 0 || !hex_chunk_has_one_block(&chunks[around[which]]) ||
            !hex_hides(replica, hex_chunk_block(&chunks[around[which]], 0) & HEX_NO_BLOCK, block))
            return false;
    return true;
}

hex_mesh *hex_mesh_create(const hex_replica *replica, int32_t chunk) {
    hex_mesh *mesh = hex_new(1, sizeof *mesh);
    if (is_blank(replica, chunk)) return mesh;

    hex_surround near;
    hex_surround_init(&near, replica, chunk);
    mesh->low = (hex_point){CHUNK_X, CHUNK_Y, CHUNK_Z};
    for (int index = 0; index < CHUNK_CELLS; index++) {
        hex_point at = hex_cell_place(index);
        if (hex_look_of(&near, *hex_block_at(&near, at))->sight != HEX_FACELESS && !hex_is_buried(&near, at))
            add_cell(&near, mesh, at);
    }
    if (has_floor(&replica->grid, chunk)) add_floor(&near, mesh);
    hex_puffs_add_chunk(&mesh->puffs, &near);
    for (int layer = 0; layer < HEX_LAYERS; layer++) {
        const hex_vertices *vertices = &mesh->layers[layer];
        if (vertices->count) mesh->digests[layer] = XXH3_64bits(vertices->items, vertices->count * sizeof(hex_vertex));
    }
    return mesh;
}

void hex_mesh_destroy(hex_mesh *mesh) {
    if (!mesh) return;
    for (int layer = 0; layer < HEX_LAYERS; layer++) free(mesh->layers[layer].items);
    free(mesh->puffs.items);
    free(mesh);
}
