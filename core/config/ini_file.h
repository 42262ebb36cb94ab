/* Reads an INI file, as people save and type them. */
#ifndef HEX_CONFIG_INI_FILE_H
#define HEX_CONFIG_INI_FILE_H

#include "config/document.h"

/* Null after an error, which names the file and the line. Even then it adds to `sources` each path that it looked at,
 * whether or not a file is there. Any thread may call it. */
hex_document *hex_read_ini(const char *path, hex_texts *sources, hex_error *error);

#endif
