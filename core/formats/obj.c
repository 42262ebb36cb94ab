/* Writes the faces that can be seen as a Wavefront OBJ mesh, one row along z at a time.
 *
 * Seen from above, corners lie on a lattice of half cells along x, and of thirds of a row along z. Those between two
 * rows form a zigzag wall, so only the walls on either side of the row in hand need to remember their vertices. */
#include <inttypes.h>
#include <math.h>

#include "formats/export.h"
#include "world/census.h"

enum { TOP = HEX_SIDES, BOTTOM, FACES };

typedef struct mesher {
    const hex_world *world;
    FILE *file;
    uint64_t *walls[2]; /* by the parity of the row after them: each vertex's number, or 0 if it is not written */
    size_t wall_width, wall_size;
    uint64_t vertices;
    uint32_t material; /* a block, and above it a state */
} mesher;

/* Side i runs from corner i to the next, which is clockwise from above. */
static const struct { int32_t x, z; } CORNERS[HEX_SIDES] = {{1, -1}, {1, 1}, {0, 2}, {-1, 1}, {-1, -1}, {0, -2}};

static const double ROW = 0.8660254037844386; /* √3/2 */

static uint64_t vertex(mesher *job, hex_point cell, int corner, int up) {
    const int32_t x = 2 * cell.x + (cell.z & 1) + CORNERS[corner].x, y = cell.y + up;
    uint64_t *wall = job->walls[(cell.z + (CORNERS[corner].z > 0)) & 1];
    uint64_t *number = &wall[(size_t)y * job->wall_width + (size_t)(x + 1)];
    if (!*number) {
        fprintf(job->file, "v %g %d %.5f\n", x / 2.0, y, (3 * cell.z + CORNERS[corner].z) * ROW / 3);
        *number = ++job->vertices;
    }
    return *number;
}

static void write_face(mesher *job, hex_point cell, int face) {
    uint64_t numbers[HEX_SIDES];
    const int count = face < HEX_SIDES ? 4 : HEX_SIDES;
    for (int i = 0; i < count; i++)
        numbers[i] = face == TOP      ? vertex(job, cell, HEX_SIDES - 1 - i, 1)
                     : face == BOTTOM ? vertex(job, cell, i, 0)
                                      : vertex(job, cell, (face + i / 2) % HEX_SIDES, i == 1 || i == 2);
    fputc('f', job->file);
    for (int i = 0; i < count; i++) fprintf(job->file, " %" PRIu64 "//%d", numbers[i], face + 1);
    fputc('\n', job->file);
}

/* Where two blocks meet and one lets light through, the face is the more opaque one's, so no two faces coincide. */
static bool shows(const hex_registry *registry, uint16_t block, uint16_t beyond) {
    if (beyond == HEX_AIR || beyond == block) return beyond == HEX_AIR;
    const hex_block_record *own = &registry->blocks[block], *other = &registry->blocks[beyond];
    if (own->properties.opacity != other->properties.opacity)
        return own->properties.opacity > other->properties.opacity;
    return own->properties.opacity < HEX_ONE && strcmp(own->name.text, other->name.text) < 0;
}

static void write_material(FILE *file, const char *keyword, const hex_block_record *block, int state) {
    fprintf(file, state ? "%s %s.%d\n" : "%s %s\n", keyword, block->name.text, state);
}

static void write_cell(mesher *job, hex_point cell) {
    const hex_registry *registry = job->world->registry;
    const uint16_t block = hex_shown_block(job->world, cell);
    for (int face = 0; face < FACES && block != HEX_AIR; face++) {
        if (!shows(registry, block, hex_shown_block(job->world, hex_point_plus(cell, hex_toward(HEX_TO_SIDE + face)))))
            continue;
        const uint8_t state = hex_shown_state(job->world, cell, block);
        const uint32_t material = block | (uint32_t)state << 16;
        if (material != job->material) write_material(job->file, "usemtl", &registry->blocks[block], state);
        job->material = material;
        write_face(job, cell, face);
    }
}

static void write_row(mesher *job, int32_t z) {
    const hex_point size = job->world->grid.size;
    memset(job->walls[(z + 1) & 1], 0, job->wall_size * sizeof(uint64_t));
    for (hex_point at = {.z = z}; at.y < size.y; at.y++)
        for (at.x = 0; at.x < size.x; at.x++)
            if (at.x % CHUNK_X == 0 && hex_is_in_open_air(job->world, at))
                at.x += CHUNK_X - 1;
            else
                write_cell(job, at);
}

void hex_export_obj(const hex_world *world, const char *materials, FILE *file) {
    const hex_point size = world->grid.size;
    mesher job = {.world = world, .file = file, .wall_width = 2 * (size_t)size.x + 2};
    job.wall_size = job.wall_width * ((size_t)size.y + 1);
    for (int i = 0; i < 2; i++) job.walls[i] = hex_new(job.wall_size, sizeof(uint64_t));
    fprintf(file, "# hexworld, tick %" PRIu64 "\nmtllib %s\no world\n", world->tick, materials);
    for (int side = 0; side < HEX_SIDES; side++) {
        const int q = hex_offset_q(hex_side(side)), r = hex_offset_r(hex_side(side));
        fprintf(file, "vn %g 0 %g\n", q + r / 2.0, r * ROW);
    }
    fputs("vn 0 1 0\nvn 0 -1 0\ns off\n", file);
    for (int32_t z = 0; z < size.z && !ferror(file); z++) write_row(&job, z);
    free(job.walls[0]);
    free(job.walls[1]);
}

/* A block's colour is sRGB, and a material's is linear. */
static double linear(uint32_t channel) {
    const double encoded = (channel & 255) / 255.0;
    return encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4);
}

static void write_color(FILE *file, const char *key, uint32_t color, int32_t fraction) {
    const double scale = (double)fraction / HEX_ONE;
    fprintf(file, "%s %.6f %.6f %.6f\n", key, linear(color >> 16) * scale, linear(color >> 8) * scale,
            linear(color) * scale);
}

void hex_export_mtl(hex_world *world, FILE *file) {
    hex_census census;
    hex_take_census(world, &census);
    hex_state_set *shown = hex_find_shown_states(world);
    for (int32_t id = HEX_AIR + 1; id < world->registry->block_count; id++) {
        const hex_block_record *block = &world->registry->blocks[id];
        for (int state = 0; census.counts[id] && state <= UINT8_MAX; state++) {
            if (state && !shown[id][state]) continue;
            const uint32_t color = hex_color_in_state(&block->looks, block->properties.color, (uint8_t)state);
            write_material(file, "newmtl", block, state);
            write_color(file, "Kd", color, HEX_ONE);
            write_color(file, "Ke", color, hex_glow_in_state(&block->looks, block->properties.glow, (uint8_t)state));
            fprintf(file, "d %.4f\nillum 1\n\n", (double)block->properties.opacity / HEX_ONE);
        }
    }
    free(shown);
}
