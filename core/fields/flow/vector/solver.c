/* One step of the shallow-water equations on a tile, by finite volumes.
 *
 * Each column works out its six sides against every sheet, so an edge is worked out twice, alike, and a job writes only
 * its own tile. */
#include "fields/flow/vector/open_water.h"

enum {
    /* Slow water loses 1/DAMPING_TICKS of its speed in a tick, and faster water no more than it does at this speed. */
    DAMPING_TICKS = 256,
    DAMPED_SPEED = SOLVER_SPEED / 16,
    STICKING = SOLVER_SPEED / FINE_CELL / 2 + 2, /* lost in each tick: just enough to show in a record */
    DRAG_PER_COEFFICIENT = 25,                   /* the rule's `drag` over the bed's drag coefficient */
    CARRIED_BITS = 10
};

typedef struct solver {
    constants constants;
    const hex_flow *flow;
    hex_flow_tile *tile;
    const uint64_t *wet; /* for each sheet, as its `present` */
    int from;            /* the state that is read */
} solver;

HEX_INLINE columns load_columns(const hex_sheet *sheet, int from, int at, bool mixed) {
    const hex_solver_state *state = &sheet->states[from];
    columns found = {.floor = load_ints(sheet->floors + at),
                     .ceiling = load_ints(sheet->ceilings + at),
                     .traits = load_ints(sheet->traits + at),
                     .depth = load_ints(state->depths + at),
                     .speeds = {load_ints(state->speeds[0] + at), load_ints(state->speeds[1] + at)},
                     .liquid = mixed ? load_ints(state->liquids + at) : (ints){0}};
    found.level = found.floor + found.depth;
    found.speeds[2] = found.speeds[1] - found.speeds[0];
    return found;
}

HEX_INLINE ints sea_inflow(const hex_flow *flow, const columns *own, bool mixed) {
    const ints rate = own->traits >> SEA_SHIFT & ~has(own->traits, PUT_OFF | DRAINING);
    const ints level = least(most(ints_of((flow->physics.sea_level + 1) * FINE_CELL), own->floor), own->ceiling);
    const ints alike = mixed ? (own->liquid == flow->kinds[flow->physics.sea_block]) | (own->depth == 0) : ints_of(-1);
    const ints lack = within(level - own->level, MOST_STEP) & alike & (rate != 0);
    return (scaled(lack, rate, 16) + sign_of(lack)) & (magnitude(lack) > LEVEL_ENOUGH);
}

/* The share of its speed that a column keeps in a tick: after the bed's drag, viscosity, and the damping that ends all
 * motion. */
HEX_INLINE ints kept_share(const hex_flow *flow, ints speed, ints depth, ints liquid, bool mixed) {
    const ints drag = OF_LIQUIDS(flow, drag, liquid, mixed);
    const int32_t per_drag = (int32_t)(((int64_t)FINE_CELL << 32) / ((int64_t)SOLVER_SPEED * DRAG_PER_COEFFICIENT));
    const ints rubbed = scaled(scaled(speed, drag, 8), ints_of(per_drag), 24);
    const ints loss = least(quotient(rubbed, most(depth, ints_of(FINE_CELL / 64))), ints_of(16 * HEX_ONE)) +
                      quotient(ints_of(HEX_ONE / DAMPING_TICKS * DAMPED_SPEED), most(speed, ints_of(DAMPED_SPEED))) +
                      (HEX_ONE - OF_LIQUIDS(flow, fluidity, liquid, mixed)) / 8;
    return quotient(ints_of(1 << 30), (HEX_ONE + loss) / 4);
}

HEX_INLINE void find_speeds(const solver *job, const columns *own, const sums *sum, ints depth, ints liquid, bool mixed,
                            ints speeds[2]) {
    const ints mass = most(least(most(depth, own->depth / 2), ints_of(job->flow->deepest)), ints_of(FINE_CELL / 256));
    const ints per_mass = quotient(ints_of(INT32_MAX), mass);
    /* No slope is measured across a wall, so the other sides count for more: by a fifth along a bank, and by half in a
     * ditch. */
    const ints walls = most(HEX_SIDES - sum->openings, (ints){0});
    const ints gravity = OF_LIQUIDS(job->flow, gravity, liquid, mixed) * (walls * (walls + 11) + 128) >> 7;
    const ints *pushes = sum->pushes;
    const ints along[2] = {pushes[0] + half_of(pushes[1] - pushes[2]), pushes[1] + half_of(pushes[0] + pushes[2])};
    for (int i = 0; i < 2; i++) {
        const ints slope = scaled(along[i], per_mass, 31 - PUSH_BITS);
        const ints carried = scaled(shifted(sum->carried[i], CARRIED_BITS), per_mass, 31 - CARRIED_BITS);
        speeds[i] = within(own->speeds[i] + scaled(slope, gravity, 16) + carried, TOP_SPEED);
    }
    const ints third = speeds[1] - speeds[0], excess = half_of(third - within(third, TOP_SPEED));
    speeds[0] += excess;
    speeds[1] -= excess;
    if (job->flow->step == SOLVER_STEPS - 1) {
        const ints speed = most(most(magnitude(speeds[0]), magnitude(speeds[1])), magnitude(third));
        const ints share = kept_share(job->flow, speed, depth, liquid, mixed);
        for (int i = 0; i < 2; i++) {
            speeds[i] = scaled(speeds[i], share, 16);
            speeds[i] -= within(speeds[i], STICKING);
        }
    }
    for (int i = 0; i < 2; i++)
        speeds[i] = pick(has(own->traits, PUT_OFF), own->speeds[i], speeds[i] & (sum->crossed != 0) & (depth > 0));
}

HEX_INLINE void finish_columns(const solver *job, hex_sheet *sheet, const columns *own, const sums *sum, int x, int z,
                               bool mixed) {
    const hex_flow *flow = job->flow;
    const ints from_sea = flow->physics.sea_sides ? sea_inflow(flow, own, mixed) : (ints){0};
    const ints coasts = ((own->speeds[0] | own->speeds[1]) != 0) & ~has(own->traits, PUT_OFF);
    const uint32_t moved = lanes_in(((sum->crossed | from_sea) != 0) | coasts) << x;
    job->tile->restless.rows[z] |= moved | lanes_in(sum->waiting != 0) << x;
    if (flow->probing) return;
    sheet->moved[z] |= moved;
    job->tile->moved.rows[z] |= moved;

    const int at = hex_sheet_index(x, z);
    hex_solver_state *next = &sheet->states[!job->from];
    const ints depth = least(most(own->depth - sum->outflow + from_sea, (ints){0}), own->ceiling - own->floor);
    ints liquid = {0}, speeds[2] = {own->speeds[0], own->speeds[1]};
    if (mixed) {
        liquid = pick(from_sea > 0, ints_of(flow->kinds[flow->physics.sea_block]), sum->liquid);
        liquid = pick(has(own->traits, HAS_CELLS) | (liquid == 0), own->liquid, liquid);
        store_ints(next->liquids + at, liquid);
    }
    if (moved) find_speeds(job, own, sum, depth, liquid, mixed, speeds);
    store_ints(next->depths + at, depth);
    store_ints(next->speeds[0] + at, speeds[0]);
    store_ints(next->speeds[1] + at, speeds[1]);
}

HEX_INLINE void keep_flux(hex_sheet *sheet, const hex_sheet *others, int at, int z, int side, ints flux) {
    const ints own = load_ints(sheet->floors + at), other = load_ints(others->floors + beside(at, z, side));
    const ints owns = side < 3 ? other <= own : other < own;
    if (side < 3 || lanes_in(owns))
        store_ints(sheet->fluxes[side] + at, load_ints(sheet->fluxes[side] + at) + (flux & owns));
}

/* Whether any lane may have an opening to the sheet: with liquid over its sill, and gas under its lintel. */
HEX_INLINE uint32_t sides_that_may_be_open(const solver *job, const hex_sheet *sheet, const hex_sheet *others, int at,
                                           int z) {
    const columns own = load_columns(sheet, job->from, at, false);
    uint32_t sides = 0;
    UNROLLED for (int side = 0; side < HEX_SIDES; side++) {
        const columns other = load_columns(others, job->from, beside(at, z, side), false);
        const ints sill = most(own.floor, other.floor), lintel = least(own.ceiling, other.ceiling);
        sides |= (uint32_t)(lanes_in((least(most(own.level, other.level), lintel) > sill) &
                                     (least(own.level, other.level) < lintel)) != 0)
                 << side;
    }
    return sides;
}

/* Returns the lanes that have a flux. */
HEX_INLINE uint32_t add_sides_of(const solver *job, hex_sheet *sheet, const hex_sheet *others, int at, int z,
                                 uint32_t sides, bool mixed, sums *sum) {
    const columns own = load_columns(sheet, job->from, at, mixed);
    ints any = {0};
    UNROLLED for (int side = 0; side < HEX_SIDES; side++) {
        if (!(sides >> side & 1)) continue;
        const columns other = load_columns(others, job->from, beside(at, z, side), mixed);
        const ints flux = add_side(job->flow, &own, &other, side, mixed, sum);
        if (!job->flow->probing) keep_flux(sheet, others, at, z, side, flux);
        any |= flux;
    }
    return lanes_in(any != 0);
}

/* `rows` has a word for each row of a sheet, with a bit for each place from the halo on. */
HEX_INLINE bool any_around(const uint64_t *rows, int x, int z) {
    return (rows[z] | rows[z + 1] | rows[z + 2]) >> x & ((4U << WORDS) - 1);
}

/* Adds the openings to the sheets from `first` on. */
static __attribute__((noinline)) void add_sides(const solver *job, int own_sheet, int first, int x, int z, sums *sum) {
    hex_flow_tile *tile = job->tile;
    hex_sheet *sheet = tile->sheets.items[own_sheet];
    const int at = hex_sheet_index(x, z);
    const bool is_wet = job->wet[own_sheet * SHEET_ROWS + z + 1] >> (x + 1) & ALL_WORDS;
    for (int index = first; index < tile->seen_sheets; index++) {
        const hex_sheet *others = tile->sheets.items[index];
        if (!any_around(is_wet ? others->present : job->wet + (ptrdiff_t)index * SHEET_ROWS, x, z)) continue;
        const uint32_t sides = sides_that_may_be_open(job, sheet, others, at, z);
        if (!sides) continue;
        const uint32_t lanes = job->flow->is_mixed ? add_sides_of(job, sheet, others, at, z, sides, true, sum)
                                                   : add_sides_of(job, sheet, others, at, z, sides, false, sum);
        if (index || own_sheet) tile->underflows.rows[z] |= lanes << x;
    }
}

HEX_INLINE void solve_vector(const solver *job, int own_sheet, int x, int z, bool mixed) {
    hex_sheet *sheet = job->tile->sheets.items[own_sheet];
    const int at = hex_sheet_index(x, z);
    const bool all_wet = (job->wet[z + 1] >> (x + 1) & ALL_WORDS) == ALL_WORDS;
    ints fluxes[HEX_SIDES];
    sums sum = no_sums();
    const bool is_open =
        !mixed && !own_sheet && all_wet &&
        add_open_sides(job->flow, &job->constants, sheet, &sheet->states[job->from], at, z, &sum, fluxes);
    if (is_open && !job->flow->probing) {
        UNROLLED for (int side = 0; side < HEX_SIDES; side++) keep_flux(sheet, sheet, at, z, side, fluxes[side]);
    }
    if (!is_open || (job->tile->seen_sheets > 1 && any_around(job->tile->sheets.items[1]->present, x, z))) {
        sums more = is_open ? sum : no_sums();
        add_sides(job, own_sheet, is_open, x, z, &more);
        sum = more;
    }
    const columns own = load_columns(sheet, job->from, at, mixed);
    finish_columns(job, sheet, &own, &sum, x, z, mixed);
}

/* Fills the halo of the arrays from `first` to `end`, which are offsets into a sheet. */
static void copy_halo(const hex_flow_tile *tile, int sheet, size_t first, size_t end) {
    static const int32_t none[4 * SHEET_SIZE];
    const int32_t *from[TILES_AROUND];
    for (int which = 0; which < TILES_AROUND; which++) {
        const hex_flow_tile *other = tile->around[which];
        from[which] = other && sheet < other->used_sheets
                          ? (const int32_t *)((const char *)other->sheets.items[sheet] + first)
                          : none;
    }
    int32_t *to = (int32_t *)((char *)tile->sheets.items[sheet] + first);
    for (int array = 0; array < (int)((end - first) / sizeof *to); array += SHEET_SIZE) {
        memcpy(to + array + hex_sheet_index(0, -1), from[1] + array + hex_sheet_index(0, CHUNK_Z - 1),
               CHUNK_X * sizeof *to);
        memcpy(to + array + hex_sheet_index(0, CHUNK_Z), from[7] + array + hex_sheet_index(0, 0), CHUNK_X * sizeof *to);
        to[array + hex_sheet_index(-1, -1)] = from[0][array + hex_sheet_index(CHUNK_X - 1, CHUNK_Z - 1)];
        to[array + hex_sheet_index(CHUNK_X, CHUNK_Z)] = from[8][array + hex_sheet_index(0, 0)];
        for (int z = 0; z < CHUNK_Z; z++) {
            to[array + hex_sheet_index(-1, z)] = from[3][array + hex_sheet_index(CHUNK_X - 1, z)];
            to[array + hex_sheet_index(CHUNK_X, z)] = from[5][array + hex_sheet_index(0, z)];
        }
    }
}

static void find_positive(const int32_t *values, uint64_t rows[SHEET_ROWS]) {
    for (int row = 0; row < SHEET_ROWS; row++, values += SHEET_ROW) {
        rows[row] = (uint64_t)(values[CHUNK_X] > 0) << CHUNK_X | (uint64_t)(values[CHUNK_X + 1] > 0) << (CHUNK_X + 1);
        UNROLLED for (int x = 0; x < CHUNK_X; x += WORDS) rows[row] |= lanes_in(load_ints(values + x) > 0) << x;
    }
}

static void ready_sheet(const solver *job, int index, uint64_t wet[SHEET_ROWS]) {
    hex_sheet *sheet = job->tile->sheets.items[index];
    const size_t state = offsetof(hex_sheet, states) + (size_t)job->from * sizeof(hex_solver_state);
    if (!job->flow->step) {
        copy_halo(job->tile, index, 0, offsetof(hex_sheet, states));
        find_positive(sheet->ceilings, sheet->present);
    }
    copy_halo(job->tile, index, state,
              state + (job->flow->is_mixed ? sizeof(hex_solver_state) : offsetof(hex_solver_state, liquids)));
    find_positive(sheet->states[job->from].depths, wet);
}

SPECIALISED void solve_sheets(const solver *job, bool mixed) {
    const hex_flow_tile *tile = job->tile;
    for (int sheet = 0; sheet < tile->used_sheets; sheet++)
        for (int z = 0; z < CHUNK_Z; z++) {
            const uint32_t places = tile->work.rows[z] & (uint32_t)(tile->sheets.items[sheet]->present[z + 1] >> 1);
            for (int x = 0; x < CHUNK_X; x += WORDS)
                if (places >> x & ALL_WORDS) solve_vector(job, sheet, x, z, mixed);
        }
}

static void solve(const hex_flow *flow, hex_flow_tile *tile, hex_flow_scratch *scratch) {
    uint64_t *wet = HEX_RESERVE(scratch->wet_rows, (size_t)tile->seen_sheets * SHEET_ROWS);
    const solver job = {
        .constants = constants_of(flow), .flow = flow, .tile = tile, .wet = wet, .from = flow->step & 1};
    for (int sheet = 0; sheet < tile->seen_sheets; sheet++)
        ready_sheet(&job, sheet, wet + (ptrdiff_t)sheet * SHEET_ROWS);
    if (flow->is_mixed)
        solve_sheets(&job, true);
    else
        solve_sheets(&job, false);
}

const hex_flow_code ISA(hex_flow_code) = {ISA(hex_scan_tile), solve, ISA(hex_transfer_cells), ISA(hex_store_tile)};
