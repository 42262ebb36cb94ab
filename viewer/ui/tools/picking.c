/* Decides which cells stop a ray. */
#include "ui/tools/picking.h"

static bool has_faces(const hex_look *look) { return look->sight != HEX_FACELESS; }

void hex_relief_finish(hex_relief *relief) {
    for (int32_t i = 0; i < relief->count; i++) free(relief->chunks[i]);
    free(relief->chunks);
    *relief = (hex_relief){0};
}

static const hex_mask *relief_of(hex_relief *relief, const hex_replica *replica, int32_t index) {
    const hex_grid *grid = &replica->grid;
    if (memcmp(&relief->size, &grid->size, sizeof grid->size) != 0) {
        const hex_look *medium = relief->medium;
        hex_relief_finish(relief);
        *relief = (hex_relief){hex_new((size_t)grid->count, sizeof(hex_mask *)), grid->size, grid->count, medium};
    }
    if (relief->chunks[index]) return relief->chunks[index];
    hex_mask *mask = hex_new(1, sizeof *mask);
    for (int cell = 0; cell < CHUNK_CELLS; cell++) {
        const hex_look *look = &replica->looks[hex_chunk_block(&replica->chunks[index], cell) & HEX_NO_BLOCK];
        mask->rows[cell / CHUNK_X] |= (uint32_t)(has_faces(look) && look != relief->medium) << cell % CHUNK_X;
    }
    return relief->chunks[index] = mask;
}

void hex_relief_keep(hex_relief *relief, const hex_replica *replica, hex_point low, hex_point high) {
    for (int32_t y = low.y / CHUNK_Y; y <= high.y / CHUNK_Y; y++)
        for (int32_t z = low.z / CHUNK_Z; z <= high.z / CHUNK_Z; z++)
            for (int32_t x = low.x / CHUNK_X; x <= high.x / CHUNK_X; x++) {
                const int32_t index = hex_grid_index(&replica->grid, (hex_point){x, y, z});
                if (index >= 0) relief_of(relief, replica, index);
            }
}

typedef struct walk {
    const hex_sights *sights;
    const hex_look *medium; /* of the cell at the eye, for as long as the ray has met nothing else */
} walk;

static bool is_drawn(const hex_sights *sights, hex_point cell) {
    double centre[3];
    hex_cell_centre(cell, centre);
    return hex_rim_holds(&sights->rim, (float)centre[0], (float)centre[2]);
}

static bool stops(void *context, hex_point cell) {
    walk *self = context;
    const hex_sights *sights = self->sights;
    const hex_replica *replica = sights->replica;
    if (hex_is_cut_away(sights->cut, cell) || !is_drawn(sights, cell)) return false;
    if (sights->relief)
        return hex_mask_has(relief_of(sights->relief, replica, hex_grid_chunk_of(&replica->grid, cell)),
                            hex_wrapped_index(cell));
    const hex_look *look = hex_replica_look(replica, cell);
    if (look == self->medium) return false;
    self->medium = NULL;
    return has_faces(look) || (sights->sees_gas && look->gas && look->color[3] > 0);
}

bool hex_aim(const hex_sights *sights, const hex_ray *ray, hex_hit *hit) {
    const hex_grid *grid = &sights->replica->grid;
    walk self = {.sights = sights};
    if (fabs(ray->from[0]) + fabs(ray->from[1]) + fabs(ray->from[2]) < 4 * HEX_MAX_SIDE) {
        const hex_point eye = hex_cell_holding(ray->from);
        if (hex_grid_holds(grid, eye) && !hex_is_cut_away(sights->cut, eye))
            self.medium = hex_replica_look(sights->replica, eye);
    }
    if (sights->relief && !sights->relief->count) sights->relief->medium = self.medium;
    /* The floor goes with the cells that stand on it. */
    return hex_ray_cast(ray, grid->size, stops, &self, hit) && is_drawn(sights, hit->cell) &&
           (hit->cell.y >= 0 || !hex_is_cut_away(sights->cut, hit->before));
}
