/* Finds the top of each column in the replica. */
#include "glaze/height_field.h"

#include <math.h>

static bool is_solid(const hex_appearance *look) { return look->visibility != HEX_FACELESS && !look->liquid; }

static const hex_chunk *chunk_at(const hex_replica *replica, hex_point at) {
    return &replica->chunks[hex_grid_chunk_of(&replica->grid, at)];
}

static const hex_appearance *look_in(const hex_replica *replica, const hex_chunk *chunk, int index) {
    return &replica->looks[hex_chunk_block(chunk, index) & HEX_NO_BLOCK];
}

/* The height of the first solid's top, going down from `at`. */
static int find_bed(const hex_replica *replica, hex_point at) {
    for (; at.y >= 0; at.y = at.y / CHUNK_Y * CHUNK_Y - 1) {
        const hex_chunk *chunk = chunk_at(replica, at);
        const int last = hex_chunk_has_one_block(chunk) ? at.y % CHUNK_Y : 0;
        for (int y = at.y % CHUNK_Y; y >= last; y--)
            if (is_solid(look_in(replica, chunk, hex_cell_index(at.x % CHUNK_X, y, at.z % CHUNK_Z))))
                return at.y / CHUNK_Y * CHUNK_Y + y + 1;
    }
    return 0;
}

/* Drops in the air are no ground, so only liquid that goes on unbroken from the bed counts. */
static int find_surface(const hex_replica *replica, hex_point at) {
    for (; at.y < replica->grid.size.y; at.y++) {
        const hex_appearance *look = look_in(replica, chunk_at(replica, at), hex_wrapped_index(at));
        if (!look->liquid || look->visibility == HEX_FACELESS) break;
    }
    return at.y;
}

typedef struct scan {
    const hex_replica *replica;
    float now, drying;
} scan;

static void wet(hex_height_field *ground, hex_bed *bed, hex_point at, const scan *job) {
    hex_damp *damp =
        &ground->damp[at.z / CHUNK_Z - ground->first.z / CHUNK_Z][at.x / CHUNK_X - ground->first.x / CHUNK_X];
    if (damp->dry_at <= job->now) damp->low = damp->high = bed->top;
    ground->dry_at = bed->dry_at = job->now + job->drying;
    *damp = (hex_damp){bed->dry_at, fminf(damp->low, bed->top), fmaxf(damp->high, bed->top)};
}

/* No cell of the column has changed from `below` up. A column that has yet to arrive counts as outside, and one that
 * was dropped keeps its height. */
static void scan_column(hex_height_field *ground, const scan *job, int x, int z, int below) {
    hex_column_texel *texel = &ground->columns[z * ground->width + x];
    hex_bed *bed = &ground->beds[z * ground->width + x];
    const int old_bed = (int)bed->top;
    hex_point at = {ground->first.x + x - 1, below - 1, ground->first.z + z - 1};
    if (below < old_bed || !hex_replica_has_column(job->replica, at)) return;
    if (texel->top == HEX_BEYOND) at.y = ground->size.y - 1;
    const int new_bed = at.y = find_bed(job->replica, at), top = find_surface(job->replica, at);
    const hex_area here = {x, z, x + 1, z + 1};
    if (new_bed != old_bed && bed->dry_at > 0) {
        bed->dry_at = 0;
        ground->dirty_beds = hex_area_join(ground->dirty_beds, here);
    }
    if (texel->top != HEX_BEYOND && texel->top > old_bed && top == new_bed && new_bed == old_bed && job->drying > 0) {
        wet(ground, bed, at, job);
        ground->dirty_beds = hex_area_join(ground->dirty_beds, here);
    }
    if (top != texel->top) ground->dirty_columns = hex_area_join(ground->dirty_columns, here);
    bed->top = (float)new_bed;
    texel->top = (uint16_t)top;
}

/* The stack of chunks whose first column is at `corner`. */
static void scan_stack(hex_height_field *ground, const scan *job, hex_column corner, int below) {
    const int x = corner.x - ground->first.x + 1, z = corner.z - ground->first.z + 1;
    const hex_area area = hex_area_around((hex_area){x, z, x + CHUNK_X, z + CHUNK_Z}, 0,
                                          (hex_area){1, 1, ground->width - 1, ground->depth - 1});
    for (int row = area.z; row < area.end_z; row++)
        for (int i = area.x; i < area.end_x; i++) scan_column(ground, job, i, row, below);
}

void hex_height_field_update(hex_height_field *ground, const hex_replica *replica, const int32_t *chunks, size_t count,
                             float now, float drying) {
    const scan job = {replica, now, drying};
    int below[HEX_STACKS_Z][HEX_STACKS_X] = {0};
    const hex_column first = {ground->first.x / CHUNK_X, ground->first.z / CHUNK_Z};
    for (size_t i = 0; i < count; i++) {
        if (chunks[i] >= replica->grid.count) continue;
        const hex_point place = hex_grid_place(&replica->grid, chunks[i]);
        const int x = place.x - first.x, z = place.z - first.z;
        if (x >= 0 && x < HEX_STACKS_X && z >= 0 && z < HEX_STACKS_Z)
            below[z][x] = HEX_MAX(below[z][x], (place.y + 1) * CHUNK_Y);
    }
    for (int z = 0; z < HEX_STACKS_Z; z++)
        for (int x = 0; x < HEX_STACKS_X; x++)
            if (below[z][x])
                scan_stack(ground, &job, (hex_column){(first.x + x) * CHUNK_X, (first.z + z) * CHUNK_Z},
                           HEX_MIN(below[z][x], ground->size.y));
}

static int whole_tiles(float cells) { return (int)ceilf(cells * HEX_TEXELS / HEX_TILE_TEXELS) * HEX_TILE_TEXELS; }

hex_height_field *hex_height_field_create(const hex_replica *replica, hex_column middle) {
    const hex_point size = replica->grid.size;
    const int width = HEX_MIN(size.x, HEX_GROUND_X), depth = HEX_MIN(size.z, HEX_GROUND_Z);
    const hex_column first = {HEX_CLAMP(middle.x - width / 2, 0, size.x - width),
                              HEX_CLAMP(middle.z - depth / 2, 0, size.z - depth)};
    const size_t count = (size_t)(width + 2) * (size_t)(depth + 2);
    hex_height_field *ground = hex_new(1, sizeof *ground);
    *ground = (hex_height_field){
        .size = size,
        .first = first,
        .width = width + 2,
        .depth = depth + 2,
        .corner = {(float)first.x - 1, (float)first.z * HEX_ROW_SPACING - 1},
        .film = {0, 0, whole_tiles((float)width + 2), whole_tiles((float)depth * HEX_ROW_SPACING + 2)},
        .columns = hex_new(count, sizeof *ground->columns),
        .beds = hex_new(count, sizeof *ground->beds)};
    ground->dirty_columns = ground->dirty_beds = (hex_area){0, 0, ground->width, ground->depth};
    for (size_t i = 0; i < count; i++) ground->columns[i].top = HEX_BEYOND;
    for (int z = first.z; z < first.z + depth; z += CHUNK_Z)
        for (int x = first.x; x < first.x + width; x += CHUNK_X)
            scan_stack(ground, &(scan){.replica = replica}, (hex_column){x, z}, size.y);
    return ground;
}

void hex_height_field_destroy(hex_height_field *ground) {
    if (!ground) return;
    glDeleteTextures(3, (GLuint[]){ground->column_map, ground->bed_map, ground->floor_map});
    free(ground->columns);
    free(ground->beds);
    free(ground);
}

bool hex_height_field_holds(const hex_height_field *ground, hex_column column) {
    const int x = column.x - ground->first.x, z = column.z - ground->first.z;
    return x >= 0 && x < ground->width - 2 && z >= 0 && z < ground->depth - 2;
}

bool hex_height_field_is_damp(const hex_height_field *ground, hex_point origin, float now) {
    const int x = origin.x / CHUNK_X - ground->first.x / CHUNK_X, z = origin.z / CHUNK_Z - ground->first.z / CHUNK_Z;
    if (x < 0 || x >= HEX_STACKS_X || z < 0 || z >= HEX_STACKS_Z) return false;
    const hex_damp *damp = &ground->damp[z][x];
    return damp->dry_at > now && damp->high >= (float)origin.y && damp->low - 2 < (float)(origin.y + CHUNK_Y);
}
