/* Typed reading of a section's keys, with errors that name the place. */
#include "config/keys.h"

#include <stdio.h>

#include "base/parse.h"

const char *hex_key_text(hex_keys *keys, const char *key) {
    if (keys->failed) return NULL;
    if (keys->asked_count < HEX_MAX_KEYS) keys->asked[keys->asked_count++] = key;
    keys->entry = hex_section_get(keys->section, key);
    if (!keys->entry) return NULL;
    keys->used[keys->entry - keys->section->entries.items] = true;
    return keys->entry->value;
}

static bool fail_at(hex_keys *keys, const char *where) {
    keys->failed = true;
    return where && hex_fail_at(keys->error, "%s", where);
}

bool hex_keys_check(hex_keys *keys, bool sound) {
    if (sound) return true;
    hex_error_locate(keys->error, "%s %s", keys->section->title, keys->entry->key);
    return fail_at(keys, keys->entry->where);
}

bool hex_key_integer(hex_keys *keys, const char *key, int32_t min, int32_t max, int32_t *value) {
    const char *text = hex_key_text(keys, key);
    return text && hex_keys_check(keys, hex_parse_int32(text, min, max, value, keys->error));
}

bool hex_key_integers(hex_keys *keys, const char *key, int count, const char *meaning, int32_t *values) {
    const char *text = hex_key_text(keys, key);
    return text && hex_keys_check(keys, hex_parse_integers(text, count, meaning, values, keys->error));
}

bool hex_key_decimal(hex_keys *keys, const char *key, int32_t min, int32_t max, int32_t *value) {
    const char *text = hex_key_text(keys, key);
    return text && hex_keys_check(keys, hex_parse_decimal(text, min, max, value, keys->error));
}

bool hex_key_seed(hex_keys *keys, const char *key, uint64_t *value) {
    const char *text = hex_key_text(keys, key);
    return text && hex_keys_check(keys, hex_parse_seed(text, value, keys->error));
}

bool hex_key_boolean(hex_keys *keys, const char *key, bool *value) {
    const char *text = hex_key_text(keys, key);
    return text && hex_keys_check(keys, hex_parse_boolean(text, value, keys->error));
}

bool hex_key_choice(hex_keys *keys, const char *key, const char *const *words, int32_t *value) {
    const char *text = hex_key_text(keys, key);
    return text && hex_keys_check(keys, hex_parse_choice(text, words, value, keys->error));
}

bool hex_key_color(hex_keys *keys, int32_t *value) {
    uint32_t color = 0;
    const char *text = hex_key_text(keys, "color");
    if (!text || !hex_keys_check(keys, hex_parse_color(text, &color, keys->error))) return false;
    *value = color ? (int32_t)color : HEX_ZERO;
    return true;
}

/* For a key that was typed under the wrong title. Null unless it belongs in exactly one section. */
static const char *advice_on_section(const char *key) {
    static const struct {
        const char *keys[5], *advice;
    } sections[] = {{{"size", "seed", "day", "hour"}, "; it belongs in [world]"},
                    {{"gravity"}, "; it belongs in [physics]"},
                    {{"threads", "simd", "sleep", "row_kernels"}, "; it belongs in [engine]"},
                    {{"rate"}, "; it belongs in [daemon]"},
                    {{"path", "time_limit"}, "; it belongs in [plugins]"},
                    {{"include"}, HEX_INCLUDE_ADVICE}};
    for (size_t i = 0; i < HEX_COUNT(sections); i++)
        for (const char *const *known = sections[i].keys; *known; known++)
            if (strcmp(*known, key) == 0) return sections[i].advice;
    return NULL;
}

static void refuse_unknown(hex_keys *keys, const hex_entry *entry) {
    hex_guess guess = {.typed = entry->key};
    char known[400] = "";
    for (int i = 0; i < keys->asked_count; i++) {
        hex_guess_offer(&guess, keys->asked[i]);
        size_t size = strlen(known);
        snprintf(known + size, sizeof known - size, "%s %s", i ? "," : "; it has", keys->asked[i]);
    }
    const char *advice = guess.advice[0] ? guess.advice : keys->known ? keys->known : known;
    const char *elsewhere = entry->where ? advice_on_section(entry->key) : NULL;
    if (elsewhere && (!guess.advice[0] || guess.distance > 1)) advice = elsewhere;
    hex_error_set(keys->error, "%s has no %s \"%.60s\"%s", keys->section->title, keys->noun ? keys->noun : "key",
                  entry->key, advice);
    fail_at(keys, entry->where);
}

bool hex_keys_finish(hex_keys *keys) {
    for (size_t i = 0; !keys->failed && keys->section && i < keys->section->entries.count; i++)
        if (!keys->used[i]) refuse_unknown(keys, &keys->section->entries.items[i]);
    return !keys->failed;
}

void hex_keys_require(hex_keys *keys, bool given, const char *what) {
    if (given || !hex_keys_finish(keys)) return;
    hex_error_set(keys->error, "%s needs %s", keys->section->title, what);
    fail_at(keys, keys->section->where);
}
