/* Reads the sections that have no name. */
#include "config/settings.h"

#include <strings.h>

#include "base/parse.h"
#include "base/thread_pool.h"
#include "config/agent_keys.h"
#include "config/glaze_keys.h"
#include "config/keys.h"
#include "config/physics_keys.h"
#include "config/sense_keys.h"

static hex_keys keys_of(const hex_document *document, hex_section_kind kind, hex_error *error) {
    return (hex_keys){.section = hex_document_find(document, kind, ""), .error = error};
}

static bool read_world(hex_settings *settings, const hex_document *document, hex_error *error) {
    hex_keys keys = keys_of(document, HEX_WORLD_SECTION, error);
    if (!keys.section)
        return hex_fail(error, "%s: has no [world] section; it needs one with, say, size = 64 32 64", document->path);
    int32_t size[3];
    const char *text = hex_key_text(&keys, "size");
    bool sized = text && hex_keys_check(&keys, hex_parse_size(text, HEX_MAX_SIDE, size, error));
    if (sized)
        hex_keys_check(&keys,
                       hex_grid_init(&settings->grid, (hex_point){size[0], size[1], size[2]}) ||
                           hex_fail(error,
                                    "%d %d %d is past the limits; use 1 to %d along each axis, and at most 2^31 cells "
                                    "when rounded up to chunks of %d %d %d",
                                    size[0], size[1], size[2], HEX_MAX_SIDE, CHUNK_X, CHUNK_Y, CHUNK_Z));
    hex_key_seed(&keys, "seed", &settings->seed);
    hex_read_day(&keys, &(hex_day){0}); /* which the binding keeps */
    hex_keys_require(&keys, sized, "a size, such as size = 64 32 64");
    return hex_keys_finish(&keys);
}

/* The binding reads them again, since they name a block. */
static bool check_physics(const hex_settings *settings, const hex_document *document, hex_error *error) {
    return hex_read_physics(document, settings->grid.size.y, &(hex_physics){0}, &(hex_name){0}, error);
}

static bool read_engine(hex_engine *engine, const hex_document *document, hex_error *error) {
    hex_keys keys = keys_of(document, HEX_ENGINE_SECTION, error);
    int32_t simd = HEX_SIMD_AUTO;
    *engine = (hex_engine){.sleep = true, .row_kernels = true};
    const hex_entry *threads = hex_section_get(keys.section, "threads");
    if (threads && strcasecmp(threads->value, "auto") == 0)
        hex_key_text(&keys, "threads");
    else
        hex_key_integer(&keys, "threads", 1, HEX_MAX_THREADS, &engine->threads);
    hex_key_choice(&keys, "simd", hex_simd_names, &simd);
    engine->simd = (hex_simd)simd;
    hex_key_boolean(&keys, "sleep", &engine->sleep);
    hex_key_boolean(&keys, "row_kernels", &engine->row_kernels);
    return hex_keys_finish(&keys);
}

static bool read_daemon(hex_settings *settings, const hex_document *document, hex_error *error) {
    hex_keys keys = keys_of(document, HEX_DAEMON_SECTION, error);
    settings->rate = 30 * HEX_ONE;
    hex_key_decimal(&keys, "rate", HEX_FRACTION(0.01), 1000 * HEX_ONE, &settings->rate);
    settings->save_interval = 30 * HEX_ONE;
    hex_key_decimal(&keys, "save_interval", HEX_FRACTION(0.01), 3600 * HEX_ONE, &settings->save_interval);
    return hex_keys_finish(&keys);
}

static bool read_focus(hex_settings *settings, const hex_document *document, hex_error *error) {
    hex_keys keys = keys_of(document, HEX_FOCUS_SECTION, error);
    hex_rings *rings = &settings->rings;
    *rings = (hex_rings){.enabled = keys.section, .radius = 5, .width = 2, .slowdown = 2, .slowest = 64};
    hex_key_boolean(&keys, "enabled", &rings->enabled);
    hex_key_integer(&keys, "radius", 0, HEX_MAX_SIDE / HEX_TILE, &rings->radius);
    hex_key_integer(&keys, "ring", 1, HEX_MAX_SIDE / HEX_TILE, &rings->width);
    hex_key_integer(&keys, "slowdown", 1, HEX_MAX_PERIOD, &rings->slowdown);
    rings->slowest = HEX_MAX(rings->slowest, rings->slowdown);
    hex_key_integer(&keys, "slowest", 1, HEX_MAX_PERIOD, &rings->slowest);
    int32_t at[3];
    if (hex_key_integers(&keys, "observer", 3, "x y z", at))
        *HEX_PUSH(settings->observers) = (hex_point){at[0], at[1], at[2]};
    return hex_keys_finish(&keys);
}

/* Takes ownership of the folder's path. */
static void add_folder(hex_texts *folders, char *folder) {
    for (size_t i = 0; i < folders->count; i++)
        if (strcmp(folders->items[i], folder) == 0) {
            free(folder);
            return;
        }
    hex_texts_add(folders, folder);
}

static bool read_plugins(hex_settings *settings, const hex_document *document, hex_error *error) {
    hex_keys keys = keys_of(document, HEX_PLUGINS_SECTION, error);
    hex_key_decimal(&keys, "time_limit", HEX_FRACTION(0.05), 3600 * HEX_ONE, &settings->engine.time_limit);
    hex_key_text(&keys, "path");
    /* An included file's folders are still searched, after these, since its rules may lie there. */
    for (const hex_entry *entry = keys.entry; entry; entry = entry->hidden) {
        char *copy = hex_copy_text(entry->value), *rest = NULL;
        for (char *folder = strtok_r(copy, ":", &rest); folder; folder = strtok_r(NULL, ":", &rest))
            add_folder(&settings->plugin_folders, hex_path_from(document, entry, hex_clean_value(folder, false)));
        free(copy);
    }
    return hex_keys_finish(&keys);
}

bool hex_settings_init(hex_settings *settings, const hex_document *document, hex_error *error) {
    *settings = (hex_settings){0};
    if (read_world(settings, document, error) && check_physics(settings, document, error) &&
        read_engine(&settings->engine, document, error) && read_daemon(settings, document, error) &&
        read_focus(settings, document, error) && hex_read_spawns(document, &settings->spawns, error) &&
        hex_read_senses(document, &settings->sensing, error) && read_plugins(settings, document, error) &&
        hex_read_glaze(document, &settings->grid, &settings->recipe, error))
        return true;
    hex_settings_finish(settings);
    return false;
}

void hex_settings_finish(hex_settings *settings) {
    hex_texts_finish(&settings->plugin_folders);
    hex_spawns_finish(&settings->spawns);
    hex_glaze_recipe_finish(&settings->recipe);
    free(settings->observers.items);
    settings->observers = (hex_points){0};
}
