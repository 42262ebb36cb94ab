/* Looks for a scene's world by its file's name, and then by the config that each kept world records. */
#include "cli/world_search.h"

#include <errno.h>
#include <inttypes.h>

#include "base/file.h"
#include "base/mix.h"
#include "cli/kept_worlds.h"
#include "config/block_rules.h"
#include "config/ini_file.h"
#include "config/restart_notes.h"

enum { LONGEST_STEM = 100, HASH_DIGITS = 8 };

/* Whose a kept world is, from the weakest claim on it to the strongest. */
typedef enum ownership { OTHER_SCENE, UNKNOWN_SCENE, MOVED_SCENE, THIS_SCENE } ownership;

typedef struct query {
    const char *path; /* the config's real one */
    const char *name; /* of its world's file */
    const hex_texts *overrides;
    hex_document *config; /* with those applied */
} query;

typedef struct candidate {
    const hex_summary *world; /* null for none */
    bool matches;             /* it last ran with this scene's [world], shapes and agents */
    ownership owner;
    size_t shared_parts; /* at the ends of the two configs' paths */
    bool is_tied;        /* another fits as well */
} candidate;

static uint64_t mix_text(uint64_t hash, const char *text) {
    do hash = hex_mix(hash, (unsigned char)*text);
    while (*text++);
    return hash;
}

/* Another seed, shape or start for an agent on the command line is another world. Another rule or parameter is not. */
static char *name_world(const char *path, const hex_texts *overrides) {
    const char *file = hex_file_name_of(path);
    uint64_t hash = mix_text(0, path);
    for (size_t i = 0; i < overrides->count; i++)
        if (hex_is_starting_setting(overrides->items[i])) hash = mix_text(hash, overrides->items[i]);
    const int length = (int)HEX_MIN(strlen(file) - (hex_ends_with(file, ".ini") ? 4 : 0), LONGEST_STEM);
    char *name = hex_format("%.*s-%0*" PRIx64 HEX_WORLD_EXTENSION, length, file, HASH_DIGITS, hash >> 32);
    hex_make_printable(name);
    return name;
}

static bool have_one_stem(const char *name, const char *other) {
    const size_t length = strlen(name);
    return strlen(other) == length && strncmp(name, other, length - HASH_DIGITS - strlen(HEX_WORLD_EXTENSION)) == 0;
}

static int by_title(const void *left, const void *right) {
    return strcmp(((const hex_section *)left)->title, ((const hex_section *)right)->title);
}

/* The order of sections is left out, as that of the --sets decides it. */
static hex_document *sorted_copy(const hex_document *document) {
    hex_document *copy = hex_document_copy(document);
    if (copy->sections.count) qsort(copy->sections.items, copy->sections.count, sizeof(hex_section), by_title);
    return copy;
}

static bool build_alike(const hex_document *one, const hex_document *other) {
    hex_document *a = sorted_copy(one), *b = sorted_copy(other);
    hex_texts differences = {0};
    hex_restart_notes(a, b, &differences);
    const bool alike = differences.count == 0;
    hex_texts_finish(&differences);
    hex_document_destroy(a);
    hex_document_destroy(b);
    return alike;
}

static bool apply_overrides(hex_document *document, const hex_texts *overrides) {
    hex_error unused;
    for (size_t i = 0; i < overrides->count; i++)
        if (!hex_document_override(document, overrides->items[i], &unused)) return false;
    return true;
}

static bool was_built_with(const hex_summary *world, const hex_texts *overrides) {
    hex_document *changed = hex_document_copy(world->built_from);
    const bool agrees = apply_overrides(changed, overrides) && build_alike(world->built_from, changed);
    hex_document_destroy(changed);
    return agrees;
}

static bool has_starting_setting(const hex_texts *overrides) {
    bool any = false;
    for (size_t i = 0; i < overrides->count; i++) any |= hex_is_starting_setting(overrides->items[i]);
    return any;
}

static ownership owner_of(const hex_summary *world, const char *path) {
    if (!world->scene) return UNKNOWN_SCENE;
    if (strcmp(world->scene, path) == 0) return THIS_SCENE;
    char *real = realpath(world->scene, NULL); /* a link may have been left in its place */
    const bool has_moved = real ? strcmp(real, path) == 0 : errno == ENOENT || errno == ENOTDIR;
    free(real);
    return has_moved ? MOVED_SCENE : OTHER_SCENE;
}

static size_t count_shared_parts(const char *path, const char *other) {
    size_t parts = 0;
    for (size_t i = strlen(path), k = strlen(other); i && k && path[i - 1] == other[k - 1]; i--, k--)
        parts += path[i - 1] == '/';
    return parts;
}

static bool have_one_folder(const char *path, const char *other) {
    const ptrdiff_t length = hex_file_name_of(path) - path;
    return hex_file_name_of(other) - other == length && strncmp(path, other, (size_t)length) == 0;
}

/* Many scenes start alike, as empty boxes do, so one of another name must also have the same rules. */
static candidate judge(const query *wanted, const hex_summary *world) {
    if (world->error || !was_built_with(world, wanted->overrides)) return (candidate){0};
    const candidate found = {.world = world,
                             .matches = build_alike(world->config, wanted->config),
                             .owner = owner_of(world, wanted->path),
                             .shared_parts = world->scene ? count_shared_parts(world->scene, wanted->path) : 0};
    const bool has_same_name = found.shared_parts || have_one_stem(wanted->name, hex_file_name_of(world->path));
    const bool has_same_config = hex_document_digest(world->config, ~0U) == hex_document_digest(wanted->config, ~0U);
    /* Only a --set can be spelled otherwise. With none, this scene's other worlds are those of other seeds or shapes.
     */
    const bool may_be_edited =
        found.owner == THIS_SCENE ? has_starting_setting(wanted->overrides) : found.owner != OTHER_SCENE;
    if (has_same_config || (has_same_name && (found.matches || may_be_edited))) return found;
    /* A scene that has gone from this very folder is at least worth naming. */
    const bool is_neighbour =
        found.matches && found.owner == MOVED_SCENE && have_one_folder(world->scene, wanted->path);
    return is_neighbour ? (candidate){.world = world, .owner = MOVED_SCENE} : (candidate){0};
}

static int compare_fit(const candidate *a, const candidate *b) {
    if (a->matches != b->matches) return a->matches ? 1 : -1;
    if (a->owner != b->owner) return a->owner > b->owner ? 1 : -1;
    return (a->shared_parts > b->shared_parts) - (a->shared_parts < b->shared_parts);
}

/* Of equals, the first. */
static candidate best_of(const hex_kept_worlds *worlds, const query *wanted) {
    candidate best = {0};
    for (size_t i = 0; i < worlds->count; i++) {
        const candidate next = judge(wanted, &worlds->items[i]);
        if (!next.world) continue;
        const int order = best.world ? compare_fit(&next, &best) : 1;
        if (order > 0) best = next;
        best.is_tied |= order == 0;
    }
    return best;
}

/* A world takes its scene's new name, so that the scene can be edited, and another can take the old place. One that
 * may still be another scene's is copied. Returns the file to open. */
static const char *adopt_world(const candidate *best, const char *file, hex_error *notice) {
    const hex_summary *world = best->world;
    const bool is_sure = best->matches && !best->is_tied;
    hex_error failure = {""};
    if (is_sure && best->owner == THIS_SCENE) return world->path;
    if (is_sure && best->owner == MOVED_SCENE) {
        hex_error_set(notice, "this scene was %s, and its world goes on", world->scene);
        return hex_world_file_move(world->path, file, &failure) ? file : world->path;
    }
    if (is_sure && best->owner == UNKNOWN_SCENE && hex_world_file_copy(world->path, file, &failure)) {
        hex_error_set(notice, "this scene goes on from a copy of %s, which was built from the same config",
                      world->path);
        return file;
    }
    hex_error_set(notice, "%s%sthis is a new world; for the one of %s at tick %" PRIu64 ", give --world %s%s",
                  failure.text, failure.text[0] ? "; " : "", world->scene ? world->scene : "a like scene", world->tick,
                  world->path, best->is_tied ? ", or see `hexworld worlds` for others like it" : "");
    return file;
}

/* Null if it is broken, which the daemon will say. A pipe is left for the daemon to read. */
static hex_document *read_config(const hex_scene_options *scene) {
    struct stat status;
    if (stat(scene->path, &status) != 0 || !S_ISREG(status.st_mode)) return NULL;
    hex_texts sources = {0};
    hex_error unused;
    hex_document *config = hex_read_ini(scene->path, scene->policy.install_paths, &sources, &unused);
    hex_texts_finish(&sources);
    if (config && apply_overrides(config, &scene->overrides) && hex_add_named_rules(config, &unused) &&
        hex_document_find(config, HEX_WORLD_SECTION, ""))
        return config;
    hex_document_destroy(config);
    return NULL;
}

char *hex_find_world(const char *folder, const hex_scene_options *scene, hex_error *notice) {
    char *real = realpath(scene->path, NULL), *name = name_world(real ? real : scene->path, &scene->overrides);
    char *file = hex_format("%s/%s", folder, name);
    struct stat status;
    const bool is_there = stat(file, &status) == 0 && status.st_size > 0;
    const query wanted = {real, name, &scene->overrides, is_there || !real ? NULL : read_config(scene)};
    hex_kept_worlds worlds = {0};
    const candidate best =
        wanted.config && hex_kept_worlds_init(&worlds, folder, notice) ? best_of(&worlds, &wanted) : (candidate){0};
    char *found = hex_copy_text(best.world ? adopt_world(&best, file, notice) : file);
    hex_kept_worlds_finish(&worlds);
    hex_document_destroy(wanted.config);
    free(file);
    free(name);
    free(real);
    return found;
}
