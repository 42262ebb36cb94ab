/* Carries the link's news to the GPU, and the camera to the daemon and the renderer. */
#include "render/world_view.h"

#include "camera/wide_world.h"
#include "render/sea_skirt.h"

static int32_t whole(float coordinate) { return (int32_t)floorf(glm_clamp(coordinate, -1e6F, 1e6F)); }

static hex_point cell_at(const vec3 place) {
    int32_t row = whole(place[2] / HEX_ROW_SPACING + 0.5F);
    return (hex_point){whole(place[0] + (row & 1 ? 0 : 0.5F)), whole(place[1]), row};
}

hex_standpoint hex_stage_standpoint(const hex_stage *stage) {
    vec3 eye;
    hex_camera_eye(&stage->camera, eye);
    return (hex_standpoint){cell_at(eye), cell_at(stage->camera.target)};
}

/* Without --camera, the camera is nowhere until there is a world to frame. */
static void report_camera(const hex_stage *stage) {
    if (stage->has_camera) hex_observer_move(stage->observer, hex_stage_standpoint(stage));
}

void hex_stage_set_lens(hex_stage *stage, hex_lens lens) {
    stage->lens = lens;
    hex_link_set_lens(stage->link, &lens);
}

void hex_stage_set_distance(hex_stage *stage, int32_t distance) {
    stage->distance = HEX_CLAMP(distance, HEX_LEAST_DISTANCE, HEX_MOST_DISTANCE);
    hex_observer_set_distance(stage->observer, stage->distance);
    stage->stale = true;
}

static bool shows_all(const hex_stage *stage) { return hex_range_of(&stage->news.grid, NULL, stage->distance).whole; }

hex_rim hex_stage_rim(const hex_stage *stage) {
    if (!stage->has_world) return (hex_rim){0};
    return hex_horizon_rim(&stage->camera, stage->distance, shows_all(stage), &stage->clearing);
}

float hex_stage_openness(const hex_stage *stage) {
    const float radius = hex_stage_rim(stage).radius;
    return radius > 0 ? fminf(radius / (float)stage->distance, 1) : 1;
}

bool hex_stage_init(hex_stage *stage, const hex_view_options *options, const char *socket_path, int samples,
                    void (*wake)(void), hex_error *error) {
    *stage = (hex_stage){.camera = options->has_camera ? options->camera : (hex_camera){.distance = 1},
                         .has_camera = options->has_camera,
                         .width = options->width,
                         .height = options->height,
                         .glaze = hex_glaze_create(),
                         .head_start = options->glaze,
                         .lull = INFINITY,
                         .lens = options->lens,
                         .stale = true};
    stage->renderer = hex_renderer_create(samples, error);
    if (!stage->renderer) return false;
    stage->geometry = hex_geometry_create();
    if (options->bench) stage->bench = hex_bench_create(options->bench);
    hex_error_set(&stage->news.message, "%s: nothing answers there", socket_path);
    stage->observer = hex_observer_create();
    if (!stage->observer) return hex_fail(error, "too many files are open");
    hex_stage_set_distance(stage, options->distance);
    report_camera(stage);
    stage->link = hex_link_create(socket_path, stage->observer, &stage->lens, options->log_meshes, wake);
    return stage->link || hex_fail(error, "cannot start a thread");
}

void hex_stage_finish(hex_stage *stage) {
    hex_link_destroy(stage->link);
    hex_observer_destroy(stage->observer);
    hex_glaze_destroy(stage->glaze);
    hex_bench_destroy(stage->bench);
    hex_geometry_destroy(stage->geometry);
    hex_renderer_destroy(stage->renderer);
}

static void land(hex_stage *stage) {
    const hex_replica *replica = hex_link_borrow_replica(stage->link);
    const float x = stage->camera.target[0], z = stage->camera.target[2], y = stage->camera.target[1];
    hex_camera home;
    hex_horizon_frame(&home, &stage->news.grid, stage->distance);
    /* A camera that has been flown off meanwhile is left alone. */
    stage->landing =
        x == home.target[0] && z == home.target[2] && !(replica && hex_horizon_land(&stage->camera, replica));
    hex_link_return_replica(stage->link);
    stage->stale |= y != stage->camera.target[1];
}

void hex_stage_frame_world(hex_stage *stage) {
    stage->stale = true;
    if (!shows_all(stage)) {
        hex_horizon_frame(&stage->camera, &stage->news.grid, stage->distance);
        land(stage);
        return;
    }
    vec3 extent;
    hex_geometry_extent(stage->geometry, extent);
    hex_boxes boxes = {0};
    hex_geometry_boxes(stage->geometry, &boxes);
    hex_camera_frame(&stage->camera, (float)stage->width / (float)stage->height, extent, &boxes);
    free(boxes.items);
}

static void take_clearing(hex_stage *stage, const hex_news *news) {
    if (news->unfinished) return;
    const float before = hex_stage_rim(stage).radius;
    stage->clearing = news->clearing;
    stage->stale |= hex_stage_rim(stage).radius != before;
    if (stage->landing) land(stage);
}

static void follow_ground(hex_stage *stage, const int32_t *chunks, size_t count) {
    const hex_replica *replica = hex_link_borrow_replica(stage->link);
    const hex_point target = hex_stage_standpoint(stage).target;
    hex_glaze_roam(stage->glaze, shows_all(stage) ? NULL : &(hex_column){target.x, target.z});
    if (replica) hex_glaze_follow(stage->glaze, replica, chunks, count, &stage->trouble);
    hex_link_return_replica(stage->link);
}

static void take_glaze(hex_stage *stage, const hex_news *news) {
    if (news->new_world) hex_glaze_forget_world(stage->glaze);
    if (news->glaze.afresh) {
        stage->stale |= hex_glaze_defines(stage->glaze) != NULL;
        stage->glazed = news->glaze.recipe.configured;
        stage->trouble = news->glaze.trouble;
    }
    hex_glaze_obey(stage->glaze, &news->glaze);
    follow_ground(stage, news->changed.items, news->changed.count);
    const bool was_filling = stage->filling || news->new_world;
    stage->filling = was_filling && (stage->landing || hex_stage_openness(stage) < 1);
    if (was_filling && !stage->filling) hex_glaze_advance(stage->glaze, stage->head_start, INFINITY);
    stage->lull = hex_glaze_lull(stage->glaze);
}

void hex_stage_take_news(hex_stage *stage) {
    hex_news *news = &stage->news;
    hex_link_take_news(stage->link, news);
    if (news->new_world) hex_geometry_reset(stage->geometry, &news->grid);
    for (size_t i = 0; i < news->meshes.count; i++)
        hex_geometry_put(stage->geometry, news->meshes.items[i].chunk, news->meshes.items[i].mesh);
    stage->cells_changed = news->changed.count > 0;
    stage->crew_changed = news->has_crew && !hex_crew_equals(&stage->crew, &news->crew);
    if (stage->crew_changed) stage->crew = news->crew;
    stage->stale |= news->new_world || ((news->meshes.count || stage->crew_changed) && !news->unfinished);
    /* A daemon that comes back with a world of the same size finds the camera where it was. */
    if (news->new_world && memcmp(&stage->size, &news->grid.size, sizeof stage->size) != 0) {
        if (stage->has_world || !stage->has_camera) hex_stage_frame_world(stage);
        stage->size = news->grid.size;
        stage->has_world = stage->has_camera = true;
    }
    take_clearing(stage, news);
    if (!shows_all(stage)) report_camera(stage);
    take_glaze(stage, news);
    hex_news_finish(news);
}

bool hex_stage_advance(hex_stage *stage, double seconds) {
    const double PATIENCE = 0.05; /* seconds of a frame that the glaze may take */
    report_camera(stage);
    hex_bench_lap(stage->bench, "input");
    if (stage->filling) seconds = 0; /* the glaze waits for its ground */
    stage->stale |=
        hex_glaze_advance(stage->glaze, stage->bench ? 1.0 / 30 : seconds, stage->exact ? INFINITY : PATIENCE);
    hex_bench_lap(stage->bench, "glaze");
    stage->lull = hex_glaze_lull(stage->glaze);
    return isfinite(stage->lull);
}

bool hex_stage_draw(hex_stage *stage, hex_error *error) {
    stage->stale = false;
    hex_frame frame = {
        .geometry = stage->geometry, .camera = &stage->camera, .width = stage->width, .height = stage->height};
    frame.diagram = stage->lens.mode != HEX_MODE_NATURAL;
    frame.crew = &stage->crew;
    frame.cut = stage->lens.cut;
    frame.only_shown = stage->only_shown;
    frame.bench = stage->bench;
    frame.rim = hex_stage_rim(stage);
    if (!frame.diagram) frame.glaze = stage->glaze;
    const hex_replica *replica = hex_link_borrow_replica(stage->link);
    frame.offing = hex_offing_depth(replica, &stage->lens.cut);
    if (!frame.diagram) frame.bath = hex_bath_at(replica, &stage->lens.cut, &stage->camera, &frame.rim);
    hex_link_return_replica(stage->link);
    return hex_renderer_draw(stage->renderer, &frame, error);
}

bool hex_stage_end_frame(hex_stage *stage) {
    if (!stage->bench || !stage->has_world || stage->filling) return false;
    stage->stale = true;
    return !hex_bench_next(stage->bench, &stage->camera);
}
