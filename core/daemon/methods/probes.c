/* The methods that look into the world. */
#include "daemon/methods/call.h"
#include "daemon/report.h"
#include "grid/cell_fields.h"
#include "scene/cell_forces.h"

enum { MOST_FIELD_CELLS = 1 << 18 };

/* After the members of a cell come the fields that are worked out. */
enum { LIGHT_FIELD = HEX_STATE_FIELD + 1, PRESSURE_FIELD, HEAD_FIELD, FLOW_FIELD, WIND_FIELD };
static const char *const field_names[] = {HEX_FIELD_NAME_LIST, "light", "pressure", "head", "flow", "wind", NULL};

bool hex_cell_method(hex_method_call *call) {
    const hex_scene *scene = call->daemon->scene;
    int32_t n[3] = {0};
    hex_keys_require(&call->keys, hex_key_integers(&call->keys, "at", 3, "x y z", n), "at, such as at=\"4 0 7\"");
    if (!hex_keys_finish(&call->keys)) return false;
    const hex_point at = {n[0], n[1], n[2]};
    hex_cell found = hex_world_get(scene->world, at);
    found.stress = (int8_t)hex_sim_stress(scene->sim, at);
    json_t *result = hex_report_cell(scene->world->registry, found);
    json_object_set_new(result, "light", json_integer(hex_sim_light(scene->sim, at)));
    const hex_world_speeds flow = hex_scene_flow(scene, at), wind = hex_scene_wind(scene, at);
    const double unit = 1.0 / HEX_CURRENT_STEPS_;
    json_object_set_new(result, "flow", json_pack("[ff]", flow.x * unit, flow.z * unit));
    json_object_set_new(result, "pressure", json_real((double)hex_sim_pressure(scene->sim, at) / HEX_PRESSURE_STEPS_));
    json_object_set_new(result, "wind", json_pack("[fff]", wind.x * unit, wind.y * unit, wind.z * unit));
    json_object_set_new(result, "period", json_integer(hex_focus_period(&scene->world->focus, at)));
    return hex_answer(call, result);
}

static int speed_byte(double speed) {
    return (uint8_t)(int8_t)HEX_CLAMP(speed + (speed < 0 ? -0.5 : 0.5), -INT8_MAX, INT8_MAX);
}

static int velocity_bytes(hex_world_speeds velocity) {
    return speed_byte(velocity.x) << 16 | speed_byte(velocity.y) << 8 | speed_byte(velocity.z);
}

static int field_at(const hex_scene *scene, int32_t field, hex_point at) {
    switch (field) {
    case HEX_STRESS_FIELD: return hex_sim_stress(scene->sim, at);
    case LIGHT_FIELD: return hex_sim_light(scene->sim, at);
    case PRESSURE_FIELD: return (uint16_t)hex_sim_pressure(scene->sim, at);
    case HEAD_FIELD: return (uint16_t)HEX_MIN(hex_scene_head(scene, at), INT16_MAX);
    case FLOW_FIELD: return velocity_bytes(hex_scene_flow(scene, at));
    case WIND_FIELD: return velocity_bytes(hex_scene_wind(scene, at));
    default: return hex_cell_field(hex_world_get(scene->world, at), (hex_field)field);
    }
}

static size_t digits_of(int32_t field) {
    return field >= FLOW_FIELD ? 6 : field >= PRESSURE_FIELD || field == HEX_BLOCK_FIELD ? 4 : 2;
}

/* `size` counts the cells that are taken, which are `step` apart. */
static json_t *field_json(const hex_scene *scene, int32_t field, hex_point low, hex_point size, int32_t step) {
    const size_t digits = digits_of(field), count = (size_t)size.x * (size_t)size.y * (size_t)size.z;
    char *text = hex_new(count, digits), *next = text;
    for (int32_t y = 0; y < size.y; y++)
        for (int32_t z = 0; z < size.z; z++)
            for (int32_t x = 0; x < size.x; x++) {
                const int value =
                    field_at(scene, field, (hex_point){low.x + x * step, low.y + y * step, low.z + z * step});
                for (size_t digit = digits; digit--;) *next++ = "0123456789abcdef"[value >> 4 * digit & 15];
            }
    json_t *json = json_stringn_nocheck(text, count * digits);
    free(text);
    return json;
}

bool hex_field_method(hex_method_call *call) {
    hex_keys *keys = &call->keys;
    int32_t field = 0, n[6] = {0}, step = 1;
    const bool has_name = hex_key_choice(keys, "name", field_names, &field);
    hex_key_integer(keys, "step", 1, HEX_MAX_SIDE, &step);
    const bool has_box = hex_key_integers(keys, "box", 6, "x y z of two corners", n);
    const hex_point low = {HEX_MIN(n[0], n[3]), HEX_MIN(n[1], n[4]), HEX_MIN(n[2], n[5])};
    const hex_point size = {abs(n[0] - n[3]) / step + 1, abs(n[1] - n[4]) / step + 1, abs(n[2] - n[5]) / step + 1};
    if ((double)size.x * size.y * size.z > MOST_FIELD_CELLS)
        hex_keys_check(keys, hex_fail(keys->error, "holds more than %d cells; ask for it in parts", MOST_FIELD_CELLS));
    hex_keys_require(keys, has_name && has_box, "a name and a box, such as name=heat box=\"0 0 0 7 7 7\"");
    return hex_keys_finish(keys) &&
           hex_answer(call, json_pack("{s:I, s:o, s:o}", "tick", hex_tick_of(call), "size", hex_point_json(size),
                                      "data", field_json(call->daemon->scene, field, low, size, step)));
}

/* `low` and `high` are the corners of a box of cells in the world. */
static json_t *periods_json(const hex_world *world, hex_point low, hex_point high) {
    json_t *runs = json_array();
    json_int_t period = hex_focus_period(&world->focus, low), count = 0;
    for (int32_t y = low.y / HEX_TILE * HEX_TILE; y <= high.y; y += HEX_TILE)
        for (int32_t z = low.z / HEX_TILE * HEX_TILE; z <= high.z; z += HEX_TILE)
            for (int32_t x = low.x / HEX_TILE * HEX_TILE; x <= high.x; x += HEX_TILE, count++) {
                const json_int_t own = hex_focus_period(&world->focus, (hex_point){x, y, z});
                if (own == period) continue;
                json_array_append_new(runs, json_pack("[I, I]", count, period));
                period = own;
                count = 0;
            }
    json_array_append_new(runs, json_pack("[I, I]", count, period));
    return runs;
}

static json_t *awake_json(const hex_scene *scene, hex_point low, hex_point high) {
    json_t *awake = json_array();
    for (int32_t y = low.y / CHUNK_Y; y <= high.y / CHUNK_Y; y++)
        for (int32_t z = low.z / CHUNK_Z; z <= high.z / CHUNK_Z; z++)
            for (int32_t x = low.x / CHUNK_X; x <= high.x / CHUNK_X; x++) {
                const int32_t chunk = hex_grid_index(&scene->world->grid, (hex_point){x, y, z});
                if (hex_sim_is_awake(scene->sim, chunk)) json_array_append_new(awake, json_integer(chunk));
            }
    return awake;
}

bool hex_activity_method(hex_method_call *call) {
    const hex_scene *scene = call->daemon->scene;
    const hex_grid *grid = &scene->world->grid;
    hex_keys *keys = &call->keys;
    int32_t n[6] = {0, 0, 0, grid->size.x - 1, grid->size.y - 1, grid->size.z - 1};
    hex_key_integers(keys, "box", 6, "x y z of two corners", n);
    const hex_point low = {HEX_MIN(n[0], n[3]), HEX_MIN(n[1], n[4]), HEX_MIN(n[2], n[5])};
    const hex_point high = {HEX_MAX(n[0], n[3]), HEX_MAX(n[1], n[4]), HEX_MAX(n[2], n[5])};
    if (!hex_grid_holds(grid, low) || !hex_grid_holds(grid, high))
        hex_keys_check(keys, hex_fail(keys->error, "has a corner outside the world"));
    return hex_keys_finish(keys) && hex_answer(call, json_pack("{s:I, s:o, s:i, s:o}", "tick", hex_tick_of(call),
                                                               "awake", awake_json(scene, low, high), "tile", HEX_TILE,
                                                               "periods", periods_json(scene->world, low, high)));
}

bool hex_blocks_method(hex_method_call *call) {
    return hex_answer(call, hex_report_blocks(call->daemon->scene->world->registry));
}

bool hex_impurities_method(hex_method_call *call) {
    return hex_answer(call, hex_report_impurities(call->daemon->scene->world->registry));
}

bool hex_reactions_method(hex_method_call *call) {
    return hex_answer(call, hex_report_reactions(call->daemon->scene->document));
}
