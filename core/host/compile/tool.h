/* Runs the compiler or the vectoriser to its end, with no shell, on any thread. */
#ifndef HEX_HOST_COMPILE_TOOL_H
#define HEX_HOST_COMPILE_TOOL_H

#include <stdatomic.h>

#include "base/error.h"
#include "base/memory.h"

/* Any member but the command may be null or zero. */
typedef struct hex_tool_call {
    const hex_texts *command;
    const char *folder;           /* in which it runs */
    const char *scratch;          /* its TMPDIR, since a tool that is ended cannot tidy up */
    hex_bytes *output, *messages; /* gain its standard output and error, which otherwise are this process's */
    const atomic_bool *cancelled; /* ends it, and all that it has started */
    bool in_background;           /* it gives way to other processes */
} hex_tool_call;

enum { HEX_NOT_STARTED = -1, HEX_KILLED = -2, HEX_NO_STATUS = -3 /* see base/child.h */ };

/* Returns the exit status, or one of those. The first two come with an error. */
int hex_run_tool(const hex_tool_call *call, hex_error *error);

/* The absolute path of a program, which is looked for on the PATH if its name has no slash; or null, with errno. */
char *hex_find_tool(const char *name);

/* A new hidden folder in `parent`, by its absolute path; or null. */
char *hex_scratch_create(const char *parent, hex_error *error);
/* Removes it with all that it holds, and frees the path. */
void hex_scratch_destroy(char *scratch);

#endif
