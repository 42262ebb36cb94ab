/* Tells viewers of the glaze. It flows in each of them, so the daemon keeps only what was poured, where and when. */
#include "daemon/feed/glaze_log.h"

#include <xxhash.h>

#include "base/clock.h"
#include "base/mix.h"
#include "daemon/parts.h"
#include "daemon/report.h"

/* A viewer that comes later waits no longer than this for the next pour, in seconds. */
static const double LONGEST_LULL = 2;

static json_t *pour_json(const hex_pour *pour, double delay) {
    json_t *path = json_array();
    for (int32_t i = 0; i < pour->stop_count; i++)
        json_array_append_new(path, json_pack("[i, i]", pour->stops[i].x, pour->stops[i].z));
    char *color = hex_format("#%06x", pour->color);
    json_t *json = json_pack("{s:o, s:s, s:f, s:f, s:f, s:f}", "path", path, "color", color, "start",
                             pour->start + delay, "seconds", pour->seconds, "rate", pour->rate, "radius", pour->radius);
    free(color);
    return json;
}

/* Forgets what was poured by calls. */
static void start_afresh(hex_daemon *daemon, bool scripted) {
    hex_glaze_log *log = &daemon->glaze;
    const hex_pours *script = &daemon->scene->settings.recipe.pours;
    log->round++;
    log->scripted = scripted;
    log->dropped = log->pours.count = 0;
    log->end = 0;
    for (size_t i = 0; scripted && i < script->count; i++)
        log->end = HEX_MAX(log->end, script->items[i].start + script->items[i].seconds);
    log->clock = log->end;
    log->last_call = hex_seconds();
}

static void follow_config(hex_daemon *daemon) {
    hex_glaze_log *log = &daemon->glaze;
    if (log->round && log->changes == daemon->session.changes + daemon->session.resets) return;
    log->changes = daemon->session.changes + daemon->session.resets;
    const hex_bytes *texture = &daemon->scene->settings.recipe.texture;
    const uint64_t keys =
        hex_document_digest(daemon->scene->document, 1U << HEX_GLAZE_SECTION | 1U << HEX_POUR_SECTION);
    const uint64_t digest = hex_mix(XXH3_64bits_withSeed(texture->items, texture->count, keys), daemon->session.resets);
    if (!log->round || digest != log->digest) start_afresh(daemon, true);
    log->digest = digest;
}

static void tell_recipe(hex_connection *connection) {
    static const char *const styles[] = HEX_GLAZE_STYLES;
    const hex_glaze_log *log = &hex_daemon_of(connection)->glaze;
    const hex_glaze_recipe *recipe = &hex_daemon_of(connection)->scene->settings.recipe;
    json_t *pours = json_array();
    for (size_t i = 0; log->scripted && i < recipe->pours.count; i++)
        json_array_append_new(pours, pour_json(&recipe->pours.items[i], 0));
    for (size_t i = 0; i < log->pours.count; i++)
        json_array_append_new(pours, pour_json(&log->pours.items[i].pour, log->pours.items[i].clock));
    hex_connection_notify(connection, "glaze",
                          json_pack("{s:b, s:I, s:s, s:f, s:f, s:f, s:o, s:o, s:I}", "configured", recipe->configured,
                                    "resets", (json_int_t)hex_daemon_of(connection)->session.resets, "style",
                                    styles[recipe->style], "scale", recipe->scale, "speed", recipe->speed, "sheen",
                                    recipe->sheen, "pours", pours, "texture", hex_report_text(recipe->texture_name),
                                    "bytes", (json_int_t)recipe->texture.count),
                          recipe->texture.count ? &recipe->texture : NULL);
}

void hex_glaze_log_tell(hex_connection *connection, hex_glaze_cursor *told) {
    const hex_glaze_log *log = &hex_daemon_of(connection)->glaze;
    follow_config(hex_daemon_of(connection));
    if (told->round != log->round || told->pours < log->dropped)
        tell_recipe(connection);
    else
        for (size_t i = told->pours - log->dropped; i < log->pours.count; i++)
            hex_connection_notify(connection, "pour", pour_json(&log->pours.items[i].pour, 0), NULL);
    told->round = log->round;
    told->pours = log->dropped + log->pours.count;
}

static void drop_oldest(hex_glaze_log *log, size_t count) {
    log->dropped += count;
    log->pours.count -= count;
    memmove(log->pours.items, log->pours.items + count, log->pours.count * sizeof *log->pours.items);
    const double skipped = log->pours.items[0].clock;
    for (size_t i = 0; i < log->pours.count; i++) log->pours.items[i].clock -= skipped;
    log->clock -= skipped;
    log->end -= skipped;
}

void hex_glaze_log_add(hex_daemon *daemon, const hex_pour *pour) {
    hex_glaze_log *log = &daemon->glaze;
    follow_config(daemon);
    if (log->pours.count == HEX_MAX_POURS) drop_oldest(log, HEX_MAX_POURS / 4);
    const double now = hex_seconds(), passed = (now - log->last_call) * daemon->scene->settings.recipe.speed;
    log->clock = HEX_MIN(log->clock + passed, log->end > 0 ? log->end + LONGEST_LULL : 0);
    log->end = HEX_MAX(log->end, log->clock + pour->start + pour->seconds);
    log->last_call = now;
    *HEX_PUSH(log->pours) = (hex_logged_pour){*pour, log->clock};
}

void hex_glaze_log_clear(hex_daemon *daemon, bool replay) {
    follow_config(daemon);
    start_afresh(daemon, replay);
}
