/* Has a rule's kernel work out all that it can ahead of the ticks, for one block. */
#include "tick/state.h"

hex_kernel_settings hex_settings_for_kernel(const hex_sim *sim, const hex_bound_rule *rule, int32_t block) {
    const hex_registry *registry = sim->world->registry;
    const hex_point size = sim->world->grid.size;
    return (hex_kernel_settings){.params = rule->params,
                                 .blocks = (const char *)registry->blocks,
                                 .block_count = (uint32_t)registry->block_count,
                                 .block_stride = sizeof(hex_block_record),
                                 .tags_offset = offsetof(hex_block_record, tags),
                                 .name_offset = offsetof(hex_block_record, name),
                                 .impurities = sim->named_impurities,
                                 .block = block,
                                 .size = {size.x, size.y, size.z},
                                 .gravity = registry->physics.gravity};
}

/* A look-up takes a shuffle for each page of ids that is not all 0. */
static void clear_pages(hex_block_table *table, const hex_registry *registry) {
    const uint8_t outside = table->entries[HEX_OUTSIDE];
    uint32_t pages = 0;
    for (uint32_t id = 0; id < TABLE_BLOCKS; id++) {
        table->entries[id] = hex_registry_has_block(registry, id) ? table->entries[id] ^ outside : 0;
        pages |= (uint32_t)(id >= TABLE_PAGE && table->entries[id]) << id / TABLE_PAGE;
    }
    memset(table->outside, outside, sizeof table->outside);
    memset(table->second, pages ? __builtin_ctz(pages) * TABLE_PAGE : TABLE_PAGE, sizeof table->second);
    table->further_pages = pages & (pages - 1);
}

void *hex_prepare_constants(const hex_sim *sim, const hex_bound_rule *rule, int32_t block) {
    if (!rule->kernel || block >= TABLE_BLOCKS) return NULL;
    const hex_kernel_settings settings = hex_settings_for_kernel(sim, rule, block);
    hex_block_table *tables = hex_new_aligned(rule->kernel->constants_size);
    rule->kernel->prepare(tables, &settings);
    for (uint32_t i = 0; i < rule->kernel->table_count; i++) clear_pages(&tables[i], sim->world->registry);
    return tables;
}

bool hex_kernel_runs_on(const hex_kernel *kernel, hex_simd simd) { return kernel->variants[simd]; }
