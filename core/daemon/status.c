/* Describes the running world, at the cost of a census. */
#include "daemon/status.h"

#include "daemon/feed/followers.h"
#include "daemon/parts.h"
#include "daemon/report.h"

json_t *hex_status_json(hex_daemon *daemon) {
    hex_scene *scene = daemon->scene;
    /* To tell whether the world is at rest the rules are asked, and may fault, even while it is paused. */
    const uint64_t changes = daemon->session.changes;
    hex_session_at_rest(&daemon->session);
    if (daemon->session.changes != changes) hex_scheduler_wake(daemon);
    json_t *result = hex_report_world(scene);
    json_object_set_new(result, "paused", json_boolean(daemon->scheduler.paused));
    json_object_set_new(result, "rate", json_real(hex_shortest_decimal(scene->settings.rate)));
    json_object_set_new(result, "time", hex_report_time(scene->world));
    json_object_set_new(result, "size", hex_point_json(scene->world->grid.size));
    json_object_set_new(result, "awake_chunks", json_integer((json_int_t)hex_sim_awake_chunks(scene->sim)));
    json_object_set_new(result, "rules", hex_report_rules(scene));
    json_object_set_new(result, "unused_plugins", hex_report_texts(&scene->loaded->unused));
    json_object_set_new(result, "config_error", json_pack("s?", scene->config_error));
    json_object_set_new(result, "needs_restart", hex_report_texts(&scene->restart_notes));
    json_object_set_new(result, "world", hex_world_file_json(daemon));
    json_object_set_new(result, "reload_seconds", json_real(daemon->reloader.held_for));
    return result;
}
