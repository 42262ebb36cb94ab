/* Estimates a world's memory by painting a sample of its chunks, and takes more of them only while it is close to the
 * limit.
 */
#include "scene/memory_check.h"

#include "base/memory_limit.h"
#include "base/thread_pool.h"
#include "scene/chunk_footprint.h"
#include "scene/painting.h"

enum { BATCH = 512, MOST_SAMPLES = 4096 };

typedef struct survey {
    hex_world *world;
    hex_footprint_model *model;
    HEX_ARRAY(hex_shape) shapes;
    int32_t stride, next, taken;
    double sum, squares; /* of the samples' bytes */
} survey;

/* Lumps come from other chunks too. In their place go single cells, as many as would reach a chunk. */
static void scatter_lumps(hex_shape *shape) {
    int64_t rim = 2 * (int64_t)shape->lump, reached = (CHUNK_X + rim) * (CHUNK_Y + rim) * (CHUNK_Z + rim);
    shape->density = (int32_t)HEX_MIN(shape->density * reached / CHUNK_CELLS, HEX_ONE);
    shape->lump = 0;
}

static void read_shapes(survey *job, const hex_document *document) {
    for (size_t i = 0; i < document->sections.count; i++) {
        const hex_section *section = &document->sections.items[i];
        hex_shape shape;
        hex_error unused;
        if (section->kind != HEX_SHAPE_SECTION || !hex_load_shape(document, section, job->world, &shape, &unused))
            continue;
        scatter_lumps(&shape);
        *HEX_PUSH(job->shapes) = shape;
    }
}

static int32_t common_divisor(int32_t a, int32_t b) { return b ? common_divisor(b, a % b) : a; }

/* Steps of the golden ratio spread evenly, and with no common divisor they come to each chunk once. */
static int32_t stride_for(int32_t count) {
    int32_t stride = (int32_t)(count * 0.6180339887);
    while (common_divisor(count, stride) != 1) stride++;
    return stride;
}

/* The chunk below is painted too, since cells are painted on it and rest on it. */
static void take_sample(survey *job) {
    hex_world *world = job->world;
    int32_t index = job->next, below = HEX_MAX(index - world->grid.chunks.x * world->grid.chunks.z, -1);
    hex_world_clear_chunk(world, index);
    if (below >= 0) hex_world_clear_chunk(world, below);
    for (size_t i = 0; i < job->shapes.count; i++) {
        hex_paint_chunk(world, &job->shapes.items[i], index);
        if (below >= 0) hex_paint_chunk(world, &job->shapes.items[i], below);
    }
    double bytes =
        (double)hex_chunk_footprint(job->model, hex_world_chunk(world, index), hex_world_chunk(world, below));
    hex_chunk_fill(hex_world_open_chunk(world, index), 0);
    if (below >= 0) hex_chunk_fill(hex_world_open_chunk(world, below), 0);
    job->sum += bytes;
    job->squares += bytes * bytes;
    job->taken++;
    job->next = (index + job->stride) % world->grid.count;
}

/* Whether the mean lies three standard errors or more from `allowed`. */
static bool is_clear(const survey *job, double allowed) {
    double mean = job->sum / job->taken, variance = job->squares / job->taken - mean * mean;
    return (mean - allowed) * (mean - allowed) * job->taken >= 9 * variance;
}

static double estimate_chunks(const hex_binding *binding, const hex_settings *settings, double room) {
    const int32_t count = settings->grid.count, most = HEX_MIN(count, MOST_SAMPLES);
    survey job = {.world =
                      hex_world_create_blank(&settings->grid, settings->seed, hex_registry_copy(binding->registry)),
                  .model = hex_footprint_model_create(binding->registry, &binding->rules, &settings->engine),
                  .stride = stride_for(count)};
    read_shapes(&job, binding->document);
    do take_sample(&job);
    while (job.taken < most && (job.taken % BATCH != 0 || !is_clear(&job, room / count)));
    for (size_t i = 0; i < job.shapes.count; i++) hex_shape_finish(&job.shapes.items[i]);
    free(job.shapes.items);
    free(job.model);
    hex_world_destroy(job.world);
    return job.sum / job.taken * count;
}

static char *amount(double bytes) {
    const double mebibytes = bytes / (1 << 20);
    return mebibytes < 2048 ? hex_format("%.0f MiB", mebibytes) : hex_format("%.1f GiB", mebibytes / 1024);
}

bool hex_check_memory(const hex_binding *binding, const hex_settings *settings, hex_error *error) {
    const hex_memory_limit room =
        hex_find_memory_limit("", settings->engine.threads ? settings->engine.threads : hex_core_count());
    const double count = settings->grid.count, left = (double)room.bytes;
    if (count * HEX_HEAVIEST_CHUNK <= left) return true;
    /* The survey itself needs the tables. */
    double needed = count * HEX_LIGHTEST_CHUNK;
    bool surveyed = needed <= left;
    if (surveyed) needed = estimate_chunks(binding, settings, left);
    if (needed <= left) return true;

    const hex_entry *size = hex_section_get(hex_document_find(binding->document, HEX_WORLD_SECTION, ""), "size");
    char *wanted = amount(needed), *given = amount(left);
    hex_error_set(
        error,
        "%s: [world] size: this world needs %s %s of memory, and %s leaves %s; make it smaller, or paint less "
        "of it with hills and scattered cells",
        size->where, surveyed ? "about" : "at least", wanted, room.limit, given);
    free(wanted);
    free(given);
    return false;
}

static double estimate_paint(const hex_world *world, hex_shape shape) {
    const int32_t count = world->grid.count, stride = stride_for(count), samples = HEX_MIN(count, BATCH);
    hex_world *trial = hex_world_create_blank(&world->grid, world->seed, hex_registry_copy(world->registry));
    scatter_lumps(&shape);
    double planes = 0;
    for (int32_t taken = 0, index = 0; taken < samples; taken++, index = (index + stride) % count) {
        const int32_t below = index - world->grid.chunks.x * world->grid.chunks.z;
        hex_peek room;
        hex_chunk *own = hex_world_open_chunk(trial, index);
        if (below >= 0) hex_chunk_copy(hex_world_open_chunk(trial, below), hex_world_peek(world, below, &room));
        hex_chunk_copy(own, hex_world_peek(world, index, &room));
        planes -= hex_chunk_count_planes(own);
        hex_paint_chunk(trial, &shape, index);
        planes += hex_chunk_count_planes(own);
        hex_chunk_fill(own, 0);
        if (below >= 0) hex_chunk_fill(hex_world_open_chunk(trial, below), 0);
    }
    hex_world_destroy(trial);
    return planes * CHUNK_CELLS * count / samples;
}

/* At most how many chunks along one axis a span of cells touches. */
static double chunks_across(int32_t low, int32_t high, int32_t side, int32_t chunks) {
    const int32_t touched = (high - low) / side + 2;
    return HEX_MIN(touched, chunks);
}

bool hex_check_paint(const hex_world *world, const hex_shape *shape, hex_error *error) {
    enum { TRIFLE = 32 << 20 };
    const hex_point chunks = world->grid.chunks;
    hex_point low, high;
    hex_shape_bounds(shape, &low, &high);
    const double most = chunks_across(low.x, high.x, CHUNK_X, chunks.x) *
                        chunks_across(low.y, high.y, CHUNK_Y, chunks.y) *
                        chunks_across(low.z, high.z, CHUNK_Z, chunks.z) * CELL_PLANES * CHUNK_CELLS;
    if (most <= TRIFLE) return true;
    const hex_memory_limit room = hex_find_memory_limit("", 1);
    const double left = (double)room.bytes, needed = most <= left ? most : estimate_paint(world, *shape);
    if (needed <= left) return true;
    char *wanted = amount(needed), *given = amount(left);
    hex_error_set(error, "paint: this needs about %s of memory, and %s leaves %s; paint less of the world", wanted,
                  room.limit, given);
    free(wanted);
    free(given);
    return false;
}
