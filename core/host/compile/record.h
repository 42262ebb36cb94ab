/* How a plugin was built. `hexworld build` leaves this in a section of the plugin, so that a newer source can be built
 * the same way; and the cache keeps one for each recipe, so that the compiler need not list the headers again. */
#ifndef HEX_HOST_COMPILE_RECORD_H
#define HEX_HOST_COMPILE_RECORD_H

#include "host/compile/dependencies.h"
#include "host/image.h"

/* Owns its parts. */
typedef struct hex_build_record {
    hex_recipe recipe;
    hex_dependencies files; /* of its fingerprint, only the contents are stored */
    uint64_t key;           /* see hex_build_key */
} hex_build_record;

void hex_build_record_finish(hex_build_record *record);

hex_bytes hex_build_record_encode(const hex_build_record *record);
/* After a failure there is nothing to finish. */
bool hex_build_record_decode(hex_build_record *record, const unsigned char *bytes, size_t size);

/* Writes a file of assembly, which adds the record to a plugin that it is linked into. */
bool hex_build_record_write(const hex_build_record *record, const char *path, hex_error *error);
/* False if the plugin has none. */
bool hex_build_record_read(hex_build_record *record, const hex_image *plugin);

#endif
