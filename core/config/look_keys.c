/* Reads `color.STATE`, `glow.STATE` and `look_mask`. */
#include "config/look_keys.h"

#include <strings.h>

#include "base/parse.h"

/* What follows the prefix, or null. */
static const char *after(const char *key, const char *prefix) {
    return strncasecmp(key, prefix, strlen(prefix)) == 0 ? key + strlen(prefix) : NULL;
}

static bool put_stop(hex_gradient *gradient, const char *state_text, uint32_t ignored, uint32_t value,
                     hex_error *error) {
    int32_t state = 0;
    if (!hex_parse_int32(state_text, 0, UINT8_MAX, &state, error)) return hex_fail_at(error, "its state");
    if ((uint32_t)state & ignored)
        return hex_fail(error, "state %d has bits that are not in the look_mask, %d", state, (uint8_t)~ignored);
    return hex_gradient_put(gradient, (uint8_t)state, value) ||
           hex_fail(error, "a block has at most %d colours by state, and as many glows", HEX_MAX_LOOKS);
}

void hex_read_looks(hex_keys *keys, hex_looks *looks) {
    int32_t mask = 0, glow = 0;
    if (hex_key_integer(keys, "look_mask", 1, UINT8_MAX, &mask)) looks->ignored = (uint8_t)~mask;
    for (size_t i = 0; keys->section && i < keys->section->entries.count; i++) {
        const char *key = keys->section->entries.items[i].key, *state = after(key, "glow.");
        if (state && hex_key_decimal(keys, key, 0, HEX_ONE, &glow))
            hex_keys_check(keys, put_stop(&looks->glows, state, looks->ignored, (uint32_t)glow, keys->error));
        state = after(key, "colour.") ? after(key, "colour.") : after(key, "color.");
        const char *text = state ? hex_key_text(keys, key) : NULL;
        uint32_t color = 0;
        if (text)
            hex_keys_check(keys, hex_parse_color(text, &color, keys->error) &&
                                     put_stop(&looks->colors, state, looks->ignored, color, keys->error));
    }
}
