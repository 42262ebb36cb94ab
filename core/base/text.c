/* Names, trimming and suggestions. */
#include "base/text.h"

#include <ctype.h>
#include <stdio.h>
#include <xxhash.h>

#include "base/memory.h"

/* The length of the UTF-8 character at the start, or 0 if there is none. */
static size_t character_size(const unsigned char *text, size_t size) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    if (text[0] < 0x80) return 1;
    size_t length = text[0] >= 0xf8 ? 0 : text[0] >= 0xf0 ? 4 : text[0] >= 0xe0 ? 3 : text[0] >= 0xc0 ? 2 : 0;
    if (length == 0 || length > size) return 0;
    uint32_t code = text[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80) return 0;
        code = code << 6 | (text[i] & 0x3f);
    }
    return code >= least[length] && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff) ? length : 0;
}

bool hex_is_utf8(const char *text, size_t size) {
    for (size_t at = 0, step = 0; at < size; at += step) {
        step = character_size((const unsigned char *)text + at, size - at);
        if (step == 0) return false;
    }
    return true;
}

void hex_make_printable(char *text) {
    for (size_t at = 0, size = strlen(text); at < size;) {
        size_t step = character_size((unsigned char *)text + at, size - at);
        if (step == 0 || (unsigned char)text[at] < ' ' || text[at] == 0x7f) text[at] = '?';
        at += HEX_MAX(step, 1);
    }
}

bool hex_name_init(hex_name *name, const char *text, hex_error *error) {
    size_t size = text ? strlen(text) : 0;
    if (size == 0) return hex_fail(error, "a name is missing");
    if (size > HEX_MAX_NAME) return hex_fail(error, "the name \"%.60s\" is longer than %d bytes", text, HEX_MAX_NAME);
    bool sound = text[0] != '-' && hex_is_utf8(text, size);
    *name = (hex_name){0};
    for (size_t i = 0; i < size; i++) {
        unsigned char letter = (unsigned char)text[i];
        sound &= letter >= 0x80 || isalnum(letter) || letter == '_' || letter == '-';
        name->text[i] = (char)(letter < 0x80 ? tolower(letter) : letter);
    }
    return sound || hex_fail(error, "\"%s\" is not a name; use letters, digits, _ and -", text);
}

uint64_t hex_name_hash(const char *text) { return XXH64(text, strlen(text), 0); }

char *hex_trim(char *text) {
    static const char no_break_space[] = "\xc2\xa0";
    while (isspace((unsigned char)*text) || strncmp(text, no_break_space, 2) == 0) text += *text == '\xc2' ? 2 : 1;
    for (size_t size = strlen(text); size > 0; text[size] = '\0') {
        if (isspace((unsigned char)text[size - 1]))
            size -= 1;
        else if (size >= 2 && strcmp(text + size - 2, no_break_space) == 0)
            size -= 2;
        else
            break;
    }
    return text;
}

bool hex_ends_with(const char *text, const char *end) {
    size_t size = strlen(text), end_size = strlen(end);
    return size >= end_size && strcmp(text + size - end_size, end) == 0;
}

/* The number of insertions, deletions, changes and swaps of neighbours between two names. */
static int edit_distance(const char *a, int a_size, const char *b, int b_size) {
    int cost[HEX_MAX_NAME + 1][HEX_MAX_NAME + 1] = {{0}};
    for (int i = 0; i <= a_size; i++)
        for (int j = 0; j <= b_size; j++) {
            cost[i][j] = i + j;
            if (i == 0 || j == 0) continue;
            int change = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
            int best = HEX_MIN(HEX_MIN(cost[i - 1][j], cost[i][j - 1]) + 1, cost[i - 1][j - 1] + change);
            bool swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
            cost[i][j] = swapped ? HEX_MIN(best, cost[i - 2][j - 2] + 1) : best;
        }
    return cost[a_size][b_size];
}

void hex_guess_offer(hex_guess *guess, const char *candidate) {
    int typed_size = (int)strnlen(guess->typed, HEX_MAX_NAME), size = (int)strnlen(candidate, HEX_MAX_NAME);
    int distance = edit_distance(guess->typed, typed_size, candidate, size);
    if (size == 0 || distance > 1 + size / 4 || (guess->advice[0] && distance >= guess->distance)) return;
    guess->distance = distance;
    snprintf(guess->advice, sizeof guess->advice, "; did you mean \"%.*s\"?", size, candidate);
}
