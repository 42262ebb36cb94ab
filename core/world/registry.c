/* Gives ids to names, and fills in the defaults of a block's properties. */
#include "world/registry.h"

#include "base/memory.h"

/* Ids below this are left for the plugins that ask for one. */
enum { FIRST_FREE_ID = 32 };

const char *const hex_phase_names[] = {[HEX_SOLID] = "solid", [HEX_LIQUID] = "liquid", [HEX_GAS] = "gas", NULL};

const hex_block hex_plain_air = {.name = "air",
                                 .phase = HEX_GAS,
                                 .color = 0xffffff,
                                 .opacity = HEX_ZERO,
                                 .conductivity = 0.06,
                                 .needs_sky = true,
                                 .help = "Empty space. Paint it to erase.",
                                 .group = "gases"};

hex_registry *hex_registry_create(void) {
    hex_registry *registry = hex_new(1, sizeof *registry);
    registry->block_count = HEX_OUTSIDE + 1;
    registry->physics.gravity = HEX_DEFAULT_GRAVITY;
    registry->physics.day.first_hour = HEX_NOON;
    registry->blocks = hex_new((size_t)registry->block_count + 1, sizeof *registry->blocks);
    registry->blocks[HEX_AIR].name = (hex_name){"air"};
    hex_cell outside = {.block = HEX_OUTSIDE, .heat = HEX_AMBIENT_HEAT};
    registry->blocks[HEX_OUTSIDE] = (hex_block_record){.name = {"outside"},
                                                       .properties = {.fresh_ = hex_cell_bits(outside),
                                                                      .density = INT32_MAX,
                                                                      .opacity = HEX_ONE,
                                                                      .hot_into = HEX_NO_BLOCK,
                                                                      .cold_into = HEX_NO_BLOCK}};
    hex_error unused;
    int32_t id = 0;
    hex_registry_define_block(registry, &hex_plain_air, &id, &unused);
    return registry;
}

hex_registry *hex_registry_copy(const hex_registry *registry) {
    hex_registry *copy = memcpy(hex_new(1, sizeof *copy), registry, offsetof(hex_registry, sharers));
    copy->blocks = hex_copy(registry->blocks, ((size_t)registry->block_count + 1) * sizeof *registry->blocks);
    return copy;
}

hex_registry *hex_registry_share(hex_registry *registry) {
    registry->sharers++;
    return registry;
}

void hex_registry_destroy(hex_registry *registry) {
    if (!registry || registry->sharers-- > 0) return;
    free(registry->blocks);
    free(registry);
}

static bool are_same_lists(const hex_name *a, int32_t a_count, const hex_name *b, int32_t b_count) {
    bool same = a_count == b_count;
    for (int32_t id = 0; same && id < a_count; id++) same = strcmp(a[id].text, b[id].text) == 0;
    return same;
}

bool hex_registry_same_names(const hex_registry *a, const hex_registry *b) {
    for (int32_t id = 0; id < HEX_MAX(a->block_count, b->block_count); id++) {
        const hex_block_record *one = &a->blocks[HEX_MIN(id, a->block_count)];
        const hex_block_record *other = &b->blocks[HEX_MIN(id, b->block_count)];
        if (strcmp(one->name.text, other->name.text) != 0 || one->missing != other->missing) return false;
    }
    for (int id = 1; id <= HEX_MAX_IMPURITIES; id++) {
        const hex_impurity_record *one = &a->impurities[id], *other = &b->impurities[id];
        if (strcmp(one->name.text, other->name.text) != 0 || one->missing != other->missing) return false;
    }
    return are_same_lists(a->tags, a->tag_count, b->tags, b->tag_count) &&
           are_same_lists(a->counters, a->counter_count, b->counters, b->counter_count);
}

int32_t hex_registry_block(const hex_registry *registry, const char *name) {
    for (int32_t id = 0; id < registry->block_count && name[0]; id++)
        if (hex_same_name(registry->blocks[id].name.text, name)) return id;
    return HEX_NO_BLOCK;
}

int32_t hex_registry_impurity(const hex_registry *registry, const char *name) {
    for (int32_t id = 1; id <= HEX_MAX_IMPURITIES && name[0]; id++)
        if (hex_same_name(registry->impurities[id].name.text, name)) return id;
    return 0;
}

int32_t hex_registry_loaded_block(const hex_registry *registry, const char *name) {
    const int32_t id = hex_registry_block(registry, name);
    return id != HEX_NO_BLOCK && registry->blocks[id].missing ? HEX_NO_BLOCK : id;
}

int32_t hex_registry_loaded_impurity(const hex_registry *registry, const char *name) {
    const int32_t id = hex_registry_impurity(registry, name);
    return registry->impurities[id].missing ? 0 : id;
}

void hex_block_abandon(hex_block_record *block) {
    const hex_properties own = block->properties;
    block->properties = (hex_properties){.fresh_ = own.fresh_,
                                         .phase = HEX_SOLID,
                                         .density = own.density,
                                         .color = own.color,
                                         .opacity = own.opacity,
                                         .glow = own.glow,
                                         .hot_into = HEX_NO_BLOCK,
                                         .cold_into = HEX_NO_BLOCK};
    memset(block->tags, 0, sizeof block->tags);
    block->looks = (hex_looks){0}; /* which no snapshot holds */
    block->hot_into = block->cold_into = (hex_name){0};
    block->missing = true;
}

void hex_impurity_abandon(hex_impurity_record *impurity) {
    impurity->spread = impurity->fade = 0;
    impurity->leaves = (hex_name){0};
    impurity->missing = true;
}

hex_guess hex_registry_guess_block(const hex_registry *registry, const char *name) {
    hex_guess guess = {.typed = name};
    for (int32_t id = 0; id < registry->block_count; id++)
        if (id != HEX_OUTSIDE && !registry->blocks[id].missing) hex_guess_offer(&guess, registry->blocks[id].name.text);
    return guess;
}

/* A middling colour, so that a block with none of its own can still be told from the others. */
static uint32_t color_or_default(int32_t color, uint64_t name_hash) {
    return color == HEX_ZERO ? 0 : color ? (uint32_t)color & 0xffffff : ((uint32_t)name_hash & 0x7f7f7f) + 0x505050;
}

static int32_t or_default(int32_t value, int32_t fallback) { return value == HEX_ZERO ? 0 : value ? value : fallback; }

static int32_t fraction_or(double value, int32_t fallback) {
    return or_default(value < 0 ? HEX_ZERO : HEX_FRACTION(value), fallback);
}

static bool check_range(const char *member, double value, int32_t min, int32_t max, hex_error *error) {
    return value == min || (value >= 0 && value <= max) ||
           hex_fail(error, "its %s is %g, not 0 to %d", member, value, max);
}

static bool check_block(const hex_block *block, hex_error *error) {
    return check_range("id", block->id, 0, HEX_NO_BLOCK - 1, error) &&
           check_range("phase", block->phase, HEX_SOLID, HEX_GAS, error) &&
           check_range("density", block->density, HEX_ZERO, 1000000, error) &&
           check_range("opacity", block->opacity, HEX_ZERO, 1, error) &&
           check_range("glow", block->glow, 0, 1, error) &&
           check_range("heat", block->heat, HEX_ZERO, HEX_MAX_HEAT, error) &&
           check_range("state", block->state, 0, UINT8_MAX, error) &&
           check_range("conductivity", block->conductivity, HEX_ZERO, 1, error) &&
           check_range("cooling", block->cooling, HEX_ZERO, 1, error) &&
           check_range("fluidity", block->fluidity, HEX_ZERO, 1, error) &&
           (block->expansion == 0 || (block->expansion >= 1 && block->expansion <= HEX_MOST_EXPANSION) ||
            hex_fail(error, "its expansion is %g, not 1 to %d", block->expansion, HEX_MOST_EXPANSION)) &&
           check_range("latent_heat", block->latent_heat, 0, HEX_MAX_HEAT, error) &&
           check_range("hot_at", block->hot_at, 0, HEX_MAX_HEAT, error) &&
           check_range("cold_at", block->cold_at, 0, HEX_MAX_HEAT, error) &&
           (!block->hot_into || !block->cold_into || block->cold_at < block->hot_at ||
            hex_fail(error, "it turns when cold at %d, which must be below the %d at which it turns when hot",
                     block->cold_at, block->hot_at));
}

static bool find_room(hex_registry *registry, const hex_block *block, int32_t *id, hex_error *error) {
    if (block->id && hex_registry_has_block(registry, (uint32_t)block->id))
        return hex_fail(error, "it asks for id %d, which block \"%s\" has", block->id,
                        registry->blocks[block->id].name.text);
    *id = block->id ? block->id : FIRST_FREE_ID;
    for (int tries = 0; hex_registry_has_block(registry, (uint32_t)*id); *id = (*id + 1) % HEX_NO_BLOCK)
        if (++tries == HEX_NO_BLOCK) return hex_fail(error, "a world holds at most %d blocks", HEX_NO_BLOCK - 1);
    if (*id >= registry->block_count) {
        int32_t count = HEX_MIN(*id + 256, HEX_NO_BLOCK);
        hex_block_record *blocks = hex_new((size_t)count + 1, sizeof *blocks);
        memcpy(blocks, registry->blocks, (size_t)registry->block_count * sizeof *blocks);
        free(registry->blocks);
        registry->blocks = blocks;
        registry->block_count = count;
    }
    return true;
}

static bool describe_looks(const hex_block *block, hex_block_record *record, hex_error *error) {
    const hex_properties *own = &record->properties;
    if (!check_range("look_mask", block->look_mask, 0, UINT8_MAX, error)) return false;
    record->looks.ignored = block->look_mask ? (uint8_t)~block->look_mask : 0;
    bool has_glow = false;
    for (uint32_t i = 0; i < block->looks.count; i++) has_glow |= block->looks.items[i].glow != 0;
    for (uint32_t i = 0; i < block->looks.count; i++) {
        const hex_look *look = &block->looks.items[i];
        if (!check_range("state", look->state, 0, UINT8_MAX, error) ||
            !check_range("glow", look->glow, HEX_ZERO, 1, error))
            return hex_fail_at(error, "look %u", i + 1);
        hex_gradient_put(&record->looks.colors, (uint8_t)look->state,
                         look->color ? color_or_default(look->color, 0) : own->color);
        if (has_glow)
            hex_gradient_put(&record->looks.glows, (uint8_t)look->state, (uint32_t)fraction_or(look->glow, own->glow));
    }
    return true;
}

static bool describe(hex_registry *registry, const hex_block *block, int32_t id, hex_block_record *record,
                     hex_error *error) {
    static const int32_t densities[] = {[HEX_SOLID] = 2000, [HEX_LIQUID] = 1000, [HEX_GAS] = 1};
    static const int32_t opacities[] = {
        [HEX_SOLID] = HEX_ONE, [HEX_LIQUID] = HEX_FRACTION(0.6), [HEX_GAS] = HEX_FRACTION(0.3)};
    hex_cell fresh = {.block = (uint16_t)id,
                      .heat = (int8_t)or_default(block->heat, HEX_AMBIENT_HEAT),
                      .state = (uint8_t)block->state};
    record->name_hash = hex_name_hash(record->name.text);
    record->shown_phase = block->phase;
    record->latent_heat = block->latent_heat;
    record->needs_sky = block->needs_sky || (block->phase == HEX_GAS && block->cooling == 0);
    record->properties = (hex_properties){
        .fresh_ = hex_cell_bits(fresh),
        .phase = block->phase,
        .density = or_default(block->density, densities[block->phase]),
        .color = color_or_default(block->color, record->name_hash),
        .opacity = fraction_or(block->opacity, opacities[block->phase]),
        .glow = HEX_FRACTION(block->glow),
        .holds_heat = block->holds_heat,
        .conductivity = fraction_or(block->conductivity, block->phase == HEX_GAS ? HEX_ONE / 4 : HEX_ONE / 2),
        .cooling = fraction_or(block->cooling, block->phase == HEX_GAS ? HEX_FRACTION(0.15) : 0),
        .fluidity = fraction_or(block->fluidity, HEX_ONE),
        .expansion = block->phase == HEX_GAS && id != HEX_AIR ? fraction_or(block->expansion, HEX_ONE) : HEX_ONE,
        .hot_at = block->hot_at,
        .hot_into = HEX_NO_BLOCK,
        .cold_at = block->cold_at,
        .cold_into = HEX_NO_BLOCK};
    if ((block->hot_into && !hex_name_init(&record->hot_into, block->hot_into, error)) ||
        (block->cold_into && !hex_name_init(&record->cold_into, block->cold_into, error)))
        return false;
    if (block->group && !hex_name_init(&record->group, block->group, error)) return hex_fail_at(error, "its group");
    if (block->help && !hex_check_help(block->help, error)) return hex_fail_at(error, "its help");
    if (block->help) memcpy(record->help, block->help, strlen(block->help));
    for (uint32_t i = 0; i < block->tags.count; i++) {
        int32_t tag = 0;
        if (!hex_registry_tag(registry, block->tags.items[i].name, &tag, error)) return false;
        record->tags[tag] = block->tags.items[i].value;
    }
    return describe_looks(block, record, error);
}

bool hex_registry_define_block(hex_registry *registry, const hex_block *block, int32_t *id, hex_error *error) {
    hex_block_record record = {0};
    if (!hex_name_init(&record.name, block->name, error)) return hex_fail_at(error, "a block");
    *id = hex_registry_block(registry, record.name.text);
    if (*id != HEX_NO_BLOCK) record.name = registry->blocks[*id].name; /* the hash goes by its first spelling */
    if (*id == HEX_OUTSIDE) return hex_fail(error, "\"outside\" names what lies beyond the world; pick another name");
    if (!check_block(block, error) || (*id == HEX_NO_BLOCK && !find_room(registry, block, id, error)) ||
        !describe(registry, block, *id, &record, error))
        return hex_fail_at(error, "block \"%s\"", record.name.text);
    registry->blocks[*id] = record;
    return true;
}

bool hex_registry_add_missing_block(hex_registry *registry, const hex_block_record *block, int32_t *id,
                                    hex_error *error) {
    if (!find_room(registry, &(hex_block){0}, id, error)) return hex_fail_at(error, "block \"%s\"", block->name.text);
    hex_block_record *added = &registry->blocks[*id];
    hex_cell fresh = hex_cell_from_bits(block->properties.fresh_);
    fresh.block = (uint16_t)*id;
    *added = *block;
    added->properties.fresh_ = hex_cell_bits(fresh);
    added->owner = (hex_name){0};
    hex_block_abandon(added);
    return true;
}

static bool put_impurity(hex_registry *registry, const hex_impurity_record *record, int32_t *id, hex_error *error) {
    *id = hex_registry_impurity(registry, record->name.text);
    for (int32_t free_id = 1; !*id && free_id <= HEX_MAX_IMPURITIES; free_id++)
        if (!registry->impurities[free_id].name.text[0]) *id = free_id;
    if (!*id)
        return hex_fail(error, "no room for \"%s\": a world holds at most %d impurities", record->name.text,
                        HEX_MAX_IMPURITIES);
    registry->impurities[*id] = *record;
    return true;
}

bool hex_registry_add_missing_impurity(hex_registry *registry, const hex_impurity_record *impurity, int32_t *id,
                                       hex_error *error) {
    hex_impurity_record added = *impurity;
    hex_impurity_abandon(&added);
    return put_impurity(registry, &added, id, error);
}

bool hex_registry_define_impurity(hex_registry *registry, const hex_impurity *impurity, int32_t *id, hex_error *error) {
    hex_impurity_record record = {0};
    if (!hex_name_init(&record.name, impurity->name, error)) return hex_fail_at(error, "an impurity");
    const int32_t known = hex_registry_impurity(registry, record.name.text);
    if (known) record.name = registry->impurities[known].name; /* the hash goes by its first spelling */
    record.name_hash = hex_name_hash(record.name.text);
    if (!check_range("spread", impurity->spread, HEX_ZERO, 1, error) ||
        !check_range("fade", impurity->fade, 0, 1, error) ||
        (impurity->leaves && !hex_name_init(&record.leaves, impurity->leaves, error)))
        return hex_fail_at(error, "impurity \"%s\"", record.name.text);
    record.color = color_or_default(impurity->color, record.name_hash);
    record.spread = fraction_or(impurity->spread, HEX_ONE);
    record.fade = HEX_FRACTION(impurity->fade);
    return put_impurity(registry, &record, id, error);
}

static int32_t successor(const hex_registry *registry, const hex_name *name) {
    int32_t block = hex_registry_loaded_block(registry, name->text);
    return block == HEX_OUTSIDE ? HEX_NO_BLOCK : block;
}

void hex_registry_link(hex_registry *registry) {
    registry->has_looks = false;
    for (hex_block_record *block = registry->blocks; block < registry->blocks + registry->block_count; block++) {
        registry->has_looks |= hex_goes_by_state(&block->looks);
        block->properties.hot_into = successor(registry, &block->hot_into);
        block->properties.cold_into = successor(registry, &block->cold_into);
    }
    for (int32_t id = 0; id < registry->block_count; id++) {
        hex_block_record *block = &registry->blocks[id];
        hex_properties *own = &block->properties;
        const hex_block_record *colder = &registry->blocks[HEX_MIN(own->cold_into, registry->block_count)];
        /* Latent heat needs a heat at which the block does not turn, and that it does not hold. */
        const int32_t lowest = own->cold_into != HEX_NO_BLOCK ? own->cold_at + 1 : 0,
                      highest = own->hot_into != HEX_NO_BLOCK ? own->hot_at - 1 : HEX_MAX_HEAT;
        const bool can_wait = lowest <= highest && !own->holds_heat;
        own->hot_latent = can_wait && own->hot_into != HEX_NO_BLOCK ? block->latent_heat : 0;
        own->cold_latent = can_wait && colder->properties.hot_into == id ? colder->latent_heat : 0;
    }
}

static bool intern(hex_name *names, int32_t *count, int32_t limit, const char *kind, const char *text, int32_t *id,
                   hex_error *error) {
    hex_name name;
    if (!hex_name_init(&name, text, error)) return hex_fail_at(error, "a %s", kind);
    for (*id = 0; *id < *count; ++*id)
        if (hex_same_name(names[*id].text, name.text)) return true;
    if (*count == limit) return hex_fail(error, "no room for \"%s\": a world holds at most %d %ss", text, limit, kind);
    names[(*count)++] = name;
    return true;
}

bool hex_registry_tag(hex_registry *registry, const char *name, int32_t *id, hex_error *error) {
    return intern(registry->tags, &registry->tag_count, HEX_MAX_TAGS, "tag", name, id, error);
}

bool hex_registry_counter(hex_registry *registry, const char *name, int32_t *id, hex_error *error) {
    return intern(registry->counters, &registry->counter_count, HEX_MAX_COUNTERS, "counter", name, id, error);
}
