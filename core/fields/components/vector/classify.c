/* Sifts a chunk's lesser pieces, so that few are left whose contacts must be found run by run.
 *
 * Kin are in the same body as the main piece, and count as part of it. Motes are the drops and bubbles that lie in one
 * chunk, touch only one body, their host, and are even with it. They can take part in no trade. All that levelling
 * needs to know is that the host has one more neighbour, so they get no body, no contact and no link. */
#include "fields/vector/passes.h"

/* What surrounds the lesser pieces of one map. */
typedef struct setting {
    expanse host, other_mains, other_lesser;
    bool heavy; /* the pieces are liquid, and the host is gas */
} setting;

static void look_at(const hex_bodies *bodies, const hex_plot *plot, const hex_body *host, setting *around) {
    around->heavy = host->fluid == HEX_AIR;
    for (int way = 0; way < NEAR; way++) {
        const hex_map *map = hex_map_near(bodies, plot, way, around->heavy ? GAS : LIQUID);
        around->host.rows[way] = (map->main.body == host ? map->cells : &bodies->no_cells)->rows;
        around->other_mains.rows[way] = (map->main.body == host ? &bodies->no_cells : map->cells)->rows;
        around->other_lesser.rows[way] = hex_lesser_cells(bodies, map)->rows;
    }
}

/* Gives each piece the heights of the heavy and the light cells where it touches the host, as bits from 0 for the
 * layer below the chunk. One that touches anything else gets them all. It takes the layer of a run that is
 * the first there, and returns the run after its last. */
static const hex_run *measure_layer(const hex_lesser *lesser, const setting *around, const hex_run *run,
                                    uint32_t (*heights)[ENDS]) {
    const int y = run->row / CHUNK_Z;
    uint32_t sides[CHUNK_Z], flats[CHUNK_Z], others[CHUNK_Z];
    FOR_WORDS (z) {
        const outlook host = look_round(&around->host, y, z);
        store_words(sides + z, any_side(host));
        store_words(flats + z, host.toward[around->heavy ? HEX_TO_UP : HEX_TO_DOWN]);
        store_words(others + z,
                    any_way(look_round(&around->other_mains, y, z)) | any_way(look_round(&around->other_lesser, y, z)));
    }
    const uint32_t own = 2U << y, under = around->heavy ? own : own >> 1;
    for (; run < lesser->runs + lesser->run_count && run->row / CHUNK_Z == y; run++) {
        const int z = run->row % CHUNK_Z;
        const uint32_t both = (run->cells & sides[z] ? own : 0) | (run->cells & others[z] ? UINT32_MAX : 0);
        const uint32_t flat = run->cells & flats[z] ? under : 0;
        heights[run->label][HEAVY] |= both | flat;
        heights[run->label][LIGHT] |= both | flat << 1;
    }
    return run;
}

enum { MOTE, KIN, NOTABLE };

static uint32_t sort_of(const hex_map *map, const hex_piece *piece, bool mote) {
    return mote ? MOTE : piece->body == map->main.body ? KIN : NOTABLE;
}

/* Gives each piece its sort. Returns whether a mote touches the host, which may be null. */
static bool sort_pieces(const hex_bodies *bodies, const hex_plot *plot, const hex_map *map, const hex_body *host,
                        uint32_t *sorts) {
    const hex_lesser *lesser = map->lesser;
    uint32_t(*heights)[ENDS] = (void *)(sorts + lesser->count);
    memset(heights, host ? 0 : UINT8_MAX, lesser->count * sizeof *heights);
    if (host) {
        setting around;
        look_at(bodies, plot, host, &around);
        for (const hex_run *run = lesser->runs; run < lesser->runs + lesser->run_count;)
            run = measure_layer(lesser, &around, run, heights);
    }
    bool hosted = false;
    for (uint32_t i = 0; i < lesser->count; i++) {
        const uint32_t heavy = heights[i][HEAVY], light = heights[i][LIGHT];
        const bool mote = !lesser->pieces[i].first_joint & !(heavy & (-light ^ light));
        sorts[i] = sort_of(map, &lesser->pieces[i], mote);
        hosted |= mote & (heavy != 0);
    }
    return hosted;
}

/* Between the ticks of the longer rings no host is needed, and a sheet is as good as a mote. */
static void sort_without_sheets(const hex_map *map, uint32_t *sorts) {
    for (uint32_t i = 0; i < map->lesser->count; i++) {
        const hex_piece *piece = &map->lesser->pieces[i];
        sorts[i] = sort_of(map, piece, piece->body ? hex_is_sheet(piece->body) : !hex_is_tall(piece));
    }
}

/* Fills in the map's masks from its pieces' sorts. */
static void sift(const hex_map *map, const uint32_t *sorts) {
    hex_lesser *lesser = map->lesser;
    memcpy(lesser->kin.rows, map->cells->rows, sizeof lesser->kin.rows);
    lesser->notable = (hex_mask){0};
    uint32_t kin_layers = map->cells->layers, notable_layers = 0;
    for (const hex_run *run = lesser->runs, *end = run + lesser->run_count; run < end; run++) {
        const uint32_t kin = sorts[run->label] == KIN, notable = sorts[run->label] == NOTABLE;
        lesser->kin.rows[run->row] |= run->cells & -kin;
        lesser->notable.rows[run->row] |= run->cells & -notable;
        kin_layers |= kin << run->row / CHUNK_Z;
        notable_layers |= notable << run->row / CHUNK_Z;
    }
    lesser->kin_layers = (uint16_t)kin_layers;
    lesser->notable_layers = (uint16_t)notable_layers;
    lesser->sifted = true;
}

/* Returns whether a piece had another sort before. */
static bool keep_sorts(hex_lesser *lesser, const uint32_t *sorts) {
    bool changed = false;
    for (uint32_t i = 0; i < lesser->count; i++) {
        changed |= lesser->pieces[i].sort != sorts[i];
        lesser->pieces[i].sort = (uint8_t)sorts[i];
    }
    return changed;
}

/* The other phase's main piece, if the lesser ones here can touch no third fluid, and the liquid has a weight. */
static hex_body *host_for(const hex_bodies *bodies, const hex_plot *plot, int phase) {
    const uint16_t liquid = plot->maps[LIQUID].main.fluid;
    if (liquid == WALL || !bodies->weights[liquid] || (phase == LIQUID && liquids_meet(bodies, plot))) return NULL;
    return plot->maps[!phase].main.body;
}

void ISA(hex_find_motes)(hex_bodies *bodies, int32_t chunk, hex_labeller *scratch) {
    hex_plot *plot = &bodies->plots[chunk];
    for (int phase = 0; phase < PHASES; phase++) {
        hex_lesser *lesser = plot->maps[phase].lesser;
        if (!lesser) continue;
        hex_map *map = &plot->maps[phase];
        uint32_t *sorts = HEX_RESERVE(scratch->numbers, (size_t)lesser->count * (1 + ENDS));
        hex_body *host = bodies->with_sheets ? host_for(bodies, plot, phase) : NULL;
        if (!bodies->with_sheets)
            sort_without_sheets(map, sorts);
        else if (sort_pieces(bodies, plot, map, host, sorts))
            plot->hosts[phase] = host;
        const bool changed = keep_sorts(lesser, sorts);
        if (changed && lesser->sifted && lesser->cells.ways)
            *HEX_PUSH(scratch->news) = (hex_news){chunk, (uint8_t)phase, lesser->cells.ways};
        if (changed || !lesser->sifted) sift(map, sorts);
    }
}
