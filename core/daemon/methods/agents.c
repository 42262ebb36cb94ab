/* The methods for agents. */
#include "base/parse.h"
#include "config/sense_keys.h"
#include "daemon/methods/call.h"

bool hex_agents_method(hex_method_call *call) { return hex_answer(call, hex_agents_news(call->daemon->scene->world)); }

/* By its name, or else by its number. */
static bool find_agent(const hex_agents *agents, const char *text, int32_t *number, hex_error *error) {
    *number = hex_find_agent(agents, text);
    if (*number >= 0 || hex_parse_int32(text, 0, (int32_t)agents->count - 1, number, error)) return true;
    hex_guess guess = {.typed = text};
    for (size_t i = 0; i < agents->count; i++) hex_guess_offer(&guess, agents->items[i].name.text);
    return hex_fail(error, "there is no agent \"%.60s\"%s", text,
                    guess.advice[0] ? guess.advice : "; `agents` lists them");
}

static int32_t read_agent(hex_method_call *call) {
    const hex_agents *agents = &call->daemon->scene->world->agents;
    const char *text = hex_key_text(&call->keys, "agent");
    int32_t number = 0;
    if (!agents->count)
        call->keys.failed = !hex_fail(call->keys.error, "%s: the world has no agent; add [agent.NAME] and reset it",
                                      call->keys.section->title);
    else if (text)
        hex_keys_check(&call->keys, find_agent(agents, text, &number, call->keys.error));
    return number;
}

bool hex_act_method(hex_method_call *call) {
    const int32_t number = read_agent(call);
    int32_t action = HEX_WAIT;
    const bool given = hex_key_choice(&call->keys, "action", hex_action_names, &action);
    hex_keys_require(&call->keys, given, "an action, such as action=forward");
    if (!hex_keys_finish(&call->keys)) return false;
    return hex_apply_and_answer(call, (hex_input){HEX_ACT_INPUT, .act = {number, (hex_action)action}});
}

static json_t *base64_json(const uint8_t *bytes, size_t size) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=";
    char *text = hex_new(size / 3 * 4 + 5, 1), *end = text;
    for (size_t at = 0; at < size; at += 3) {
        const size_t count = HEX_MIN(size - at, 3);
        uint32_t bits = 0;
        for (size_t i = 0; i < count; i++) bits |= (uint32_t)bytes[at + i] << (16 - 8 * i);
        for (size_t i = 0; i < 4; i++) *end++ = digits[i <= count ? bits >> (18 - 6 * i) & 63 : 64];
    }
    json_t *json = json_stringn_nocheck(text, (size_t)(end - text));
    free(text);
    return json;
}

static json_t *element_json(int32_t type, const void *data, size_t index) {
    switch (type) {
    case HEXWORLD_UINT8: return json_integer(((const uint8_t *)data)[index]);
    case HEXWORLD_UINT16: return json_integer(((const uint16_t *)data)[index]);
    case HEXWORLD_INT32: return json_integer(((const int32_t *)data)[index]);
    case HEXWORLD_INT64: return json_integer(((const int64_t *)data)[index]);
    default: return json_real(((const float *)data)[index]);
    }
}

static json_t *sense_json(const hexworld_sense *sense, const void *data, bool base64) {
    static const char *const types[] = {"uint8", "uint16", "int32", "int64", "float32"};
    json_t *shape = json_array(), *elements = base64 ? base64_json(data, sense->bytes) : json_array();
    size_t count = 1;
    for (int axis = 0; axis < sense->rank; axis++) {
        json_array_append_new(shape, json_integer(sense->shape[axis]));
        count *= (size_t)sense->shape[axis];
    }
    for (size_t i = 0; !base64 && i < count; i++) json_array_append_new(elements, element_json(sense->type, data, i));
    json_t *json = json_pack("{s:s, s:o, s:o}", "type", types[sense->type], "shape", shape, "data", elements);
    if (sense->fields) json_object_set_new(json, "fields", json_array());
    for (const char *const *field = sense->fields; field && *field; field++)
        json_array_append_new(json_object_get(json, "fields"), json_string(*field));
    return json;
}

/* An eye takes long to build, so those of the last few calls are kept, the latest first. */
static const hex_senses *senses_for(hex_daemon *daemon, const hex_sensing *sensing) {
    hex_kept_senses *kept = daemon->senses;
    size_t at = 0;
    while (at < HEX_COUNT(daemon->senses) - 1 && memcmp(&kept[at].sensing, sensing, sizeof *sensing) != 0) at++;
    hex_kept_senses found = kept[at];
    if (!found.senses || memcmp(&found.sensing, sensing, sizeof *sensing) != 0) {
        hex_senses_destroy(found.senses);
        found = (hex_kept_senses){*sensing, hex_senses_create(sensing)};
    }
    memmove(kept + 1, kept, at * sizeof *kept);
    kept[0] = found;
    return found.senses;
}

bool hex_sense_method(hex_method_call *call) {
    hex_scene *scene = call->daemon->scene;
    hex_sensing sensing = scene->settings.sensing;
    bool base64 = true;
    const int32_t number = read_agent(call);
    hex_key_boolean(&call->keys, "base64", &base64);
    hex_key_sensing(&call->keys, &sensing);
    if (!hex_keys_finish(&call->keys)) return false;

    const hex_senses *senses = senses_for(call->daemon, &sensing);
    void *buffers[HEX_SENSE_KINDS];
    const int count = hex_senses_count(senses);
    for (int i = 0; i < count; i++) buffers[i] = hex_new(hex_senses_at(senses, i)->bytes, 1);
    hex_sense(senses, scene->world, scene->sim, number, buffers);
    json_t *all = json_object();
    for (int i = 0; i < count; i++) {
        const hexworld_sense *sense = hex_senses_at(senses, i);
        json_object_set_new(all, sense->name, sense_json(sense, buffers[i], base64));
        free(buffers[i]);
    }
    return hex_answer(call, json_pack("{s:I, s:s, s:o}", "tick", hex_tick_of(call), "agent",
                                      scene->world->agents.items[number].name.text, "senses", all));
}
