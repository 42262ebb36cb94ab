/* Follows what each block turns into at each heat, and warns of a path that comes back to its start. */
#include "scene/phase_cycles.h"

enum { HEATS = HEX_MAX_HEAT + 1, NONE = -1, MOST_NAMED = 6 };

/* A state is a block at a heat: block * HEATS + heat. */
typedef struct walker {
    hex_binding *binding;
    bool turns[HEX_NO_BLOCK], told[HEX_NO_BLOCK];
    int32_t *walk_of; /* by state: 1 + the state from which it was first reached, or 0 */
} walker;

static const hex_block_record *block_of(const walker *job, int32_t state) {
    return &job->binding->registry->blocks[state / HEATS];
}

static bool is_hot(const walker *job, int32_t state) {
    const hex_properties *own = &block_of(job, state)->properties;
    return own->hot_into != HEX_NO_BLOCK && state % HEATS >= own->hot_at;
}

/* A cell keeps its heat as it turns, unless the new block holds one of its own. */
static int32_t state_of(const walker *job, int32_t block, int32_t heat) {
    const hex_properties *own = &job->binding->registry->blocks[block].properties;
    return block * HEATS + (own->holds_heat ? hex_cell_from_bits(own->fresh_).heat : heat);
}

static int32_t next_state(const walker *job, int32_t state) {
    const hex_properties *own = &block_of(job, state)->properties;
    int32_t block = state / HEATS, heat = state % HEATS;
    int32_t into = is_hot(job, state) ? own->hot_into : heat <= own->cold_at ? own->cold_into : HEX_NO_BLOCK;
    return !job->turns[block] || into == HEX_NO_BLOCK || into == block ? NONE : state_of(job, into, heat);
}

static const hex_entry *entry_of(const walker *job, const hex_block_record *block, const char *key) {
    return hex_section_get(hex_document_find(job->binding->document, HEX_BLOCK_SECTION, block->name.text), key);
}

static void tell_of_ring(walker *job, int32_t first) {
    const hex_entry *given = NULL;
    char *path = hex_copy_text("");
    bool is_news = false;
    int32_t state = first, steps = 0;
    do {
        const hex_block_record *block = block_of(job, state);
        bool hot = is_hot(job, state);
        const char *key = hot ? "when_hot" : "when_cold";
        if (!given) given = entry_of(job, block, key);
        is_news |= !job->told[state / HEATS];
        job->told[state / HEATS] = true;
        state = next_state(job, state);
        if (++steps > MOST_NAMED) continue;
        char *longer =
            hex_format("%s%s%s has %s = %d %s", path, steps > 1 ? ", " : "", block->name.text, key,
                       hot ? block->properties.hot_at : block->properties.cold_at, block_of(job, state)->name.text);
        free(path);
        path = longer;
    } while (state != first);
    if (is_news)
        hex_texts_add(&job->binding->warnings,
                      hex_format("%s: at heat %d cells would flip for ever: %s%s; leave a gap between these heats",
                                 given ? given->where : job->binding->document->path, first % HEATS, path,
                                 steps > MOST_NAMED ? ", and so on" : ""));
    free(path);
}

static void walk_from(walker *job, int32_t start) {
    if (job->walk_of[start]) return;
    int32_t state = start;
    for (; state != NONE && !job->walk_of[state]; state = next_state(job, state)) job->walk_of[state] = 1 + start;
    if (state != NONE && job->walk_of[state] == 1 + start) tell_of_ring(job, state);
}

void hex_warn_of_phase_cycles(hex_binding *binding, const uint16_t *blocks, size_t count) {
    walker job = {.binding = binding,
                  .walk_of = hex_new((size_t)binding->registry->block_count * HEATS, sizeof *job.walk_of)};
    for (size_t i = 0; i < count; i++) job.turns[blocks[i]] = true;
    for (size_t i = 0; i < count; i++)
        for (int32_t heat = 0; heat < HEATS; heat++) walk_from(&job, state_of(&job, blocks[i], heat));
    free(job.walk_of);
}
