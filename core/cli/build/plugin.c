/* One build of a plugin: first plain, which shows any errors, and then with its kernels. */
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "cli/build/build.h"

/* Paths in the scratch folder. */
typedef struct drafts {
    char *record, *plain, *kernels, *whole;
} drafts;

static hex_compilation job_for(const hex_build_job *build, const char *scratch) {
    return (hex_compilation){.recipe = &build->record.recipe,
                             .install_paths = build->install_paths,
                             .scratch = scratch,
                             .cancelled = build->cancelled};
}

void hex_build_list_files(hex_build_job *build) {
    const hex_compilation job = job_for(build, NULL);
    hex_dependencies_update(&build->record.files, &job);
    build->record.key = hex_build_key(&job, &build->record.files);
}

bool hex_build_is_outdated(const hex_build_job *build) {
    return hex_dependencies_changed(&build->record.files, &build->record.recipe);
}

static bool check_wanted(const hex_build_job *build, hex_error *error) {
    if (*build->cancelled) return hex_fail(error, "the build was ended");
    return !hex_build_is_outdated(build) || hex_fail(error, "a source was saved while it was built");
}

static bool put_in_place(const hex_build_job *build, const char *draft, hex_error *error) {
    return check_wanted(build, error) && (rename(draft, build->output) == 0 || hex_fail(error, "%s", strerror(errno)));
}

static void warn_of_no_kernels(hex_build_job *build, const hex_error *cause) {
    hex_error unused;
    if (!check_wanted(build, &unused) || strcmp(cause->text, build->last_warning.text) == 0) return;
    build->last_warning = *cause;
    fprintf(stderr, "hexworld: %s will run slower, with no vector code: %s\n", build->output, cause->text);
}

/* The compiler's warnings have been shown, so this time they are dropped. */
static bool add_kernels(hex_build_job *build, hex_compilation job, const drafts *files) {
    hex_bytes explanation = {0}, dropped = {0};
    hex_error cause;
    job.messages = &dropped;
    job.in_background = build->plain_first;
    const bool added =
        hex_run_vectoriser(&job, files->kernels, build->explains ? &explanation : NULL, &cause) &&
        hex_compile_plugin(&job, (const char *[]){files->record, files->kernels, NULL}, files->whole, &cause) &&
        check_wanted(build, &cause);
    if (!added) warn_of_no_kernels(build, &cause);
    if (added && explanation.count) fwrite(explanation.items, 1, explanation.count, stdout);
    fflush(stdout);
    free(explanation.items);
    free(dropped.items);
    return added;
}

static bool build_drafts(hex_build_job *build, const char *scratch, const drafts *files, hex_error *error) {
    const hex_compilation job = job_for(build, scratch);
    if (!hex_build_record_write(&build->record, files->record, error) ||
        !hex_compile_plugin(&job, (const char *[]){files->record, NULL}, files->plain, error))
        return false;
    const bool has_kernels = !build->plain_first && add_kernels(build, job, files);
    if (!put_in_place(build, has_kernels ? files->whole : files->plain, error)) return false;
    fprintf(stderr, "hexworld: built %s\n", build->output);
    hex_error cause;
    if (build->plain_first && add_kernels(build, job, files) && !put_in_place(build, files->whole, &cause))
        warn_of_no_kernels(build, &cause);
    return true;
}

bool hex_build_plugin(hex_build_job *build, hex_error *error) {
    char *beside = hex_folder_of(build->output), *scratch = hex_scratch_create(beside, error);
    bool built = false;
    if (scratch) {
        const drafts files = {hex_format("%s/record.s", scratch), hex_format("%s/plain.so", scratch),
                              hex_format("%s/kernels.o", scratch), hex_format("%s/whole.so", scratch)};
        built = build_drafts(build, scratch, &files, error);
        free(files.record);
        free(files.plain);
        free(files.kernels);
        free(files.whole);
    }
    hex_scratch_destroy(scratch);
    free(beside);
    return built || hex_fail_at(error, "%s %s", build->output,
                                access(build->output, F_OK) == 0 ? "is left as it was" : "was not built");
}
