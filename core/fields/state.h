/* What the parts of the fields share. Private to core/fields. */
#ifndef HEX_FIELDS_STATE_H
#define HEX_FIELDS_STATE_H

#include <stdatomic.h>

#include "fields/fields.h"
#include "fields/weather.h"

typedef struct hex_bodies hex_bodies;
typedef struct hex_leveller hex_leveller;
typedef HEX_ARRAY(int32_t) hex_indices;

/* What the vector code knows of blocks and impurities. */
typedef struct hex_traits {
    uint8_t conductivity[HEX_NO_BLOCK], cooling[HEX_NO_BLOCK], phase[HEX_NO_BLOCK];
    uint8_t held[HEX_NO_BLOCK]; /* 1 + the heat that it holds, or 0 */
    uint8_t spread[HEX_MAX_IMPURITIES + 1];
    uint32_t fading; /* a set of impurities */
    bool any_held;
} hex_traits;

enum { SPREAD_HEAT, SPREAD_IMPURITY, SPREAD_FIELDS };

/* One chunk's turn. */
struct hex_spread {
    int32_t chunk, around[AROUND];
    uint32_t fields;              /* the set that may have anything to do */
    uint16_t layers, unsettled;   /* the set to look at, and those that must be looked at again */
    bool probing;                 /* only `unsettled` is wanted */
    uint32_t replaced;            /* the fields whose `next` takes the chunk's plane's place */
    uint8_t *next[SPREAD_FIELDS]; /* owned */
    hex_mask changed;
};

static inline int hex_spread_plane(int field) { return field == SPREAD_HEAT ? HEX_PLANE_HEAT : HEX_PLANE_IMPURITY; }

struct hex_fields {
    hex_world *world;
    hex_pool *pool;
    hex_waker *wake; /* while they advance */
    void *context;

    hex_spreader *spreader;
    hex_uniforms *uniforms; /* by worker */
    hex_traits traits;
    hex_weather weather;
    uint16_t *layers;  /* by chunk: those in which heat or an impurity may move */
    hex_indices awake; /* the chunks that have any */
    HEX_ARRAY(hex_spread) jobs;
    atomic_bool stirred;

    hex_bodies *bodies; /* null if no liquid is levelled */
    hex_leveller *leveller;
    const hex_mask **written; /* by chunk: the cells that this tick's rules changed, or null */
    hex_indices written_chunks;
};

/* spreading.c */
void hex_read_traits(hex_fields *fields);
/* Wakes the layers that hold or touch a cell of the mask, in the chunks of the set `near`. Null is all cells. */
void hex_wake_layers(hex_fields *fields, const int32_t around[AROUND], const hex_mask *cells, uint32_t near);
bool hex_can_spread(hex_fields *fields);
void hex_spread_all(hex_fields *fields);
void hex_finish_spreading(hex_fields *fields);

#endif
