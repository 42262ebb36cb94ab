/* The files that a packed world holds besides its cells, and their table. */
#ifndef HEX_STORE_PACKAGE_H
#define HEX_STORE_PACKAGE_H

#include "store/database.h"

enum { HEX_MOST_PACKED_FILES = 1024, HEX_MOST_PACKED_BYTES = 256 << 20, HEX_LONGEST_PACKED_NAME = 240 };

typedef struct hex_packed_file {
    char *name;
    hex_bytes bytes;
} hex_packed_file;

/* The first is the config. All zero is none. */
typedef struct hex_package {
    HEX_ARRAY(hex_packed_file) files;
    size_t size; /* of all the files, as they were added */
} hex_package;

void hex_package_finish(hex_package *package);

/* Whether a file of this name would lie inside its folder, in plain sight, and be no library and no world. */
bool hex_is_packed_name(const char *name);
/* A file whose name differs from this at most in its case, or that this would be a folder of, or lie in; or null. */
const hex_packed_file *hex_package_collision(const hex_package *package, const char *name);
/* By its exact name; or null. */
hex_packed_file *hex_package_find(const hex_package *package, const char *name);
/* Takes the bytes, even if the name or the size is refused. */
bool hex_package_add(hex_package *package, const char *name, hex_bytes bytes, hex_error *error);
uint64_t hex_package_digest(const hex_package *package);

/* Call these within a transaction, whose end gives any error. A world that is merely kept has no files. */
bool hex_has_package(hex_database *database);
void hex_read_package(hex_database *database, hex_package *package);
void hex_write_package(hex_database *database, const hex_package *package);

#endif
