/* Colours each visible cell, and writes its faces. */
#include "mesh/mesher.h"

#include <malloc.h>
#include <xxhash.h>

#include "mesh/flow_streaks.h"
#include "mesh/mode_overlay.h"
#include "mesh/natural_vertex.h"
#include "mesh/surface_faces.h"
#include "mesh/waterline.h"
#include "mesh/wind_arrows.h"

enum { GHOST_OPACITY = 70 }; /* of a see-through cell that has a view mode's plain value */

enum { CACHE_BITS = 5 };

static const uint32_t SCATTER = 0x9e3779b1; /* a multiplier that spreads near numbers over the highest bits */

/* A colour that was worked out, for the next cell that is alike. */
typedef struct cached_color {
    uint64_t key; /* of the block, impurity, heat and any state that shows; never 0 */
    hex_packed_vertex packed;
} cached_color;

/* A chunk as it is being meshed. */
typedef struct meshing {
    hex_padded_chunk padded;
    hex_visible_cells visible;
    bool has_shaped;
    hex_shaped_columns shaped;
    hex_displaced_cells displaced;
    hex_mask near_flow; /* the cells near enough to a moving one to foam */
    cached_color color_cache[1 << CACHE_BITS];
    hex_packed_vertex digest_inputs[CHUNK_CELLS + CHUNK_LAYER]; /* all that each opaque cell's vertices follow from */
} meshing;

static hex_point place_of(const hex_visible_cell *cell) { return (hex_point){cell->x, cell->y, cell->z}; }

static hex_packed_vertex false_color_vertex(const hex_padded_chunk *padded, hex_point at, bool opaque) {
    hex_vertex base = {.color[3] = opaque ? UINT8_MAX : GHOST_OPACITY, .material = opaque ? HEX_MATTE : HEX_GLASSY};
    const int plain = hex_mode_data_plain_value(padded->mode_data);
    const int value =
        at.y < 0 && plain >= 0 ? plain : hex_mode_value_at(padded, (hex_point){at.x, HEX_MAX(at.y, 0), at.z});
    memcpy(base.color, padded->mode_data->palette.colors[value], 3);
    const uint8_t *own = hex_block_look(padded, *hex_block_at(padded, at))->color;
    for (int i = 0; !opaque && i < 3; i++) base.color[i] = (uint8_t)((base.color[i] + own[i]) / 2);
    return hex_pack_vertex(base);
}

HEX_INLINE hex_packed_vertex colored_vertex_at(meshing *self, hex_point at, bool opaque) {
    const hex_padded_chunk *padded = &self->padded;
    const hex_mode mode = padded->mode_data->settings.mode;
    if (at.y < 0 && !mode) return hex_pack_vertex((hex_vertex){.color = {176, 170, 160, UINT8_MAX}});
    if (mode) return false_color_vertex(padded, at, opaque);

    const uint16_t block = *hex_block_at(padded, at);
    const uint8_t impurity = hex_plane_at(padded, HEX_PLANE_IMPURITY, at),
                  heat = hex_plane_at(padded, HEX_PLANE_HEAT, at);
    const uint8_t state = hex_block_look(padded, block)->by_state ? hex_plane_at(padded, HEX_PLANE_STATE, at) : 0;
    const uint64_t key = (uint64_t)state << 32 | (uint32_t)impurity << 24 | (uint32_t)heat << 16 | (block + 1U);
    cached_color *known = &self->color_cache[((uint32_t)key + (state << 8U)) * SCATTER >> (32 - CACHE_BITS)];
    if (known->key != key)
        *known = (cached_color){
            key, hex_pack_vertex(hex_natural_vertex(padded->replica, hex_look_in_state(padded->replica, block, state),
                                                    impurity, heat))};
    return known->packed;
}

/* Foam looks two cells sideways and one down. */
static void find_cells_near_flow(meshing *self) {
    const hex_padded_chunk *padded = &self->padded;
    memset(&self->near_flow, 0, sizeof self->near_flow);
    if (!padded->chunk->planes[HEX_PLANE_DIRECTION] && padded->chunk->fill[HEX_PLANE_DIRECTION] == HEX_STILL) return;
    for (int row = 0; row < CHUNK_ROWS; row++) {
        const int y = row / CHUNK_Z, z = row % CHUNK_Z;
        uint32_t moving = hex_moving_in_row(padded, y, z);
        moving |= moving << 1 | moving >> 1;
        moving |= moving << 1 | moving >> 1;
        for (int to_y = y; moving && to_y <= HEX_MIN(y + 1, CHUNK_Y - 1); to_y++)
            for (int to_z = HEX_MAX(z - 2, 0); to_z <= HEX_MIN(z + 2, CHUNK_Z - 1); to_z++)
                self->near_flow.rows[to_y * CHUNK_Z + to_z] |= moving;
    }
}

static void add_translucent_cell(meshing *self, hex_vertices *to, const hex_visible_cell *cell) {
    const hex_padded_chunk *padded = &self->padded;
    const hex_point at = place_of(cell);
    const int index = hex_cell_index(at.x, at.y, at.z);
    if (self->has_shaped && hex_mask_has(&self->shaped.cells, index)) return;
    const hex_packed_vertex packed = colored_vertex_at(self, at, false) | hex_packed_position(at);
    if (self->has_shaped && hex_mask_has(&self->shaped.aloft, index)) {
        hex_add_streak(to, padded, at, hex_unpack_vertex(packed));
        return;
    }
    uint8_t corners[HEX_SIDES] = {0}, *foam = NULL;
    const bool near_flow = hex_material_of(packed) == HEX_LIQUID_BODY && hex_mask_has(&self->near_flow, index);
    if (near_flow) {
        if (!hex_block_look(padded, *hex_block_at(padded, at))->glow) hex_foam_at(padded, at, foam = corners);
        if (hex_add_flow_streak(to, padded, at, hex_unpack_vertex(packed), cell->faces, corners)) return;
    }
    const size_t first = to->count;
    FOR_BITS (face, cell->faces) {
        const bool is_surface = cell->open && face == HEX_TOP_FACE;
        hex_put_face(HEX_RESERVE(*to, hex_vertices_of((int)face)) + to->count,
                     is_surface ? hex_with_material(packed, HEX_LIQUID_SURFACE) : packed, (int)face,
                     cell->lips >> face & 1 ? HEX_SURFACE_HEIGHT : 0, cell->open ? HEX_SURFACE_HEIGHT : HEX_FULL_HEIGHT,
                     foam);
        to->count += hex_vertices_of((int)face);
    }
    if (cell->open && cell->faces & ((1U << HEX_SIDES) - 1) && !padded->mode_data->settings.mode)
        hex_slope_surface(to, first, padded, at, near_flow);
}

/* Widens the mesh's box to hold the cells, and gives a layer just the room for their faces. */
static void make_room(hex_mesh *mesh, hex_vertices *layer, const hex_visible_cell *first, const hex_visible_cell *end) {
    static const uint8_t low_quads[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4},
                         high_quads[16] = {0, 1, 1, 2, 2, 3, 3, 4, 2, 3, 3, 4, 4, 5, 5, 6}; /* a cap is two */
    uint32_t xs = 0, ys = 0, zs = 0;
    for (const hex_visible_cell *cell = first; cell < end; cell++) {
        layer->capacity += 4 * (size_t)(low_quads[cell->faces & 15] + high_quads[cell->faces >> 4]);
        xs |= 1U << cell->x;
        ys |= 1U << (cell->y + 1);
        zs |= 1U << cell->z;
    }
    if (!xs) return;
    layer->items = hex_new_aligned(layer->capacity * sizeof *layer->items);
    const hex_point low = mesh->low, high = mesh->high;
    mesh->low = (hex_point){HEX_MIN(low.x, __builtin_ctz(xs)), HEX_MIN(low.y, __builtin_ctz(ys) - 1),
                            HEX_MIN(low.z, __builtin_ctz(zs))};
    mesh->high = (hex_point){HEX_MAX(high.x, 31 - __builtin_clz(xs)), HEX_MAX(high.y, 30 - __builtin_clz(ys)),
                             HEX_MAX(high.z, 31 - __builtin_clz(zs))};
}

static void add_cells(meshing *self, hex_mesh *mesh) {
    static const hex_occluders alone;
    const hex_visible_cell *cell = self->visible.cells, *first_translucent = cell + self->visible.opaque;
    const hex_visible_cell *end = cell + self->visible.count;
    hex_vertices *opaque = &mesh->layers[HEX_OPAQUE_LAYER], *translucent = &mesh->layers[HEX_TRANSLUCENT_LAYER];
    mesh->low = (hex_point){CHUNK_X, CHUNK_Y, CHUNK_Z};
    make_room(mesh, opaque, cell, first_translucent);
    make_room(mesh, translucent, first_translucent, end);
    opaque->count = opaque->capacity;
    hex_packed_vertex *digest_input = self->digest_inputs;
    for (hex_vertex *next = opaque->items; cell < first_translucent; cell++) {
        const hex_packed_vertex packed =
            colored_vertex_at(self, place_of(cell), true) | hex_packed_position(place_of(cell));
        next =
            hex_put_prism(next, packed, cell->faces, hex_material_of(packed) == HEX_MATTE ? &cell->occluders : &alone);
        uint32_t shape = 0;
        memcpy(&shape, (const char *)cell + offsetof(hex_visible_cell, faces), sizeof shape); /* and the occluders */
        *digest_input++ = packed | (hex_packed_vertex){0, 0, 0, shape};
    }
    /* The digest is of these inputs, which are much smaller than the vertices. */
    if (opaque->count)
        mesh->digests[HEX_OPAQUE_LAYER] = XXH3_64bits(self->digest_inputs, self->visible.opaque * sizeof *digest_input);
    if (cell < end) find_cells_near_flow(self);
    for (; cell < end; cell++) add_translucent_cell(self, translucent, cell);
}

static void add_displaced_cell(meshing *self, hex_mesh *mesh, const hex_visible_cell *cell, bool opaque) {
    static const hex_occluders alone;
    const hex_point at = place_of(cell);
    const hex_shift shift = self->displaced.shifts[hex_pad_index(at.x, at.y, at.z)];
    const hex_packed_vertex packed = colored_vertex_at(self, at, opaque) | hex_packed_position(at);
    hex_vertices *to = &mesh->layers[opaque ? HEX_OPAQUE_LAYER : HEX_TRANSLUCENT_LAYER];
    const size_t first = to->count;
    if (hex_material_of(packed) == HEX_LIQUID_BODY) {
        hex_add_streak(to, &self->padded, at, hex_unpack_vertex(packed));
    } else {
        hex_vertex *next = HEX_RESERVE(*to, 4 * HEX_SIDES + 2 * hex_vertices_of(HEX_TOP_FACE)) + first;
        const hex_occluders *occluders = hex_material_of(packed) == HEX_MATTE ? &cell->occluders : &alone;
        to->count += (size_t)(hex_put_prism(next, packed, cell->faces, occluders) - next);
    }
    hex_shift_vertices(to, first, to->count, shift);
    if (cell->faces >> HEX_TOP_FACE & 1)
        hex_add_awash_top(&mesh->layers[HEX_TRANSLUCENT_LAYER], &self->padded, at, shift);
    const hex_point low = mesh->low, high = mesh->high;
    mesh->low = (hex_point){HEX_MIN(low.x, at.x), HEX_MIN(low.y, at.y), HEX_MIN(low.z, at.z)};
    mesh->high = (hex_point){HEX_MAX(high.x, at.x), HEX_MAX(high.y, at.y), HEX_MAX(high.z, at.z)};
}

static void widen_box(hex_mesh *mesh, int cells) {
    mesh->low = (hex_point){mesh->low.x - cells, mesh->low.y - cells, mesh->low.z - cells};
    mesh->high = (hex_point){mesh->high.x + cells, mesh->high.y + cells, mesh->high.z + cells};
}

static void add_displaced_cells(meshing *self, hex_mesh *mesh) {
    for (int layer = 0; layer < HEX_LAYERS; layer++)
        hex_stretch_liquids(&mesh->layers[layer], &self->displaced, &self->padded);
    hex_cull_displaced_faces(&self->visible, &self->displaced, &self->padded);
    for (size_t i = 0; i < self->visible.count; i++)
        add_displaced_cell(self, mesh, &self->visible.cells[i], i < self->visible.opaque);
}

/* The solid under the world is drawn, so that what lies on it has something to lie on. */
static bool has_floor(const hex_grid *grid, int32_t chunk) { return chunk < hex_stack_count(grid); }

static bool has_outline(const hex_mode_data *mode_data, int32_t chunk) {
    return mode_data->settings.mode == HEX_MODE_CHUNKS && mode_data->states[chunk];
}

/* For a chunk of one gas, with another chunk below it. */
static bool may_have_film(const hex_replica *replica, int32_t chunk, uint16_t gas) {
    const hex_chunk *below = &replica->chunks[chunk - hex_stack_count(&replica->grid)];
    return !(hex_chunk_has_one_block(below) && hex_chunk_block(below, 0) == gas) &&
           hex_replica_has_records_near(replica, chunk);
}

bool hex_mesh_is_blank(const hex_replica *replica, const hex_mode_data *mode_data, int32_t chunk) {
    const hex_chunk *chunks = replica->chunks, *own = &chunks[chunk];
    const hex_cut cut = hex_cut_for_chunk(&mode_data->settings.cut, hex_grid_origin(&replica->grid, chunk));
    if (cut.at < 0) return true;
    if (!hex_chunk_has_one_block(own) || has_outline(mode_data, chunk)) return false;
    const hex_mode mode = mode_data->settings.mode;
    if ((mode == HEX_MODE_WIND || (mode == HEX_MODE_LIGHT && cut.axis)) && mode_data->fields[chunk]) return false;
    uint16_t block = hex_chunk_block(own, 0) & HEX_NO_BLOCK;
    const hex_appearance *look = &replica->looks[block];
    if (look->visibility != HEX_OPAQUE &&
        (hex_may_be_impure(own) || !hex_mode_data_is_plain(mode_data, replica, chunk)))
        return false;
    if (look->visibility == HEX_FACELESS)
        return !look->color[3] && !has_floor(&replica->grid, chunk) && !may_have_film(replica, chunk, block);
    int32_t around[AROUND];
    hex_grid_around(&replica->grid, chunk, around);
    for (int which = 0; which < AROUND; which++)
        if (around[which] < 0 || !hex_chunk_has_one_block(&chunks[around[which]]) ||
            !hex_hides(replica, hex_chunk_block(&chunks[around[which]], 0) & HEX_NO_BLOCK, block))
            return false;
    return !cut.axis && !hex_has_motion_near(replica, chunk);
}

void hex_mesher_keep_memory(void) {
#ifdef M_TRIM_THRESHOLD
    mallopt(M_TRIM_THRESHOLD, 48 << 20);
    mallopt(M_MMAP_THRESHOLD, 4 << 20);
#endif
}

hex_mesh *hex_mesh_create(const hex_replica *replica, const hex_mode_data *mode_data, int32_t chunk) {
    static const hex_mode_data natural;
    if (!mode_data) mode_data = &natural;
    hex_mesh *mesh = hex_new(1, sizeof *mesh);
    if (hex_mesh_is_blank(replica, mode_data, chunk)) return mesh;

    meshing self; /* left uninitialised, since it is large */
    for (size_t i = 0; i < HEX_COUNT(self.color_cache); i++) self.color_cache[i].key = 0;
    hex_padded_chunk_init(&self.padded, replica, mode_data, chunk);
    if (hex_has_motion_near(replica, chunk)) hex_displaced_cells_init(&self.displaced, &self.padded);
    self.has_shaped = hex_shaped_columns_init(&self.shaped, &self.padded);
    hex_cull_hidden_faces(&self.visible, &self.padded, has_floor(&replica->grid, chunk));
    add_cells(&self, mesh);
    const size_t digested[HEX_LAYERS] = {[HEX_OPAQUE_LAYER] = mesh->layers[HEX_OPAQUE_LAYER].count};
    if (self.has_shaped) {
        hex_add_surface_faces(mesh, &self.shaped, &self.padded);
        hex_shaped_columns_finish(&self.shaped);
    }
    if (self.padded.has_displaced) add_displaced_cells(&self, mesh);
    const size_t of_cells = hex_mesh_size(mesh);
    if (has_outline(mode_data, chunk))
        hex_add_outline(&mesh->layers[HEX_OPAQUE_LAYER], &self.padded,
                        mode_data->palette.colors[mode_data->states[chunk]]);
    if (mode_data->settings.mode == HEX_MODE_PRESSURE)
        hex_add_pressed_gas(&mesh->layers[HEX_TRANSLUCENT_LAYER], &self.padded);
    else if (mode_data->settings.mode == HEX_MODE_WIND)
        hex_add_wind_arrows(&mesh->layers[HEX_OPAQUE_LAYER], &self.padded);
    else
        hex_add_slice(&mesh->layers[HEX_TRANSLUCENT_LAYER], &self.padded);
    if (hex_mesh_size(mesh) > of_cells) {
        mesh->low = (hex_point){0, HEX_MIN(mesh->low.y, 0), 0};
        mesh->high = (hex_point){CHUNK_X - 1, HEX_MAX(mesh->high.y, CHUNK_Y - 1), CHUNK_Z - 1};
    }
    if (self.padded.has_displaced || mode_data->settings.mode == HEX_MODE_WIND) widen_box(mesh, 2);
    hex_billboards_add_chunk(&mesh->billboards, &self.padded);
    for (int layer = 0; layer < HEX_LAYERS; layer++) {
        const size_t rest = mesh->layers[layer].count - digested[layer];
        if (rest)
            mesh->digests[layer] ^= XXH3_64bits(mesh->layers[layer].items + digested[layer], rest * sizeof(hex_vertex));
        const size_t reliefs = mesh->layers[layer].reliefs.count;
        if (reliefs)
            mesh->digests[layer] ^= XXH3_64bits(mesh->layers[layer].reliefs.items, reliefs * sizeof(hex_relief));
    }
    return mesh;
}

size_t hex_mesh_size(const hex_mesh *mesh) {
    size_t size = mesh->billboards.count * sizeof(hex_billboard);
    for (const hex_vertices *layer = mesh->layers; layer < mesh->layers + HEX_LAYERS; layer++)
        size += layer->count * sizeof(hex_vertex) + layer->reliefs.count * sizeof(hex_relief);
    return size;
}

void hex_mesh_destroy(hex_mesh *mesh) {
    if (!mesh) return;
    for (int layer = 0; layer < HEX_LAYERS; layer++) hex_vertices_finish(&mesh->layers[layer]);
    free(mesh->billboards.items);
    free(mesh);
}
