/* What a fuzz target defines, and what it may use. A target reads no file outside its scratch folder and the plugins'.
 */
#ifndef HEX_TESTS_TARGET_H
#define HEX_TESTS_TARGET_H

#include <stdbool.h>
#include <stdint.h>

#include "base/memory.h"

/* Each target defines these. `fuzz_one` must leave open only the descriptors that `fuzz_start` did. */
void fuzz_start(void);
void fuzz_one(const uint8_t *data, size_t size);

/* The entry that libFuzzer calls, or else mutate.c. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

_Noreturn void fuzz_fail(const char *file, int line, const char *claim);
#define FUZZ_REQUIRE(claim) ((claim) ? (void)0 : fuzz_fail(__FILE__, __LINE__, #claim))

/* The folder of the shipped plugins, from FUZZ_PLUGINS. */
const char *fuzz_plugins(void);
/* A path in the scratch folder, to be freed. */
char *fuzz_path(const char *name);
/* Writes a file there, and gives its path. */
char *fuzz_write(const char *name, const void *data, size_t size);

#endif
