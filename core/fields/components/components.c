/* The life of the bodies, and the notes of what is out of date. */
#include "fields/components/components.h"

static void init_all_cells(hex_cells *cells) {
    memset(cells->rows, UINT8_MAX, sizeof cells->rows);
    for (int way = 0; way < ABOVE; way++)
        for (int y = 0; y < CHUNK_Y; y++) cells->faces[way][y] = way < AFTER ? UINT16_MAX : UINT32_MAX;
    cells->layers = UINT16_MAX;
    cells->ways = ALL_WAYS;
}

static void init_plot(hex_bodies *bodies, int32_t chunk) {
    const hex_grid *grid = &bodies->world->grid;
    const hex_point at = hex_grid_place(grid, chunk);
    hex_plot *plot = &bodies->plots[chunk];
    plot->origin = (hex_point){at.x * CHUNK_X, at.y * CHUNK_Y, at.z * CHUNK_Z};
    for (int way = 0; way < NEAR; way++) {
        const hex_point step = hex_way_step(way);
        const int32_t other = hex_grid_index(grid, (hex_point){at.x + step.x, at.y + step.y, at.z + step.z});
        plot->near[way] = other < 0 ? grid->count : other;
    }
    for (hex_map *map = plot->maps; map < plot->maps + PHASES; map++)
        *map = (hex_map){
            .cells = &bodies->no_cells, .fluid = WALL, .main = {.chunk = chunk, .fluid = WALL, .is_main = true}};
}

static bool is_levelled(const hex_registry *registry, const bool *levelled, int32_t id) {
    return registry->blocks[id].properties.phase == HEX_LIQUID && levelled[id] && id != HEX_AIR;
}

hex_bodies *hex_bodies_create(const hex_world *world, const bool *levelled) {
    const hex_registry *registry = world->registry;
    bool any = false;
    for (int32_t id = 0; id < registry->block_count; id++) any |= is_levelled(registry, levelled, id);
    if (!any) return NULL;

    hex_bodies *bodies = hex_new(1, sizeof *bodies);
    bodies->world = world;
    bodies->fluids = hex_new(HEX_NO_BLOCK, sizeof *bodies->fluids);
    bodies->weights = hex_new((size_t)registry->block_count, sizeof *bodies->weights);
    for (int32_t id = 0; id < registry->block_count; id++) {
        const hex_properties *block = &registry->blocks[id].properties;
        const bool liquid = is_levelled(registry, levelled, id);
        bodies->fluids[id] = liquid ? (uint16_t)id : block->phase == HEX_GAS ? HEX_AIR : WALL;
        bodies->weights[id] = liquid ? block->density : 0;
        if (bodies->fluids[id] == WALL) continue;
        hex_members *members = &bodies->members[liquid ? LIQUID : GAS];
        if (members->count++ < FEW_MEMBERS) members->blocks[members->count - 1] = (uint16_t)id;
    }
    init_all_cells(&bodies->all_cells);
    bodies->plots = hex_new((size_t)world->grid.count + 1, sizeof *bodies->plots);
    for (int32_t chunk = 0; chunk <= world->grid.count; chunk++) init_plot(bodies, chunk);
    bodies->stale = hex_new((size_t)world->grid.count + 1, sizeof *bodies->stale);
    bodies->stale[world->grid.count] = UINT8_MAX; /* so the outside is never listed */
    return bodies;
}

void hex_bodies_note(hex_bodies *bodies, int32_t chunk, uint32_t phases) {
    if (!(bodies->stale[chunk] & BOTH_PHASES * STALE_LABELS)) *HEX_PUSH(bodies->to_label) = chunk;
    bodies->stale[chunk] |= (uint8_t)(phases * STALE_LABELS);
    bodies->gas_awaited &= !(phases >> LIQUID & 1);
}

void hex_note_contacts(hex_bodies *bodies, int32_t chunk, uint32_t ways) {
    FOR_BITS (way, ways | 1U << SELF) {
        const int32_t other = bodies->plots[chunk].near[way];
        if (!(bodies->stale[other] & STALE_CONTACTS)) *HEX_PUSH(bodies->to_contact) = other;
        bodies->stale[other] |= STALE_CONTACTS;
    }
}

static void finish_map(hex_bodies *bodies, hex_map *map) {
    if (map->main.body) hex_leave_body(bodies, &map->main);
    for (uint32_t i = 0; map->lesser && i < map->lesser->count; i++)
        if (map->lesser->pieces[i].body) hex_leave_body(bodies, &map->lesser->pieces[i]);
    if (map->cells != &bodies->no_cells && map->cells != &bodies->all_cells) free(map->cells);
    free(map->lesser);
    free(map->retired);
    free(map->joints.items);
}

static void finish_labeller(hex_labeller *labeller) {
    free(labeller->news.items);
    free(labeller->leavers.items);
    free(labeller->joiners.items);
    free(labeller->seeds.items);
    free(labeller->runs.items);
    free(labeller->fluids.items);
    free(labeller->parents.items);
    free(labeller->joints.items);
    free(labeller->contacts.items);
    free(labeller->touches.items);
    free(labeller->drafts.items);
    free(labeller->numbers.items);
}

void hex_bodies_destroy(hex_bodies *bodies) {
    if (!bodies) return;
    for (hex_plot *plot = bodies->plots; plot < bodies->plots + bodies->world->grid.count; plot++) {
        hex_unfile_hosts(bodies, plot);
        hex_unfile_contacts(bodies, plot);
        free(plot->contacts);
        for (int phase = 0; phase < PHASES; phase++) finish_map(bodies, &plot->maps[phase]);
    }
    hex_drop_empty_links(bodies);
    for (int i = 0; i < bodies->labeller_count; i++) finish_labeller(&bodies->labellers[i]);
    hex_object_pool_finish(&bodies->body_stock);
    hex_object_pool_finish(&bodies->link_stock);
    free(bodies->to_label.items);
    free(bodies->to_join.items);
    free(bodies->to_contact.items);
    free(bodies->to_finish.items);
    free(bodies->stirred.items);
    free(bodies->emptied.items);
    free(bodies->queue.items);
    free(bodies->neighbours.items);
    free(bodies->searches.items);
    free(bodies->labellers);
    free(bodies->links);
    free(bodies->stale);
    free(bodies->plots);
    free(bodies->weights);
    free(bodies->fluids);
    free(bodies);
}
