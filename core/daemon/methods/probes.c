/* The methods that look into the world. */
#include "daemon/methods/call.h"
#include "daemon/report.h"
#include "grid/cell_fields.h"

enum { MOST_FIELD_CELLS = 1 << 18 };
static const char *const field_names[] = HEX_FIELD_NAMES;

/* Along x and along z, in cells a tick. */
static json_t *flow_json(hex_current_ current) {
    const double root_of_3 = 1.7320508075688772;
    const int across = hex_current_toward_(current, 1) + hex_current_toward_(current, 2);
    return json_pack("[ff]", (double)hex_current_toward_(current, 0) / HEX_CURRENT_STEPS_,
                     across / root_of_3 / HEX_CURRENT_STEPS_);
}

bool hex_cell_method(hex_method_call *call) {
    const hex_scene *scene = call->daemon->scene;
    int32_t n[3] = {0};
    hex_keys_require(&call->keys, hex_key_integers(&call->keys, "at", 3, "x y z", n), "at, such as at=\"4 0 7\"");
    if (!hex_keys_finish(&call->keys)) return false;
    const hex_point at = {n[0], n[1], n[2]};
    hex_cell found = hex_world_get(scene->world, at);
    found.stress = (int8_t)hex_sim_stress(scene->sim, at);
    json_t *result = hex_report_cell(scene->world->registry, found);
    json_object_set_new(result, "flow", flow_json(hex_sim_current(scene->sim, at)));
    json_object_set_new(result, "period", json_integer(hex_focus_period(&scene->world->focus, at)));
    return hex_answer(call, result);
}

static int field_at(const hex_scene *scene, int32_t field, hex_point at) {
    if (field == HEX_STRESS_FIELD) return hex_sim_stress(scene->sim, at);
    return hex_cell_field(hex_world_get(scene->world, at), (hex_field)field);
}

static json_t *field_json(const hex_scene *scene, int32_t field, hex_point low, hex_point size) {
    const size_t digits = field == HEX_BLOCK_FIELD ? 4 : 2, count = (size_t)size.x * (size_t)size.y * (size_t)size.z;
    char *text = hex_new(count, digits), *next = text;
    for (int32_t y = low.y; y < low.y + size.y; y++)
        for (int32_t z = low.z; z < low.z + size.z; z++)
            for (int32_t x = low.x; x < low.x + size.x; x++) {
                const int value = field_at(scene, field, (hex_point){x, y, z});
                for (size_t digit = digits; digit--;) *next++ = "0123456789abcdef"[value >> 4 * digit & 15];
            }
    json_t *json = json_stringn_nocheck(text, count * digits);
    free(text);
    return json;
}

bool hex_field_method(hex_method_call *call) {
    hex_keys *keys = &call->keys;
    int32_t field = 0, n[6] = {0};
    const bool has_name = hex_key_choice(keys, "name", field_names, &field);
    const bool has_box = hex_key_integers(keys, "box", 6, "x y z of two corners", n);
    const hex_point low = {HEX_MIN(n[0], n[3]), HEX_MIN(n[1], n[4]), HEX_MIN(n[2], n[5])};
    const hex_point size = {abs(n[0] - n[3]) + 1, abs(n[1] - n[4]) + 1, abs(n[2] - n[5]) + 1};
    if ((double)size.x * size.y * size.z > MOST_FIELD_CELLS)
        hex_keys_check(keys, hex_fail(keys->error, "holds more than %d cells; ask for it in parts", MOST_FIELD_CELLS));
    hex_keys_require(keys, has_name && has_box, "a name and a box, such as name=heat box=\"0 0 0 7 7 7\"");
    return hex_keys_finish(keys) &&
           hex_answer(call, json_pack("{s:I, s:o, s:o}", "tick", hex_tick_of(call), "size", hex_point_json(size),
                                      "data", field_json(call->daemon->scene, field, low, size)));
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
