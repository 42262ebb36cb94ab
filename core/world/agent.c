/* An agent's state as bytes and as a hash. */
#include "world/agent.h"

#include "base/mix.h"
#include "world/world.h"

const char *const hex_action_names[] = {"wait",      "forward", "back", "turn_left", "turn_right", "look_up",
                                        "look_down", "jump",    "dive", "dig",       "place",      NULL};

const hex_agent_traits hex_default_traits = {.strength = 1,
                                             .hang = 2,
                                             .sink = 4,
                                             .drift = HEX_ONE / 2,
                                             .heat_limit = 45,
                                             .impact_damage = 25,
                                             .breath_loss = HEX_ONE,
                                             .drown_damage = 2 * HEX_ONE,
                                             .heat_damage = 2 * HEX_ONE};

typedef struct numbers {
    hex_point at;
    int32_t facing, pitch, health, breath, load, action, blocked, struck, lift, sinking, dug;
} numbers;

/* As docs/format.md has it. */
typedef struct record {
    numbers numbers;
    hex_cell carried; /* with no ids */
    hex_name name, block, impurity;
    uint8_t zeros[5];
} record;

_Static_assert(sizeof(record) == HEX_AGENT_BYTES, "a record has no padding");

static numbers numbers_of(const hex_agent *agent) {
    return (numbers){agent->at,     agent->facing,  agent->pitch,  agent->health, agent->breath,  agent->load,
                     agent->action, agent->blocked, agent->struck, agent->lift,   agent->sinking, agent->dug};
}

static hex_cell without_ids(hex_cell cell) {
    cell.block = cell.impurity = 0;
    return cell;
}

int32_t hex_find_agent(const hex_agents *agents, const char *name) {
    for (size_t i = 0; i < agents->count; i++)
        if (hex_same_name(agents->items[i].name.text, name)) return (int32_t)i;
    return -1;
}

bool hex_same_agent(const hex_agent *a, const hex_agent *b) {
    const numbers of_a = numbers_of(a), of_b = numbers_of(b);
    return memcmp(&of_a, &of_b, sizeof of_a) == 0 && hex_cell_bits(a->carried) == hex_cell_bits(b->carried) &&
           strcmp(a->name.text, b->name.text) == 0;
}

uint64_t hex_agents_hash(const hex_agents *agents, const hex_registry *registry) {
    uint64_t hash = 0;
    for (size_t i = 0; i < agents->count; i++) {
        const hex_agent *agent = &agents->items[i];
        const numbers all = numbers_of(agent);
        uint64_t pairs[sizeof all / 8];
        memcpy(pairs, &all, sizeof pairs);
        hash = hex_mix(hash, hex_name_hash(agent->name.text));
        hash = hex_mix(hash, registry->blocks[agent->carried.block].name_hash);
        hash = hex_mix(hash, registry->impurities[agent->carried.impurity].name_hash);
        hash = hex_mix(hash, hex_cell_bits(without_ids(agent->carried)));
        for (size_t k = 0; k < HEX_COUNT(pairs); k++) hash = hex_mix(hash, pairs[k]);
    }
    return hash;
}

/* With nothing but zeros after its end. */
static hex_name padded(const hex_name *name) {
    hex_name copy = {0};
    memcpy(copy.text, name->text, strlen(name->text));
    return copy;
}

void hex_pack_agents(const hex_agents *agents, const hex_registry *registry, hex_bytes *bytes) {
    for (size_t i = 0; i < agents->count; i++) {
        const hex_agent *agent = &agents->items[i];
        const record packed = {.numbers = numbers_of(agent),
                               .carried = without_ids(agent->carried),
                               .name = padded(&agent->name),
                               .block = padded(&registry->blocks[agent->carried.block].name),
                               .impurity = padded(&registry->impurities[agent->carried.impurity].name)};
        hex_bytes_add(bytes, &packed, sizeof packed);
    }
}

static bool is_sound_cell(const hex_registry *registry, hex_cell cell) {
    return hex_registry_has_block(registry, cell.block) && cell.block != HEX_OUTSIDE && !cell.impurity == !cell.ratio &&
           (!cell.impurity || registry->impurities[cell.impurity].name.text[0]) &&
           (uint8_t)cell.stress <= HEX_MAX_STRESS && (uint8_t)cell.heat <= HEX_MAX_HEAT &&
           cell.direction <= HEX_TO_DOWN;
}

static bool read_name(const hex_name *stored, hex_name *name, hex_error *error) {
    return memchr(stored->text, 0, sizeof stored->text) ? hex_name_init(name, stored->text, error)
                                                        : hex_fail(error, "a name has no end");
}

bool hex_check_agent(const hex_world *world, const hex_agent *agent, hex_error *error) {
    const struct {
        const char *name;
        int32_t value, min, max;
    } ranges[] = {{"x", agent->at.x, 0, world->grid.size.x - 1},          {"y", agent->at.y, 0, world->grid.size.y - 1},
                  {"z", agent->at.z, 0, world->grid.size.z - 1},          {"facing", agent->facing, 0, HEX_SIDES - 1},
                  {"pitch", agent->pitch, -HEX_MAX_PITCH, HEX_MAX_PITCH}, {"health", agent->health, 0, HEX_FULL_HEALTH},
                  {"breath", agent->breath, 0, HEX_FULL_BREATH},          {"load", agent->load, 0, 1},
                  {"action", agent->action, 0, HEX_ACTIONS - 1},          {"lift", agent->lift, 0, HEX_MAX_COUNTDOWN},
                  {"sinking", agent->sinking, 0, HEX_MAX_COUNTDOWN},      {"dug", agent->dug, 0, INT32_MAX}};
    hex_name name;
    if (!read_name(&agent->name, &name, error)) return hex_fail_at(error, "an agent");
    for (size_t i = 0; i < HEX_COUNT(ranges); i++)
        if (ranges[i].value < ranges[i].min || ranges[i].value > ranges[i].max)
            return hex_fail(error, "agent \"%s\": its %s is %d, not %d to %d", name.text, ranges[i].name,
                            ranges[i].value, ranges[i].min, ranges[i].max);
    return is_sound_cell(world->registry, agent->carried) ||
           hex_fail(error, "agent \"%s\": what it carries is no cell of this world", name.text);
}

static bool unpack_agent(const hex_world *world, const record *packed, hex_agent *agent, hex_error *error) {
    const numbers *n = &packed->numbers;
    *agent = (hex_agent){.at = n->at,
                         .facing = n->facing,
                         .pitch = n->pitch,
                         .health = n->health,
                         .breath = n->breath,
                         .load = n->load,
                         .carried = packed->carried,
                         .action = n->action,
                         .blocked = n->blocked,
                         .struck = n->struck,
                         .lift = n->lift,
                         .sinking = n->sinking,
                         .dug = n->dug};
    hex_name block, impurity = {0};
    if (!read_name(&packed->name, &agent->name, error) || !read_name(&packed->block, &block, error) ||
        (packed->impurity.text[0] && !read_name(&packed->impurity, &impurity, error)))
        return hex_fail_at(error, "an agent");
    agent->carried.block = (uint16_t)hex_registry_block(world->registry, block.text);
    agent->carried.impurity = hex_registry_impurity(world->registry, impurity.text) & 15;
    const int32_t known = hex_find_agent(&world->agents, agent->name.text);
    agent->traits = known < 0 ? hex_default_traits : world->agents.items[known].traits;
    return hex_check_agent(world, agent, error);
}

bool hex_unpack_agents(hex_world *world, const void *bytes, size_t size, hex_error *error) {
    if (size % sizeof(record) || size / sizeof(record) > HEX_MAX_AGENTS)
        return hex_fail(error, "%zu bytes are no list of agents", size);
    hex_agents agents = {0};
    for (size_t at = 0; at < size; at += sizeof(record)) {
        record packed;
        memcpy(&packed, (const char *)bytes + at, sizeof packed);
        if (unpack_agent(world, &packed, HEX_PUSH(agents), error)) continue;
        free(agents.items);
        return false;
    }
    free(world->agents.items);
    world->agents = agents;
    hex_focus_follow(&world->focus, &world->agents);
    return true;
}
