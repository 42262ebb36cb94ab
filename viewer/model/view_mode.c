/* Reads view modes and cutting planes as people type them. */
#include "model/view_mode.h"

#include <ctype.h>

#include "base/parse.h"
#include "grid/chunk.h"

const char *const hex_mode_names[HEX_MODES + 1] = {"natural", "stress", "heat",  "impurity", "motion", "pressure",
                                                   "wind",    "state",  "light", "chunks",   "rate"};

bool hex_parse_mode(const char *text, hex_mode *mode, hex_error *error) {
    int32_t choice = 0;
    if (!hex_parse_choice(text, hex_mode_names, &choice, error)) return false;
    *mode = (hex_mode)choice;
    return true;
}

bool hex_parse_cut(const char *text, hex_cut *cut, hex_error *error) {
    text += strspn(text, " ");
    bool keeps_high = *text == '-';
    text += keeps_high;
    int letter = tolower((unsigned char)*text);
    if (letter < 'x' || letter > 'z')
        return hex_fail(error, "write an axis and a cell, such as \"y 20\", or \"-y 20\" to keep the other side");
    text++;
    *cut = (hex_cut){.axis = (hex_axis)(HEX_AXIS_X + letter - 'x'), .keeps_high = keeps_high};
    return hex_parse_int32(text + strspn(text, " =,"), 0, HEX_MAX_SIDE - 1, &cut->at, error);
}
