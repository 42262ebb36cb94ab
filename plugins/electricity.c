/* Electricity: a conductor's state is its voltage, which falls by each cell's resistance on the way from a source.
 * Batteries, gates and sensors are the sources; switches and heaters are here too. */
#include <hexworld/plugin.h>

enum { RESISTANCE, VOLTAGE, GATE, INPUT, SENSES_TOUCH, SENSES_LIGHT, HEATER, LOOSE, SWITCH_OFF, SWITCH_ON, GATE_SPEED };

#define TAG(tag, what) \
    { .name = (tag), .type = HEX_TAG, .text = (tag), .help = (what) }

static const hex_parameter params[] = {
    [RESISTANCE] = TAG("resistance", "The tag of what conducts: the voltage that is lost in a cell of it."),
    [VOLTAGE] = TAG("voltage", "The tag of a battery: the voltage that it gives, up to 250."),
    [GATE] = TAG("gate", "The tag of a gate: 1 is live when an input is, and -1 when none is."),
    [INPUT] = TAG("input", "The tag of a gate's inputs."),
    [SENSES_TOUCH] = TAG("senses_touch", "The tag of what is live while something that can move touches it."),
    [SENSES_LIGHT] = TAG("senses_light", "The tag that says in how much light a block is live."),
    [HEATER] = TAG("heater", "The tag that says what heat a block has while it is live."),
    [LOOSE] = TAG("loose", "The tag of further blocks that a touch sensor feels, such as agents."),
    [SWITCH_OFF] = {.name = "switch_off", .type = HEX_BLOCK, .text = "switch_off", .help = "An open switch."},
    [SWITCH_ON] = {.name = "switch_on", .type = HEX_BLOCK, .text = "switch_on", .help = "A closed one."},
    [GATE_SPEED] = {.name = "gate_speed",
                    .type = HEX_DECIMAL,
                    .value = 0.5,
                    .min = 0.01,
                    .max = 1,
                    .help = "The chance, each tick, that a gate which is due comes on. Below 1, latches settle."},
};

/* A cell that loses its supply counts down from FADING before it can be live again. By then the cells that it fed have
 * gone out too, so they cannot feed it back, and a cut wire dies at a cell a tick. FLIPPED is for switches. */
enum { FADING = 2, FULL = 250, FLIPPED = 255 };

static int tag_of(hex_site *site, hex_cell cell, int param) {
    return hex_tag_of(site, cell.block, hex_param(site, param));
}

static int voltage_of(hex_site *site, hex_cell cell) {
    return cell.state > FADING && cell.state <= FULL && tag_of(site, cell, RESISTANCE) > 0 ? cell.state : 0;
}

/* The flip runs through all the touching cells of a switch. Returns whether this one has a part in it. */
static bool flips(hex_site *site, hex_cell here, int into) {
    if (into == HEX_NO_BLOCK) return false;
    if (here.state == FLIPPED) {
        hex_become(site, HEX_HERE, into);
        return true;
    }
    bool is_next = false;
    HEX_FOR_WAYS (way, hex_ways_to_block(site, HEX_HERE, here.block))
        is_next |= hex_get(site, hex_toward(way)).state == FLIPPED;
    here.state = FLIPPED;
    if (is_next) hex_set(site, HEX_HERE, here);
    return is_next;
}

static bool is_touched(hex_site *site) {
    bool touched = false;
    HEX_FOR_WAYS (way, HEX_ANY_WAY) {
        const hex_cell other = hex_get(site, hex_toward(way));
        touched |= hex_properties_of(site, other.block)->solid >= HEX_LOOSE || tag_of(site, other, LOOSE);
    }
    return touched;
}

static int own_voltage(hex_site *site, hex_cell here) {
    const int voltage = tag_of(site, here, VOLTAGE), light = tag_of(site, here, SENSES_LIGHT);
    if (tag_of(site, here, SENSES_TOUCH) && is_touched(site)) return FULL;
    if (light > 0 && hex_light(site, HEX_HERE) >= light) return FULL;
    return voltage < 0 ? 0 : voltage < FULL ? voltage : FULL;
}

/* An input takes nothing from a gate, which is what gives a gate its direction. */
static int voltage_from_around(hex_site *site, hex_cell here) {
    int states = 0, most = 0;
    HEX_FOR_WAYS (way, HEX_ANY_WAY) states |= hex_get(site, hex_toward(way)).state;
    if (!states) return 0; /* as in all of a lake */
    HEX_FOR_WAYS (way, HEX_ANY_WAY) {
        const hex_cell other = hex_get(site, hex_toward(way));
        const int voltage = tag_of(site, here, INPUT) && tag_of(site, other, GATE) ? 0 : voltage_of(site, other);
        most = voltage > most ? voltage : most;
    }
    const int resistance = tag_of(site, here, RESISTANCE);
    return resistance > 0 && most > resistance ? most - resistance : 0;
}

/* A cell of a gate that touches no input only conducts, so a gate may be painted thick. */
static int supply(hex_site *site, hex_cell here) {
    const int gate = tag_of(site, here, GATE);
    const unsigned inputs = gate ? hex_ways_to_tag(site, HEX_HERE, hex_param(site, INPUT)) : 0;
    if (!inputs) {
        const int own = own_voltage(site, here), around = voltage_from_around(site, here);
        return own > around ? own : around;
    }
    bool is_fed = false;
    HEX_FOR_WAYS (way, inputs) is_fed |= voltage_of(site, hex_get(site, hex_toward(way))) > 0;
    if (is_fed != (gate > 0)) return 0;
    return here.state || hex_chance(site, hex_param(site, GATE_SPEED)) ? FULL : 0;
}

static void conduct(hex_site *site) {
    hex_cell here = hex_get(site, HEX_HERE);
    if (here.block == hex_param(site, SWITCH_ON) && flips(site, here, hex_param(site, SWITCH_OFF))) return;
    int state = here.state - 1;
    if (!here.state || here.state > FADING) {
        const int voltage = supply(site, here);
        state = voltage < here.state ? FADING : voltage > FADING ? voltage : 0;
    }
    if (state == here.state) return;
    here.state = (uint8_t)state;
    hex_set(site, HEX_HERE, here);
}

static void close_switch(hex_site *site) { flips(site, hex_get(site, HEX_HERE), hex_param(site, SWITCH_ON)); }

static void warm(hex_site *site) {
    hex_cell here = hex_get(site, HEX_HERE);
    const int wanted = tag_of(site, here, HEATER), heat = wanted < 0              ? 0
                                                          : wanted < HEX_MAX_HEAT ? wanted
                                                                                  : HEX_MAX_HEAT;
    if (!voltage_of(site, here) || here.heat == heat) return;
    here.heat = (int8_t)heat;
    hex_set(site, HEX_HERE, here);
}

static const hex_rule rules[] = {{.name = "switch", .execute = close_switch, .applies_to = "switch_off"},
                                 {.name = "heater", .execute = warm, .applies_to = "heater"}};

/* Its priority lets whatever moves a conductor go first. */
HEX_PLUGIN(.execute = conduct, .applies_to = "resistance", .priority = -1, .params = HEX_LIST(params),
           .rules = HEX_LIST(rules), .help = "Conductors carry a voltage from batteries, gates and sensors.");
