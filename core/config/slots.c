/* Searches the plugin folders, and loads the files that differ from the running code. */
#include "config/slots.h"

#include <dirent.h>

#include "base/file.h"

hex_slot *hex_slots_find(const hex_slots *slots, const char *name) {
    for (size_t i = 0; i < slots->count; i++)
        if (strcmp(slots->items[i].name.text, name) == 0) return &slots->items[i];
    return NULL;
}

void hex_slots_finish(hex_slots *slots) {
    for (size_t i = 0; i < slots->count; i++) {
        hex_module_release(slots->items[i].module);
        free(slots->items[i].error);
    }
    free(slots->items);
    *slots = (hex_slots){0};
}

/* Takes the path. Returns it, now the scene's, if something is there: even a dead link, which is then an error. */
static const char *look_at(hex_scene *scene, char *path) {
    struct stat status;
    hex_texts_add(&scene->sources, path);
    return lstat(path, &status) == 0 ? path : NULL;
}

static const char *look_in(hex_scene *scene, const char *folder, const hex_section *section, const char *file) {
    if (file) return look_at(scene, hex_format("%s/%s%s", folder, file, strchr(file, '.') ? "" : ".so"));
    const char *path = look_at(scene, hex_format("%s/%s.so", folder, section->spelling.text));
    if (path || strcmp(section->spelling.text, section->name.text) == 0) return path;
    return look_at(scene, hex_format("%s/%s.so", folder, section->name.text));
}

static void offer_plugins(hex_guess *guess, const char *folder) {
    DIR *listing = opendir(folder);
    for (const struct dirent *entry = NULL; listing && (entry = readdir(listing));) {
        if (!hex_ends_with(entry->d_name, ".so")) continue;
        char *name = hex_format("%.*s", (int)strlen(entry->d_name) - 3, entry->d_name);
        hex_guess_offer(guess, name);
        free(name);
    }
    if (listing) closedir(listing);
}

static void report_missing(const hex_scene *scene, const hex_settings *settings, const hex_section *section,
                           const hex_entry *file, hex_error *error) {
    const char *typed = file && file->value ? file->value : section->spelling.text;
    char *stem = hex_format("%.*s", (int)strlen(typed) - (hex_ends_with(typed, ".so") ? 3 : 0), typed);
    hex_guess guess = {.typed = stem};
    hex_error_set(error, "%s", scene->options.shipped_plugins);
    offer_plugins(&guess, scene->options.shipped_plugins);
    for (size_t i = settings->plugin_folders.count; i-- > 0;) {
        hex_error later = *error;
        hex_error_set(error, "%s or %s", settings->plugin_folders.items[i], later.text);
        offer_plugins(&guess, settings->plugin_folders.items[i]);
    }
    hex_error folders = *error;
    hex_error_set(error, "%s: %s: no %.200s%s in %s%s", file ? file->where : section->where, section->title, typed,
                  strchr(typed, '.') ? "" : ".so", folders.text, guess.advice);
    free(stem);
}

static const char *find_file(hex_scene *scene, const hex_document *document, const hex_settings *settings,
                             const hex_section *section, hex_error *error) {
    const hex_entry *entry = hex_section_get(section, "file");
    const char *file = entry ? entry->value : NULL, *path = NULL;
    if (file && strchr(file, '/')) {
        char *given = hex_path_from(document, entry, file);
        path = look_at(scene, given);
        if (!path) hex_error_set(error, "%s: %s: there is no file %s", entry->where, section->title, given);
        return path;
    }
    for (size_t i = 0; !path && i < settings->plugin_folders.count; i++)
        path = look_in(scene, settings->plugin_folders.items[i], section, file);
    if (!path) path = look_in(scene, scene->options.shipped_plugins, section, file);
    if (!path) report_missing(scene, settings, section, entry, error);
    return path;
}

static bool load_file(hex_slot *slot, const hex_slot *running, const char *path, const char *trial_program,
                      hex_error *error) {
    hex_image image;
    if (!hex_image_init(&image, path, error)) return hex_fail_at(error, "%s", path);
    if (running && running->module->stamp == image.stamp) {
        slot->module = hex_module_share(running->module);
    } else if (running && running->refused == image.stamp) {
        hex_error_set(error, "%s", running->error);
    } else {
        slot->module = hex_module_load(path, &image, trial_program, error);
        slot->generation += slot->module != NULL;
        if (!slot->module) hex_error_locate(error, "%s", path);
    }
    if (!slot->module) slot->refused = image.stamp;
    hex_image_finish(&image);
    return slot->module;
}

bool hex_slot_fall_back(hex_slot *slot, const hex_slots *running, const hex_error *cause) {
    const hex_slot *old = hex_slots_find(running, slot->name.text);
    if (!old || old->module == slot->module) return false;
    hex_module_release(slot->module);
    slot->module = hex_module_share(old->module);
    slot->generation = old->generation;
    slot->stopped = old->stopped;
    slot->error = hex_copy_text(cause->text);
    return true;
}

bool hex_slots_load(hex_slots *slots, hex_scene *scene, const hex_document *document, const hex_settings *settings,
                    hex_error *error) {
    for (size_t i = 0; i < document->sections.count; i++) {
        const hex_section *section = &document->sections.items[i];
        if (section->kind != HEX_RULE_SECTION) continue;
        const hex_slot *running = hex_slots_find(&scene->slots, section->name.text);
        hex_slot *slot = HEX_PUSH(*slots);
        *slot = (hex_slot){.name = section->name, .generation = running ? running->generation : 0};
        const char *path = find_file(scene, document, settings, section, error);
        bool loaded = path && load_file(slot, running, path, scene->options.trial_program, error);
        if (!loaded && !hex_slot_fall_back(slot, &scene->slots, error)) return false;
    }
    return true;
}
