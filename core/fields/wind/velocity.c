/* Turns the detours into a velocity for each cell. A brick's are worked out when they are first read, and kept. */
#include "base/square_root.h"
#include "fields/wind/wind.h"

enum { UNKNOWN, BEING_STORED, KNOWN };

/* A link that is longer than the best by less than this has a share of the wind. It is less than any link's length, so
 * such links make no cycle. */
enum { SLACK = BRICK_LENGTH / 2 };

hex_wind_vector hex_way_vector(int way) {
    const hex_offset step = hex_toward(HEX_TO_SIDE + way);
    return (hex_wind_vector){hex_offset_q(step) * WIND_ONE, hex_offset_r(step) * WIND_ONE,
                             hex_offset_up(step) * WIND_ONE};
}

int32_t hex_wind_dot(hex_wind_vector a, hex_wind_vector b) {
    const int64_t twice = (int64_t)a.q * (2 * b.q + b.r) + (int64_t)a.r * (2 * b.r + b.q) + 2 * (int64_t)a.up * b.up;
    return (int32_t)(twice / WIND_ONE / 2);
}

static hex_wind_vector scaled(hex_wind_vector vector, int64_t times, int64_t over) {
    return (hex_wind_vector){(int32_t)(vector.q * times / over), (int32_t)(vector.r * times / over),
                             (int32_t)(vector.up * times / over)};
}

/* Where a part's air goes next, or where it comes from. */
typedef struct route {
    hex_wind_vector heading; /* of length WIND_ONE */
    uint32_t links;
} route;

static route route_of(const hex_wind_state *wind, const hex_brick *brick, int part, uint32_t links, int detour) {
    const int own = brick->detours[part][detour];
    hex_wind_vector sum = {0}, any = {0};
    route found = {scaled(wind->heading, detour == AHEAD ? 1 : -1, 1), 0};
    FOR_BITS (bit, links) {
        const int way = (int)bit / BRICK_PARTS % WAYS;
        const int next = brick[wind->neighbours[way]].detours[bit % BRICK_PARTS][detour];
        const int weight = (own ? SLACK : 1) + own - next - wind->costs[detour][way];
        if (next == NO_ROUTE || weight <= 0) continue;
        found.links |= 1U << bit;
        any = hex_way_vector(way);
        sum = (hex_wind_vector){sum.q + weight * any.q, sum.r + weight * any.r, sum.up + weight * any.up};
    }
    if (!own) return found;
    const int64_t length = hex_square_root((int64_t)hex_wind_dot(sum, sum) * WIND_ONE);
    found.heading = length ? scaled(sum, WIND_ONE, length) : any; /* two routes part here */
    return found;
}

/* The wind drops in a lee, and in a dead end, which the air must leave by the way that it came in. */
static int32_t speed_of(const hex_wind_state *wind, int shelter, hex_wind_vector in, hex_wind_vector out) {
    enum { DEAD_END = WIND_ONE * 27 / 32, STILL = WIND_ONE / 32 }; /* the first is the cosine of about 30 degrees */
    const int32_t openness = HEX_CLAMP((DEAD_END - hex_wind_dot(in, out)) * WIND_ONE / DEAD_END, 0, WIND_ONE);
    const int32_t share = openness * 3 / (3 + 2 * shelter);
    return share < STILL ? 0 : HEX_MAX(wind->speed * share / WIND_ONE, 1);
}

/* A rate far below the others is dropped, since the world could not rest until its rare steps were taken. */
static hex_wind_velocity velocity_of(hex_wind_vector heading, int32_t speed) {
    int16_t side = 0;
    for (; heading.q < 0 || heading.r < 0; side++)
        heading = (hex_wind_vector){heading.q + heading.r, -heading.q, heading.up};
    int32_t rates[] = {heading.q, heading.r, heading.up};
    for (size_t i = 0; i < HEX_COUNT(rates); i++)
        rates[i] = abs(rates[i]) < WIND_ONE / 64 ? 0 : rates[i] * speed / WIND_ONE;
    return (hex_wind_velocity){side, (int16_t)rates[0], (int16_t)rates[1], (int16_t)rates[2]};
}

/* Those whose rates are above `least`. */
static unsigned ways_of(hex_wind_velocity velocity, int least) {
    return (unsigned)(velocity.first > least) << velocity.side |
           (unsigned)(velocity.second > least) << (velocity.side + 1) % HEX_SIDES |
           (unsigned)(abs(velocity.rise) > least) << (WAY_UP + (velocity.rise < 0));
}

/* The cells of a brick from which a step on one of the `ways` crosses one of its `links`. */
static uint64_t exits_of(const hex_wind_state *wind, const hex_brick *brick, uint32_t links, unsigned ways) {
    uint64_t exits = 0;
    FOR_BITS (bit, links) {
        const int toward = (int)bit / BRICK_PARTS % WAYS;
        const uint64_t cells = hex_shape_of(wind, brick + wind->neighbours[toward])->parts[bit % BRICK_PARTS];
        exits |= hex_cells_before(wind, toward, cells, ways);
    }
    return exits;
}

/* The cells from which all the steps of the part's velocity lead out of it: by its route, or from the open to the open.
 * Since no step leads from those to the others, nothing can go round and round in a brick. */
static uint64_t free_cells_of(const hex_wind_state *wind, const hex_brick *brick, int part, uint32_t links, route out,
                              hex_wind_velocity velocity) {
    FOR_BITS (bit, brick->detours[part][AHEAD] ? 0 : links)
        if (!brick[wind->neighbours[bit / BRICK_PARTS % WAYS]].detours[bit % BRICK_PARTS][AHEAD])
            out.links |= 1U << bit;
    const unsigned ways = ways_of(velocity, 0);
    const unsigned main_ways = ways_of(velocity, (velocity.first + velocity.second + abs(velocity.rise)) / 8);
    const uint64_t cells = hex_shape_of(wind, brick)->parts[part];
    const uint64_t exits = exits_of(wind, brick, out.links, main_ways),
                   strays = exits_of(wind, brick, links & ~out.links, ways);
    uint64_t reached = 0, before = 0;
    do {
        before = reached;
        reached = cells & ~strays & (exits | hex_cells_before(wind, NO_WAY, before, main_ways)) &
                  ~hex_cells_before(wind, NO_WAY, cells & ~before, ways);
    } while (reached != before);
    return reached;
}

/* Points each other cell of the part along a path to a free one or out, as nearly on its heading as can be. */
static void steer(const hex_wind_state *wind, const hex_brick *brick, uint64_t cells, uint64_t reached, route out,
                  hex_brick_wind *found) {
    int order[WAYS];
    int32_t along[WAYS];
    uint64_t exits[WAYS];
    for (int way = 0; way < WAYS; way++) {
        along[way] = hex_wind_dot(hex_way_vector(way), out.heading);
        exits[way] = exits_of(wind, brick, out.links, 1U << way);
        int place = way;
        for (; place && along[order[place - 1]] < along[way]; place--) order[place] = order[place - 1];
        order[place] = way;
    }
    for (int rank = 0; rank < WAYS && reached != cells;) {
        const int way = order[rank];
        const uint64_t more = cells & ~reached & (exits[way] | hex_cells_before(wind, NO_WAY, reached, 1U << way));
        FOR_BITS (bit, (uint32_t)way) found->codes[bit] |= more;
        found->steered |= more;
        reached |= more;
        rank = more ? 0 : rank + 1;
    }
}

static bool is_beside(const hex_wind_state *wind, const hex_brick *brick, const hex_brick *other) {
    for (int way = 0; way < HEX_SIDES; way++)
        if (brick + wind->neighbours[way] == other) return true;
    return brick == other;
}

static hex_point origin_of(const hex_wind_state *wind, const hex_brick *brick) {
    const ptrdiff_t number = brick - wind->bricks, within = number % wind->layer;
    const ptrdiff_t pair = within / (2 * wind->row - 1), along = within % (2 * wind->row - 1);
    const int32_t z = (int32_t)(2 * pair + along / wind->row - 1) * BRICK;
    return (hex_point){(int32_t)(along % wind->row - 1) * BRICK - hex_brick_lead(z),
                       (int32_t)(number / wind->layer - 1) * BRICK, z};
}

/* What is too small to shelter a brick still slows the wind in the few cells behind it. */
static void find_lees(const hex_wind_state *wind, const hex_brick *brick, uint64_t cells, hex_wind_velocity velocity,
                      hex_brick_wind *found) {
    const hex_point origin = origin_of(wind, brick);
    const int level = velocity.first + velocity.second;
    hex_offset upwind = HEX_HERE;
    for (int distance = 1, lag = 0; distance <= BRICK && level; distance++) {
        const bool by_second = 2 * (lag += velocity.second) > level;
        lag -= by_second ? level : 0;
        upwind += hex_side(velocity.side + 3 + by_second);
        for (int column = 0; column < BRICK * BRICK; column++) {
            const hex_point at =
                hex_point_plus((hex_point){origin.x + column % BRICK, origin.y, origin.z + column / BRICK}, upwind);
            if (!hex_grid_holds(&wind->fields->world->grid, at)) continue;
            const hex_brick *other = hex_brick_at(wind, at);
            const uint64_t solid = hex_shape_of(wind, other)->solid >> hex_brick_bit(at) & 0x0001000100010001U;
            const uint64_t sheltered = cells & solid << column;
            if (!sheltered || !is_beside(wind, brick, other)) continue;
            FOR_BITS (bit, (uint32_t)distance) found->codes[bit] |= sheltered;
            cells &= ~sheltered;
        }
    }
}

static hex_brick_wind wind_in(const hex_wind_state *wind, const hex_brick *brick) {
    hex_brick_wind found = {0};
    bool is_near_solid = brick->shape != OPEN_SHAPE;
    for (int way = 0; way < HEX_SIDES; way++) is_near_solid |= brick[wind->neighbours[way]].shape != OPEN_SHAPE;
    const uint32_t all_links = hex_links_of(wind, brick);
    for (int part = 0; part < BRICK_PARTS; part++) {
        const uint64_t cells = hex_shape_of(wind, brick)->parts[part];
        if (!cells || brick->detours[part][AHEAD] == NO_ROUTE || brick->detours[part][BEHIND] == NO_ROUTE) continue;
        const uint32_t links = all_links & ((1U << WAYS * BRICK_PARTS) - 1) << hex_link_bit(part, 0, 0);
        const route out = route_of(wind, brick, part, links, AHEAD), in = route_of(wind, brick, part, links, BEHIND);
        const int32_t speed = speed_of(wind, brick->detours[part][BEHIND], in.heading, out.heading);
        if (!speed) continue;
        found.parts[part] = cells;
        found.speeds[part] = (int16_t)speed;
        found.velocities[part] = velocity_of(out.heading, speed);
        const uint64_t reached = free_cells_of(wind, brick, part, links, out, found.velocities[part]);
        if (reached != cells) steer(wind, brick, cells, reached, out, &found);
        if (is_near_solid) find_lees(wind, brick, reached, found.velocities[part], &found);
    }
    found.is_straight = !found.steered && !brick->detours[0][AHEAD];
    return found;
}

/* Of two threads that work out one brick, one stores it and the other uses its `spare`. */
static __attribute__((noinline)) const hex_brick_wind *work_out(const hex_wind_state *wind, size_t number,
                                                                hex_brick_wind *spare) {
    hex_wind_page *page = atomic_load(&wind->pages[number / CACHE_PAGE]);
    if (!page) {
        hex_wind_page *fresh = hex_new(1, sizeof *fresh);
        if (atomic_compare_exchange_strong(&wind->pages[number / CACHE_PAGE], &page, fresh))
            page = fresh;
        else
            free(fresh);
    }
    *spare = wind_in(wind, &wind->bricks[number]);
    uint8_t state = UNKNOWN;
    if (atomic_compare_exchange_strong(&page->states[number % CACHE_PAGE], &state, BEING_STORED)) {
        page->bricks[number % CACHE_PAGE] = *spare;
        atomic_store_explicit(&page->states[number % CACHE_PAGE], KNOWN, memory_order_release);
    }
    return spare;
}

void hex_forget_velocities(hex_wind_state *wind, const hex_brick *brick) {
    for (int toward = 0; toward <= NO_WAY; toward++) {
        const size_t number = (size_t)(brick + wind->neighbours[toward] - wind->bricks);
        hex_wind_page *page = atomic_load_explicit(&wind->pages[number / CACHE_PAGE], memory_order_relaxed);
        if (page) atomic_store_explicit(&page->states[number % CACHE_PAGE], UNKNOWN, memory_order_relaxed);
    }
}

const hex_brick_wind *hex_wind_in(const hex_wind_state *wind, const hex_brick *brick, hex_brick_wind *spare) {
    const size_t number = (size_t)(brick - wind->bricks);
    hex_wind_page *page = atomic_load_explicit(&wind->pages[number / CACHE_PAGE], memory_order_acquire);
    return page && atomic_load_explicit(&page->states[number % CACHE_PAGE], memory_order_acquire) == KNOWN
               ? &page->bricks[number % CACHE_PAGE]
               : work_out(wind, number, spare);
}

hex_wind_velocity hex_coded_velocity(const hex_brick_wind *brick, int part, int bit) {
    enum { FULL = BRICK + 2 };
    int code = 0;
    for (size_t i = 0; i < HEX_COUNT(brick->codes); i++) code |= (int)(brick->codes[i] >> bit & 1) << i;
    if (brick->steered >> bit & 1) return velocity_of(hex_way_vector(code), brick->speeds[part]);
    const hex_wind_velocity open = brick->velocities[part];
    return (hex_wind_velocity){open.side, (int16_t)(open.first * (code + 1) / FULL),
                               (int16_t)(open.second * (code + 1) / FULL), open.rise};
}
