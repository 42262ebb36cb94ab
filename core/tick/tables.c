/* Lays the blocks' properties out as tables of bytes, each when it is first needed. */
#include "tick/tables.h"

#include "base/memory.h"

static int32_t entry_of(const hex_block_record *other, int plane, int32_t own_density) {
    const int32_t phase = other->properties.phase, density = other->properties.density;
    switch (plane) {
    case HEX_PLANE_PHASE_: return phase;
    case HEX_PLANE_GIVES_WAY_: return -(phase == HEX_GAS || (phase == HEX_LIQUID && density < own_density));
    case HEX_PLANE_DENSER_: return -(density > own_density);
    default: return plane - HEX_PLANE_TAGS_ < HEX_MAX_TAGS ? other->tags[plane - HEX_PLANE_TAGS_] : 0;
    }
}

const hex_table *hex_table_for(hex_tables *tables, const hex_registry *registry, int plane, int32_t block) {
    hex_table *table = plane == HEX_PLANE_PHASE_       ? &tables->phases
                       : plane == HEX_PLANE_GIVES_WAY_ ? &tables->gives_way[block]
                       : plane == HEX_PLANE_DENSER_    ? &tables->denser[block]
                                                       : &tables->tags[plane - HEX_PLANE_TAGS_];
    for (int id = 0; !table->made && id < HEX_TABLED_BLOCKS; id++) {
        const int32_t entry = entry_of(&registry->blocks[id], plane, registry->blocks[block].properties.density);
        table->bytes[id] = (uint8_t)HEX_CLAMP(entry, INT8_MIN, INT8_MAX);
        table->pages |= (uint16_t)((entry != 0) << id / HEX_TABLE_PAGE);
    }
    table->made = true;
    return table;
}
