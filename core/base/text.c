/* Checks and compares names, splits and trims text, and finds the word that was meant. utf8proc knows the Unicode. */
#include "base/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <utf8proc.h>
#include <xxhash.h>

#include "base/memory.h"

static bool is_spelled_as_name(const char *text) {
    bool sound = text[0] != '-' && hex_is_utf8(text);
    for (const unsigned char *letter = (const unsigned char *)text; *letter; letter++)
        sound &= *letter >= 0x80 || isalnum(*letter) || *letter == '_' || *letter == '-';
    return sound;
}

void hex_lower_ascii(char *text) {
    for (; *text; text++)
        if (*text >= 'A' && *text <= 'Z') *text |= 0x20;
}

bool hex_name_init(hex_name *name, const char *text, hex_error *error) {
    size_t size = text ? strlen(text) : 0;
    if (size == 0) return hex_fail(error, "a name is missing");
    if (size > HEX_MAX_NAME) return hex_fail(error, "the name \"%.60s\" is longer than %d bytes", text, HEX_MAX_NAME);
    hex_name stored = {0};
    memcpy(stored.text, text, size);
    hex_lower_ascii(stored.text);
    const bool sound =
        is_spelled_as_name(text) || hex_fail(error, "\"%s\" is not a name; use letters, digits, _ and -", text);
    *name = stored;
    return sound;
}

bool hex_check_help(const char *text, hex_error *error) {
    if (strlen(text) > HEX_MAX_HELP)
        return hex_fail(error, "it is longer than %d bytes; keep it to a line", HEX_MAX_HELP);
    char *printable = hex_copy_text(text);
    hex_make_printable(printable);
    const bool sound = strcmp(printable, text) == 0;
    free(printable);
    return sound || hex_fail(error, "it must be one line of UTF-8, with no tab or other control character");
}

uint64_t hex_name_hash(const char *text) { return XXH64(text, strlen(text), 0); }

/* Which spellings are one name is part of the format of stored worlds, and a long label's folded letters seed its
 * shape's draws. So the folding below must never merge more, or less. That rules out full case folding and full
 * normalisation: a world may hold both "straße" and "strasse", or both "ﬁn" and "fin". */

/* Steps past one character, and gives it in lower case. Going by way of the capital makes one letter of ς and σ. */
static int32_t next_folded(const char **text) {
    if ((unsigned char)**text < 0x80) {
        const int32_t letter = (unsigned char)*(*text)++;
        return letter >= 'A' && letter <= 'Z' ? letter | 0x20 : letter;
    }
    const int32_t code = hex_next_code_point(text);
    return code < 0 ? code : utf8proc_tolower(utf8proc_toupper(code));
}

/* Whether an accented letter is the same as its letter followed by its accent. Those of European alphabets are. */
static bool has_two_encodings(uint32_t letter) {
    return letter <= U'ž' || (letter >= U'ά' && letter <= U'ί') || (letter >= U'ϊ' && letter <= U'ώ') ||
           letter == U'ơ' || letter == U'ư' || letter == U'ș' || letter == U'ț' || letter == U'й' || letter == U'ё' ||
           letter == U'ї' || letter == U'ў';
}

/* As next_folded, but it composes a letter with an accent that follows it, which is how macOS names files. */
static int32_t next_letter(const char **text) {
    const int32_t letter = next_folded(text);
    if ((unsigned char)**text < 0x80 || letter < 0) return letter;
    const char *after = *text;
    int32_t pair[] = {letter, hex_next_code_point(&after)};
    if (pair[1] < 0 || utf8proc_normalize_utf32(pair, 2, UTF8PROC_COMPOSE) != 1 ||
        !has_two_encodings((uint32_t)pair[0]))
        return letter;
    *text = after;
    return pair[0];
}

bool hex_same_name(const char *a, const char *b) {
    /* Skips equal ASCII, but not a letter that an accent may follow. */
    while (*a && *a == *b && (unsigned char)(a[0] | a[1] | b[1]) < 0x80) a++, b++;
    while (*a && *b)
        if (next_letter(&a) != next_letter(&b)) return false;
    return *a == *b;
}

bool hex_label_init(hex_name *name, const char *text, hex_error *error) {
    if (strlen(text) <= HEX_MAX_NAME) return hex_name_init(name, text, error);
    int32_t letters[HEX_MAX_LABEL];
    size_t count = 0;
    for (const char *rest = text; *rest; letters[count++] = next_letter(&rest))
        if (count == HEX_MAX_LABEL)
            return hex_fail(error, "the label \"%.60s\" is longer than %d characters", text, HEX_MAX_LABEL);
    if (!is_spelled_as_name(text))
        return hex_fail(error, "\"%.900s\" is not a label; use letters, digits, _ and -", text);
    const XXH128_hash_t digest = XXH3_128bits(letters, count * sizeof *letters);
    *name = (hex_name){0};
    snprintf(name->text, sizeof name->text, "%c%016" PRIx64 "%016" PRIx64, HEX_DIGEST_MARK, digest.high64,
             digest.low64);
    return true;
}

/* The length of the space at the start, or 0. Web pages, word processors and input methods leave the wider ones. */
static size_t space_size(const char *text) {
    static const char *const spaces[] = {"\u00a0", "\u2002", "\u2003", "\u2009",
                                         "\u200b", "\u202f", "\u3000", "\ufeff"};
    if ((unsigned char)*text < 0x80) return isspace((unsigned char)*text) != 0;
    for (size_t i = 0; i < HEX_COUNT(spaces); i++)
        if (strncmp(text, spaces[i], strlen(spaces[i])) == 0) return strlen(spaces[i]);
    return 0;
}

static char *skip_spaces(char *text) {
    while (space_size(text)) text += space_size(text);
    return text;
}

char *hex_trim(char *text) {
    char *start = skip_spaces(text), *end = start;
    for (char *at = start; *at; at = skip_spaces(end)) end = at + 1;
    *end = '\0';
    return start;
}

static size_t gap_size(const char *text) {
    if (strncmp(text, "，", strlen("，")) == 0) return strlen("，");
    return *text && strchr(",()[]{}\"'", *text) ? 1 : space_size(text);
}

char *hex_next_word(char **rest) {
    char *word = *rest;
    while (gap_size(word)) word += gap_size(word);
    char *end = word;
    while (*end && !gap_size(end)) end++;
    *rest = end + gap_size(end);
    *end = '\0';
    return *word ? word : NULL;
}

bool hex_is_comment(const char *text) { return *text == ';' || *text == '#' || strncmp(text, "//", 2) == 0; }

/* The text between quotes, straight or curly, if they are all that comes before the end or a comment. */
static char *unquote(char *value, bool comments) {
    static const char *const quotes[][2] = {{"\"", "\""}, {"'", "'"}, {"“", "”"}, {"‘", "’"}, {"„", "“"}};
    for (size_t i = 0; i < HEX_COUNT(quotes); i++) {
        size_t size = strlen(quotes[i][0]);
        char *end = strncmp(value, quotes[i][0], size) == 0 ? strstr(value + size, quotes[i][1]) : NULL;
        if (!end) continue;
        const char *after = skip_spaces(end + strlen(quotes[i][1]));
        if (*after && !(comments && hex_is_comment(after))) continue;
        *end = '\0';
        return value + size;
    }
    return NULL;
}

char *hex_clean_value(char *value, bool comments) {
    value = hex_trim(value);
    char *quoted = unquote(value, comments);
    if (quoted || !comments) return quoted ? quoted : value;
    bool is_color = value[0] == '#' && isalnum((unsigned char)value[1]);
    value[is_color + strcspn(value + is_color, ";#")] = '\0';
    /* A path may have two slashes, but not after a space. */
    for (char *at = value; *at; at++)
        if (isspace((unsigned char)*at) && hex_is_comment(at + 1)) at[1] = '\0';
    return hex_trim(value);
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
