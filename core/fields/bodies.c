/* Brings the bodies up to date: takes the changed chunks' pieces and contacts out, finds them anew, and puts them in.
 */
#include "fields/bodies.h"

static void init_plain(hex_runs *runs, uint16_t *label, uint16_t value) {
    for (int row = 0; row < CHUNK_ROWS; row++) {
        runs->starts[row] = 1;
        runs->open[row] = value == WALL ? 0 : UINT32_MAX;
    }
    *label = value;
    runs->labels = label;
}

hex_bodies *hex_bodies_create(const hex_world *world, const bool *levelled) {
    hex_bodies *bodies = hex_new(1, sizeof *bodies);
    bool any = false;
    for (int32_t id = 0; id < world->registry->block_count; id++) {
        const hex_properties *block = &world->registry->blocks[id].properties;
        bool liquid = block->phase == HEX_LIQUID && levelled[id] && id != HEX_AIR;
        bodies->fluids[id] = liquid ? (uint16_t)id : block->phase == HEX_GAS ? HEX_AIR : WALL;
        bodies->weights[id] = liquid ? block->density : 0;
        any |= liquid;
    }
    if (!any) {
        free(bodies);
        return NULL;
    }
    bodies->world = world;
    bodies->maps = hex_new((size_t)world->grid.count, sizeof *bodies->maps);
    init_plain(&bodies->all_wall, &bodies->plain_labels[0], WALL);
    init_plain(&bodies->all_fluid, &bodies->plain_labels[1], 0);
    return bodies;
}

void hex_bodies_note(hex_bodies *bodies, int32_t chunk) {
    if (!bodies->maps[chunk].stale) *HEX_PUSH(bodies->stale_maps) = chunk;
    bodies->maps[chunk].stale = true;
}

static hex_sheet *sheet_of(const hex_bodies *bodies, int32_t sheet) {
    return &bodies->maps[sheet / SHEETS].sheets[sheet % SHEETS];
}

/* A piece that stays, but loses a joint, may have lost its way to the rest of its body. */
static void take_out_sheet(hex_bodies *bodies, int32_t chunk, int which) {
    if (chunk < 0 || bodies->maps[chunk].sheets[which].stale) return;
    hex_sheet *sheet = &bodies->maps[chunk].sheets[which];
    for (uint32_t i = 0; i < sheet->count; i++) {
        hex_contact *contact = &sheet->contacts[i];
        const char *later = (const char *)sheet->contacts[HEX_MIN(i + 8, sheet->count - 1)].link;
        for (size_t at = 0; later && at < sizeof(hex_link); at += 64) __builtin_prefetch(later + at, 1);
        if (contact->link) hex_unfile_contact(bodies, contact);
        for (int end = 0; end < ENDS; end++) {
            hex_piece *piece = contact->ends[end];
            if (piece->doomed) continue;
            hex_list_remove(hex_list_for(contact, end), &contact->of_end[end]);
            if (hex_is_joint(contact)) *HEX_PUSH(bodies->seeds) = piece;
        }
    }
    free(sheet->contacts);
    *sheet = (hex_sheet){.stale = true};
    *HEX_PUSH(bodies->stale_sheets) = chunk * SHEETS + which;
}

static void take_out_map(hex_bodies *bodies, hex_map *map) {
    for (uint32_t i = 0; i < map->piece_count; i++) hex_leave_body(bodies, &map->pieces[i]);
    if (map->runs != &bodies->all_wall && map->runs != &bodies->all_fluid) free(map->runs);
    free(map->pieces);
    map->runs = NULL;
    map->pieces = NULL;
    map->piece_count = 0;
    map->version++;
    map->stale = false;
}

static void take_out(hex_bodies *bodies) {
    const hex_grid *grid = &bodies->world->grid;
    const hex_indices *stale = &bodies->stale_maps;
    for (size_t i = 0; i < stale->count; i++) {
        const hex_map *map = &bodies->maps[stale->items[i]];
        for (uint32_t piece = 0; piece < map->piece_count; piece++) map->pieces[piece].doomed = true;
    }
    for (size_t i = 0; i < stale->count; i++) {
        hex_point at = hex_grid_place(grid, stale->items[i]);
        for (int which = 0; which < SHEETS; which++) {
            hex_point step = hex_sheet_step(which);
            take_out_sheet(bodies, stale->items[i], which);
            take_out_sheet(bodies, hex_grid_index(grid, (hex_point){at.x - step.x, at.y - step.y, at.z - step.z}),
                           which);
        }
    }
    for (size_t i = 0; i < stale->count; i++) take_out_map(bodies, &bodies->maps[stale->items[i]]);
}

static void tell_pieces(const hex_sheet *sheet) {
    for (uint32_t i = 0; i < sheet->count; i++)
        for (int end = 0; end < ENDS; end++)
            hex_list_add(hex_list_for(&sheet->contacts[i], end), &sheet->contacts[i].of_end[end]);
}

static void label_job(void *context, size_t item, int worker) {
    hex_bodies *bodies = context;
    int32_t chunk = bodies->stale_maps.items[item];
    hex_label_chunk(bodies, chunk, &bodies->labellers[worker]);
    hex_find_contacts(bodies, chunk, WITHIN, &bodies->labellers[worker]);
    tell_pieces(&bodies->maps[chunk].sheets[WITHIN]);
}

/* A job takes several sheets, so that a drip's few are not worth a second thread. */
static void contact_job(void *context, size_t item, int worker) {
    hex_bodies *bodies = context;
    for (size_t i = item * 2 * SHEETS; i < HEX_MIN((item + 1) * 2 * SHEETS, bodies->stale_sheets.count); i++) {
        int32_t sheet = bodies->stale_sheets.items[i];
        if (sheet % SHEETS != WITHIN)
            hex_find_contacts(bodies, sheet / SHEETS, sheet % SHEETS, &bodies->labellers[worker]);
    }
}

static void put_in(hex_bodies *bodies) {
    for (size_t i = 0; i < bodies->stale_sheets.count; i++) {
        hex_sheet *sheet = sheet_of(bodies, bodies->stale_sheets.items[i]);
        sheet->stale = false;
        if (bodies->stale_sheets.items[i] % SHEETS != WITHIN) tell_pieces(sheet);
    }
    for (size_t i = 0; i < bodies->stale_maps.count; i++) {
        const hex_map *map = &bodies->maps[bodies->stale_maps.items[i]];
        for (uint32_t k = 0; k < map->piece_count; k++)
            if (!map->pieces[k].body) hex_join(bodies, &map->pieces[k]);
    }
    hex_split(bodies);
    for (size_t i = 0; i < bodies->stale_sheets.count; i++) {
        const hex_sheet *sheet = sheet_of(bodies, bodies->stale_sheets.items[i]);
        for (uint32_t k = 0; k < sheet->count; k++)
            if (!hex_is_joint(&sheet->contacts[k])) hex_file_contact(bodies, &sheet->contacts[k]);
    }
}

void hex_bodies_update(hex_bodies *bodies, hex_pool *pool) {
    if (!bodies->stale_maps.count) return;
    if (bodies->labeller_count < hex_pool_size(pool)) {
        free(bodies->labellers);
        bodies->labeller_count = hex_pool_size(pool);
        bodies->labellers = hex_new((size_t)bodies->labeller_count, sizeof *bodies->labellers);
    }
    take_out(bodies);
    hex_pool_run(pool, bodies->stale_maps.count, label_job, bodies);
    hex_pool_run(pool, (bodies->stale_sheets.count - 1) / ((size_t)2 * SHEETS) + 1, contact_job, bodies);
    put_in(bodies);
    bodies->stale_maps.count = bodies->stale_sheets.count = 0;
}

void hex_bodies_destroy(hex_bodies *bodies) {
    if (!bodies) return;
    for (int32_t chunk = 0; chunk < bodies->world->grid.count; chunk++) hex_bodies_note(bodies, chunk);
    take_out(bodies);
    free(bodies->stale_maps.items);
    free(bodies->stale_sheets.items);
    free(bodies->seeds.items);
    free(bodies->queue.items);
    free(bodies->searches.items);
    free(bodies->labellers);
    hex_stock_finish(&bodies->body_stock);
    hex_stock_finish(&bodies->link_stock);
    free(bodies->links);
    free(bodies->maps);
    free(bodies);
}
