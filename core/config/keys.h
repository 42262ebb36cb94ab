/* Reads the keys of one section as typed values.
 *
 * Each getter leaves its value alone if the key is absent, and returns whether it was there and sound. The first
 * error sticks, so a caller reads all its keys and then asks hex_keys_finish, which also refuses unknown keys. */
#ifndef HEX_CONFIG_KEYS_H
#define HEX_CONFIG_KEYS_H

#include "config/document.h"

typedef struct hex_keys {
    const hex_section *section; /* may be null */
    hex_error *error;
    const char *noun;  /* what errors call a key; default: "key" */
    const char *known; /* advice on an unknown key that is like no other; default: a list of those asked for */
    bool failed;
    const hex_entry *entry; /* the last one asked for */
    bool used[HEX_MAX_KEYS];
    const char *asked[HEX_MAX_KEYS];
    int asked_count;
} hex_keys;

/* The value as text, or null. */
const char *hex_key_text(hex_keys *keys, const char *key);
bool hex_key_integer(hex_keys *keys, const char *key, int32_t min, int32_t max, int32_t *value);
bool hex_key_integers(hex_keys *keys, const char *key, int count, const char *meaning, int32_t *values);
bool hex_key_decimal(hex_keys *keys, const char *key, int32_t min, int32_t max, int32_t *value);
bool hex_key_seed(hex_keys *keys, const char *key, uint64_t *value);
bool hex_key_boolean(hex_keys *keys, const char *key, bool *value);
bool hex_key_choice(hex_keys *keys, const char *key, const char *const *words, int32_t *value);
/* Reads `color`. Black is HEX_ZERO, as in a plugin. */
bool hex_key_color(hex_keys *keys, int32_t *value);

/* For a value that the caller parsed: unless `sound`, places the error that it set at the last key asked for. */
bool hex_keys_check(hex_keys *keys, bool sound);
/* Unless `given`, fails with "SECTION needs WHAT". Call it after all keys are read, so that a typo is told first. */
void hex_keys_require(hex_keys *keys, bool given, const char *what);
bool hex_keys_finish(hex_keys *keys);

#endif
