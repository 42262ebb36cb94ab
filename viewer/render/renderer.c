/* The passes of a frame, in order. */
#include "render/renderer.h"

#include <malloc.h>

#include "render/agent_models.h"
#include "render/billboard_pass.h"
#include "render/open_sea_pass.h"
#include "render/pass_programs.h"
#include "render/render_targets.h"
#include "render/shadow_map.h"

enum { SIDES = (1 << HEX_SIDES) - 1 };

/* A frame with one sample a pixel draws a chunk more plainly if its cells are fewer pixels wide than this. */
static const float DETAIL_PIXELS = 14;
/* Hours between two moves of the shadows, each of which draws all of their map again. */
static const float SHADOW_STEP = 1.0F / 30, LOW_QUALITY_SHADOW_STEP = 1.0F / 5;

struct hex_renderer {
    hex_pass_programs passes;
    hex_shadow_map shadows;
    hex_render_targets targets;
    hex_billboard_pass *billboards;
    GLuint empty_array;
};

/* Software GL allocates and frees megabytes in each frame. Were they handed back, each page would fault again. */
static void keep_freed_memory(void) {
#ifdef M_TRIM_THRESHOLD
    mallopt(M_TRIM_THRESHOLD, 128 << 20);
    mallopt(M_MMAP_THRESHOLD, 16 << 20);
#endif
}

hex_renderer *hex_renderer_create(int samples, hex_error *error) {
    keep_freed_memory();
    hex_renderer *renderer = hex_new_aligned(sizeof *renderer);
    hex_shadow_map_init(&renderer->shadows, samples <= 1);
    hex_render_targets_init(&renderer->targets, samples);
    renderer->billboards = hex_billboard_pass_create(samples <= 1);
    glGenVertexArrays(1, &renderer->empty_array);
    if (hex_pass_programs_init(&renderer->passes, false, false, false, error)) return renderer;
    hex_renderer_destroy(renderer);
    return NULL;
}

void hex_renderer_destroy(hex_renderer *renderer) {
    if (!renderer) return;
    hex_pass_programs_finish(&renderer->passes);
    glDeleteVertexArrays(1, &renderer->empty_array);
    hex_billboard_pass_destroy(renderer->billboards);
    hex_render_targets_finish(&renderer->targets);
    hex_shadow_map_finish(&renderer->shadows);
    free(renderer);
}

static void draw_groups(hex_pass_programs *passes, int layer, unsigned groups, hex_program_name name) {
    hex_draw_pass pass = {.layer = layer, .groups = groups, .program = hex_pass_programs_use(passes, name)};
    pass.glaze = hex_pass_programs_glaze(passes, name);
    if (pass.glaze && layer == HEX_TRANSLUCENT_LAYER && hex_glaze_has_film(pass.glaze))
        pass.wet_program = hex_pass_programs_use_wet(passes, HEX_WET_TRANSLUCENT);
    if (name == HEX_TRANSLUCENT_PROGRAM) pass.calm_program = hex_pass_programs_use(passes, HEX_CALM_PROGRAM);
    hex_geometry_draw(passes->frame->geometry, &pass, passes->view.eye);
}

/* A face with a film on it has full detail at any distance. A sheen can do without. */
static bool has_film(const hex_glaze *glaze) { return glaze && hex_glaze_has_film(glaze); }

/* The sides and tops of opaque blocks, but for merged tops and what draw_wet draws. */
static void draw_faces(hex_pass_programs *passes) {
    const hex_frame *frame = passes->frame;
    const float *eye = passes->view.eye;
    hex_draw_pass pass = {.layer = HEX_OPAQUE_LAYER,
                          .groups = SIDES | 1U << HEX_TOP_FACE,
                          .program = hex_pass_programs_use(passes, HEX_FACE_PROGRAM),
                          .glaze = hex_pass_programs_glaze(passes, HEX_FACE_PROGRAM),
                          .reach = passes->detail_reach};
    hex_geometry_draw(frame->geometry, &pass, eye);
    hex_geometry_draw(frame->geometry, &(hex_draw_pass){.groups = 1U << HEX_BOTTOM_FACE, .program = pass.program}, eye);
    pass.beyond = true;
    for (int impostors = 0; pass.reach > 0 && impostors <= 1; impostors++) {
        pass.groups = impostors ? 1U << HEX_IMPOSTOR_GROUP : SIDES;
        pass.program = hex_pass_programs_use(passes, impostors ? HEX_IMPOSTOR_PROGRAM : HEX_FAR_SIDE_PROGRAM);
        if (pass.glaze && !has_film(pass.glaze))
            pass.wet_program = hex_pass_programs_use_wet(passes, impostors ? HEX_WET_IMPOSTOR : HEX_WET_FAR_SIDE);
        hex_geometry_draw(frame->geometry, &pass, eye);
        glFlush(); /* software GL fills these in while it works out the next */
    }
}

/* The opaque faces that have been left out. They come last, so that what hides them spares their cost. */
static void draw_wet(hex_pass_programs *passes) {
    static const unsigned groups[] = {[HEX_WET_SIDE] = SIDES,
                                      [HEX_WET_TOP] = 1U << HEX_TOP_FACE,
                                      [HEX_WET_MERGED] = 1U << HEX_MERGED_GROUP,
                                      [HEX_WET_MOLTEN] = 1U << HEX_MOLTEN_GROUP};
    hex_draw_pass pass = {.layer = HEX_OPAQUE_LAYER, .glaze = hex_pass_programs_glaze(passes, HEX_FACE_PROGRAM)};
    if (!pass.glaze) return;
    for (hex_wet_name name = 0; name < HEX_COUNT(groups); name++) {
        pass.groups = groups[name];
        pass.reach = name >= HEX_WET_MERGED || has_film(pass.glaze) ? 0 : passes->detail_reach;
        pass.wet_program = hex_pass_programs_use_wet(passes, name);
        hex_geometry_draw(passes->frame->geometry, &pass, passes->view.eye);
    }
    hex_profiler_lap(passes->frame->profiler, "wet");
}

static void draw_over_window(hex_renderer *renderer, hex_program_name name) {
    hex_pass_programs_use(&renderer->passes, name);
    glBindVertexArray(renderer->empty_array);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

static void blend_over(void) {
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
}

static bool is_underwater(const hex_frame *frame) { return frame->underwater.color[3] > 0; }

static void draw_opaque(hex_renderer *renderer) {
    hex_pass_programs *passes = &renderer->passes;
    const hex_frame *frame = passes->frame;
    glBindFramebuffer(GL_FRAMEBUFFER, renderer->targets.scene);
    glViewport(0, 0, frame->width, frame->height);
    glClear(GL_DEPTH_BUFFER_BIT);
    hex_profiler_count(frame->profiler,
                       hex_geometry_cull(frame->geometry, HEX_OPAQUE_LAYER, passes->view.to_clip, passes->view.eye));
    if (has_film(frame->glaze)) {
        hex_geometry_partition(frame->geometry, frame->glaze);
        hex_profiler_lap(frame->profiler, "glaze");
    }
    draw_faces(passes);
    draw_groups(passes, HEX_OPAQUE_LAYER, 1U << HEX_MOLTEN_GROUP, HEX_MOLTEN_PROGRAM);
    draw_groups(passes, HEX_OPAQUE_LAYER, 1U << HEX_MERGED_GROUP, HEX_MERGED_PROGRAM);
    glBindVertexArray(renderer->empty_array);
    hex_draw_agent_models(passes);
    hex_profiler_lap(frame->profiler, "opaque");
    draw_wet(passes);
    glBindVertexArray(renderer->empty_array);
    hex_draw_open_sea(passes);
    glDepthMask(GL_FALSE);
    draw_over_window(renderer, HEX_SKY_PROGRAM);
    hex_profiler_lap(frame->profiler, "sky");
}

/* The backs of liquids tell how thick those are. For an eye in a solid, its backs count too. */
static void draw_back_faces(hex_renderer *renderer) {
    const hex_frame *frame = renderer->passes.frame;
    bool in_solid = is_underwater(frame) && !frame->underwater.liquid;
    glBindFramebuffer(GL_FRAMEBUFFER, renderer->targets.exits);
    glDepthMask(GL_TRUE);
    glClear(GL_DEPTH_BUFFER_BIT);
    glCullFace(GL_FRONT);
    draw_groups(&renderer->passes, HEX_TRANSLUCENT_LAYER,
                1U << HEX_LIQUID_BACK_GROUP | (unsigned)in_solid << HEX_SOLID_BACK_GROUP, HEX_DEPTH_PROGRAM);
    glCullFace(GL_BACK);
    glDepthMask(GL_FALSE);
}

static void draw_translucent(hex_renderer *renderer) {
    const hex_frame *frame = renderer->passes.frame;
    glBindFramebuffer(GL_FRAMEBUFFER, renderer->targets.scene);
    blend_over();
    draw_groups(&renderer->passes, HEX_TRANSLUCENT_LAYER, 1U << HEX_FRONT_GROUP, HEX_TRANSLUCENT_PROGRAM);
    if (!is_underwater(frame)) return;
    glCullFace(GL_FRONT);
    draw_groups(&renderer->passes, HEX_TRANSLUCENT_LAYER, 1U << HEX_LIQUID_BACK_GROUP, HEX_UNDERSIDE_PROGRAM);
    glCullFace(GL_BACK);
    glDisable(GL_DEPTH_TEST);
    draw_over_window(renderer, HEX_UNDERWATER_PROGRAM);
}

static void draw_billboards(hex_renderer *renderer) {
    hex_pass_programs *passes = &renderer->passes;
    const hex_frame *frame = passes->frame;
    glDisable(GL_BLEND);
    glEnable(GL_DEPTH_TEST);
    glDepthMask(GL_TRUE);
    if (passes->sky.darkness > 0) hex_billboard_pass_copy_scene(renderer->billboards, renderer->targets.merged, frame);
    hex_billboard_pass_begin_front_layer(renderer->billboards, frame->underwater.color);
    hex_billboard_pass_scissor(renderer->billboards, 1);
    if (!is_underwater(frame) && hex_billboard_pass_has_gas(renderer->billboards))
        draw_groups(passes, HEX_TRANSLUCENT_LAYER, 1U << HEX_FRONT_GROUP, HEX_FRONT_LAYER_PROGRAM);
    glDisable(GL_DEPTH_TEST);
    blend_over();
    hex_billboard_pass_draw(renderer->billboards, hex_pass_programs_use(passes, HEX_LIGHT_PROGRAM),
                            hex_pass_programs_use(passes, HEX_BILLBOARD_PROGRAM));

    glBindFramebuffer(GL_FRAMEBUFFER, renderer->targets.merged);
    glViewport(0, 0, frame->width, frame->height);
    hex_billboard_pass_scissor(renderer->billboards, passes->billboard_scale);
    draw_over_window(renderer, HEX_COMPOSITE_PROGRAM);
    hex_profiler_lap(frame->profiler, "clouds");
}

static void switch_all_off(void) {
    glDisable(GL_BLEND);
    glDisable(GL_SCISSOR_TEST);
    glDisable(GL_DEPTH_TEST);
    glDisable(GL_CULL_FACE);
    glFrontFace(GL_CCW);
    glActiveTexture(GL_TEXTURE0);
}

static void start_frame(hex_renderer *renderer, const hex_frame *frame) {
    hex_pass_programs *passes = &renderer->passes;
    hex_profiler_lap(frame->profiler, "input");
    switch_all_off();
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
    glDepthFunc(GL_LEQUAL);
    glDepthMask(GL_TRUE);
    passes->sky = hex_sky_at(12 + frame->since_noon, renderer->targets.samples ? SHADOW_STEP : LOW_QUALITY_SHADOW_STEP);
    glm_vec3_copy(passes->sky.caster, renderer->shadows.sun);
    hex_shadow_map_update(&renderer->shadows, frame->geometry, frame->camera, &frame->rim,
                          passes->programs[HEX_DEPTH_PROGRAM]);
    hex_geometry_set_rim(frame->geometry, &frame->rim);
    hex_profiler_lap(frame->profiler, "shadows");

    float *extent = passes->extent;
    hex_geometry_extent(frame->geometry, extent);
    hex_camera camera = *frame->camera;
    for (int axis = 0; axis < 3; axis++) camera.target[axis] += frame->underwater.nudge[axis];
    passes->frame = frame;
    passes->view = hex_camera_view(&camera, (float)frame->width / (float)frame->height, extent, &frame->rim);
    passes->haze_distance =
        fmaxf(900, 3 * (frame->rim.radius > 0 ? fmaxf(frame->rim.radius, camera.distance) : glm_vec3_norm(extent)));
    if (hex_open_sea_exists(&frame->sea)) passes->haze_distance *= 3; /* or most of it would be grey */
    vec4 *to_clip = passes->view.to_clip;
    passes->inverted = frame->only_shown;
    for (int column = 0; passes->inverted && column < 4; column++) to_clip[column][1] *= -1;
    glFrontFace(passes->inverted ? GL_CW : GL_CCW);
    float pixels_at_one = glm_vec3_norm((vec3){to_clip[0][1], to_clip[1][1], to_clip[2][1]}) * (float)frame->height / 2;
    passes->detail_reach = renderer->targets.samples || frame->false_color ? 0 : pixels_at_one / DETAIL_PIXELS;
    glm_mat4_copy(renderer->shadows.to_map, passes->to_shadow);
}

bool hex_renderer_draw(hex_renderer *renderer, const hex_frame *frame, hex_error *error) {
    hex_render_targets *targets = &renderer->targets;
    hex_view *view = &renderer->passes.view;
    if (!hex_render_targets_resize(targets, frame->width, frame->height, error)) return false;
    /* Programs with the open sea do as well without it, so a view mode or a cut need not compile others. */
    const bool has_sea = renderer->passes.has_sea || hex_open_sea_exists(&frame->sea);
    const bool has_day = renderer->passes.has_day || frame->since_noon != 0;
    if (renderer->passes.has_day != has_day || renderer->passes.has_rim != (frame->rim.radius > 0) ||
        renderer->passes.has_sea != has_sea) {
        hex_pass_programs_finish(&renderer->passes);
        if (!hex_pass_programs_init(&renderer->passes, frame->rim.radius > 0, has_sea, has_day, error)) return false;
    }
    start_frame(renderer, frame);
    draw_opaque(renderer);

    bool has_translucent =
        hex_geometry_cull(frame->geometry, HEX_TRANSLUCENT_LAYER, view->to_clip, view->eye) || is_underwater(frame);
    renderer->passes.billboard_scale =
        hex_billboard_pass_gather(renderer->billboards, frame, view, renderer->passes.sky.darkness);
    bool has_billboards = renderer->passes.billboard_scale > 0;
    if (has_translucent || has_billboards) hex_render_targets_copy(targets, GL_DEPTH_BUFFER_BIT);
    if (has_translucent) {
        draw_back_faces(renderer);
        hex_profiler_lap(frame->profiler, "depths");
        draw_translucent(renderer);
        hex_profiler_lap(frame->profiler, "see-through");
    }
    if (targets->samples) hex_render_targets_copy(targets, GL_COLOR_BUFFER_BIT);
    if (has_billboards) draw_billboards(renderer);

    glBindFramebuffer(GL_FRAMEBUFFER, targets->merged);
    switch_all_off();
    if (renderer->passes.refused) return hex_fail(error, "%s", renderer->passes.refusal.text);
    GLenum failure = glGetError();
    return failure == GL_NO_ERROR || hex_fail(error, "OpenGL failed with error 0x%04x", failure);
}

void hex_renderer_present(hex_renderer *renderer, bool to_shot) {
    glDisable(GL_SCISSOR_TEST);
    hex_render_targets_present(&renderer->targets, to_shot, renderer->passes.inverted);
}

void hex_renderer_present_shot(hex_renderer *renderer) { hex_render_targets_present_shot(&renderer->targets); }
