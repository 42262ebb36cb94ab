/* A gnat lists the free cells next to it and flies to one of them. It is twice as likely to keep its heading. */
#include <hexworld/plugin.h>

static const hex_block blocks[] = {{.name = "gnat", .color = 0x4a4438}};

static void fly(hex_site *site) {
    int heading = hex_get(site, HEX_HERE).direction, choices[9], count = 0;
    for (int direction = HEX_TO_SIDE; direction <= HEX_TO_DOWN; direction++) {
        if (!hex_is(site, hex_toward(direction), HEX_AIR)) continue;
        choices[count++] = direction;
        if (direction == heading) choices[count++] = direction;
    }
    if (count > 0) hex_swap(site, hex_toward(choices[hex_random(site, count)]));
}

HEX_PLUGIN(.block = "gnat", .execute = fly, .blocks = HEX_LIST(blocks));
