/* The panel at the left: what the tool in hand paints with. */
#include "ui/panels/panels.h"

enum { WIDTH = 132, ROOM_TO_SPARE = 640, MOST_UNGROUPED = 24 };

/* Scrolls to a swatch that a key or a sample has just chosen. */
static void reveal(hex_ui *ui, hex_rect row, const char *name) {
    const hex_rect view = ui->widgets.canvas.clip;
    if (ui->revealed == hex_name_hash(name) || view.height < row.height) return;
    ui->revealed = hex_name_hash(name);
    ui->palette_scroll.offset += fminf(row.y - view.y, fmaxf(row.y + row.height - view.y - view.height, 0));
    ui->wake_at = 0;
}

/* Those of one group, with "" of none, or with null all. Returns whether one was clicked. */
static bool list_swatches(hex_ui *ui, hex_rect *rows, const json_t *items, const char *group, hex_name *name,
                          bool in_use) {
    bool clicked = false;
    for (size_t i = 0; i < json_array_size(items); i++) {
        const json_t *item = json_array_get(items, i);
        if (!hex_is_paintable(&ui->brush, item) || (group && strcmp(hex_member_text(item, "group"), group) != 0))
            continue;
        const char *label = hex_member_text(item, "name");
        const hex_rect row = hex_take_top(rows, HEX_ROW);
        const bool chosen = in_use && strcmp(label, name->text) == 0;
        if (chosen) reveal(ui, row, label);
        const bool is_clicked = hex_widget_swatch(&ui->widgets, label, row, hex_member_color(item), label, chosen);
        const char *help = hex_member_text(item, "help");
        if (help[0]) hex_widget_tip(&ui->widgets, row, help);
        if (!is_clicked) continue;
        snprintf(name->text, sizeof name->text, "%s", label);
        clicked = true;
    }
    return clicked;
}

/* The group of the block in hand opens when that is chosen. Returns whether it is open. */
static bool list_group_head(hex_ui *ui, hex_rect *rows, const char *group) {
    const json_t *held = hex_daemon_model_find(&ui->daemon, "blocks", ui->brush.block.text);
    const bool has_held = strcmp(hex_member_text(held, "group"), group) == 0;
    char *key = hex_format("group.%s", group);
    const bool is_new =
        has_held && ui->brush.tool == HEX_PAINT_TOOL && ui->revealed != hex_name_hash(ui->brush.block.text);
    hex_rect row = hex_take_top(rows, HEX_ROW);
    if (hex_widget_area(&ui->widgets, key, row, HEX_PLAIN) || (is_new && !hex_is_unfolded(ui, key)))
        hex_toggle_fold(ui, key);
    const bool is_open = hex_is_unfolded(ui, key);
    free(key);
    hex_canvas_icon(&ui->widgets.canvas, hex_take_left(&row, 28), is_open ? HEX_UNFOLDED_ICON : HEX_FOLDED_ICON, 14,
                    HEX_DIM_COLOR);
    hex_text_line(&ui->widgets.canvas, row,
                  (hex_text_style){has_held && !is_open ? HEX_ACCENT_COLOR : HEX_DIM_COLOR, HEX_BOLD_FONT, HEX_TO_LEFT},
                  group);
    return is_open;
}

/* Blocks with no group come first. The groups start folded. */
static bool list_groups(hex_ui *ui, hex_rect *rows, bool in_use) {
    const json_t *blocks = json_object_get(ui->daemon.state, "blocks");
    bool clicked = list_swatches(ui, rows, blocks, "", &ui->brush.block, in_use);
    json_t *listed = json_pack("{s:n}", "");
    for (size_t i = 0; i < json_array_size(blocks); i++) {
        const char *group = hex_member_text(json_array_get(blocks, i), "group");
        if (json_object_get(listed, group) || !hex_is_paintable(&ui->brush, json_array_get(blocks, i))) continue;
        json_object_set_new(listed, group, json_null());
        if (list_group_head(ui, rows, group))
            clicked |= list_swatches(ui, rows, blocks, group, &ui->brush.block, in_use);
    }
    json_decref(listed);
    return clicked;
}

/* The best fits come first. */
static bool list_matches(hex_ui *ui, hex_rect *rows) {
    const json_t *blocks = json_object_get(ui->daemon.state, "blocks");
    json_t *matches = json_array();
    for (int rank = HEX_MATCH_RANKS; rank > 0; rank--)
        for (size_t i = 0; i < json_array_size(blocks); i++) {
            json_t *block = json_array_get(blocks, i);
            if (hex_is_paintable(&ui->brush, block) && hex_match_rank(block, ui->typed) == rank)
                json_array_append(matches, block);
        }
    hex_widget_field(&ui->widgets, "search", hex_rect_inset(hex_take_top(rows, 28), 2, 2), ui->typed, "");
    if (!json_array_size(matches))
        hex_list_text(&ui->widgets, rows, HEX_DIM_COLOR, "No block has that in its name, group or help.");
    const bool clicked = list_swatches(ui, rows, matches, NULL, &ui->brush.block, false);
    json_decref(matches);
    return clicked;
}

static void list_blocks(hex_ui *ui, hex_rect *rows) {
    hex_widgets *widgets = &ui->widgets;
    hex_brush *brush = &ui->brush;
    const bool paints = brush->tool == HEX_PAINT_TOOL;
    const json_t *blocks = json_object_get(ui->daemon.state, "blocks");
    if (ui->typing == HEX_SEARCH_TYPING) {
        if (list_matches(ui, rows)) hex_set_typing(ui, HEX_NO_TYPING);
        return;
    }
    const bool clicked = json_array_size(blocks) > MOST_UNGROUPED
                             ? list_groups(ui, rows, paints)
                             : list_swatches(ui, rows, blocks, NULL, &brush->block, paints);
    if (clicked) hex_take_tool(ui, HEX_PAINT_TOOL);
    if (!paints) return;
    hex_take_top(rows, 4);
    hex_rect row = hex_take_top(rows, HEX_ROW);
    hex_widget_tip(widgets, row, "Paint over solids too, not only into air and liquid");
    brush->over_solids ^= hex_widget_switch(widgets, "over solids", hex_take_right(&row, 36), brush->over_solids);
    hex_text_line(&widgets->canvas, hex_rect_inset(row, 6, 0), (hex_text_style){.color = HEX_DIM_COLOR}, "Replace");
}

static void list_impurities(hex_ui *ui, hex_rect *rows) {
    const json_t *impurities = json_object_get(ui->daemon.state, "impurities");
    list_swatches(ui, rows, impurities, NULL, &ui->brush.impurity, true);
    if (json_array_size(impurities))
        hex_list_number(&ui->widgets, rows, "Ratio", 0, HEX_MAX_RATIO, &ui->brush.ratio);
    else
        hex_list_text(&ui->widgets, rows, HEX_DIM_COLOR, "This world has none. Add a section such as [impurity.ink].");
}

static void list_glazes(hex_ui *ui, hex_rect *rows) {
    hex_widgets *widgets = &ui->widgets;
    for (int i = 0; i < HEX_GLAZES; i++) {
        const hex_glaze_color *glaze = &hex_glaze_colors[i];
        if (hex_widget_swatch(widgets, glaze->name, hex_take_top(rows, HEX_ROW), glaze->color << 8 | 255, glaze->name,
                              i == ui->brush.glaze))
            ui->brush.glaze = i;
    }
    hex_take_top(rows, 6);
    if (hex_widget_choice(widgets, "wipe", hex_take_top(rows, HEX_ROW), "Wipe clean", false))
        hex_daemon_model_call(&ui->daemon, NULL, "wipe", NULL);
}

static void show_search_button(hex_ui *ui, hex_rect frame) {
    const hex_rect rect = {frame.x + frame.width - 30, frame.y + 4, 24, 24};
    const bool searches = ui->typing == HEX_SEARCH_TYPING;
    if (!searches) hex_widget_tip(&ui->widgets, rect, "Search (Ctrl+F)");
    if (!hex_widget_button(&ui->widgets, "search button", rect, searches ? HEX_CLOSE_ICON : HEX_SEARCH_ICON, HEX_PLAIN))
        return;
    if (searches)
        hex_set_typing(ui, HEX_NO_TYPING);
    else
        hex_ui_act(ui, HEX_SEARCH);
}

float hex_show_palette(hex_ui *ui, hex_rect *room) {
    static const char *const titles[HEX_TOOLS] = {
        [HEX_PAINT_TOOL] = "Blocks",        [HEX_HEAT_TOOL] = "Heat",   [HEX_COOL_TOOL] = "Cool",
        [HEX_IMPURITY_TOOL] = "Impurities", [HEX_GLAZE_TOOL] = "Glaze", [HEX_SELECT_TOOL] = "Selection"};
    hex_widgets *widgets = &ui->widgets;
    hex_brush *brush = &ui->brush;
    const hex_tool tool = brush->tool;
    /* With room to spare, the blocks are one click away from any tool. */
    if (!ui->daemon.state || room->width < (titles[tool] ? 2 * WIDTH : ROOM_TO_SPARE)) return 0;
    hex_card card = hex_begin_card(widgets, titles[tool] ? titles[tool] : "Blocks", hex_take_left(room, WIDTH),
                                   &ui->palette_scroll, NULL);
    hex_take_left(room, HEX_GAP);
    switch (tool) {
    case HEX_HEAT_TOOL:
        hex_list_number(widgets, &card.rows, "Set to", HEX_AMBIENT_HEAT, HEX_MAX_HEAT, &brush->hot);
        break;
    case HEX_COOL_TOOL: hex_list_number(widgets, &card.rows, "Set to", 0, HEX_AMBIENT_HEAT, &brush->cold); break;
    case HEX_IMPURITY_TOOL: list_impurities(ui, &card.rows); break;
    case HEX_GLAZE_TOOL: list_glazes(ui, &card.rows); break;
    case HEX_SELECT_TOOL: hex_list_selection(ui, &card.rows); break;
    default: list_blocks(ui, &card.rows);
    }
    hex_end_card(widgets, &card);
    if (!titles[tool] || tool == HEX_PAINT_TOOL) show_search_button(ui, card.frame);
    return card.frame.y + card.frame.height;
}
