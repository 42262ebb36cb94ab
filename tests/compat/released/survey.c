/* Uses all that revision REVISION of the plugin header offers, and folds what it reads into the world.
 * The folders beside it are that header as it was released, and are never edited. */
#include <hexworld/plugin.h>

#ifndef REVISION
#define REVISION 3
#endif

enum { DEPTH, LIVELY, SHARE, SLATE, SOOT, GRIT, VISITS };
static const hex_parameter params[] = {{.name = "depth", .value = 3, .min = 1, .max = 9, .help = "any number"},
                                       {.name = "lively", .type = HEX_BOOLEAN, .value = 1},
                                       {.name = "share", .type = HEX_DECIMAL, .value = 0.25},
                                       {.name = "slate", .type = HEX_BLOCK, .text = "slate"},
                                       {.name = "soot", .type = HEX_IMPURITY, .text = "soot"},
                                       {.name = "grit", .type = HEX_TAG, .text = "grit"},
                                       {.name = "visits", .type = HEX_COUNTER, .text = "visits"}};

#if REVISION >= 2
#define SINCE_2(...) __VA_ARGS__
#else
#define SINCE_2(...)
#endif

static const hex_tag tags[] = {{"grit", 5}, {"shine", 6}};
static const hex_block blocks[] = {
    {.name = "probe", .id = 300, .density = 77, .color = 0x123456, .glow = 0.5, .state = 9, .tags = HEX_LIST(tags)},
    {.name = "grain", .phase = HEX_LIQUID, .opacity = 0.25, .heat = HEX_ZERO, SINCE_2(.fluidity = 0.5)},
    {.name = "slate",
     .heat = 33,
     SINCE_2(.conductivity = 0.75, .cooling = 0.5, .hot_into = "grain", .hot_at = 49, .cold_into = "probe",
             .cold_at = 12)},
    {.name = "ember", SINCE_2(.holds_heat = true)}};
static const hex_impurity impurities[] = {{.name = "dust", .color = 1},
                                          {.name = "soot", SINCE_2(.spread = 0.5, .fade = 0.125)}};

static void fold(uint32_t *sum, const int64_t *values, size_t size) {
    for (size_t i = 0; i < size / sizeof *values; i++) *sum = (*sum + (uint32_t)values[i]) * 2654435761U + (*sum >> 15);
}
#define FOLD(sum, ...) fold(sum, (const int64_t[]){__VA_ARGS__}, sizeof((const int64_t[]){__VA_ARGS__}))

static void survey(hex_site *site) {
    hex_offset at = 2 * hex_side(hex_random(site, HEX_SIDES)) + HEX_DOWN;
    hex_cell cell = hex_get(site, at), self = hex_get(site, HEX_HERE);
    const hex_properties *block = hex_properties_of(site, cell.block);
    hex_point here = hex_position(site), size = hex_world_size(site);
    uint32_t sum = self.state;
    FOLD(&sum, cell.block, cell.impurity, cell.ratio, cell.stress, cell.heat, cell.direction, cell.state);
    FOLD(&sum, block->phase, block->density, block->color, block->opacity, block->glow);
    FOLD(&sum, here.x, here.y, here.z, size.x, size.y, size.z, hex_tag_of(site, cell.block, hex_param(site, GRIT)));
    FOLD(&sum, (int64_t)hex_cell_bits(hex_fresh(site, cell.block)));
    for (int i = DEPTH; i <= SOOT; i++) FOLD(&sum, hex_param(site, i));
    FOLD(&sum, (int64_t)hex_tick(site), hex_random(site, 1000));
#if REVISION >= 2
    FOLD(&sum, block->holds_heat, block->conductivity, block->cooling, block->fluidity, block->hot_at, block->hot_into,
         block->cold_at, block->cold_into, hex_stress(site, at), hex_blocks_within(site, 2, HEX_AIR));
    if (hex_tick(site) == 3) hex_log(site, "%u", sum);
#endif
#if REVISION >= 3
    FOLD(&sum, hex_flow(site, at, self.state), hex_flow_speed(site, at), hex_downstream(site, at), HEX_HELD,
         HEX_THROW_STEPS);
#endif
    self.state = (uint8_t)(sum >> 24);
    self.stress = (int8_t)(sum >> 18 & 63);
    hex_count(site, hex_param(site, VISITS), 1 + self.state % 3);
    if (hex_chance(site, hex_param(site, SHARE))) {
        hex_move(site, at, self);
    } else if (self.state < 16) {
        hex_swap(site, HEX_UP);
    } else {
        hex_set(site, HEX_HERE, self);
        if (self.state > 250) hex_become(site, at, hex_param(site, SLATE));
    }
}

static void drift(hex_site *site) {
    if (hex_get(site, HEX_DOWN).block == HEX_AIR)
        hex_swap(site, HEX_DOWN);
    else if (hex_get(site, HEX_UP).block == HEX_AIR && hex_chance(site, 0.25))
        hex_become(site, HEX_HERE, HEX_AIR);
}

static void wear(hex_site *site) { hex_become(site, HEX_UP, HEX_AIR); }

static const hex_rule rules[] = {
    {.name = "drift", .block = "grain", .execute = drift, SINCE_2(.levels = true)},
    {.name = "wear", .block = "slate", .execute = wear, .priority = 3, .near = "probe", .chance = 0.5, .every = 3}};

HEX_PLUGIN(.block = "probe", .execute = survey, .reach = 2, .priority = 1, .chance = 0.875, .every = 2,
           .params = HEX_LIST(params), .blocks = HEX_LIST(blocks), .impurities = HEX_LIST(impurities),
           .rules = HEX_LIST(rules), .help = "Reads everything.");
