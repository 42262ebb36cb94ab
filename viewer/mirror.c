/* Checks each batch before it joins the replica, and meshes the dirty chunks. */
#include "mirror.h"

#include <inttypes.h>

#include "wire/batch.h"

hex_mirror *hex_mirror_create(const hex_grid *grid, hex_mailbox *mailbox, bool log_meshes) {
    const size_t count = (size_t)grid->count;
    hex_mirror *mirror = hex_new(1, sizeof *mirror);
    *mirror = (hex_mirror){.mailbox = mailbox,
                           .replica = hex_replica_create(grid),
                           .log_meshes = log_meshes,
                           .changed_in = hex_new(count, sizeof *mirror->changed_in),
                           .missing = grid->count,
                           .drawn = hex_new(count, sizeof *mirror->drawn),
                           .incoming = hex_new(count, sizeof *mirror->incoming)};
    hex_chart_init(&mirror->chart, grid);
    hex_dirty_init(&mirror->arrived, grid->count);
    return mirror;
}

void hex_mirror_destroy(hex_mirror *mirror) {
    if (!mirror) return;
    for (int32_t chunk = 0; chunk < mirror->replica->grid.count; chunk++) hex_chunk_fill(&mirror->incoming[chunk], 0);
    hex_chart_finish(&mirror->chart, &mirror->replica->grid);
    hex_replica_destroy(mirror->replica);
    hex_dirty_finish(&mirror->arrived);
    hex_orders_finish(&mirror->glaze);
    free(mirror->changed_in);
    free(mirror->drawn);
    free(mirror->incoming);
    free(mirror);
}

bool hex_mirror_take_batch(hex_mirror *mirror, const hex_bytes *batch, int64_t count, hex_error *error) {
    hex_replica *replica = mirror->replica;
    if (!hex_batch_apply(batch, &replica->grid, mirror->incoming, &mirror->arrived, error)) return false;
    if (mirror->arrived.count != count)
        return hex_fail(error, "a batch of chunks is damaged: it has %d, and not %" PRId64, mirror->arrived.count,
                        count);

    HEX_ARRAY(int32_t) changed = {0};
    int32_t chunk = 0;
    unsigned reasons = 0;
    while (hex_dirty_take(&mirror->arrived, &chunk, &reasons)) {
        hex_dirty_mark(&replica->dirty, chunk, reasons);
        if (reasons & HEX_DIRTY_CELLS) *HEX_PUSH(changed) = chunk;
    }
    pthread_mutex_lock(&mirror->mailbox->replica_lock);
    for (size_t i = 0; i < changed.count; i++) {
        hex_chunk *kept = &replica->chunks[changed.items[i]], old = *kept;
        *kept = mirror->incoming[changed.items[i]];
        mirror->incoming[changed.items[i]] = old;
    }
    pthread_mutex_unlock(&mirror->mailbox->replica_lock);

    mirror->batches += changed.count > 0;
    if (mirror->missing) mirror->whole_at = mirror->batches;
    for (size_t i = 0; i < changed.count; i++) {
        hex_chunk_fill(&mirror->incoming[changed.items[i]], 0);
        mirror->missing -= !mirror->changed_in[changed.items[i]];
        mirror->changed_in[changed.items[i]] = mirror->batches;
    }
    free(changed.items);
    return true;
}

bool hex_mirror_take_blocks(hex_mirror *mirror, const json_t *params, hex_error *error) {
    pthread_mutex_lock(&mirror->mailbox->replica_lock);
    bool sound = hex_replica_set_looks(mirror->replica, json_object_get(params, "blocks"), error) &&
                 hex_replica_set_dyes(mirror->replica, json_object_get(params, "impurities"), error);
    pthread_mutex_unlock(&mirror->mailbox->replica_lock);
    hex_palette_init(&mirror->chart.palette, mirror->chart.lens.mode, mirror->replica);
    return sound;
}

bool hex_mirror_focus(hex_mirror *mirror) {
    const hex_lens lens = hex_mailbox_lens(mirror->mailbox);
    return hex_chart_set_lens(&mirror->chart, mirror->replica, &lens);
}

static void mesh_chunk(hex_mirror *mirror, int32_t chunk, hex_news *made) {
    hex_mesh *mesh = hex_mesh_create(mirror->replica, &mirror->chart, chunk);
    const bool was_drawn = mirror->drawn[chunk];
    mirror->drawn[chunk] = hex_mesh_size(mesh) > 0;
    if (was_drawn || mirror->drawn[chunk])
        *HEX_PUSH(made->meshes) = (hex_new_mesh){chunk, mesh};
    else
        hex_mesh_destroy(mesh);
}

void hex_mirror_publish(hex_mirror *mirror) {
    hex_replica *replica = mirror->replica;
    if (mirror->missing || !replica->dirty.count || !hex_mailbox_is_drained(mirror->mailbox)) return;
    hex_news made = {.new_world = !mirror->announced, .grid = replica->grid, .tick = mirror->tick};
    HEX_ARRAY(int32_t) meshed = {0};
    int32_t chunk = 0;
    unsigned reasons = 0;
    while (hex_dirty_take(&replica->dirty, &chunk, &reasons)) {
        mesh_chunk(mirror, chunk, &made);
        if (reasons & HEX_DIRTY_CELLS) *HEX_PUSH(made.changed) = chunk;
        if (mirror->log_meshes) *HEX_PUSH(meshed) = chunk;
    }
    if (mirror->log_meshes) {
        flockfile(stdout);
        printf("tick %" PRIu64 " meshed", mirror->tick);
        for (size_t i = 0; i < meshed.count; i++) printf(" %d", meshed.items[i]);
        putchar('\n');
        fflush(stdout);
        funlockfile(stdout);
    }
    free(meshed.items);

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
    hex_news made = {.tick = mirror->shown_tick};
    hex_orders_move(&made.glaze, &mirror->glaze);
    hex_mailbox_post(mirror->mailbox, &made);
}
