/* A package's files on the disk. */
#ifndef HEX_PACKAGE_FOLDER_H
#define HEX_PACKAGE_FOLDER_H

#include "store/package.h"

/* Into a folder that is there. It replaces no file. */
bool hex_extract_package(const hex_package *package, const char *folder, hex_error *error);
/* Removes what that made, and the folder if it is then empty. */
void hex_remove_extracted(const hex_package *package, const char *folder);

/* A folder in the user's cache that has just these files, and is the same from one time to the next, so that their
 * builds are cached too. The caller frees its path. Null after an error. */
char *hex_cache_package(const hex_package *package, hex_error *error);

#endif
