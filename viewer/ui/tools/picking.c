/* Decides which cells stop a ray. */
#include "ui/tools/picking.h"

#include "model/liquid_surface.h"

static bool has_faces(const hex_appearance *look) { return look->visibility != HEX_FACELESS; }

void hex_stroke_snapshot_finish(hex_stroke_snapshot *snapshot) {
    for (int32_t i = 0; i < snapshot->count; i++) free(snapshot->chunks[i]);
    free(snapshot->chunks);
    *snapshot = (hex_stroke_snapshot){0};
}

/* Of a column with a record, a stroke meets the cells whose middles lie under the true surface. */
static void round_surfaces(hex_mask *mask, const hex_replica *replica, hex_point origin, const hex_appearance *medium) {
    for (int shaft = 0; shaft < CHUNK_LAYER; shaft++) {
        hex_liquid_column column = {.floor = INT32_MAX};
        for (int y = CHUNK_Y - 1; y >= 0; y--) {
            const hex_point place = hex_cell_place(shaft + y * CHUNK_LAYER);
            const hex_point at = {origin.x + place.x, origin.y + y, origin.z + place.z};
            if (at.y < column.floor && !hex_liquid_column_at(replica, at, &column)) column.floor = INT32_MAX;
            const hex_appearance *look = &replica->looks[column.block];
            if (at.y < column.floor || !column.recorded || look == medium || !has_faces(look)) continue;
            uint32_t *row = &mask->rows[y * CHUNK_Z + place.z];
            if (at.y * HEX_FINE_STEPS + HEX_FINE_STEPS / 2 <= column.surface)
                *row |= 1U << place.x;
            else if (at.y < column.top)
                *row &= ~(1U << place.x);
        }
    }
}

static const hex_mask *snapshot_of(hex_stroke_snapshot *snapshot, const hex_replica *replica, int32_t index) {
    const hex_grid *grid = &replica->grid;
    if (memcmp(&snapshot->size, &grid->size, sizeof grid->size) != 0) {
        const hex_appearance *medium = snapshot->medium;
        const bool sees_surfaces = snapshot->sees_surfaces;
        hex_stroke_snapshot_finish(snapshot);
        *snapshot = (hex_stroke_snapshot){hex_new((size_t)grid->count, sizeof(hex_mask *)), grid->size, grid->count,
                                          medium, sees_surfaces};
    }
    if (snapshot->chunks[index]) return snapshot->chunks[index];
    hex_mask *mask = hex_new(1, sizeof *mask);
    for (int cell = 0; cell < CHUNK_CELLS; cell++) {
        const hex_appearance *look = &replica->looks[hex_chunk_block(&replica->chunks[index], cell) & HEX_NO_BLOCK];
        mask->rows[cell / CHUNK_X] |= (uint32_t)(has_faces(look) && look != snapshot->medium) << cell % CHUNK_X;
    }
    if (snapshot->sees_surfaces && hex_replica_has_records_near(replica, index))
        round_surfaces(mask, replica, hex_grid_origin(grid, index), snapshot->medium);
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
    const hex_appearance *medium; /* of the cell at the eye, for as long as the ray has met nothing else */
    const hex_ray *ray;
    const hex_hit *hit; /* as far as the ray has come */
    int32_t sunk;       /* from the cell that it last entered down to the one that is drawn there */
} walk;

static bool is_drawn(const hex_pick_query *query, hex_point cell) {
    double centre[3];
    hex_cell_centre(cell, centre);
    return hex_rim_holds(&query->rim, (float)centre[0], (float)centre[2]);
}

static void place_at(const hex_ray *ray, double distance, double place[3]) {
    for (int axis = 0; axis < 3; axis++) place[axis] = ray->from[axis] + distance * ray->along[axis];
}

/* What the ray meets in a cell that it has just entered, which by a true surface may not be the cell's own block. */
static const hex_appearance *look_met(walk *self, hex_point cell) {
    const hex_replica *replica = self->query->replica;
    const hex_appearance *own = hex_replica_look(replica, cell);
    double place[3], centre[3];
    place_at(self->ray, self->hit->distance, place);
    hex_cell_centre(cell, centre);
    hex_surface_sample sample;
    self->sunk = 0;
    if (!self->query->sees_surfaces ||
        !hex_surface_sample_at(replica, cell, (float)(place[0] - centre[0]), (float)(place[2] - centre[2]), &sample) ||
        (own->liquid && cell.y >= sample.column.top))
        return own;
    bool is_under = place[1] <= sample.height;
    if (!is_under && self->ray->along[1] < 0 && self->hit->distance > 0) {
        place_at(self->ray, (sample.height - self->ray->from[1]) / self->ray->along[1], place);
        const hex_point crossed = hex_cell_holding(place);
        is_under = crossed.x == cell.x && crossed.y == cell.y && crossed.z == cell.z;
    }
    if (!is_under) return own->liquid ? &replica->looks[HEX_AIR] : own;
    self->sunk = HEX_MAX(cell.y - hex_top_cell(&sample.column).y, 0);
    return &replica->looks[sample.column.block];
}

static bool stops(void *context, hex_point cell) {
    walk *self = context;
    const hex_pick_query *query = self->query;
    const hex_replica *replica = query->replica;
    if (hex_is_cut_away(query->cut, cell) || !is_drawn(query, cell)) return false;
    if (query->meets_plane && hex_is_cut_away(query->cut, self->hit->before)) return true;
    if (query->snapshot)
        return hex_mask_has(snapshot_of(query->snapshot, replica, hex_grid_chunk_of(&replica->grid, cell)),
                            hex_wrapped_index(cell));
    const hex_appearance *look = look_met(self, cell);
    if (look == self->medium) return false;
    self->medium = NULL;
    return has_faces(look) || (query->sees_gas && look->gas && look->color[3] > 0);
}

static bool is_under_open_sea(const hex_pick_query *query, const hex_ray *ray, double distance) {
    float ends[2][3];
    for (int axis = 0; axis < 3; axis++) {
        ends[0][axis] = (float)ray->from[axis];
        ends[1][axis] = (float)(ray->from[axis] + distance * ray->along[axis]);
    }
    return hex_open_sea_hides(&query->sea, ends[0], ends[1]);
}

bool hex_pick_cell(const hex_pick_query *query, const hex_ray *ray, hex_hit *hit) {
    const hex_grid *grid = &query->replica->grid;
    walk self = {.query = query, .ray = ray, .hit = hit};
    hit->distance = 0;
    if (fabs(ray->from[0]) + fabs(ray->from[1]) + fabs(ray->from[2]) < 4 * HEX_MAX_SIDE) {
        const hex_point eye = hex_cell_holding(ray->from);
        if (hex_grid_holds(grid, eye) && !hex_is_cut_away(query->cut, eye)) self.medium = look_met(&self, eye);
        if (hex_open_sea_holds(&query->sea, (float[3]){(float)ray->from[0], (float)ray->from[1], (float)ray->from[2]}))
            self.medium = &query->replica->looks[query->replica->sea.block];
    }
    if (query->snapshot && !query->snapshot->count)
        *query->snapshot = (hex_stroke_snapshot){.medium = self.medium, .sees_surfaces = query->sees_surfaces};
    self.sunk = 0;
    if (!hex_ray_cast(ray, grid->size, stops, &self, hit) || is_under_open_sea(query, ray, hit->distance)) return false;
    if (hit->cell.y >= 0) hit->cell.y -= self.sunk;
    /* The floor goes with the cells that stand on it. */
    return is_drawn(query, hit->cell) && (hit->cell.y >= 0 || !hex_is_cut_away(query->cut, hit->before));
}
