/* Values as people type them. An error gives the cause, and leaves the place to the caller. */
#ifndef HEX_BASE_PARSE_H
#define HEX_BASE_PARSE_H

#include <stdint.h>

#include "base/text.h"

bool hex_parse_integer(const char *text, int64_t min, int64_t max, int64_t *value, hex_error *error);
bool hex_parse_int32(const char *text, int32_t min, int32_t max, int32_t *value, hex_error *error);
bool hex_parse_seed(const char *text, uint64_t *value, hex_error *error);

/* Exactly `count` integers, separated by spaces or commas. `meaning` names them for the error, as in "x y z". */
bool hex_parse_integers(const char *text, int count, const char *meaning, int32_t *values, hex_error *error);

/* The cells along x, y and z, which may also be written 64x32x64. */
bool hex_parse_size(const char *text, int32_t most, int32_t size[3], hex_error *error);

/* "NAME RATIO", or "NAME" for the highest ratio. */
bool hex_parse_impurity(const char *text, hex_name *name, int32_t *ratio, hex_error *error);

/* "0.25", "0,25", "25e-2", "25%" or "1/4" as a fraction of HEX_ONE, by integer arithmetic, so that every machine
 * reads the same. */
bool hex_parse_decimal(const char *text, int32_t min, int32_t max, int32_t *value, hex_error *error);

/* The same forms with no rounding to a fraction, up to a billion either way: for what no world depends on. */
bool hex_parse_real(const char *text, double *value, hex_error *error);

bool hex_parse_boolean(const char *text, bool *value, hex_error *error);

/* "#rrggbb", "#rgb", "0xrrggbb" or "RED GREEN BLUE". */
bool hex_parse_color(const char *text, uint32_t *value, hex_error *error);

/* The index of the text in a null-terminated list of words. */
bool hex_parse_choice(const char *text, const char *const *words, int32_t *value, hex_error *error);

#endif
