/* The user's named stamps, which are files in one folder. */
#ifndef HEX_SCENE_STAMP_FOLDER_H
#define HEX_SCENE_STAMP_FOLDER_H

#include "base/memory.h"
#include "base/text.h"

/* Whether the value of a `stamp` key is a file's path, and not a name. */
static inline bool hex_is_stamp_path(const char *given) { return strpbrk(given, "./"); }

/* The file that a name has, or would have; null after an error. A name can spell no other folder. */
char *hex_stamp_file(const char *name, hex_error *error);
/* The same for a stamp that exists. */
char *hex_find_stamp(const char *name, hex_error *error);

/* Adds their names, in order. */
void hex_list_stamps(hex_texts *names);
bool hex_save_stamp(const char *path, const hex_bytes *text, hex_error *error);

#endif
