/* A world inside a program of your own. Link with `pkg-config --cflags --libs hexworld`.
 *
 * A world is for one thread at a time; different worlds can run at once. A call that fails returns null, false or -1,
 * and hexworld_error says why; so does one that is given a null world. Later releases only add functions, and members
 * at the end of the options. */
#ifndef HEXWORLD_EMBED_H
#define HEXWORLD_EMBED_H

#include "cell.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct hexworld hexworld;

/* The kinds of lines that are reported. Later releases may add more. */
enum { HEXWORLD_NEWS, HEXWORLD_WARNING, HEXWORLD_FAILURE, HEXWORLD_LOG };

/* A member left at zero means its default. The strings are copied. */
typedef struct hexworld_options {
    size_t size;                  /* sizeof(hexworld_options) */
    const char *config;           /* a path, or the bare name of a shipped scene such as "island" */
    const char *const *overrides; /* each "SECTION.KEY=VALUE", up to a null */
    /* Gets the lines that a daemon would print, on the caller's thread. It must not call on the same world. */
    void (*report)(void *context, int kind, const char *line);
    void *context;
} hexworld_options;

hexworld *hexworld_open(const hexworld_options *options);
/* Accepts null. */
void hexworld_close(hexworld *world);

/* Why this thread's last call to fail did so, or "". It lasts until the next one fails. */
const char *hexworld_error(void);

/* If a rule faults, that tick is thrown away and the call fails. The rule's previous version then takes over, or the
 * rule is off, so the world can be stepped on. */
bool hexworld_step(hexworld *world, uint64_t ticks);

/* Paints a shape, given as the keys of a [shape.NAME] section: each "KEY=VALUE", up to a null. Returns how many cells
 * it painted. */
int64_t hexworld_paint(hexworld *world, const char *const *keys);

/* Reads the config and its plugins again, and applies what changed. False while any of them is refused or has
 * faulted; its last good version then goes on. */
bool hexworld_reload(hexworld *world);

uint64_t hexworld_tick(hexworld *world);
uint64_t hexworld_hash(hexworld *world);
/* Whether nothing can change any more without an input. */
bool hexworld_at_rest(hexworld *world);
hex_point hexworld_size(hexworld *world);

/* Past the edge its block is HEX_OUTSIDE. A levelled liquid's stress is its depth. */
hex_cell hexworld_cell(hexworld *world, hex_point at);

/* Ids are below HEX_NO_BLOCK, and follow from the config; a name that a rebuild adds has one until the next rebuild.
 * After a reload they stay until the next reset or restore. A name that is not loaded gives HEX_NO_BLOCK. */
int hexworld_block_id(hexworld *world, const char *name);
/* Null for an id that is not in use. The name lasts until the next call that changes the world. */
const char *hexworld_block_name(hexworld *world, int block);
const char *hexworld_impurity_name(hexworld *world, int impurity);
/* How many cells are of the block. */
int64_t hexworld_block_count(hexworld *world, int block);

/* Builds the world that hexworld_open would with this world.seed. Nothing of the old one is left, and a rule that a
 * fault turned off is on again. */
bool hexworld_reset(hexworld *world, uint64_t seed);
/* The same with these overrides, each "SECTION.KEY=VALUE" up to a null, on top of those that it was opened with. Each
 * stays until the next such call, or until a reload finds that key changed. They may not change the size, the plugins,
 * the agents' names, the senses or the task's actions. If they are refused, all is as it was. */
bool hexworld_rebuild(hexworld *world, uint64_t seed, const char *const *overrides);
uint64_t hexworld_seed(hexworld *world);
/* The seed of the episode that follows, in a batch. */
uint64_t hexworld_next_seed(uint64_t seed);

/* A box inside the world, from its lowest corner. The cells are in (x, y, z) order, with z the fastest, and each is as
 * hexworld_cell gives it. */
bool hexworld_read(hexworld *world, hex_point corner, hex_point size, hex_cell *cells);
/* All or none: a field that is out of its range is an error. Writing back what was read changes
 * nothing. */
bool hexworld_write(hexworld *world, hex_point corner, hex_point size, const hex_cell *cells);

/* What presses on a cell, and what runs past it. */
typedef struct hexworld_forces {
    float pressure; /* of the gas there, or over a liquid: the cells of water that it holds up; 0 in the open air */
    float flow[3];  /* a liquid's current along x, y and z, in cells a tick */
    float wind[3];  /* likewise */
} hexworld_forces;

/* A box, as for hexworld_read. */
bool hexworld_read_forces(hexworld *world, hex_point corner, hex_point size, hexworld_forces *forces);

/* All of the world's state, which any process can restore into a world of the same config. The bytes last until the
 * world's next snapshot, or until it is closed. */
const void *hexworld_snapshot(hexworld *world, size_t *size);
/* After a failure all is as it was. */
bool hexworld_restore(hexworld *world, const void *snapshot, size_t size);

/* The rules' counters are numbered from 0. The name is null past the last, and lasts as a block's does. */
const char *hexworld_counter_name(hexworld *world, int counter);
int64_t hexworld_counter(hexworld *world, int counter);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
