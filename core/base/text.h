/* Small jobs on UTF-8 text: names, trimming and suggestions. */
#ifndef HEX_BASE_TEXT_H
#define HEX_BASE_TEXT_H

#include <hexworld/plugin.h>

#include "base/error.h"
#include "base/utf8.h"

/* A name in its stored form: checked, with ASCII letters in lower case. */
typedef struct hex_name {
    char text[HEX_MAX_NAME + 1];
} hex_name;

/* A name is letters of any script, digits, '_' and '-', and does not start with '-'. So it needs no quoting in
 * CSV, and no spreadsheet takes it for a formula. */
bool hex_name_init(hex_name *name, const char *text, hex_error *error);
/* A label is spelled as a name is, but is stored in no world, so it may be longer. The name for one that does not fit
 * is the mark and a digest of its letters, which is the same for all the spellings that hex_same_name takes as one. */
enum { HEX_MAX_LABEL = 200 /* characters */, HEX_DIGEST_MARK = '#' };
bool hex_label_init(hex_name *name, const char *text, hex_error *error);
uint64_t hex_name_hash(const char *text);
/* Whether they differ at most in the case of their letters, in any script, and in how European accents are encoded. */
bool hex_same_name(const char *a, const char *b);

/* A line of help is UTF-8 of up to HEX_MAX_HELP bytes, with no control characters. */
bool hex_check_help(const char *text, hex_error *error);

void hex_lower_ascii(char *text);
/* Cuts spaces from both ends, in place, no-break and other Unicode spaces included. */
char *hex_trim(char *text);
/* Cuts the next word off a list, in place. Spaces, commas, brackets and quotes lie between words. Null at the end. */
char *hex_next_word(char **rest);
/* Whether a config's comment starts here. */
bool hex_is_comment(const char *text);
/* Trims a value and takes off its quotes, in place. In a file, a comment after it goes too. */
char *hex_clean_value(char *value, bool comments);
bool hex_ends_with(const char *text, const char *end);

/* Finds the candidate nearest to a mistyped word. Set `typed`, offer each candidate, then read `advice`. */
typedef struct hex_guess {
    const char *typed;
    int distance;
    char advice[HEX_MAX_NAME + 32]; /* `; did you mean "x"?`, or empty */
} hex_guess;

void hex_guess_offer(hex_guess *guess, const char *candidate);

#endif
