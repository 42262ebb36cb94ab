/* Walks a .vox file's scene graph, and places the models that it shows. The limits keep every sum within 32 bits. */
#include "formats/vox_graph.h"

typedef struct walker {
    hex_vox *vox;
    hex_vox_graph *graph;
    int32_t low[3], end[3];
    int64_t visits, voxels;
    hex_error *error;
} walker;

/* The file has z up, and y away from the viewer. This is a turn, so nothing is mirrored. */
static const hex_vox_map UPRIGHT = {{0, 2, 1}, {1, 1, -1}, {0, 0, 0}};

/* For layers, and for nodes, which start with their id. */
static int compare_ids(const void *a, const void *b) {
    const int32_t first = *(const int32_t *)a, second = *(const int32_t *)b;
    return (first > second) - (first < second);
}

static hex_vox_map compose(const hex_vox_map *outer, const hex_vox_map *inner) {
    hex_vox_map both;
    for (int axis = 0; axis < 3; axis++) {
        const int32_t from = outer->from[axis], sign = outer->sign[axis];
        both.from[axis] = inner->from[from];
        both.sign[axis] = sign * inner->sign[from];
        both.shift[axis] = sign * inner->shift[from] + outer->shift[axis];
    }
    return both;
}

/* A model turns about the corner of the voxel at half its size, rounded down. */
static bool add_part(walker *job, const hex_vox_model *model, hex_vox_map map) {
    job->voxels += model->count;
    if (job->voxels > HEX_MAX_VOXELS) return hex_fail(job->error, "shows more than %d voxels", HEX_MAX_VOXELS);
    for (int axis = 0; axis < 3; axis++) {
        const int32_t side = model->size[map.from[axis]];
        const bool flipped = map.sign[axis] < 0;
        const int32_t low = map.shift[axis] - (flipped ? side - side / 2 : side / 2);
        map.shift[axis] = flipped ? low + side - 1 : low;
        job->low[axis] = job->vox->parts.count ? HEX_MIN(job->low[axis], low) : low;
        job->end[axis] = job->vox->parts.count ? HEX_MAX(job->end[axis], low + side) : low + side;
    }
    *HEX_PUSH(job->vox->parts) = (hex_vox_part){model->voxels, model->count, map};
    return true;
}

static bool is_hidden(const hex_vox_graph *graph, const hex_vox_node *node) {
    return node->hidden ||
           (graph->hidden_layers.count && bsearch(&node->layer, graph->hidden_layers.items, graph->hidden_layers.count,
                                                  sizeof(int32_t), compare_ids));
}

static bool visit(walker *job, int32_t id, const hex_vox_map *above, int depth) {
    hex_vox_graph *graph = job->graph;
    hex_vox_node *node = bsearch(&id, graph->nodes.items, graph->nodes.count, sizeof *node, compare_ids);
    if (!node) return hex_fail(job->error, "its scene graph lacks node %d", id);
    if (node->on_path) return hex_fail(job->error, "its scene graph has a cycle through node %d", id);
    if (depth > HEX_MAX_VOX_DEPTH)
        return hex_fail(job->error, "its scene graph is more than %d nodes deep", HEX_MAX_VOX_DEPTH);
    if (++job->visits > HEX_MAX_VOX_NODES)
        return hex_fail(job->error, "its scene graph unfolds into more than %d nodes", HEX_MAX_VOX_NODES);
    if (is_hidden(graph, node)) return true;
    if (node->model >= (int32_t)graph->models.count)
        return hex_fail(job->error, "node %d names model %d, which is not there", id, node->model);
    if (node->model >= 0) return add_part(job, &graph->models.items[node->model], *above);
    const hex_vox_map map = compose(above, &node->map);
    node->on_path = true;
    for (size_t i = 0; i < node->child_count; i++) {
        int32_t child = 0;
        memcpy(&child, node->children + i * sizeof child, sizeof child);
        if (!visit(job, child, &map, depth + 1)) return false;
    }
    node->on_path = false;
    return true;
}

static bool walk(walker *job) {
    hex_vox_graph *graph = job->graph;
    qsort(graph->nodes.items, graph->nodes.count, sizeof *graph->nodes.items, compare_ids);
    if (graph->hidden_layers.count)
        qsort(graph->hidden_layers.items, graph->hidden_layers.count, sizeof(int32_t), compare_ids);
    for (size_t i = 1; i < graph->nodes.count; i++)
        if (graph->nodes.items[i].id == graph->nodes.items[i - 1].id)
            return hex_fail(job->error, "its scene graph has node %d twice", graph->nodes.items[i].id);
    return visit(job, 0, &UPRIGHT, 1);
}

bool hex_vox_place(hex_vox *vox, hex_vox_graph *graph, hex_error *error) {
    walker job = {.vox = vox, .graph = graph, .error = error};
    /* With no graph, the models are the frames of an animation. */
    if (!(graph->nodes.count ? walk(&job) : add_part(&job, &graph->models.items[0], UPRIGHT))) return false;
    for (size_t i = 0; i < vox->parts.count; i++)
        for (int axis = 0; axis < 3; axis++) vox->parts.items[i].map.shift[axis] -= job.low[axis];
    vox->size = (hex_point){job.end[0] - job.low[0], job.end[1] - job.low[1], job.end[2] - job.low[2]};
    return true;
}
