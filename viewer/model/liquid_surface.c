/* Joins neighbouring columns, and gives each corner the mean of those that are joined there. */
#include "model/liquid_surface.h"

#include <math.h>

#include "base/memory.h"
#include "model/row_spacing.h"

enum { STEP = 2 };                          /* the highest step, in cells, that a sheet is draped over */
enum { LEAST_DRAPE = HEX_FINE_STEPS / 32 }; /* the least depth of such a sheet */
enum { LEAST_FILM = HEX_FINE_STEPS / 32 };  /* the least height over its floor at which a surface is drawn */
enum { EASING = 5 }; /* how many cells from an open side a surface is drawn nearer the sea's level */

/* From a column's middle to each corner. */
static const float CORNERS[HEX_SIDES][2] = {{0.5F, -HEX_ROW_SPACING / 3},  {0.5F, HEX_ROW_SPACING / 3},
                                            {0, 2 * HEX_ROW_SPACING / 3},  {-0.5F, HEX_ROW_SPACING / 3},
                                            {-0.5F, -HEX_ROW_SPACING / 3}, {0, -2 * HEX_ROW_SPACING / 3}};

void hex_surface_init(hex_surface *surface, const hex_replica *replica, hex_point at, int32_t inset) {
    *surface = (hex_surface){
        .replica = replica, .origin = {at.x & -CHUNK_X, 0, at.z & -CHUNK_Z}, .inset = inset, .used = HEX_SURFACE_BLOCK};
}

void hex_surface_finish(hex_surface *surface) {
    while (surface->memory) {
        void **block = surface->memory;
        surface->memory = *block;
        free((void *)block);
    }
}

/* Zeroed. `size` is that of a struct with a pointer in it, so each stays aligned. */
static void *allocate(hex_surface *surface, size_t size) {
    if (surface->used + size > HEX_SURFACE_BLOCK) {
        void **block = hex_new(1, HEX_SURFACE_BLOCK);
        *block = (void *)surface->memory;
        surface->memory = block;
        surface->used = sizeof *block;
    }
    surface->used += size;
    return (char *)surface->memory + surface->used - size;
}

hex_surface_column *hex_surface_column_at(hex_surface *surface, hex_point at) {
    hex_surface_column **shaft =
        &surface->shafts[at.z - surface->origin.z + HEX_SURFACE_MARGIN][at.x - surface->origin.x + HEX_SURFACE_MARGIN];
    for (hex_surface_column *known = *shaft; known; known = known->above)
        if (known->liquid.floor <= at.y && at.y <= known->highest) return known;
    hex_liquid_column liquid;
    if (!hex_liquid_column_at(surface->replica, at, &liquid)) return NULL;
    while (*shaft && (*shaft)->liquid.floor != liquid.floor) shaft = &(*shaft)->above;
    if (!*shaft) {
        *shaft = allocate(surface, sizeof **shaft);
        (*shaft)->liquid = liquid;
    }
    (*shaft)->highest = HEX_MAX(at.y, liquid.top - 1);
    return *shaft;
}

static int turned(int side, int turns) { return (side + HEX_SIDES + turns) % HEX_SIDES; }

static hex_point beside(const hex_liquid_column *column, int32_t y, int side) {
    return hex_point_plus((hex_point){column->x, y, column->z}, hex_side(side));
}

/* At the height of the surface; or where that meets a wall, on the wall's top if it is a low step. */
hex_surface_column *hex_surface_neighbour(hex_surface *surface, hex_surface_column *column, int side) {
    if (column->known_neighbours >> side & 1) return column->neighbours[side];
    column->known_neighbours |= (uint8_t)(1 << side);
    const hex_liquid_column *own = &column->liquid;
    const int32_t level = HEX_MAX((own->surface - 1) / HEX_FINE_STEPS, own->floor);
    hex_surface_column *found = hex_surface_column_at(surface, beside(own, level, side));
    for (int32_t y = level + 1; !found && y <= level + 1 + STEP; y++) {
        if (y >= own->top && !hex_is_headroom(surface->replica, (hex_point){own->x, y, own->z})) break;
        found = hex_surface_column_at(surface, beside(own, y, side));
    }
    return column->neighbours[side] = found;
}

static bool are_joined(const hex_replica *replica, const hex_liquid_column *a, const hex_liquid_column *b) {
    if (a->block && b->block && replica->marks[a->block] != replica->marks[b->block]) return false;
    const hex_liquid_column *high = a->floor > b->floor ? a : b, *low = high == a ? b : a;
    const int32_t drop = high->floor * HEX_FINE_STEPS + HEX_MAX(high->lift, 0) - low->surface;
    if (a->floor == b->floor) return a->block || b->block;
    return drop < 0 || (low->block && hex_fine_depth(high) >= LEAST_DRAPE && drop <= STEP * HEX_FINE_STEPS);
}

static hex_surface_column *joined_neighbour(hex_surface *surface, hex_surface_column *column, int side) {
    hex_surface_column *other = hex_surface_neighbour(surface, column, side);
    return other && are_joined(surface->replica, &column->liquid, &other->liquid) &&
                   hex_surface_neighbour(surface, other, turned(side, 3)) == column
               ? other
               : NULL;
}

/* The three columns at a corner have it as their corners i, i + 2 and i + 4, so a member's place is half its own
 * number for it. The next member lies across its side i - 1, and the one before across its side i. */
static int number_for(int corner, int member) { return 2 * member + corner % 2; }

static void find_members(hex_surface *surface, int corner, hex_surface_column *members[3]) {
    for (int turn = 0; turn < 3; turn++) {
        const int member = (corner / 2 + turn) % 3, own = number_for(corner, member);
        if (!members[member]) continue;
        hex_surface_column **next = &members[(member + 1) % 3], **last = &members[(member + 2) % 3];
        if (!*next) *next = joined_neighbour(surface, members[member], turned(own, -1));
        if (!*last) *last = joined_neighbour(surface, members[member], own);
    }
}

static int32_t inset_of(const hex_surface *surface, uint16_t block) {
    return surface->replica->looks[block].visibility == HEX_OPAQUE ? 0 : surface->inset;
}

/* The gradient of the plane through three values at the members' middles is -2 times their sum along the ways to the
 * corner. A wall counts as the mean of the others, and a brink as a dry floor. */
static void blend_members(const hex_surface *surface, hex_surface_corner *shared, int corner) {
    hex_surface_column **members = shared->members;
    int32_t sill = 0, sum = 0, count = 0, wet = 0, present = 0, first = 0;
    float mean = 0;
    for (int i = 2; i >= 0; i--) {
        if (!members[i]) continue;
        first = i;
        present++;
        sill = HEX_MAX(sill, members[i]->liquid.floor * HEX_FINE_STEPS);
    }
    if (!present) return;
    count = present;
    for (int i = 0; i < 3; i++) {
        if (!members[i]) {
            const int side = number_for(corner, first) - (i == (first + 1) % 3);
            const hex_point at = beside(&members[first]->liquid, sill / HEX_FINE_STEPS, turned(side, 0));
            count += hex_is_headroom(surface->replica, at);
            continue;
        }
        const hex_liquid_column *liquid = &members[i]->liquid;
        sum += HEX_MAX(liquid->surface - sill, 0);
        shared->depth += hex_fine_depth(liquid);
        wet += liquid->block != HEX_AIR;
        for (int axis = 0; axis < 2; axis++) shared->current[axis] += liquid->current[axis];
    }
    shared->height = sill + HEX_MAX(sum / count - inset_of(surface, shared->block), LEAST_FILM);
    shared->depth /= present;
    for (int axis = 0; axis < 2; axis++) shared->current[axis] /= (float)wet;
    for (int i = 0; i < 3; i++) mean += members[i] ? (float)(members[i]->liquid.surface - sill) / (float)present : 0;
    for (int i = 0; i < 3; i++)
        for (int axis = 0; members[i] && axis < 2; axis++) {
            const hex_liquid_column *liquid = &members[i]->liquid;
            const float way = CORNERS[number_for(corner, i)][axis];
            shared->slope[axis] -= 2 * way * ((float)(liquid->surface - sill) - mean) / HEX_FINE_STEPS;
            if (liquid->block) shared->convergence += 2 * way * (liquid->current[axis] - shared->current[axis]);
        }
}

/* Whether it stands under the sea's level, with nothing solid between its top and that. */
static bool is_open_to_sea(const hex_replica *replica, const hex_liquid_column *column) {
    for (int32_t y = column->top; y <= replica->sea.level; y++)
        if (!hex_is_headroom(replica, (hex_point){column->x, y, column->z})) return false;
    return column->floor <= replica->sea.level;
}

/* The sea past an open side is drawn level, so a wave sinks into it over the last few cells. */
static void ease_into_sea(const hex_surface *surface, hex_surface_corner *shared, const hex_liquid_column *own,
                          int corner) {
    const hex_replica *replica = surface->replica;
    const hex_sea *sea = &replica->sea;
    if (!surface->inset || shared->block != sea->block) return;
    for (int i = 0; i < 3; i++)
        if (shared->members[i] && !is_open_to_sea(replica, &shared->members[i]->liquid)) return;
    /* In halves of a cell and thirds of a row, so that the members agree exactly. */
    const int32_t x = 2 * own->x + (own->z & 1) + (int32_t)(2 * CORNERS[corner][0]),
                  z = 3 * own->z + (int32_t)lroundf(3 * CORNERS[corner][1] / HEX_ROW_SPACING);
    const int32_t sixths[2][2] = {{3 * x, 3 * (2 * replica->grid.size.x - 1 - x)},
                                  {2 * (z + 1), 2 * (3 * replica->grid.size.z - 2 - z)}};
    int32_t inland = 6 * EASING;
    for (int i = 0; i < 4; i++)
        if (sea->open[i & 2][i % 2]) inland = HEX_CLAMP(sixths[i / 2][i % 2], 0, inland);
    const float along = (float)inland / (6 * EASING), share = along * along * (3 - 2 * along);
    const int32_t level = (sea->level + 1) * HEX_FINE_STEPS - inset_of(surface, shared->block);
    shared->height = level + (int32_t)(share * (float)(shared->height - level));
    for (int axis = 0; axis < 2; axis++) shared->slope[axis] *= share;
    shared->convergence *= share;
}

const hex_surface_corner *hex_surface_corner_of(hex_surface *surface, hex_surface_column *column, int corner) {
    if (column->corners[corner]) return column->corners[corner];
    hex_surface_corner *shared = column->corners[corner] = allocate(surface, sizeof *shared);
    hex_surface_column **members = shared->members;
    members[corner / 2] = column;
    find_members(surface, corner, members);
    for (int i = 0; i < 3; i++)
        if (members[i] && members[i]->liquid.recorded) shared->block = members[i]->liquid.block;
    if (!shared->block) {
        const hex_liquid_column *own = &column->liquid;
        *shared = (hex_surface_corner){.height = own->surface - (own->block ? inset_of(surface, own->block) : 0),
                                       .depth = hex_fine_depth(own)};
        members[corner / 2] = column;
        return shared;
    }
    blend_members(surface, shared, corner);
    ease_into_sea(surface, shared, &column->liquid, corner);
    /* If all three are joined to each other, any would find the same members. */
    for (int i = 0; i < 3; i++)
        if (!members[i] || members[i]->liquid.floor != column->liquid.floor || !members[i]->liquid.block) return shared;
    for (int i = 0; i < 3; i++) members[i]->corners[number_for(corner, i)] = shared;
    return shared;
}

uint16_t hex_surface_block(hex_surface *surface, hex_surface_column *column) {
    if (column->liquid.recorded) return column->liquid.block;
    for (int corner = 0; corner < HEX_SIDES; corner++) {
        const uint16_t block = hex_surface_corner_of(surface, column, corner)->block;
        if (block) return column->liquid.block ? column->liquid.block : block;
    }
    return HEX_AIR;
}

/* It takes the triangle that the place is farthest inside. */
static float height_at(hex_surface *surface, hex_surface_column *column, float x, float z) {
    static const int triangles[4][3] = {{3, 2, 1}, {3, 1, 0}, {0, 5, 4}, {0, 4, 3}}; /* as a top is drawn */
    float best = -INFINITY, height = 0;
    for (size_t i = 0; i < HEX_COUNT(triangles); i++) {
        float area = 0, least = INFINITY, sum = 0;
        for (int k = 0; k < 3; k++) {
            const float *a = CORNERS[triangles[i][(k + 1) % 3]], *b = CORNERS[triangles[i][(k + 2) % 3]];
            const float weight = (b[0] - x) * (a[1] - z) - (a[0] - x) * (b[1] - z);
            area += weight;
            least = fminf(least, weight);
            sum += weight * (float)hex_surface_corner_of(surface, column, triangles[i][k])->height;
        }
        if (least > best) best = least, height = sum / area;
    }
    return height / HEX_FINE_STEPS;
}

bool hex_surface_sample_at(const hex_replica *replica, hex_point at, float x, float z, hex_surface_sample *sample) {
    if (!hex_grid_holds(&replica->grid, at) ||
        !hex_replica_has_records_near(replica, hex_grid_chunk_of(&replica->grid, at)))
        return false;
    hex_surface surface;
    hex_surface_init(&surface, replica, at, HEX_SURFACE_INSET);
    hex_surface_column *column = hex_surface_column_at(&surface, at);
    const uint16_t block = column ? hex_surface_block(&surface, column) : HEX_AIR;
    if (block) {
        const float height = height_at(&surface, column, x, z), step = 1.0F / 16;
        *sample = (hex_surface_sample){column->liquid, height,
                                       hypotf(height_at(&surface, column, x + step, z) - height,
                                              height_at(&surface, column, x, z + step) - height) /
                                           step};
        sample->column.block = block;
    }
    hex_surface_finish(&surface);
    return block != HEX_AIR;
}

void hex_surface_mark_dirty(hex_replica *replica, int32_t chunk, const hex_chunk *old) {
    const hex_grid *grid = &replica->grid;
    hex_mask places;
    if (!(old->planes[HEX_PLANE_LIQUID] || hex_replica_has_records_near(replica, chunk)) ||
        !hex_chunks_differ(old, &replica->chunks[chunk], &places))
        return;
    int32_t around[AROUND];
    hex_grid_around(grid, chunk, around);
    FOR_BITS (which, hex_mask_spill(&places, HEX_SURFACE_REACH)) {
        if (hex_around_step((int)which).y || around[which] < 0) continue;
        for (int32_t other = hex_stack_of(grid, around[which]); other < grid->count; other += hex_stack_count(grid))
            hex_dirty_mark(&replica->dirty, other, HEX_DIRTY_BORDER);
    }
}
