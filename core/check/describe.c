/* Puts cells, the results of calls and a failure into words. */
#include "check/harness.h"

enum { MOST_CELLS_SHOWN = 24, MOST_WRITES_SHOWN = 4 };

static const char *const flaw_names[] = {
    [HEX_FLAW_LOAD] = "load",    [HEX_FLAW_CRASH] = "crash",   [HEX_FLAW_HANG] = "hang",
    [HEX_FLAW_SLOW] = "hang",    [HEX_FLAW_REACH] = "reach",   [HEX_FLAW_MISUSE] = "misuse",
    [HEX_FLAW_STATE] = "state",  [HEX_FLAW_KERNEL] = "kernel", [HEX_FLAW_FILTER] = "filter",
    [HEX_FLAW_ENGINE] = "engine"};

#define APPEND(line, format, ...)                                      \
    do {                                                               \
        const hex_error before = (line);                               \
        hex_error_set(&(line), "%s" format, before.text, __VA_ARGS__); \
    } while (0)

json_t *hex_json_text(const char *text) {
    char *copy = hex_copy_text(text);
    hex_make_printable(copy);
    json_t *string = json_string(copy);
    free(copy);
    return string;
}

static void add_steps(hex_error *way, int count, const char *name) {
    if (!count) return;
    if (way->text[0]) APPEND(*way, "%s", " + ");
    if (count > 1) APPEND(*way, "%d * ", count);
    APPEND(*way, "%s", name);
}

/* As a rule would spell it, such as "2 * side 3 + down". */
static hex_error way_text(hex_offset by) {
    static const char *const sides[] = {"side 0", "side 1", "side 2", "side 3", "side 4", "side 5"};
    const int up = hex_offset_up(by);
    const hex_offset level = by - up * HEX_UP;
    const int steps = hex_distance(level);
    hex_error way = {""};
    for (int side = 0; side < HEX_SIDES; side++)
        for (int first = steps; first > 0 && !way.text[0]; first--) {
            if (first * hex_side(side) + (steps - first) * hex_side(side + 1) != level) continue;
            add_steps(&way, first, sides[side]);
            add_steps(&way, steps - first, sides[(side + 1) % HEX_SIDES]);
        }
    add_steps(&way, abs(up), up > 0 ? "up" : "down");
    return way.text[0] ? way : (hex_error){"here"};
}

/* The block, and the fields in which the cell is not a fresh one. */
static hex_error cell_text(const hex_subject *subject, uint64_t bits) {
    const hex_cell cell = hex_cell_from_bits(bits), fresh = hex_cell_from_bits(hex_fresh_bits(subject, cell.block));
    hex_error line = {""};
    APPEND(line, "%s", hex_block_name(subject, cell.block));
    if (cell.state != fresh.state) APPEND(line, ", state %d", cell.state);
    if (cell.heat != fresh.heat) APPEND(line, ", heat %d", cell.heat);
    if (cell.stress) APPEND(line, ", stress %d", cell.stress);
    if (cell.ratio) APPEND(line, ", %s %d", subject->registry->impurities[cell.impurity].name.text, cell.ratio);
    if (cell.direction) APPEND(line, ", direction %s", way_text(hex_toward(cell.direction)).text);
    return line;
}

hex_error hex_describe_result(const hex_caller *caller, const char *who) {
    const hex_call_result *result = &caller->result;
    hex_error line = {""};
    APPEND(line, "%s writes", who);
    if (!result->write_count) APPEND(line, " nothing, and %s", result->restless ? "stays awake" : "may sleep");
    for (uint32_t i = 0; i < HEX_MIN(result->write_count, MOST_WRITES_SHOWN); i++) {
        const hex_call_write *written = &result->writes[result->write_count - 1 - i];
        APPEND(line, "%s %s: %s", i ? ";" : "", way_text(written->at).text,
               cell_text(caller->subject, written->cell).text);
    }
    if (result->write_count > MOST_WRITES_SHOWN) APPEND(line, "; and %u more", result->write_count - MOST_WRITES_SHOWN);
    if (result->write_count && result->counts) APPEND(line, "%s", "; and counts");
    return line;
}

hex_error hex_describe_outcome(const hex_harness *harness, hex_point at, uint64_t bits, const char *who) {
    hex_error line;
    hex_error_set(&line, "%s leaves %s: %s", who, way_text(hex_offset_between(harness->results->finding.at, at)).text,
                  cell_text(harness->subject, bits).text);
    return line;
}

static json_t *json_point(hex_point at) { return json_pack("[iii]", at.x, at.y, at.z); }

static void add_cell(json_t *cells, const hex_harness *harness, hex_point at) {
    const hex_offset by = hex_offset_between(harness->results->finding.at, at);
    const uint64_t bits = harness->test_world->cells[hex_test_world_index(harness->test_world, at)];
    json_array_append_new(cells, json_pack("{so ss ss}", "position", json_point(at), "way", way_text(by).text, "cell",
                                           cell_text(harness->subject, bits).text));
}

/* Lists the call's own cell, then the others that are not fresh air, nearest first. If the world was not shrunk,
 * only those in reach are listed. */
static void list_cells(json_t *failure, const hex_harness *harness, bool shrunk) {
    const hex_test_world *test_world = harness->test_world;
    const hex_point centre = harness->results->finding.at;
    const int reach = harness->subject->rules[harness->results->finding.rule].reach;
    const int farthest = shrunk ? test_world->size.x + test_world->size.y + test_world->size.z : reach;
    json_t *cells = json_array();
    int count = 0;
    for (int distance = 0; distance <= farthest; distance++) FOR_TEST_WORLD(at, test_world) {
            const bool is_plain =
                test_world->cells[hex_test_world_index(test_world, at)] == hex_fresh_bits(harness->subject, HEX_AIR);
            if (hex_distance(hex_offset_between(centre, at)) != distance || (distance && is_plain)) continue;
            if (count++ < MOST_CELLS_SHOWN) add_cell(cells, harness, at);
        }
    for (int way = HEX_TO_SIDE; way <= HEX_TO_DOWN; way++)
        if (hex_test_world_get(test_world, hex_point_plus(centre, hex_toward(way))).block == HEX_OUTSIDE)
            add_cell(cells, harness, hex_point_plus(centre, hex_toward(way)));
    json_object_set_new(failure, "cells", cells);
    json_object_set_new(failure, "more_cells", json_integer(HEX_MAX(count - MOST_CELLS_SHOWN, 0)));
}

static json_t *list_params(const hex_harness *harness) {
    const hex_descriptor *plugin = &harness->subject->module->descriptor;
    json_t *params = json_object();
    for (uint32_t i = 0; i < plugin->param_count; i++)
        if (harness->test_world->varied[i])
            json_object_set_new(params, plugin->params[i].name,
                                json_string(hex_param_text(&plugin->params[i], harness->test_world->params[i]).text));
    return params;
}

json_t *hex_describe_failure(const hex_harness *harness, bool shrunk) {
    const hex_finding *finding = &harness->results->finding;
    json_t *failure =
        json_pack("{ss so}", "kind", flaw_names[finding->flaw], "message", hex_json_text(finding->text.text));
    if (!finding->placed) return failure;

    const hex_test_world *test_world = harness->test_world;
    const hex_bound_rule *rule = &harness->subject->rules[finding->rule];
    json_t *details = json_array();
    for (size_t i = 0; i < HEX_COUNT(finding->details); i++)
        if (finding->details[i].text[0]) json_array_append_new(details, hex_json_text(finding->details[i].text));
    char *line = finding->code ? hex_module_source_line(harness->subject->module, finding->code) : NULL;
    if (line) hex_make_printable(line);
    if (line) json_array_append_new(details, json_sprintf("at %s", line));
    free(line);
    char *config = shrunk ? hex_write_reproducer(harness) : NULL;
    json_object_update_new(failure,
                           json_pack("{so so sI so sI so si sb so so?}", "rule",
                                     hex_json_text(hex_rule_title(rule).text), "position", json_point(finding->at),
                                     "tick", (json_int_t)test_world->tick, "size", json_point(test_world->size), "seed",
                                     (json_int_t)test_world->seed, "details", details, "world", finding->world + 1,
                                     "shrunk", shrunk, "params", list_params(harness), "config", json_string(config)));
    list_cells(failure, harness, shrunk);
    free(config);
    return failure;
}

hex_error hex_rule_title(const hex_bound_rule *rule) {
    hex_error title;
    hex_error_set(&title, "[rule.%s]%s%s", rule->owner.text, rule->name.text[0] ? " " : "", rule->name.text);
    return title;
}
