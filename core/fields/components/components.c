/* Creates and destroys the graph of components. */
#include "fields/components/components.h"

static void init_all_cells(hex_cell_set *cells) {
    memset(cells->rows, UINT8_MAX, sizeof cells->rows);
    for (int way = 0; way < ABOVE; way++)
        for (int y = 0; y < CHUNK_Y; y++) cells->faces[way][y] = way < AFTER ? UINT16_MAX : UINT32_MAX;
    cells->layers = UINT16_MAX;
    cells->ways = ALL_WAYS;
}

static void init_labels(hex_components *components, int32_t chunk) {
    const hex_grid *grid = &components->world->grid;
    const hex_point at = hex_grid_place(grid, chunk);
    hex_chunk_labels *labels = &components->by_chunk[chunk];
    labels->origin = (hex_point){at.x * CHUNK_X, at.y * CHUNK_Y, at.z * CHUNK_Z};
    for (int way = 0; way < NEAR; way++) {
        const hex_point step = hex_way_step(way);
        const int32_t other = hex_grid_index(grid, (hex_point){at.x + step.x, at.y + step.y, at.z + step.z});
        labels->near[way] = other < 0 ? grid->count : other;
    }
    for (hex_label_map *map = labels->maps; map < labels->maps + PHASES; map++)
        *map = (hex_label_map){
            .cells = &components->no_cells, .fluid = WALL, .main = {.chunk = chunk, .fluid = WALL, .is_main = true}};
}

static bool is_levelled(const hex_registry *registry, const hex_field_requests *requests, int32_t id) {
    return registry->blocks[id].properties.phase == HEX_LIQUID && requests[id].levels && id != HEX_AIR;
}

hex_components *hex_components_create(const hex_fields *fields) {
    const hex_world *world = fields->world;
    const hex_field_requests *requests = fields->requests;
    const hex_registry *registry = world->registry;
    bool any = false;
    for (int32_t id = 0; id < registry->block_count; id++) any |= is_levelled(registry, requests, id);
    if (!any) return NULL;

    hex_components *components = hex_new(1, sizeof *components);
    components->fields = fields;
    components->world = world;
    components->fluids = hex_new(HEX_NO_BLOCK, sizeof *components->fluids);
    components->weights = hex_new((size_t)registry->block_count, sizeof *components->weights);
    components->flows = hex_new((size_t)registry->block_count, sizeof *components->flows);
    for (int32_t id = 0; id < registry->block_count; id++) {
        const hex_properties *block = &registry->blocks[id].properties;
        const bool liquid = is_levelled(registry, requests, id);
        components->fluids[id] = liquid ? (uint16_t)id : block->phase == HEX_GAS ? HEX_AIR : WALL;
        components->weights[id] = liquid ? block->density : 0;
        components->flows[id] = liquid && requests[id].flows;
        if (components->fluids[id] == WALL) continue;
        hex_phase_blocks *phase_blocks = &components->phase_blocks[liquid ? LIQUID : GAS];
        if (phase_blocks->count++ < FEW_BLOCKS) phase_blocks->blocks[phase_blocks->count - 1] = (uint16_t)id;
    }
    init_all_cells(&components->all_cells);
    components->by_chunk = hex_new((size_t)world->grid.count + 1, sizeof *components->by_chunk);
    for (int32_t chunk = 0; chunk <= world->grid.count; chunk++) init_labels(components, chunk);
    components->stale = hex_new((size_t)world->grid.count + 1, sizeof *components->stale);
    components->stale[world->grid.count] = UINT8_MAX; /* so the outside is never listed */
    return components;
}

void hex_reserve_label_scratches(hex_components *components, int count) {
    if (components->scratch_count >= count) return;
    hex_label_scratch *grown = memset(hex_new_aligned((size_t)count * sizeof *grown), 0, (size_t)count * sizeof *grown);
    if (components->scratches) memcpy(grown, components->scratches, (size_t)components->scratch_count * sizeof *grown);
    free(components->scratches);
    components->scratches = grown;
    components->scratch_count = count;
}

static void finish_map(hex_components *components, hex_label_map *map) {
    if (map->main.component) hex_leave_component(components, &map->main);
    for (uint32_t i = 0; map->minors && i < map->minors->count; i++)
        if (map->minors->locals[i].component) hex_leave_component(components, &map->minors->locals[i]);
    if (map->cells != &components->no_cells && map->cells != &components->all_cells) free(map->cells);
    free(map->minors);
    free(map->old_minors);
    free(map->edges.items);
}

static void finish_scratch(hex_label_scratch *scratch) {
    free(scratch->changes.items);
    free(scratch->leaving.items);
    free(scratch->joining.items);
    free(scratch->seeds.items);
    free(scratch->runs.items);
    free(scratch->fluids.items);
    free(scratch->parents.items);
    free(scratch->edges.items);
    free(scratch->contacts.items);
    free(scratch->touches.items);
    free(scratch->contact_slots.items);
    free(scratch->numbers.items);
}

void hex_components_destroy(hex_components *components) {
    for (hex_chunk_labels *labels = components->by_chunk; labels < components->by_chunk + components->world->grid.count;
         labels++) {
        hex_release_enclosing(components, labels);
        hex_unlink_contacts(components, labels);
        free(labels->contacts);
        for (int phase = 0; phase < PHASES; phase++) finish_map(components, &labels->maps[phase]);
    }
    hex_drop_empty_links(components);
    for (int i = 0; i < components->scratch_count; i++) finish_scratch(&components->scratches[i]);
    hex_object_pool_finish(&components->component_pool);
    hex_object_pool_finish(&components->link_pool);
    free(components->to_label.items);
    free(components->to_join.items);
    free(components->to_contact.items);
    free(components->to_finish.items);
    free(components->active.items);
    free(components->emptied.items);
    free(components->queue.items);
    free(components->neighbours.items);
    free(components->searches.items);
    free(components->scratches);
    free(components->links);
    free(components->stale);
    free(components->by_chunk);
    free(components->flows);
    free(components->weights);
    free(components->fluids);
    free(components);
}
