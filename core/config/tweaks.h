/* Keys that are set while the world runs, as by a slider. Each stands until the file's own value for it changes. */
#ifndef HEX_CONFIG_TWEAKS_H
#define HEX_CONFIG_TWEAKS_H

#include "config/document.h"

typedef struct hex_tweak {
    hex_section_kind kind;
    hex_name section;
    char *title; /* "rule.water" */
    char *key, *value;
} hex_tweak;
typedef HEX_ARRAY(hex_tweak) hex_tweaks;

void hex_tweaks_finish(hex_tweaks *tweaks);
/* Adds a copy, in the place of any other for its key. With a null value it only removes that one. */
void hex_tweaks_put(hex_tweaks *tweaks, const hex_tweak *tweak);
void hex_tweaks_drop_last(hex_tweaks *tweaks);
/* hex_tweaks_put for "SECTION.KEY". It refuses a key that would change which files are loaded. */
bool hex_tweaks_set(hex_tweaks *tweaks, const hex_document *from_files, const char *name, const char *value,
                    hex_error *error);

/* Copies of the tweaks that still stand when the files change from `before` to `now`. */
hex_tweaks hex_tweaks_outliving(const hex_tweaks *tweaks, const hex_document *before, const hex_document *now);

/* A new document: the files' with the tweaks laid over it. Null after an error. */
hex_document *hex_tweaked(const hex_document *from_files, const hex_tweaks *tweaks, hex_error *error);

#endif
