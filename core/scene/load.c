/* Reads a config and its plugins from their files. */
#include "scene/load.h"

#include "base/file.h"
#include "config/glaze_keys.h"
#include "config/ini_file.h"

static bool are_same(const char *path, const char *other) {
    return path && other ? strcmp(path, other) == 0 : path == other;
}

static size_t load_of(hex_fetch *fetch, hex_plugin_files files) {
    for (size_t i = 0; i < fetch->loads.count; i++) {
        const hex_plugin_files *known = &fetch->loads.items[i].files;
        if (are_same(known->library, files.library) && are_same(known->source, files.source) &&
            are_same(known->shipped, files.shipped))
            return i + 1;
    }
    *HEX_PUSH(fetch->loads) = (hex_load){.files = files};
    return fetch->loads.count;
}

static void find_offers(hex_fetch *fetch, hex_offers *offers, const hex_search *search) {
    for (size_t i = 0; i < search->document->sections.count; i++) {
        const hex_section *section = &search->document->sections.items[i];
        if (section->kind != HEX_RULE_SECTION) continue;
        hex_error error;
        hex_plugin_files files;
        const bool found = hex_find_plugin(search, section, &files, &error);
        *HEX_PUSH(*offers) = (hex_offer){.name = section->name,
                                         .load = found ? load_of(fetch, files) : 0,
                                         .error = found ? NULL : hex_copy_text(error.text)};
    }
}

static bool is_among(const hex_plugin_files *files, const char *path) {
    const char *const all[] = {files->library, files->source, files->shipped};
    for (size_t i = 0; i < HEX_COUNT(all); i++)
        if (all[i] && hex_is_same_file(all[i], path)) return true;
    return false;
}

static void list_unused(hex_fetch *fetch, const hex_search *search) {
    hex_texts all = hex_list_plugins(search);
    for (size_t i = 0; i < all.count; i++) {
        bool used = false;
        for (size_t k = 0; k < fetch->loads.count; k++) used |= is_among(&fetch->loads.items[k].files, all.items[i]);
        if (!used) hex_texts_add(&fetch->unused, hex_copy_text(all.items[i]));
    }
    hex_texts_finish(&all);
}

/* The first config that is sound gives the unused plugins, and the engine's settings. */
static bool search_for(hex_fetch *fetch, const hex_fetch_request *request, const hex_document *document,
                       hex_offers *offers, hex_engine *engine) {
    hex_settings settings;
    if (!hex_settings_init(&settings, document, &fetch->error)) return false;
    const hex_search search = {document, &settings.plugin_folders, request->shipped_plugins, &fetch->sources,
                               request->policy.places};
    find_offers(fetch, offers, &search);
    if (!engine->time_limit) {
        list_unused(fetch, &search);
        *engine = settings.engine;
        if (!engine->time_limit) engine->time_limit = HEX_TIME_LIMIT;
    }
    hex_settings_finish(&settings);
    return true;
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
        if (!offer.load || !hex_load_is_banned(&fetch->loads.items[offer.load - 1])) {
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
    for (const hex_load *load = fetch->loads.items; load && load < fetch->loads.items + fetch->loads.count; load++)
        if (strcmp(load->path, earlier->path) == 0 || is_among(&load->files, earlier->path)) return !load->stamp;
    return hex_texts_contain(&fetch->sources, earlier->path);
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
    hex_engine engine = {0};
    hex_document *document = read_document(fetch, request);
    if (document && check_texture(fetch, document) && search_for(fetch, request, document, &fetch->offers, &engine))
        fetch->document = document;
    else
        hex_document_destroy(document);
    if (request->standing) search_for(fetch, request, request->standing, &fetch->standing, &engine);

    hex_loader loader = {.policy = request->policy,
                         .trial_program = request->trial_program,
                         .time_limit = (double)engine.time_limit / HEX_ONE,
                         .earlier = request->earlier ? &request->earlier->loads : NULL,
                         .cancelled = request->cancelled,
                         .watched = &fetch->sources,
                         .notes = &fetch->notes};
    loader.policy.waits_for_kernels &= engine.row_kernels;
    fetch->cut_short = !hex_load_all(&fetch->loads, &loader);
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
    for (size_t i = 0; i < fetch->loads.count; i++) *HEX_PUSH(copy->loads) = hex_load_copy(&fetch->loads.items[i]);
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
    for (size_t i = 0; i < fetch->loads.count; i++) hex_load_finish(&fetch->loads.items[i]);
    free(fetch->loads.items);
    finish_offers(&fetch->offers);
    finish_offers(&fetch->standing);
    finish_offers(&fetch->banned);
    hex_texts_finish(&fetch->sources);
    hex_texts_finish(&fetch->unused);
    hex_texts_finish(&fetch->notes);
    hex_document_destroy(fetch->document);
    free(fetch);
}
