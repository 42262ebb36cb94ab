/* Says what the shaders must do, with nothing of their tricks. */
#include "plain_glaze.h"

enum { CELL = 16384, HANGING = 512, MOST = 65535 };

static int amount_at(const sheet *state, int x, int z) {
    return state->at[HEX_CLAMP(z, 0, TEXELS - 1)][HEX_CLAMP(x, 0, TEXELS - 1)].amount;
}

void model_average(sheet *state, int steps) {
    static sheet before;
    for (int step = 0; step < steps; step++) {
        before = *state;
        FOR_TEXELS(x, z) {
            int sum = 0;
            for (int i = 0; i < 9; i++) sum += amount_at(&before, x + i % 3 - 1, z + i / 3 - 1);
            state->at[z][x].amount = (int)lround(sum / 9.0);
        }
    }
}

double model_wetness(const sheet *state, double x, double z) {
    double sum = 0;
    for (int i = 0; i < 4; i++) {
        const int near_x = (int)floor(x - 0.5) + i % 2, near_z = (int)floor(z - 0.5) + i / 2;
        sum += (1 - fabs(x - 0.5 - near_x)) * (1 - fabs(z - 0.5 - near_z)) *
               fmin(amount_at(state, near_x, near_z) / (2.0 * THRESHOLD), 1);
    }
    return sum;
}

typedef struct footing {
    int top, drop, stretch;
} footing;

static double distance_to(int x, int z, double from_x, double from_z) {
    return hypot(x + 0.5 * (z & 1) - from_x, z * sqrt(0.75) - from_z);
}

static bool is_column(int x, int z) { return x >= 0 && x < SIDE && z >= 0 && z < ROWS; }

static int height_of(const fixture *world, int x, int z) {
    int top = is_column(x, z) ? world->replica->grid.size.y : 0;
    while (top > 0 && !hex_replica_look(world->replica, (hex_point){x, top - 1, z})->visibility) top--;
    return top;
}

static footing footing_of(const fixture *world, int texel_x, int texel_z) {
    /* A texel on the edge between two columns of a row belongs to the later. */
    const double at_x = (texel_x + 0.501) / HEX_TEXELS - 1, at_z = (texel_z + 0.5) / HEX_TEXELS - 1;
    hex_column best = {-9, -9};
    for (int z = (int)(at_z / sqrt(0.75)) - 2; z < at_z / sqrt(0.75) + 2; z++)
        for (int x = (int)at_x - 2; x < at_x + 2; x++)
            if (distance_to(x, z, at_x, at_z) < distance_to(best.x, best.z, at_x, at_z)) best = (hex_column){x, z};
    if (!is_column(best.x, best.z)) return (footing){.top = MOST};
    const hex_height_field *ground = world->glaze->ground;
    footing found = {height_of(world, best.x, best.z), 0,
                     ground->columns[(best.z + 1) * ground->width + best.x + 1].wall % 32};
    for (int z = best.z - 1; z <= best.z + 1; z++)
        for (int x = best.x - 1; x <= best.x + 1; x++)
            if (distance_to(x, z, best.x + 0.5 * (best.z & 1), best.z * sqrt(0.75)) < 1.1)
                found.drop = HEX_MAX(found.drop, found.top - height_of(world, x, z));
    return found;
}

static int free_of(texel state) { return HEX_MAX(state.amount - HEX_COAT, 0); }

static int runs(texel from, footing under_from, texel to, footing under_to) {
    const int fall = under_from.top - under_to.top;
    if (from.hung * under_from.stretch / 4 < fall * HANGING) return 0;
    const int head = free_of(from) + fall * CELL - free_of(to), most = HEX_MIN(free_of(from), MOST - to.amount);
    return HEX_CLAMP(head, 0, most) * 7 / 32;
}

static int creeps(texel state, footing under) {
    const int room = under.drop * HANGING - state.hung;
    if (room < 0) return -HEX_MIN(-room, (MOST - state.amount) / 8);
    const int pushed = HEX_MAX(HANGING + free_of(state) / 2 - state.hung, 0);
    const int pace = HEX_MIN((free_of(state) + 31) / 64, 3);
    return HEX_MIN(room, HEX_MIN(pushed, pace));
}

void model_flow(sheet *state, const fixture *world, int steps) {
    static sheet before;
    static footing under[TEXELS][TEXELS];
    FOR_TEXELS(x, z) under[z][x] = footing_of(world, x, z);
    for (int step = 0; step < steps; step++) {
        before = *state;
        FOR_TEXELS(x, z) {
            if (!before.at[z][x].amount && !before.at[z][x].hung) continue;
            const int hung = creeps(before.at[z][x], under[z][x]);
            state->at[z][x].amount -= hung;
            state->at[z][x].hung += hung;
            for (int side = 0; side < 4; side++) {
                const int to_x = x + (side == 0) - (side == 1), to_z = z + (side == 2) - (side == 3);
                if (to_x < 0 || to_x >= TEXELS || to_z < 0 || to_z >= TEXELS || under[to_z][to_x].top == MOST) continue;
                const int moved = runs(before.at[z][x], under[z][x], before.at[to_z][to_x], under[to_z][to_x]);
                state->at[z][x].amount -= moved;
                state->at[to_z][to_x].amount += moved;
            }
        }
    }
}
