/* Carries the streamer's updates to the GPU, and the camera to the daemon and the renderer. */
#include "render/world_view.h"

#include "camera/wide_world.h"

static int32_t whole(float coordinate) { return (int32_t)floorf(glm_clamp(coordinate, -1e6F, 1e6F)); }

static hex_point cell_at(const vec3 place) {
    int32_t row = whole(place[2] / HEX_ROW_SPACING + 0.5F);
    return (hex_point){whole(place[0] + (row & 1 ? 0 : 0.5F)), whole(place[1]), row};
}

hex_viewpoint hex_world_view_viewpoint(const hex_world_view *view) {
    vec3 eye;
    hex_camera_eye(&view->camera, eye);
    return (hex_viewpoint){cell_at(eye), cell_at(view->camera.target)};
}

/* Without --camera, the camera is nowhere until there is a world to frame. */
static void report_camera(const hex_world_view *view) {
    if (view->has_camera) hex_observer_move(view->observer, hex_world_view_viewpoint(view));
}

void hex_world_view_set_settings(hex_world_view *view, hex_view_settings settings) {
    view->settings = settings;
    hex_streamer_set_settings(view->streamer, &settings);
}

void hex_world_view_set_distance(hex_world_view *view, int32_t distance) {
    view->distance = HEX_CLAMP(distance, HEX_LEAST_DISTANCE, HEX_MOST_DISTANCE);
    hex_observer_set_distance(view->observer, view->distance);
    view->stale = true;
}

static bool shows_all(const hex_world_view *view) {
    return hex_view_range_of(&view->update.grid, NULL, view->distance).whole;
}

hex_rim hex_world_view_rim(const hex_world_view *view) {
    if (!view->has_world) return (hex_rim){0};
    return hex_wide_world_rim(&view->camera, view->distance, shows_all(view), &view->meshed_range);
}

float hex_world_view_loaded_share(const hex_world_view *view) {
    const float radius = hex_world_view_rim(view).radius;
    return radius > 0 ? fminf(radius / (float)view->distance, 1) : 1;
}

bool hex_world_view_init(hex_world_view *view, const hex_world_view_setup *setup, hex_error *error) {
    *view = (hex_world_view){.camera = setup->camera ? *setup->camera : (hex_camera){.distance = 1},
                             .has_camera = setup->camera != NULL,
                             .width = setup->width,
                             .height = setup->height,
                             .glaze = hex_glaze_create(),
                             .head_start = setup->head_start,
                             .idle_seconds = INFINITY,
                             .settings = setup->settings,
                             .stale = true};
    view->renderer = hex_renderer_create(setup->samples, error);
    if (!view->renderer) return false;
    view->geometry = hex_geometry_create();
    if (setup->bench_frames) view->profiler = hex_profiler_create(setup->bench_frames);
    hex_error_set(&view->update.message, "%s: nothing answers there", setup->socket_path);
    view->observer = hex_observer_create();
    if (!view->observer) return hex_fail(error, "too many files are open");
    hex_world_view_set_distance(view, setup->distance);
    report_camera(view);
    view->streamer =
        hex_streamer_create(setup->socket_path, view->observer, &view->settings, setup->log_meshes, setup->wake);
    view->glows = hex_glow_atlas_create(view->streamer);
    return view->streamer || hex_fail(error, "cannot start a thread");
}

void hex_world_view_finish(hex_world_view *view) {
    hex_streamer_destroy(view->streamer);
    hex_observer_destroy(view->observer);
    hex_glaze_destroy(view->glaze);
    hex_profiler_destroy(view->profiler);
    hex_glow_atlas_destroy(view->glows);
    hex_geometry_destroy(view->geometry);
    hex_renderer_destroy(view->renderer);
}

static void land(hex_world_view *view) {
    const hex_replica *replica = hex_streamer_borrow_replica(view->streamer);
    const float x = view->camera.target[0], z = view->camera.target[2], y = view->camera.target[1];
    hex_camera home;
    hex_wide_world_frame(&home, &view->update.grid, view->distance);
    /* A camera that has been flown off meanwhile is left alone. */
    view->landing =
        x == home.target[0] && z == home.target[2] && !(replica && hex_wide_world_land(&view->camera, replica));
    hex_streamer_return_replica(view->streamer);
    view->stale |= y != view->camera.target[1];
}

void hex_world_view_frame_world(hex_world_view *view) {
    view->stale = true;
    if (!shows_all(view)) {
        hex_wide_world_frame(&view->camera, &view->update.grid, view->distance);
        land(view);
        return;
    }
    vec3 extent;
    hex_geometry_extent(view->geometry, extent);
    hex_boxes boxes = {0};
    hex_geometry_boxes(view->geometry, &boxes);
    hex_camera_frame(&view->camera, (float)view->width / (float)view->height, extent, &boxes);
    free(boxes.items);
}

static void take_meshed_range(hex_world_view *view, const hex_world_update *update) {
    if (update->unfinished) return;
    const float before = hex_world_view_rim(view).radius;
    view->meshed_range = update->meshed_range;
    view->stale |= hex_world_view_rim(view).radius != before;
    if (view->landing) land(view);
}

static void follow_ground(hex_world_view *view, const int32_t *chunks, size_t count) {
    const hex_replica *replica = hex_streamer_borrow_replica(view->streamer);
    const hex_point target = hex_world_view_viewpoint(view).target;
    hex_glaze_set_focus(view->glaze, shows_all(view) ? NULL : &(hex_column){target.x, target.z});
    if (replica) hex_glaze_follow(view->glaze, replica, chunks, count, &view->warning);
    hex_streamer_return_replica(view->streamer);
}

static void take_glaze(hex_world_view *view, const hex_world_update *update) {
    if (update->new_world) hex_glaze_forget_world(view->glaze);
    if (update->glaze.restart) {
        view->stale |= hex_glaze_defines(view->glaze) != NULL;
        view->glazed = update->glaze.recipe.configured;
        view->warning = update->glaze.warning;
    }
    hex_glaze_apply(view->glaze, &update->glaze);
    follow_ground(view, update->changed.items, update->changed.count);
    const bool was_filling = view->filling || update->new_world;
    view->filling = was_filling && (view->landing || hex_world_view_loaded_share(view) < 1);
    if (was_filling && !view->filling) hex_glaze_advance(view->glaze, view->head_start, INFINITY);
    view->idle_seconds = hex_glaze_idle_seconds(view->glaze);
}

void hex_world_view_take_update(hex_world_view *view) {
    hex_world_update *update = &view->update;
    hex_streamer_take_update(view->streamer, update);
    if (update->new_world) hex_geometry_reset(view->geometry, &update->grid);
    for (size_t i = 0; i < update->meshes.count; i++)
        hex_geometry_put(view->geometry, update->meshes.items[i].chunk, update->meshes.items[i].mesh);
    hex_glow_atlas_follow(view->glows, update);
    view->time_changed = update->since_noon != view->since_noon;
    view->stale |= view->time_changed && view->settings.mode == HEX_MODE_NATURAL;
    view->since_noon = update->since_noon;
    view->cells_changed = update->changed.count > 0;
    view->agents_changed = update->has_agents && !hex_agent_list_equals(&view->agents, &update->agents);
    if (view->agents_changed) view->agents = update->agents;
    view->stale |= update->new_world || ((update->meshes.count || view->agents_changed) && !update->unfinished);
    /* A daemon that comes back with a world of the same size finds the camera where it was. */
    if (update->new_world && memcmp(&view->size, &update->grid.size, sizeof view->size) != 0) {
        if (view->has_world || !view->has_camera) hex_world_view_frame_world(view);
        view->size = update->grid.size;
        view->has_world = view->has_camera = true;
    }
    take_meshed_range(view, update);
    if (!shows_all(view)) report_camera(view);
    take_glaze(view, update);
    hex_world_update_finish(update);
}

bool hex_world_view_advance(hex_world_view *view, double seconds) {
    const double TIME_BUDGET = 0.05; /* seconds of a frame that the glaze may take */
    report_camera(view);
    hex_profiler_lap(view->profiler, "input");
    if (view->filling) seconds = 0; /* the glaze waits for its ground */
    view->stale |=
        hex_glaze_advance(view->glaze, view->profiler ? 1.0 / 30 : seconds, view->exact ? INFINITY : TIME_BUDGET);
    hex_profiler_lap(view->profiler, "glaze");
    view->idle_seconds = hex_glaze_idle_seconds(view->glaze);
    return isfinite(view->idle_seconds);
}

bool hex_world_view_draw(hex_world_view *view, hex_error *error) {
    view->stale = false;
    hex_frame frame = {
        .geometry = view->geometry, .camera = &view->camera, .width = view->width, .height = view->height};
    frame.false_color = view->settings.mode != HEX_MODE_NATURAL;
    frame.tick = view->update.tick;
    frame.since_noon = frame.false_color ? 0 : view->since_noon;
    frame.glows = view->glows;
    frame.agents = &view->agents;
    frame.cut = view->settings.cut;
    frame.only_shown = view->only_shown;
    frame.profiler = view->profiler;
    frame.rim = hex_world_view_rim(view);
    if (!frame.false_color) frame.glaze = view->glaze;
    const hex_replica *replica = hex_streamer_borrow_replica(view->streamer);
    frame.sea = hex_open_sea_of(replica, &view->settings);
    frame.skirt = hex_sea_skirt_of(replica, &view->settings.cut);
    if (!frame.false_color)
        frame.underwater = hex_underwater_at(replica, &frame.sea, &view->settings.cut, &view->camera, &frame.rim);
    hex_streamer_return_replica(view->streamer);
    hex_glow_atlas_begin_frame(view->glows, view->exact);
    const bool drawn = hex_renderer_draw(view->renderer, &frame, error);
    view->stale = hex_glow_atlas_is_behind(view->glows);
    return drawn;
}

bool hex_world_view_end_frame(hex_world_view *view) {
    if (!view->profiler || !view->has_world || view->filling) return false;
    view->stale = true;
    return !hex_profiler_next(view->profiler, &view->camera);
}
