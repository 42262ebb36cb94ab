/* One step of the shallow-water equations on a tile, by finite volumes.
 *
 * Each column works out its six sides against every sheet, so an edge is worked out twice, alike, and a job writes only
 * its own tile. Depths at an edge count from its sill (hydrostatic reconstruction), so still water on any bed stays
 * still. The flux is Rusanov's, with only as much diffusion of long waves as the time step needs. */
#include "fields/flow/vector/fixed.h"
/* The width of vectors is now set. */
#include "fields/flow/flow.h"

enum {
    LEVEL_ENOUGH = FINE_CELL / 512,    /* a lesser step drives nothing, so that a surface comes exactly to rest */
    LEAST_FLUX = LEVEL_ENOUGH / 8,     /* of any greater step, so that the end does not drag on */
    WETTING_DEPTH = FINE_CELL / 5,     /* less stops at dry ground or a pool's rim, as a puddle's edge does */
    TOP_SPEED = 2 * SOLVER_SPEED - 32, /* at which a step could empty a column */
    LEAST_DIFFUSION = SOLVER_SPEED / 32,
    MOST_DEPTH = 64 * FINE_CELL,
    MOST_STEP = 32 * FINE_CELL,
    /* Slow water loses 1/DAMPING_TICKS of its speed in a tick, and faster water no more than it does at this speed. */
    DAMPING_TICKS = 256,
    DAMPED_SPEED = SOLVER_SPEED / 16,
    STICKING = SOLVER_SPEED / FINE_CELL / 2 + 2, /* lost in each tick: just enough to show in a record */
    DRAG_PER_COEFFICIENT = 25,                   /* the rule's `drag` over the bed's drag coefficient */
    PUSH_BITS = 11,
    CARRIED_BITS = 10
};

typedef struct solver {
    const hex_flow *flow;
    hex_flow_tile *tile;
    int from;          /* the state that is read */
    int32_t gravity;   /* the speed that a slope of 1 at one side adds in a step, over FINE_CELL, as a fraction */
    int32_t diffusion; /* the speed of diffusion for a depth of 1/FINE_CELL, as a fraction */
    int32_t deepest;   /* deeper water moves as this does, which keeps a wave's speed within the step's */
} solver;

/* One vector of columns. */
typedef struct columns {
    ints floor, ceiling, traits, depth, level, speeds[3], liquid;
} columns;

/* What their sides add up to. */
typedef struct sums {
    ints outflow, pushes[3], liquid;
    products carried[2];
    ints crossed, waiting; /* masks */
} sums;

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

HEX_INLINE ints has(ints traits, int32_t trait) { return (traits & trait) != 0; }

HEX_INLINE ints fluidity_of(const hex_flow *flow, ints liquid, bool mixed) {
    ints found = ints_of(flow->liquids[1].fluidity);
    for (int lane = 0; mixed && lane < WORDS; lane++) found[lane] = flow->liquids[liquid[lane]].fluidity;
    return found;
}

/* The opening between two vectors of columns. The pairs are for this one and for the other. */
typedef struct opening {
    ints sill, lintel, depths[2];
    ints is_open, takes[2]; /* one that does not take lies under a brink */
} opening;

/* Whether liquid that would leave `giver` is held back: by a rim, a dry floor or a wet ceiling. */
HEX_INLINE ints is_held_back(const columns *giver, const columns *taker, const opening *way, int end) {
    const ints dry = (taker->depth == 0) & (taker->floor >= giver->floor) & way->takes[!end];
    const ints full = (giver->level == giver->ceiling) & (giver->ceiling <= taker->ceiling);
    const ints rim = taker->floor > giver->floor;
    return (giver->level > taker->level) &
           (((rim | dry) & (way->depths[end] < WETTING_DEPTH)) | (full & (taker->level > way->lintel - WETTING_DEPTH)));
}

HEX_INLINE opening opening_of(const columns *own, const columns *other, bool mixed) {
    opening way = {.sill = most(own->floor, other->floor), .lintel = least(own->ceiling, other->ceiling)};
    const ints lower = least(own->level, other->level), higher = most(own->level, other->level);
    /* Another liquid's cells are a wall, or the foot of a brink. Its films join in, as they have no cells to mix. */
    const ints unlike =
        mixed ? (own->liquid != other->liquid) & has(own->traits & other->traits, HAS_CELLS) : (ints){0};
    way.sill = pick(unlike, most(way.sill, lower), way.sill);
    const columns *const ends[2] = {own, other};
    way.is_open = (way.lintel > way.sill) & (lower < way.lintel) & (higher > way.sill);
    way.is_open &= ~unlike | (least(higher, way.lintel) > way.sill + BRINK_DROP);
    for (int end = 0; end < 2; end++) {
        way.depths[end] = most(least(ends[end]->level, way.lintel) - way.sill, (ints){0});
        way.takes[end] = (ends[end]->level + BRINK_DROP >= way.sill) & ~unlike & ~has(ends[end]->traits, DRAINING);
    }
    for (int end = 0; end < 2; end++) {
        way.is_open &= ~is_held_back(ends[end], ends[!end], &way, end);
        way.is_open &= ~(has(ends[end]->traits, UNDER_LIQUID) & (higher >= ends[end]->ceiling));
        way.is_open &= ~(has(ends[end]->traits, HANGING) & (way.depths[!end] == 0));
        way.is_open &= ~has(ends[end]->traits, FULL) | (ends[!end]->level + BRINK_DROP >= way.sill); /* a spout */
    }
    return way;
}

/* Returns what leaves by the side. */
HEX_INLINE ints add_side(const solver *job, const columns *own, const columns *other, int side, bool mixed, sums *sum) {
    const opening way = opening_of(own, other, mixed);
    if (!lanes_in(way.is_open)) return (ints){0};
    const int axis = side % 3, sign = side < 3 ? 1 : -1;
    const ints rise = within(most(other->level, way.sill) - most(own->level, way.sill), MOST_STEP);
    const ints sloped = way.is_open & (magnitude(rise) > LEVEL_ENOUGH), step = (way.depths[1] - way.depths[0]) & sloped;

    /* Where one side stands over the lintel, its head presses liquid through by diffusion alone. */
    const ints is_drowned = most(own->level, other->level) > way.lintel;
    const ints near = least(way.depths[0], ints_of(job->deepest)) & ~is_drowned;
    const ints far = least(way.depths[1], ints_of(job->deepest)) & ~is_drowned;
    const ints head = pick(is_drowned, 16 * least(magnitude(rise), ints_of(4 * FINE_CELL)), most(near, far));
    ints diffusion = scaled(head, ints_of(job->diffusion), 16) + LEAST_DIFFUSION;
    diffusion = scaled(diffusion, fluidity_of(job->flow, pick(rise > 0, other->liquid, own->liquid), mixed), 16);
    diffusion =
        least(diffusion + most(magnitude(own->speeds[axis]), magnitude(other->speeds[axis])), ints_of(TOP_SPEED));

    /* It is rounded along the axis, so that both ends find the same. */
    ints flux = sign * shifted(plus(plus(times(near, own->speeds[axis]), times(far, other->speeds[axis])),
                                    times(diffusion, -sign * step)),
                               SPEED_BITS);
    const ints wanted = flux - within(step, LEAST_FLUX);
    flux = least(most(wanted, (own->level - own->ceiling) / 2), (other->ceiling - other->level) / 2);
    flux = least(most(flux, -way.depths[1]), way.depths[0]) & way.is_open;

    const ints put_off = has(own->traits | other->traits, PUT_OFF), goes = way.is_open & ~put_off;
    sum->waiting |= put_off & (flux != 0);
    flux &= ~put_off;
    sum->crossed |= flux != 0;
    sum->outflow += flux & (way.takes[0] | (flux > 0));
    if (mixed) sum->liquid = most(sum->liquid, other->liquid & way.takes[0] & (flux < 0));

    /* A push that moves nothing would make energy. */
    /* A step down of up to a cell is a slope to run down. */
    const ints fall = least(most(way.sill - other->level, (ints){0}), ints_of(FINE_CELL)) & way.takes[1];
    const ints climbs = sign_of(rise) == sign * sign_of(own->speeds[axis]); /* which is never free */
    sum->pushes[axis] -= sign * scaled(near, (rise - fall) & ((sloped & (flux == wanted)) | climbs) & goes, PUSH_BITS);
    const ints inflow = scaled(far, diffusion - sign * other->speeds[axis], SPEED_BITS) & goes & way.takes[0];
    for (int i = 0; i < 2; i++)
        sum->carried[i] = plus(sum->carried[i], times(inflow, other->speeds[i] - own->speeds[i]));
    return flux;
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
    ints drag = ints_of(flow->liquids[1].drag);
    for (int lane = 0; mixed && lane < WORDS; lane++) drag[lane] = flow->liquids[liquid[lane]].drag;
    const int32_t per_drag = (int32_t)(((int64_t)FINE_CELL << 32) / ((int64_t)SOLVER_SPEED * DRAG_PER_COEFFICIENT));
    const ints rubbed = scaled(scaled(speed, drag, 8), ints_of(per_drag), 24);
    const ints loss = least(quotient(rubbed, most(depth, ints_of(FINE_CELL / 64))), ints_of(16 * HEX_ONE)) +
                      quotient(ints_of(HEX_ONE / DAMPING_TICKS * DAMPED_SPEED), most(speed, ints_of(DAMPED_SPEED))) +
                      (HEX_ONE - fluidity_of(flow, liquid, mixed)) / 8;
    return quotient(ints_of(1 << 30), (HEX_ONE + loss) / 4);
}

HEX_INLINE void find_speeds(const solver *job, const columns *own, const sums *sum, ints depth, ints liquid, bool mixed,
                            ints speeds[2]) {
    const ints mass = most(least(most(depth, own->depth / 2), ints_of(job->deepest)), ints_of(FINE_CELL / 256));
    const ints per_mass = quotient(ints_of(INT32_MAX), mass);
    const ints gravity = scaled(fluidity_of(job->flow, liquid, mixed), ints_of(job->gravity), 16);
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
        speeds[i] = pick(has(own->traits, PUT_OFF), own->speeds[i], speeds[i] & sum->crossed & (depth > 0));
}

HEX_INLINE void finish_columns(const solver *job, hex_sheet *sheet, const columns *own, const sums *sum, int x, int z,
                               bool mixed) {
    const hex_flow *flow = job->flow;
    const ints from_sea = flow->physics.sea_sides ? sea_inflow(flow, own, mixed) : (ints){0};
    const ints coasts = ((own->speeds[0] | own->speeds[1]) != 0) & ~has(own->traits, PUT_OFF);
    const uint32_t moved = lanes_in(sum->crossed | coasts | (from_sea != 0)) << x;
    job->tile->restless.rows[z] |= moved | lanes_in(sum->waiting) << x;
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

/* `wet` has a word for each row of each sheet, with a bit for each place from the halo on. */
HEX_INLINE void solve_vector(const solver *job, const uint64_t *wet, size_t own_sheet, int x, int z, bool mixed) {
    const hex_flow_tile *tile = job->tile;
    hex_sheet *sheet = tile->sheets.items[own_sheet];
    const int at = hex_sheet_index(x, z), odd = z & 1;
    const int steps[HEX_SIDES] = {1, SHEET_ROW + odd, SHEET_ROW + odd - 1, -1, -SHEET_ROW + odd - 1, -SHEET_ROW + odd};
    const columns own = load_columns(sheet, job->from, at, mixed);
    if (!lanes_in(own.ceiling > 0)) return;
    const bool is_wet = lanes_in(own.depth > 0);
    sums sum = {0};
    for (size_t index = 0; index < tile->sheets.count; index++) {
        const uint64_t *rows = wet + index * SHEET_ROWS + z;
        if (!is_wet && !((rows[0] | rows[1] | rows[2]) >> x & ((4U << WORDS) - 1))) continue;
        const hex_sheet *beside = tile->sheets.items[index];
        UNROLLED for (int side = 0; side < HEX_SIDES; side++) {
            const columns other = load_columns(beside, job->from, at + steps[side], mixed);
            if (!lanes_in(most(own.level, other.level) > most(own.floor, other.floor)) ||
                !lanes_in(least(own.ceiling, other.ceiling) > most(own.floor, other.floor)))
                continue;
            const ints flux = add_side(job, &own, &other, side, mixed, &sum);
            const ints owned = flux & (side < 3 ? other.floor <= own.floor : other.floor < own.floor);
            int32_t *total = sheet->fluxes[side] + z * CHUNK_X + x;
            if (!job->flow->probing && lanes_in(owned != 0)) store_ints(total, load_ints(total) + owned);
        }
    }
    finish_columns(job, sheet, &own, &sum, x, z, mixed);
}

/* Fills the halo of the array that lies `offset` bytes into a sheet. */
static void copy_halo(const hex_flow_tile *tile, size_t sheet, size_t offset) {
    static const int32_t none[SHEET_SIZE];
    const int32_t *from[TILES_AROUND];
    for (int which = 0; which < TILES_AROUND; which++) {
        const hex_flow_tile *other = tile->around[which];
        from[which] = other && sheet < (size_t)other->used_sheets
                          ? (const int32_t *)((const char *)other->sheets.items[sheet] + offset)
                          : none;
    }
    int32_t *to = (int32_t *)((char *)tile->sheets.items[sheet] + offset);
    memcpy(to + hex_sheet_index(0, -1), from[1] + hex_sheet_index(0, CHUNK_Z - 1), CHUNK_X * sizeof *to);
    memcpy(to + hex_sheet_index(0, CHUNK_Z), from[7] + hex_sheet_index(0, 0), CHUNK_X * sizeof *to);
    to[hex_sheet_index(-1, -1)] = from[0][hex_sheet_index(CHUNK_X - 1, CHUNK_Z - 1)];
    to[hex_sheet_index(CHUNK_X, CHUNK_Z)] = from[8][hex_sheet_index(0, 0)];
    for (int z = 0; z < CHUNK_Z; z++) {
        to[hex_sheet_index(-1, z)] = from[3][hex_sheet_index(CHUNK_X - 1, z)];
        to[hex_sheet_index(CHUNK_X, z)] = from[5][hex_sheet_index(0, z)];
    }
}

static void ready_sheet(const solver *job, size_t sheet, uint64_t wet[SHEET_ROWS]) {
    const size_t state = offsetof(hex_sheet, states) + (size_t)job->from * sizeof(hex_solver_state);
    const size_t array = SHEET_SIZE * sizeof(int32_t), arrays = sizeof(hex_solver_state) / array;
    for (size_t offset = 0; !job->flow->step && offset < offsetof(hex_sheet, states); offset += array)
        copy_halo(job->tile, sheet, offset);
    for (size_t i = 0; i < arrays - (job->flow->liquid_count == 1); i++) copy_halo(job->tile, sheet, state + i * array);
    const int32_t *depths = job->tile->sheets.items[sheet]->states[job->from].depths;
    for (int row = 0; row < SHEET_ROWS; row++, depths += SHEET_ROW) {
        wet[row] = (uint64_t)(depths[CHUNK_X] > 0) << CHUNK_X | (uint64_t)(depths[CHUNK_X + 1] > 0) << (CHUNK_X + 1);
        for (int x = 0; x < CHUNK_X; x += WORDS) wet[row] |= lanes_in(load_ints(depths + x) > 0) << x;
    }
}

SPECIALISED void solve_sheets(const solver *job, const uint64_t *wet, bool mixed) {
    for (size_t sheet = 0; sheet < (size_t)job->tile->used_sheets; sheet++)
        for (int z = 0; z < CHUNK_Z; z++)
            for (int x = 0; x < CHUNK_X; x += WORDS)
                if (job->tile->work.rows[z] >> x & ((1U << WORDS) - 1)) solve_vector(job, wet, sheet, x, z, mixed);
}

static void solve(const hex_flow *flow, hex_flow_tile *tile, hex_flow_scratch *scratch) {
    const int64_t gravity = flow->physics.gravity;
    const solver job = {.flow = flow,
                        .tile = tile,
                        .from = flow->step & 1,
                        .gravity = (int32_t)(gravity * SOLVER_SPEED / (3 * SOLVER_STEPS * FINE_CELL)),
                        .diffusion = (int32_t)(gravity * SOLVER_SPEED * 2 / (SOLVER_STEPS * FINE_CELL)),
                        .deepest = (int32_t)HEX_MIN(2 * (int64_t)HEX_ONE * FINE_CELL / gravity, MOST_DEPTH)};
    uint64_t *wet = HEX_RESERVE(scratch->wet_rows, tile->sheets.count * SHEET_ROWS);
    for (size_t sheet = 0; sheet < tile->sheets.count; sheet++) ready_sheet(&job, sheet, wet + sheet * SHEET_ROWS);
    if (flow->liquid_count > 1)
        solve_sheets(&job, wet, true);
    else
        solve_sheets(&job, wet, false);
}

void ISA(hex_scan_tile)(const hex_flow *flow, hex_flow_tile *tile, hex_flow_scratch *scratch);

const hex_flow_code ISA(hex_flow_code) = {ISA(hex_scan_tile), solve};
