/* Keeps a world's chunks packed, in pages that snapshots share. */
#include "world/snapshot.h"

#include "world/translate.h"

enum { PAGE_CHUNKS = 64, COPIED_TOGETHER = 4096 };

typedef struct hex_snapshot_page {
    int references;
    uint64_t versions[PAGE_CHUNKS];
    hex_packed *chunks[PAGE_CHUNKS]; /* null past the world's last */
} page;

typedef HEX_ARRAY(hex_placed_chunk) chunk_list;

static int32_t page_count(const hex_grid *grid) { return (grid->count + PAGE_CHUNKS - 1) / PAGE_CHUNKS; }

static bool has_size_of(const hex_snapshot *snapshot, const hex_grid *grid) {
    return memcmp(&snapshot->grid.size, &grid->size, sizeof grid->size) == 0;
}

hex_snapshot hex_snapshot_outline(const hex_world *world) {
    hex_snapshot outline = {.grid = world->grid,
                            .seed = world->seed,
                            .tick = world->tick,
                            .registry = world->registry,
                            .agents = world->agents};
    memcpy(outline.counters, world->counters, sizeof outline.counters);
    return outline;
}

static hex_agents copy_agents(const hex_agents *agents) {
    hex_agents copy = {0};
    for (size_t i = 0; i < agents->count; i++) *HEX_PUSH(copy) = agents->items[i];
    return copy;
}

/* `old` may be null. The chunks that it lacks are added to `wanted`, and left null. */
static page *make_page(const hex_world *world, int32_t first, page *old, chunk_list *wanted) {
    const size_t count = (size_t)HEX_MIN(world->grid.count - first, PAGE_CHUNKS);
    page *made = old;
    if (!old || memcmp(old->versions, world->versions + first, count * sizeof *old->versions) != 0) {
        made = hex_new(1, sizeof *made);
        memcpy(made->versions, world->versions + first, count * sizeof *made->versions);
    }
    for (size_t i = 0; made != old && i < count; i++) {
        if (old && old->versions[i] == made->versions[i])
            made->chunks[i] = hex_packed_share(old->chunks[i]);
        else
            *HEX_PUSH(*wanted) = (hex_placed_chunk){.index = first + (int32_t)i};
    }
    made->references++;
    return made;
}

static bool copy_chunks(hex_snapshot *snapshot, const hex_world *world, chunk_list wanted, uint64_t most_bytes) {
    uint64_t bytes = 0;
    for (size_t done = 0, count = 0; done < wanted.count && bytes <= most_bytes; done += count) {
        count = HEX_MIN(wanted.count - done, COPIED_TOGETHER);
        hex_world_copy_chunks(world, wanted.items + done, count);
        for (const hex_placed_chunk *chunk = wanted.items + done; chunk < wanted.items + done + count; chunk++) {
            snapshot->pages[chunk->index / PAGE_CHUNKS]->chunks[chunk->index % PAGE_CHUNKS] = chunk->cells;
            bytes += hex_world_state(world, chunk->index) < HEX_PACKED ? chunk->cells->size : 0;
        }
    }
    return bytes <= most_bytes;
}

hex_snapshot *hex_snapshot_create(const hex_world *world, const hex_snapshot *earlier, uint64_t most_bytes) {
    hex_snapshot *snapshot = hex_new(1, sizeof *snapshot);
    *snapshot = hex_snapshot_outline(world);
    snapshot->references = 1;
    snapshot->registry = hex_registry_share(world->registry);
    snapshot->agents = copy_agents(&world->agents);
    snapshot->pages = hex_new((size_t)page_count(&world->grid), sizeof(page *));
    const bool shares = earlier && has_size_of(earlier, &world->grid);
    chunk_list wanted = {0};
    for (int32_t i = 0; i < page_count(&world->grid); i++)
        snapshot->pages[i] = make_page(world, i * PAGE_CHUNKS, shares ? earlier->pages[i] : NULL, &wanted);
    const bool fits = copy_chunks(snapshot, world, wanted, most_bytes);
    free(wanted.items);
    if (fits) return snapshot;
    hex_snapshot_release(snapshot);
    return NULL;
}

hex_snapshot *hex_snapshot_share(hex_snapshot *snapshot) {
    snapshot->references++;
    return snapshot;
}

void hex_snapshot_release(hex_snapshot *snapshot) {
    if (!snapshot || --snapshot->references > 0) return;
    for (int32_t i = 0; i < page_count(&snapshot->grid); i++) {
        page *own = snapshot->pages[i];
        if (--own->references > 0) continue;
        for (int k = 0; k < PAGE_CHUNKS; k++) hex_packed_release(own->chunks[k]);
        free(own);
    }
    hex_registry_destroy(snapshot->registry);
    free(snapshot->agents.items);
    free((void *)snapshot->pages);
    free(snapshot);
}

hex_packed *hex_snapshot_chunk(const hex_snapshot *snapshot, int32_t index, uint64_t *version) {
    const page *own = snapshot->pages[index / PAGE_CHUNKS];
    *version = own->versions[index % PAGE_CHUNKS];
    return own->chunks[index % PAGE_CHUNKS];
}

size_t hex_snapshot_bytes_beyond(const hex_snapshot *snapshot, const hex_snapshot *other) {
    const bool shares = has_size_of(other, &snapshot->grid);
    size_t bytes = sizeof *snapshot + (size_t)page_count(&snapshot->grid) * sizeof(page *);
    for (int32_t i = 0; i < page_count(&snapshot->grid); i++) {
        const page *own = snapshot->pages[i], *others = shares ? other->pages[i] : NULL;
        if (own == others) continue;
        bytes += sizeof *own;
        for (int k = 0; k < PAGE_CHUNKS && own->chunks[k]; k++)
            if (!others || own->chunks[k] != others->chunks[k]) bytes += sizeof(hex_packed) + own->chunks[k]->size;
    }
    return bytes;
}

static void restore_agents(const hex_snapshot *snapshot, hex_world *world) {
    free(world->agents.items);
    world->agents = copy_agents(&snapshot->agents);
    hex_focus_follow(&world->focus, &world->agents);
}

hex_world *hex_snapshot_world(const hex_snapshot *snapshot) {
    hex_world *world = hex_world_create_blank(&snapshot->grid, snapshot->seed, hex_registry_share(snapshot->registry));
    world->tick = snapshot->tick;
    memcpy(world->counters, snapshot->counters, sizeof world->counters);
    uint64_t version = 0;
    for (int32_t index = 0; index < world->grid.count; index++) {
        hex_packed_restore(hex_snapshot_chunk(snapshot, index, &version), hex_world_open_chunk(world, index));
        hex_world_pack_as_filled(world, index);
    }
    restore_agents(snapshot, world);
    return world;
}

bool hex_snapshot_fits(const hex_snapshot *snapshot, const hex_world *world) {
    return has_size_of(snapshot, &world->grid) && snapshot->seed == world->seed &&
           hex_keeps_ids(snapshot->registry, world->registry);
}

void hex_snapshot_restore(const hex_snapshot *snapshot, hex_world *world) {
    uint64_t version = 0;
    for (int32_t index = 0; index < world->grid.count; index++) {
        const hex_packed *cells = hex_snapshot_chunk(snapshot, index, &version);
        if (version == world->versions[index]) continue;
        hex_packed_restore(cells, hex_world_open_chunk(world, index));
        hex_world_note_edit(world, index, ALL_AROUND);
        world->versions[index] = version;
    }
    restore_agents(snapshot, world);
}
