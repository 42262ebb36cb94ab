/* Turns a stroke into calls of `paint` and `pour`. */
#include "ui/tools/brush.h"

#include <unistd.h>

#include "base/clock.h"
#include "model/liquid_surface.h"

/* Two dabs that are further apart than this, in cells, lie on either side of an edge, and are not joined. */
enum { LONGEST_BRIDGE = 6 };

const hex_glaze_color hex_glaze_colors[HEX_GLAZES] = {{"raspberry", 0xd81b5a}, {"mango", 0xffb21e},
                                                      {"mint", 0x2fd0b0},      {"blueberry", 0x3d45c8},
                                                      {"chocolate", 0x4a2616}, {"cream", 0xfff4e0}};

void hex_brush_init(hex_brush *brush) {
    *brush = (hex_brush){
        .radius = 2, .height = 5, .open = true, .on_plane = true, .hot = HEX_MAX_HEAT, .ratio = HEX_MAX_RATIO};
}

bool hex_is_paintable(const hex_brush *brush, const json_t *item) {
    const bool is_block = json_object_get(item, "phase");
    if (is_block && brush->among_agents && hex_same_name(hex_member_text(item, "name"), "body")) return false;
    return hex_member_number(item, "id") != HEX_AIR && hex_member_number(item, "id") != HEX_OUTSIDE;
}

static void match(const hex_brush *brush, hex_name *name, const hex_daemon_model *daemon, const char *list) {
    const json_t *held = hex_daemon_model_find(daemon, list, name->text);
    if (!daemon->state || (held && hex_is_paintable(brush, held))) return;
    const json_t *items = json_object_get(daemon->state, list);
    name->text[0] = '\0';
    for (size_t i = json_array_size(items); i-- > 0;) {
        const json_t *item = json_array_get(items, i);
        if (hex_is_paintable(brush, item)) snprintf(name->text, sizeof name->text, "%s", hex_member_text(item, "name"));
    }
}

void hex_brush_match(hex_brush *brush, const hex_daemon_model *daemon, bool among_agents) {
    brush->among_agents = among_agents;
    match(brush, &brush->block, daemon, "blocks");
    match(brush, &brush->impurity, daemon, "impurities");
}

bool hex_brush_has_size(const hex_brush *brush) {
    return brush->tool == HEX_GLAZE_TOOL || (hex_tool_has_forms(brush->tool) && brush->form == HEX_FREEHAND_FORM);
}

hex_point hex_brush_middle(const hex_brush *brush, const hex_cut *cut, const hex_hit *hit) {
    const bool adds = brush->tool == HEX_PAINT_TOOL && !brush->over_solids && !hex_is_cut_away(cut, hit->before);
    return (adds && brush->form != HEX_REPLACE_FORM) || hit->cell.y < 0 ? hit->before : hit->cell;
}

static const json_t *block_with_id(const hex_daemon_model *daemon, int id) {
    const json_t *blocks = json_object_get(daemon->state, "blocks");
    for (size_t i = 0; i < json_array_size(blocks); i++)
        if (hex_member_number(json_array_get(blocks, i), "id") == id) return json_array_get(blocks, i);
    return NULL;
}

const char *hex_block_name(const hex_daemon_model *daemon, int id) {
    return hex_member_text(block_with_id(daemon, id), "name");
}

/* Takes the params. `replace` names one block, so it takes a call for each that is in the box and is wanted. */
static void paint_over(hex_daemon_model *daemon, const hex_replica *replica, const hex_point box[2], json_t *params,
                       bool fluids) {
    bool present[HEX_NO_BLOCK + 1] = {[HEX_AIR] = true};
    const hex_point low = hex_kept_within(box[0], replica->grid.size),
                    high = hex_kept_within(box[1], replica->grid.size);
    for (hex_point at = low; at.y <= high.y; at.y++)
        for (at.z = low.z; at.z <= high.z; at.z++)
            for (at.x = low.x; at.x <= high.x; at.x++) present[hex_replica_block(replica, at)] = true;
    for (int id = 0; id < HEX_NO_BLOCK; id++) {
        const hex_appearance *look = &replica->looks[id];
        const bool wanted = fluids ? id == HEX_AIR || look->liquid || look->gas : id != HEX_AIR && id != HEX_OUTSIDE;
        const char *name = present[id] && wanted ? hex_block_name(daemon, id) : "";
        if (!name[0] || strcmp(name, hex_member_text(params, "block")) == 0) continue;
        json_t *one = json_deep_copy(params);
        json_object_set_new(one, "replace", json_string(name));
        hex_daemon_model_call(daemon, NULL, "paint", one);
    }
    json_decref(params);
}

void hex_brush_apply(const hex_brush *brush, hex_daemon_model *daemon, const hex_replica *replica,
                     const hex_point box[2], json_t *params) {
    const hex_tool tool = brush->tool;
    const char *name = tool == HEX_PAINT_TOOL ? brush->block.text : brush->impurity.text;
    if ((tool == HEX_PAINT_TOOL || tool == HEX_IMPURITY_TOOL) && !name[0]) {
        json_decref(params);
        return;
    }
    json_object_set_new(params, "stroke", json_sprintf("viewer %d %u", getpid(), brush->strokes));
    if (tool == HEX_PAINT_TOOL || tool == HEX_DIG_TOOL)
        json_object_set_new(params, "block",
                            json_string(tool == HEX_DIG_TOOL ? hex_block_name(daemon, HEX_AIR) : name));
    else if (tool == HEX_IMPURITY_TOOL)
        json_object_set_new(params, "impurity", json_sprintf("%s %d", name, brush->ratio));
    else
        json_object_set_new(params, "heat", json_integer(tool == HEX_HEAT_TOOL ? brush->hot : brush->cold));

    const bool says_which =
        json_object_get(params, "flood") || json_object_get(params, "replace") || json_object_get(params, "inside");
    const bool fills = tool == HEX_PAINT_TOOL && !brush->over_solids && !brush->on_cut;
    if (!says_which && (fills || (tool == HEX_IMPURITY_TOOL && brush->ratio > 0)))
        paint_over(daemon, replica, box, params, fills);
    else
        hex_daemon_model_call(daemon, NULL, "paint", params);
}

static void paint(hex_brush *brush, hex_daemon_model *daemon, const hex_replica *replica, hex_point at) {
    const hex_figure ball = {HEX_BALL_FORM, at, at, brush->radius};
    hex_point box[2];
    hex_figure_bounds(&ball, box);
    hex_stroke_snapshot_keep(&brush->snapshot, replica, box[0], box[1]);
    hex_brush_apply(brush, daemon, replica, box, hex_figure_params(&ball));
}

static void pour(const hex_brush *brush, hex_daemon_model *daemon) {
    const hex_point from = brush->lifted ? brush->aimed : brush->last, to = brush->aimed;
    /* Where frames are slow the calls are further apart, and as much must be poured. */
    const double seconds = brush->lifted ? HEX_DAB_SECONDS : HEX_CLAMP(hex_seconds() - brush->last_time, 0.01, 1);
    const double radius = hex_brush_pour_radius(brush);
    hex_daemon_model_call(daemon, NULL, "pour",
                          json_pack("{s:[iii], s:[ii], s:o, s:f, s:f, s:i}", "at", from.x, from.y, from.z, "path", to.x,
                                    to.z, "color", json_sprintf("#%06x", hex_glaze_colors[brush->glaze].color),
                                    "seconds", seconds, "radius", radius, "rate",
                                    (int)(20 + 40 * radius + 12 * radius * radius)));
}

void hex_brush_dab(hex_brush *brush, hex_daemon_model *daemon, const hex_replica *replica) {
    if (brush->tool == HEX_GLAZE_TOOL)
        pour(brush, daemon);
    else
        paint(brush, daemon, replica, brush->aimed);
    brush->last = brush->aimed;
    brush->last_time = hex_seconds();
    brush->landed = true;
    brush->lifted = false;
}

static double apart(hex_point a, hex_point b) {
    double from[3], to[3];
    hex_cell_centre(a, from);
    hex_cell_centre(b, to);
    return hypot(hypot(to[0] - from[0], to[2] - from[2]), to[1] - from[1]);
}

typedef struct bridge {
    hex_brush *brush;
    hex_daemon_model *daemon;
    const hex_replica *replica;
    hex_point end;
} bridge;

static bool cross(void *context, hex_point cell) {
    bridge *self = context;
    self->brush->aimed = cell;
    if (apart(cell, self->brush->last) > self->brush->radius / 2.0)
        hex_brush_dab(self->brush, self->daemon, self->replica);
    return apart(cell, self->end) == 0;
}

/* Goes from face to face, so that even the thinnest stroke is a wall that holds water. */
static void paint_toward(hex_brush *brush, hex_daemon_model *daemon, const hex_replica *replica, hex_point end) {
    hex_ray ray;
    hex_hit unused;
    hex_cell_centre(brush->aimed, ray.from);
    hex_cell_centre(end, ray.along);
    for (int axis = 0; axis < 3; axis++) ray.along[axis] -= ray.from[axis];
    hex_ray_cast(&ray, replica->grid.size, cross, &(bridge){brush, daemon, replica, end}, &unused);
}

static void sample(hex_brush *brush, const hex_daemon_model *daemon, const hex_replica *replica, hex_point at) {
    hex_cell cell = hex_cell_from_bits(hex_replica_cell(replica, at));
    hex_surface_sample film;
    if (cell.block == HEX_AIR && hex_surface_sample_at(replica, at, 0, 0, &film)) cell.block = film.column.block;
    const json_t *block = block_with_id(daemon, cell.block);
    if (!block || !hex_is_paintable(brush, block)) return;
    snprintf(brush->block.text, sizeof brush->block.text, "%s", hex_member_text(block, "name"));
    hex_error unused;
    if (cell.impurity && hex_name_init(&brush->impurity, replica->impurities[cell.impurity].name, &unused))
        brush->ratio = cell.ratio;
    brush->landed = true;
}

void hex_click_cell(hex_daemon_model *daemon, const hex_replica *replica, hex_point at) {
    const json_t *block = block_with_id(daemon, hex_cell_from_bits(hex_replica_cell(replica, at)).block);
    const json_int_t state = json_integer_value(json_object_get(json_object_get(block, "tags"), "click"));
    if (state < 1 || state > UINT8_MAX) return;
    hex_daemon_model_call(daemon, NULL, "paint",
                          json_pack("{s:[iiii], s:I, s:s}", "sphere", at.x, at.y, at.z, 0, "state", state, "replace",
                                    hex_member_text(block, "name")));
}

void hex_brush_press(hex_brush *brush) {
    brush->down = brush->lifted = true;
    brush->landed = false;
    brush->strokes++;
}

void hex_brush_drag(hex_brush *brush, hex_daemon_model *daemon, const hex_pick_query *query, const hex_hit *hit) {
    const hex_replica *replica = query->replica;
    if (!hit) {
        brush->lifted = true;
        return;
    }
    const hex_point at = hex_brush_middle(brush, query->cut, hit);
    brush->on_cut = hex_is_cut_away(query->cut, hit->before);
    if (brush->tool == HEX_PICK_TOOL) {
        daemon->has_pick = true;
        daemon->pick = at;
        hex_daemon_model_refresh_pick(daemon);
    } else if (brush->tool == HEX_SAMPLE_TOOL) {
        if (hit->cell.y >= 0) sample(brush, daemon, replica, at);
    } else {
        const double gap = apart(at, brush->aimed);
        const bool joined = !brush->lifted && gap <= LONGEST_BRIDGE && hex_grid_holds(&replica->grid, at);
        const bool pours = brush->tool == HEX_GLAZE_TOOL;
        if (joined && gap > 0 && !pours) paint_toward(brush, daemon, replica, at);
        brush->aimed = at;
        if (brush->lifted || (!joined && gap > 0 && !pours)) hex_brush_dab(brush, daemon, replica);
    }
}

void hex_brush_release(hex_brush *brush) {
    if (brush->down && brush->landed && brush->tool == HEX_SAMPLE_TOOL) brush->tool = HEX_PAINT_TOOL;
    brush->down = brush->drag.active = false;
    hex_stroke_snapshot_finish(&brush->snapshot);
}
