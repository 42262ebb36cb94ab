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
static void take_out_contact(hex_bodies *bodies, hex_contact *contact, const hex_map *staying) {
    if (contact->link) hex_unfile_contact(bodies, contact);
    for (int end = 0; staying && end < ENDS; end++) {
        hex_piece *piece = contact->ends[end];
        if ((uintptr_t)piece - (uintptr_t)staying->pieces >= staying->piece_count * sizeof *piece) continue;
        hex_list_remove(hex_list_for(contact, end), &contact->of_end[end]);
        if (hex_is_joint(contact)) *HEX_PUSH(bodies->seeds) = piece;
    }
}

/* One of the sheet's two chunks is stale, and `other` is the other one. Either may be past the world's edge. */
static void take_out_sheet(hex_bodies *bodies, int32_t chunk, int which, int32_t other) {
    if (chunk < 0 || other < 0 || bodies->maps[chunk].sheets[which].stale) return;
    hex_sheet *sheet = &bodies->maps[chunk].sheets[which];
    const hex_map *staying = bodies->maps[other].stale ? NULL : &bodies->maps[other];
    for (uint32_t i = 0; i < sheet->count; i++) {
        const char *later = (const char *)sheet->contacts[HEX_MIN(i + 8, sheet->count - 1)].link;
        for (size_t at = 0; later && at < sizeof(hex_link); at += 64) __builtin_prefetch(later + at, 1);
        take_out_contact(bodies, &sheet->contacts[i], staying);
    }
    free(sheet->contacts);
    *sheet = (hex_sheet){.stale = which != WITHIN};
    if (which != WITHIN) *HEX_PUSH(bodies->stale_borders) = chunk * SHEETS + which;
}

static void take_out_map(hex_bodies *bodies, hex_map *map) {
    for (uint32_t i = 0; i < map->piece_count; i++) hex_leave_body(bodies, &map->pieces[i]);
    if (map->runs != &bodies->all_wall && map->runs != &bodies->all_fluid) free(map->runs);
    free(map->pieces);
    map->runs = NULL;
    map->pieces = NULL;
    map->piece_count = 0;
    map->version++;
}

static void take_out(hex_bodies *bodies) {
    const hex_grid *grid = &bodies->world->grid;
    for (size_t i = 0; i < bodies->stale_maps.count; i++) {
        const int32_t chunk = bodies->stale_maps.items[i];
        const hex_point at = hex_grid_place(grid, chunk);
        for (int which = 0; which < SHEETS; which++) {
            hex_point step = hex_sheet_step(which);
            int32_t ahead = hex_grid_index(grid, (hex_point){at.x + step.x, at.y + step.y, at.z + step.z});
            int32_t behind = hex_grid_index(grid, (hex_point){at.x - step.x, at.y - step.y, at.z - step.z});
            take_out_sheet(bodies, chunk, which, ahead);
            take_out_sheet(bodies, behind, which, behind);
        }
        take_out_map(bodies, &bodies->maps[chunk]);
    }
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

/* A job takes several borders, so that a drip's few are not worth a second thread. */
enum { BORDERS_IN_JOB = 8 };

static void border_job(void *context, size_t item, int worker) {
    hex_bodies *bodies = context;
    for (size_t i = item * BORDERS_IN_JOB; i < HEX_MIN((item + 1) * BORDERS_IN_JOB, bodies->stale_borders.count); i++) {
        int32_t sheet = bodies->stale_borders.items[i];
        hex_find_contacts(bodies, sheet / SHEETS, sheet % SHEETS, &bodies->labellers[worker]);
    }
}

static void file_sheet(hex_bodies *bodies, const hex_sheet *sheet) {
    for (uint32_t i = 0; i < sheet->count; i++)
        if (!hex_is_joint(&sheet->contacts[i])) hex_file_contact(bodies, &sheet->contacts[i]);
}

static void put_in(hex_bodies *bodies) {
    const hex_indices *borders = &bodies->stale_borders;
    for (size_t i = 0; i < borders->count; i++) tell_pieces(sheet_of(bodies, borders->items[i]));
    for (size_t i = 0; i < bodies->stale_maps.count; i++) {
        hex_map *map = &bodies->maps[bodies->stale_maps.items[i]];
        for (uint32_t k = 0; k < map->piece_count; k++)
            if (!map->pieces[k].body) hex_join(bodies, &map->pieces[k]);
        file_sheet(bodies, &map->sheets[WITHIN]);
        map->stale = false;
    }
    hex_split(bodies);
    for (size_t i = 0; i < borders->count; i++) {
        file_sheet(bodies, sheet_of(bodies, borders->items[i]));
        sheet_of(bodies, borders->items[i])->stale = false;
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
    hex_pool_run(pool, (bodies->stale_borders.count + BORDERS_IN_JOB - 1) / BORDERS_IN_JOB, border_job, bodies);
    put_in(bodies);
    bodies->stale_maps.count = bodies->stale_borders.count = 0;
}

void hex_bodies_destroy(hex_bodies *bodies) {
    if (!bodies) return;
    for (int32_t chunk = 0; chunk < bodies->world->grid.count; chunk++) hex_bodies_note(bodies, chunk);
    take_out(bodies);
    free(bodies->stale_maps.items);
    free(bodies->stale_borders.items);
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
