/* Takes one daemon's chunks from batches, through the replica, to meshes in the update queue. It runs on the streaming
 * thread, and outlasts the connection, so that view modes and the cut still work on what is shown. */
#ifndef HEX_VIEWER_CLIENT_CHUNK_PIPELINE_H
#define HEX_VIEWER_CLIENT_CHUNK_PIPELINE_H

#include "client/update_queue.h"
#include "model/residency.h"

typedef struct hex_chunk_pipeline {
    hex_update_queue *queue;
    hex_replica *replica;
    hex_mode_data mode_data;
    uint64_t tick, shown_tick; /* of the last batch, and of the last that was meshed */
    hex_glaze_update glaze;    /* held back until the world is announced */
    json_t *blocks;            /* the daemon's last list, or null */
    hex_agent_list agents;
    bool agents_are_new; /* since the last meshes */
    bool log_meshes;
    bool announced; /* the render thread has been told of this world, and can borrow its replica */

    hex_residency residency;
    hex_view_range range;               /* that the daemon was last told of */
    hex_view_range meshed_range, shown; /* the part of `range` that can be meshed; and the last such that was posted */
    bool ready;                         /* enough has come for a first frame */

    uint64_t batches;     /* how many have changed a cell */
    uint64_t *changed_in; /* by chunk: the number of the last such batch since it came, or 0 */
    bool *drawn;          /* by chunk: its last mesh was not empty */
    hex_chunk *incoming;  /* by chunk: a batch is unpacked here, so that the replica is locked only to swap */
    hex_dirty arrived;
} hex_chunk_pipeline;

hex_chunk_pipeline *hex_chunk_pipeline_create(const hex_grid *grid, hex_view_range range, hex_update_queue *queue,
                                              bool log_meshes);
/* Call it only after a newer pipeline has been announced, or when the render thread no longer borrows the replica. */
void hex_chunk_pipeline_destroy(hex_chunk_pipeline *pipeline);

/* Takes an unpacked batch of `count` records, whole or not at all. After an error it takes no more. */
bool hex_chunk_pipeline_take_batch(hex_chunk_pipeline *pipeline, const hex_bytes *batch, int64_t count,
                                   hex_error *error);
/* Takes the parameters of a `blocks` notification. */
bool hex_chunk_pipeline_take_blocks(hex_chunk_pipeline *pipeline, const json_t *params, hex_error *error);

void hex_chunk_pipeline_set_range(hex_chunk_pipeline *pipeline, hex_view_range range);
/* Takes the view settings from the update queue, and returns whether they have changed. */
bool hex_chunk_pipeline_take_settings(hex_chunk_pipeline *pipeline);
/* Meshes the dirty chunks and posts them; but only once it is ready, and the last meshes have been taken, so
 * that no more are made than are shown. */
void hex_chunk_pipeline_publish(hex_chunk_pipeline *pipeline);

/* Posts the glaze's update, if the world has been announced. */
void hex_chunk_pipeline_post_glaze(hex_chunk_pipeline *pipeline);

#endif
