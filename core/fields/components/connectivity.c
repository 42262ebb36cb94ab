/* Joins local components into whole ones, and splits those that fall apart. Either visits only the smaller parts, so
 * that a drip does not cost as much as the ocean that it falls into. */
#include "fields/components/components.h"

static hex_component *new_component(hex_components *components, uint16_t fluid) {
    hex_component *component = hex_object_pool_take(&components->component_pool);
    *component = (hex_component){.fluid = fluid};
    return component;
}

static void enter_component(hex_components *components, hex_local_component *local, hex_component *component) {
    const bool tall = hex_is_tall(local);
    local->component = component;
    local->top = (int16_t)hex_local_top(components, local);
    if (hex_is_flat(component) &&
        (tall || local->top != hex_component_top(component))) /* its contacts may have been passed over */
        FOR_NODES (node, component->locals.items[0].first)
            hex_note_contacts(components, OWNER(node, hex_local_component, in_component)->chunk, 0);
    component->local_count++;
    component->tall_count += tall;
    hex_bucket_add(&component->locals, local->top, &local->in_component);
}

hex_component *hex_component_for(hex_components *components, hex_local_component *local) {
    if (!local->component) enter_component(components, local, new_component(components, local->fluid));
    return local->component;
}

void hex_release_component(hex_components *components, hex_component *component) {
    if (component->local_count || component->link_count || component->enclosing_count) return;
    hex_bucket_list_finish(&component->locals);
    hex_object_pool_give(&components->component_pool, component);
}

static void take_from_component(hex_local_component *local) {
    hex_bucket_remove(&local->component->locals, local->top, &local->in_component);
    local->component->local_count--;
    local->component->tall_count -= hex_is_tall(local);
    local->component = NULL;
}

void hex_leave_component(hex_components *components, hex_local_component *local) {
    hex_component *component = local->component;
    take_from_component(local);
    hex_release_component(components, component);
}

/* It stays in its component, though it may stand for quite other cells now: its border edges will tell. */
void hex_renew_main(hex_components *components, hex_local_component *local) {
    hex_component *component = local->component;
    if (component && component->fluid != local->fluid) {
        hex_leave_component(components, local);
    } else if (component && local->top != hex_local_top(components, local)) {
        take_from_component(local);
        enter_component(components, local, component);
    }
}

static void move_local(hex_components *components, hex_local_component *local, hex_component *into) {
    hex_leave_component(components, local);
    enter_component(components, local, into);
    hex_note_contacts(components, local->chunk, ALL_WAYS);
}

/* Those that it is joined to. The list lasts until the next call. */
static const hex_local_components *neighbours_of(hex_components *components, const hex_local_component *local) {
    const hex_chunk_labels *labels = &components->by_chunk[local->chunk];
    const int phase = local->fluid == HEX_AIR ? GAS : LIQUID;
    const hex_label_map *map = &labels->maps[phase];
    hex_local_components *list = &components->neighbours;
    list->count = 0;
    FOR_BITS (way, local->is_main ? map->main_ways : 0)
        *HEX_PUSH(*list) = &hex_map_near(components, labels, (int)way, phase)->main;
    for (uint16_t next = local->first_edge; next; next = map->edges.items[next - 1].next) {
        const hex_border_edge *edge = &map->edges.items[next - 1];
        *HEX_PUSH(*list) = hex_local_by_number(hex_map_near(components, labels, edge->way, phase), edge->other);
    }
    return list;
}

/* Returns the one that is left. */
static hex_component *merge(hex_components *components, hex_component *one, hex_component *other) {
    if (!one || one == other) return other;
    hex_component *larger = one->local_count >= other->local_count ? one : other,
                  *smaller = larger == one ? other : one;
    for (uint32_t left = smaller->local_count; left > 0; left--) {
        move_local(components,
                   OWNER(smaller->locals.items[smaller->locals.count - 1].first, hex_local_component, in_component),
                   larger);
    }
    return larger;
}

void hex_join(hex_components *components, hex_local_component *local) {
    hex_local_components *queue = &components->queue;
    hex_component *component = local->component;
    queue->count = 0;
    *HEX_PUSH(*queue) = local;
    local->search = 1;
    for (size_t i = 0; i < queue->count; i++) {
        const hex_local_components *neighbours = neighbours_of(components, queue->items[i]);
        for (size_t k = 0; k < neighbours->count; k++) {
            hex_local_component *next = neighbours->items[k];
            if (next->search) continue;
            if (next->component) {
                component = merge(components, component, next->component);
            } else {
                next->search = 1;
                *HEX_PUSH(*queue) = next;
            }
        }
    }
    if (!component) component = new_component(components, local->fluid);
    for (size_t i = 0; i < queue->count; i++) {
        queue->items[i]->search = 0;
        if (!queue->items[i]->component) enter_component(components, queue->items[i], component);
    }
}

/* A search spreads from each seed, all at one pace. Those that meet become one. One that runs out has found a whole
 * component, and the last one in a component can stop, since the rest is its own. */

static hex_split_search *search_of(const hex_components *components, const hex_local_component *local) {
    hex_split_search *all = components->searches.items;
    uint32_t index = local->search - 1;
    while (all[index].parent != index) index = all[index].parent = all[all[index].parent].parent;
    return &all[index];
}

static void find(hex_components *components, hex_split_search *search, hex_local_component *local) {
    local->search = search->parent + 1;
    local->found_after = NULL;
    *(search->last ? &search->last->found_after : &search->first) = local;
    search->last = local;
    search->waiting++;
    *HEX_PUSH(components->queue) = local;
}

static void search_from(hex_components *components, hex_local_component *local) {
    hex_split_search *search = search_of(components, local);
    const hex_local_components *neighbours = neighbours_of(components, local);
    for (size_t i = 0; i < neighbours->count; i++) {
        hex_local_component *next = neighbours->items[i];
        if (!next->search) find(components, search, next);
        hex_split_search *met = search_of(components, next);
        if (met == search) continue;
        met->parent = search->parent;
        search->waiting += met->waiting;
        search->last->found_after = met->first;
        search->last = met->last;
        local->component->searches--;
    }
    if (--search->waiting || local->component->searches == 1) return;
    local->component->searches--;
    hex_component *component = new_component(components, local->fluid);
    for (hex_local_component *found = search->first; found; found = found->found_after)
        move_local(components, found, component);
}

static void start_search(hex_components *components, hex_local_component *seed) {
    if (seed->search) return;
    const uint32_t index = (uint32_t)components->searches.count;
    *HEX_PUSH(components->searches) = (hex_split_search){.parent = index};
    find(components, &components->searches.items[index], seed);
    seed->component->searches++;
}

void hex_split(hex_components *components) {
    components->queue.count = components->searches.count = 0;
    for (hex_label_scratch *each = components->scratches; each < components->scratches + components->scratch_count;
         each++)
        while (each->seeds.count) start_search(components, each->seeds.items[--each->seeds.count]);
    for (size_t i = 0; i < components->queue.count; i++)
        if (components->queue.items[i]->component->searches > 1) search_from(components, components->queue.items[i]);
    for (size_t i = 0; i < components->queue.count; i++)
        components->queue.items[i]->search = components->queue.items[i]->component->searches = 0;
}
