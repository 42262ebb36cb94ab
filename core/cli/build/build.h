/* What the parts of `hexworld build` share. */
#ifndef HEX_CLI_BUILD_BUILD_H
#define HEX_CLI_BUILD_BUILD_H

#include "host/compile/record.h"

typedef struct hex_build_job {
    hex_build_record record;
    const char *output;
    const hex_install_paths *install_paths;
    const atomic_bool *cancelled;
    bool explains;
    bool plain_first;       /* the plugin is put in place without its kernels, and again once they are made */
    hex_error last_warning; /* the last cause that was given for a lack of kernels */
} hex_build_job;

/* plugin.c */
/* Notes the files as they are now, which are what the next build is of. */
void hex_build_list_files(hex_build_job *build);
bool hex_build_is_outdated(const hex_build_job *build);
/* The output is replaced whole, or left as it was, as it is if the build has become outdated. The compiler's messages
 * go to standard error. */
bool hex_build_plugin(hex_build_job *build, hex_error *error);

/* watch.c */
/* Returns after SIGINT, SIGTERM or SIGHUP. */
bool hex_build_at_every_save(hex_build_job *build, hex_error *error);

#endif
