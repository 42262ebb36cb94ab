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
 * layer below the chunk. One that touches anything else gets them all. */
static void measure_layer(const hex_lesser *lesser, const setting *around, int y, uint32_t (*heights)[ENDS]) {
    uint32_t sides[CHUNK_Z], flats[CHUNK_Z], others[CHUNK_Z];
    FOR_WORDS (z) {
        const outlook host = look_round(&around->host, y, z);
        store_words(sides + z, any_side(host));
        store_words(flats + z, host.toward[around->heavy ? HEX_TO_UP : HEX_TO_DOWN]);
        store_words(others + z,
                    any_way(look_round(&around->other_mains, y, z)) | any_way(look_round(&around->other_lesser, y, z)));
    }
    const uint32_t own = 2U << y, under = around->heavy ? own : own >> 1;
    FOR_BITS (z, filled_rows(lesser->cells.rows + (size_t)y * CHUNK_Z)) {
        const uint32_t row = (uint32_t)y * CHUNK_Z + z, starts = lesser->starts.rows[row];
        const uint16_t *label = lesser->labels + lesser->first[row];
        FOR_BITS (x, starts) {
            const uint32_t run = hex_run_from(lesser->cells.rows[row], starts, (int)x);
            const uint32_t both = (run & sides[z] ? own : 0) | (run & others[z] ? UINT32_MAX : 0);
            const uint32_t flat = run & flats[z] ? under : 0;
            heights[*label][HEAVY] |= both | flat;
            heights[*label++][LIGHT] |= both | flat << 1;
        }
    }
}

enum { MOTE, KIN, NOTABLE, SORTS };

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
        FOR_BITS (y, lesser->cells.layers) measure_layer(lesser, &around, (int)y, heights);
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

static void sift(const hex_map *map, const uint32_t *sorts, hex_mask sifted[SORTS]) {
    const hex_lesser *lesser = map->lesser;
    uint32_t found = 0;
    for (uint32_t i = 0; i < lesser->count; i++) found |= 1U << sorts[i];
    FOR_MASK (at) {
        const words cells = load_words(lesser->cells.rows + at), none = {0};
        store_words(sifted[MOTE].rows + at, none);
        store_words(sifted[KIN].rows + at, load_words(map->cells->rows + at) | (found == 1 << KIN ? cells : none));
        store_words(sifted[NOTABLE].rows + at, found == 1 << NOTABLE ? cells : none);
    }
    if (!(found & (found - 1))) return;
    const uint16_t *label = lesser->labels;
    FOR_BITS (y, lesser->cells.layers)
        FOR_BITS (z, filled_rows(lesser->cells.rows + (size_t)y * CHUNK_Z)) {
            const uint32_t row = y * CHUNK_Z + z;
            for (uint32_t starts = lesser->starts.rows[row], left = lesser->cells.rows[row]; left;) {
                starts &= starts - 1;
                const uint32_t run = left & ((starts & -starts) - 1);
                sifted[sorts[*label++]].rows[row] |= run;
                left ^= run;
            }
        }
}

/* Returns whether that has changed them. */
static bool keep_masks(hex_map *map, const hex_mask *kin, const hex_mask *notable) {
    hex_lesser *lesser = map->lesser;
    const bool sifted = lesser->sifted;
    if (sifted && !memcmp(kin, &lesser->kin, sizeof *kin) && !memcmp(notable, &lesser->notable, sizeof *notable))
        return false;
    lesser->kin = *kin;
    lesser->notable = *notable;
    lesser->sifted = true;
    lesser->kin_layers = map->cells->layers;
    lesser->notable_layers = 0;
    FOR_BITS (y, lesser->cells.layers) {
        lesser->kin_layers |= (uint16_t)((filled_rows(kin->rows + (size_t)y * CHUNK_Z) != 0) << y);
        lesser->notable_layers |= (uint16_t)((filled_rows(notable->rows + (size_t)y * CHUNK_Z) != 0) << y);
    }
    return sifted;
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
        hex_mask sifted[SORTS];
        sift(map, sorts, sifted);
        if (keep_masks(map, &sifted[KIN], &sifted[NOTABLE]) && lesser->cells.ways)
            *HEX_PUSH(scratch->news) = (hex_news){chunk, (uint8_t)phase, lesser->cells.ways};
    }
}
