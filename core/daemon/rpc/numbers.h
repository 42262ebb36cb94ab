/* Keeps the text of JSON's numbers, which Jansson would round to a double, or refuse if they are large. */
#ifndef HEX_DAEMON_RPC_NUMBERS_H
#define HEX_DAEMON_RPC_NUMBERS_H

#include <jansson.h>

/* Parses `text`, but gives for each number its offset there. Null if it is not JSON, or has more than `most` numbers.
 */
json_t *hex_load_number_offsets(const char *text, size_t most);

/* The number that such an offset stands for, as it was typed. Free it. */
char *hex_number_as_typed(const char *text, const json_t *offset);

/* Turns each offset within an object or an array into a string: a whole number in plain digits, so that 1e2 and 2.000
 * will do for a count, and any other as it was typed. */
void hex_numbers_to_strings(const char *text, json_t *container);

/* Writes 0 and spaces over each number that is too large for a double, so that all else keeps its place. */
void hex_blank_huge_numbers(char *text);

#endif
