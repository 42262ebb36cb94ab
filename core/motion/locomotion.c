/* How a body turns and moves: by falling or flying, with a current, by its own action, or by sinking, in that order. */
#include "motion/move.h"

enum { SIDES = 0x7e, UP = 1 << HEX_TO_UP, DOWN = 1 << HEX_TO_DOWN };

/* With fewer liquid neighbours than this, a body is pushed less. */
enum { FULL_CONTACT = 4 };
/* The push of one neighbour: of a cell that runs straight on, and of a current of half a cell a tick, in shares. */
enum { RUNNING_PUSH = 2, CURRENT_PUSH = 3 * HEX_CURRENT_STEPS_ / 4 };

typedef struct stance {
    uint32_t gas, liquid; /* sets of directions */
    bool stands;          /* on a solid, or on a liquid that is as dense as it */
    bool swims;
} stance;

static int32_t heavier_by(const hex_agent_move *move, int way) {
    return hex_move_properties(move, move->around[way])->density -
           hex_move_properties(move, move->around[HEX_STILL])->density;
}

/* It swims in a well too, though there is no liquid beside it there. */
static stance stance_of(const hex_agent_move *move) {
    stance is = {.gas = hex_move_ways_to(move, HEX_GAS), .liquid = hex_move_ways_to(move, HEX_LIQUID)};
    is.stands = is.liquid & DOWN ? heavier_by(move, HEX_TO_DOWN) >= 0 : !(is.gas & DOWN);
    is.swims = !(is.gas & DOWN) && is.liquid & (is.gas & SIDES ? SIDES | UP : SIDES | UP | DOWN);
    return is;
}

/* `left` takes its place. */
static void go_leaving(hex_agent_move *move, hex_offset to, hex_cell left) {
    hex_cell body = move->around[HEX_STILL];
    left.direction = body.direction = HEX_STILL;
    hex_move_set(move, HEX_HERE, left);
    hex_move_set(move, to, body);
    move->agent.at = hex_point_plus(move->agent.at, to);
    move->agent.dug = 0;
}

static bool go(hex_agent_move *move, hex_offset to) {
    if (!hex_move_is_open(move, to)) return false;
    go_leaving(move, to, hex_move_get(move, to));
    return true;
}

/* The liquid that it falls into is splashed aside, or that would lie on its head and keep it from breathing. */
static void fall(hex_agent_move *move, const stance *is) {
    if (!(is->liquid & DOWN) || !(is->gas & SIDES)) {
        go(move, HEX_DOWN);
        return;
    }
    const int way = hex_move_pick(move, is->gas & SIDES);
    hex_cell splash = move->around[HEX_TO_DOWN];
    splash.direction = HEX_STILL;
    hex_move_set(move, hex_toward(way), splash);
    go_leaving(move, HEX_DOWN, move->around[way]);
}

/* Whether a push moves it in this tick. */
static bool yields(hex_agent_move *move, const stance *is, int32_t push, int32_t full_push) {
    const int32_t chance = move->agent.traits.drift * HEX_MIN(push, full_push) / full_push / (is->stands ? 2 : 1);
    return chance && hex_move_draw(move, HEX_ONE) < chance;
}

/* The liquid under it is left out, since the body is a roof to that. */
static bool drift_with_current(hex_agent_move *move, const stance *is) {
    const uint32_t touching = move->flowing ? is->liquid & ~(uint32_t)DOWN : 0;
    int32_t pushes[HEX_SIDES] = {0}, total = 0;
    FOR_BITS (way, touching) {
        const hex_current_ current =
            hex_current_at(move->flowing, move->world, hex_point_plus(move->agent.at, hex_toward((int)way)));
        for (int side = 0; current && side < HEX_SIDES; side++) pushes[side] += hex_current_share_(current, side);
    }
    for (int side = 0; side < HEX_SIDES; side++) total += pushes[side];
    if (!yields(move, is, total, CURRENT_PUSH * HEX_MAX(__builtin_popcount(touching), FULL_CONTACT))) return false;
    int side = 0;
    for (int32_t left = hex_move_draw(move, total); left >= pushes[side]; side++) left -= pushes[side];
    return go(move, hex_side(side));
}

/* Those of a jet, or of a liquid that its rule moves cell by cell. */
static bool drift_with_running_cells(hex_agent_move *move, const stance *is) {
    static const int32_t along[HEX_SIDES] = {2, 1, -1, -2, -1, 1}; /* twice the cosine of so many turns */
    int32_t pushes[HEX_SIDES] = {0}, most = 0;
    FOR_BITS (way, is->liquid) {
        const int running = move->around[way].direction;
        for (int turns = 0; SIDES >> running & 1 && turns < HEX_SIDES; turns++)
            pushes[(running - HEX_TO_SIDE + turns) % HEX_SIDES] += along[turns];
    }
    uint32_t ways = 0;
    for (int side = 0; side < HEX_SIDES; side++) {
        if (pushes[side] > most) most = pushes[side], ways = 0;
        if (pushes[side] == most) ways |= 1U << (HEX_TO_SIDE + side);
    }
    ways &= is->gas | is->liquid;
    return ways && yields(move, is, most, RUNNING_PUSH * FULL_CONTACT) &&
           go(move, hex_toward(hex_move_pick(move, ways)));
}

static bool walk(hex_agent_move *move, int side) {
    return go(move, hex_side(side)) || (hex_move_is_open(move, HEX_UP) && go(move, hex_side(side) + HEX_UP));
}

/* At the surface it treads water. */
static bool jump(hex_agent_move *move, const stance *is) {
    if (is->liquid & UP) return go(move, HEX_UP);
    if (!is->stands) return is->swims;
    if (!go(move, HEX_UP)) return false;
    move->agent.lift = move->agent.traits.hang;
    return true;
}

/* False if the action is no turn. */
static bool turn(hex_agent *agent, hex_action action) {
    if (action == HEX_TURN_LEFT || action == HEX_TURN_RIGHT) {
        agent->facing = (agent->facing + (action == HEX_TURN_RIGHT ? 1 : HEX_SIDES - 1)) % HEX_SIDES;
    } else if (action == HEX_LOOK_UP || action == HEX_LOOK_DOWN) {
        const int32_t pitch = agent->pitch + (action == HEX_LOOK_UP ? 1 : -1);
        agent->blocked = abs(pitch) > HEX_MAX_PITCH;
        if (!agent->blocked) agent->pitch = pitch;
    } else {
        return false;
    }
    agent->dug = 0;
    return true;
}

static bool obey(hex_agent_move *move, const stance *is) {
    switch (move->action) {
    case HEX_FORWARD: return walk(move, move->agent.facing);
    case HEX_BACK: return walk(move, move->agent.facing + HEX_SIDES / 2);
    case HEX_JUMP: return jump(move, is);
    case HEX_DIVE: return is->liquid & DOWN && go(move, HEX_DOWN);
    default: return hex_use_hands(move);
    }
}

/* The way in which its weight takes it through a liquid, if any. */
static hex_offset buoyancy_of(const hex_agent_move *move, const stance *is) {
    if (is->liquid & UP && heavier_by(move, HEX_TO_UP) > 0) return HEX_UP;
    return is->swims && !is->stands ? HEX_DOWN : HEX_HERE;
}

/* However long it hangs, a jump is good for one step in each half of that time. */
static int32_t lift_left(const hex_agent *agent, bool walks) {
    const int32_t half = agent->traits.hang / 2;
    return !walks ? agent->lift - 1 : agent->lift > half ? half : 0;
}

void hex_move_body(hex_agent_move *move) {
    hex_agent *agent = &move->agent;
    const stance is = stance_of(move);
    if (turn(agent, move->action)) move->action = HEX_WAIT;
    const bool walks = move->action == HEX_FORWARD || move->action == HEX_BACK;
    const bool leaps = agent->lift && !is.stands && !is.swims;
    const hex_offset buoyancy = buoyancy_of(move, &is);

    agent->lift = leaps ? lift_left(agent, walks) : 0;
    agent->sinking = !buoyancy || walks || move->action == HEX_JUMP || move->action == HEX_DIVE
                         ? 0
                         : HEX_MIN(agent->sinking + 1, agent->traits.sink);
    move->refused = *agent;
    move->refused.blocked |= move->action != HEX_WAIT;

    const bool flies =
        move->around[HEX_STILL].direction >= HEX_TO_UP && hex_move_record(move, HEX_HERE).kind == HEX_THROWN;
    const bool falls = !flies && !is.stands && !is.swims && !leaps;
    if (falls) fall(move, &is);
    const bool carried_off = flies || falls || drift_with_current(move, &is) || drift_with_running_cells(move, &is);
    if (move->action != HEX_WAIT) agent->blocked = carried_off || !obey(move, &is);
    if (!flies && !move->change_count && agent->sinking == agent->traits.sink && go(move, buoyancy)) agent->sinking = 0;
}
