/* The bytes of a plugin's file, read once, so that nothing done to the file afterwards can reach the loaded code. */
#ifndef HEX_HOST_IMAGE_H
#define HEX_HOST_IMAGE_H

#include <stdint.h>

#include "base/error.h"
#include "base/memory.h"

enum { HEX_DIGEST_DIGITS = 32 };

/* Of the bytes alone, as they are loaded. */
typedef struct hex_digest {
    char text[HEX_DIGEST_DIGITS + 1];
} hex_digest;

typedef struct hex_image {
    hex_bytes bytes;
    hex_digest digest;
    uint64_t stamp; /* changes whenever the file is written or replaced; never 0 */
} hex_image;

/* Fails unless the file is a whole shared library for this machine. After a failure there is nothing to finish. */
bool hex_image_init(hex_image *image, const char *path, hex_error *error);
void hex_image_finish(hex_image *image);

/* The bytes of an ELF section, or null. */
const unsigned char *hex_image_section(const hex_image *image, const char *name, size_t *size);

#endif
