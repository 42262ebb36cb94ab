/* Chooses between a plugin's library and its source, and takes a new version through its trial. */
#include "scene/plugin_loader.h"

#include "base/crash_record.h"
#include "base/file.h"
#include "host/trial.h"

enum { MOST_TRIALS_AT_ONCE = 16, MOST_BUILDS = 3 };

/* A source that has been saved again is about to be replaced, which needs no note. */
char *hex_build_kernels(hex_module *module, const hex_toolchain *tools) {
    hex_image image = {0};
    hex_error error;
    const bool built = hex_plugin_source_build_kernels(module->source, tools, &image, &error) &&
                       hex_module_load_kernels(module, &image, &error);
    hex_image_finish(&image);
    if (built || hex_plugin_source_changed(module->source)) return NULL;
    return hex_format("%s" HEX_SLOWER "%s", module->path, error.text);
}

static hex_toolchain tools_of(const hex_plugin_loader *loader) {
    return (hex_toolchain){.install_paths = loader->policy.install_paths,
                           .cancelled = loader->cancelled,
                           .prints_messages = loader->policy.prints_messages};
}

static bool is_cancelled(const hex_plugin_loader *loader) { return loader->cancelled && *loader->cancelled; }

static void refuse(hex_plugin_load *load, const hex_error *cause) {
    hex_module_release(load->module);
    load->module = NULL;
    load->error = hex_format("%s: %s", load->path, cause->text);
}

bool hex_plugin_load_is_banned(const hex_plugin_load *load) {
    const hex_ban *ban = hex_ban_on(load->stamp);
    return ban && ban->unloaded;
}

/* Fills the load in, if there is a verdict on its stamp already. */
static bool is_known(hex_plugin_load *load, const hex_plugin_loader *loader) {
    if (hex_plugin_load_is_banned(load)) {
        load->error = hex_copy_text(hex_ban_on(load->stamp)->reason.text);
        return true;
    }
    for (size_t i = 0; loader->earlier && i < loader->earlier->count; i++) {
        const hex_plugin_load *earlier = &loader->earlier->items[i];
        if (earlier->stamp != load->stamp || strcmp(earlier->path, load->path) != 0) continue;
        load->module = hex_module_share(earlier->module);
        load->error = earlier->error ? hex_copy_text(earlier->error) : NULL;
        load->may_gain_kernels = earlier->may_gain_kernels;
        return true;
    }
    return false;
}

static bool copy_image(hex_plugin_load *load, const hex_image *image) {
    hex_error error;
    load->module = hex_module_copy(load->path, image, &error);
    if (load->module) return true;
    refuse(load, &error);
    load->stamp = 0; /* the file is not to blame, so it is tried again */
    return false;
}

/* This and the next are true if the load now has new code, which is yet to be tried and opened. */
static bool read_library(hex_plugin_load *load, const hex_plugin_loader *loader) {
    hex_image image;
    hex_error error;
    load->path = hex_copy_text(load->files.library ? load->files.library : load->files.shipped);
    if (!hex_image_init(&image, load->path, &error)) {
        refuse(load, &error);
        return false;
    }
    load->stamp = image.stamp;
    const bool is_new = !is_known(load, loader) && copy_image(load, &image);
    hex_build_record record;
    if (is_new && hex_build_record_read(&record, &image)) {
        load->module->build_key = record.key;
        hex_build_record_finish(&record);
    }
    hex_image_finish(&image);
    return is_new;
}

/* New code takes the source. */
static bool build_source(hex_plugin_load *load, hex_plugin_source *source, const hex_plugin_loader *loader) {
    const hex_toolchain tools = tools_of(loader);
    hex_image image;
    hex_error error;
    load->path = hex_copy_text(source->path);
    load->stamp = source->stamp;
    if (is_known(load, loader)) return false;
    if ((is_cancelled(loader) && !source->is_listed) || !hex_plugin_source_build(source, &tools, &image, &error)) {
        load->error = hex_copy_text(is_cancelled(loader) ? "the build was cancelled" : error.text);
        if (is_cancelled(loader) || hex_plugin_source_changed(source)) load->stamp = 0;
        return false;
    }
    image.stamp = source->stamp;
    const bool copied = copy_image(load, &image);
    hex_image_finish(&image);
    if (!copied) return false;
    load->module->build_key = source->record.key;
    load->module->source = source;
    return true;
}

static bool read_files(hex_plugin_load *load, const hex_plugin_loader *loader) {
    const hex_toolchain tools = tools_of(loader);
    const hex_plugin_files files = load->files;
    for (int builds = 1; files.source; builds++) {
        hex_plugin_source *source = hex_plugin_source_create(files.source, files.library, &tools, loader->watched);
        if (!source) break;
        if (build_source(load, source, loader)) return true;
        hex_plugin_source_destroy(source);
        if (load->stamp || is_cancelled(loader) || builds == MOST_BUILDS) return false;
        hex_plugin_load_finish(load);
        load->files = files;
    }
    return read_library(load, loader);
}

static bool open_module(hex_module *module, hex_error *error) {
    hex_note_loading(module->path, module->stamp);
    const bool sound = hex_module_open(module, error);
    hex_note_loaded();
    return sound;
}

static bool have_one_name(const char *path, const char *other) {
    char *one = hex_stem_of(hex_file_name_of(path)), *two = hex_stem_of(hex_file_name_of(other));
    const bool same = strcmp(one, two) == 0;
    free(one);
    free(two);
    return same;
}

/* Under `hexworld build --watch` one save can come as three builds: of the source here, then with no kernels, and then
 * with them. They are one version, or the one to go back to after a fault would be the same code. */
static void merge_with_earlier(hex_plugin_load *load, const hex_plugin_loader *loader) {
    hex_module *fresh = load->module;
    const bool has_kernels = hex_module_exports_kernels(fresh);
    load->may_gain_kernels = !has_kernels;
    for (size_t i = 0; fresh->build_key && loader->earlier && i < loader->earlier->count; i++) {
        const hex_plugin_load *earlier = &loader->earlier->items[i];
        if (!earlier->may_gain_kernels || earlier->module->build_key != fresh->build_key ||
            !have_one_name(earlier->path, load->path) || !(has_kernels || hex_is_source(earlier->path)))
            continue;
        load->module = hex_module_share(earlier->module);
        if (has_kernels)
            hex_module_offer_kernels(load->module, fresh);
        else
            hex_module_release(fresh);
        return;
    }
}

static void add_kernels(hex_module *module, const hex_plugin_loader *loader) {
    const hex_toolchain tools = tools_of(loader);
    hex_image image;
    hex_error unused;
    if (loader->policy.waits_for_kernels) {
        char *note = hex_build_kernels(module, &tools);
        if (note && loader->notes) hex_add_word(loader->notes, note);
        free(note);
    } else if (hex_plugin_source_find_kernels(module->source, &tools, &image)) {
        hex_module_load_kernels(module, &image, &unused);
        hex_image_finish(&image);
    }
    if (!loader->policy.waits_for_kernels && !module->later_kernels) return;
    hex_plugin_source_destroy(module->source);
    module->source = NULL;
}

static void load_some(hex_plugin_load *loads, size_t count, const hex_plugin_loader *loader) {
    hex_trial trials[MOST_TRIALS_AT_ONCE];
    bool is_new[MOST_TRIALS_AT_ONCE];
    const char *program = loader->trial_program;
    const double limit = loader->time_limit > 0 ? loader->time_limit : HEX_TRIAL_SECONDS;
    hex_error error;
    for (size_t i = 0; i < count; i++) is_new[i] = read_files(&loads[i], loader);
    for (size_t i = 0; i < count; i++) {
        if (!is_new[i] || !program || hex_trial_start(&trials[i], program, loads[i].module->file, &error)) continue;
        refuse(&loads[i], &error);
        loads[i].stamp = 0;
        is_new[i] = false;
    }
    hex_child *later = NULL;
    for (size_t i = count; program && i-- > 0;)
        if (is_new[i]) trials[i].child.next = later, later = &trials[i].child;
    for (size_t i = 0; i < count; i++) {
        if (!is_new[i]) continue;
        const bool survived = !program || hex_trial_finish(&trials[i], limit, loader->cancelled, &error);
        if (survived && open_module(loads[i].module, &error)) continue;
        refuse(&loads[i], &error);
        is_new[i] = false;
        if (!survived && is_cancelled(loader)) loads[i].stamp = 0;
    }
    for (size_t i = 0; i < count; i++) {
        hex_module *module = loads[i].module;
        if (!is_new[i]) continue;
        if (!module->source) {
            merge_with_earlier(&loads[i], loader);
            continue;
        }
        loads[i].may_gain_kernels = true;
        hex_plugin_source_mark_good(module->source);
        add_kernels(module, loader);
    }
}

/* The last build of the source that loaded, or else the library that the source has made out of date. */
static void fall_back(hex_plugin_load *load, const hex_plugin_loader *loader) {
    const hex_toolchain tools = tools_of(loader);
    hex_plugin_source *source = hex_plugin_source_create(load->files.source, load->files.library, &tools, NULL);
    const char *library = load->files.library ? load->files.library : load->files.shipped;
    char *cached = source ? hex_plugin_source_last_good(source, load->files.library) : NULL;
    hex_image image;
    hex_error unused;
    if ((cached || library) && hex_image_init(&image, cached ? cached : library, &unused)) {
        image.stamp = load->stamp; /* so that a ban on it lasts until the source changes */
        hex_note_loading(load->path, image.stamp);
        load->module = hex_module_load(cached ? load->path : library, &image, loader->trial_program, &unused);
        hex_note_loaded();
        hex_image_finish(&image);
    }
    free(cached);
    hex_plugin_source_destroy(source);
}

bool hex_load_plugins(hex_plugin_loads *loads, const hex_plugin_loader *loader) {
    for (size_t first = 0; first < loads->count; first += MOST_TRIALS_AT_ONCE)
        load_some(loads->items + first, HEX_MIN(loads->count - first, MOST_TRIALS_AT_ONCE), loader);
    const bool falls_back = loader->policy.falls_back && !loader->earlier;
    bool whole = true;
    for (size_t i = 0; i < loads->count; i++) {
        hex_plugin_load *load = &loads->items[i];
        const bool is_refused = load->error && load->stamp && !hex_plugin_load_is_banned(load);
        if (falls_back && is_refused && load->files.source && hex_is_source(load->path)) fall_back(load, loader);
        whole &= load->stamp || !is_cancelled(loader);
    }
    return whole;
}

hex_plugin_load hex_load_plugin(hex_plugin_files files, const hex_plugin_loader *loader) {
    hex_plugin_load load = {.files = files};
    load_some(&load, 1, loader);
    return load;
}

hex_plugin_load hex_plugin_load_copy(const hex_plugin_load *load) {
    return (hex_plugin_load){.path = hex_copy_text(load->path),
                             .stamp = load->stamp,
                             .module = hex_module_share(load->module),
                             .error = load->error ? hex_copy_text(load->error) : NULL,
                             .may_gain_kernels = load->may_gain_kernels};
}

void hex_plugin_load_finish(hex_plugin_load *load) {
    hex_module_release(load->module);
    free(load->path);
    free(load->error);
    *load = (hex_plugin_load){0};
}
