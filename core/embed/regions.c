/* Reads, writes and paints an embedded world's cells. */
#include "embed/handle.h"
#include "scene/cell_forces.h"
#include "world/contents.h"

static int8_t stress_of(const hex_scene *scene, hex_point at, hex_cell stored) {
    const bool is_liquid = scene->world->registry->blocks[stored.block].properties.phase == HEX_LIQUID;
    return (int8_t)(is_liquid ? hex_sim_stress(scene->sim, at) : stored.stress);
}

static hex_cell cell_at(const hex_scene *scene, hex_point at) {
    hex_cell cell = hex_world_get(scene->world, at);
    cell.stress = stress_of(scene, at, cell);
    return cell;
}

hex_cell hexworld_cell(hexworld *world, hex_point at) {
    return HEX_GIVEN(world) ? cell_at(world->scene, at) : (hex_cell){.block = HEX_OUTSIDE};
}

static bool fits(int32_t first, int32_t length, int32_t side) {
    return first >= 0 && length >= 0 && length <= side - first;
}

static bool check_box(const char *call, const hexworld *world, hex_point corner, hex_point size) {
    const hex_point whole = world->scene->world->grid.size;
    return (fits(corner.x, size.x, whole.x) && fits(corner.y, size.y, whole.y) && fits(corner.z, size.z, whole.z)) ||
           hex_refuse("%s: a box of %d %d %d cells from (%d, %d, %d) does not lie in a world of %d %d %d", call, size.x,
                      size.y, size.z, corner.x, corner.y, corner.z, whole.x, whole.y, whole.z);
}

/* Runs the statement that follows with `at` as each cell of a box, z fastest. */
#define FOR_BOX(at, corner, size)                                                        \
    for (hex_point at = (corner); (at).x < (corner).x + (size).x; (at).x++) /* NOLINT */ \
        for ((at).y = (corner).y; (at).y < (corner).y + (size).y; (at).y++)              \
            for ((at).z = (corner).z; (at).z < (corner).z + (size).z; (at).z++)

bool hexworld_read(hexworld *world, hex_point corner, hex_point size, hex_cell *cells) {
    if (!HEX_GIVEN(world) || !HEX_GIVEN(cells) || !check_box(__func__, world, corner, size)) return false;
    FOR_BOX (at, corner, size) *cells++ = cell_at(world->scene, at);
    return true;
}

static void put_velocity(float to[3], hex_world_speeds velocity) {
    to[0] = (float)velocity.x / HEX_CURRENT_STEPS_;
    to[1] = (float)velocity.y / HEX_CURRENT_STEPS_;
    to[2] = (float)velocity.z / HEX_CURRENT_STEPS_;
}

bool hexworld_read_forces(hexworld *world, hex_point corner, hex_point size, hexworld_forces *forces) {
    if (!HEX_GIVEN(world) || !HEX_GIVEN(forces) || !check_box(__func__, world, corner, size)) return false;
    FOR_BOX (at, corner, size) {
        forces->pressure = (float)hex_sim_pressure(world->scene->sim, at) / HEX_PRESSURE_STEPS_;
        put_velocity(forces->flow, hex_scene_flow(world->scene, at));
        put_velocity(forces->wind, hex_scene_wind(world->scene, at));
        forces++;
    }
    return true;
}

bool hexworld_write(hexworld *world, hex_point corner, hex_point size, const hex_cell *cells) {
    if (!HEX_GIVEN(world) || !HEX_GIVEN(cells) || !check_box(__func__, world, corner, size)) return false;
    const hex_scene *scene = world->scene;
    HEX_ARRAY(hex_cell_edit) edits = {0};
    hex_error error;
    FOR_BOX (at, corner, size) {
        const hex_cell stored = hex_world_get(scene->world, at);
        hex_cell cell = *cells++;
        if (!hex_check_cell(scene->world->registry, cell, &error)) {
            free(edits.items);
            return hex_refuse("hexworld_write: the cell for (%d, %d, %d): %s", at.x, at.y, at.z, error.text);
        }
        /* A depth that was read is not stored by writing it back. */
        if (cell.stress == stress_of(scene, at, stored) && cell.block == stored.block) cell.stress = stored.stress;
        if (hex_cell_bits(cell) != hex_cell_bits(stored)) *HEX_PUSH(edits) = (hex_cell_edit){at, cell};
    }
    hex_apply_input(world, &(hex_input){HEX_WRITE_INPUT, .write = {.edits = edits.items, .count = edits.count}},
                    &error);
    free(edits.items);
    return true;
}

static bool put_key(hex_section *section, const char *pair, hex_error *error) {
    char *key = hex_copy_text(pair), *value = strchr(key, '=');
    if (value) *value++ = '\0';
    bool sound = value ? hex_section_put(section, hex_trim(key), hex_clean_value(value, false), NULL, false, error)
                       : hex_fail(error, "%s: \"%.60s\" is not KEY=VALUE", section->title, pair);
    free(key);
    return sound;
}

int64_t hexworld_paint(hexworld *world, const char *const *keys) {
    if (!HEX_GIVEN(world)) return -1;
    hex_section section = {.title = hex_copy_text("paint")};
    hex_error error;
    hex_input input = {HEX_PAINT_INPUT, .paint = {.keys = &section}};
    bool sound = true;
    for (; sound && keys && *keys; keys++) sound = put_key(&section, *keys, &error);
    sound = sound && hex_apply_input(world, &input, &error);
    hex_section_finish(&section);
    return sound || hex_refuse("%s", error.text) ? input.result : -1;
}
