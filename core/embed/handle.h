/* What the library's calls share. Private to core/embed. */
#ifndef HEX_EMBED_HANDLE_H
#define HEX_EMBED_HANDLE_H

#include <hexworld/agents.h>

#include "agents/task.h"
#include "base/install_paths.h"
#include "embed/errors.h"
#include "embed/reports.h"
#include "scene/episode_reset.h"
#include "session/session.h"

/* What is made once for all the worlds of a batch. */
typedef struct hex_shared_config {
    hex_install_paths install_paths;
    char *config;
    hex_texts overrides;
    bool is_batch;

    /* These give the caller's arrays their shapes, so they stay as they were when it was opened. */
    hex_senses *senses;
    hex_sensing sensing;
    int32_t actions[HEX_ACTIONS], action_count;
    uint64_t agents_digest;
} hex_shared_config;

/* Some part of it changes whenever the cells, the agents, the counters or the task may have. */
typedef struct hex_world_version {
    uint64_t tick, cells, edition;
} hex_world_version;

struct hexworld {
    hex_scene *scene;
    hex_shared_config *source; /* owned, unless it `is_twin` */
    bool is_twin;
    bool is_over; /* its episode has ended, so a batch resets it next */
    hex_reporter reporter;
    hex_bytes snapshot;
    hex_eye *eye; /* of the last hexworld_look, or null */
    hex_optics optics;
    hex_episode episode;
    hex_world_version measured; /* when the episode's measures were last taken */

    /* An episode begins with these ids, and a rebuild's names get free ones. Null if the config binds only with those.
     */
    hex_registry *config_names;
    bool has_old_ids; /* a reload has left it other ids than an episode would begin with */
};

static inline const hex_task *hex_task_of(const hexworld *world) { return &world->scene->settings.task; }

/* An embedded world has no history and no file. */
static inline bool hex_apply_input(const hexworld *world, hex_input *input, hex_error *error) {
    return hex_session_apply(&(hex_session){.scene = world->scene}, input, error);
}

/* embed.c. Those that fail set the last error. */
hexworld *hex_open_world(const char *call, const hexworld_options *options, bool for_batch);
/* It shares the first's source, so close it first. */
hexworld *hex_open_twin(const hexworld *first);
void hex_close_world(hexworld *world);

/* reload.c */
/* Notes what must stay the same for the world's life. */
void hex_fix_frame(hex_shared_config *source, const hex_scene *scene);
bool hex_check_frame(const hex_shared_config *source, const hex_document *document, const hex_settings *settings,
                     hex_error *error);
hex_scene_load *hex_load_again(const hexworld *world);
/* Takes the load. */
void hex_apply_load(hexworld *world, hex_scene_load *loaded);

/* episodes.c */
/* After a fault the world can be stepped on. */
bool hex_run_ticks(hexworld *world, uint64_t ticks, hex_error *error);
/* For a world that has just been built. */
bool hex_warm_up(hexworld *world, hex_error *error);
bool hex_begin_episode(hexworld *world, uint64_t seed, const hex_tweaks *tweaks, hex_error *error);
/* Adds "SECTION.KEY=VALUE". */
bool hex_add_override(const hexworld *world, hex_tweaks *tweaks, const char *setting, hex_error *error);
/* The actions have been checked. Either result may be null. */
bool hex_step_task(hexworld *world, const int32_t *actions, double *rewards, uint8_t *outcomes, hex_error *error);
/* Those of that many worlds like this one. It sets the last error. */
bool hex_check_actions(const char *call, const hexworld *world, const int32_t *actions, size_t worlds);

/* agents.c */
/* It sets the last error. */
bool hex_check_buffers(const char *call, const hexworld *world, void *const *buffers);
/* Fills element `index` of each array that is not null. */
void hex_observe_into(hexworld *world, int agent, void *const *arrays, size_t index);

#endif
