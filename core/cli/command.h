/* The commands of `hexworld`, and the command line that they share. */
#ifndef HEX_CLI_COMMAND_H
#define HEX_CLI_COMMAND_H

#include <stdio.h>

#include "base/arguments.h"
#include "base/install_paths.h"
#include "cli/output/files.h"
#include "scene/scene.h"

typedef struct hex_command_line {
    hex_scene_options scene; /* its path is the first word, or for a command that takes a scene, that scene */
    char **operands;         /* what is left after the options */
    char **flags;            /* what follows "--", for a command that takes flags */
    int operand_count, flag_count;
    hex_install_paths install_paths;
    char *found_scene; /* owned */
    const char *socket, *cells, *output, *world;
    const char *counts, *field, *checkpoint;
    const char *config, *seed, *worlds; /* of `check`, as typed */
    int64_t ticks;                      /* -1 if not given */
    int64_t warmup, rounds;             /* 0 if not given */
    hex_points observers;
    bool until_rest, json, paused, watch, explain, unsaved;
} hex_command_line;

typedef struct hex_command {
    const char *name, *summary, *help;
    const char *options; /* the letters that main.c gives them */
    int fewest_operands, most_operands;
    const char *operands; /* what the words are, for an error */
    bool takes_scene;     /* its word is a config, or the name of a shipped one; default: the island */
    bool takes_flags;
    /* Returns the exit status. Unless that is 0, `error` is printed, if it is set. */
    int (*run)(const hex_command_line *line, hex_error *error);
} hex_command;

extern const hex_command hex_run_command, hex_serve_command, hex_play_command, hex_ctl_command, hex_check_command,
    hex_new_command, hex_build_command, hex_rules_command, hex_replay_command, hex_export_command, hex_bench_command,
    hex_worlds_command;

#define HEX_SCENE_HELP "CONFIG is a file, or the name of a shipped scene such as volcano.\n"
#define HEX_SET_HELP "  --set SECTION.KEY=VALUE  override the config, as in rule.water.enabled=false; repeatable\n"
#define HEX_WORLD_HELP "  --world FILE             go on from this saved world if it exists, and save to it\n"
#define HEX_SOCKET_HELP                                                                             \
    "  --socket PATH            the daemon's socket; default: hexworld.sock in $XDG_RUNTIME_DIR,\n" \
    "                           or else in /tmp/hexworld-UID\n"

/* run.c */
/* Prints the world's state as --json says, after writing --cells. */
bool hex_print_world(hex_scene *scene, const hex_command_line *line, double seconds, hex_error *error);

/* cells_csv.c */
/* A failure is left in the stream. */
void hex_write_cells(const hex_scene *scene, FILE *file);

#endif
