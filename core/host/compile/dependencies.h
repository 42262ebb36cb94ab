/* The user's files that a plugin is built from, and whether they have changed. */
#ifndef HEX_HOST_COMPILE_DEPENDENCIES_H
#define HEX_HOST_COMPILE_DEPENDENCIES_H

#include "host/compile/compiler.h"

/* Of some files at one moment. One that is missing counts too. */
typedef struct hex_fingerprint {
    uint64_t contents; /* a hash of their bytes alone */
    uint64_t saves;    /* a hash that differs after any write, even one that is undone, and after `touch` */
    int64_t newest;    /* the latest time of modification, in nanoseconds */
} hex_fingerprint;

/* The paths start from the folder. */
hex_fingerprint hex_fingerprint_of(const char *folder, const hex_texts *paths);

typedef struct hex_dependencies {
    /* The inputs, the headers that they include but for the system's and hexworld's, and the places where a missing
     * header could appear. They start from the recipe's folder. */
    hex_texts paths;
    hex_fingerprint fingerprint;
    /* They count only in a build's key: they are not watched, and do not put a built plugin out of date. */
    hex_texts system_headers;
} hex_dependencies;

/* Asks the compiler for the paths as they are now. False if it could not read the sources to their ends; the paths
 * then keep those that they had, since the fault may lie in any. */
bool hex_dependencies_update(hex_dependencies *files, const hex_compilation *job);
bool hex_dependencies_changed(const hex_dependencies *files, const hex_recipe *recipe);

/* Names what the compiler would make of those files: a hash of the recipe, their contents and all other headers. */
uint64_t hex_build_key(const hex_compilation *job, const hex_dependencies *files);

#endif
