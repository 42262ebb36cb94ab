/* Reads a config and its plugins from their files. */
#include "config/fetch.h"

#include "base/evidence.h"
#include "config/glaze_keys.h"
#include "config/ini_file.h"
#include "host/trial.h"

enum { MOST_TRIALS_AT_ONCE = 16 };

static size_t load_at(hex_fetch *fetch, const char *path) {
    for (size_t i = 0; i < fetch->loads.count; i++)
        if (strcmp(fetch->loads.items[i].path, path) == 0) return i + 1;
    *HEX_PUSH(fetch->loads) = (hex_load){.path = hex_copy_text(path)};
    return fetch->loads.count;
}

static void find_offers(hex_fetch *fetch, hex_offers *offers, const hex_search *search) {
    for (size_t i = 0; i < search->document->sections.count; i++) {
        const hex_section *section = &search->document->sections.items[i];
        if (section->kind != HEX_RULE_SECTION) continue;
        hex_error error;
        const char *path = hex_find_plugin(search, section, &error);
        *HEX_PUSH(*offers) = (hex_offer){.name = section->name,
                                         .load = path ? load_at(fetch, path) : 0,
                                         .error = path ? NULL : hex_copy_text(error.text)};
    }
}

static void list_unused(hex_fetch *fetch, const hex_search *search) {
    hex_texts all = hex_list_plugins(search);
    for (size_t i = 0; i < all.count; i++) {
        bool used = false;
        for (size_t k = 0; k < fetch->loads.count; k++)
            used |= hex_is_same_file(fetch->loads.items[k].path, all.items[i]);
        if (!used) hex_texts_add(&fetch->unused, hex_copy_text(all.items[i]));
    }
    hex_texts_finish(&all);
}

/* The first config that is sound gives the unused plugins, and sets the time limit. */
static bool search_for(hex_fetch *fetch, const hex_fetch_request *request, const hex_document *document,
                       hex_offers *offers, int32_t *time_limit) {
    hex_settings settings;
    if (!hex_settings_init(&settings, document, &fetch->error)) return false;
    const hex_search search = {document, &settings.plugin_folders, request->shipped_plugins, &fetch->sources};
    find_offers(fetch, offers, &search);
    if (!*time_limit) {
        list_unused(fetch, &search);
        *time_limit = settings.engine.time_limit ? settings.engine.time_limit : HEX_TIME_LIMIT;
    }
    hex_settings_finish(&settings);
    return true;
}

static const hex_load *earlier_load(const hex_fetch_request *request, const char *path) {
    for (size_t i = 0; request->earlier && i < request->earlier->loads.count; i++)
        if (strcmp(request->earlier->loads.items[i].path, path) == 0) return &request->earlier->loads.items[i];
    return NULL;
}

static void refuse(hex_load *load, const hex_error *cause) {
    hex_module_release(load->module);
    load->module = NULL;
    load->error = hex_format("%s: %s", load->path, cause->text);
}

static bool is_banned(const hex_load *load) {
    const hex_ban *ban = hex_ban_on(load->stamp);
    return ban && ban->unloaded;
}

static bool open_module(hex_module *module, hex_error *error) {
    hex_note_loading(module->path, module->stamp);
    const bool sound = hex_module_open(module, error);
    hex_note_loaded();
    return sound;
}

/* True if the load now has a new copy of the file, which is yet to be tried and opened. */
static bool read_file(hex_load *load, const hex_load *earlier) {
    hex_image image;
    hex_error error;
    if (!hex_image_init(&image, load->path, &error)) {
        refuse(load, &error);
        return false;
    }
    load->stamp = image.stamp;
    if (is_banned(load)) {
        load->error = hex_copy_text(hex_ban_on(load->stamp)->reason.text);
        hex_image_finish(&image);
        return false;
    }
    const bool known = earlier && earlier->stamp == image.stamp;
    load->module = known ? hex_module_share(earlier->module) : hex_module_copy(load->path, &image, &error);
    if (known && earlier->error) load->error = hex_copy_text(earlier->error);
    if (!known && !load->module) {
        refuse(load, &error);
        load->stamp = 0; /* the file is not to blame, so it is tried again */
    }
    hex_image_finish(&image);
    return !known && load->module;
}

static void load_some(hex_fetch *fetch, const hex_fetch_request *request, hex_load *loads, size_t count, double limit) {
    hex_child trials[MOST_TRIALS_AT_ONCE];
    bool is_new[MOST_TRIALS_AT_ONCE];
    const char *program = request->trial_program;
    hex_error error;
    for (size_t i = 0; i < count; i++) {
        is_new[i] = read_file(&loads[i], earlier_load(request, loads[i].path));
        if (!is_new[i] || !program || hex_trial_start(&trials[i], program, loads[i].module->file, &error)) continue;
        refuse(&loads[i], &error);
        loads[i].stamp = 0;
        is_new[i] = false;
    }
    for (size_t i = 0; i < count; i++) {
        if (!is_new[i]) continue;
        const bool survived = !program || hex_trial_finish(&trials[i], limit, request->cancelled, &error);
        if (survived && open_module(loads[i].module, &error)) continue;
        refuse(&loads[i], &error);
        if (survived || !request->cancelled || !*request->cancelled) continue;
        loads[i].stamp = 0;
        fetch->cut_short = true;
    }
}

static void fill_offers(hex_fetch *fetch, hex_offers *offers) {
    for (size_t i = 0; i < offers->count; i++) {
        hex_offer *offer = &offers->items[i];
        if (!offer->load) continue;
        const hex_load *load = &fetch->loads.items[offer->load - 1];
        offer->module = load->module;
        if (load->error) offer->error = hex_copy_text(load->error);
    }
}

/* The world goes on as if the config lacked those sections, so their blocks are inert. */
static void leave_out_banned(hex_fetch *fetch) {
    size_t kept = 0;
    for (size_t i = 0; i < fetch->offers.count; i++) {
        const hex_offer offer = fetch->offers.items[i];
        if (!offer.load || !is_banned(&fetch->loads.items[offer.load - 1])) {
            fetch->offers.items[kept++] = offer;
            continue;
        }
        *HEX_PUSH(fetch->banned) = offer;
        hex_document *document = fetch->document;
        const size_t at =
            (size_t)(hex_document_find(document, HEX_RULE_SECTION, offer.name.text) - document->sections.items);
        hex_section *section = &document->sections.items[at];
        hex_section_finish(section);
        memmove(section, section + 1, (--document->sections.count - at) * sizeof *section);
    }
    fetch->offers.count = kept;
}

static bool is_unfinished(const hex_fetch *fetch, const hex_load *earlier) {
    if (!earlier->stamp) return false;
    for (size_t i = 0; i < fetch->loads.count; i++)
        if (strcmp(fetch->loads.items[i].path, earlier->path) == 0) return !fetch->loads.items[i].stamp;
    for (size_t i = 0; i < fetch->sources.count; i++)
        if (strcmp(fetch->sources.items[i], earlier->path) == 0) return true;
    return false;
}

static hex_document *read_document(hex_fetch *fetch, const hex_fetch_request *request) {
    hex_document *document =
        request->given ? request->given : hex_read_ini(request->path, &fetch->sources, &fetch->error);
    for (size_t i = 0; document && i < request->overrides->count; i++)
        if (!hex_document_override(document, request->overrides->items[i], &fetch->error)) {
            hex_document_destroy(document);
            document = NULL;
        }
    return document;
}

static bool check_texture(hex_fetch *fetch, const hex_document *document) {
    hex_glaze_recipe recipe = {0};
    const bool sound = hex_read_texture(document, &recipe, NULL, &fetch->error);
    if (recipe.texture_name) hex_texts_add(&fetch->sources, hex_copy_text(recipe.texture_name));
    hex_glaze_recipe_finish(&recipe);
    return sound;
}

hex_fetch *hex_fetch_create(const hex_fetch_request *request) {
    hex_fetch *fetch = hex_new(1, sizeof *fetch);
    int32_t time_limit = 0;
    hex_document *document = read_document(fetch, request);
    if (document && check_texture(fetch, document) && search_for(fetch, request, document, &fetch->offers, &time_limit))
        fetch->document = document;
    else
        hex_document_destroy(document);
    if (request->standing) search_for(fetch, request, request->standing, &fetch->standing, &time_limit);

    for (size_t first = 0; first < fetch->loads.count; first += MOST_TRIALS_AT_ONCE)
        load_some(fetch, request, fetch->loads.items + first, HEX_MIN(fetch->loads.count - first, MOST_TRIALS_AT_ONCE),
                  (double)time_limit / HEX_ONE);
    fill_offers(fetch, &fetch->offers);
    fill_offers(fetch, &fetch->standing);
    leave_out_banned(fetch);
    for (size_t i = 0; request->earlier && i < request->earlier->loads.count; i++)
        fetch->unfinished |= is_unfinished(fetch, &request->earlier->loads.items[i]);
    return fetch;
}

static char *copy_error(const char *error) { return error ? hex_copy_text(error) : NULL; }

static hex_offers copy_offers(const hex_offers *offers) {
    hex_offers copy = {0};
    for (size_t i = 0; i < offers->count; i++) {
        *HEX_PUSH(copy) = offers->items[i];
        copy.items[i].error = copy_error(offers->items[i].error);
    }
    return copy;
}

hex_fetch *hex_fetch_copy(const hex_fetch *fetch) {
    hex_fetch *copy = hex_new(1, sizeof *copy);
    *copy = (hex_fetch){.document = fetch->document ? hex_document_copy(fetch->document) : NULL,
                        .error = fetch->error,
                        .offers = copy_offers(&fetch->offers),
                        .standing = copy_offers(&fetch->standing),
                        .banned = copy_offers(&fetch->banned)};
    for (size_t i = 0; i < fetch->loads.count; i++) {
        const hex_load *load = &fetch->loads.items[i];
        *HEX_PUSH(copy->loads) =
            (hex_load){hex_copy_text(load->path), load->stamp, hex_module_share(load->module), copy_error(load->error)};
    }
    for (size_t i = 0; i < fetch->unused.count; i++)
        hex_texts_add(&copy->unused, hex_copy_text(fetch->unused.items[i]));
    return copy;
}

static void finish_offers(hex_offers *offers) {
    for (size_t i = 0; i < offers->count; i++) free(offers->items[i].error);
    free(offers->items);
}

void hex_fetch_destroy(hex_fetch *fetch) {
    if (!fetch) return;
    for (size_t i = 0; i < fetch->loads.count; i++) {
        hex_module_release(fetch->loads.items[i].module);
        free(fetch->loads.items[i].path);
        free(fetch->loads.items[i].error);
    }
    free(fetch->loads.items);
    finish_offers(&fetch->offers);
    finish_offers(&fetch->standing);
    finish_offers(&fetch->banned);
    hex_texts_finish(&fetch->sources);
    hex_texts_finish(&fetch->unused);
    hex_document_destroy(fetch->document);
    free(fetch);
}
