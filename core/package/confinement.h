/* Holds a package's config to the package. */
#ifndef HEX_PACKAGE_CONFINEMENT_H
#define HEX_PACKAGE_CONFINEMENT_H

#include "config/document.h"
#include "store/package.h"

/* Whether the key names a file of data, such as a heightmap. */
bool hex_is_file_key(hex_section_kind kind, const char *key);
/* Whether it is such a key, but gives no path: the file is in the user's folder of stamps. */
bool hex_is_stamp_name(hex_section_kind kind, const hex_entry *entry);

/* False if the config, or a file that it includes, names a path outside the package or a library in it. It reads
 * nothing from the disk. */
bool hex_check_confinement(const hex_package *package, hex_error *error);

#endif
