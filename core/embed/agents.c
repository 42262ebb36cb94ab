/* An embedded world's agents: their actions, and what they sense. */
#include "embed/handle.h"

const char *hexworld_action_name(int action) {
    return (unsigned)action < HEX_ACTIONS ? hex_action_names[action] : NULL;
}

int hexworld_agent_count(hexworld *world) { return HEX_GIVEN(world) ? (int)world->scene->world->agents.count : -1; }

/* Null after an error. */
static hex_agent *find_agent(const char *call, const hexworld *world, int agent) {
    const hex_agents *agents = &world->scene->world->agents;
    if ((size_t)agent < agents->count) return &agents->items[agent];
    if (agents->count)
        hex_set_last_error("%s: there is no agent %d; use 0 to %zu", call, agent, agents->count - 1);
    else
        hex_set_last_error("%s: there is no agent; add an [agent.NAME] section to the config", call);
    return NULL;
}

const char *hexworld_agent_name(hexworld *world, int agent) {
    const hex_agent *found = HEX_GIVEN(world) ? find_agent(__func__, world, agent) : NULL;
    return found ? found->name.text : NULL;
}

bool hexworld_act(hexworld *world, int agent, int action) {
    if (!HEX_GIVEN(world) || !find_agent(__func__, world, agent)) return false;
    if (!hexworld_action_name(action))
        return hex_refuse("%s: there is no action %d; use 0 to %d", __func__, action, HEX_ACTIONS - 1);
    hex_error error;
    return hex_apply_input(world, &(hex_input){HEX_ACT_INPUT, .act = {agent, (hex_action)action}}, &error);
}

int hexworld_sense_count(hexworld *world) { return HEX_GIVEN(world) ? hex_senses_count(world->source->senses) : -1; }

const hexworld_sense *hexworld_sense_at(hexworld *world, int index) {
    if (!HEX_GIVEN(world)) return NULL;
    const hexworld_sense *sense = hex_senses_at(world->source->senses, index);
    if (!sense) hex_set_last_error("%s: there is no sense %d", __func__, index);
    return sense;
}

bool hex_check_buffers(const char *call, const hexworld *world, void *const *buffers) {
    static const size_t sizes[] = {[HEXWORLD_UINT8] = 1,
                                   [HEXWORLD_UINT16] = 2,
                                   [HEXWORLD_INT32] = 4,
                                   [HEXWORLD_INT64] = 8,
                                   [HEXWORLD_FLOAT32] = 4};
    const hexworld_sense *sense = NULL;
    for (int i = 0; (sense = hex_senses_at(world->source->senses, i)); i++)
        if (!hex_check_aligned(call, sense->name, buffers[i], sizes[sense->type])) return false;
    return true;
}

void hex_observe_into(hexworld *world, int agent, void *const *arrays, size_t index) {
    const hex_senses *senses = world->source->senses;
    const hexworld_sense *sense = NULL;
    void *buffers[HEX_SENSE_KINDS];
    for (int i = 0; (sense = hex_senses_at(senses, i)); i++)
        buffers[i] = arrays[i] ? (char *)arrays[i] + index * sense->bytes : NULL;
    hex_sense(senses, world->scene->world, world->scene->sim, agent, buffers);
}

bool hexworld_observe(hexworld *world, int agent, void *const *buffers) {
    if (!HEX_GIVEN(world) || !HEX_GIVEN(buffers) || !find_agent(__func__, world, agent) ||
        !hex_check_buffers(__func__, world, buffers))
        return false;
    hex_observe_into(world, agent, buffers, 0);
    return true;
}

bool hexworld_look(hexworld *world, int agent, int width, int height, uint8_t *rgb) {
    const hex_agent *found = HEX_GIVEN(world) && HEX_GIVEN(rgb) ? find_agent(__func__, world, agent) : NULL;
    if (!found) return false;
    if (HEX_MIN(width, height) < 1 || HEX_MAX(width, height) > HEX_MAX_EYE_SIDE)
        return hex_refuse("%s: the size is %d by %d; use 1 to %d for each", __func__, width, height, HEX_MAX_EYE_SIDE);
    if (world->optics.width != width || world->optics.height != height) {
        world->optics = world->source->sensing.optics;
        world->optics.width = width;
        world->optics.height = height;
        hex_eye_destroy(world->eye);
        world->eye = hex_eye_create(&world->optics);
    }
    hex_eye_look(world->eye, world->scene->world, world->scene->sim, found, &(hex_images){.color = rgb});
    return true;
}
