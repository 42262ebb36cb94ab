/* Keeps a graph's nodes, with one node for each value that is at hand in the open regions. */
#include "vectorise/graph/graph.h"

#include <string.h>

#include "base/mix.h"

hex_graph *hex_graph_create(void) {
    hex_graph *graph = hex_new(1, sizeof *graph);
    graph->root = graph->region = hex_allocate(graph, 1, sizeof *graph->root);
    graph->root->is_open = graph->root->is_scope = true;
    return graph;
}

void hex_graph_destroy(hex_graph *graph) {
    for (size_t i = 0; i < graph->allocations.count; i++) free(graph->allocations.items[i]);
    free(graph->allocations.items);
    free(graph->scalars.items);
    free(graph->nodes.items);
    free(graph);
}

void *hex_allocate(hex_graph *graph, size_t count, size_t size) {
    graph->allocated += count * size;
    return *HEX_PUSH(graph->allocations) = hex_new(count, size);
}

void *hex_keep(hex_graph *graph, const void *bytes, size_t size) {
    return memcpy(hex_allocate(graph, 1, size), bytes, size);
}

static hex_graph_node **bucket_of(hex_graph *graph, const hex_graph_node *node) {
    uint64_t hash = hex_mix(hex_mix(node->op, (uint64_t)node->k), (uint64_t)node->k2);
    for (int i = 0; i < node->count; i++) hash = hex_mix(hash, node->operands[i]->id);
    return &graph->buckets[node->variability >= UNIFORM][hash % GRAPH_BUCKETS];
}

static bool is_alike(const hex_graph_node *a, const hex_graph_node *b) {
    return a->op == b->op && a->k == b->k && a->k2 == b->k2 && a->is_mask == b->is_mask && a->count == b->count &&
           memcmp(a->operands, b->operands, (size_t)a->count * sizeof(hex_graph_node *)) == 0 &&
           a->entry_count == b->entry_count &&
           (!a->entry_count || memcmp(a->entries, b->entries, (size_t)a->entry_count * sizeof *a->entries) == 0);
}

hex_graph_node *hex_intern(hex_graph *graph, const hex_graph_node *model) {
    hex_graph_node **bucket = bucket_of(graph, model);
    for (hex_graph_node *node = *bucket; node && model->op < OP_VARIABLE; node = node->next_alike)
        if (is_alike(node, model) && (!node->region || node->region->is_open)) return node;
    hex_graph_node *node = hex_keep(graph, model, sizeof *model);
    if (node->entry_count) node->entries = hex_keep(graph, node->entries, (size_t)node->entry_count * sizeof(int64_t));
    node->graph = graph;
    node->id = ++graph->last_id;
    node->next_alike = *bucket;
    *bucket = node;
    if (node->variability < UNIFORM) return *HEX_PUSH(graph->scalars) = node;
    node->region = graph->region;
    return *HEX_PUSH(graph->nodes) = node;
}

hex_graph_node *hex_leaf(hex_graph *graph, hex_graph_node model, hex_variability variability, int64_t low,
                         int64_t high) {
    model.variability = variability;
    model.range = hex_interval(low, high);
    return hex_intern(graph, &model);
}

hex_graph_node *hex_constant(hex_graph *graph, int64_t value) {
    return hex_leaf(graph, (hex_graph_node){OP_CONSTANT, .k = value}, CONSTANT, value, value);
}

hex_graph_node *hex_truth(hex_graph *graph, bool value) {
    return hex_leaf(graph, (hex_graph_node){OP_CONSTANT, .k = value, .is_mask = true}, CONSTANT, value, value);
}

void hex_effect(hex_graph *graph, hex_graph_node model) { hex_leaf(graph, model, VARYING, 0, 0); }

hex_region *hex_open_region(hex_graph *graph, hex_graph_node *mask, const struct hex_path *path) {
    hex_region *region = hex_allocate(graph, 1, sizeof *region);
    *region = (hex_region){.parent = graph->region, .path = path, .depth = graph->region->depth + 1, .is_open = true};
    hex_effect(graph, (hex_graph_node){OP_REGION, 1, .operands = {mask}, .opens = region});
    return graph->region = region;
}

void hex_close_region(hex_graph *graph) {
    graph->region->is_open = false;
    graph->region = graph->region->parent;
}

hex_graph_mark hex_checkpoint_of(const hex_graph *graph) { return (hex_graph_mark){graph->nodes.count, graph->region}; }

void hex_roll_back(hex_graph *graph, hex_graph_mark checkpoint) {
    while (graph->nodes.count > checkpoint.count) {
        const hex_graph_node *node = graph->nodes.items[--graph->nodes.count];
        *bucket_of(graph, node) = node->next_alike;
    }
    graph->region = checkpoint.region;
}

size_t hex_count_used(hex_graph *graph, size_t first, const hex_nodes *held) {
    const uint32_t now = ++graph->last_count;
    size_t count = 0;
    for (size_t i = 0; i < held->count; i++) held->items[i]->counted_in = now;
    for (size_t i = graph->nodes.count; i-- > first;) {
        const hex_graph_node *node = graph->nodes.items[i];
        if (node->counted_in != now && node->op < OP_ASSIGN) continue;
        count += node->op != OP_NOT && node->op != OP_REGION;
        for (int k = 0; k < node->count; k++) node->operands[k]->counted_in = now;
    }
    return count;
}
