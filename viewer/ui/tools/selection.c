/* Turns what is done with the select tool into calls of `copy`, `cut`, `paste`, `move` and the stamps' methods. */
#include "ui/tools/selection.h"

static json_t *json_of(hex_point at) { return json_pack("[iii]", at.x, at.y, at.z); }

static void drop_calls(hex_select_tool *selection) {
    for (size_t i = 0; i < selection->calls.count; i++) json_decref(selection->calls.items[i].params);
    selection->calls.count = 0;
}

void hex_selection_finish(hex_select_tool *selection) {
    drop_calls(selection);
    free(selection->calls.items);
    hex_ghost_finish(&selection->ghost);
    json_decref(selection->stamps);
}

static hex_point origin_of(const hex_select_tool *selection) {
    const hex_point low = selection->box.low, high = selection->box.high;
    return selection->is_placed ? selection->origin : (hex_point){(low.x + high.x) / 2, low.y, (low.z + high.z) / 2};
}

static bool needs_region(const char *method) { return strcmp(method, "paste") != 0 && strcmp(method, "stamp") != 0; }

static void send_next(hex_select_tool *selection, hex_daemon_model *daemon) {
    if (selection->unanswered || !selection->calls.count) return;
    const hex_region_call call = selection->calls.items[0];
    if (needs_region(call.method) && !selection->exists) {
        hex_daemon_model_toast(daemon, HEX_WARNING_TOAST, "Nothing is selected. Press 0, and drag round something.");
        drop_calls(selection);
        return;
    }
    memmove(selection->calls.items, selection->calls.items + 1, --selection->calls.count * sizeof call);
    if (needs_region(call.method) && !selection->is_placed) {
        json_object_update_new(call.params, hex_figure_params(&selection->box));
        json_object_set_new(call.params, "origin", json_of(origin_of(selection)));
    }
    if (strcmp(call.method, "move") == 0)
        json_object_set_new(call.params, "to", json_of(hex_carried(origin_of(selection), call.from, call.to)));
    selection->unanswered = call.method;
    hex_daemon_model_call(daemon, NULL, call.method, call.params);
    if (daemon->connected) return;
    selection->unanswered = NULL;
    drop_calls(selection);
}

static void call_in_turn(hex_select_tool *selection, hex_daemon_model *daemon, hex_region_call call) {
    if (!call.params) return;
    *HEX_PUSH(selection->calls) = call;
    send_next(selection, daemon);
}

static void take_placed(hex_select_tool *selection, json_t *result) {
    hex_point *low = &selection->box.low, *high = &selection->box.high, *origin = &selection->origin;
    selection->box.form = HEX_BOX_FORM;
    selection->is_placed = true;
    selection->exists = json_unpack(result, "{s:[iii], s:[iiiiii]}", "origin", &origin->x, &origin->y, &origin->z,
                                    "box", &low->x, &low->y, &low->z, &high->x, &high->y, &high->z) == 0;
}

static void take_result(hex_select_tool *selection, hex_daemon_model *daemon, const char *method, json_t *result) {
    const double cells = hex_member_number(result, "cells");
    if (strcmp(method, "stamp") == 0) {
        if (selection->is_pasting) hex_ghost_from_runs(&selection->ghost, result);
    } else if (strcmp(method, "paste") == 0 || strcmp(method, "move") == 0) {
        if (selection->exists || strcmp(method, "paste") == 0)
            take_placed(selection, result); /* unless it was dropped */
    } else if (strcmp(method, "save_stamp") == 0) {
        hex_daemon_model_toast(daemon, HEX_INFO_TOAST, "Kept the stamp %s", hex_member_text(result, "name"));
        hex_daemon_model_call(daemon, "stamps", "stamps", NULL);
    } else {
        const bool cuts = strcmp(method, "cut") == 0;
        hex_daemon_model_toast(daemon, HEX_INFO_TOAST, "%s %.0f %s; Ctrl+V pastes", cuts ? "Cut" : "Copied", cells,
                               cells == 1 ? "cell" : "cells");
        selection->exists &= !cuts;
    }
}

void hex_selection_take_replies(hex_select_tool *selection, hex_daemon_model *daemon) {
    json_t *stamps = json_object_get(daemon->answers, "stamps");
    if (stamps) {
        json_decref(selection->stamps);
        selection->stamps = json_incref(stamps);
    }
    if (!daemon->connected) hex_selection_drop_placed(selection);
    const char *method = selection->unanswered;
    json_t *result = method ? json_object_get(daemon->answers, method) : NULL;
    if (!method || (!result && !daemon->settled)) return;
    selection->unanswered = NULL;
    if (result) {
        take_result(selection, daemon, method, result);
    } else {
        selection->is_pasting = false;
        drop_calls(selection);
    }
    send_next(selection, daemon);
}

void hex_selection_drop_placed(hex_select_tool *selection) {
    selection->exists &= !selection->is_placed;
    selection->drag.active &= !selection->is_carried;
}

bool hex_selection_cancel(hex_select_tool *selection) {
    const bool was_busy = selection->drag.active || selection->is_pasting;
    selection->drag.active = selection->is_pasting = false;
    return was_busy;
}

static json_t *placement(const hex_select_tool *selection, hex_point at) {
    return json_pack("{s:o, s:i, s:s*, s:s*}", "at", json_of(at), "turn", selection->turn, "mirror",
                     selection->is_mirrored ? "x" : NULL, "stamp", selection->stamp[0] ? selection->stamp : NULL);
}

/* In the middle of the world's floor, where the least of it is cut off. */
static void ask_for_ghost(hex_select_tool *selection, hex_daemon_model *daemon) {
    const hex_point middle = {selection->world.x / 2, 0, selection->world.z / 2};
    call_in_turn(selection, daemon, (hex_region_call){.method = "stamp", .params = placement(selection, middle)});
}

hex_point hex_selection_pasted_at(const hex_select_tool *selection, const hex_cut *cut, const hex_hit *hit) {
    hex_point at = hex_is_cut_away(cut, hit->before) ? hit->cell : hit->before;
    at.y += selection->lift;
    return hex_kept_within(at, selection->world);
}

void hex_selection_press(hex_select_tool *selection, hex_daemon_model *daemon, const hex_pick_query *query,
                         const hex_ray *ray) {
    hex_hit hit;
    if (!hex_pick_cell(query, ray, &hit)) {
        selection->exists &= selection->is_pasting;
        return;
    }
    const hex_cut *cut = query->cut;
    const bool on_cut = hex_is_cut_away(cut, hit.before);
    if (selection->is_pasting) {
        selection->is_pasting = false;
        json_t *params = placement(selection, hex_selection_pasted_at(selection, cut, &hit));
        call_in_turn(selection, daemon, (hex_region_call){.method = "paste", .params = params});
        return;
    }
    selection->drag = hex_drag_begin(ray, &hit, on_cut ? hit.cell : hit.before, on_cut ? cut->axis : HEX_AXIS_Y,
                                     on_cut && !cut->keeps_high ? -1 : 1, query->replica->grid.size);
    selection->is_on_cut = on_cut;
    selection->is_carried =
        selection->exists && (hex_box_holds(&selection->box, hit.cell) || hex_box_holds(&selection->box, hit.before));
    if (selection->is_carried)
        hex_ghost_from_box(&selection->ghost, query->replica, &selection->box, origin_of(selection));
    else
        selection->exists = false;
    selection->first_layer = selection->drag.from.y;
    selection->depth = 0;
}

/* The layers from the plane on, to the end of the first run of them that has more than gas. */
static int32_t depth_of_contents(const hex_select_tool *selection, const hex_replica *replica) {
    enum { MOST_CELLS = 1 << 21 }; /* the daemon takes no larger region */
    hex_drag drag = selection->drag;
    int32_t depth = 0, layers = 0;
    for (int64_t cells = 0; cells < MOST_CELLS && hex_grid_holds(&replica->grid, drag.from); layers++) {
        const hex_figure layer = hex_drag_figure(&drag, HEX_BOX_FORM, 1, 0);
        bool is_empty = true;
        for (hex_point at = layer.low; is_empty && at.y <= layer.high.y; at.y++)
            for (at.z = layer.low.z; is_empty && at.z <= layer.high.z; at.z++)
                for (at.x = layer.low.x; is_empty && at.x <= layer.high.x; at.x++)
                    is_empty = hex_replica_look(replica, at)->visibility == HEX_FACELESS;
        if (is_empty && depth) break;
        if (!is_empty) depth = layers + 1;
        cells += (int64_t)(layer.high.x - layer.low.x + 1) * (layer.high.y - layer.low.y + 1) *
                 (layer.high.z - layer.low.z + 1);
        *hex_part_along(&drag.from, drag.axis) += drag.grows;
        *hex_part_along(&drag.to, drag.axis) += drag.grows;
    }
    return depth;
}

void hex_selection_aim(hex_select_tool *selection, const hex_pick_query *query, const hex_ray *ray) {
    hex_drag *drag = &selection->drag;
    const hex_point before = drag->to;
    const bool is_on_ground = !selection->is_carried && !selection->is_on_cut;
    if (is_on_ground) drag->from.y = drag->to.y = selection->first_layer;
    hex_drag_aim(drag, ray);
    /* The box stands on the lower of its two corners, so a drag may begin on top of what it is to hold. */
    hex_hit hit;
    if (is_on_ground && hex_pick_cell(query, ray, &hit) && hit.before.y < drag->from.y) {
        drag->to = hex_kept_within(hit.before, drag->within);
        drag->from.y = drag->to.y;
    }
    if (!selection->is_carried && memcmp(&before, &drag->to, sizeof before) != 0)
        selection->depth = depth_of_contents(selection, query->replica);
}

hex_figure hex_selection_dragged_box(const hex_select_tool *selection) {
    hex_drag drag = selection->drag;
    const int32_t depth = selection->depth + drag.rise;
    if (depth > 0 || selection->is_on_cut) return hex_drag_figure(&drag, HEX_BOX_FORM, HEX_MAX(depth, 1), 0);
    /* With nothing on the ground, it is the ground that is meant. */
    drag.from.y = --drag.to.y;
    drag.grows = -1;
    return hex_drag_figure(&drag, HEX_BOX_FORM, 1 - depth, 0);
}

hex_point hex_selection_carried_to(const hex_select_tool *selection) {
    return hex_carried(origin_of(selection), selection->drag.from, hex_drag_end(&selection->drag));
}

void hex_selection_release(hex_select_tool *selection, hex_daemon_model *daemon) {
    const hex_drag *drag = &selection->drag;
    const hex_point end = hex_drag_end(drag);
    if (drag->active && selection->is_carried && memcmp(&drag->from, &end, sizeof end) != 0) {
        call_in_turn(selection, daemon, (hex_region_call){"move", json_object(), drag->from, end});
    } else if (drag->active && !selection->is_carried && drag->moved) {
        selection->box = hex_selection_dragged_box(selection);
        selection->exists = true;
        selection->is_placed = false;
    }
    selection->drag.active = false;
}

void hex_selection_copy(hex_select_tool *selection, hex_daemon_model *daemon, bool cuts) {
    call_in_turn(selection, daemon, (hex_region_call){.method = cuts ? "cut" : "copy", .params = json_object()});
}

void hex_selection_begin_paste(hex_select_tool *selection, hex_daemon_model *daemon, const char *stamp) {
    snprintf(selection->stamp, sizeof selection->stamp, "%s", stamp);
    selection->is_pasting = daemon->connected;
    selection->drag.active = selection->is_mirrored = false;
    selection->turn = selection->lift = 0;
    hex_ghost_finish(&selection->ghost);
    ask_for_ghost(selection, daemon);
}

void hex_selection_turn(hex_select_tool *selection, hex_daemon_model *daemon, int sixths) {
    if (selection->is_pasting) {
        selection->turn = (selection->turn + sixths + HEX_SIDES) % HEX_SIDES;
        ask_for_ghost(selection, daemon);
    } else if (!selection->drag.active) {
        call_in_turn(selection, daemon,
                     (hex_region_call){.method = "move", .params = json_pack("{s:i}", "turn", sixths)});
    }
}

void hex_selection_mirror(hex_select_tool *selection, hex_daemon_model *daemon) {
    if (selection->is_pasting) {
        /* The daemon mirrors first, and a turn that is mirrored goes the other way. */
        selection->is_mirrored = !selection->is_mirrored;
        selection->turn = (HEX_SIDES - selection->turn) % HEX_SIDES;
        ask_for_ghost(selection, daemon);
    } else if (!selection->drag.active) {
        call_in_turn(selection, daemon,
                     (hex_region_call){.method = "move", .params = json_pack("{s:s}", "mirror", "x")});
    }
}

void hex_selection_lift(hex_select_tool *selection, hex_daemon_model *daemon, int32_t cells) {
    if (selection->is_pasting)
        selection->lift = HEX_CLAMP(selection->lift + cells, -selection->world.y, selection->world.y);
    else if (selection->drag.active)
        hex_drag_lift(&selection->drag, cells);
    else
        call_in_turn(selection, daemon, (hex_region_call){"move", json_object(), {0}, {0, cells, 0}});
}

void hex_selection_keep(hex_select_tool *selection, hex_daemon_model *daemon, const char *name) {
    /* With no region named, the daemon saves its clipboard. */
    if (selection->is_placed) hex_selection_copy(selection, daemon, false);
    call_in_turn(selection, daemon,
                 (hex_region_call){.method = "save_stamp", .params = json_pack("{s:s}", "name", name)});
}
