/* Finds a plugin's rules in its descriptor, with their reach and the ranges of their parameters, and translates each.
 */
#include <string.h>

#include "vectorise/translate/state.h"

enum { MOST_RULES = HEX_NO_BLOCK, MOST_PARAMETERS = 256 };

/* A struct in a global that never changes. All is 0 in one that is not there. */
typedef struct record {
    hex_translation *job;
    const hex_object *object;
    int64_t start;
} record;

static hex_graph_node *member(record of, size_t offset, size_t size) {
    const int64_t at = of.start + (int64_t)offset;
    if (!of.object || of.start < 0 || at + (int64_t)size > of.object->size) return hex_constant(of.job->graph, 0);
    return hex_flatten(hex_read_object(of.job->graph, of.object, (int)at, (int)size));
}

#define MEMBER(of, type, name) member(of, offsetof(type, name), sizeof(((type *)NULL)->name))

static record record_at(hex_translation *job, const hex_graph_node *pointer) {
    if (pointer->op != OP_ADDRESS) return (record){.job = job};
    return (record){job, hex_global_object(job, pointer->k), pointer->operands[0]->k};
}

static record item_of(record plugin, size_t list, int64_t index) {
    record item = record_at(plugin.job, member(plugin, list + offsetof(hex_rule_list, items), sizeof(void *)));
    item.start += index * member(plugin, list + offsetof(hex_rule_list, item_size), sizeof(uint32_t))->k;
    return item;
}

static double real(const hex_graph_node *bits) {
    double number = 0;
    memcpy(&number, &bits->k, sizeof number);
    return number;
}

/* As host/descriptor.c and scene/binding.c bound it. */
static hex_value_range range_of(record parameter) {
    const double low = real(MEMBER(parameter, hex_parameter, min)), high = real(MEMBER(parameter, hex_parameter, max));
    const bool is_given = (low != 0 || high != 0) && low <= high;
    switch (parameter.object ? MEMBER(parameter, hex_parameter, type)->k : -1) {
    case HEX_INTEGER:
        if (!is_given || low < INT32_MIN || high > INT32_MAX) break;
        return hex_interval((int32_t)low, (int32_t)high);
    case HEX_DECIMAL:
        if (!is_given || low < -INT16_MAX || high > INT16_MAX) return hex_interval(0, HEX_ONE);
        return hex_interval(HEX_FRACTION(low), HEX_FRACTION(high));
    case HEX_BOOLEAN: return hex_interval(0, 1);
    case HEX_BLOCK: return hex_interval(0, HEX_NO_BLOCK);
    case HEX_IMPURITY: return hex_interval(0, 15);
    default: break;
    }
    return hex_interval(INT32_MIN, INT32_MAX);
}

static void read_parameters(record plugin) {
    const int64_t count = MEMBER(plugin, hex_plugin, params.count)->k;
    for (int i = 0; i < HEX_MIN(count, MOST_PARAMETERS); i++) {
        const hex_value_range range = range_of(item_of(plugin, offsetof(hex_plugin, params), i));
        *HEX_PUSH(plugin.job->parameters) = range.low == range.high ? hex_constant(plugin.job->graph, range.low)
                                                                    : hex_input_of(plugin.job->graph, INPUT_PARAMETER,
                                                                                   i, INVARIANT, range.low, range.high);
    }
}

static char *title_of(record name, bool is_main) {
    char text[HEX_MAX_NAME + 1] = "";
    for (size_t i = 0; i < HEX_MAX_NAME && (!i || text[i - 1]); i++) text[i] = (char)member(name, i, 1)->k;
    return hex_format(is_main ? "the rule for %s" : "the rule \"%s\"", text);
}

static void run_rule(hex_translation *job, hex_routine *routine) {
    hex_graph *graph = job->graph;
    const hex_graph_node cells = {OP_INPUT, .k = INPUT_CELLS, .is_mask = true};
    hex_path root = {.mask = hex_leaf(graph, cells, VARYING, 0, 1), .parts = 1};
    graph->root->path = &root;
    job->state = hex_copy_state(job, &(hex_state){.path = &root, .objects = &(const hex_object *){NULL}});
    for (int object = DRAWS_OBJECT; object <= ASKED_OBJECT; object++) {
        const int size = object == DRAWS_OBJECT ? 4 : 1;
        hex_store(job, hex_start_of(job, hex_add_object(job, size)), hex_constant(graph, 0), size);
    }
    hex_graph_node *site = hex_leaf(graph, (hex_graph_node){OP_SITE, .is_pointer = true}, CONSTANT, 0, 0);
    if (routine && routine->block_count && LLVMCountParams(routine->function) == 1)
        hex_call(job, routine, &site);
    else
        hex_leave(job, "its `execute` is not a function in the sources");
    graph->root->path = NULL;
}

static hex_translation begin_rule(const hex_ir *ir, hex_translated_rule *rule) {
    *rule = (hex_translated_rule){.graph = hex_graph_create()};
    return (hex_translation){ir, rule->graph, rule, .reach = 1,
                             .globals = hex_allocate(rule->graph, ir->globals.count, sizeof(hex_object *))};
}

/* Returns how many rules the plugin has. With an index past those, it only counts them. */
static int64_t translate_rule(const hex_ir *ir, LLVMValueRef descriptor, int64_t index, hex_translated_rule *rule) {
    hex_translation job = begin_rule(ir, rule);
    const record plugin = record_at(&job, hex_value_of(&job, descriptor));
    const bool has_main = MEMBER(plugin, hex_plugin, execute)->is_pointer, is_main = has_main && index == 0;
    const int64_t count =
        MEMBER(plugin, hex_plugin, abi)->k == HEX_ABI ? has_main + MEMBER(plugin, hex_plugin, rules.count)->k : -1;
    if (index >= count) return count;
    const record further = item_of(plugin, offsetof(hex_plugin, rules), index - has_main);
    const hex_graph_node *name = is_main ? MEMBER(plugin, hex_plugin, block) : MEMBER(further, hex_rule, name);
    if (is_main && !name->is_pointer) name = MEMBER(plugin, hex_plugin, applies_to);
    const hex_graph_node *reach = is_main ? MEMBER(plugin, hex_plugin, reach) : MEMBER(further, hex_rule, reach);
    rule->title = title_of(record_at(&job, name), is_main);
    job.reach = (int)HEX_CLAMP(reach->k, 1, HEX_MAX_REACH);
    read_parameters(plugin);
    run_rule(&job,
             hex_routine_at(&job, is_main ? MEMBER(plugin, hex_plugin, execute) : MEMBER(further, hex_rule, execute)));
    free(job.parameters.items);
    return count;
}

bool hex_translate(const hex_ir *ir, const char *function, hex_translated_rules *rules, hex_error *error) {
    LLVMValueRef named =
        function ? LLVMGetNamedFunction(ir->module, function) : LLVMGetNamedGlobal(ir->module, "hexworld_plugin");
    if (!named) return hex_fail(error, "no source has %s", function ? function : "a HEX_PLUGIN(...) line");
    if (function) {
        hex_translation job = begin_rule(ir, HEX_PUSH(*rules));
        job.rule->title = hex_copy_text(function);
        run_rule(&job, &ir->routines.items[hex_number_of(ir, named)]);
        return true;
    }
    hex_translated_rule none;
    const int64_t count = translate_rule(ir, named, MOST_RULES + 1, &none);
    hex_graph_destroy(none.graph);
    if (count < 0 || count > MOST_RULES)
        return hex_fail(error, "its HEX_PLUGIN is not a constant of this release's header");
    for (int64_t i = 0; i < count; i++) translate_rule(ir, named, i, HEX_PUSH(*rules));
    return true;
}

void hex_translated_rules_finish(hex_translated_rules *rules) {
    for (size_t i = 0; i < rules->count; i++) {
        free(rules->items[i].title);
        free(rules->items[i].lines.items);
        hex_graph_destroy(rules->items[i].graph);
    }
    free(rules->items);
}
