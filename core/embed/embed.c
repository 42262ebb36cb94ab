/* The public face of a scene: <hexworld/embed.h>. */
#include <hexworld/embed.h>

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

#include "base/file.h"
#include "base/places.h"
#include "config/scene.h"
#include "config/shape_keys.h"
#include "world/census.h"

struct hexworld {
    hexworld_options options; /* without its strings */
    hex_places places;
    char *config;
    hex_texts overrides;
    hex_scene *scene;
};

/* A key, and not a thread-local error: there is little room for those in a library that is loaded late. */
static pthread_key_t last_error;

__attribute__((constructor)) static void make_error_key(void) { pthread_key_create(&last_error, free); }

static bool fail(const char *text) {
    char *copy = hex_copy_text(text);
    hex_make_printable(copy);
    free(pthread_getspecific(last_error));
    pthread_setspecific(last_error, copy);
    return false;
}

const char *hexworld_error(void) {
    const char *text = pthread_getspecific(last_error);
    return text ? text : "";
}

/* A later release's options are taken too, as long as they ask for nothing that this one lacks. */
static bool read_options(const hexworld_options *given, hexworld_options *options) {
    const size_t first_size = offsetof(hexworld_options, context) + sizeof given->context, largest_size = 4096;
    if (!given || given->size < first_size || given->size > largest_size)
        return fail("hexworld_open needs options with .size = sizeof(hexworld_options)");
    for (size_t i = sizeof *options; i < given->size; i++)
        if (((const char *)given)[i]) return fail("hexworld_open was given an option of a newer hexworld");
    memcpy(options, given, HEX_MIN(given->size, sizeof *options));
    return options->config || fail("hexworld_open needs options with a .config, such as \"island\"");
}

/* The loader's name for the library may be relative to a working folder that has changed since; its origin is not. */
static void find_places(hex_places *places) {
    char origin[PATH_MAX] = "/", folder[PATH_MAX];
    Dl_info unused;
    void *library = NULL;
    if (dladdr1(&last_error, &unused, &library, RTLD_DL_LINKMAP)) dlinfo(library, RTLD_DI_ORIGIN, origin);
    hex_places_init(places, realpath(origin, folder) ? folder : origin, HEX_FROM_LIBRARY);
}

static void pass_report(void *context, hex_severity severity, const char *text) {
    static const int kinds[] = {[HEX_NEWS] = HEXWORLD_NEWS,
                                [HEX_WARNING] = HEXWORLD_WARNING,
                                [HEX_FAILURE] = HEXWORLD_FAILURE,
                                [HEX_LOG] = HEXWORLD_LOG};
    const hexworld *world = context;
    if (world->options.report) world->options.report(world->options.context, kinds[severity], text);
}

static const char *trial_program(hexworld *world) {
    struct sigaction action;
    sigaction(SIGCHLD, NULL, &action);
    const bool has_verdicts = action.sa_handler != SIG_IGN && !(action.sa_flags & SA_NOCLDWAIT);
    if (has_verdicts && access(world->places.program, X_OK) == 0) return world->places.program;
    char *warning = hex_format("plugins are loaded without a trial, since %s is %s",
                               has_verdicts ? world->places.program : "SIGCHLD", has_verdicts ? "missing" : "ignored");
    pass_report(world, HEX_WARNING, warning);
    free(warning);
    return NULL;
}

hexworld *hexworld_open(const hexworld_options *options) {
    hexworld_options known = {0};
    if (!read_options(options, &known)) return NULL;
    hexworld *world = hex_new(1, sizeof *world);
    world->options = (hexworld_options){.report = known.report, .context = known.context};
    find_places(&world->places);
    world->config = hex_find_scene(&world->places, known.config);
    for (const char *const *each = known.overrides; each && *each; each++)
        hex_texts_add(&world->overrides, hex_copy_text(*each));
    hex_error error;
    world->scene = hex_scene_create(&(hex_scene_options){.path = world->config,
                                                         .overrides = world->overrides,
                                                         .shipped_plugins = world->places.all_plugins,
                                                         .trial_program = trial_program(world),
                                                         .report = pass_report,
                                                         .context = world},
                                    &error);
    if (world->scene) return world;
    hexworld_close(world);
    fail(error.text);
    return NULL;
}

void hexworld_close(hexworld *world) {
    if (!world) return;
    hex_scene_destroy(world->scene);
    hex_texts_finish(&world->overrides);
    hex_places_finish(&world->places);
    free(world->config);
    free(world);
}

bool hexworld_step(hexworld *world, uint64_t ticks) {
    hex_scene *scene = world->scene;
    if (ticks > INT64_MAX - scene->world->tick) return fail("hexworld_step: the tick would pass 2^63");
    hex_fault fault;
    if (hex_sim_run(scene->sim, ticks, false, &fault)) return true;
    hex_scene_recover(scene, &fault);
    return fail(hex_slots_find(&scene->slots, fault.owner.text)->fault);
}

static bool put_key(hex_section *section, const char *pair, hex_error *error) {
    char *key = hex_copy_text(pair), *value = strchr(key, '=');
    if (value) *value++ = '\0';
    bool sound = value ? hex_section_put(section, hex_trim(key), hex_clean_value(value, false), NULL, false, error)
                       : hex_fail(error, "%s: \"%.60s\" is not KEY=VALUE", section->title, pair);
    free(key);
    return sound;
}

int64_t hexworld_paint(hexworld *world, const char *const *keys) {
    hex_section section = {.title = hex_copy_text("paint")};
    hex_error error;
    int64_t painted = 0;
    bool sound = true;
    for (; sound && keys && *keys; keys++) sound = put_key(&section, *keys, &error);
    sound = sound && hex_paint_section(world->scene->world, &section, hexworld_tick(world), &painted, &error);
    hex_section_finish(&section);
    return sound || fail(error.text) ? painted : -1;
}

bool hexworld_reload(hexworld *world) {
    hex_scene_reload(world->scene);
    const char *problem = hex_scene_problem(world->scene);
    return !problem || fail(problem);
}

uint64_t hexworld_tick(hexworld *world) { return world->scene->world->tick; }

uint64_t hexworld_hash(hexworld *world) {
    hex_census census;
    hex_take_census(world->scene->world, &census);
    return census.hash;
}

bool hexworld_at_rest(hexworld *world) { return hex_sim_at_rest(world->scene->sim); }

hex_point hexworld_size(hexworld *world) { return world->scene->world->grid.size; }

hex_cell hexworld_cell(hexworld *world, hex_point at) {
    hex_cell cell = hex_world_get(world->scene->world, at);
    cell.stress = (int8_t)hex_sim_stress(world->scene->sim, at);
    return cell;
}

int hexworld_block_id(hexworld *world, const char *name) {
    return name ? hex_registry_block(world->scene->world->registry, name) : HEX_NO_BLOCK;
}

const char *hexworld_block_name(hexworld *world, int block) {
    const hex_registry *registry = world->scene->world->registry;
    return hex_registry_has_block(registry, (uint32_t)block) ? registry->blocks[block].name.text : NULL;
}

const char *hexworld_impurity_name(hexworld *world, int impurity) {
    if (impurity < 1 || impurity > HEX_MAX_IMPURITIES) return NULL;
    const char *name = world->scene->world->registry->impurities[impurity].name.text;
    return name[0] ? name : NULL;
}

int64_t hexworld_block_count(hexworld *world, int block) {
    if (block == HEX_OUTSIDE || !hexworld_block_name(world, block)) return 0;
    hex_census census;
    hex_take_census(world->scene->world, &census);
    return census.counts[block];
}
