/* The control for one parameter of a rule: a slider, a switch or a list of names. */
#include "ui/panels/panels.h"

/* A range that is wider than this, in steps of 1, is too wide to drag across. */
static const double WIDEST_RANGE = 4096;

typedef struct control {
    hex_ui *ui;
    const json_t *parameter, *value;
    const char *key;
    hex_rect line; /* what is left of the row that has its name */
} control;

/* A slider's way from `least` to `most`. With a power above 1, it is finer near `least`. */
typedef struct range {
    double least, most, power;
} range;

/* An unbounded number gets a few times what it is, so dragging it to the end again and again reaches any value. */
static range range_of(control *self, double value) {
    const double usual = hex_member_number(self->parameter, "default");
    range it = {hex_member_number(self->parameter, "min"), hex_member_number(self->parameter, "max"), 1};
    if (it.most - it.least > WIDEST_RANGE) {
        const hex_widgets *widgets = &self->ui->widgets;
        double reach = pow(10, ceil(log10(fmax(2 * fmax(fabs(usual), fabs(value)), 10))));
        if (hex_widget_holds(widgets, self->key))
            reach = self->ui->reach;
        else if (!widgets->held)
            self->ui->reach = reach; /* for the last slider so far, which is the one that a press may take */
        it.least = fmax(it.least, -reach);
        it.most = fmin(it.most, reach);
    }
    if (it.least >= 0 && usual > it.least && usual - it.least < (it.most - it.least) / 20) it.power = 3;
    return it;
}

/* The step in which a decimal of this size moves: two digits of it, or a hundredth of the range if that is finer. */
static double step_at(range it, double value) {
    const double size = it.power > 1 ? fabs(value) / 10 : (it.most - it.least) / 100;
    return fmax(pow(10, floor(log10(fmax(size, 1e-9)) + 1e-9)), 1e-4);
}

static void list_slider(control *self, hex_rect *rows, bool whole) {
    hex_widgets *widgets = &self->ui->widgets;
    const double before = json_number_value(self->value);
    const range it = range_of(self, before);
    const hex_rect track = hex_rect_inset(hex_take_top(rows, 16), 2, 0);
    double value = before;
    float share = it.most > it.least ? (float)pow(fmax((value - it.least) / (it.most - it.least), 0), 1 / it.power) : 0;
    const bool dragged = hex_widget_slider(widgets, self->key, track, &share),
               nudged = widgets->nudge && hex_widget_hovers(widgets, track);
    if (dragged) value = it.least + pow(share, it.power) * (it.most - it.least);
    if (dragged || nudged) {
        const double step = whole ? 1 : step_at(it, value);
        value = fmax(fmin((round(value / step) + widgets->nudge) * step, fmin(it.most, INT32_MAX)),
                     fmax(it.least, INT32_MIN));
    }
    if (fabs(value - before) > 1e-6)
        hex_daemon_model_set(&self->ui->daemon, self->key, whole ? json_integer((json_int_t)value) : json_real(value));
    char text[32];
    snprintf(text, sizeof text, whole ? "%.0f" : "%.5g", value + 0.0);
    hex_text_line(&widgets->canvas,
                  hex_take_right(&self->line, hex_text_width(&widgets->canvas, HEX_BODY_FONT, text) + 6),
                  (hex_text_style){.color = HEX_TEXT_COLOR}, text);
}

static void list_choices(control *self, hex_rect *rows, const char *list) {
    hex_ui *ui = self->ui;
    hex_widgets *widgets = &ui->widgets;
    const char *now = json_is_string(self->value) ? json_string_value(self->value) : "";
    const json_t *items = json_object_get(ui->daemon.state, list),
                 *known = hex_daemon_model_find(&ui->daemon, list, now);
    const hex_rect button = hex_rect_inset(hex_take_right(&self->line, 104), 0, 1);
    hex_canvas_rect(&widgets->canvas, button, 6, 0xffffff12);
    if (hex_widget_swatch(widgets, self->key, button, known ? hex_member_color(known) : 0x151a23ff,
                          now[0] ? now : "none", false))
        hex_toggle_fold(ui, self->key);
    hex_rect row = {0};
    for (size_t i = 0, shown = 0; i < json_array_size(items) && hex_is_unfolded(ui, self->key); i++) {
        const json_t *item = json_array_get(items, i);
        const char *name = hex_member_text(item, "name");
        if (hex_member_number(item, "id") == HEX_OUTSIDE) continue;
        if (shown++ % 2 == 0) row = hex_take_top(rows, HEX_ROW);
        char *id = hex_format("%s=%s", self->key, name);
        if (hex_widget_swatch(widgets, id, hex_take_left(&row, rows->width / 2), hex_member_color(item), name,
                              item == known)) {
            hex_daemon_model_set(&ui->daemon, self->key, json_string(name));
            hex_toggle_fold(ui, self->key);
        }
        free(id);
    }
}

void hex_list_parameter(hex_ui *ui, hex_rect *rows, const char *rule, const json_t *parameter) {
    hex_widgets *widgets = &ui->widgets;
    hex_daemon_model *daemon = &ui->daemon;
    const char *name = hex_member_text(parameter, "name"), *type = hex_member_text(parameter, "type");
    char *key = hex_format("rule.%s.%s", rule, name), *revert = hex_format("unset %s", key);
    control self = {ui, parameter, hex_daemon_model_value(daemon, key, json_object_get(parameter, "value")), key,
                    hex_take_top(rows, HEX_ROW)};
    if (strcmp(type, "integer") == 0 || strcmp(type, "decimal") == 0) {
        list_slider(&self, rows, type[0] == 'i');
    } else if (strcmp(type, "block") == 0 || strcmp(type, "impurity") == 0) {
        list_choices(&self, rows, type[0] == 'b' ? "blocks" : "impurities");
    } else if (strcmp(type, "boolean") == 0) {
        const bool on = json_is_true(self.value);
        if (hex_widget_switch(widgets, key, hex_take_right(&self.line, 38), on))
            hex_daemon_model_set(daemon, key, json_boolean(!on));
    } else {
        hex_text_line(&widgets->canvas, hex_rect_inset(hex_take_right(&self.line, 110), 6, 0),
                      (hex_text_style){HEX_DIM_COLOR, HEX_BODY_FONT, HEX_TO_RIGHT},
                      hex_member_text(parameter, "value"));
    }

    const bool tweaked = json_object_get(json_object_get(daemon->state, "tweaks"), key);
    hex_take_left(&self.line, 6);
    const float width =
        fminf(hex_text_width(&widgets->canvas, HEX_BODY_FONT, name) + 2, self.line.width - 22.0F * tweaked);
    const hex_rect label = hex_take_left(&self.line, width), back = hex_rect_inset(hex_take_left(&self.line, 22), 1, 2);
    hex_text_line(&widgets->canvas, label, (hex_text_style){.color = tweaked ? HEX_ACCENT_COLOR : HEX_TEXT_COLOR},
                  name);
    hex_widget_tip(widgets, (hex_rect){rows->x, label.y, rows->width, rows->y - label.y},
                   hex_member_text(parameter, "help"));
    if (tweaked) hex_widget_tip(widgets, back, "Back to the file's value");
    if (tweaked && hex_widget_button(widgets, revert, back, HEX_UNDO_ICON, HEX_PLAIN))
        hex_daemon_model_set(daemon, key, NULL);
    free(revert);
    free(key);
}
