/* A scene's next episode: a new world of the same size, with the code, the sim and, if it can be, the rules that it
 * has. */
#ifndef HEX_SCENE_EPISODE_RESET_H
#define HEX_SCENE_EPISODE_RESET_H

#include "scene/scene.h"

/* Another scene of one that is as it was created, with the same code. The first's strings must outlive it. */
hex_scene *hex_scene_twin(const hex_scene *scene, void *report_context, hex_error *error);

/* Fills a world of fresh air, for the config that is to be in force. */
typedef bool hex_filler(void *context, hex_world *world, const hex_document *document, const hex_settings *settings,
                        hex_error *error);

typedef struct hex_episode_reset {
    const hex_tweaks *tweaks;
    const hex_registry *names; /* if the rules are bound again these keep their ids, and no others do; may be null */
    bool renumbers;            /* the rules are bound again even if the tweaks are the same */
    hex_filler *fill;
    void *context;
} hex_episode_reset;

/* Replaces `world`, and the tweaks with copies of the reset's. After a failure all is as it was. */
bool hex_scene_reset_episode(hex_scene *scene, const hex_episode_reset *reset, hex_error *error);

/* The registry that a new world of this config would have with the scene's code, if `names`, which may be null, keep
 * their ids. Null if the config does not bind so. */
hex_registry *hex_scene_names(const hex_scene *scene, const hex_document *document, const hex_registry *names);

/* Turns a rule off, or on with its fault forgotten. */
void hex_scene_switch(hex_scene *scene, hex_plugin_versions *versions, bool on);

#endif
