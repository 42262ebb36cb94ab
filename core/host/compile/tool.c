/* Finds a tool, sets its environment, and collects what it prints. */
#include "host/compile/tool.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/child.h"
#include "base/clock.h"
#include "base/file.h"

enum { LONGEST_SECONDS = 600, MOST_OUTPUT = 1 << 20, NICENESS = 10 };

/* With no PATH, GCC cannot find its own parts. */
static const char *search_path(void) {
    const char *path = getenv("PATH");
    return path ? path : "/usr/local/bin:/usr/bin:/bin";
}

/* Symbolic links are not resolved, since ccache and clang go by the name that they are called by. */
static char *absolute(const char *path) {
    char *here = path[0] == '/' ? NULL : getcwd(NULL, 0);
    char *whole = here ? hex_format("%s/%s", here, path) : hex_copy_text(path);
    free(here);
    return whole;
}

char *hex_find_tool(const char *name) {
    if (strchr(name, '/')) return access(name, X_OK) == 0 ? absolute(name) : NULL;
    char *found = NULL;
    for (const char *rest = search_path(); !found && *rest; rest += *rest == ':') {
        const size_t size = strcspn(rest, ":");
        char *path = hex_format("%.*s%s%s", (int)size, rest, size ? "/" : "", name);
        if (access(path, X_OK) == 0 && !hex_is_folder(path)) found = absolute(path);
        free(path);
        rest += size;
    }
    errno = ENOENT;
    return found;
}

/* Takes ownership of the setting, which is "NAME=VALUE". */
static void set_variable(hex_texts *variables, char *setting) {
    size_t kept = 0;
    for (size_t i = 0; i < variables->count; i++) {
        if (strncmp(variables->items[i], setting, strcspn(setting, "=") + 1) == 0)
            free(variables->items[i]);
        else
            variables->items[kept++] = variables->items[i];
    }
    variables->count = kept;
    hex_texts_add(variables, setting);
}

static hex_texts environment_for(const hex_tool_call *call) {
    hex_texts variables = {0};
    for (char **each = environ; each && *each; each++) hex_texts_add(&variables, hex_copy_text(*each));
    set_variable(&variables, hex_format("PATH=%s", search_path()));
    if (call->scratch) set_variable(&variables, hex_format("TMPDIR=%s", call->scratch));
    if (call->messages) set_variable(&variables, hex_copy_text("LC_ALL=C")); /* they are searched for "error" */
    hex_texts_add(&variables, NULL);
    return variables;
}

/* `streams` are the files for its output and its errors, or -1. Returns errno's value, or 0. */
static int start(const hex_tool_call *call, const int streams[2], hex_child *child) {
    char *program = hex_find_tool(call->command->items[0]);
    if (!program) return errno;
    char **arguments = hex_new(call->command->count + 1, sizeof *arguments);
    memcpy(arguments, call->command->items, call->command->count * sizeof *arguments);
    arguments[0] = program;
    hex_texts variables = environment_for(call);
    hex_child_options options = {
        .program = program, .arguments = arguments, .environment = variables.items, .folder = call->folder};
    for (int i = 0; i < 2; i++)
        if (streams[i] >= 0) options.redirects[i] = (hex_redirect){streams[i], STDOUT_FILENO + i};
    const int failure = hex_child_start(child, &options);
    if (!failure && call->in_background) setpriority(PRIO_PGRP, (id_t)child->id, NICENESS);
    hex_texts_finish(&variables);
    free(arguments);
    free(program);
    return failure;
}

static int wait_for(const hex_tool_call *call, hex_child *child, hex_error *error) {
    const char *name = call->command->items[0];
    if (!hex_child_wait(child, LONGEST_SECONDS, call->cancelled))
        hex_error_set(error, "%s was ended after %.0f seconds", name, hex_seconds() - child->start);
    else if (WIFSIGNALED(child->status))
        hex_error_set(error, "%s was ended: %s", name, strsignal(WTERMSIG(child->status)));
    else
        return child->has_status ? WEXITSTATUS(child->status) : HEX_NO_STATUS;
    return HEX_KILLED;
}

static void read_back(int file, hex_bytes *bytes) {
    char buffer[4096];
    lseek(file, 0, SEEK_SET);
    for (ssize_t size = 0; bytes->count < MOST_OUTPUT && (size = read(file, buffer, sizeof buffer)) > 0;)
        hex_bytes_add(bytes, buffer, (size_t)size);
    close(file);
}

int hex_run_tool(const hex_tool_call *call, hex_error *error) {
    hex_bytes *const kept[2] = {call->output, call->messages};
    int streams[2] = {-1, -1}, failure = 0;
    for (int i = 0; i < 2; i++)
        if (kept[i] && (streams[i] = memfd_create("hexworld-output", MFD_CLOEXEC)) < 0) failure = errno;
    hex_child child = {0};
    if (!failure) failure = start(call, streams, &child);
    if (failure) hex_error_set(error, "cannot run %s: %s", call->command->items[0], strerror(failure));
    const int status = failure ? HEX_NOT_STARTED : wait_for(call, &child, error);
    for (int i = 0; i < 2; i++)
        if (kept[i] && streams[i] >= 0) read_back(streams[i], kept[i]);
    return status;
}

char *hex_scratch_create(const char *parent, hex_error *error) {
    char *pattern = hex_format("%s/.hexworld-build-XXXXXX", parent), *scratch = NULL;
    if (mkdtemp(pattern))
        scratch = absolute(pattern);
    else
        hex_error_set(error, "cannot write in %s: %s", parent, strerror(errno));
    free(pattern);
    return scratch;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

void hex_scratch_destroy(char *scratch) {
    if (scratch) nftw(scratch, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    free(scratch);
}
