/* Gives the gas that a step displaces to the places that it leaves dry.
 *
 * A vessel's gas stays in it. Where the step changes a vessel's volume, air comes in as rarefied air, or goes out. */
#include "fields/rigid/rigid.h"

static hex_vessel *vessel_next_to(const hex_rigid *rigid, hex_point at) {
    hex_vessel *vessel = hex_vessel_near_piece(rigid, hex_next_to(at, hex_opposite(rigid->step.direction)));
    const bool has_gas_behind =
        hex_properties_in(&rigid->map, hex_next_to(at, hex_opposite(rigid->step.direction)))->phase == HEX_GAS;
    for (int direction = HEX_TO_SIDE; !vessel && !has_gas_behind && direction <= HEX_TO_DOWN; direction++)
        if (direction != rigid->step.direction) vessel = hex_vessel_near_piece(rigid, hex_next_to(at, direction));
    return vessel;
}

/* Those of no vessel go last. */
static int by_vessel(const void *one, const void *other) {
    const hex_parcel *a = one, *b = other;
    const uint64_t places[2] = {hex_place_number(a->at), hex_place_number(b->at)};
    if (a->vessel != b->vessel) return !b->vessel || (a->vessel && a->vessel < b->vessel) ? -1 : 1;
    return (places[0] > places[1]) - (places[0] < places[1]);
}

static void sort_by_vessels(hex_rigid *rigid) {
    hex_step *step = &rigid->step;
    bool has_any = false;
    FOR_EACH (hex_parcel, gas, step->gases) has_any |= (gas->vessel = hex_vessel_near_piece(rigid, gas->at)) != NULL;
    FOR_EACH (hex_parcel, place, step->dry_places) {
        if (!place->vessel && hex_sparse_has(&step->mask, place->at)) place->vessel = vessel_next_to(rigid, place->at);
        has_any |= place->vessel != NULL;
    }
    if (!has_any) return;
    rigid->piece.reads_far = step->has_vessel = true;
    qsort(step->gases.items, step->gases.count, sizeof(hex_parcel), by_vessel);
    qsort(step->dry_places.items, step->dry_places.count, sizeof(hex_parcel), by_vessel);
}

/* Fills the places of each vessel with its own gas, and leaves the rest of both lists. */
static void match_within_vessels(hex_step *step) {
    size_t gas = 0, place = 0, gases_left = 0, places_left = 0;
    hex_parcel *gases = step->gases.items, *places = step->dry_places.items;
    while (gas < step->gases.count && place < step->dry_places.count) {
        if (gases[gas].vessel == places[place].vessel)
            *HEX_PUSH(step->writes) = (hex_parcel){places[place++].at, gases[gas++].cell, NULL};
        else if (by_vessel(&gases[gas], &places[place]) < 0)
            gases[gases_left++] = gases[gas++];
        else
            places[places_left++] = places[place++];
    }
    while (gas < step->gases.count) gases[gases_left++] = gases[gas++];
    while (place < step->dry_places.count) places[places_left++] = places[place++];
    step->gases.count = gases_left;
    step->dry_places.count = places_left;
}

/* Where the search of one vessel has got to, for rarefied air and for ordinary air. */
typedef struct air_search {
    const hex_vessel *vessel;
    size_t segments[2];
} air_search;

/* Leaves the parcel's cell in the place of some air of its vessel, which it takes instead. */
static bool exchange(hex_rigid *rigid, air_search *search, hex_parcel *parcel, bool rarefied) {
    hex_step *step = &rigid->step;
    for (size_t *next = &search->segments[rarefied]; *next < search->vessel->count; ++*next) {
        const hex_segment segment = rigid->pressure->segments.items[search->vessel->first + *next];
        FOR_BITS (x,
                  segment.cells & ~hex_sparse_row(&step->assigned, segment) & ~hex_sparse_row(&step->mask, segment)) {
            const hex_point at = hex_segment_cell(segment, x);
            const hex_cell air = hex_cell_in(&rigid->map, at);
            if (air.block != HEX_AIR || hex_is_rarefied(air) != rarefied) continue;
            *HEX_PUSH(step->writes) = (hex_parcel){at, parcel->cell, NULL};
            hex_sparse_add(&step->assigned, hex_segment_of(at));
            parcel->cell = air;
            return true;
        }
    }
    return false;
}

/* Rarefied air leaves a vessel first, and then ordinary air. */
static bool take_air(hex_rigid *rigid, air_search *search, hex_parcel *parcel) {
    if (search->vessel != parcel->vessel) *search = (air_search){parcel->vessel, {0, 0}};
    return hex_is_rarefied(parcel->cell) || exchange(rigid, search, parcel, true) || parcel->cell.block == HEX_AIR ||
           exchange(rigid, search, parcel, false);
}

bool hex_plan_gases(hex_rigid *rigid) {
    hex_step *step = &rigid->step;
    step->has_vessel = false;
    if (rigid->pressure && rigid->pressure->vessels.count && step->gases.count) sort_by_vessels(rigid);
    match_within_vessels(step);
    air_search search = {0};
    for (size_t i = 0; i < step->gases.count; i++) {
        hex_parcel *gas = &step->gases.items[i];
        if (step->has_vessel && gas->vessel && !take_air(rigid, &search, gas)) return false;
        if (gas->cell.block == HEX_AIR) gas->cell.stress = step->dry_places.items[i].vessel ? HEX_RAREFIED : 0;
        *HEX_PUSH(step->writes) = (hex_parcel){step->dry_places.items[i].at, gas->cell, NULL};
    }
    return true;
}
