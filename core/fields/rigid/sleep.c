/* Keeps the pieces that are at rest, and wakes each when something that it depends on changes. */
#include "fields/rigid/rigid.h"

struct hex_sleeper {
    hex_bounds read;
    bool is_wet;      /* it depends on surface records, whose changes no field is told of */
    size_t far_place; /* 1 + its index among the far sleepers, or 0 */
    size_t count;
    hex_segment cells[]; /* its own and its cargo's */
};

/* Runs the statement that follows for each chunk of the world that meets the bounds. */
#define FOR_CHUNKS_IN(chunk, grid, bounds)                                                       \
    for (int32_t chunk##_number = 0, chunk = 0; /* NOLINT(bugprone-macro-parentheses): a name */ \
         ((chunk) = chunk_in(grid, bounds, chunk##_number)) >= 0; chunk##_number++)

/* -1 after the last. */
static int32_t chunk_in(const hex_grid *grid, const hex_bounds *bounds, int32_t number) {
    const hex_point low = {HEX_MAX(bounds->low.x, 0) / CHUNK_X, HEX_MAX(bounds->low.y, 0) / CHUNK_Y,
                           HEX_MAX(bounds->low.z, 0) / CHUNK_Z};
    const int32_t wide = HEX_MIN(bounds->high.x / CHUNK_X + 1, grid->chunks.x) - low.x;
    const int32_t deep = HEX_MIN(bounds->high.z / CHUNK_Z + 1, grid->chunks.z) - low.z;
    const hex_point at = {low.x + number % wide, low.y + number / wide / deep, low.z + number / wide % deep};
    return at.y <= bounds->high.y / CHUNK_Y ? hex_grid_index(grid, at) : -1;
}

static void forget(hex_rigid *rigid, hex_sleeper *sleeper) {
    FOR_CHUNKS_IN (chunk, &rigid->map.grid, &sleeper->read) {
        hex_sleepers *all = &rigid->sleepers[chunk]->all;
        size_t place = all->count - 1;
        while (all->items[place] != sleeper) place--;
        all->items[place] = all->items[--all->count];
    }
    if (sleeper->far_place) {
        hex_sleeper *last = rigid->far_sleepers.items[--rigid->far_sleepers.count];
        rigid->far_sleepers.items[sleeper->far_place - 1] = last;
        last->far_place = sleeper->far_place;
    }
    free(sleeper);
}

static void wake(hex_rigid *rigid, hex_sleeper *sleeper) {
    for (size_t i = 0; i < sleeper->count; i++) hex_sparse_add(&rigid->doubts, sleeper->cells[i]);
    forget(rigid, sleeper);
}

/* A piece can be looked at while it sleeps, for a change next to it that it does not depend on. */
static void forget_earlier(hex_rigid *rigid, hex_segment first) {
    const hex_chunk_sleepers *sleepers = rigid->sleepers[hex_segment_chunk(&rigid->map.grid, first)];
    for (size_t i = sleepers ? sleepers->all.count : 0; i-- > 0;)
        if (memcmp(sleepers->all.items[i]->cells, &first, sizeof first) == 0) forget(rigid, sleepers->all.items[i]);
}

void hex_put_to_sleep(hex_rigid *rigid, bool is_wet) {
    const hex_piece *piece = &rigid->piece;
    forget_earlier(rigid, piece->outer.items[0]);
    hex_sleeper *sleeper = hex_new(1, sizeof *sleeper + piece->cargo_end * sizeof(hex_segment));
    *sleeper = (hex_sleeper){hex_bounds_grown(piece->bounds, 2), is_wet, 0, piece->cargo_end};
    hex_bounds_join(&sleeper->read, &piece->read);
    memcpy(sleeper->cells, piece->outer.items, piece->cargo_end * sizeof(hex_segment));
    if (piece->reads_far) {
        *HEX_PUSH(rigid->far_sleepers) = sleeper;
        sleeper->far_place = rigid->far_sleepers.count;
    }
    FOR_CHUNKS_IN (chunk, &rigid->map.grid, &sleeper->read) {
        if (!rigid->sleepers[chunk]) rigid->sleepers[chunk] = hex_new(1, sizeof(hex_chunk_sleepers));
        hex_chunk_sleepers *sleepers = rigid->sleepers[chunk];
        *HEX_PUSH(sleepers->all) = sleeper;
        if (!is_wet || sleepers->is_listed) continue;
        sleepers->is_listed = true;
        sleepers->version = rigid->map.fields->world->versions[chunk];
        *HEX_PUSH(rigid->wet_chunks) = chunk;
    }
}

static bool has_any_within(const hex_mask *cells, hex_point origin, const hex_bounds *bounds) {
    for (int32_t y = HEX_MAX(bounds->low.y, origin.y); y <= HEX_MIN(bounds->high.y, origin.y + CHUNK_Y - 1); y++)
        for (int32_t z = HEX_MAX(bounds->low.z, origin.z); z <= HEX_MIN(bounds->high.z, origin.z + CHUNK_Z - 1); z++) {
            const hex_segment row = {origin.x, y, z, 0};
            const uint32_t changed = cells->rows[hex_segment_row(row)];
            if (changed && changed & hex_row_within(bounds, row)) return true;
        }
    return false;
}

/* One that is woken is replaced by the last, which has been seen. */
#define FOR_SLEEPERS(sleeper, list) \
    for (size_t sleeper##_left = (list).count; sleeper##_left && ((sleeper) = (list).items[--sleeper##_left]);)

void hex_wake_sleepers(hex_rigid *rigid, int32_t chunk, const hex_mask *cells) {
    const hex_point origin = hex_grid_origin(&rigid->map.grid, chunk);
    hex_sleeper *sleeper = NULL;
    FOR_SLEEPERS (sleeper, rigid->sleepers[chunk]->all)
        if (!cells || has_any_within(cells, origin, &sleeper->read)) wake(rigid, sleeper);
}

void hex_wake_far_sleepers(hex_rigid *rigid) {
    hex_sleeper *sleeper = NULL;
    FOR_SLEEPERS (sleeper, rigid->far_sleepers) wake(rigid, sleeper);
}

static void wake_wet_sleepers(hex_rigid *rigid) {
    size_t kept = 0;
    FOR_EACH (const int32_t, chunk, rigid->wet_chunks) {
        hex_chunk_sleepers *sleepers = rigid->sleepers[*chunk];
        sleepers->is_listed = sleepers->version == rigid->map.fields->world->versions[*chunk];
        if (sleepers->is_listed) {
            rigid->wet_chunks.items[kept++] = *chunk;
            continue;
        }
        hex_sleeper *sleeper = NULL;
        FOR_SLEEPERS (sleeper, sleepers->all)
            if (sleeper->is_wet) wake(rigid, sleeper);
    }
    rigid->wet_chunks.count = kept;
}

static void wake_within(hex_rigid *rigid, const hex_bounds *bounds) {
    hex_sleeper *sleeper = NULL;
    FOR_CHUNKS_IN (chunk, &rigid->map.grid, bounds)
        if (rigid->sleepers[chunk])
            FOR_SLEEPERS (sleeper, rigid->sleepers[chunk]->all)
                if (hex_bounds_meet(&sleeper->read, bounds)) wake(rigid, sleeper);
}

/* A piece that has felt a vessel is a far sleeper, so it wakes when that vessel is gone too. */
void hex_check_sleepers(hex_rigid *rigid) {
    const uint64_t version = rigid->map.fields->world->last_version;
    if (rigid->pressure) hex_find_vessels(rigid->pressure);
    if (rigid->pressure && rigid->pressure->stamp != rigid->pressure_stamp) {
        rigid->pressure_stamp = rigid->pressure->stamp;
        FOR_EACH (const hex_vessel, vessel, rigid->pressure->vessels) wake_within(rigid, &vessel->bounds);
    }
    if (version == rigid->swept_version) return;
    rigid->swept_version = version;
    hex_wake_far_sleepers(rigid);
    wake_wet_sleepers(rigid);
}

void hex_free_sleepers(hex_rigid *rigid) {
    for (int32_t chunk = 0; chunk < rigid->map.grid.count; chunk++) {
        hex_sleeper *sleeper = NULL;
        if (!rigid->sleepers[chunk]) continue;
        FOR_SLEEPERS (sleeper, rigid->sleepers[chunk]->all) forget(rigid, sleeper);
        free(rigid->sleepers[chunk]->all.items);
        free(rigid->sleepers[chunk]);
    }
    free(rigid->sleepers);
    free(rigid->far_sleepers.items);
    free(rigid->wet_chunks.items);
}
