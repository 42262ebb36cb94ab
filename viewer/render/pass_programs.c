/* Builds each pass's program, and sets the uniforms of shaders/common.glsl. */
#include "render/pass_programs.h"

#include "render/render_targets.h"
#include "shaders/program.h"

enum { DRIFT_TICKS = 16 }; /* as in shaders/world/translucent.frag */

static const struct {
    const char *vertex_file, *fragment_file, *defines;
} sources[HEX_PROGRAMS] = {
    [HEX_DEPTH_PROGRAM] = {"depth_only.vert", "depth_only.frag", ""},
    [HEX_FACE_PROGRAM] = {"opaque.vert", "opaque.frag", ""},
    [HEX_MERGED_PROGRAM] = {"opaque.vert", "opaque.frag", "#define MERGED\n"},
    [HEX_FAR_SIDE_PROGRAM] = {"distant.vert", "distant.frag", ""},
    [HEX_IMPOSTOR_PROGRAM] = {"distant.vert", "distant.frag", "#define IMPOSTOR\n"},
    [HEX_MOLTEN_PROGRAM] = {"opaque.vert", "molten.frag", "#define MELT\n"},
    [HEX_AGENT_PROGRAM] = {"agent_model.vert", "agent_model.frag", ""},
    [HEX_OPEN_SEA_PROGRAM] = {"open_sea.vert", "open_sea.frag", ""},
    [HEX_SUNKEN_SEA_PROGRAM] = {"open_sea.vert", "open_sea.frag", "#define SUNKEN\n"},
    [HEX_SKY_PROGRAM] = {"fullscreen.vert", "sky.frag", ""},
    [HEX_TRANSLUCENT_PROGRAM] = {"translucent.vert", "translucent.frag", ""},
    [HEX_CALM_PROGRAM] = {"translucent.vert", "translucent.frag", "#define CALM\n"},
    [HEX_UNDERSIDE_PROGRAM] = {"translucent.vert", "underside.frag", ""},
    [HEX_UNDERWATER_PROGRAM] = {"fullscreen.vert", "underwater.frag", ""},
    [HEX_FRONT_LAYER_PROGRAM] = {"front_layer.vert", "front_layer.frag", ""},
    [HEX_LIGHT_PROGRAM] = {"point_light.vert", "point_light.frag", ""},
    [HEX_BILLBOARD_PROGRAM] = {"billboard.vert", "billboard.frag", ""},
    [HEX_COMPOSITE_PROGRAM] = {"fullscreen.vert", "composite.frag", ""},
};

static void name_maps(GLuint program) {
    static const char *const maps[] = {[HEX_SCENE_DEPTH_UNIT] = "depth_map",
                                       [HEX_EXIT_UNIT] = "exit_map",
                                       [HEX_SHADOW_UNIT] = "shadow_map",
                                       [HEX_FRONT_LAYER_UNIT] = "front_layer_map",
                                       [HEX_FRONT_LAYER_DEPTH_UNIT] = "front_layer_depth_map",
                                       [HEX_BILLBOARD_UNIT] = "billboard_map",
                                       [HEX_SMALL_SCENE_UNIT] = "scene_map",
                                       [HEX_GLOW_UNIT] = "glow_map"};
    glUseProgram(program);
    for (int unit = HEX_SCENE_DEPTH_UNIT; unit < (int)HEX_COUNT(maps); unit++)
        glUniform1i(glGetUniformLocation(program, maps[unit]), unit);
}

static GLuint build(const hex_pass_programs *passes, hex_program_name name, const char *kind, const char *state,
                    hex_error *error) {
    char *all =
        hex_format("%s%s%s%s%s%s", passes->has_rim ? "#define RIM\n" : "", passes->has_sea ? "#define SEA\n" : "",
                   passes->has_day ? "#define DAY\n" : "", sources[name].defines, kind, state);
    const GLuint program =
        hex_program_create_variant(sources[name].vertex_file, sources[name].fragment_file, all, error);
    free(all);
    if (program) name_maps(program);
    return program;
}

bool hex_pass_programs_init(hex_pass_programs *passes, bool has_rim, bool has_sea, bool has_day, hex_error *error) {
    *passes = (hex_pass_programs){.has_rim = has_rim, .has_sea = has_sea, .has_day = has_day};
    for (hex_program_name name = 0; name < HEX_PROGRAMS; name++) {
        if (!has_sea && (name == HEX_OPEN_SEA_PROGRAM || name == HEX_SUNKEN_SEA_PROGRAM)) continue;
        passes->programs[name] = build(passes, name, "", "", error);
        if (!passes->programs[name]) return false;
    }
    return true;
}

void hex_pass_programs_finish(hex_pass_programs *passes) {
    for (int i = 0; i < HEX_PROGRAMS; i++) glDeleteProgram(passes->programs[i]);
    for (size_t i = 0; i < passes->wet.count; i++) glDeleteProgram(passes->wet.items[i].program);
    free(passes->wet.items);
}

static void tell_rim(const hex_pass_programs *passes, GLuint program) {
    const hex_frame *frame = passes->frame;
    const vec4 *to_clip = passes->view.to_clip;
    const float sides[2] = {(float)frame->width, (float)frame->height};
    mat3 to_sight = {[2] = {to_clip[0][3], to_clip[1][3], to_clip[2][3]}};
    for (int axis = 0; axis < 2; axis++) {
        vec3 along = {to_clip[0][axis], to_clip[1][axis], to_clip[2][axis]};
        glm_vec3_divs(along, glm_vec3_norm2(along), along);
        glm_vec3_scale(along, 2 / sides[axis], to_sight[axis]);
        glm_vec3_sub(to_sight[2], along, to_sight[2]);
    }
    glUniformMatrix3fv(glGetUniformLocation(program, "to_sight"), 1, GL_FALSE, to_sight[0]);
    glUniform3f(glGetUniformLocation(program, "rim_circle"), frame->rim.x, frame->rim.z, 1 / frame->rim.radius);
}

static void tell_sea(const hex_open_sea *sea, GLuint program) {
    const float OUT_OF_REACH = 1e6F;
    vec4 sides;
    for (int i = 0; i < 2; i++) {
        const float *bounds = sea->bounds[i ? 2 : 0];
        sides[i] = bounds[0] < bounds[1] ? bounds[1] : -OUT_OF_REACH;
        sides[i + 2] = bounds[2] < bounds[3] ? bounds[2] : OUT_OF_REACH;
    }
    glUniform4fv(glGetUniformLocation(program, "sea_sides"), 1, sides);
    glUniform1f(glGetUniformLocation(program, "sea_top"), sea->bounds[1][3]);
}

static GLuint use(hex_pass_programs *passes, GLuint program) {
    const hex_frame *frame = passes->frame;
    hex_view *view = &passes->view;
    glUseProgram(program);
    glUniformMatrix4fv(glGetUniformLocation(program, "to_clip"), 1, GL_FALSE, view->to_clip[0]);
    glUniformMatrix4fv(glGetUniformLocation(program, "to_shadow"), 1, GL_FALSE, passes->to_shadow[0]);
    glUniform3fv(glGetUniformLocation(program, "eye"), 1, view->eye);
    glUniform3fv(glGetUniformLocation(program, "sun"), 1, passes->sky.sun);
    glUniform3fv(glGetUniformLocation(program, "sky_colors"), HEX_SKY_COLORS, passes->sky.colors[0]);
    glUniform1f(glGetUniformLocation(program, "darkness"), passes->sky.darkness);
    glUniform2f(glGetUniformLocation(program, "frame_size"), (float)frame->width, (float)frame->height);
    glUniform1f(glGetUniformLocation(program, "haze_distance"), passes->haze_distance);
    glUniform2f(glGetUniformLocation(program, "world_span"), passes->extent[0] - 1, passes->extent[2] - 1);
    glUniform4fv(glGetUniformLocation(program, "skirt_span"), 1, frame->skirt.span);
    glUniform4fv(glGetUniformLocation(program, "skirt_depths"), HEX_SKIRT_SAMPLES, frame->skirt.depths[0]);
    glUniform1f(glGetUniformLocation(program, "drift"), (float)(frame->tick % DRIFT_TICKS));
    glUniform2f(glGetUniformLocation(program, "depth_curve"), view->far / (view->far - view->near),
                view->near * view->far / (view->far - view->near));
    glUniform1f(glGetUniformLocation(program, "upright"), passes->inverted ? -1 : 1);
    glUniform1i(glGetUniformLocation(program, "billboard_scale"), passes->billboard_scale);
    glUniform1i(glGetUniformLocation(program, "false_color"), frame->false_color);
    glUniform4fv(glGetUniformLocation(program, "underwater"), 1, frame->underwater.color);
    glUniform2f(glGetUniformLocation(program, "underwater_kind"), frame->underwater.liquid, frame->underwater.glow);
    if (passes->has_sea) tell_sea(&frame->sea, program);
    if (passes->has_rim) tell_rim(passes, program);
    return program;
}

GLuint hex_pass_programs_use(hex_pass_programs *passes, hex_program_name name) {
    return use(passes, passes->programs[name]);
}

const hex_glaze *hex_pass_programs_glaze(const hex_pass_programs *passes, hex_program_name name) {
    const hex_glaze *glaze = passes->frame->glaze;
    bool has_variant = name == HEX_FACE_PROGRAM || name == HEX_MERGED_PROGRAM || name == HEX_MOLTEN_PROGRAM ||
                       name == HEX_TRANSLUCENT_PROGRAM;
    return has_variant && glaze && hex_glaze_defines(glaze) ? glaze : NULL;
}

static GLuint wet_program(hex_pass_programs *passes, hex_wet_name name, const char *defines) {
    static const struct {
        hex_program_name dry;
        const char *defines;
    } kinds[] = {[HEX_WET_SIDE] = {HEX_FACE_PROGRAM, "#define IS_TOP false\n"},
                 [HEX_WET_TOP] = {HEX_FACE_PROGRAM, "#define IS_TOP true\n"},
                 [HEX_WET_MERGED] = {HEX_MERGED_PROGRAM, "#define IS_TOP true\n"},
                 [HEX_WET_MOLTEN] = {HEX_MOLTEN_PROGRAM, ""},
                 [HEX_WET_TRANSLUCENT] = {HEX_TRANSLUCENT_PROGRAM, ""},
                 [HEX_WET_FAR_SIDE] = {HEX_FAR_SIDE_PROGRAM, ""},
                 [HEX_WET_IMPOSTOR] = {HEX_IMPOSTOR_PROGRAM, ""}};
    for (size_t i = 0; i < passes->wet.count; i++)
        if (passes->wet.items[i].defines == defines && passes->wet.items[i].name == name)
            return passes->wet.items[i].program;
    const GLuint program = build(passes, kinds[name].dry, kinds[name].defines, defines, &passes->refusal);
    passes->refused |= !program;
    *HEX_PUSH(passes->wet) = (hex_wet_variant){defines, name, program};
    return program;
}

GLuint hex_pass_programs_use_wet(hex_pass_programs *passes, hex_wet_name name) {
    GLuint program = wet_program(passes, name, hex_glaze_defines(passes->frame->glaze));
    if (program) hex_glaze_bind(passes->frame->glaze, use(passes, program));
    return program;
}
