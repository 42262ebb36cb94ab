/* A scene's state as JSON, for `run --json` and for the socket. */
#ifndef HEX_DAEMON_REPORT_H
#define HEX_DAEMON_REPORT_H

#include <jansson.h>

#include "scene/scene.h"

/* `tick`, `hash`, `at_rest`, `counts` and `counters`. */
json_t *hex_report_world(hex_scene *scene);
/* For each rule's name: `generation`, `error`, `enabled`, `file`, and what it costs. */
json_t *hex_report_rules(const hex_scene *scene);
static inline json_t *hex_point_json(hex_point point) { return json_pack("[i, i, i]", point.x, point.y, point.z); }
/* The shortest that stands for the same fraction of HEX_ONE. */
double hex_shortest_decimal(int32_t fraction);
/* A string, whatever the bytes; or null for null. */
json_t *hex_report_text(const char *bytes);
json_t *hex_report_texts(const hex_texts *texts);
json_t *hex_report_agents(const hex_world *world);
json_t *hex_report_time(const hex_world *world);
/* An array of the blocks, with their ids and looks. */
json_t *hex_report_blocks(const hex_registry *registry);
/* An array of the impurities, with their ids and colours. */
json_t *hex_report_impurities(const hex_registry *registry);
/* An array of a config's reactions, each with its `name`, and its `keys` as they are written. */
json_t *hex_report_reactions(const hex_document *document);
/* `block`, `level` and `sides`; or null. */
json_t *hex_report_sea(const hex_registry *registry);
json_t *hex_report_cell(const hex_registry *registry, hex_cell cell);

/* Prints a message as one line on standard error. */
void hex_print_report(void *context, hex_severity severity, const char *text);

#endif
