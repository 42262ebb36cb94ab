/* The overlay that lists the controls. */
#include "ui/panels/panels.h"

enum { COLUMN = 330, KEYS = 124, LINE = 20 };

/* A line with no keys is a heading. */
typedef struct line {
    const char *keys, *does;
} line;

static const line left[] = {{NULL, "Camera"},
                            {"Drag", "Orbit, with the look tool"},
                            {"Click", "Flip a switch, with that tool"},
                            {"Right drag", "Look; with other tools, orbit"},
                            {"Middle drag", "Pan; so does Shift and drag"},
                            {"Wheel", "Zoom"},
                            {"W A S D, Q E", "Fly, sink, rise; Shift is faster"},
                            {"Home", "See the whole world"},
                            {NULL, "Tools"},
                            {"1  2", "Look, pick a cell"},
                            {"3  4", "Paint, dig"},
                            {"5  6  7", "Heat, cool, impurity"},
                            {"8  9  0", "Sample, pour glaze, select"},
                            {"B, Shift+B", "Down and up the palette"},
                            {"Ctrl+F", "Search the palette"},
                            {"[  ], Ctrl+wheel", "Brush size, or height"},
                            {"Ctrl+Z, Ctrl+Y", "Undo, redo"},
                            {"Left, Right", "Nudge the slider pointed at"},
                            {0}};

static const line right[] = {{NULL, "Time"},
                             {"Space", "Pause, resume"},
                             {".", "One tick"},
                             {"-  +", "Slower, faster"},
                             {"F5, F6", "Make a checkpoint; rewind to it"},
                             {"Ctrl+S, Ctrl+R", "Save the world; reset it"},
                             {"Ctrl+O, Ctrl+E", "Open another; pack it to share"},
                             {NULL, "View"},
                             {"K, R, V", "Checkpoints, rules, views"},
                             {"M, Shift+M", "Next and previous view mode"},
                             {"C, X", "Cut along x, y or z; flip the cut"},
                             {"Up, Down", "Move the cut"},
                             {"F, Shift+F", "See farther, and less far"},
                             {"Tab", "Hide the interface"},
                             {NULL, "Pictures"},
                             {"P", "Screenshot"},
                             {"F9", "Record numbered PNGs"},
                             {"Shift+P, Shift+F9", "The same, with the interface"},
                             {"Escape", "Close a panel, or the window"},
                             {0}};

static const line shapes[] = {{NULL, "Shapes"},
                              {"L  U  Y  O", "Line, box, prism, ball"},
                              {"With Shift", "The same, hollow"},
                              {"Wheel", "Height, while you drag"},
                              {"J, Shift+J", "Flood fill, replace all"},
                              {"The same key", "Back to the freehand brush"},
                              {"I", "Draw on the cut, in air too"},
                              {0}};

static const line selecting[] = {{NULL, "The selection"},
                                 {"Drag it", "Move it"},
                                 {"Ctrl+C, X, V", "Copy, cut, paste"},
                                 {"T, Shift+T", "Turn it by a sixth"},
                                 {"Ctrl+M", "Mirror it"},
                                 {"Ctrl+Up, Down", "Move it up and down"},
                                 {0}};

/* Only in a world that has agents. */
static const line agents[] = {{NULL, "Agents"},
                              {"N, Shift+N", "Choose the next, the previous"},
                              {"G", "Follow it with the camera"},
                              {"Enter", "Steer it, and let it go"},
                              {"Space", "Paused, each action is one tick"},
                              {0}};

static const line steering[] = {{NULL, "While steering"},         {"W S, A D", "Forward and back; turn"},
                                {"Up, Down", "Look up and down"}, {"E, Q", "Jump or swim up; dive"},
                                {"Z, X", "Dig; place the load"},  {0}};

static void list_lines(hex_widgets *widgets, hex_rect *rows, const line *lines) {
    for (const line *it = lines; it->does; it++) {
        if (!it->keys) {
            hex_list_heading(widgets, rows, it->does);
            continue;
        }
        hex_rect row = hex_rect_inset(hex_take_top(rows, LINE), 6, 0);
        hex_text_line(&widgets->canvas, hex_take_left(&row, KEYS), (hex_text_style){.color = HEX_ACCENT_COLOR},
                      it->keys);
        hex_text_line(&widgets->canvas, row, (hex_text_style){.color = HEX_TEXT_COLOR}, it->does);
    }
}

void hex_show_help(hex_ui *ui) {
    hex_widgets *widgets = &ui->widgets;
    const hex_rect window = widgets->canvas.clip;
    hex_widget_panel(widgets, "behind help", window, 0);
    hex_canvas_rect(&widgets->canvas, window, 0, 0x070a10a0);
    if (widgets->pressed && hex_widget_hovers(widgets, window)) ui->help = false;

    const bool is_wide = window.width > 2 * COLUMN + 40;
    const float width = (is_wide ? 2 * COLUMN : COLUMN) + 24, height = ui->help_scroll.content + 40;
    const hex_rect most = hex_rect_inset(window, roundf((window.width - width) / 2),
                                         roundf(fmaxf((window.height - height) / 2, HEX_GAP)));
    hex_canvas_rect(&widgets->canvas, hex_rect_inset(most, 1, 2), 9, 0x151a23ff);
    bool closed = false;
    hex_card card = hex_begin_card(widgets, "Controls", most, &ui->help_scroll, &closed);
    hex_rect first = {card.rows.x, card.rows.y - 6, COLUMN + 6, 0}, second = first;
    const bool has_agents = ui->view->agents.count;
    list_lines(widgets, &first, left);
    list_lines(widgets, &first, shapes);
    if (!is_wide) list_lines(widgets, &first, selecting);
    if (has_agents) list_lines(widgets, &first, agents);
    if (is_wide)
        second.x += first.width;
    else
        second = first;
    if (has_agents && !is_wide) list_lines(widgets, &second, steering);
    list_lines(widgets, &second, right);
    if (is_wide) list_lines(widgets, &second, selecting);
    if (has_agents && is_wide) list_lines(widgets, &second, steering);
    card.rows.y = fmaxf(first.y, second.y) + 6;
    hex_end_card(widgets, &card);
    ui->help &= !closed;
}
