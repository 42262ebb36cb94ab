/* An agent's model is a few ellipsoids, each one draw call. */
#include "render/agent_models.h"

#include "camera/ray_cast.h"

enum { BALL_VERTICES = 6 * 12 * 8 }; /* as in agent_model.vert */

/* From the cell's middle: ahead, up and to the right. One that is not in the middle has a twin on the left. */
typedef struct ball {
    vec3 at, radii;
    uint32_t color;
} ball;

static const ball parts[] = {{{0.26F, 0.56F, 0.25F}, {0.25F, 0.25F, 0.25F}, 0xffffff},  /* eyes */
                             {{0.52F, 0.1F, 0}, {0.3F, 0.11F, 0.22F}, 0xffb830},        /* beak */
                             {{0.46F, -0.42F, 0.27F}, {0.3F, 0.1F, 0.17F}, 0xffb830},   /* feet */
                             {{-0.02F, -0.05F, 0.56F}, {0.2F, 0.26F, 0.09F}, 0xffe2b8}, /* flippers */
                             {{-0.55F, -0.22F, 0}, {0.16F, 0.16F, 0.16F}, 0xffe2b8}};   /* tail */

static void draw_ball(GLuint program, const ball *part) {
    const uint32_t color = part->color;
    glUniform3fv(glGetUniformLocation(program, "ball_radii"), 1, part->radii);
    glUniform3f(glGetUniformLocation(program, "ball_color"), (float)(color >> 16) / 255,
                (float)(color >> 8 & 255) / 255, (float)(color & 255) / 255);
    for (int sign = part->at[2] == 0 ? 1 : -1; sign <= 1; sign += 2) {
        glUniform3f(glGetUniformLocation(program, "ball_at"), part->at[0], part->at[1], (float)sign * part->at[2]);
        glDrawArrays(GL_TRIANGLES, 0, BALL_VERTICES);
    }
}

static void draw_agent(GLuint program, const hex_agent_info *agent) {
    const float turn = (float)agent->facing * GLM_PIf / 3, tilt = (float)agent->pitch * 0.6F;
    double middle[3];
    hex_cell_centre(agent->at, middle);
    hex_add_shift(middle, agent->shift);
    glUniform3f(glGetUniformLocation(program, "agent_at"), (float)middle[0], (float)middle[1], (float)middle[2]);
    glUniform2f(glGetUniformLocation(program, "agent_ahead"), cosf(turn), sinf(turn));
    for (size_t i = 0; i < HEX_COUNT(parts); i++) draw_ball(program, &parts[i]);
    /* Looking down turns a pupil only half as far, or the body would hide it. */
    const float *eye = parts[0].at, angle = tilt < 0 ? tilt / 2 : tilt;
    draw_ball(
        program,
        &(ball){{eye[0] + 0.16F * cosf(angle), eye[1] + 0.16F * sinf(angle), eye[2]}, {0.13F, 0.13F, 0.13F}, 0x14161c});
    if (agent->carried.text[0])
        draw_ball(program, &(ball){{-0.22F, 0.74F, 0}, {0.33F, 0.3F, 0.36F}, agent->carried_color});
}

void hex_draw_agent_models(hex_pass_programs *passes) {
    const hex_frame *frame = passes->frame;
    GLuint program = 0;
    for (int32_t i = 0; frame->agents && i < frame->agents->count; i++) {
        const hex_agent_info *agent = &frame->agents->items[i];
        if (!agent->health || hex_is_cut_away(&frame->cut, agent->at)) continue;
        if (!program) program = hex_pass_programs_use(passes, HEX_AGENT_PROGRAM);
        draw_agent(program, agent);
    }
}
