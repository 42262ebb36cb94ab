/* Applies each kind of input, with its memory check, its step for undo and its record in the journal. */
#include "scene/memory_check.h"
#include "scene/painting.h"
#include "session/session.h"
#include "world/translate.h"

static int64_t paint_runs(hex_world *world, hex_shape shape, const hex_cell_runs *runs) {
    int64_t painted = 0;
    for (size_t i = 0; i < runs->count; i++) {
        const hex_point first = runs->items[i].first;
        painted += hex_paint(world, &(hex_shape){.kind = HEX_BOX,
                                                 .low = first,
                                                 .high = {first.x + runs->items[i].length - 1, first.y, first.z},
                                                 .cell = shape.cell,
                                                 .kept = shape.kept,
                                                 .named = shape.named,
                                                 .density = HEX_ONE,
                                                 .replace = HEX_NO_BLOCK,
                                                 .on = HEX_NO_BLOCK});
    }
    hex_shape_finish(&shape);
    return painted;
}

/* The world before an edit, unless the edit goes on with a stroke. */
typedef struct pending_step {
    bool is_new;
    uint64_t stroke;
    hex_undo_step step;
    hex_error no_room;
} pending_step;

static void begin_step(pending_step *pending, const hex_session *session, uint64_t stroke) {
    const hex_history *history = session->history;
    pending->is_new = history && (!stroke || stroke != history->stroke);
    pending->stroke = stroke;
    pending->step = (hex_undo_step){0};
    if (pending->is_new) pending->step.state = hex_history_capture(history, session->scene->world, &pending->no_room);
}

static void end_step(pending_step *pending, hex_session *session, bool done) {
    if (!done || !pending->is_new) {
        hex_undo_step_finish(&pending->step);
        return;
    }
    if (!pending->step.state)
        hex_scene_report(session->scene, HEX_WARNING,
                         hex_format("%s; undo takes back this edit with the last", pending->no_room.text));
    hex_history_push(session->history, pending->step, pending->stroke);
}

static bool paint(hex_session *session, hex_input *input, hex_error *error) {
    hex_world *world = session->scene->world;
    hex_shape shape;
    if (!hex_load_shape(NULL, input->paint.keys, world, &shape, error)) return false;
    if (input->paint.runs) {
        input->result = paint_runs(world, shape, input->paint.runs);
        return true;
    }
    char *warning = hex_shape_warning(input->paint.keys, &shape);
    if (warning) hex_scene_report(session->scene, HEX_WARNING, warning);
    pending_step pending;
    begin_step(&pending, session, input->paint.stroke);
    bool done = hex_check_paint(world, &shape, error);
    if (done && session->journal) session->journal->prepare(session->journal, &shape);
    if (!done) hex_shape_finish(&shape);
    done = done && hex_paint_shape(world, input->paint.keys, &shape, world->tick, &input->result, error);
    end_step(&pending, session, done);
    return done;
}

static void write_cells(hex_session *session, hex_input *input) {
    hex_world *world = session->scene->world;
    pending_step pending;
    begin_step(&pending, session, input->write.stroke);
    for (size_t i = 0; i < input->write.count; i++) {
        const hex_cell_edit *edit = &input->write.edits[i];
        if (input->write.replaced) input->write.replaced[i] = hex_world_get(world, edit->at);
        hex_world_set(world, edit->at, edit->cell);
    }
    input->result = (int64_t)input->write.count;
    end_step(&pending, session, true);
}

static bool act(hex_agents *agents, const hex_input *input, hex_error *error) {
    if ((size_t)input->act.agent >= agents->count) return hex_fail(error, "there is no agent %d", input->act.agent);
    hex_agent_act(&agents->items[input->act.agent], input->act.action);
    return true;
}

static bool set_tweaks(hex_session *session, const hex_input *input, hex_error *error) {
    if (!hex_scene_set_tweaks(session->scene, input->set.tweaks, error)) return false;
    if (session->dormant && input->set.drops_dormant) hex_dormant_tweaks_finish(session->dormant);
    session->changes++;
    return true;
}

static void reload(hex_session *session, hex_scene_load *loaded) {
    hex_scene *scene = session->scene;
    if (session->dormant) hex_dormant_tweaks_add(session->dormant, &scene->tweaks, scene->filed, loaded->document);
    hex_scene_apply(scene, loaded);
    if (session->dormant) hex_dormant_tweaks_wake(session->dormant, scene);
    session->changes++;
}

/* Takes the world, and the origin. */
static bool install(hex_scene *scene, hex_world *world, hex_document *origin, const char *source, hex_error *error) {
    const bool done = hex_scene_install(scene, (hex_incoming_world){.world = world, .source = source}, error);
    if (done)
        hex_scene_set_origin(scene, origin);
    else
        hex_document_destroy(origin);
    return done;
}

/* The tick and the counters go on. */
static bool go_to(hex_scene *scene, const hex_undo_step *goal, const hex_snapshot *present, hex_error *error) {
    if (hex_snapshot_fits(goal->state, scene->world)) {
        hex_snapshot_restore(goal->state, scene->world);
        hex_tune_agents(scene->world, &scene->settings.spawns);
        if (goal->origin) hex_scene_set_origin(scene, hex_document_copy(goal->origin));
        return true;
    }
    hex_world *world = hex_snapshot_world(goal->state);
    world->tick = present->tick;
    if (!install(scene, world, hex_document_copy(goal->origin ? goal->origin : scene->started), "that step", error))
        return false;
    hex_translate_counters(present->registry, present->counters, world->registry, world->counters);
    return true;
}

static bool change_worlds(hex_session *session, hex_input *input, const hex_undo_step *before, hex_error *error) {
    hex_scene *scene = session->scene;
    if (input->kind == HEX_RESET_INPUT) return hex_scene_reset(scene, error);
    if (input->kind != HEX_REWIND_INPUT)
        return go_to(scene, hex_history_next(session->history, input->kind == HEX_UNDO_INPUT), before->state, error);
    const hex_input taken = *input;
    input->rewind.world = NULL;
    input->rewind.origin = NULL;
    return install(scene, taken.rewind.world, taken.rewind.origin, "the checkpoint", error);
}

/* The world that goes is copied first, for undo and for the journal's checkpoint. */
static bool replace_world(hex_session *session, hex_input *input, hex_error *error) {
    hex_scene *scene = session->scene;
    hex_history *history = session->history;
    const bool is_undo = input->kind == HEX_UNDO_INPUT, travels = is_undo || input->kind == HEX_REDO_INPUT;
    if (travels && !(history && hex_history_next(history, is_undo))) return true;
    const hex_point size = scene->world->grid.size;
    hex_undo_step before = {.state = hex_history_capture(history, scene->world, error),
                            .origin = hex_document_copy(scene->started)};
    input->result = before.state && change_worlds(session, input, &before, error);
    if (input->kind == HEX_REWIND_INPUT) {
        hex_world_destroy(input->rewind.world);
        hex_document_destroy(input->rewind.origin);
    }
    if (input->result) {
        session->changes++;
        session->resets += !travels || memcmp(&size, &scene->world->grid.size, sizeof size) != 0;
        if (session->journal) session->journal->record(session->journal, input, &before);
    }
    if (!input->result || !history)
        hex_undo_step_finish(&before);
    else if (travels)
        hex_history_travel(history, is_undo, before);
    else
        hex_history_push(history, before, 0);
    return input->result;
}

bool hex_session_apply(hex_session *session, hex_input *input, hex_error *error) {
    hex_scene *scene = session->scene;
    bool done = true;
    switch (input->kind) {
    case HEX_PAINT_INPUT: done = paint(session, input, error); break;
    case HEX_WRITE_INPUT: write_cells(session, input); break;
    case HEX_ACT_INPUT: done = act(&scene->world->agents, input, error); break;
    case HEX_SET_INPUT: done = set_tweaks(session, input, error); break;
    case HEX_OBSERVE_INPUT: hex_scene_set_observers(scene, input->observers); break;
    case HEX_RELOAD_INPUT: reload(session, input->loaded); break;
    default: return replace_world(session, input, error);
    }
    if (done && session->journal) session->journal->record(session->journal, input, NULL);
    return done;
}
