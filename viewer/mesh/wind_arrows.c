/* Chooses the cells that get an arrow, and builds each from a shaft and a head. */
#include "mesh/wind_arrows.h"

#include <math.h>

enum { SPACING = 2 * HEX_WIND_STEP }; /* between two arrows of a row, in cells */
enum { FACETS = 4 };

/* In cells. An arrow grows with the root of its speed, and is longest at FULL_SPEED. */
static const float SHORTEST = 0.5F, LONGEST = 3.4F, FULL_SPEED = 0.5F, HEAD = 1.1F, SHAFT_RADIUS = 0.15F,
                   HEAD_RADIUS = 0.44F;

static bool is_one_gas(const hex_replica *replica, int32_t chunk) {
    const hex_chunk *cells = &replica->chunks[chunk];
    return hex_chunk_has_one_block(cells) && replica->looks[hex_chunk_block(cells, 0) & HEX_NO_BLOCK].gas;
}

/* The last layer that the cut keeps, of those in which the wind is known. */
static int32_t layer_of(const hex_cut *cut) {
    return (cut->at + (cut->keeps_high ? HEX_WIND_STEP - 1 : 0)) / HEX_WIND_STEP * HEX_WIND_STEP;
}

bool hex_may_have_arrows(const hex_replica *replica, const hex_cut *cut, int32_t chunk) {
    const hex_point origin = hex_grid_origin(&replica->grid, chunk);
    if (hex_chunk_has_one_block(&replica->chunks[chunk]) && !is_one_gas(replica, chunk)) return false;
    if (cut->axis) {
        const int32_t layer = layer_of(cut) - hex_along(origin, cut->axis);
        return layer >= 0 && layer < hex_along((hex_point){CHUNK_X, CHUNK_Y, CHUNK_Z}, cut->axis);
    }
    int32_t around[AROUND];
    hex_grid_around(&replica->grid, chunk, around);
    for (int which = 0; which < hex_around(-1, 1, -1); which++)
        if (around[which] >= 0 && !is_one_gas(replica, around[which])) return true;
    return origin.y == 0;
}

static bool is_obstacle(const hex_replica *replica, hex_point at) {
    return at.y < 0 || (hex_grid_holds(&replica->grid, at) && !hex_replica_look(replica, at)->gas);
}

/* Over a floor, only one layer has arrows. Beside a wall, every other one has. */
static bool is_by_obstacle(const hex_replica *replica, hex_point at) {
    if (is_obstacle(replica, hex_point_plus(at, HEX_DOWN))) return false;
    for (int down = 2; down <= HEX_WIND_STEP + 1; down++)
        if (is_obstacle(replica, hex_point_plus(at, down * HEX_DOWN))) return true;
    for (int side = 0; at.y % SPACING == 0 && side < HEX_SIDES; side++)
        for (int steps = 1; steps < SPACING; steps++)
            if (is_obstacle(replica, hex_point_plus(at, steps * hex_side(side)))) return true;
    return false;
}

/* Rows are staggered, so that arrows do not run into each other. */
static bool has_arrow(const hex_padded_chunk *padded, hex_point at) {
    const hex_cut *cut = &padded->mode_data->settings.cut;
    if (!cut->axis)
        return at.z % SPACING == 0 && (at.x + at.z / 2) % SPACING == 0 && is_by_obstacle(padded->replica, at);
    const int32_t across = hex_along(at, cut->axis);
    return across == layer_of(cut) && (at.x + at.y + at.z - across) % SPACING == 0;
}

typedef struct arrow {
    hex_vertex middle;
    float axes[3][3]; /* along it, and two across it */
} arrow;

/* The lattice takes as much of the place as it can, and the shift has the rest. */
static void add_corner(hex_vertices *to, const arrow *self, hex_vertex vertex, float along, float radius, int facet) {
    static const float ways[FACETS][2] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}}, steps[3] = {2, HEX_FULL_HEIGHT, 3};
    const float *way = ways[facet % FACETS];
    float rest[3];
    int whole[3];
    for (int i = 0; i < 3; i++) {
        const float place = along * self->axes[0][i] + radius * (way[0] * self->axes[1][i] + way[1] * self->axes[2][i]);
        const float lattice = place * steps[i] / (i == 2 ? HEX_ROW_SPACING : 1);
        whole[i] = (int)lroundf(lattice);
        rest[i] = (lattice - (float)whole[i]) / steps[i] * HEX_SENT_SHIFT_STEPS;
    }
    vertex.x = (uint8_t)(vertex.x + whole[0]);
    vertex.y = (uint8_t)(vertex.y + whole[1]);
    vertex.z = (uint8_t)(vertex.z + whole[2]);
    const hex_shift shift = {.q = (int8_t)(rest[0] - rest[2] / 2), .up = (int8_t)rest[1], .r = (int8_t)rest[2]};
    hex_add_vertex(to, vertex, (hex_relief){.shift = shift});
}

/* A band round the arrow, between two circles: each is how far along it lies, and its radius. */
static void add_band(hex_vertices *to, const arrow *self, const float from[2], const float until[2]) {
    static const uint8_t brightness[FACETS] = {255, 245, 205, 215};
    for (int facet = 0; facet < FACETS; facet++) {
        hex_vertex vertex = self->middle;
        for (int i = 0; i < 3; i++) vertex.color[i] = (uint8_t)(vertex.color[i] * brightness[facet] / UINT8_MAX);
        add_corner(to, self, vertex, from[0], from[1], facet);
        add_corner(to, self, vertex, from[0], from[1], facet + 1);
        add_corner(to, self, vertex, until[0], until[1], facet + 1);
        add_corner(to, self, vertex, until[0], until[1], facet);
    }
}

static void add_arrow(hex_vertices *to, const hex_padded_chunk *padded, hex_point at, const int8_t wind[3]) {
    const float x = wind[0], y = wind[1], z = wind[2], level = hypotf(x, z), steps = hypotf(level, y);
    if (steps == 0) return;
    const float ahead[2] = {level > 0 ? x / level : 1, level > 0 ? z / level : 0}, rise = y / steps,
                run = level / steps;
    arrow self = {
        hex_unpack_vertex(hex_packed_position(at)),
        {{ahead[0] * run, rise, ahead[1] * run}, {ahead[1], 0, -ahead[0]}, {-ahead[0] * rise, run, -ahead[1] * rise}}};
    const float speed = steps / HEX_CURRENT_STEPS,
                length = fmaxf(LONGEST * sqrtf(fminf(speed / FULL_SPEED, 1)), SHORTEST);
    self.middle.y += HEX_FULL_HEIGHT / 2;
    self.middle.material = HEX_MOLTEN; /* which is smooth, and is drawn from every side */
    memcpy(self.middle.color, padded->mode_data->palette.colors[hex_wind_value(speed)], 3);
    self.middle.color[3] = UINT8_MAX;
    const float head = fminf(HEAD, length / 2), neck = length / 2 - head;
    const float outline[][2] = {{-length / 2, 0},
                                {-length / 2, SHAFT_RADIUS},
                                {neck, SHAFT_RADIUS},
                                {neck, HEAD_RADIUS * sqrtf(head / HEAD)},
                                {length / 2, 0}};
    for (size_t i = 1; i < HEX_COUNT(outline); i++) add_band(to, &self, outline[i - 1], outline[i]);
}

void hex_add_wind_arrows(hex_vertices *to, const hex_padded_chunk *padded) {
    const int8_t *wind = (const int8_t *)padded->mode_data->fields[padded->index];
    if (!wind) return;
    const hex_point origin = padded->origin;
    for (int y = 0; y < CHUNK_Y; y += HEX_WIND_STEP)
        for (int z = 0; z < CHUNK_Z; z += HEX_WIND_STEP)
            for (int x = 0; x < CHUNK_X; x += HEX_WIND_STEP, wind += 3)
                if (hex_block_look(padded, *hex_block_at(padded, (hex_point){x, y, z}))->gas &&
                    has_arrow(padded, (hex_point){origin.x + x, origin.y + y, origin.z + z}))
                    add_arrow(to, padded, (hex_point){x, y, z}, wind);
}
