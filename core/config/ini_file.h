/* Reads INI files, as people save and type them. */
#ifndef HEX_CONFIG_INI_FILE_H
#define HEX_CONFIG_INI_FILE_H

#include "base/install_paths.h"
#include "config/document.h"

/* A file with all that it includes. Null after an error, which names the file and the line. Even then it adds to
 * `sources` each path that it looked at, whether or not a file is there. An include is looked for among the shipped
 * configs last, unless `install_paths` is null. An elevation file or a model gives the scene of file_scene.h. Any
 * thread may call it. */
hex_document *hex_read_ini(const char *path, const hex_install_paths *install_paths, hex_texts *sources,
                           hex_error *error);

/* Fills an empty document from one file's bytes, which it changes. Includes are listed, and not followed. */
bool hex_parse_ini(hex_document *document, hex_bytes *bytes, hex_error *error);

#endif
