/* Checks each batch before it joins the replica, and meshes the dirty chunks. */
#include "client/chunk_pipeline.h"

#include <inttypes.h>

#include "mesh/displaced_cells.h"
#include "model/liquid_surface.h"
#include "wire/batch.h"

hex_chunk_pipeline *hex_chunk_pipeline_create(const hex_grid *grid, hex_view_range range, hex_update_queue *queue,
                                              bool log_meshes) {
    const size_t count = (size_t)grid->count;
    hex_chunk_pipeline *pipeline = hex_new(1, sizeof *pipeline);
    *pipeline = (hex_chunk_pipeline){.queue = queue,
                                     .replica = hex_replica_create(grid),
                                     .log_meshes = log_meshes,
                                     .changed_in = hex_new(count, sizeof *pipeline->changed_in),
                                     .range = range,
                                     .drawn = hex_new(count, sizeof *pipeline->drawn),
                                     .incoming = hex_new(count, sizeof *pipeline->incoming)};
    hex_residency_init(&pipeline->residency, pipeline->replica);
    hex_mode_data_init(&pipeline->mode_data, grid);
    hex_dirty_init(&pipeline->arrived, grid->count);
    return pipeline;
}

void hex_chunk_pipeline_destroy(hex_chunk_pipeline *pipeline) {
    if (!pipeline) return;
    for (int32_t chunk = 0; chunk < pipeline->replica->grid.count; chunk++)
        hex_chunk_fill(&pipeline->incoming[chunk], 0);
    hex_mode_data_finish(&pipeline->mode_data, &pipeline->replica->grid);
    hex_residency_finish(&pipeline->residency);
    hex_replica_destroy(pipeline->replica);
    hex_dirty_finish(&pipeline->arrived);
    hex_glaze_update_finish(&pipeline->glaze);
    json_decref(pipeline->blocks);
    free(pipeline->changed_in);
    free(pipeline->drawn);
    free(pipeline->incoming);
    free(pipeline);
}

/* A world that fits in the view distance is first drawn when it is complete; a wider one, once the ground near the
 * camera is. */
void hex_chunk_pipeline_set_range(hex_chunk_pipeline *pipeline, hex_view_range range) {
    pipeline->range = range;
    pipeline->meshed_range = hex_residency_meshable_range(&pipeline->residency, &range);
    pipeline->ready |=
        range.whole ? pipeline->meshed_range.whole : pipeline->meshed_range.circle.radius >= HEX_PREFETCH;
}

typedef struct arrival {
    int32_t chunk;
    bool resident; /* or else dropped */
} arrival;

/* A chunk that is dropped takes the place of the empty one in `incoming`, like any other. */
static void swap_in(hex_chunk_pipeline *pipeline, const arrival *arrivals, size_t count) {
    hex_replica *replica = pipeline->replica;
    bool any_dropped = false;
    pipeline->batches++;
    pthread_mutex_lock(&pipeline->queue->replica_lock);
    for (const arrival *it = arrivals; it < arrivals + count; it++) {
        const hex_chunk old = replica->chunks[it->chunk];
        replica->chunks[it->chunk] = pipeline->incoming[it->chunk];
        pipeline->incoming[it->chunk] = old;
        const bool is_change = it->resident && pipeline->ready && pipeline->residency.resident[it->chunk];
        pipeline->changed_in[it->chunk] = is_change ? pipeline->batches : 0;
        hex_residency_set(&pipeline->residency, it->chunk, it->resident);
        any_dropped |= !it->resident;
    }
    if (any_dropped) hex_residency_shrink_span(&pipeline->residency);
    pthread_mutex_unlock(&pipeline->queue->replica_lock);
    for (const arrival *it = arrivals; it < arrivals + count; it++) {
        hex_chunk *old = &pipeline->incoming[it->chunk];
        if (it->resident) hex_surface_mark_dirty(replica, it->chunk, old);
        if (it->resident) hex_displaced_cells_mark_dirty(replica, it->chunk, old);
        hex_chunk_fill(old, 0);
        if (!it->resident) hex_mode_data_forget_field(&pipeline->mode_data, it->chunk);
    }
    hex_chunk_pipeline_set_range(pipeline, pipeline->range);
}

bool hex_chunk_pipeline_take_batch(hex_chunk_pipeline *pipeline, const hex_bytes *batch, int64_t count,
                                   hex_error *error) {
    hex_replica *replica = pipeline->replica;
    if (!hex_batch_apply(batch, &replica->grid, pipeline->incoming, &pipeline->arrived, error)) return false;
    if (pipeline->arrived.count != count)
        return hex_fail(error, "a batch of chunks is damaged: it has %d, and not %" PRId64, pipeline->arrived.count,
                        count);

    HEX_ARRAY(arrival) arrivals = {0};
    int32_t chunk = 0;
    unsigned reasons = 0;
    while (hex_dirty_take(&pipeline->arrived, &chunk, &reasons)) {
        if (!(reasons & HEX_DROPPED)) hex_dirty_mark(&replica->dirty, chunk, reasons);
        if (reasons & (HEX_DIRTY_CELLS | HEX_DROPPED))
            *HEX_PUSH(arrivals) = (arrival){chunk, reasons & HEX_DIRTY_CELLS};
    }
    if (arrivals.count) swap_in(pipeline, arrivals.items, arrivals.count);
    free(arrivals.items);
    return true;
}

bool hex_chunk_pipeline_take_blocks(hex_chunk_pipeline *pipeline, const json_t *params, hex_error *error) {
    pthread_mutex_lock(&pipeline->queue->replica_lock);
    bool sound = hex_replica_set_looks(pipeline->replica, json_object_get(params, "blocks"), error) &&
                 hex_replica_set_impurities(pipeline->replica, json_object_get(params, "impurities"), error) &&
                 hex_replica_set_sea(pipeline->replica, json_object_get(params, "sea"), error);
    pthread_mutex_unlock(&pipeline->queue->replica_lock);
    json_decref(pipeline->blocks);
    pipeline->blocks = json_incref(json_object_get(params, "blocks"));
    hex_palette_init(&pipeline->mode_data.palette, pipeline->mode_data.settings.mode, pipeline->replica);
    return sound;
}

bool hex_chunk_pipeline_take_settings(hex_chunk_pipeline *pipeline) {
    const hex_view_settings settings = hex_update_queue_settings(pipeline->queue);
    return hex_mode_data_set_settings(&pipeline->mode_data, pipeline->replica, &settings);
}

static void mesh_chunk(hex_chunk_pipeline *pipeline, int32_t chunk, hex_world_update *update) {
    hex_mesh *mesh = hex_residency_is_meshable(&pipeline->residency, chunk)
                         ? hex_mesh_create(pipeline->replica, &pipeline->mode_data, chunk)
                         : hex_new(1, sizeof *mesh);
    const bool was_drawn = pipeline->drawn[chunk];
    pipeline->drawn[chunk] = hex_mesh_size(mesh) > 0;
    if (was_drawn || pipeline->drawn[chunk])
        *HEX_PUSH(update->meshes) = (hex_new_mesh){chunk, mesh};
    else
        hex_mesh_destroy(mesh);
}

typedef HEX_ARRAY(int32_t) chunk_list;

static void log_chunks(const hex_chunk_pipeline *pipeline, const char *verb, const chunk_list *chunks) {
    if (!pipeline->log_meshes || !chunks->count) return;
    flockfile(stdout);
    printf("tick %" PRIu64 " %s", pipeline->tick, verb);
    for (size_t i = 0; i < chunks->count; i++) printf(" %d", chunks->items[i]);
    putchar('\n');
    fflush(stdout);
    funlockfile(stdout);
}

static void mesh_dirty(hex_chunk_pipeline *pipeline, hex_world_update *update) {
    chunk_list meshed = {0}, dropped = {0};
    int32_t chunk = 0;
    unsigned reasons = 0;
    while (hex_dirty_take(&pipeline->replica->dirty, &chunk, &reasons)) {
        if (hex_residency_is_meshable(&pipeline->residency, chunk)) {
            *HEX_PUSH(meshed) = chunk;
            if (reasons & HEX_DIRTY_CELLS) *HEX_PUSH(update->changed) = chunk;
        } else if (pipeline->drawn[chunk]) {
            *HEX_PUSH(dropped) = chunk;
        }
        mesh_chunk(pipeline, chunk, update);
    }
    log_chunks(pipeline, "dropped", &dropped);
    log_chunks(pipeline, "meshed", &meshed);
    free(meshed.items);
    free(dropped.items);
}

void hex_chunk_pipeline_publish(hex_chunk_pipeline *pipeline) {
    hex_replica *replica = pipeline->replica;
    /* An agent's move waits for the batch with its cell, or its model would be drawn ahead of its body. */
    const bool has_agents = pipeline->agents_are_new && hex_agent_list_is_in_place(&pipeline->agents, replica);
    const bool has_update = has_agents || replica->dirty.count ||
                            pipeline->shown.whole != pipeline->meshed_range.whole ||
                            memcmp(&pipeline->shown.circle, &pipeline->meshed_range.circle, sizeof(hex_circle)) != 0;
    if (!pipeline->ready || !has_update || !hex_update_queue_is_drained(pipeline->queue)) return;
    pipeline->shown = pipeline->meshed_range;
    hex_world_update update = {.new_world = !pipeline->announced,
                               .grid = replica->grid,
                               .tick = pipeline->tick,
                               .meshed_range = pipeline->shown};
    const bool has_shifted = hex_agent_list_take_shifts(&pipeline->agents, replica);
    update.has_agents = has_shifted || pipeline->agents_are_new || update.new_world;
    update.agents = pipeline->agents;
    pipeline->agents_are_new = false;
    mesh_dirty(pipeline, &update);

    pthread_mutex_lock(&pipeline->queue->replica_lock);
    pipeline->queue->lent = replica;
    pthread_mutex_unlock(&pipeline->queue->replica_lock);
    pipeline->announced = true;
    pipeline->shown_tick = pipeline->tick;
    hex_glaze_update_move(&update.glaze, &pipeline->glaze);
    hex_update_queue_post(pipeline->queue, &update);
}

void hex_chunk_pipeline_post_glaze(hex_chunk_pipeline *pipeline) {
    if (!pipeline->announced) return;
    hex_world_update update = {.tick = pipeline->shown_tick, .meshed_range = pipeline->shown};
    hex_glaze_update_move(&update.glaze, &pipeline->glaze);
    hex_update_queue_post(pipeline->queue, &update);
}
