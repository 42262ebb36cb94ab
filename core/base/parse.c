/* Parses numbers, truth values, colours and choices. */
#include "base/parse.h"

#include <ctype.h>
#include <errno.h>
#include <hexworld/plugin.h>
#include <inttypes.h>
#include <stdio.h>
#include <strings.h>

#include "base/memory.h"

bool hex_parse_integer(const char *text, int64_t min, int64_t max, int64_t *value, hex_error *error) {
    char *end = NULL;
    errno = 0;
    long long number = strtoll(text, &end, 10);
    if (end == text || *end) return hex_fail(error, "\"%.60s\" is not a whole number", text);
    if (errno || number < min || number > max)
        return hex_fail(error, "%.60s is out of range; use %" PRId64 " to %" PRId64, text, min, max);
    *value = number;
    return true;
}

bool hex_parse_int32(const char *text, int32_t min, int32_t max, int32_t *value, hex_error *error) {
    int64_t number = 0;
    if (!hex_parse_integer(text, min, max, &number, error)) return false;
    *value = (int32_t)number;
    return true;
}

bool hex_parse_seed(const char *text, uint64_t *value, hex_error *error) {
    char *end = NULL;
    errno = 0;
    unsigned long long number = strtoull(text, &end, 10);
    if (end == text || *end || errno || strchr(text, '-'))
        return hex_fail(error, "\"%.60s\" is not a whole number from 0 to %" PRIu64, text, UINT64_MAX);
    *value = number;
    return true;
}

bool hex_parse_integers(const char *text, int count, const char *meaning, int32_t *values, hex_error *error) {
    enum { LIMIT = 1000000 };
    static const char separators[] = " \t,\xc2\xa0";
    char *copy = hex_copy_text(text), *rest = NULL;
    int found = 0;
    bool sound = true;
    for (char *word = strtok_r(copy, separators, &rest); word && sound; word = strtok_r(NULL, separators, &rest))
        if (++found <= count) sound = hex_parse_int32(word, -LIMIT, LIMIT, &values[found - 1], error);
    free(copy);
    if (sound && found == count) return true;
    if (sound) hex_error_set(error, "\"%.60s\" has %d", text, found);
    return hex_fail_at(error, "needs %d numbers (%s)", count, meaning);
}

bool hex_parse_decimal(const char *text, int32_t min, int32_t max, int32_t *value, hex_error *error) {
    const int64_t most = 1000000000000;
    const char *at = text + (*text == '-' || *text == '+');
    int64_t numerator = 0, denominator = 1;
    int digits = 0;
    for (; isdigit((unsigned char)*at); at++, digits++) numerator = HEX_MIN(numerator * 10 + (*at - '0'), most);
    if (*at == '.')
        for (at++; isdigit((unsigned char)*at); at++, digits++)
            if (numerator < most && denominator < most) numerator = numerator * 10 + (*at - '0'), denominator *= 10;
    at += strspn(at, " ");
    if (*at == '%') denominator *= 100, at++;
    if (digits == 0 || *at) return hex_fail(error, "\"%.60s\" is not a number such as 0.25", text);

    int64_t number = (numerator * HEX_ONE + denominator / 2) / denominator * (*text == '-' ? -1 : 1);
    if (number < min || number > max)
        return hex_fail(error, "%.60s is out of range; use %.4g to %.4g", text, (double)min / HEX_ONE,
                        (double)max / HEX_ONE);
    if (number == 0 && numerator != 0) return hex_fail(error, "%.60s is too near 0; the finest step is 0.000016", text);
    *value = (int32_t)number;
    return true;
}

bool hex_parse_boolean(const char *text, bool *value, hex_error *error) {
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", "0", "1", NULL};
    int32_t index = 0;
    if (!hex_parse_choice(text, words, &index, error))
        return hex_fail(error, "\"%.60s\" is neither true nor false", text);
    *value = index % 2;
    return true;
}

bool hex_parse_color(const char *text, uint32_t *value, hex_error *error) {
    const char *digits = text + (*text == '#');
    size_t size = strspn(digits, "0123456789abcdefABCDEF");
    if (digits[size] || (size != 6 && (size != 3 || digits == text)))
        return hex_fail(error, "\"%.60s\" is not a colour such as #3366ff", text);
    uint32_t number = (uint32_t)strtoul(digits, NULL, 16);
    *value = size == 6 ? number : ((number & 0xf00) << 8 | (number & 0xf0) << 4 | (number & 0xf)) * 0x11;
    return true;
}

bool hex_parse_choice(const char *text, const char *const *words, int32_t *value, hex_error *error) {
    char list[256] = "";
    for (int32_t i = 0; words[i]; i++) {
        if (strcasecmp(text, words[i]) == 0) {
            *value = i;
            return true;
        }
        size_t size = strlen(list);
        snprintf(list + size, sizeof list - size, "%s%s", i == 0 ? "" : words[i + 1] ? ", " : " or ", words[i]);
    }
    return hex_fail(error, "\"%.60s\" is not one of %s", text, list);
}
