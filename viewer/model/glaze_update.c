/* Reads the glaze's notifications, and trusts none of their numbers. */
#include "model/glaze_update.h"

#include <string.h>

#include "base/parse.h"
#include "grid/chunk.h"

static bool within(double value, double least, double most) { return value >= least && value <= most; }

static bool read_pour(json_t *json, hex_pours *pours) {
    hex_pour pour = {0};
    json_t *path = NULL;
    const char *color = NULL;
    hex_error unused;
    bool sound = json_unpack(json, "{s:o, s:s, s:F, s:F, s:F, s:F}", "path", &path, "color", &color, "start",
                             &pour.start, "seconds", &pour.seconds, "rate", &pour.rate, "radius", &pour.radius) == 0 &&
                 hex_parse_color(color, &pour.color, &unused) &&
                 within((double)json_array_size(path), 1, HEX_MAX_STOPS);
    for (; sound && (size_t)pour.stop_count < json_array_size(path); pour.stop_count++) {
        hex_column *stop = &pour.stops[pour.stop_count];
        sound = json_unpack(json_array_get(path, (size_t)pour.stop_count), "[ii]", &stop->x, &stop->z) == 0 &&
                within(stop->x, 0, HEX_MAX_SIDE) && within(stop->z, 0, HEX_MAX_SIDE);
    }
    sound = sound && within(pour.start, 0, 1e7) && within(pour.seconds, 0.001, HEX_MAX_POUR_SECONDS) &&
            within(pour.rate, 0, HEX_MAX_POUR_RATE) && within(pour.radius, 0.5, HEX_MAX_POUR_RADIUS);
    if (sound) *HEX_PUSH(*pours) = pour;
    return sound;
}

static bool read_recipe(hex_glaze_update *update, json_t *params, json_int_t *bytes) {
    hex_glaze_recipe *recipe = &update->recipe;
    const char *style = NULL;
    json_t *pours = NULL;
    json_int_t resets = 0;
    int configured = 0;
    bool sound = json_unpack(params, "{s:b, s:s, s:F, s:F, s:F, s:o, s:I, s:I}", "configured", &configured, "style",
                             &style, "scale", &recipe->scale, "speed", &recipe->speed, "sheen", &recipe->sheen, "pours",
                             &pours, "resets", &resets, "bytes", bytes) == 0 &&
                 within(recipe->scale, 1, 1000) && within(recipe->speed, 0.05, 4) && within(recipe->sheen, 0, 600) &&
                 within((double)*bytes, 0, HEX_MAX_TEXTURE_BYTES);
    for (size_t i = 0; sound && i < json_array_size(pours); i++)
        sound = read_pour(json_array_get(pours, i), &recipe->pours);
    recipe->style = sound && strcmp(style, "classic") == 0 ? HEX_GLAZE_CLASSIC : HEX_GLAZE_FLOW;
    recipe->configured = configured;
    update->resets = resets;
    return update->restart = sound;
}

bool hex_glaze_update_read(hex_glaze_update *update, const char *method, json_t *params, hex_client *client,
                           hex_error *error) {
    if (strcmp(method, "pour") == 0)
        return read_pour(params, &update->recipe.pours) || hex_fail(error, "a pour of glaze is damaged");
    json_int_t bytes = 0;
    hex_glaze_update_finish(update);
    if (!read_recipe(update, params, &bytes)) return hex_fail(error, "the glaze's settings are damaged or too large");
    if (!bytes) return true;
    if (!hex_client_await(client, (size_t)bytes, error)) return false;
    const char *name = json_string_value(json_object_get(params, "texture"));
    if (!hex_decode_pattern(client->inbox.items, (size_t)bytes, &update->recipe.texture, &update->warning))
        hex_error_locate(&update->warning, "[glaze] texture: %.300s", name ? name : "?");
    hex_bytes_drop(&client->inbox, (size_t)bytes);
    return true;
}
