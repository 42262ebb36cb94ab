/* Runs a saved world on through its journal, in a scene of its own with the settings and the code that ran then. */
#ifndef HEX_SESSION_JOURNAL_PLAYER_H
#define HEX_SESSION_JOURNAL_PLAYER_H

#include <jansson.h>

#include "session/session.h"

/* Where the code comes from, besides the cache. */
typedef enum hex_stand_ins {
    HEX_NO_STAND_INS,    /* a plugin that the cache lacks is an error */
    HEX_NAMED_STAND_INS, /* the user's own or the shipped one of its name stands in; with neither, it is left out */
    HEX_NO_RULES         /* all are left out */
} hex_stand_ins;

/* Set the first five, and finish it whether or not it starts. */
typedef struct hex_player {
    hex_scene_options options; /* with the path of the world's file. They must not move. */
    hex_stand_ins stand_ins;
    const hex_scene *own; /* the user's prepared scene, or null */
    bool shuns_cache;     /* the file is not trusted, so it may not choose among the user's plugins */
    /* Called at each saved hash that it matches, and so with a world that is known to be sound; or null. */
    void (*on_match)(struct hex_player *player);
    bool distrusts; /* the cells are checked before each hash, as a rule may have spoilt them */

    hex_session session;
    json_t *settings;       /* as of the last entry played */
    hex_error substitution; /* how the code in force differs from that which ran, or empty */
    hex_error doubt;        /* the first of those under which ticks have run, or a fault; or empty */
    bool lacks_rule, ran_without_rule;
} hex_player;

/* Takes the world. */
bool hex_player_start(hex_player *player, hex_world *world, const json_t *about, hex_error *error);
/* Ticks the scene to each entry and applies it, and then on to `tick`, unless that has passed. */
bool hex_player_play(hex_player *player, const json_t *entries, uint64_t tick, hex_error *error);
void hex_player_finish(hex_player *player);

/* saved_config.c: the config of the player's settings, with a file for each rule. Null after an error. */
hex_document *hex_saved_config(hex_player *player, hex_error *error);
/* The record of a rule's plugin in those settings, or null. */
const json_t *hex_saved_plugin(const json_t *settings, const char *rule);
/* Whether the ticks under those settings were made as this release makes them. */
bool hex_has_present_physics(const json_t *settings);
#define HEX_OTHER_PHYSICS "it ran under the physics of another release"

#endif
