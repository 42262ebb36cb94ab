/* Opens, steps and closes an embedded world. */
#include <dlfcn.h>
#include <limits.h>
#include <unistd.h>

#include "base/file.h"
#include "embed/handle.h"
#include "scene/scene_names.h"

/* The loader's name for the library may be relative to a working folder that has changed since; its origin is not. */
static void find_install_paths(hex_install_paths *install_paths) {
    static char in_library;
    char origin[PATH_MAX] = "/", folder[PATH_MAX];
    Dl_info unused;
    void *library = NULL;
    if (dladdr1(&in_library, &unused, &library, RTLD_DL_LINKMAP)) dlinfo(library, RTLD_DI_ORIGIN, origin);
    hex_install_paths_init(install_paths, realpath(origin, folder) ? folder : origin, HEX_FROM_LIBRARY);
}

static const char *trial_program(hexworld *world) {
    const char *program = world->source->install_paths.program;
    if (access(program, X_OK) == 0) return program;
    char *warning = hex_format("plugins are loaded without a trial, since %s is missing", program);
    hex_reporter_take(&world->reporter, HEX_WARNING, warning);
    free(warning);
    return NULL;
}

static hex_shared_config *create_source(const hexworld_options *options, bool for_batch) {
    hex_shared_config *source = hex_new(1, sizeof *source);
    find_install_paths(&source->install_paths);
    source->config = hex_find_scene(&source->install_paths, options->config);
    /* A reload must read the same file, wherever the program has gone since. */
    char *folder = access(source->config, F_OK) == 0 ? getcwd(NULL, 0) : NULL, *found = source->config;
    if (folder) source->config = hex_path_join(folder, found), free(found);
    free(folder);
    for (const char *const *each = options->overrides; each && *each; each++)
        hex_texts_add(&source->overrides, hex_copy_text(*each));
    if (for_batch) hex_texts_add(&source->overrides, hex_copy_text("engine.threads=1"));
    source->is_batch = for_batch;
    return source;
}

static void destroy_source(hex_shared_config *source) {
    hex_senses_destroy(source->senses);
    hex_texts_finish(&source->overrides);
    hex_install_paths_finish(&source->install_paths);
    free(source->config);
    free(source);
}

/* `error` says why, if the world has no scene. */
static hexworld *finish_opening(hexworld *world, hex_error *error) {
    if (world->scene) hex_sim_set_timed(world->scene->sim, false);
    if (world->scene) world->config_names = hex_registry_share(world->scene->world->registry);
    if (world->scene && hex_warm_up(world, error)) return world;
    hex_close_world(world);
    hex_set_last_error("%s", error->text);
    return NULL;
}

hexworld *hex_open_world(const char *call, const hexworld_options *options, bool for_batch) {
    const size_t first_size = offsetof(hexworld_options, context) + sizeof options->context;
    hexworld_options known;
    if (!hex_read_sized(call, "hexworld_options", options, first_size, &known, sizeof known)) return NULL;
    if (!known.config) {
        hex_set_last_error("%s needs options with a .config, such as \"island\"", call);
        return NULL;
    }
    hexworld *world = hex_new(1, sizeof *world);
    hex_shared_config *source = world->source = create_source(&known, for_batch);
    world->reporter = (hex_reporter){.report = known.report, .context = known.context};
    hex_error error;
    world->scene = hex_scene_create(
        &(hex_scene_options){.path = source->config,
                             .overrides = source->overrides,
                             .shipped_plugins = source->install_paths.all_plugins,
                             .trial_program = trial_program(world),
                             .policy = {.install_paths = &source->install_paths, .waits_for_kernels = true},
                             .report = hex_reporter_take,
                             .context = &world->reporter},
        &error);
    if (world->scene)
        hex_fix_frame(source, world->scene);
    else
        hex_suggest_scene(&source->install_paths, source->config, &error);
    return finish_opening(world, &error);
}

hexworld *hex_open_twin(const hexworld *first) {
    hexworld *world = hex_new(1, sizeof *world);
    world->source = first->source;
    world->is_twin = true;
    hex_error error;
    world->scene = hex_scene_twin(first->scene, &world->reporter, &error);
    world = finish_opening(world, &error);
    /* The first world has already reported the config's warnings. */
    if (world) world->reporter = (hex_reporter){.report = first->reporter.report, .context = first->reporter.context};
    return world;
}

void hex_close_world(hexworld *world) {
    hex_scene_destroy(world->scene);
    if (!world->is_twin) destroy_source(world->source);
    hex_registry_destroy(world->config_names);
    hex_eye_destroy(world->eye);
    free(world->reporter.held.items);
    free(world->snapshot.items);
    free(world);
}

hexworld *hexworld_open(const hexworld_options *options) { return hex_open_world(__func__, options, false); }

void hexworld_close(hexworld *world) {
    if (world && !world->source->is_batch) hex_close_world(world);
}

bool hexworld_step(hexworld *world, uint64_t ticks) {
    hex_error error;
    return HEX_GIVEN(world) && (hex_run_ticks(world, ticks, &error) || hex_refuse("%s", error.text));
}
