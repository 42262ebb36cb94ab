/* Reads a task's sections. */
#include "config/task_keys.h"

#include "base/parse.h"
#include "config/keys.h"
#include "config/shape_keys.h"

enum { MOST_TICKS = 100000 };

/* By kind. */
static const char *const measure_keys[] = {NULL, "counter", "block", "impurity", "smell", "body"};

static bool add_action(hex_task *task, const char *word, hex_error *error) {
    int32_t action = 0;
    if (!hex_parse_choice(word, hex_action_names, &action, error)) return false;
    for (int32_t i = 0; i < task->action_count; i++)
        if (task->actions[i] == action) return hex_fail(error, "has %s twice", hex_action_names[action]);
    task->actions[task->action_count++] = action;
    return true;
}

static bool parse_actions(const char *text, hex_task *task, hex_error *error) {
    char *copy = hex_copy_text(text), *rest = copy;
    bool sound = true;
    task->action_count = 0;
    for (const char *word = hex_next_word(&rest); sound && word; word = hex_next_word(&rest))
        sound = add_action(task, word, error);
    free(copy);
    return sound && (task->action_count || hex_fail(error, "needs at least one, such as forward turn_left"));
}

static bool read_limits(const hex_document *document, hex_task *task, hex_error *error) {
    hex_keys keys = {.section = hex_document_find(document, HEX_TASK_SECTION, ""), .error = error};
    for (int32_t action = 0; action < HEX_ACTIONS; action++) task->actions[task->action_count++] = action;
    const char *actions = hex_key_text(&keys, "actions");
    if (actions) hex_keys_check(&keys, parse_actions(actions, task, error));
    hex_key_integer(&keys, "ticks", 1, MOST_TICKS, &task->ticks);
    hex_key_integer(&keys, "steps", 0, INT32_MAX, &task->steps);
    hex_key_integer(&keys, "warm_up", 0, MOST_TICKS, &task->warm_up);
    return hex_keys_finish(&keys);
}

static bool find_counter(const hex_registry *registry, const char *name, int32_t *id, hex_error *error) {
    hex_guess guess = {.typed = name};
    for (*id = 0; *id < registry->counter_count; ++*id) {
        if (hex_same_name(registry->counters[*id].text, name)) return true;
        hex_guess_offer(&guess, registry->counters[*id].text);
    }
    return hex_fail(error, "no rule has a counter named \"%.60s\"%s", name, guess.advice);
}

static bool parse_subject(const hex_registry *registry, const char *text, hex_task_measure *measure, hex_error *error) {
    switch (measure->kind) {
    case HEX_OF_COUNTER: return find_counter(registry, text, &measure->id, error);
    case HEX_OF_BLOCK: return hex_find_block(registry, text, &measure->id, error);
    case HEX_OF_BODY: return hex_parse_choice(text, hex_body_measure_names, &measure->id, error);
    default: return hex_find_impurity(registry, text, &measure->id, error);
    }
}

static void read_region(hex_keys *keys, hex_task_measure *measure) {
    static const char misplaced[] = "is only for counting a block or an impurity";
    const bool counts = measure->kind == HEX_OF_BLOCK || measure->kind == HEX_OF_IMPURITY;
    int32_t n[6] = {0, 0, 0, HEX_MAX_SIDE, HEX_MAX_SIDE, HEX_MAX_SIDE};
    const bool boxed = hex_key_integers(keys, "box", 6, "x y z of two corners", n);
    if (boxed) hex_keys_check(keys, counts || hex_fail(keys->error, misplaced));
    measure->low = (hex_point){HEX_MIN(n[0], n[3]), HEX_MIN(n[1], n[4]), HEX_MIN(n[2], n[5])};
    measure->high = (hex_point){HEX_MAX(n[0], n[3]), HEX_MAX(n[1], n[4]), HEX_MAX(n[2], n[5])};
    if (hex_key_integer(keys, "near", 1, HEX_MAX_NEAR, &measure->near))
        hex_keys_check(keys, boxed ? hex_fail(keys->error, "the region is already a box")
                                   : counts || hex_fail(keys->error, misplaced));
}

/* Its place in the task's list, to which it is added if it is new. */
static int32_t read_measure(hex_keys *keys, const hex_registry *registry, hex_task *task) {
    hex_task_measure measure = {.kind = HEX_OF_STEPS};
    for (int32_t kind = HEX_OF_COUNTER; kind <= HEX_OF_BODY; kind++) {
        const char *text = hex_key_text(keys, measure_keys[kind]), *earlier = measure_keys[measure.kind];
        if (!text) continue;
        measure.kind = kind;
        hex_keys_check(keys, earlier ? hex_fail(keys->error, "the section already measures by its key %s", earlier)
                                     : parse_subject(registry, text, &measure, keys->error));
    }
    read_region(keys, &measure);
    for (int32_t i = 0; i < task->measure_count; i++)
        if (memcmp(&task->measures[i], &measure, sizeof measure) == 0) return i;
    task->measures[task->measure_count] = measure;
    return task->measure_count++;
}

static bool read_real(hex_keys *keys, const char *key, double *value) {
    const char *text = hex_key_text(keys, key);
    return text && hex_keys_check(keys, hex_parse_real(text, value, keys->error));
}

static bool read_bound(hex_keys *keys, const char *key, int64_t min, int64_t *value) {
    const char *text = hex_key_text(keys, key);
    return text && hex_keys_check(keys, hex_parse_integer(text, min, INT64_MAX, value, keys->error));
}

static bool read_reward(const hex_section *section, const hex_registry *registry, hex_task *task, hex_error *error) {
    if (task->reward_count == HEX_MAX_REWARDS)
        return hex_fail(error, "%s: %s: a task has at most %d rewards", section->where, section->title,
                        HEX_MAX_REWARDS);
    hex_keys keys = {.section = section, .error = error};
    hex_reward *reward = &task->rewards[task->reward_count++];
    reward->measure = read_measure(&keys, registry, task);
    hex_keys_require(&keys, read_real(&keys, "weight", &reward->weight), "a weight, such as weight = -0.01");
    return hex_keys_finish(&keys);
}

static bool read_end(const hex_section *section, const hex_registry *registry, hex_task *task, hex_error *error) {
    static const char *const outcomes[] = {"won", "lost", NULL};
    if (task->end_count == HEX_MAX_ENDS)
        return hex_fail(error, "%s: %s: a task has at most %d ends", section->where, section->title, HEX_MAX_ENDS);
    hex_keys keys = {.section = section, .error = error};
    hex_task_end *end = &task->ends[task->end_count++];
    *end = (hex_task_end){.measure = read_measure(&keys, registry, task), .least = -INT64_MAX, .most = INT64_MAX};
    bool bounded = read_bound(&keys, "at_least", -INT64_MAX, &end->least);
    bounded |= read_bound(&keys, "at_most", end->least, &end->most);
    int32_t lost = 0;
    const bool judged = hex_key_choice(&keys, "outcome", outcomes, &lost);
    end->outcome = lost ? HEX_LOST : HEX_WON;
    read_real(&keys, "reward", &end->reward);
    hex_keys_require(&keys, bounded, "a bound, such as at_least = 1 or at_most = 0");
    hex_keys_require(&keys, judged, "outcome = won or outcome = lost");
    return hex_keys_finish(&keys);
}

bool hex_read_task(const hex_document *document, const hex_registry *registry, hex_task *task, hex_error *error) {
    *task = (hex_task){.ticks = 1};
    const hex_section *sections = document->sections.items;
    bool sound = read_limits(document, task, error);
    if (!registry) return sound;
    for (size_t i = 0; sound && i < document->sections.count; i++)
        if (sections[i].kind == HEX_REWARD_SECTION) sound = read_reward(&sections[i], registry, task, error);
    for (size_t i = 0; sound && i < document->sections.count; i++)
        if (sections[i].kind == HEX_END_SECTION) sound = read_end(&sections[i], registry, task, error);
    return sound;
}
