/* Works out each column's walls and drip from the heights, and puts the ground in textures. */
#include <math.h>

#include "base/mix.h"
#include "glaze/height_field.h"
#include "glaze/texture.h"

enum { REACH = 3, LONGEST_DROP = 120, NO_DRIP = 4 };

/* `x` and `z` count from the ring. Rows are odd or even as in the world. */
static bool is_odd(const hex_height_field *ground, int z) { return !((ground->first.z + z) & 1); }

/* A wall at the world's edge goes down to its floor. */
static int top_at(const hex_height_field *ground, int x, int z) {
    const bool inside = x > 0 && x < ground->width - 1 && z > 0 && z < ground->depth - 1;
    return inside ? ground->columns[z * ground->width + x].top : 0;
}

/* Toward the lower ground nearby, so that a zigzag of faces is lit as one wall. */
static uint16_t find_outward(const hex_height_field *ground, int x, int z, int top) {
    float sum_x = 0, sum_z = 0;
    for (int dz = -REACH; dz <= REACH; dz++)
        for (int dx = -REACH; dx <= REACH; dx++) {
            const float along = (float)dx + 0.5F * (float)(is_odd(ground, z + dz) - is_odd(ground, z));
            const float across = (float)dz * HEX_ROW_SPACING;
            const float weight = REACH * REACH - along * along - across * across;
            if (weight <= 0 || top_at(ground, x + dx, z + dz) >= top) continue;
            sum_x += weight * along;
            sum_z += weight * across;
        }
    const float scale = 127 / fmaxf(hypotf(sum_x, sum_z), 8);
    return (uint16_t)(lroundf(128 + scale * sum_x) | lroundf(128 + scale * sum_z) << 8);
}

/* Along any wall the cells take turns at three kinds, so that drips neither crowd nor leave long gaps. */
static int stretch_of(const hex_height_field *ground, int x, int z) {
    static const struct { int chance, least, more; } kinds[] = {{90, 10, 18}, {45, 7, 8}, {15, 7, 14}};
    const int world_x = ground->first.x + x - 1, world_z = ground->first.z + z - 1;
    const int kind = (world_x + 2 * (world_z & 1)) % 3;
    const uint64_t luck = hex_mix(hex_mix(0, (uint64_t)world_x), (uint64_t)world_z);
    if ((int)(luck % 100) >= kinds[kind].chance) return NO_DRIP;
    return kinds[kind].least + (int)(luck / 100 % (uint64_t)kinds[kind].more);
}

static void find_walls(hex_height_field *ground, int x, int z) {
    static const int along[HEX_SIDES] = {2, 1, -1, -2, -1, 1}, across[HEX_SIDES] = {0, 1, 1, 0, -1, -1};
    hex_column_texel *texel = &ground->columns[z * ground->width + x];
    unsigned lower = 0, higher = 0;
    int drop = 0;
    for (int side = 0; side < HEX_SIDES; side++) {
        const int fall = texel->top - top_at(ground, (2 * x + is_odd(ground, z) + along[side]) / 2, z + across[side]);
        lower |= (unsigned)(fall > 0) << side;
        higher |= (unsigned)(fall < 0) << side;
        drop = HEX_MAX(drop, fall);
    }
    /* A drip needs a column that stands out from its wall. */
    const int stretch = __builtin_popcount(lower) > 1 ? stretch_of(ground, x, z) : NO_DRIP;
    texel->wall = (uint16_t)(HEX_MIN(drop, LONGEST_DROP) * 32 + stretch);
    texel->sides = (uint16_t)(lower | higher << HEX_SIDES);
    texel->outward = lower ? find_outward(ground, x, z, texel->top) : 128 | 128 << 8;
}

/* The column over which a texel's middle lies: the nearer of one in each of two rows. */
static const hex_column_texel *column_under(const hex_height_field *ground, int texel_x, int texel_z) {
    const float x = ((float)texel_x + 0.5F) / HEX_TEXELS;
    const float z = (((float)texel_z + 0.5F) / HEX_TEXELS - 1) / HEX_ROW_SPACING + 1;
    float nearest = INFINITY;
    int found = 0;
    for (int row = (int)z; row <= (int)z + 1; row++) {
        const float shifted = x - 0.5F * (float)is_odd(ground, row);
        const int i = (int)(shifted + 0.5F);
        const float dx = shifted - (float)i, dz = (z - (float)row) * HEX_ROW_SPACING;
        if (dx * dx + dz * dz >= nearest) continue;
        nearest = dx * dx + dz * dz;
        found = HEX_MIN(row, ground->depth - 1) * ground->width + HEX_MIN(i, ground->width - 1);
    }
    return &ground->columns[found];
}

static void upload_floor(const hex_height_field *ground, hex_area area) {
    const int width = area.end_x - area.x, depth = area.end_z - area.z;
    hex_column_texel *texels = hex_new((size_t)width * (size_t)depth, sizeof *texels), *next = texels;
    for (int z = area.z; z < area.end_z; z++)
        for (int x = area.x; x < area.end_x; x++) *next++ = *column_under(ground, x, z);
    hex_glaze_select(0, ground->floor_map);
    glTexSubImage2D(GL_TEXTURE_2D, 0, area.x, area.z, width, depth, GL_RGBA_INTEGER, GL_UNSIGNED_SHORT, texels);
    free(texels);
}

hex_area hex_height_field_upload_walls(hex_height_field *ground) {
    const hex_area area =
        hex_area_around(ground->dirty_columns, REACH, (hex_area){1, 1, ground->width - 1, ground->depth - 1});
    if (hex_area_is_empty(area)) return area;
    for (int z = area.z; z < area.end_z; z++)
        for (int x = area.x; x < area.end_x; x++) find_walls(ground, x, z);
    const float rows = HEX_ROW_SPACING * HEX_TEXELS;
    hex_area texels = {area.x * HEX_TEXELS, (int)((float)area.z * rows), area.end_x * HEX_TEXELS,
                       (int)((float)area.end_z * rows)};
    texels = ground->column_map ? hex_area_around(texels, HEX_TEXELS, ground->film) : ground->film;
    if (!ground->column_map) {
        ground->column_map =
            hex_glaze_texture(GL_RGBA16UI, GL_RGBA_INTEGER, GL_UNSIGNED_SHORT, ground->width, ground->depth, false);
        ground->floor_map =
            hex_glaze_texture(GL_RGBA16UI, GL_RGBA_INTEGER, GL_UNSIGNED_SHORT, texels.end_x, texels.end_z, false);
    }
    hex_glaze_select(0, ground->column_map);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, area.z - 1, ground->width, area.end_z - area.z + 2, GL_RGBA_INTEGER,
                    GL_UNSIGNED_SHORT, &ground->columns[(size_t)(area.z - 1) * (size_t)ground->width]);
    upload_floor(ground, texels);
    ground->dirty_columns = (hex_area){0};
    return texels;
}

void hex_height_field_upload_beds(hex_height_field *ground) {
    const hex_area area = ground->dirty_beds;
    if (hex_area_is_empty(area)) return;
    if (!ground->bed_map)
        ground->bed_map = hex_glaze_texture(GL_RG32F, GL_RG, GL_FLOAT, ground->width, ground->depth, false);
    hex_glaze_select(0, ground->bed_map);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, area.z, ground->width, area.end_z - area.z, GL_RG, GL_FLOAT,
                    &ground->beds[(size_t)area.z * (size_t)ground->width]);
    ground->dirty_beds = (hex_area){0};
}
