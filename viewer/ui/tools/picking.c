/* Decides which cells stop a ray. */
#include "ui/tools/picking.h"

static bool has_faces(const hex_look *look) { return look->visibility != HEX_FACELESS; }

void hex_stroke_snapshot_finish(hex_stroke_snapshot *snapshot) {
    for (int32_t i = 0; i < snapshot->count; i++) free(snapshot->chunks[i]);
    free(snapshot->chunks);
    *snapshot = (hex_stroke_snapshot){0};
}

static const hex_mask *snapshot_of(hex_stroke_snapshot *snapshot, const hex_replica *replica, int32_t index) {
    const hex_grid *grid = &replica->grid;
    if (memcmp(&snapshot->size, &grid->size, sizeof grid->size) != 0) {
        const hex_look *medium = snapshot->medium;
        hex_stroke_snapshot_finish(snapshot);
        *snapshot =
            (hex_stroke_snapshot){hex_new((size_t)grid->count, sizeof(hex_mask *)), grid->size, grid->count, medium};
    }
    if (snapshot->chunks[index]) return snapshot->chunks[index];
    hex_mask *mask = hex_new(1, sizeof *mask);
    for (int cell = 0; cell < CHUNK_CELLS; cell++) {
        const hex_look *look = &replica->looks[hex_chunk_block(&replica->chunks[index], cell) & HEX_NO_BLOCK];
        mask->rows[cell / CHUNK_X] |= (uint32_t)(has_faces(look) && look != snapshot->medium) << cell % CHUNK_X;
    }
    return snapshot->chunks[index] = mask;
}

void hex_stroke_snapshot_keep(hex_stroke_snapshot *snapshot, const hex_replica *replica, hex_point low,
                              hex_point high) {
    for (int32_t y = low.y / CHUNK_Y; y <= high.y / CHUNK_Y; y++)
        for (int32_t z = low.z / CHUNK_Z; z <= high.z / CHUNK_Z; z++)
            for (int32_t x = low.x / CHUNK_X; x <= high.x / CHUNK_X; x++) {
                const int32_t index = hex_grid_index(&replica->grid, (hex_point){x, y, z});
                if (index >= 0) snapshot_of(snapshot, replica, index);
            }
}

typedef struct walk {
    const hex_pick_query *query;
    const hex_look *medium; /* of the cell at the eye, for as long as the ray has met nothing else */
} walk;

static bool is_drawn(const hex_pick_query *query, hex_point cell) {
    double centre[3];
    hex_cell_centre(cell, centre);
    return hex_rim_holds(&query->rim, (float)centre[0], (float)centre[2]);
}

static bool stops(void *context, hex_point cell) {
    walk *self = context;
    const hex_pick_query *query = self->query;
    const hex_replica *replica = query->replica;
    if (hex_is_cut_away(query->cut, cell) || !is_drawn(query, cell)) return false;
    if (query->snapshot)
        return hex_mask_has(snapshot_of(query->snapshot, replica, hex_grid_chunk_of(&replica->grid, cell)),
                            hex_wrapped_index(cell));
    const hex_look *look = hex_replica_look(replica, cell);
    if (look == self->medium) return false;
    self->medium = NULL;
    return has_faces(look) || (query->sees_gas && look->gas && look->color[3] > 0);
}

bool hex_pick_cell(const hex_pick_query *query, const hex_ray *ray, hex_hit *hit) {
    const hex_grid *grid = &query->replica->grid;
    walk self = {.query = query};
    if (fabs(ray->from[0]) + fabs(ray->from[1]) + fabs(ray->from[2]) < 4 * HEX_MAX_SIDE) {
        const hex_point eye = hex_cell_holding(ray->from);
        if (hex_grid_holds(grid, eye) && !hex_is_cut_away(query->cut, eye))
            self.medium = hex_replica_look(query->replica, eye);
    }
    if (query->snapshot && !query->snapshot->count) query->snapshot->medium = self.medium;
    /* The floor goes with the cells that stand on it. */
    return hex_ray_cast(ray, grid->size, stops, &self, hit) && is_drawn(query, hit->cell) &&
           (hit->cell.y >= 0 || !hex_is_cut_away(query->cut, hit->before));
}
