/* Draws the agents' models. An agent's cell is meshed as any other, and this adds eyes, a beak, feet and a load. */
#ifndef HEX_VIEWER_RENDER_AGENT_MODELS_H
#define HEX_VIEWER_RENDER_AGENT_MODELS_H

#include "render/pass_programs.h"

/* A vertex array must be bound. */
void hex_draw_agent_models(hex_pass_programs *passes);

#endif
