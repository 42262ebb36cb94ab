/* Writes a world as MagicaVoxel models, and a scene graph that puts them side by side about the origin. */
#include "formats/vox_read.h"

#include "formats/export.h"
#include "world/census.h"

enum { HEADER = 12, NONE = -1 };

typedef struct tile {
    hex_point low, size;
    int32_t count;
} tile;

typedef struct writer {
    hex_world *world;
    FILE *file;
    HEX_ARRAY(tile) tiles;
    uint8_t (*indices)[UINT8_MAX + 1]; /* by block and shown state; 0 for air */
    uint32_t colors[HEX_VOX_COLORS];
    HEX_ARRAY(const char *) names; /* of their blocks, from index 1 on */
} writer;

/* Once there are 255, it is the nearest of those. */
static uint8_t index_for(writer *job, const hex_block_record *block, int state) {
    const uint32_t color = hex_color_in_state(&block->looks, block->properties.color, (uint8_t)state);
    const int used = (int)job->names.count;
    int nearest = 1;
    for (int other = 1; other <= used; other++) {
        if (job->colors[other] == color && job->names.items[other - 1] == block->name.text) return (uint8_t)other;
        if (hex_color_distance(color, job->colors[other]) < hex_color_distance(color, job->colors[nearest]))
            nearest = other;
    }
    if (used == HEX_VOX_COLORS - 1) return (uint8_t)nearest;
    job->colors[used + 1] = color;
    *HEX_PUSH(job->names) = block->name.text;
    return (uint8_t)(used + 1);
}

/* Each block gets its own colour before any gets a second. */
static void choose_colors(writer *job) {
    const hex_registry *registry = job->world->registry;
    hex_census census;
    hex_take_census(job->world, &census);
    hex_state_set *shown = hex_find_shown_states(job->world);
    job->indices = hex_new((size_t)registry->block_count, sizeof *job->indices);
    for (int state = 0; state <= UINT8_MAX; state++)
        for (int32_t id = HEX_AIR + 1; id < registry->block_count; id++)
            if (state ? shown[id][state] : census.counts[id] > 0)
                job->indices[id][state] = index_for(job, &registry->blocks[id], state);
    free(shown);
}

/* Gives the voxels of a row along x, and returns how many there are. */
static int32_t gather(const writer *job, const tile *part, int32_t y, int32_t z, unsigned char (*voxels)[4]) {
    int32_t count = 0;
    for (int32_t x = 0; x < part->size.x; x++) {
        const hex_point at = {part->low.x + x, part->low.y + y, part->low.z + z};
        const uint16_t block = hex_shown_block(job->world, at);
        const uint8_t index = block == HEX_AIR ? 0 : job->indices[block][hex_shown_state(job->world, at, block)];
        if (index)
            memcpy(voxels[count++], (uint8_t[]){(uint8_t)x, (uint8_t)(part->size.z - 1 - z), (uint8_t)y, index}, 4);
        else if (x % CHUNK_X == 0 && hex_is_in_open_air(job->world, at))
            x += CHUNK_X - 1;
    }
    return count;
}

/* Counts a tile's voxels, and writes them if there is a file. */
static int32_t sweep(const writer *job, const tile *part, FILE *file) {
    unsigned char voxels[HEX_VOX_SIDE][4];
    int32_t total = 0;
    for (int32_t y = 0; y < part->size.y; y++)
        for (int32_t z = 0; z < part->size.z; z++) {
            const int32_t count = gather(job, part, y, z, voxels);
            if (file) fwrite(voxels, sizeof *voxels, (size_t)count, file);
            total += count;
        }
    return total;
}

/* Returns the bytes that their models take, and stops once those are past the limit. The first is kept even if it is
 * empty, since it marks the world's corner. */
static int64_t find_tiles(writer *job) {
    const hex_point end = job->world->grid.size;
    int64_t bytes = 0;
    for (hex_point low = {0}; low.y < end.y; low.y += HEX_VOX_SIDE)
        for (low.z = 0; low.z < end.z; low.z += HEX_VOX_SIDE)
            for (low.x = 0; low.x < end.x && bytes <= HEX_MAX_VOX_BYTES; low.x += HEX_VOX_SIDE) {
                tile part = {.low = low,
                             .size = {HEX_MIN(end.x - low.x, HEX_VOX_SIDE), HEX_MIN(end.y - low.y, HEX_VOX_SIDE),
                                      HEX_MIN(end.z - low.z, HEX_VOX_SIDE)}};
                part.count = sweep(job, &part, NULL);
                if (!part.count && job->tiles.count) continue;
                *HEX_PUSH(job->tiles) = part;
                bytes += 2 * HEADER + 4 * (4 + (int64_t)part.count);
            }
    return bytes;
}

#define ADD_NUMBERS(bytes, ...) hex_bytes_add(bytes, (int32_t[]){__VA_ARGS__}, sizeof((int32_t[]){__VA_ARGS__}))

/* Empties the content. */
static void add_chunk(hex_bytes *bytes, const char *name, hex_bytes *content) {
    hex_bytes_add(bytes, name, 4);
    ADD_NUMBERS(bytes, (int32_t)content->count, 0);
    hex_bytes_add(bytes, content->items, content->count);
    content->count = 0;
}

static void add_text(hex_bytes *bytes, const char *text) {
    ADD_NUMBERS(bytes, (int32_t)strlen(text));
    hex_bytes_add(bytes, text, strlen(text));
}

/* Node 0 holds group 1, which holds a transform and its shape for each tile. The 0 after an id is no attributes. */
static void add_graph(const writer *job, hex_bytes *bytes, hex_bytes *content) {
    const hex_point whole = job->world->grid.size;
    const int32_t count = (int32_t)job->tiles.count;
    ADD_NUMBERS(content, 0, 0, 1, NONE, NONE, 1, 0);
    add_chunk(bytes, "nTRN", content);
    ADD_NUMBERS(content, 1, 0, count);
    for (int32_t i = 0; i < count; i++) ADD_NUMBERS(content, 2 + 2 * i);
    add_chunk(bytes, "nGRP", content);
    for (int32_t i = 0; i < count; i++) {
        const hex_point low = job->tiles.items[i].low, size = job->tiles.items[i].size;
        char *pivot = hex_format("%d %d %d", low.x + size.x / 2 - whole.x / 2,
                                 whole.z / 2 - low.z - size.z + size.z / 2, low.y + size.y / 2);
        ADD_NUMBERS(content, 2 + 2 * i, 0, 3 + 2 * i, NONE, 0, 1, 1); /* on layer 0, with one frame of one attribute */
        add_text(content, "_t");
        add_text(content, pivot);
        add_chunk(bytes, "nTRN", content);
        ADD_NUMBERS(content, 3 + 2 * i, 0, 1, i, 0);
        add_chunk(bytes, "nSHP", content);
        free(pivot);
    }
    ADD_NUMBERS(content, 0, 0, NONE);
    add_chunk(bytes, "LAYR", content);
}

static void add_palette(const writer *job, hex_bytes *bytes, hex_bytes *content) {
    for (int index = 1; index <= HEX_VOX_COLORS; index++)
        ADD_NUMBERS(content, (int32_t)__builtin_bswap32(job->colors[index % HEX_VOX_COLORS] << 8 | 255));
    add_chunk(bytes, "RGBA", content);
    ADD_NUMBERS(content, (int32_t)job->names.count);
    for (size_t i = 0; i < job->names.count; i++) add_text(content, job->names.items[i]);
    add_chunk(bytes, HEX_VOX_BLOCKS_CHUNK, content);
}

static void write_head(FILE *file, const char *name, const int32_t *numbers, size_t count) {
    fputs(name, file);
    fwrite(numbers, sizeof *numbers, count, file);
}

static void write_models(const writer *job) {
    for (size_t i = 0; i < job->tiles.count && !ferror(job->file); i++) {
        const tile *part = &job->tiles.items[i];
        write_head(job->file, "SIZE", (int32_t[]){12, 0, part->size.x, part->size.z, part->size.y}, 5);
        write_head(job->file, "XYZI", (int32_t[]){4 + 4 * part->count, 0, part->count}, 3);
        sweep(job, part, job->file);
    }
}

bool hex_export_vox(hex_world *world, FILE *file, hex_error *error) {
    writer job = {.world = world, .file = file};
    hex_bytes tail = {0}, content = {0};
    choose_colors(&job);
    const int64_t models = find_tiles(&job);
    add_graph(&job, &tail, &content);
    add_palette(&job, &tail, &content);
    const int64_t size = models + (int64_t)tail.count;
    const bool fits = 8 + HEADER + size <= HEX_MAX_VOX_BYTES;
    if (fits) {
        write_head(file, "VOX ", (int32_t[]){150}, 1);
        write_head(file, "MAIN", (int32_t[]){0, (int32_t)size}, 2);
        write_models(&job);
        fwrite(tail.items, 1, tail.count, file);
    }
    free(job.indices);
    free(job.tiles.items);
    free((void *)job.names.items);
    free(tail.items);
    free(content.items);
    return fits ||
           hex_fail(error, "would be past the limit of %d MiB, at 4 bytes for each cell but air; use .npy or .obj",
                    HEX_MAX_VOX_BYTES >> 20);
}
