/* Reloads an embedded world, and refuses a config that would change the shapes of the caller's arrays. */
#include "base/mix.h"
#include "config/task_keys.h"
#include "embed/handle.h"

static uint64_t digest_of_agents(const hex_document *document) {
    uint64_t digest = 0;
    for (size_t i = 0; i < document->sections.count; i++)
        if (document->sections.items[i].kind == HEX_AGENT_SECTION)
            digest = hex_mix(digest, hex_name_hash(document->sections.items[i].name.text));
    return digest;
}

void hex_fix_frame(hex_shared_config *source, const hex_scene *scene) {
    const hex_settings *settings = &scene->settings;
    source->sensing = settings->sensing;
    source->senses = hex_senses_create(&settings->sensing);
    source->action_count = settings->task.action_count;
    memcpy(source->actions, settings->task.actions, sizeof source->actions);
    source->agents_digest = digest_of_agents(scene->document);
}

/* Null if nothing has. */
static const char *what_changed(const hex_shared_config *source, const hex_document *document,
                                const hex_settings *settings) {
    if (digest_of_agents(document) != source->agents_digest) return "the agents' names";
    if (memcmp(&settings->sensing, &source->sensing, sizeof source->sensing) != 0) return "[senses]";
    if (settings->task.action_count != source->action_count ||
        memcmp(settings->task.actions, source->actions, (size_t)source->action_count * sizeof *source->actions) != 0)
        return "[task] actions";
    return source->is_batch && settings->engine.threads != 1 ? "[engine] threads, in a batch," : NULL;
}

bool hex_check_frame(const hex_shared_config *source, const hex_document *document, const hex_settings *settings,
                     hex_error *error) {
    const char *part = what_changed(source, document, settings);
    return !part || hex_fail(error, "%s: %s cannot change while the world is open; open another", document->path, part);
}

hex_scene_load *hex_load_again(const hexworld *world) {
    const hex_load_request request = hex_scene_request(world->scene);
    return hex_scene_load_create(&request);
}

static bool check_document(const hex_shared_config *source, const hex_document *document, hex_error *error) {
    hex_settings settings;
    if (!hex_settings_init(&settings, document, error)) return false;
    const bool sound =
        hex_read_task(document, NULL, &settings.task, error) && hex_check_frame(source, document, &settings, error);
    hex_settings_finish(&settings);
    return sound;
}

/* The cells keep their ids, so those of the config as it is now must wait for the next episode. */
static void update_names(hexworld *world) {
    const hex_scene *scene = world->scene;
    hex_registry_destroy(world->config_names);
    world->config_names = hex_scene_names(scene, scene->filed, NULL);
    hex_registry *next = hex_scene_names(scene, scene->document, world->config_names);
    world->has_old_ids = !next || !hex_registry_same_names(next, scene->world->registry);
    hex_registry_destroy(next);
}

void hex_apply_load(hexworld *world, hex_scene_load *loaded) {
    if (loaded->document && !check_document(world->source, loaded->document, &loaded->error)) {
        hex_document_destroy(loaded->document);
        loaded->document = NULL;
    }
    hex_apply_input(world, &(hex_input){HEX_RELOAD_INPUT, .loaded = loaded}, &(hex_error){""});
    update_names(world);
}

bool hexworld_reload(hexworld *world) {
    if (!HEX_GIVEN(world)) return false;
    hex_apply_load(world, hex_load_again(world));
    const char *problem = hex_scene_problem(world->scene);
    return !problem || hex_refuse("%s", problem);
}
