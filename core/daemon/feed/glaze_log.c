/* Tells viewers of the glaze. It flows in each of them, so the daemon keeps only what was poured, where and when. */
#include <xxhash.h>

#include "base/clock.h"
#include "base/mix.h"
#include "config/glaze_keys.h"
#include "daemon/methods/call.h"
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
    hex_pouring *pouring = &daemon->pouring;
    const hex_pours *script = &daemon->scene->settings.recipe.pours;
    pouring->round++;
    pouring->scripted = scripted;
    pouring->dropped = pouring->log.count = 0;
    pouring->end = 0;
    for (size_t i = 0; scripted && i < script->count; i++)
        pouring->end = HEX_MAX(pouring->end, script->items[i].start + script->items[i].seconds);
    pouring->clock = pouring->end;
    pouring->last_call = hex_seconds();
}

static void follow_config(hex_daemon *daemon) {
    hex_pouring *pouring = &daemon->pouring;
    if (pouring->round && pouring->changes == daemon->changes + daemon->resets) return;
    pouring->changes = daemon->changes + daemon->resets;
    const hex_bytes *texture = &daemon->scene->settings.recipe.texture;
    const uint64_t keys =
        hex_document_digest(daemon->scene->document, 1U << HEX_GLAZE_SECTION | 1U << HEX_POUR_SECTION);
    const uint64_t digest = hex_mix(XXH3_64bits_withSeed(texture->items, texture->count, keys), daemon->resets);
    if (!pouring->round || digest != pouring->digest) start_afresh(daemon, true);
    pouring->digest = digest;
}

static void tell_recipe(hex_connection *connection) {
    static const char *const styles[] = HEX_GLAZE_STYLES;
    const hex_pouring *pouring = &connection->daemon->pouring;
    const hex_glaze_recipe *recipe = &connection->daemon->scene->settings.recipe;
    json_t *pours = json_array();
    for (size_t i = 0; pouring->scripted && i < recipe->pours.count; i++)
        json_array_append_new(pours, pour_json(&recipe->pours.items[i], 0));
    for (size_t i = 0; i < pouring->log.count; i++)
        json_array_append_new(pours, pour_json(&pouring->log.items[i].pour, pouring->log.items[i].clock));
    hex_connection_notify(connection, "glaze",
                          json_pack("{s:b, s:I, s:s, s:f, s:f, s:f, s:o, s:o, s:I}", "configured", recipe->configured,
                                    "resets", (json_int_t)connection->daemon->resets, "style", styles[recipe->style],
                                    "scale", recipe->scale, "speed", recipe->speed, "sheen", recipe->sheen, "pours",
                                    pours, "texture", hex_report_text(recipe->texture_name), "bytes",
                                    (json_int_t)recipe->texture.count),
                          recipe->texture.count ? &recipe->texture : NULL);
}

void hex_tell_glaze(hex_connection *connection) {
    hex_feed *feed = connection->feed;
    const hex_pouring *pouring = &connection->daemon->pouring;
    follow_config(connection->daemon);
    if (feed->glaze_round != pouring->round || feed->pours_told < pouring->dropped)
        tell_recipe(connection);
    else
        for (size_t i = feed->pours_told - pouring->dropped; i < pouring->log.count; i++)
            hex_connection_notify(connection, "pour", pour_json(&pouring->log.items[i].pour, 0), NULL);
    feed->glaze_round = pouring->round;
    feed->pours_told = pouring->dropped + pouring->log.count;
}

static void drop_oldest(hex_pouring *pouring, size_t count) {
    pouring->dropped += count;
    pouring->log.count -= count;
    memmove(pouring->log.items, pouring->log.items + count, pouring->log.count * sizeof *pouring->log.items);
    const double skipped = pouring->log.items[0].clock;
    for (size_t i = 0; i < pouring->log.count; i++) pouring->log.items[i].clock -= skipped;
    pouring->clock -= skipped;
    pouring->end -= skipped;
}

bool hex_pour_method(hex_call *call) {
    hex_pouring *pouring = &call->daemon->pouring;
    const hex_scene *scene = call->daemon->scene;
    hex_pour pour;
    if (!hex_read_pour(call->keys.section, &scene->world->grid, &pour, call->keys.error)) return false;
    follow_config(call->daemon);
    if (pouring->log.count == HEX_MAX_POURS) drop_oldest(pouring, HEX_MAX_POURS / 4);
    const double now = hex_seconds(), passed = (now - pouring->last_call) * scene->settings.recipe.speed;
    pouring->clock = HEX_MIN(pouring->clock + passed, pouring->end > 0 ? pouring->end + LONGEST_LULL : 0);
    pouring->end = HEX_MAX(pouring->end, pouring->clock + pour.start + pour.seconds);
    pouring->last_call = now;
    *HEX_PUSH(pouring->log) = (hex_logged_pour){pour, pouring->clock};
    hex_answer(call, json_pack("{s:I}", "tick", hex_tick_of(call)));
    hex_feed_all(call->daemon);
    return true;
}

bool hex_wipe_method(hex_call *call) {
    bool replay = false;
    hex_key_boolean(&call->keys, "replay", &replay);
    if (!hex_keys_finish(&call->keys)) return false;
    follow_config(call->daemon);
    start_afresh(call->daemon, replay);
    hex_answer(call, json_pack("{s:I}", "tick", hex_tick_of(call)));
    hex_feed_all(call->daemon);
    return true;
}
