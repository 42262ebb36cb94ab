/* Shows the selection in the world, and the cells that a paste or a move would put down. */
#include "ui/panels/outlines.h"
#include "ui/panels/panels.h"

static const hex_rgba SELECTED = 0x40c8ffff;

typedef struct far_cell {
    float distance;
    vec3 centre;
    const hex_ghost_cell *cell;
} far_cell;

static int farthest_first(const void *a, const void *b) {
    const float first = ((const far_cell *)a)->distance, second = ((const far_cell *)b)->distance;
    return (first < second) - (first > second);
}

/* Paler than the block, so that it is not taken for one. */
static hex_rgba ghostly(const uint8_t color[4], float light) {
    hex_rgba mixed = 0;
    for (int i = 0; i < 3; i++) mixed = mixed << 8 | (uint8_t)(light * glm_lerp(color[i], 255, 0.25F));
    return mixed << 8 | 0xe0;
}

static void fill_polygon(hex_canvas *canvas, vec2 *corners, int count, hex_rgba color) {
    for (int i = 2; i < count; i++) hex_canvas_triangle(canvas, corners[0], corners[i - 1], corners[i], color);
}

static void draw_cell(hex_ui *ui, const far_cell *it, const vec3 eye, const uint8_t color[4]) {
    static const float lights[HEX_SIDES] = {0.58F, 0.84F, 0.66F, 0.78F, 0.52F, 0.72F};
    hex_canvas *canvas = &ui->widgets.canvas;
    vec2 corners[2][HEX_SIDES];
    const vec3 toward = {eye[0] - it->centre[0], eye[1] - it->centre[1], eye[2] - it->centre[2]};
    const unsigned faces = it->cell->faces & hex_faces_toward(toward);
    if (!faces || !hex_project_corners(ui, it->centre, corners)) return;
    for (int side = 0; side < HEX_SIDES; side++) {
        vec2 face[4];
        for (int i = 0; i < 4; i++) glm_vec2_copy(corners[i / 2][i % 3 ? (side + 1) % HEX_SIDES : side], face[i]);
        if (faces >> side & 1) fill_polygon(canvas, face, 4, ghostly(color, lights[side]));
    }
    if (faces >> HEX_SIDES)
        fill_polygon(canvas, corners[toward[1] > 0], HEX_SIDES, ghostly(color, toward[1] > 0 ? 1 : 0.5F));
}

static void draw_ghost(hex_ui *ui, const hex_replica *replica, hex_point at) {
    const hex_ghost *ghost = &ui->selection.ghost;
    if (!ghost->exists) return;
    const size_t count = ghost->cells.count;
    far_cell *cells = hex_new(count + 1, sizeof *cells);
    vec3 eye;
    hex_camera_eye(&ui->view->camera, eye);
    for (size_t i = 0; i < count; i++) {
        cells[i].cell = &ghost->cells.items[i];
        hex_centre_of(hex_carried(cells[i].cell->at, ghost->origin, at), cells[i].centre);
        cells[i].distance = glm_vec3_distance2(cells[i].centre, eye);
    }
    qsort(cells, count, sizeof *cells, farthest_first);
    for (size_t i = 0; i < count; i++) draw_cell(ui, &cells[i], eye, replica->looks[cells[i].cell->block].color);
    free(cells);
    const hex_figure box = {HEX_BOX_FORM, hex_carried(ghost->box.low, ghost->origin, at),
                            hex_carried(ghost->box.high, ghost->origin, at), 0};
    hex_outline_figure(ui, &box, 0, count ? SELECTED & ~0x80U : SELECTED, count ? 0 : 60);
}

static void show_paste(hex_ui *ui, const hex_pick_query *query, const hex_hit *hit) {
    const hex_select_tool *selection = &ui->selection;
    char size[48] = "", text[HEX_STAMP_NAME_SIZE + 128], turn[24] = "", lift[24] = "";
    draw_ghost(ui, query->replica, hex_selection_pasted_at(selection, query->cut, hit));
    if (selection->ghost.exists) hex_figure_describe(&selection->ghost.box, size, sizeof size);
    if (selection->turn) snprintf(turn, sizeof turn, ", %d°", 60 * selection->turn);
    if (selection->lift)
        snprintf(lift, sizeof lift, ", %d %s", abs(selection->lift), selection->lift > 0 ? "up" : "down");
    snprintf(text, sizeof text, "%s%s%s%s", selection->stamp[0] ? selection->stamp : size, turn,
             selection->is_mirrored ? ", mirrored" : "", lift);
    hex_label_pointer(ui, text, "T turns, Ctrl+M mirrors, [ ] lift");
}

void hex_show_selection_box(hex_ui *ui) {
    const hex_select_tool *selection = &ui->selection;
    if (selection->exists)
        hex_outline_figure(ui, &selection->box, -0.1F, SELECTED, ui->brush.tool == HEX_SELECT_TOOL ? 28 : 0);
}

void hex_show_selecting(hex_ui *ui, const hex_pick_query *query, const hex_hit *hit) {
    const hex_select_tool *selection = &ui->selection;
    char text[96];
    if (selection->drag.active && selection->is_carried) {
        const hex_point from = selection->drag.from, to = hex_drag_end(&selection->drag);
        draw_ghost(ui, query->replica, hex_selection_carried_to(selection));
        snprintf(text, sizeof text, "x %+d, y %+d, z %+d", to.x - from.x, to.y - from.y, to.z - from.z);
        hex_label_pointer(
            ui, text, selection->drag.axis == HEX_AXIS_Y ? "The wheel lifts it" : "The wheel moves it off the plane");
    } else if (selection->drag.active) {
        const hex_figure box = hex_selection_dragged_box(selection);
        if (!selection->drag.moved) return;
        hex_outline_figure(ui, &box, -0.1F, SELECTED, 50);
        hex_figure_describe(&box, text, sizeof text);
        hex_label_pointer(ui, text, selection->is_on_cut ? "The wheel sets the depth" : "The wheel sets the height");
    } else if (hit && selection->is_pasting) {
        show_paste(ui, query, hit);
    } else if (hit) {
        hex_outline_cell(ui, hex_is_cut_away(query->cut, hit->before) ? hit->cell : hit->before, SELECTED);
    }
}
