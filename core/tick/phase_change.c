/* Melting, boiling and freezing, the one built-in rule: a block that is hot or cold enough becomes what its properties
 * say. */
#include "tick/tick.h"
#include "variants.h"

/* A liquid boils one unit of heat later for each so many cells of water that the gas over it could hold up. */
enum { PRESSURE_FOR_HEAT = 5 };

/* The neighbours that can take up the impurity of a liquid as it boils: those of that liquid, or else the floor. */
static unsigned ways_to_holders(hex_site *site, hex_cell liquid) {
    unsigned ways = 0;
    HEX_FOR_WAYS (way, HEX_ANY_WAY) {
        const hex_cell other = hex_get(site, hex_toward(way));
        if (other.block == liquid.block && (!other.impurity || other.impurity == liquid.impurity)) ways |= 1U << way;
    }
    const hex_cell floor = hex_get(site, HEX_DOWN);
    const bool stains = hex_properties_of(site, floor.block)->phase == HEX_SOLID && floor.block != HEX_OUTSIDE &&
                        (!floor.impurity || floor.impurity == liquid.impurity);
    return ways ? ways : (unsigned)stains << HEX_TO_DOWN;
}

/* Adds so many units to the holders, or takes them if that is below 0. They must have the room, or the units. */
static void share_out(hex_site *site, unsigned holders, int impurity, int units) {
    while (units && holders) {
        const hex_offset at = hex_pick_way(site, holders);
        HEX_FOR_WAYS (way, holders)
            if (hex_toward(way) == at) holders &= ~(1U << way);
        hex_cell holder = hex_get(site, at);
        const int ratio = HEX_CLAMP(holder.ratio + units, 0, HEX_MAX_RATIO);
        if (ratio == holder.ratio) continue;
        units -= ratio - holder.ratio;
        holder.ratio = ratio & 15;
        holder.impurity = impurity & 15;
        hex_set(site, at, holder);
    }
}

/* The impurity goes to the holders. If they have no room, a whole cell's worth comes out as a crystal, for which the
 * vapour needs a cell of air to go to. With no holder at all, the crystal comes by chance, so that none is lost on
 * average. */
static void boil_off(hex_site *site, hex_cell liquid, hex_cell vapour, int crystal) {
    const unsigned holders = ways_to_holders(site, liquid), air = hex_ways_to_block(site, HEX_HERE, HEX_AIR);
    int room = 0;
    HEX_FOR_WAYS (way, holders) room += HEX_MAX_RATIO - hex_get(site, hex_toward(way)).ratio;
    const bool is_saturated = room <= liquid.ratio;
    if (is_saturated && !air) return;
    vapour.impurity = vapour.ratio = 0;
    if (!is_saturated || (!holders && hex_random(site, HEX_MAX_RATIO) >= liquid.ratio)) {
        share_out(site, holders, liquid.impurity, liquid.ratio);
        hex_set(site, HEX_HERE, vapour);
        return;
    }
    const hex_offset to = air >> HEX_TO_UP & 1 ? HEX_UP : hex_pick_way(site, air);
    share_out(site, holders, liquid.impurity, liquid.ratio - HEX_MAX_RATIO);
    hex_set(site, HEX_HERE, hex_as_block(site, hex_get(site, to), crystal));
    hex_set(site, to, vapour);
}

/* Shares a sum out between a cell's heat, which is as near to `heat` as can be, and its latent heat. */
static hex_cell with_heat(hex_cell cell, int sum, int heat) {
    cell.heat = (int8_t)HEX_CLAMP(heat, 0, HEX_MAX_HEAT);
    cell.spare = (int8_t)HEX_CLAMP(sum - cell.heat, INT8_MIN, INT8_MAX);
    return cell;
}

void hex_change_phase(hex_site *site);

/* The parameters are, for each impurity, the block that it leaves. */
void hex_change_phase(hex_site *site) {
    const hex_cell here = hex_get(site, HEX_HERE);
    const hex_properties *own = hex_properties_of(site, here.block);
    const bool is_hot = here.heat >= own->hot_at && own->hot_into != HEX_NO_BLOCK;
    const int into = is_hot ? own->hot_into : here.heat <= own->cold_at ? own->cold_into : HEX_NO_BLOCK;
    if (into == HEX_NO_BLOCK || into == here.block) return;

    const int latent = is_hot ? own->hot_latent : -own->cold_latent, sum = here.heat + here.spare;
    const int heat = latent ? sum - latent : here.heat;
    if (is_hot ? heat < own->hot_at : heat > own->cold_at) {
        /* An edit or a rule has left it so. The diffusion keeps all others a unit short of turning. */
        hex_set(site, HEX_HERE, with_heat(here, sum, is_hot ? own->hot_at - 1 : own->cold_at + 1));
        return;
    }

    const hex_properties *next = hex_properties_of(site, into);
    const bool boils = is_hot && own->phase == HEX_LIQUID && next->phase == HEX_GAS;
    if (boils && next->expansion > HEX_ONE &&
        (heat - own->hot_at + 1) * PRESSURE_FOR_HEAT * HEX_ONE <= hex_pressure(site, HEX_HERE))
        return;

    /* A liquid that set as it fell would hang there. */
    if (own->phase == HEX_LIQUID && next->phase == HEX_SOLID && hex_gives_way(site, HEX_DOWN)) return;

    const hex_cell turned = with_heat(hex_as_block(site, here, into), sum - latent, heat);
    if (boils && here.impurity && hex_param(site, here.impurity) != HEX_NO_BLOCK)
        boil_off(site, here, turned, hex_param(site, here.impurity));
    else
        hex_set(site, HEX_HERE, turned);
}

extern const hex_kernel_list hex_change_phase_kernels; /* the build generates it from this file, if it can */

hex_bound_rule hex_phase_change_rule(const hex_registry *registry, uint16_t *blocks, uint32_t count) {
#if HEX_HAS_KERNELS
    const hex_kernel *kernel = hex_change_phase_kernels.kernels[0];
#else
    const hex_kernel *kernel = NULL;
#endif
    int32_t *crystals = hex_new(HEX_MAX_IMPURITIES + 1, sizeof *crystals);
    for (int id = 0; id <= HEX_MAX_IMPURITIES; id++) {
        const int32_t block = hex_registry_loaded_block(registry, registry->impurities[id].leaves.text);
        crystals[id] = block == HEX_OUTSIDE ? HEX_NO_BLOCK : block;
    }
    return (hex_bound_rule){.is_hosts = true,
                            .execute = hex_change_phase,
                            .kernel = kernel,
                            .reach = 1,
                            .near = -1,
                            .chance = HEX_ONE,
                            .every = 1,
                            .params = crystals,
                            .param_count = HEX_MAX_IMPURITIES + 1,
                            .blocks = blocks,
                            .block_count = count};
}
