/* Splits states at branches and joins them again, and leaves lanes to `execute`. */
#include <string.h>

#include "vectorise/translate/state.h"

hex_state *hex_copy_state(hex_translation *job, const hex_state *state) {
    hex_state *copy = hex_allocate(job->graph, 1, sizeof *copy);
    *copy = (hex_state){state->path, hex_allocate(job->graph, (size_t)state->count + 8, sizeof(hex_object *)),
                        state->count, state->count + 8, NULL};
    memcpy(copy->objects, state->objects, (size_t)state->count * sizeof(hex_object *));
    return copy;
}

hex_path *hex_new_path(hex_translation *job, hex_path *parent, hex_graph_node *condition) {
    const hex_path path = {parent, NULL, condition, hex_and(parent->mask, condition), parent->depth + 1, .parts = 1};
    return hex_keep(job->graph, &path, sizeof path);
}

void hex_add_parts(hex_path *path, int parts) {
    for (; path; path = path->is_loop ? NULL : path->parent) path->parts += parts;
}

hex_graph_node *hex_on_path(const hex_path *path, hex_graph_node *mask) {
    hex_graph_node *opposite = hex_not(mask);
    for (; path->parent; path = path->parent)
        if (path->condition == mask || path->condition == opposite)
            return hex_truth(mask->graph, path->condition == mask);
    return mask;
}

hex_state *hex_split(hex_translation *job, hex_graph_node *mask) {
    mask = hex_on_path(job->state->path, mask);
    if (!hex_is_constant(mask)) hex_release_request(job);
    hex_state *rest = job->state;
    if (hex_is_constant(mask)) {
        job->state = mask->k ? NULL : rest;
        return mask->k ? rest : NULL;
    }
    hex_state *taken = hex_copy_state(job, rest);
    hex_path *parent = rest->path;
    hex_add_parts(parent, 1);
    taken->path = hex_new_path(job, parent, mask);
    rest->path = hex_new_path(job, parent, hex_not(mask));
    taken->path->opposite = rest->path;
    rest->path->opposite = taken->path;
    return taken;
}

static hex_path *common_path(hex_path *a, hex_path *b) {
    while (a != b) *(a->depth > b->depth ? &a : &b) = (a->depth > b->depth ? a : b)->parent;
    return a;
}

static bool holds(const hex_path *outer, const hex_path *inner) {
    while (outer && inner->depth > outer->depth) inner = inner->parent;
    return !outer || inner == outer;
}

static void close_regions(hex_translation *job, const hex_path *path) {
    while (!holds(job->graph->region->path, path)) hex_close_region(job->graph);
}

static const hex_path *branch_from(const hex_path *outer, const hex_path *path) {
    while (path->parent != outer) path = path->parent;
    return path;
}

/* Which of an outer path's lanes are on this one. */
static hex_graph_node *condition_from(const hex_path *outer, const hex_path *path) {
    hex_graph_node *condition = path->condition;
    for (path = path->parent; path != outer; path = path->parent) condition = hex_and(path->condition, condition);
    return condition;
}

hex_state *hex_join(hex_translation *job, hex_state *a, hex_state *b) {
    if (!a || !b) return a ? a : b;
    hex_path *common = common_path(a->path, b->path);
    close_regions(job, common);
    const hex_path *own = branch_from(common, a->path), *other = branch_from(common, b->path);
    hex_graph_node *is_first = own->opposite == other ? own->condition
                               : other == b->path     ? hex_not(other->condition)
                                                      : condition_from(common, a->path);
    hex_state *joined = hex_copy_state(job, a);
    for (int i = 0; i < joined->count; i++)
        joined->objects[i] = hex_choose_object(is_first, a->objects[i], b->objects[i]);
    hex_add_parts(common, -1);
    joined->path = common;
    if (common->parts > 1)
        joined->path =
            hex_new_path(job, common, hex_or(condition_from(common, a->path), condition_from(common, b->path)));
    return joined;
}

/* The innermost instruction that is the author's own, or null. */
static LLVMValueRef place_of(const hex_translation *job) {
    for (const hex_call_frame *frame = job->frame; frame; frame = frame->caller) {
        unsigned size = 0;
        const char *file = frame->at ? LLVMGetDebugLocFilename(frame->at, &size) : NULL;
        if (!size) continue;
        const bool is_theirs = strncmp(frame->routine->name, "hex_", 4) == 0 || memmem(file, size, "/c++/", 5);
        if (!is_theirs || !frame->caller) return frame->at;
    }
    return NULL;
}

void hex_enter(hex_translation *job, hex_state *state) {
    job->state = state;
    if (!state) return;
    close_regions(job, state->path);
    if (job->graph->region->path == state->path) return;
    LLVMValueRef place = place_of(job);
    hex_open_region(job->graph, state->path->mask, state->path)->line = place ? LLVMGetDebugLocLine(place) : 0;
}

void hex_wait_for(hex_translation *job, hex_state *state, int block) {
    if (!state) return;
    state->next = job->frame->waiting[block];
    job->frame->waiting[block] = state;
}

/* States that wait for other blocks are joined too, if they can be before the region that holds both is closed. */
hex_state *hex_gather(hex_translation *job, int block) {
    hex_state **waiting = job->frame->waiting;
    if (!waiting[block]) return NULL;
    hex_path *all = waiting[block]->path;
    for (const hex_state *state = waiting[block]; state; state = state->next) all = common_path(all, state->path);
    for (;;) {
        int deepest = -1, depth = -1;
        for (int i = 0; i <= job->frame->routine->block_count; i++) {
            if (!waiting[i] || !waiting[i]->next) continue;
            const hex_path *common = common_path(waiting[i]->path, waiting[i]->next->path);
            if (common->depth > depth && (i == block || !holds(common, all))) deepest = i, depth = common->depth;
        }
        if (deepest < 0) break;
        hex_state *last = waiting[deepest];
        waiting[deepest] = last->next->next;
        hex_wait_for(job, hex_join(job, last->next, last), deepest);
    }
    hex_state *state = waiting[block];
    waiting[block] = NULL;
    return state;
}

size_t hex_code_size(hex_translation *job, size_t first) {
    hex_nodes held = {0};
    for (int i = 0; i < job->state->count; i++)
        for (const hex_byte *byte = job->state->objects[i]->bytes, *end = byte + job->state->objects[i]->size;
             byte < end; byte++)
            if (byte->value && !byte->index) *HEX_PUSH(held) = byte->value;
    const size_t size = hex_count_used(job->graph, first, &held);
    free(held.items);
    return size;
}

void hex_yield(hex_translation *job, hex_output output, hex_graph_node *value) {
    hex_graph_node *mask = job->state->path->mask;
    value = value->is_mask ? hex_and(mask, value) : hex_choose(mask, value, hex_constant(job->graph, 0));
    if (!hex_is_value(value, 0))
        hex_effect(job->graph, (hex_graph_node){OP_YIELD, 1, .operands = {value}, .k = output});
}

hex_graph_node *hex_leave(hex_translation *job, const char *reason) {
    LLVMValueRef place = place_of(job);
    unsigned size = 1;
    const char *file = place ? LLVMGetDebugLocFilename(place, &size) : "?";
    *HEX_PUSH(job->rule->lines) = (hex_scalar_line){.file = memcpy(hex_allocate(job->graph, size + 1, 1), file, size),
                                                    .reason = hex_keep(job->graph, reason, strlen(reason) + 1),
                                                    .line = place ? LLVMGetDebugLocLine(place) : 0};
    job->rule->is_scalar |= !job->state->path->parent;
    hex_yield(job, YIELD_LEFT, hex_truth(job->graph, true));
    hex_add_parts(job->state->path, -1);
    job->state = NULL;
    job->held.target = NULL;
    return NULL;
}

bool hex_leave_if(hex_translation *job, hex_graph_node *mask, const char *reason) {
    mask = hex_on_path(job->state->path, mask);
    if (!hex_is_value(mask, 1)) {
        hex_yield(job, YIELD_LEFT, mask);
        return true;
    }
    hex_leave(job, reason);
    job->rule->lines.count -= !job->rule->is_scalar; /* it may be a path that no cell can take */
    return false;
}
