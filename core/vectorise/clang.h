/* Runs clang, on the sources and then on what is generated from them. */
#ifndef HEX_VECTORISE_CLANG_H
#define HEX_VECTORISE_CLANG_H

#include "base/error.h"
#include "base/memory.h"

/* Writes a file of bitcode in the folder for each source, and adds their paths. `flags` ends with a null. */
bool hex_read_sources(char *const *sources, int count, char *const *flags, const char *folder, hex_texts *bitcode,
                      hex_error *error);

/* The set of a kernel's variants that a machine gets by default; empty if there are no kernels for it. */
unsigned hex_variants_for(const char *triple);

/* Compiles what hex_generate wrote into one object file. */
bool hex_compile_kernels(const char *source, const char *triple, unsigned variants, const char *folder,
                         const char *output, hex_error *error);

#endif
