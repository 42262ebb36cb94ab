/* Melting, boiling and freezing, the one built-in rule: a block that is hot or cold enough becomes what its properties
 * say. */
#include "tick/tick.h"
#include "variants.h"

/* A liquid boils one unit of heat later for each so many cells of water that the gas over it could hold up. */
enum { PRESSURE_FOR_HEAT = 5 };

void hex_change_phase(hex_site *site);

void hex_change_phase(hex_site *site) {
    const hex_cell here = hex_get(site, HEX_HERE);
    const hex_properties *own = hex_properties_of(site, here.block);
    int into = here.heat >= own->hot_at ? own->hot_into : HEX_NO_BLOCK;
    if (into == HEX_NO_BLOCK && here.heat <= own->cold_at) into = own->cold_into;
    if (into == HEX_NO_BLOCK || into == here.block) return;

    if (here.heat >= own->hot_at && own->phase == HEX_LIQUID && hex_properties_of(site, into)->expansion > HEX_ONE &&
        (here.heat - own->hot_at + 1) * PRESSURE_FOR_HEAT * HEX_ONE <= hex_pressure(site, HEX_HERE))
        return;

    /* A liquid that set as it fell would hang there. */
    bool sets = own->phase == HEX_LIQUID && hex_properties_of(site, into)->phase == HEX_SOLID;
    if (!sets || !hex_gives_way(site, HEX_DOWN)) hex_become(site, HEX_HERE, into);
}

extern const hex_kernel_list hex_change_phase_kernels; /* the build generates it from this file, if it can */

hex_bound_rule hex_phase_change_rule(uint16_t *blocks, uint32_t count) {
#if HEX_HAS_KERNELS
    const hex_kernel *kernel = hex_change_phase_kernels.kernels[0];
#else
    const hex_kernel *kernel = NULL;
#endif
    return (hex_bound_rule){.is_hosts = true,
                            .execute = hex_change_phase,
                            .kernel = kernel,
                            .reach = 1,
                            .near = -1,
                            .chance = HEX_ONE,
                            .every = 1,
                            .blocks = blocks,
                            .block_count = count};
}
