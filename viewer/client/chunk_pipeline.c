/* Checks each batch before it joins the replica, and meshes the dirty chunks. */
#include "client/chunk_pipeline.h"

#include <inttypes.h>

#include "wire/batch.h"

hex_mirror *hex_mirror_create(const hex_grid *grid, hex_range range, hex_mailbox *mailbox, bool log_meshes) {
    const size_t count = (size_t)grid->count;
    hex_mirror *mirror = hex_new(1, sizeof *mirror);
    *mirror = (hex_mirror){.mailbox = mailbox,
                           .replica = hex_replica_create(grid),
                           .log_meshes = log_meshes,
                           .changed_in = hex_new(count, sizeof *mirror->changed_in),
                           .range = range,
                           .drawn = hex_new(count, sizeof *mirror->drawn),
                           .incoming = hex_new(count, sizeof *mirror->incoming)};
    hex_holdings_init(&mirror->holdings, mirror->replica);
    hex_chart_init(&mirror->chart, grid);
    hex_dirty_init(&mirror->arrived, grid->count);
    return mirror;
}

void hex_mirror_destroy(hex_mirror *mirror) {
    if (!mirror) return;
    for (int32_t chunk = 0; chunk < mirror->replica->grid.count; chunk++) hex_chunk_fill(&mirror->incoming[chunk], 0);
    hex_chart_finish(&mirror->chart, &mirror->replica->grid);
    hex_holdings_finish(&mirror->holdings);
    hex_replica_destroy(mirror->replica);
    hex_dirty_finish(&mirror->arrived);
    hex_orders_finish(&mirror->glaze);
    json_decref(mirror->blocks);
    free(mirror->changed_in);
    free(mirror->drawn);
    free(mirror->incoming);
    free(mirror);
}

/* A world that is shown whole is shown only when it is. Of another, the ground near the camera is enough. */
void hex_mirror_set_range(hex_mirror *mirror, hex_range range) {
    mirror->range = range;
    mirror->clearing = hex_holdings_clearing(&mirror->holdings, &range);
    mirror->ready |= range.whole ? mirror->clearing.whole : mirror->clearing.circle.radius >= HEX_LEAD;
}

typedef struct arrival {
    int32_t chunk;
    bool held; /* or else dropped */
} arrival;

/* A chunk that is dropped takes the place of the empty one in `incoming`, like any other. */
static void swap_in(hex_mirror *mirror, const arrival *arrivals, size_t count) {
    hex_replica *replica = mirror->replica;
    bool any_dropped = false;
    mirror->batches++;
    pthread_mutex_lock(&mirror->mailbox->replica_lock);
    for (const arrival *it = arrivals; it < arrivals + count; it++) {
        const hex_chunk old = replica->chunks[it->chunk];
        replica->chunks[it->chunk] = mirror->incoming[it->chunk];
        mirror->incoming[it->chunk] = old;
        const bool is_change = it->held && mirror->ready && mirror->holdings.held[it->chunk];
        mirror->changed_in[it->chunk] = is_change ? mirror->batches : 0;
        hex_holdings_set(&mirror->holdings, it->chunk, it->held);
        any_dropped |= !it->held;
    }
    if (any_dropped) hex_holdings_tighten(&mirror->holdings);
    pthread_mutex_unlock(&mirror->mailbox->replica_lock);
    for (const arrival *it = arrivals; it < arrivals + count; it++) {
        hex_chunk_fill(&mirror->incoming[it->chunk], 0);
        if (!it->held) hex_chart_forget_depths(&mirror->chart, it->chunk);
    }
    hex_mirror_set_range(mirror, mirror->range);
}

bool hex_mirror_take_batch(hex_mirror *mirror, const hex_bytes *batch, int64_t count, hex_error *error) {
    hex_replica *replica = mirror->replica;
    if (!hex_batch_apply(batch, &replica->grid, mirror->incoming, &mirror->arrived, error)) return false;
    if (mirror->arrived.count != count)
        return hex_fail(error, "a batch of chunks is damaged: it has %d, and not %" PRId64, mirror->arrived.count,
                        count);

    HEX_ARRAY(arrival) arrivals = {0};
    int32_t chunk = 0;
    unsigned reasons = 0;
    while (hex_dirty_take(&mirror->arrived, &chunk, &reasons)) {
        if (!(reasons & HEX_DROPPED)) hex_dirty_mark(&replica->dirty, chunk, reasons);
        if (reasons & (HEX_DIRTY_CELLS | HEX_DROPPED))
            *HEX_PUSH(arrivals) = (arrival){chunk, reasons & HEX_DIRTY_CELLS};
    }
    if (arrivals.count) swap_in(mirror, arrivals.items, arrivals.count);
    free(arrivals.items);
    return true;
}

bool hex_mirror_take_blocks(hex_mirror *mirror, const json_t *params, hex_error *error) {
    pthread_mutex_lock(&mirror->mailbox->replica_lock);
    bool sound = hex_replica_set_looks(mirror->replica, json_object_get(params, "blocks"), error) &&
                 hex_replica_set_dyes(mirror->replica, json_object_get(params, "impurities"), error);
    pthread_mutex_unlock(&mirror->mailbox->replica_lock);
    json_decref(mirror->blocks);
    mirror->blocks = json_incref(json_object_get(params, "blocks"));
    hex_palette_init(&mirror->chart.palette, mirror->chart.lens.mode, mirror->replica);
    return sound;
}

bool hex_mirror_focus(hex_mirror *mirror) {
    const hex_lens lens = hex_mailbox_lens(mirror->mailbox);
    return hex_chart_set_lens(&mirror->chart, mirror->replica, &lens);
}

static void mesh_chunk(hex_mirror *mirror, int32_t chunk, hex_news *made) {
    hex_mesh *mesh = hex_holdings_show(&mirror->holdings, chunk)
                         ? hex_mesh_create(mirror->replica, &mirror->chart, chunk)
                         : hex_new(1, sizeof *mesh);
    const bool was_drawn = mirror->drawn[chunk];
    mirror->drawn[chunk] = hex_mesh_size(mesh) > 0;
    if (was_drawn || mirror->drawn[chunk])
        *HEX_PUSH(made->meshes) = (hex_new_mesh){chunk, mesh};
    else
        hex_mesh_destroy(mesh);
}

typedef HEX_ARRAY(int32_t) chunk_list;

static void log_chunks(const hex_mirror *mirror, const char *verb, const chunk_list *chunks) {
    if (!mirror->log_meshes || !chunks->count) return;
    flockfile(stdout);
    printf("tick %" PRIu64 " %s", mirror->tick, verb);
    for (size_t i = 0; i < chunks->count; i++) printf(" %d", chunks->items[i]);
    putchar('\n');
    fflush(stdout);
    funlockfile(stdout);
}

static void mesh_dirty(hex_mirror *mirror, hex_news *made) {
    chunk_list meshed = {0}, dropped = {0};
    int32_t chunk = 0;
    unsigned reasons = 0;
    while (hex_dirty_take(&mirror->replica->dirty, &chunk, &reasons)) {
        if (hex_holdings_show(&mirror->holdings, chunk)) {
            *HEX_PUSH(meshed) = chunk;
            if (reasons & HEX_DIRTY_CELLS) *HEX_PUSH(made->changed) = chunk;
        } else if (mirror->drawn[chunk]) {
            *HEX_PUSH(dropped) = chunk;
        }
        mesh_chunk(mirror, chunk, made);
    }
    log_chunks(mirror, "dropped", &dropped);
    log_chunks(mirror, "meshed", &meshed);
    free(meshed.items);
    free(dropped.items);
}

void hex_mirror_publish(hex_mirror *mirror) {
    hex_replica *replica = mirror->replica;
    /* An agent that has moved waits for the batch with its cell, or its eyes would go ahead of it. */
    const bool has_crew = mirror->crew_is_new && hex_crew_is_in_place(&mirror->crew, replica);
    const bool has_news = has_crew || replica->dirty.count || mirror->shown.whole != mirror->clearing.whole ||
                          memcmp(&mirror->shown.circle, &mirror->clearing.circle, sizeof(hex_circle)) != 0;
    if (!mirror->ready || !has_news || !hex_mailbox_is_drained(mirror->mailbox)) return;
    mirror->shown = mirror->clearing;
    hex_news made = {
        .new_world = !mirror->announced, .grid = replica->grid, .tick = mirror->tick, .clearing = mirror->shown};
    made.has_crew = mirror->crew_is_new || made.new_world;
    made.crew = mirror->crew;
    mirror->crew_is_new = false;
    mesh_dirty(mirror, &made);

    pthread_mutex_lock(&mirror->mailbox->replica_lock);
    mirror->mailbox->lent = replica;
    pthread_mutex_unlock(&mirror->mailbox->replica_lock);
    mirror->announced = true;
    mirror->shown_tick = mirror->tick;
    hex_orders_move(&made.glaze, &mirror->glaze);
    hex_mailbox_post(mirror->mailbox, &made);
}

void hex_mirror_post_glaze(hex_mirror *mirror) {
    if (!mirror->announced) return;
    hex_news made = {.tick = mirror->shown_tick, .clearing = mirror->shown};
    hex_orders_move(&made.glaze, &mirror->glaze);
    hex_mailbox_post(mirror->mailbox, &made);
}
