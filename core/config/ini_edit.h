/* Changes the text of one config file, and leaves its comments and its layout as they are. */
#ifndef HEX_CONFIG_INI_EDIT_H
#define HEX_CONFIG_INI_EDIT_H

#include "config/document.h"

/* The file by itself, with its includes not followed. Null after an error. */
hex_document *hex_ini_parse(const hex_bytes *text, const char *path, hex_error *error);
/* The number in a `where` such as "island.ini:14". */
int hex_ini_line_of(const char *where);
/* "KEY = VALUE", with quotes if the value needs them; or null if no line would be read as that. The caller frees it. */
char *hex_ini_line(const char *key, const char *value);

/* Gives the key on that line another value. A null value makes the line a comment. No line's number changes. */
bool hex_ini_replace(hex_bytes *text, int line, const char *value, hex_error *error);
/* Replaces the key's value, or adds the key, and its section too if need be. With a null key it only adds that.
 * `title` is such as "rule.water". */
bool hex_ini_set(hex_bytes *text, const char *path, const char *title, const char *key, const char *value,
                 hex_error *error);

#endif
