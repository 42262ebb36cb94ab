/* What the keeper's parts share. Private to core/store. */
#ifndef HEX_STORE_KEEPER_STATE_H
#define HEX_STORE_KEEPER_STATE_H

#include "store/keeper.h"
#include "store/reader.h"

struct hex_keeper {
    hex_scene *scene;
    hex_database database;
    hex_writer *writer;
    json_t *checkpoints;

    json_t *settings; /* as the journal has them */
    uint64_t edition; /* of the scene, when they were compared */
    uint64_t config;  /* the digest of theirs */

    /* As of the last snapshot */
    uint64_t *versions; /* null if the next is to have every chunk */
    int32_t chunk_count;
    uint64_t tick;
    bool has_inputs; /* the journal has more */
};

/* keeper.c */
/* `after` and `checkpoint` are as in hex_snapshot. */
void hex_take_snapshot(hex_keeper *keeper, bool starts, int64_t after, const char *checkpoint);
/* The scene's settings, with their plugins cached. They are compared with those that the keeper has, which they
 * replace. */
json_t *hex_changed_settings(hex_keeper *keeper);

/* opening.c */
typedef struct hex_loading {
    hex_database *database; /* in a transaction */
    hex_save save;
} hex_loading;
/* A hex_builder, of a hex_loading. The error is the transaction's. */
hex_world *hex_load_world(void *loading, hex_plan *plan, hex_error *error);
/* Takes up what the save says that the world was built from. */
void hex_adopt_origin(hex_scene *scene, const hex_loading *loading);

#endif
