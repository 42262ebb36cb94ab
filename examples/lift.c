/* Lift: a rail drives the rigid piece next to it to and fro. Its state is the direction in which it drives first. */
#include <hexworld/plugin.h>

enum { FORCE, SPEED, STROKE };

static const hex_parameter params[] = {
    [FORCE] =
        {.name = "force", .value = 100000, .min = 0, .max = INT32_MAX, .help = "The kilograms that one cell lifts."},
    [SPEED] = {.name = "speed", .type = HEX_DECIMAL, .value = 0.1, .help = "In cells a tick."},
    [STROKE] = {.name = "stroke",
                .value = 200,
                .min = 0,
                .max = INT32_MAX,
                .help = "The ticks until it turns back; 0 is never."},
};

static const hex_block blocks[] = {{.name = "rail", .color = 0xd9a520, .state = HEX_TO_UP}};

static int opposite(int direction) {
    if (direction >= HEX_TO_UP) return direction == HEX_TO_UP ? HEX_TO_DOWN : HEX_TO_UP;
    return HEX_TO_SIDE + (direction - HEX_TO_SIDE + HEX_SIDES / 2) % HEX_SIDES;
}

/* A push on a cell that is in no piece does nothing, so it need not look. */
static void drive(hex_site *site) {
    const int first = hex_get(site, HEX_HERE).state;
    if (first == HEX_STILL || first > HEX_TO_DOWN) return; /* its state is no direction */
    const int32_t stroke = hex_param(site, STROKE);
    const int direction = stroke > 0 && hex_tick(site) / (uint64_t)stroke % 2 ? opposite(first) : first;
    HEX_FOR_WAYS (way, HEX_ANY_WAY)
        hex_push(site, hex_toward(way), direction, hex_param(site, FORCE), hex_param(site, SPEED));
}

HEX_PLUGIN(.block = "rail", .execute = drive, .params = HEX_LIST(params), .blocks = HEX_LIST(blocks),
           .help = "Rails drive lifts and doors.");
