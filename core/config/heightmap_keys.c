/* Reads a heightmap's encoding, range and fit. */
#include "config/heightmap_keys.h"

#include "base/parse.h"

static bool parse_range(const char *text, hex_heightmap_options *options, hex_error *error) {
    options->range = strcasecmp(text, "auto") == 0 ? HEX_AUTO_RANGE : HEX_GIVEN_RANGE;
    if (options->range == HEX_AUTO_RANGE) return true;
    char *copy = hex_copy_text(text), *rest = copy;
    const char *low = hex_next_word(&rest), *high = low ? hex_next_word(&rest) : NULL;
    const bool sound =
        high && !hex_next_word(&rest)
            ? hex_parse_real(low, &options->floor, error) && hex_parse_real(high, &options->top, error)
            : hex_fail(error, "needs auto, or the values at the box's floor and top, as in range = 0 2500");
    free(copy);
    return sound && (options->floor < options->top || hex_fail(error, "the first value must be below the second"));
}

hex_heightmap_options hex_read_heightmap_keys(hex_keys *keys) {
    static const char *const encodings[] = {"grey", "terrain-rgb", "terrarium", NULL};
    static const char *const fits[] = {"contain", "cover", "stretch", NULL};
    int32_t encoding = HEX_NO_ENCODING, fit = HEX_DEFAULT_FIT;
    hex_key_choice(keys, "encoding", encodings, &encoding);
    hex_key_choice(keys, "fit", fits, &fit);
    hex_heightmap_options options = {.encoding = encoding, .fit = fit, .range = HEX_DEFAULT_RANGE};
    const char *range = hex_key_text(keys, "range");
    if (range) hex_keys_check(keys, parse_range(range, &options, keys->error));
    return options;
}
