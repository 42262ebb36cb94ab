/* Parses numbers, truth values, colours and choices. */
#include "base/parse.h"

#include <ctype.h>
#include <errno.h>
#include <hexworld/plugin.h>
#include <inttypes.h>
#include <stdio.h>
#include <strings.h>

#include "base/memory.h"

/* Steps past a sign, which may be the minus or the dash that a word processor puts in. True if it is negative. */
static bool take_sign(const char **text) {
    static const char *const signs[] = {"+", "-", "−", "–"};
    *text += strspn(*text, " \t");
    for (size_t i = 0; i < HEX_COUNT(signs); i++) {
        if (strncmp(*text, signs[i], strlen(signs[i])) != 0) continue;
        *text += strlen(signs[i]);
        return i > 0;
    }
    return false;
}

/* Decimal, or hexadecimal after 0x. It may end in ".0", as a script prints it, but "2.000" may mean thousands. Sets
 * errno if it is too large. */
static bool take_digits(const char *text, unsigned long long *number) {
    char *end = NULL;
    errno = 0;
    *number = strtoull(text, &end, strncasecmp(text, "0x", 2) == 0 ? 16 : 10);
    return isdigit((unsigned char)*text) && (!*end || strcmp(end, ".0") == 0 || strcmp(end, ".00") == 0);
}

bool hex_parse_integer(const char *text, int64_t min, int64_t max, int64_t *value, hex_error *error) {
    const char *digits = text;
    bool negative = take_sign(&digits);
    unsigned long long size = 0;
    if (!take_digits(digits, &size))
        return hex_fail(error, "\"%.60s\" is not a whole number; use %" PRId64 " to %" PRId64 ", in plain digits", text,
                        min, max);
    int64_t number = (int64_t)HEX_MIN(size, INT64_MAX) * (negative ? -1 : 1);
    if (size > INT64_MAX || number < min || number > max)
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
    const char *digits = text;
    unsigned long long number = 0;
    if (take_sign(&digits) || !take_digits(digits, &number) || errno)
        return hex_fail(error, "\"%.60s\" is not a whole number from 0 to %" PRIu64, text, UINT64_MAX);
    *value = number;
    return true;
}

static bool parse_list(const char *text, int count, int32_t min, int32_t max, int32_t *values, hex_error *error) {
    char *copy = hex_copy_text(text), *rest = copy;
    int found = 0;
    bool sound = true;
    for (const char *word = NULL; sound && (word = hex_next_word(&rest));)
        if (++found <= count) sound = hex_parse_int32(word, min, max, &values[found - 1], error);
    free(copy);
    return sound && (found == count || hex_fail(error, "\"%.60s\" has %d", text, found));
}

bool hex_parse_integers(const char *text, int count, const char *meaning, int32_t *values, hex_error *error) {
    enum { LIMIT = 1000000 };
    return parse_list(text, count, -LIMIT, LIMIT, values, error) ||
           hex_fail_at(error, "needs %d numbers (%s)", count, meaning);
}

bool hex_parse_size(const char *text, int32_t most, int32_t size[3], hex_error *error) {
    char *copy = hex_copy_text(text);
    for (char *at = copy; *at; at++) {
        bool hexadecimal = at > copy && at[-1] == '0' && (at - 1 == copy || !isdigit((unsigned char)at[-2]));
        if (strncmp(at, "×", strlen("×")) == 0) memset(at, ' ', strlen("×"));
        if (*at == '*' || (tolower((unsigned char)*at) == 'x' && !hexadecimal)) *at = ' ';
    }
    bool sound = parse_list(copy, 3, INT32_MIN, INT32_MAX, size, error);
    free(copy);
    return sound || hex_fail(error, "needs 3 whole numbers (x y z) from 1 to %d, not \"%.60s\"", most, text);
}

bool hex_parse_impurity(const char *text, hex_name *name, int32_t *ratio, hex_error *error) {
    char *copy = hex_copy_text(text), *rest = copy;
    const char *word = hex_next_word(&rest), *number = hex_next_word(&rest);
    *ratio = HEX_MAX_RATIO;
    bool sound =
        word && !hex_next_word(&rest)
            ? hex_name_init(name, word, error) && (!number || hex_parse_int32(number, 0, HEX_MAX_RATIO, ratio, error))
            : hex_fail(error, "needs a name and a ratio, such as ink 15");
    free(copy);
    return sound;
}

typedef struct quotient {
    int64_t above, below;
} quotient;

static const int64_t MOST_DIGITS = 1000000000000;

/* Returns where it stops, or null if there is no number. */
static const char *take_decimal(const char *at, quotient *number) {
    int digits = 0;
    for (; isdigit((unsigned char)*at); at++, digits++)
        number->above = HEX_MIN(number->above * 10 + (*at - '0'), MOST_DIGITS);
    bool maybe_thousands = *at == ',' && number->above && strspn(at + 1, "0123456789") == 3;
    if (*at == '.' || (*at == ',' && !maybe_thousands))
        for (at++; isdigit((unsigned char)*at); at++, digits++)
            if (number->above < MOST_DIGITS && number->below < MOST_DIGITS)
                *number = (quotient){number->above * 10 + (*at - '0'), number->below * 10};
    if (digits == 0) return NULL;
    if (tolower((unsigned char)*at) != 'e' || !isdigit((unsigned char)at[1 + (at[1] == '-' || at[1] == '+')]))
        return at;
    char *end = NULL;
    long power = strtol(at + 1, &end, 10);
    for (; power > 0 && number->below > 1; power--) number->below /= 10;
    for (; power > 0 && number->above && number->above < MOST_DIGITS; power--) number->above *= 10;
    for (; power < 0 && number->below < MOST_DIGITS; power++) number->below *= 10;
    for (; power < 0 && number->above >= 10; power++) number->above /= 10;
    return end;
}

/* The fewest decimal places that give the fraction back. */
static int places_of(int32_t fraction) {
    int places = 0;
    for (int64_t scale = 1, size = llabs(fraction); places < 5; places++, scale *= 10)
        if (((size * scale + HEX_ONE / 2) / HEX_ONE * HEX_ONE + scale / 2) / scale == size) break;
    return places;
}

/* What follows the stroke of "1/32". Returns where it stops, or null if that is no whole number up to a million. */
static const char *take_divisor(const char *at, quotient *number) {
    quotient divisor = {0, 1};
    at = take_decimal(at + strspn(at, " "), &divisor);
    const int64_t whole = divisor.above / divisor.below;
    if (!at || divisor.above % divisor.below || whole < 1 || whole > 1000000) return NULL;
    number->below *= whole;
    return at;
}

static bool parse_quotient(const char *text, quotient *exact, bool *negative, hex_error *error) {
    const char *at = text;
    *negative = take_sign(&at);
    *exact = (quotient){0, 1};
    at = take_decimal(at, exact);
    if (at) at += strspn(at, " ");
    if (at && *at == '%')
        exact->below *= 100, at++;
    else if (at && *at == '/')
        at = take_divisor(at + 1, exact);
    return (at && !*at) || hex_fail(error, "\"%.60s\" is not a number such as 0.25", text);
}

bool hex_parse_real(const char *text, double *value, hex_error *error) {
    bool negative = false;
    quotient exact;
    if (!parse_quotient(text, &exact, &negative, error)) return false;
    const double size = (double)exact.above / (double)exact.below;
    *value = negative ? -size : size;
    return size <= 1e9 || hex_fail(error, "%.60s is out of range; use -1e9 to 1e9", text);
}

bool hex_parse_decimal(const char *text, int32_t min, int32_t max, int32_t *value, hex_error *error) {
    bool negative = false;
    quotient exact;
    if (!parse_quotient(text, &exact, &negative, error)) return false;

    int64_t number = (exact.above * HEX_ONE + exact.below / 2) / exact.below * (negative ? -1 : 1);
    if (number < min || number > max)
        return hex_fail(error, "%.60s is out of range; use %.*f to %.*f", text, places_of(min), (double)min / HEX_ONE,
                        places_of(max), (double)max / HEX_ONE);
    if (number == 0 && exact.above != 0)
        return hex_fail(error, "%.60s is too near 0; the finest step is 0.000016", text);
    *value = (int32_t)number;
    return true;
}

bool hex_parse_boolean(const char *text, bool *value, hex_error *error) {
    static const char *const words[] = {"false", "true", "no", "yes",      "off",     "on", "0",
                                        "1",     "n",    "y",  "disabled", "enabled", NULL};
    int32_t index = 0;
    if (!hex_parse_choice(text, words, &index, error))
        return hex_fail(error, "\"%.60s\" is neither true nor false; use true, yes, on or 1, or their opposites", text);
    *value = index % 2;
    return true;
}

bool hex_parse_color(const char *text, uint32_t *value, hex_error *error) {
    int32_t parts[3];
    if (parse_list(text + (strncasecmp(text, "rgb", 3) == 0 ? 3 : 0), 3, 0, UINT8_MAX, parts, error)) {
        *value = (uint32_t)(parts[0] << 16 | parts[1] << 8 | parts[2]);
        return true;
    }
    const char *digits = text + (*text == '#' ? 1 : strncasecmp(text, "0x", 2) == 0 ? 2 : 0);
    size_t size = strspn(digits, "0123456789abcdefABCDEF");
    if (digits[size] || (size != 6 && (size != 3 || *text != '#')))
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
