/* Finds the numbers in JSON text, by the grammar of RFC 8259, section 6. */
#include "daemon/rpc/numbers.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

#include "base/memory.h"

/* A whole number with more digits than this is beyond every key, and is not written out. */
enum { MOST_PLAIN_DIGITS = 40 };

static size_t count_digits(const char *text) { return strspn(text, "0123456789"); }

/* In JSON none of these may follow a number, so a run of them is one number or a mistake. */
static size_t token_size(const char *token) { return strspn(token, "0123456789+-.eE"); }

static bool is_number(const char *token) {
    const char *at = token + (*token == '-');
    if (!count_digits(at)) return false;
    at += *at == '0' ? 1 : count_digits(at);
    if (*at == '.' && count_digits(at + 1)) at += 1 + count_digits(at + 1);
    if (*at == 'e' || *at == 'E') {
        const char *power = at + 1 + (at[1] == '+' || at[1] == '-');
        if (count_digits(power)) at = power + count_digits(power);
    }
    return at == token + token_size(token);
}

/* The offset of the first number from `at`, which is outside any string; or of the text's end. */
static size_t next_number(const char *text, size_t at) {
    for (bool quoted = false; text[at];) {
        const size_t size = quoted ? 0 : token_size(text + at);
        if (size && is_number(text + at)) break;
        if (text[at] == '"') quoted = !quoted;
        at += size ? size : quoted && text[at] == '\\' && text[at + 1] ? 2 : 1;
    }
    return at;
}

json_t *hex_load_number_offsets(const char *text, size_t most) {
    hex_bytes copy = {0};
    size_t count = 0;
    for (size_t at = 0; count <= most; count++) {
        const size_t number = next_number(text, at);
        hex_bytes_add(&copy, text + at, number - at);
        if (!text[number]) break;
        char offset[24];
        hex_bytes_add(&copy, offset, (size_t)snprintf(offset, sizeof offset, "%zu", number));
        at = number + token_size(text + number);
    }
    json_t *json = count <= most ? json_loadb((const char *)copy.items, copy.count, JSON_DECODE_ANY, NULL) : NULL;
    free(copy.items);
    return json;
}

char *hex_number_as_typed(const char *text, const json_t *offset) {
    const char *token = text + json_integer_value(offset);
    return hex_format("%.*s", (int)token_size(token), token);
}

/* Null if the number is not whole, or is too long. */
static json_t *plain_digits(const char *number) {
    const size_t size = strcspn(number, "eE"), point = strcspn(number, ".eE"), first = strspn(number, "-0.");
    if (first == size) return json_string("0");
    size_t end = size;
    while (number[end - 1] == '0' || number[end - 1] == '.') end--;

    /* The number is the digits from `first` to `end`, with this many zeros after them. */
    const long power = number[size] ? strtol(number + size + 1, NULL, 10) : 0;
    const long zeros = HEX_CLAMP(power, INT32_MIN, INT32_MAX) + (long)point - (long)end + (end > point);
    if (zeros < 0 || (long)(end - first) + zeros > MOST_PLAIN_DIGITS) return NULL;
    char digits[MOST_PLAIN_DIGITS + 1] = "-", *next = digits + (*number == '-');
    for (size_t at = first; at < end; at++)
        if (at != point) *next++ = number[at];
    memset(next, '0', (size_t)zeros);
    return json_stringn(digits, (size_t)(next - digits + zeros));
}

static json_t *number_string(const char *text, const json_t *offset) {
    char *typed = hex_number_as_typed(text, offset);
    json_t *string = plain_digits(typed);
    if (!string) string = json_string(typed);
    free(typed);
    return string;
}

void hex_numbers_to_strings(const char *text, json_t *container) {
    for (size_t i = 0; i < json_array_size(container); i++) {
        json_t *item = json_array_get(container, i);
        hex_numbers_to_strings(text, item);
        if (json_is_integer(item)) json_array_set_new(container, i, number_string(text, item));
    }
    for (void *member = json_object_iter(container); member; member = json_object_iter_next(container, member)) {
        json_t *value = json_object_iter_value(member);
        hex_numbers_to_strings(text, value);
        if (json_is_integer(value)) json_object_iter_set_new(container, member, number_string(text, value));
    }
}

void hex_blank_huge_numbers(char *text) {
    for (size_t at = next_number(text, 0), size = 0; text[at]; at = next_number(text, at + size)) {
        size = token_size(text + at);
        if (!isinf(strtod(text + at, NULL))) continue;
        memset(text + at, ' ', size);
        text[at] = '0';
    }
}
